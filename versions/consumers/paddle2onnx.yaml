release: "3.0"
format: pir
lod: false
ops: >-
  abs acos add add_n all any arange argmax argmin argsort array_length array_read array_to_tensor array_write_ asin
  assign assign_out_ assign_value assign_value_ atan atan2 batch_norm batch_norm_ bicubic_interp bilinear_interp
  bitwise_and bitwise_not bitwise_or bitwise_xor bmm cast ceil clip concat conv2d conv2d_transpose conv3d
  conv3d_transpose cos cosh create_array cross_entropy_with_softmax cumsum deformable_conv depthwise_conv2d
  depthwise_conv2d_transpose dequantize_linear dist divide dot dropout einsum elementwise_pow elu embedding empty
  equal erf exp expand expand_as eye fft_r2c flatten flip floor floor_divide full full_int_array full_like
  full_with_tensor gather gather_nd gaussian gelu greater_equal greater_than grid_sample group_norm hardshrink
  hardsigmoid hardswish hardtanh if index_put index_sample index_select instance_norm isfinite isinf isnan layer_norm
  leaky_relu less_equal less_than linear_interp linspace log log10 log1p log2 log_softmax logical_and logical_not
  logical_or logical_xor logsigmoid logsumexp masked_select matmul max max_pool2d_with_index max_pool3d_with_index
  maximum mean meshgrid min minimum mish multiclass_nms3 multinomial multiply mv nearest_interp nonzero not_equal
  numel one_hot p_norm pad pad3d partial_concat partial_sum pixel_shuffle pool2d pool3d pow prelu print prod
  put_along_axis quantize_linear reciprocal relu relu6 remainder repeat_interleave reshape rnn roi_align roll round
  rsqrt scale scatter scatter_nd_add selu set_value set_value_ set_value_with_tensor set_value_with_tensor_ shape
  shape64 share_data share_data_ sigmoid sign silu sin sinh slice softmax softplus softshrink softsign split
  split_with_num sqrt square squeeze stack strided_slice subtract sum swish take_along_axis tan tanh tanh_shrink
  temporal_shift thresholded_relu tile topk transpose tril trilinear_interp triu unbind unfold uniform unique
  unsqueeze unstack where while yolo_box
quirks: []
