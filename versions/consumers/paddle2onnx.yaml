# paddle2onnx 2.1.0 on Paddle 3.0.0, exporting opset 17, run by ONNX Runtime 1.32. Op names are PIR's, without `pd_op.`.
# `ops` are those that it has a mapper for, less these, which it gets wrong in too many forms:
#   array_length array_read array_to_tensor array_write_ create_array cross_entropy_with_softmax dequantize_linear dot
#   empty expand_as fft_r2c gaussian hardtanh index_put logsigmoid multinomial prelu put_along_axis quantize_linear
#   repeat_interleave roll set_value set_value_ set_value_with_tensor set_value_with_tensor_ thresholded_relu unbind
#   uniform unique unstack
# Quirks apply in this order. migrate/rewriting/limits.py explains `accepts`.
release: "3.0"
format: pir
lod: false
ops: >-
  abs acos add add_n all any arange argmax argmin argsort asin assign assign_out_ assign_value assign_value_ atan
  atan2 batch_norm batch_norm_ bicubic_interp bilinear_interp bitwise_and bitwise_not bitwise_or bitwise_xor bmm cast
  ceil clip concat conv2d conv2d_transpose conv3d conv3d_transpose cos cosh cumsum deformable_conv depthwise_conv2d
  depthwise_conv2d_transpose dist divide dropout einsum elementwise_pow elu embedding equal erf exp expand eye flatten
  flip floor floor_divide full full_int_array full_like full_with_tensor gather gather_nd gelu greater_equal
  greater_than grid_sample group_norm hardshrink hardsigmoid hardswish if index_sample index_select instance_norm
  isfinite isinf isnan layer_norm leaky_relu less_equal less_than linear_interp linspace log log10 log1p log2
  log_softmax logical_and logical_not logical_or logical_xor logsumexp masked_select matmul max max_pool2d_with_index
  max_pool3d_with_index maximum mean meshgrid min minimum mish multiclass_nms3 multiply mv nearest_interp nonzero
  not_equal numel one_hot p_norm pad pad3d partial_concat partial_sum pixel_shuffle pool2d pool3d pow print prod
  reciprocal relu relu6 remainder reshape rnn roi_align round rsqrt scale scatter scatter_nd_add
  selu shape shape64 share_data share_data_ sigmoid sign silu sin sinh slice softmax softplus softshrink softsign
  split split_with_num sqrt square squeeze stack strided_slice subtract sum swish take_along_axis tan tanh tanh_shrink
  temporal_shift tile topk transpose tril trilinear_interp triu unfold unsqueeze where while yolo_box

