# Paddle-Lite 2.12 on x86: `opt` with the place x86, then the light predictor. Other places have other kernels.
# It dates from Paddle 2.4: it has no 0-D tensors, and demands the attributes that 2.5 dropped.
# `ops` are those with an x86 or host kernel, less these, which it gets wrong in too many forms:
#   abs beam_search beam_search_decode collect_fpn_proposals crop crop_tensor ctc_align gru_unit lod_array_length
#   log_softmax max_pool2d_with_index merge_lod_tensor mish norm pad3d pow read_from_array retinanet_detection_output
#   roll sequence_mask sequence_topk_avg_pooling tensor_array_to_tensor var_conv_2d write_to_array
# Its int8 kernels give other numbers, so quantised models are written as arithmetic on floats.
# Quirks apply in this order. migrate/rewriting/limits.py explains `accepts`.
release: "2.4"
format: pdmodel
lod: true
ops: >-
  anchor_generator arg_max argsort assign assign_value batch_norm bilinear_interp bilinear_interp_v2 box_clip
  box_coder cast clip concat conditional_block conv2d conv2d_transpose correlation cos cos_sim crf_decoding cumsum
  deformable_conv density_prior_box depthwise_conv2d distribute_fpn_proposals dropout elementwise_add elementwise_div
  elementwise_floordiv elementwise_max elementwise_min elementwise_mod elementwise_mul elementwise_pow elementwise_sub
  elu equal exp expand expand_as expand_v2 fc feed fetch fill_any_like fill_constant fill_constant_batch_size_like
  fill_zeros_like flatten flatten2 flatten_contiguous_range flip floor gather gather_nd gather_tree gaussian_random
  gelu generate_proposals generate_proposals_v2 greater_equal greater_than grid_sampler group_norm gru hard_sigmoid
  hard_swish im2sequence increment index_select instance_norm inverse is_empty layer_norm leaky_relu less_equal
  less_than linspace lod_reset log logical_and logical_not logical_or logical_xor lookup_table lookup_table_v2
  match_matrix_tensor matmul matmul_v2 matrix_nms meshgrid mul multiclass_nms multiclass_nms2 multiclass_nms3
  nearest_interp nearest_interp_v2 not_equal one_hot one_hot_v2 p_norm pad2d pixel_shuffle polygon_box_transform
  pool2d prelu print prior_box range reciprocal reduce_all reduce_any reduce_max reduce_mean reduce_min reduce_prod
  reduce_sum relu relu6 reshape reshape2 reverse rnn roi_align roi_perspective_transform rsqrt sampling_id scale
  scatter_nd_add select_input sequence_concat sequence_conv sequence_expand sequence_expand_as sequence_pad
  sequence_pool sequence_reshape sequence_reverse sequence_softmax sequence_unpad shape shuffle_channel sigmoid sin
  slice softmax softplus softsign split sqrt square squeeze squeeze2 stack strided_slice swish tanh thresholded_relu
  tile top_k top_k_v2 transpose transpose2 tril_triu unbind unfold uniform_random unique_with_counts unsqueeze
  unsqueeze2 unstack where where_index while yolo_box

