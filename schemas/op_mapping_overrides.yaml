# Corrections to the name tables in Paddle's wheels. regenerate.py folds them into op_mapping.json.

# PIR name: ProgramDesc name
names:
  cast: {dtype: out_dtype}
  increment: {value: step}
  one_hot_v2: {num_classes: depth}

# PIR operand: the ProgramDesc slots that can hold it as a tensor, strongest first
tensors:
  one_hot_v2: {num_classes: [depth_tensor]}

no_row: [
  # They look like a PIR op by name, but are not its twin.
  data, deformable_conv_v1, feed, fetch, fetch_v2, lookup_table,
  # Paddle's own translator does not follow its name tables for them.
  block_multihead_attention, conv2d_transpose_bias, fp8_gemm_blockwise, fused_elementwise_add, fused_elementwise_div,
  fused_elementwise_mul, fused_elementwise_sub, fused_multi_transformer, get_tensor_from_selected_rows,
  masked_multihead_attention, merge_selected_rows, nop,
  # They update weights, and training programs stay ProgramDesc.
  adadelta, adagrad, adam, adamax, adamw, asgd, average_accumulates, check_finite_and_unscale, coalesce_tensor,
  cross_entropy_with_softmax_bwd_w_downcast, decayed_adagrad, dgc, dgc_clip_by_norm, dgc_momentum,
  distributed_fused_lamb_init, dpsgd, ftrl, fused_adam, fused_dconv_drelu_dbn, fused_swiglu_weighted_bwd, lamb,
  lars_momentum, merged_momentum, momentum, nadam, radam, rmsprop, rprop, sgd, update_loss_scaling,
  # They depend on strides, files or compiled code, which the other dialect's executor does not share.
  ap_facade, ap_trivial_fusion_begin, ap_trivial_fusion_end, ap_variadic, as_strided, fusion_group,
  index_elementwise_get, index_elementwise_put, index_elementwise_put_with_tensor, index_select_strided, load_combine,
  save_combine, set, view_dtype, view_shape, view_slice,
]