quirks:
  - id: onnx-layout
    op: conv2d depthwise_conv2d conv2d_transpose depthwise_conv2d_transpose conv3d conv3d_transpose pool2d pool3d
      batch_norm batch_norm_ group_norm pixel_shuffle temporal_shift linear_interp bilinear_interp bicubic_interp
      trilinear_interp nearest_interp
    accepts: {data_format: [NCHW, NCDHW]}
    why: It knows only the layout with the channels first.
    rewrite: in_default_layout

  - id: onnx-computed-axis
    op: concat split split_with_num gather unsqueeze squeeze cumsum argmax argmin pool2d
    accepts: {axis: [], kernel_size: []}
    why: It needs axes and windows to be constant.

  - id: onnx-group-norm-rank
    op: group_norm
    why: It takes only images.
    rewrite: group_norm_of_image

  - id: onnx-dilated-same
    op: conv2d depthwise_conv2d
    why: It does not follow Paddle in ignoring the dilation under SAME padding.
    rewrite: same_padding_without_dilation

  - id: onnx-transposed-same
    op: conv2d_transpose depthwise_conv2d_transpose conv3d_transpose
    accepts: {padding_algorithm: [EXPLICIT, VALID]}
    why: It gives a result of another size.

  - id: onnx-output-size
    op: conv2d_transpose depthwise_conv2d_transpose conv3d_transpose
    why: It ignores the output size.
    rewrite: crop_to_output_size

  - id: onnx-pool-overhang
    op: pool2d pool3d
    why: It divides a window that overhangs the padding by another number.
    rewrite: average_of_padded_image

  - id: onnx-pool-indices
    op: max_pool2d_with_index max_pool3d_with_index
    accepts: {mask: []}
    why: It does not give the indices.

  - id: onnx-resize
    op: linear_interp bilinear_interp bicubic_interp trilinear_interp nearest_interp
    why: It samples elsewhere, unless the sizes are given or the scale is whole; for nearest, unless pixels repeat.
    rewrite: resize_by_gathering

  - id: onnx-batch-statistics
    op: batch_norm batch_norm_
    why: It always uses the running statistics.
    rewrite: refuse_batch_statistics

  - id: onnx-norm-weights
    op: batch_norm group_norm batch_norm_
    why: It needs both a scale and a bias.
    rewrite: with_neutral_scale_and_bias

  - id: onnx-training-dropout
    op: dropout
    accepts: {is_test: [true]}
    why: It never drops anything.

  - id: onnx-round-decimals
    op: round
    why: It ignores the decimals.
    rewrite: round_in_whole_units

  - id: onnx-round-ties
    op: round
    why: It rounds halves, or numbers next to them, the other way.
    rewrite: round_by_floor

  - id: onnx-squeezed-size
    op: squeeze
    why: A rank cannot depend on a size.
    rewrite: assume_squeezed_size

  - id: onnx-float-equality
    op: equal not_equal
    why: It compares floats exactly, where this release of Paddle has a tolerance.
    rewrite: equal_within_tolerance

  - id: onnx-bool-constant
    op: assign_value assign_value_
    why: It cannot read a list of truth values.
    rewrite: truth_values_from_integers

  - id: onnx-computed-eye
    op: eye
    why: It needs constant sizes.
    rewrite: eye_by_comparison

  - id: onnx-index-column
    op: gather
    why: It keeps the last axis of a column of indices.
    rewrite: gather_by_vector

  - id: onnx-slice-last
    op: slice
    why: It reads the bounds -1 and 0 as an empty slice.
    rewrite: slice_to_the_end

  - id: onnx-unsorted-top-k
    op: topk
    accepts: {sorted: [true]}
    why: It leaves the elements in another order.

  - id: onnx-tie-order
    op: topk argsort
    why: It puts equal elements in another order.
    rewrite: ties_in_another_order

  - id: onnx-squeezed-longer-axis
    op: squeeze
    why: It fails on an axis that is longer than 1, which Paddle leaves alone.
    rewrite: squeeze_only_ones

  - id: onnx-wide-constant
    op: assign_value assign_value_
    why: It passes a list of doubles through float32.
    rewrite: refuse_huge_double

  - id: onnx-iou-aware
    op: yolo_box
    why: It has no IoU-aware form.
    rewrite: yolo_box_with_blended_confidence

  - id: onnx-roi-batch
    op: roi_align
    why: It takes every RoI from the first image.
    rewrite: refuse_batch_of_images

  - id: onnx-rnn
    op: rnn
    why: It gets only an LSTM without lengths right.
    rewrite: rnn_step_by_step

  - id: onnx-softplus
    op: softplus
    why: It has only the usual attributes.
    rewrite: softplus_from_usual_one

  - id: onnx-scatter
    op: scatter
    why: It gets right only the overwriting of a declared number of rows.
    rewrite: scatter_by_adding

  - id: onnx-gelu
    op: gelu
    why: It ignores the approximation.
    rewrite: gelu_by_tanh

  - id: onnx-deformable-mask
    op: deformable_conv
    why: It needs a mask.
    rewrite: deform_with_full_mask

  - id: onnx-stack-vectors
    op: stack
    why: It takes a vector of one element for a scalar.
    rewrite: stack_by_joining

  - id: onnx-short-repeats
    op: tile
    why: It needs exactly one count for each axis.
    rewrite: repeat_every_axis

  - id: onnx-computed-stride
    op: strided_slice
    accepts: {strides: []}
    why: It needs to know the direction of a slice.

  - id: onnx-computed-step
    op: arange
    why: It takes a computed step for positive.
    rewrite: range_by_counting

  - id: onnx-adaptive-pool
    op: pool2d pool3d max_pool2d_with_index max_pool3d_with_index
    why: It slides one fixed window, which is right only where the bins divide the image.
    rewrite: adaptive_pool_as_products

  - id: onnx-empty-window
    op: pool2d pool3d max_pool2d_with_index max_pool3d_with_index
    why: It drops a last window that starts in the padding.
    rewrite: refuse_empty_window

  - id: onnx-layer-norm-axes
    op: layer_norm
    why: It does not reshape the weights for more than one axis.
    rewrite: layer_norm_of_rows

  - id: onnx-layer-norm-weights
    op: layer_norm
    why: It fails without a scale and a bias.
    rewrite: layer_norm_with_neutral_weights

  - id: onnx-computed-dropout
    op: dropout
    accepts: {p: []}
    why: It ignores a computed probability.
    rewrite: dropout_as_scale

  - id: onnx-deformable
    op: deformable_conv
    accepts: {deformable_groups: [1]}
    why: It ignores groups of offsets.

  - id: onnx-size-list
    op: full_with_tensor expand tile pad3d
    why: It reads only the first of a list of sizes.
    rewrite: sizes_in_one_tensor

  - id: onnx-constant-dtype
    op: assign_value assign_value_
    accepts: {results: [float32, float64, int32, int64]}
    why: It has constants of four dtypes only.

  - id: onnx-large-fill
    op: full
    why: It passes an integer through a float32.
    rewrite: fill_from_list

  - id: onnx-linspace
    op: linspace
    accepts: {results: [float32]}
    why: It always gives float32.

  - id: onnx-integer-scale
    op: scale
    why: It scales integers as floats.
    rewrite: scale_in_integers

  - id: onnx-integer-function
    op: sin cos tan asin acos atan sinh cosh tanh exp log log2 log10 log1p sqrt rsqrt sigmoid reciprocal erf
    accepts: {operands: [float16, float32, float64]}
    why: It takes only floats.

  - id: onnx-mish
    op: mish
    accepts: {lambda: [20]}
    why: It has only the usual threshold.
    rewrite: mish_by_formula

  - id: onnx-logic
    op: logical_and logical_or logical_xor logical_not all any
    accepts: {operands: [bool]}
    why: It takes only truth values.
    rewrite: logic_on_truth_values

  - id: onnx-vector-product
    op: matmul
    why: It crashes on a vector.
    rewrite: product_of_matrices

  - id: onnx-every-axis
    op: mean
    why: It fails on an empty list of axes.
    rewrite: name_every_axis

  - id: onnx-scalar-result
    op: scale clip pow mean sum max min prod all any logsumexp argmax argmin numel p_norm dist einsum gather gather_nd
      squeeze full_with_tensor topk cumsum full_like where add subtract multiply divide maximum minimum
    why: It gives a 0-D result the shape [1].
    rewrite: reshape_to_scalar

  - id: onnx-scalar-one-hot
    op: one_hot
    accepts: {rank: [1, 2, 3, 4, 5, 6]}
    why: It needs a list of indices.

  - id: onnx-cumsum
    op: cumsum
    accepts: {exclusive: [false], reverse: [false]}
    why: It ignores these attributes.

  - id: onnx-unsqueeze-order
    op: unsqueeze
    why: It inserts all axes at once.
    rewrite: unsqueeze_one_by_one

  - id: onnx-backward-slice
    op: strided_slice
    why: It counts the bounds of a backward slice in another way.
    rewrite: slice_of_flipped

  - id: onnx-dynamic-flip
    op: flip
    why: It needs the size of the axis to be declared.
    rewrite: flip_by_gather

  - id: onnx-grid-sampler
    op: grid_sample
    accepts: {rank: [4], mode: [bilinear]}
    why: It treats the borders of a volume, and ties between pixels, in another way.

  - id: onnx-nms-form
    op: multiclass_nms3
    accepts: {scores.rank: [3], nms_eta: [1]}
    why: It takes only a batch of scores by class, and a fixed threshold.

  - id: onnx-nms
    op: multiclass_nms3
    why: It takes one image, applies nms_top_k too late, and sorts the detections by score.
    rewrite: suppress_only

  - id: onnx-pylayer
    op: pylayer
    accepts: {results: []}
    why: It aborts on the op.

  - id: onnx-in-place
    op: assign_out_ assign_value_ share_data_
    why: ONNX has no variables.
    rewrite: refuse_read_after_overwriting
