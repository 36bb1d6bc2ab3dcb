# What the releases with no installable wheel (2.0 to 2.5) had.

# The op version map that each writes, read from public models of 2.0.2, 2.1.3, 2.2.2, 2.3.2, 2.4.2 and 2.5.2.
# Each lists what differs from the release before; 0 means that the entry is gone.
op_versions:
  "2.0": {
    adam: 1, allclose: 2, arg_max: 1, arg_min: 1, clip: 1, coalesce_tensor: 1, collect_fpn_proposals: 1, conv2d: 1,
    conv2d_transpose: 1, conv3d: 1, conv3d_transpose: 1, conv_transpose: 1, cudnn_lstm: 1, cumsum: 1, data_norm: 1,
    depthwise_conv2d: 1, depthwise_conv2d_transpose: 1, distribute_fpn_proposals: 2, elementwise_add: 1,
    elementwise_div: 1, elementwise_floordiv: 1, elementwise_max: 1, elementwise_min: 1, elementwise_mod: 1,
    elementwise_mul: 1, elementwise_pow: 1, elementwise_sub: 1, equal: 1, fake_channel_wise_dequantize_max_abs: 1,
    fake_channel_wise_quantize_abs_max: 1, fill_constant: 2, flip: 1, for_pybind_test__: 4, fusion_gru: 1,
    gather: 1, gaussian_random: 1, generate_proposals: 2, generate_proposals_v2: 1, greater_equal: 1,
    greater_than: 1, grid_sampler: 1, hard_shrink: 1, instance_norm: 1, lamb: 1, leaky_relu: 1, less_equal: 1,
    less_than: 1, linspace: 1, lookup_table_v2: 1, matmul: 1, matrix_nms: 1, momentum: 1, not_equal: 1,
    pixel_shuffle: 1, print: 1, quantize: 1, rank_attention: 1, roi_align: 3, roi_pool: 2,
    softmax_with_cross_entropy: 1, softplus: 1, trace: 1, unique: 1}
  "2.1": {
    affine_grid: 1, conv2d_transpose: 2, dequantize: 1, generate_proposal_labels: 2, lookup_table: 1,
    moving_average_abs_max_scale: 2, p_norm: 1, quantize: 2, requantize: 1, roll: 1, set_value: 2}
  "2.2": {
    adam: 4, coalesce_tensor: 2, fake_channel_wise_dequantize_max_abs: 2, mish: 1, roll: 2, seed: 1,
    send_and_recv: 1, set_value: 3, unique_consecutive: 1, yolo_box: 1}
  "2.3": {
    expand_as_v2: 1, send_and_recv: 0, transfer_layout: 1, unique: 0}
  "2.4": {
    auc: 1, fused_attention: 1, fused_feedforward: 1, fused_multi_transformer: 1, lstsq: 1, send_and_recv: 1}
  "2.5": {
    adam: 0, arg_max: 0, arg_min: 0, conv_transpose: 0, expand_as_v2: 0, gaussian_random: 0, set_value: 4,
    softmax_with_cross_entropy: 0}

# The first release with each op that 2.6 has and 1.8 lacks. One that is not listed counts as new in 2.6.
added:
  "2.0": fake_channel_wise_quantize_dequantize_abs_max flatten_contiguous_range nearest_interp_v2 rnn
  "2.2": matmul_v2
  "2.3": kthvalue mode

# The first release without each op that 1.8 has and 2.6 lacks. One that is not listed counts as gone in 2.0.
removed: {}
