# OpenVINO 2026.5: its Paddle front end, and the CPU plugin at f32 precision.
# `ops` are those that the front end converts, less these, which it gets wrong in too many forms:
#   bilinear_interp box_coder dequantize_linear lod_array_length matmul nearest_interp prior_box quantize_linear
#   expand_as_v2 reverse set_value tensor_array_to_tensor unique unstack write_to_array
# Quirks apply in this order. migrate/rewriting/limits.py explains `accepts`.
release: "2.6"
format: pdmodel
lod: false
ops: >-
  abs arg_max arg_min assign assign_value atan2 batch_norm bicubic_interp_v2 bilinear_interp_v2 bmm cast ceil clip
  concat conditional_block conv2d conv2d_transpose cos cumsum deformable_conv deformable_conv_v1 depthwise_conv2d
  depthwise_conv2d_transpose dropout elementwise_add elementwise_div elementwise_floordiv elementwise_max
  elementwise_min elementwise_mod elementwise_mul elementwise_pow elementwise_sub elu equal exp expand_v2 eye feed
  fetch fill_any_like fill_constant fill_constant_batch_size_like flatten_contiguous_range flip floor gather gather_nd
  gelu generate_proposals_v2 greater_equal greater_than grid_sampler group_norm hard_sigmoid hard_swish index_select
  layer_norm leaky_relu less_equal less_than linear_interp_v2 linspace log logical_and logical_not logical_or
  logical_xor lookup_table_v2 matmul_v2 matrix_nms max_pool2d_with_index max_pool3d_with_index memcpy meshgrid
  multiclass_nms3 nearest_interp_v2 not_equal one_hot_v2 p_norm pad3d partial_concat partial_sum pool2d pool3d pow
  range reduce_all reduce_any reduce_max reduce_mean reduce_min reduce_prod reduce_sum relu relu6 reshape2 rnn
  roi_align roll round rsqrt scale scatter scatter_nd_add select_input shape share_data sigmoid silu sin slice softmax
  softplus softshrink split sqrt squeeze2 stack strided_slice sum swish take_along_axis tanh tanh_shrink tile top_k_v2
  transpose2 tril_triu trilinear_interp_v2 unsqueeze2 where where_index while yolo_box

