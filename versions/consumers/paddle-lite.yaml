release: "2.4"
format: pdmodel
lod: true
ops: >-
  abs anchor_generator arg_max argsort assign assign_value batch_norm beam_search beam_search_decode bilinear_interp
  box_clip box_coder cast clip collect_fpn_proposals concat conditional_block conv2d conv2d_transpose cos crf_decoding
  crop crop_tensor ctc_align cumsum deformable_conv density_prior_box depthwise_conv2d distribute_fpn_proposals
  dropout elementwise_add elementwise_div elementwise_floordiv elementwise_max elementwise_min elementwise_mod
  elementwise_mul elementwise_pow elementwise_sub elu equal exp expand fc feed fetch fill_any_like fill_constant
  fill_constant_batch_size_like fill_zeros_like flatten2 flatten_contiguous_range flip floor gather gather_nd
  gather_tree gaussian_random gelu generate_proposals greater_equal greater_than grid_sampler group_norm gru gru_unit
  hard_sigmoid hard_swish im2sequence increment index_select instance_norm is_empty layer_norm leaky_relu less_equal
  less_than linspace lod_array_length lod_reset log logical_and logical_not logical_or logical_xor lookup_table
  lookup_table_v2 match_matrix_tensor matmul matmul_v2 matrix_nms max_pool2d_with_index merge_lod_tensor meshgrid mish
  mul multiclass_nms multiclass_nms2 nearest_interp nearest_interp_v2 norm not_equal one_hot_v2 p_norm pad2d
  pixel_shuffle polygon_box_transform pool2d pow prelu print prior_box range read_from_array reciprocal reduce_all
  reduce_any reduce_max reduce_mean reduce_min reduce_prod reduce_sum relu relu6 reshape reshape2
  retinanet_detection_output reverse rnn roi_align roll rsqrt sampling_id scale scatter_nd_add select_input
  sequence_concat sequence_conv sequence_expand sequence_expand_as sequence_mask sequence_pad sequence_pool
  sequence_reshape sequence_reverse sequence_softmax sequence_unpad shape shuffle_channel sigmoid sin slice softmax
  softplus softsign split sqrt square squeeze2 stack strided_slice swish tanh tensor_array_to_tensor thresholded_relu
  top_k transpose transpose2 tril_triu unbind unfold uniform_random unique_with_counts unsqueeze2 unstack var_conv_2d
  where where_index while write_to_array yolo_box
quirks: []