quirks:
  - id: lite-wide-types
    op: anchor_generator arg_max argsort assign assign_value batch_norm bilinear_interp bilinear_interp_v2 box_clip
      box_coder cast clip concat conv2d conv2d_transpose correlation cos cos_sim crf_decoding cumsum deformable_conv
      density_prior_box depthwise_conv2d distribute_fpn_proposals dropout elementwise_add elementwise_div
      elementwise_floordiv elementwise_max elementwise_min elementwise_mod elementwise_mul elementwise_pow
      elementwise_sub elu equal exp expand expand_as expand_v2 fc fill_any_like fill_constant
      fill_constant_batch_size_like fill_zeros_like flatten flatten2 flatten_contiguous_range flip floor gather
      gather_nd gather_tree gaussian_random gelu generate_proposals generate_proposals_v2 greater_equal greater_than
      grid_sampler group_norm gru hard_sigmoid hard_swish im2sequence increment index_select instance_norm inverse
      is_empty layer_norm leaky_relu less_equal less_than linspace lod_reset log logical_and logical_not logical_or
      logical_xor lookup_table lookup_table_v2 match_matrix_tensor matmul matmul_v2 matrix_nms meshgrid mul
      multiclass_nms multiclass_nms2 multiclass_nms3 nearest_interp nearest_interp_v2 not_equal one_hot one_hot_v2
      p_norm pad2d pixel_shuffle polygon_box_transform pool2d prelu print prior_box range reciprocal reduce_all
      reduce_any reduce_max reduce_mean reduce_min reduce_prod reduce_sum relu relu6 reshape reshape2 reverse rnn
      roi_align roi_perspective_transform rsqrt sampling_id scale scatter_nd_add select_input sequence_concat
      sequence_conv sequence_expand sequence_expand_as sequence_pad sequence_pool sequence_reshape sequence_reverse
      sequence_softmax sequence_unpad shape shuffle_channel sigmoid sin slice softmax softplus softsign split sqrt
      square squeeze squeeze2 stack strided_slice swish tanh thresholded_relu tile top_k top_k_v2 transpose transpose2
      tril_triu unbind unfold uniform_random unique_with_counts unsqueeze unsqueeze2 unstack where where_index yolo_box
    accepts: {operands: [float32, int32, int64, bool], results: [float32, int32, int64, bool]}
    why: It has no kernels for other dtypes, and may convert or misread them without a word.

  - id: lite-bool-output
    op: equal not_equal less_than less_equal greater_than greater_equal cast assign assign_value fill_constant
      fill_any_like logical_and logical_or logical_xor logical_not reduce_all reduce_any reshape2 squeeze2 unsqueeze2
      flatten_contiguous_range tile where gather_nd select_input
    why: Its Python API steps through bools four bytes at a time.
    rewrite: concede_bool_output

  - id: lite-lost-input
    op: scale dropout
    why: It optimises an identity away, and with it the name of the input.
    rewrite: copy_input

  - id: lite-instance-norm-rank
    op: instance_norm
    accepts: {rank: [4]}
    why: It crashes on anything but images.
    rewrite: instance_norm_by_formula

  - id: lite-layer-norm-axes
    op: layer_norm
    why: It needs a weight for each element that it normalises.
    rewrite: layer_norm_of_last_axis

  - id: lite-integer-sequences
    op: sequence_expand
    why: It labels its result float32, whatever it holds.
    rewrite: expand_positions_as_floats

  - id: lite-approximate-gelu
    op: gelu
    why: It ignores `approximate`.
    rewrite: gelu_by_tanh

  - id: lite-scaled-resize
    op: bilinear_interp_v2
    why: It steps by the ratio of the sizes, not by the scale.
    rewrite: resize_by_gathering

  - id: lite-nms-index
    op: matrix_nms
    accepts: {Index: []}
    why: It mislabels the dtype of the indices.

  - id: lite-first-proposals
    op: generate_proposals
    accepts: {results: []}
    why: It gives other boxes and counts for a batch of images.

  - id: lite-nested-sequences
    op: sequence_pool sequence_expand sequence_expand_as sequence_softmax sequence_conv sequence_concat sequence_reverse
      sequence_reshape sequence_pad gru
    why: It crashes.
    rewrite: refuse_sequences_in_block

  - id: lite-vector-scatter
    op: scatter_nd_add
    why: It crashes on a vector.
    rewrite: scatter_into_column

  - id: lite-smallest-k
    op: top_k_v2
    why: It ignores `largest`.
    rewrite: smallest_by_negating

  - id: lite-swapped-power
    op: elementwise_pow
    why: Unlike Paddle 2.4, it does not swap the operands when X has the lower rank.
    rewrite: swap_operands

  - id: lite-batch-fill
    op: fill_constant_batch_size_like
    why: It reads the value as a float32.
    rewrite: refuse_rounded_fill

  - id: lite-sequence-window
    op: sequence_conv
    why: It crashes otherwise.
    rewrite: refuse_distant_window

  - id: lite-computed-strided-slice
    op: strided_slice
    accepts: {StartsTensor: [], EndsTensor: [], StartsTensorList: [], EndsTensorList: [], StridesTensorList: []}
    why: It crashes when the result turns out empty.

  - id: lite-layout
    op: conv2d depthwise_conv2d conv2d_transpose pool2d batch_norm group_norm bilinear_interp bilinear_interp_v2
      nearest_interp nearest_interp_v2
    accepts: {data_format: [NCHW, AnyLayout], data_layout: [NCHW]}
    why: It knows only the layout with the channels first.
    rewrite: in_default_layout

  - id: lite-shuffle-layout
    op: pixel_shuffle
    why: It knows only the layout with the channels first.
    rewrite: with_channels_first

  - id: lite-fused-convolution
    op: conv2d depthwise_conv2d
    why: It misreads what oneDNN passes fused into the op.
    rewrite: unfuse_convolution

  - id: lite-computed-filter
    op: batch_norm scale
    why: It folds the op into the filter of the convolution before it, and so loses it if that filter is computed.
    rewrite: apart_from_computed_filter
  - id: lite-batch-statistics
    op: batch_norm
    why: It always uses the stored statistics.
    rewrite: refuse_batch_statistics

  - id: lite-norm-weights
    op: instance_norm
    why: It crashes without a scale and a bias.
    rewrite: with_neutral_scale_and_bias

  - id: lite-layer-norm-weights
    op: layer_norm
    why: It crashes without a scale and a bias.
    rewrite: layer_norm_with_neutral_weights

  - id: lite-training-dropout
    op: dropout
    accepts: {is_test: [true]}
    why: It never drops anything.

  - id: lite-dropout-tensor
    op: dropout
    accepts: {dropout_prob: []}
    why: It cannot read a probability that is computed.
    rewrite: dropout_as_scale

  - id: lite-steep-leaky-relu
    op: leaky_relu
    why: It computes max(x, alpha * x).
    rewrite: leaky_relu_as_minimum

  - id: lite-prelu
    op: prelu
    accepts: {mode: [all, channel], data_format: [NCHW]}
    why: It knows only one slope, or one for each leading channel.
    rewrite: prelu_by_halves

  - id: lite-unsorted-top-k
    op: top_k_v2
    accepts: {sorted: [true]}
    why: It always sorts.

  - id: lite-tie-order
    op: top_k top_k_v2 argsort
    why: It puts equal elements in another order.
    rewrite: ties_in_another_order
  - id: lite-group-norm-rank
    op: group_norm
    why: It takes only images.
    rewrite: group_norm_of_image
  - id: lite-clip
    op: clip
    accepts: {X: [float32], Min: [], Max: []}
    why: Its kernel takes only floats.
    rewrite: clip_by_extremes

  - id: lite-scale-tensor
    op: scale
    why: It has no input for a computed factor.
    rewrite: scale_as_product

  - id: lite-integer-truth
    op: cast
    why: It cannot cast integers to bool.
    rewrite: truth_by_comparison

  - id: lite-bool-constant
    op: assign_value
    why: It gives integers for bools.
    rewrite: truth_values_from_integers


  - id: lite-fill-value
    op: fill_constant
    why: It ignores `str_value`.
    rewrite: state_value_twice

  - id: lite-large-fill
    op: fill_constant
    why: It reads the value as a float32.
    rewrite: fill_from_list

  - id: lite-logic
    op: logical_and logical_or logical_xor logical_not reduce_all reduce_any
    accepts: {operands: [bool]}
    why: It takes only bools.

  - id: lite-bool-comparison
    op: equal not_equal
    why: It cannot compare bools.
    rewrite: compute_on_integers

  - id: lite-moved-bools
    op: concat split stack slice strided_slice gather transpose2 expand_v2 unstack
    why: It has no kernel for bools.
    rewrite: move_bools_as_integers

  - id: lite-broadcast-axis
    op: elementwise_add elementwise_sub elementwise_mul elementwise_div elementwise_floordiv elementwise_mod
      elementwise_pow elementwise_max elementwise_min equal not_equal less_than less_equal greater_than greater_equal
    why: It misplaces an operand that `axis` aligns.
    rewrite: spell_out_alignment

  - id: lite-comparison-shapes
    op: equal not_equal less_than less_equal greater_than greater_equal
    why: It broadcasts only a single number correctly.
    rewrite: compare_in_one_shape

  - id: lite-float-remainder
    op: elementwise_mod
    accepts: {operands: [int32, int64]}
    why: It truncates floats to integers first.

  - id: lite-sum-dtype
    op: reduce_sum
    why: The result always has the dtype of the input.
    rewrite: cast_before_reducing

  - id: lite-reduction-rank
    op: reduce_sum reduce_mean reduce_max reduce_min reduce_prod
    why: It misreads tensors of more than four axes.
    rewrite: reduce_axis_by_axis

  - id: lite-p-norm
    op: p_norm
    accepts: {porder: [2.0]}
    why: It forgets the absolute value.

  - id: lite-vector-product
    op: matmul_v2
    why: It misreads vectors.
    rewrite: product_of_matrices

  - id: lite-batch-broadcast
    op: matmul_v2
    why: It does not broadcast the batch axes.
    rewrite: product_of_equal_batches

  - id: lite-unsqueeze-order
    op: unsqueeze2
    why: It counts several axes in another way.
    rewrite: unsqueeze_one_by_one


  - id: lite-backward-slice
    op: strided_slice
    why: It misreads the bounds of a slice that goes backwards.
    rewrite: slice_by_clamped_bounds

  - id: lite-slice-flags
    op: slice strided_slice
    why: It crashes unless `starts`, `ends` and `infer_flags` cover every axis.
    rewrite: list_every_axis

  - id: lite-wide-sizes
    op: slice strided_slice reshape2 expand_v2 tile split top_k_v2 one_hot_v2 bilinear_interp bilinear_interp_v2
      nearest_interp nearest_interp_v2
    why: It reads sizes and bounds as int32, whatever their dtype.
    rewrite: sizes_and_bounds_as_int32

  - id: lite-computed-arguments
    op: top_k pad2d strided_slice split sequence_conv cumsum arg_max squeeze2
    accepts: {K: [], Paddings: [], StridesTensor: [], AxisTensor: [], PaddingData: [], axis: [], axes: []}
    why: It has no input for this, or misreads it.

  - id: lite-argmax-ties
    op: arg_max
    why: Of equal elements it picks the last.
    rewrite: first_of_the_largest

  - id: lite-softmax-axis
    op: softmax
    why: On any axis but the last it gives NaN where the values lie far apart.
    rewrite: softmax_of_last_axis

  - id: lite-grid-size
    op: grid_sampler
    why: It crashes otherwise.
    rewrite: refuse_resizing_grid

  - id: lite-rnn
    op: rnn
    accepts: {mode: [LSTM, GRU], SequenceLength: [], State: []}
    why: It has only LSTM and GRU cells, crashes on lengths, and gives wrong final states.
    rewrite: rnn_as_loops

  - id: lite-iou-aware
    op: yolo_box
    why: It ignores `iou_aware`.
    rewrite: yolo_box_with_blended_confidence

  - id: lite-oblong-yolo
    op: yolo_box
    why: It takes every grid for a square.
    rewrite: yolo_box_on_square_grid

  - id: lite-overwriting-branch
    op: conditional_block
    why: It loses a variable that a branch may overwrite.
    rewrite: refuse_overwriting_branch

  - id: lite-loop-copy
    op: while
    why: Its copies share memory.
    rewrite: refuse_exchanged_variables

  - id: lite-floats-only
    op: conv2d depthwise_conv2d conv2d_transpose batch_norm clip cos cos_sim dropout elu exp floor gelu grid_sampler
      group_norm hard_sigmoid hard_swish instance_norm inverse layer_norm leaky_relu log matmul matmul_v2 mul p_norm
      pixel_shuffle pool2d prelu reciprocal reduce_mean relu relu6 rsqrt shuffle_channel sigmoid sin softmax softplus
      softsign sqrt square swish tanh thresholded_relu pad2d tril_triu top_k top_k_v2 sequence_pool sequence_concat
      sequence_conv sequence_softmax reverse im2sequence sequence_expand sequence_expand_as bilinear_interp
      bilinear_interp_v2 nearest_interp nearest_interp_v2
    accepts: {X: [float32], Input: [float32]}
    why: Its kernel takes only float32, and other inputs are converted without a word.

  - id: lite-numbers-only
    op: elementwise_add elementwise_sub elementwise_mul elementwise_div elementwise_floordiv elementwise_mod
      elementwise_pow elementwise_max elementwise_min equal not_equal less_than less_equal greater_than greater_equal
      reduce_sum reduce_max reduce_min reduce_prod concat split stack slice strided_slice gather transpose transpose2
      expand_v2 scale cumsum scatter_nd_add argsort arg_max meshgrid sequence_expand sequence_expand_as sequence_pad
      sequence_reverse unfold
    accepts: {X: [float32, int32, int64], Input: [float32, int32, int64]}
    why: It has no kernel for bools.