quirks:
  - id: openvino-layout
    op: conv2d depthwise_conv2d conv2d_transpose depthwise_conv2d_transpose pool2d pool3d batch_norm group_norm
      linear_interp_v2 bilinear_interp_v2 bicubic_interp_v2 trilinear_interp_v2 nearest_interp_v2
    accepts: {data_format: [NCHW, NCDHW], data_layout: [NCHW]}
    why: It knows only the layout with the channels first, and only by that name.
    rewrite: in_default_layout

  - id: openvino-dilated-same
    op: conv2d depthwise_conv2d
    why: It does not follow Paddle in ignoring the dilation under SAME padding.
    rewrite: same_padding_without_dilation

  - id: openvino-transposed-same
    op: conv2d_transpose depthwise_conv2d_transpose
    accepts: {padding_algorithm: [EXPLICIT, VALID]}
    why: It gives a result of another size.

  - id: openvino-output-size
    op: conv2d_transpose depthwise_conv2d_transpose
    why: It ignores the output size.
    rewrite: crop_to_output_size

  - id: openvino-pool-overhang
    op: pool2d pool3d
    why: It divides a window that overhangs the padding by another number.
    rewrite: average_of_padded_image

  - id: openvino-pool-indices
    op: max_pool2d_with_index max_pool3d_with_index
    accepts: {Mask: []}
    why: It does not give the indices.

  - id: openvino-resize
    op: linear_interp_v2 bilinear_interp_v2 bicubic_interp_v2 trilinear_interp_v2 nearest_interp_v2
    why: It samples elsewhere, unless the sizes are given or the scale is whole; for nearest, unless pixels repeat.
    rewrite: resize_by_gathering

  - id: openvino-batch-statistics
    op: batch_norm
    why: It always uses the running statistics.
    rewrite: refuse_batch_statistics

  - id: openvino-norm-weights
    op: batch_norm group_norm
    why: It needs both a scale and a bias.
    rewrite: with_neutral_scale_and_bias

  - id: openvino-training-dropout
    op: dropout
    accepts: {is_test: [true]}
    why: It never drops anything.

  - id: openvino-round-ties
    op: round
    why: It rounds halves, or numbers next to them, the other way.
    rewrite: round_by_floor

  - id: openvino-squeezed-size
    op: squeeze2
    why: A rank cannot depend on a size.
    rewrite: assume_squeezed_size

  - id: openvino-float-equality
    op: equal not_equal
    why: It compares floats exactly, where this release of Paddle has a tolerance.
    rewrite: equal_within_tolerance

  - id: openvino-bool-constant
    op: assign_value
    why: It cannot read a list of truth values.
    rewrite: truth_values_from_integers

  - id: openvino-computed-eye
    op: eye
    why: It needs constant sizes.
    rewrite: eye_by_comparison

  - id: openvino-index-column
    op: gather
    why: It keeps the last axis of a column of indices.
    rewrite: gather_by_vector

  - id: openvino-slice-last
    op: slice
    why: It reads the bounds -1 and 0 as an empty slice.
    rewrite: slice_to_the_end

  - id: openvino-unsorted-top-k
    op: top_k_v2
    accepts: {sorted: [true]}
    why: It leaves the elements in another order.

  - id: openvino-tie-order
    op: top_k_v2
    why: It puts equal elements in another order.
    rewrite: ties_in_another_order

  - id: openvino-double-size
    op: cast
    why: It computes float64 in 32 bits, which can move a product to the next whole number.
    rewrite: refuse_truncated_double

  - id: openvino-scaled-bools
    op: scale
    why: It cannot scale truth values.
    rewrite: move_bools_as_integers

  - id: openvino-iou-aware
    op: yolo_box
    why: It has no IoU-aware form.
    rewrite: yolo_box_with_blended_confidence

  - id: openvino-roi-batch
    op: roi_align
    why: It takes every RoI from the first image.
    rewrite: refuse_batch_of_images

  - id: openvino-rnn
    op: rnn
    why: It gets only an LSTM without lengths right.
    rewrite: rnn_step_by_step

  - id: openvino-softplus
    op: softplus
    why: It has only the usual attributes.
    rewrite: softplus_from_usual_one

  - id: openvino-scatter
    op: scatter
    why: It gets right only the overwriting of a declared number of rows.
    rewrite: scatter_by_adding

  - id: openvino-output-padding
    op: conv2d_transpose depthwise_conv2d_transpose
    why: It ignores the output padding.
    rewrite: without_output_padding

  - id: openvino-dropout
    op: dropout
    why: It reads no computed probability, and takes the name off a tensor that it passes on.
    rewrite: dropout_as_scale

  - id: openvino-renaming-copy
    op: assign share_data memcpy
    why: A copy takes the name off the model's input or output that it copies.
    rewrite: copy_by_casting

  - id: openvino-fill-tensor
    op: fill_any_like
    why: It needs a constant value.
    rewrite: fill_with_tensor

  - id: openvino-fill-dtype
    op: fill_any_like
    why: It needs the dtype to be named.
    rewrite: spell_out_dtype

  - id: openvino-wide-integer
    op: fill_constant fill_any_like fill_constant_batch_size_like assign_value
    why: It computes int64 and float64 in 32 bits, and adds integers as floats.
    rewrite: refuse_wide_number

  - id: openvino-large-fill
    op: fill_constant
    accepts: {results: [int64]}
    why: It passes an int32 through a float32.
    rewrite: fill_from_list

  - id: openvino-fill-value
    op: fill_constant fill_constant_batch_size_like
    why: It reads `value` or `str_value`, depending on the dtype.
    rewrite: state_value_twice

  - id: openvino-double-constant
    op: assign_value
    why: It cannot read a list of doubles.
    rewrite: doubles_one_by_one

  - id: openvino-linspace
    op: linspace
    accepts: {results: [float32]}
    why: It gives other types or values.

  - id: openvino-clip-tensors
    op: clip
    accepts: {Min: [], Max: []}
    why: It ignores bounds that are tensors.
    rewrite: clip_by_extremes

  - id: openvino-hard-swish
    op: hard_swish
    why: It refuses attributes that Paddle ignores.
    rewrite: hard_swish_with_usual_attributes

  - id: openvino-arithmetic-dtype
    op: elementwise_add elementwise_sub elementwise_mul elementwise_div elementwise_floordiv elementwise_mod
      elementwise_pow elementwise_max elementwise_min
    accepts: {operands: [float16, float32, float64, int8, int16, int32, int64, uint8]}
    why: It computes only on real numbers.

  - id: openvino-integer-function
    op: sin cos tanh exp log sqrt rsqrt sigmoid
    accepts: {operands: [float16, float32, float64]}
    why: It keeps an integer dtype.

  - id: openvino-broadcast-axis
    op: elementwise_add elementwise_sub elementwise_mul elementwise_div elementwise_floordiv elementwise_mod
      elementwise_pow elementwise_max elementwise_min
    why: It aligns only a second operand that fits inside the first.
    rewrite: align_operands_first

  - id: openvino-integer-division
    op: elementwise_div
    why: It rounds a quotient of integers down, where Paddle truncates.
    rewrite: divide_magnitudes

  - id: openvino-logic
    op: logical_and logical_or logical_xor logical_not reduce_all reduce_any
    accepts: {operands: [bool]}
    why: It takes only truth values.
    rewrite: logic_on_truth_values

  - id: openvino-vector-product
    op: matmul_v2
    why: It gives a product of vectors another rank.
    rewrite: product_of_matrices

  - id: openvino-negative-axis
    op: flatten_contiguous_range arg_min
    why: It misreads a negative axis.
    rewrite: count_axes_from_the_start

  - id: openvino-computed-axis
    op: concat split unsqueeze2 squeeze2 cumsum arg_max arg_min
    accepts: {AxisTensor: [], AxesTensor: [], AxesTensorList: [], axis: [], axes: []}
    why: It needs the axes as attributes.

  - id: openvino-unsqueeze-order
    op: unsqueeze2
    why: It inserts all axes at once, and needs at least one.
    rewrite: unsqueeze_one_by_one

  - id: openvino-backward-slice
    op: strided_slice
    why: It reads the bounds of a backward slice as Python does.
    rewrite: slice_by_clamped_bounds

  - id: openvino-triangle-rank
    op: tril_triu
    accepts: {rank: [2]}
    why: It takes only matrices.
    rewrite: triangle_by_mask

  - id: openvino-computed-padding
    op: pad3d
    accepts: {Paddings: []}
    why: It needs the amounts as an attribute.

  - id: openvino-circular-padding
    op: pad3d
    accepts: {mode: [constant, reflect, replicate]}
    why: It has no circular mode.
    rewrite: pad3d_from_older_ops

  - id: openvino-grid-sampler
    op: grid_sampler
    accepts: {rank: [4], mode: [bilinear]}
    why: It samples only images, and breaks ties between pixels in another way.

  - id: openvino-nms-boxes
    op: multiclass_nms3
    why: It takes only rectangles, and scores above zero.
    rewrite: refuse_unusual_suppression

  - id: openvino-row-condition
    op: conditional_block
    accepts: {is_scalar_condition: [true]}
    why: It takes only one truth value as a condition.

  - id: openvino-scalar-result
    op: reduce_sum reduce_mean reduce_max reduce_min reduce_prod reduce_all reduce_any p_norm arg_max arg_min
      fill_any_like
    why: It can give a 0-D result the shape [1].
    rewrite: reshape_to_scalar

  - id: openvino-floor-division
    op: elementwise_floordiv
    why: It neither floors a quotient of floats nor broadcasts the dividend.
    rewrite: floor_divide_by_remainder

  - id: openvino-nms-form
    op: multiclass_nms3
    accepts: {Scores.rank: [3]}
    why: It takes only a batch of scores by class.

  - id: openvino-overwriting-branch
    op: conditional_block
    why: A branch that is not taken gives empty tensors.
    rewrite: refuse_overwriting_branch

  - id: openvino-selection
    op: select_input
    why: It knows the op only as the end of a `cond`.
    rewrite: refuse_mixed_selection

  - id: openvino-loop-copy
    op: while
    why: Loop variables share memory once one is copied to another.
    rewrite: refuse_exchanged_variables
