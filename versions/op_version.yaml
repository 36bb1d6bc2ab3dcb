# What changed in each op, and when, sorted by op. docs/rules.md describes the format.
# Dates were measured on the last patch of each release, unless `evidence` says otherwise.
# An op's checkpoints of one release apply in the order in which they stand here.

- op: [accuracy, auc, mean_iou]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: metrics_as_one_element

- op: adadelta
  version:
    - checkpoint: The step is now multiplied by a learning rate, and comes from the average before its update.
      since: "2.5"
      action:
        - rewrite: adadelta_without_rate

- op: [adadelta, adagrad, adamax, rmsprop]
  version:
    - checkpoint: Optimizers can keep a float32 copy of half-precision weights.
      id: master-weights
      since: "2.5"
      action:
        - {add_attr: multi_precision, default: false}
        - add_input: MasterParam
        - add_output: MasterParamOut

- op: [adam, momentum]
  version:
    - checkpoint: Optimizers can keep a float32 copy of half-precision weights.
      id: master-weights
      since: "2.0"
      action:
        - {add_attr: multi_precision, default: false}
        - add_input: MasterParam
        - add_output: MasterParamOut

- op: adam
  version:
    - checkpoint: Epsilon is now added to the second moment after its bias correction, not before.
      since: "2.0"
      action:
        - rewrite: adam_with_uncorrected_epsilon
    - checkpoint: Epsilon can be a tensor, an update can be skipped, and one pair of beta powers can serve all weights.
      since: "2.2"
      evidence: Its count in the op version map is 1 in 2.1.3 and 4 in 2.2.2.
      action:
        - add_input: EpsilonTensor
        - add_input: SkipUpdate
        - {add_attr: use_global_beta_pow, default: false}

- op: [adam, adamw]
  version:
    - checkpoint: The AMSGrad variant was added.
      id: amsgrad
      since: "3.0"
      action:
        - {add_attr: amsgrad, default: false}
        - add_input: Moment2Max
        - add_output: Moment2MaxOut

- op: addmm
  version:
    - checkpoint: The addend may be a vector.
      since: "2.4"
      action:
        - back: addmm_with_matrix_addend

- op: affine_grid
  version:
    - checkpoint: The grid can span the centres of the outermost pixels, rather than their corners.
      since: "2.0"
      action:
        - add_attr: align_corners
          default: true
        - back: affine_grid_of_centres
    - checkpoint: It can make the grid of a volume.
      since: "2.4"
      action:
        - back: no_affine_grid_of_volume

- op: allclose
  version:
    - checkpoint: The tolerances can now be tensors.
      since: "2.0"
      evidence: The op version map of 2.0.2 counts this change.
      action:
        - add_input: Rtol
        - add_input: Atol

- op: [allclose, dist, equal_all, l1_norm, mean]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: scalar_as_one_element

- op: allreduce
  version:
    - checkpoint: It became all_reduce, which numbers the reductions in another order.
      since: "2.6"
      action:
        - {remap_enum: reduce_type, from: allreduce_type, to: reduce_type}
        - rename_op: all_reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {delete_attr: sync_mode, default: false}
        - {add_attr: ring_id, default: 0}

- op: [arg_max, arg_min, p_norm]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: reduced_vector_as_one_element

- op: [arg_max, arg_min]
  version:
    - checkpoint: It can now search the flattened tensor, and always names the dtype of its result.
      id: flat-positions
      since: "2.0"
      evidence: The op version maps of models saved by 2.0.0 already count this change.
      action:
        - add_attr: flatten
          default: false
        - modify_attr: dtype
          default: 3
          was: -1
          values: {-1: 3}
        - back: position_in_vector

- op: argsort
  version:
    - checkpoint: It can now keep equal elements in order.
      since: "3.0"
      action:
        - add_attr: stable
          default: false
        - back: stable_by_sorting_twice

- op: assign_value
  version:
    - checkpoint: It can now hold float64 values.
      since: "2.6"
      action:
        - add_attr: fp64_values
          default: []
        - back: doubles_one_by_one
    - checkpoint: One list, `values`, took over from a list for each element type.
      since: "3.0"
      action:
        - rewrite: merge_typed_values
          back: split_values_by_type

- op: batch_norm
  version:
    - checkpoint: The scale and the bias became optional.
      since: "2.6"
      action:
        - back: with_neutral_scale_and_bias

- op: batch_norm
  version:
    - checkpoint: In training it now needs its scratch output, even on the CPU.
      id: batch-norm-reserve
      since: "2.6"
      evidence: An upper bound. The op itself shows whether it has one.
      action:
        - rewrite: batch_norm_with_reserve

- op: broadcast
  version:
    - checkpoint: It now runs on a ring, and its slots are in lower case.
      since: "2.5"
      action:
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {delete_attr: sync_mode, default: false}
        - {add_attr: ring_id, default: 0}

- op: c_allgather
  version:
    - checkpoint: It became all_gather.
      since: "3.1"
      action:
        - rename_op: all_gather
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {delete_attr: use_calc_stream, default: true}

- op: c_allreduce_max
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.0"
      action:
        - rename_op: all_reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {add_attr: reduce_type, default: 1}
        - {delete_attr: use_calc_stream, default: true}
        - {delete_attr: use_model_parallel}

- op: c_allreduce_min
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.0"
      action:
        - rename_op: all_reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {add_attr: reduce_type, default: 2}
        - {delete_attr: use_calc_stream, default: true}
        - {delete_attr: use_model_parallel}

- op: c_allreduce_prod
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.0"
      action:
        - rename_op: all_reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {add_attr: reduce_type, default: 3}
        - {delete_attr: use_calc_stream, default: true}
        - {delete_attr: use_model_parallel}

- op: c_allreduce_sum
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.1"
      action:
        - rename_op: all_reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {add_attr: reduce_type, default: 0}
        - {delete_attr: use_calc_stream, default: true}
        - {delete_attr: use_model_parallel}

- op: pd_op.c_allreduce_sum
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.1"
      action:
        - rename_op: pd_op.all_reduce
        - {add_attr: reduce_type, default: 0}
        - {delete_attr: use_calc_stream, default: true}
        - {delete_attr: use_model_parallel}

- op: c_broadcast
  version:
    - checkpoint: It became broadcast.
      since: "3.0"
      action:
        - rename_op: broadcast
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {delete_attr: use_calc_stream, default: true}

- op: c_reduce_max
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.0"
      action:
        - rename_op: reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {add_attr: reduce_type, default: 1}
        - {delete_attr: use_calc_stream, default: true}

- op: c_reduce_min
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.0"
      action:
        - rename_op: reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {add_attr: reduce_type, default: 2}
        - {delete_attr: use_calc_stream, default: true}

- op: c_reduce_prod
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.0"
      action:
        - rename_op: reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {add_attr: reduce_type, default: 3}
        - {delete_attr: use_calc_stream, default: true}

- op: c_reduce_sum
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.0"
      action:
        - rename_op: reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {add_attr: reduce_type, default: 0}
        - {delete_attr: use_calc_stream, default: true}

- op: c_split
  version:
    - checkpoint: The executor now picks the stream.
      since: "3.0"
      action:
        - delete_attr: use_calc_stream
          default: false

- op: collect_fpn_proposals
  version:
    - checkpoint: Counts may take the place of LoD.
      since: "2.0"
      action:
        - add_input: MultiLevelRoIsNum
        - add_output: RoisNum
        - back: collect_by_lod

- op: [concat, crop_tensor, reshape2, slice, split, strided_slice, unsqueeze2]
  version:
    - checkpoint: Sizes, bounds and axes that are given as tensors can now be int64.
      id: int64-sizes
      since: "2.0"
      action:
        - back: bounds_as_int32

- op: [conv2d, conv3d, depthwise_conv2d]
  version:
    - checkpoint: A gradient can be added to an existing one.
      id: conv-use-addto
      since: "2.0"
      evidence: The op version map of 2.0.2 counts it.
      action:
        - add_attr: use_addto
          default: false

- op: conv2d
  version:
    - checkpoint: A bias, a residual or an activation that was fused into it for oneDNN now needs an op of its own.
      since: "2.5"
      action:
        - rewrite: unfuse_convolution

- op: [conv2d_transpose, conv3d_transpose, depthwise_conv2d_transpose]
  version:
    - checkpoint: The result can be made larger at its end.
      id: conv-output-padding
      since: "2.0"
      evidence: The op version map of 2.0.2 counts it.
      action:
        - add_attr: output_padding
          default: []
        - back: without_output_padding

- op: cumprod
  version:
    - checkpoint: It can now run backwards, and leave out each element's own factor.
      since: "3.0"
      action:
        - add_attr: exclusive
          default: false
        - add_attr: reverse
          default: false
        - back: cumprod_by_shifting

- op: cumsum
  version:
    - checkpoint: It can now run over the flattened tensor.
      since: "2.0"
      evidence: The op version maps of models saved by 2.0.0 already count this change.
      action:
        - add_attr: flatten
          default: false
        - back: flatten_before_scan

- op: [determinant, matrix_rank]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: matrix_measure_as_one_element

- op: distribute_fpn_proposals
  version:
    - checkpoint: Counts may take the place of LoD, and the far corner of a box need not be a pixel of its own.
      since: "2.0"
      action:
        - add_input: RoisNum
        - add_output: MultiLevelRoIsNum
        - back: distribute_by_lod
        - add_attr: pixel_offset
          default: true
        - back: distribute_in_fine_units

- op: dot
  version:
    - checkpoint: The summed axis stayed with size 1, and is now dropped.
      since: "2.5"
      action:
        - rewrite: dot_keeping_last_axis
          back: dot_dropping_last_axis

- op: dropout
  version:
    - checkpoint: The seed left the op's definition, and the probability can be a tensor.
      since: "2.4"
      action:
        - back: dropout_with_fixed_attributes

- op: einsum
  version:
    - checkpoint: The kernel no longer reads an ellipsis. Instead, named axes of size 1 broadcast.
      since: "3.0"
      action:
        - rewrite: einsum_with_every_axis_named
          back: einsum_as_matmul

- op: [elementwise_floordiv, elementwise_mod]
  version:
    - checkpoint: Where X had fewer axes than Y, the two were swapped.
      id: swapped-division
      since: "2.0"
      action:
        - rewrite: swap_operands
          back: raise_rank_of_x

- op: elementwise_floordiv
  version:
    - checkpoint: The quotient was truncated, and is now floored.
      since: "2.5"
      action:
        - rewrite: floor_divide_as_divide
          back: floor_divide_by_remainder

- op: elementwise_heaviside
  version:
    - checkpoint: Where X had fewer axes than Y, the two were swapped.
      since: "3.1"
      action:
        - rewrite: swap_operands
          back: raise_rank_of_x

- op: [elementwise_max, elementwise_min]
  version:
    - checkpoint: A NaN in the first operand gave way to the second, and is now kept.
      id: nan-in-maximum
      since: "3.1"
      action:
        - rewrite: skip_nans
          back: keep_nans_of_operand

- op: [elementwise_add, elementwise_sub, elementwise_mul, elementwise_div, elementwise_max, elementwise_min,
       elementwise_pow, elementwise_mod, elementwise_floordiv]
  version:
    - checkpoint: Trailing axes of size 1 may no longer hang over the end of the other operand.
      id: overhanging-axes
      since: "3.1"
      action:
        - rewrite: drop_overhanging_axes

- op: elementwise_mod
  version:
    - checkpoint: A remainder of integers had the sign of the dividend, and now has that of the divisor.
      since: "2.0"
      action:
        - rewrite: remainder_with_sign_of_dividend
          back: remainder_with_sign_of_divisor

- op: elementwise_pow
  version:
    - checkpoint: Where X had fewer axes than Y, the CPU computed Y ** X.
      since: "2.5"
      action:
        - rewrite: swap_operands
          back: raise_rank_of_x

- op: elu
  version:
    - checkpoint: The formula was max(x, 0) + min(alpha * (exp(x) - 1), 0), which differs for a negative alpha.
      since: "2.0"
      action:
        - rewrite: elu_as_sum
          back: elu_by_halves

- op: [equal, not_equal, less_than, less_equal, greater_than, greater_equal]
  version:
    - checkpoint: The result had the shape of X. Now both operands broadcast.
      id: comparisons-broadcast
      since: "2.0"
      action:
        - back: compare_in_shape_of_result
    - checkpoint: Shape inference now overlooks `axis`, and rejects operands that need it.
      id: comparisons-without-axis
      since: "2.0"
      action:
        - rewrite: compare_without_axis

- op: [equal, not_equal]
  version:
    - checkpoint: An infinity was not equal to itself.
      id: equal-infinities
      since: "2.4"
      action:
        - rewrite: equal_by_difference
          back: equal_within_tolerance

- op: [equal, not_equal, equal_all]
  version:
    - checkpoint: Floats that were less than 1e-8 apart counted as equal.
      id: exact-equality
      since: "3.1"
      action:
        - rewrite: equal_within_tolerance
          back: equal_exactly

- op: exp
  version:
    - checkpoint: Of integers it gave integers, and now gives float32.
      since: "2.6"
      action:
        - rewrite: compute_on_doubles
          back: convert_integers_first

- op: expand_as_v2
  version:
    - checkpoint: The target can now be a tensor, whose shape is read at run time.
      id: expand-as-tensor
      since: "2.3"
      evidence: The op enters the op version map of public models with 2.3.2.
      action:
        - add_input: Y
        - back: broadcast_to_target
    - checkpoint: The sizes of a target that is a tensor can now be dynamic.
      id: expand-as-tensor
      since: "2.5"
      action:
        - back: broadcast_to_target

- op: eye
  version:
    - checkpoint: The sizes can now be tensors.
      since: "2.4"
      action:
        - back: eye_by_comparison

- op: fake_channel_wise_dequantize_max_abs
  version:
    - checkpoint: The channels may lie along other axes.
      since: "2.2"
      action:
        - back: dequantise_channels_by_arithmetic

- op:
    - fake_quantize_abs_max
    - fake_quantize_range_abs_max
    - fake_quantize_moving_average_abs_max
    - fake_quantize_dequantize_moving_average_abs_max
    - fake_channel_wise_quantize_abs_max
  version:
    - checkpoint: A value halfway between two steps now goes away from zero. Before, that depended on its position.
      id: quantisation-ties
      since: "2.0"
      action:
        - fix_bug: ties no longer depend on their position
        - back: quantise_by_arithmetic

- op: fake_channel_wise_quantize_abs_max
  version:
    - checkpoint: The channels may lie along either of the first two axes.
      since: "2.0"
      evidence: The op version map of 2.0.2 counts it.
      action:
        - add_attr: quant_axis
          default: 0

- op:
    - fake_quantize_abs_max
    - fake_quantize_dequantize_abs_max
    - fake_quantize_range_abs_max
    - fake_quantize_moving_average_abs_max
    - fake_quantize_dequantize_moving_average_abs_max
    - fake_channel_wise_quantize_abs_max
    - fake_channel_wise_quantize_dequantize_abs_max
  version:
    - checkpoint: round_type can send ties to even, and then the range has one more negative step.
      id: quantisation-round-type
      since: "2.3"
      action:
        - back: quantise_to_even_by_arithmetic

- op: fill_any_like
  version:
    - checkpoint: The value can now be a tensor.
      since: "2.6"
      action:
        - back: fill_with_tensor

- op: fill_any_like
  version:
    - checkpoint: An infinite value was out of range, and is now accepted.
      since: "2.3"
      action:
        - back: fill_with_non_finite

- op: fill_constant
  version:
    - checkpoint: The result can now be placed on any device.
      since: "2.0"
      action:
        - add_attr: place_type
          default: -1
    - checkpoint: "`str_value` can now spell infinity and NaN, which were read as 0."
      since: "2.0"
      action:
        - rewrite: unreadable_value_as_zero
          back: non_finite_as_number
    - checkpoint: "`str_value` is now read as a float64, which rounds integers above 2^53."
      since: "2.3"
      action:
        - rewrite: large_integer_in_halves
          back: large_integer_rounded

- op: [fill_constant, assign_value, reshape2, expand_v2, empty, uniform_random, gaussian_random, randint]
  version:
    - checkpoint: An empty shape now makes a 0-D tensor.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: shape_of_one_element

- op: flip
  version:
    - checkpoint: "`dims` is now called `axis`."
      since: "2.0"
      action:
        - rename_attr: dims
          to: axis

- op: fusion_gru
  version:
    - checkpoint: It gained scales for weights that are quantised to int8.
      since: "2.0"
      evidence: Paddle pull request 29931, of December 2020, registers the checkpoint.
      action:
        - add_attr: Scale_weights
          default: [1.0]

- op: gather
  version:
    - checkpoint: It can now gather along any axis, which is given as a tensor.
      since: "2.0"
      action:
        - add_input: Axis
        - back: gather_by_transposing
    - checkpoint: The axis can now be an attribute.
      since: "2.1"
      action:
        - back: gather_axis_as_tensor
    - checkpoint: "`overwrite`, which only the gradient read, was removed."
      since: "2.4"
      action:
        - delete_attr: overwrite
          default: true

- op: gather
  version:
    - checkpoint: A 0-D index now drops the axis.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: gather_one_row

- op: gather
  version:
    - checkpoint: A negative axis reached outside the shape, and now counts from the end.
      since: "3.0"
      action:
        - back: axis_from_the_start

- op: [gather, index_select, index_add, scatter]
  version:
    - checkpoint: A negative index was an error, and now counts from the end.
      id: negative-indices
      since: "3.0"
      action:
        - back: rows_from_the_start

- op: gather_nd
  version:
    - checkpoint: The index can now be a single row of coordinates.
      since: "2.0"
      action:
        - back: gather_by_one_coordinate_row

- op: gather_nd
  version:
    - checkpoint: A full row of coordinates now gives a 0-D tensor.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: gather_one_element

- op: [gather_nd, scatter_nd_add]
  version:
    - checkpoint: A negative index was an error, and now counts from the end.
      id: negative-indices
      since: "3.0"
      action:
        - back: coordinates_from_the_start

- op: generate_proposals
  version:
    - checkpoint: An image with no proposal now gets a box of zeros, and RpnRoisNum holds counts where RpnRoisLod held offsets.
      since: "2.0"
      action:
        - add_output: RpnRoisNum
        - rewrite: proposals_without_placeholders
          back: proposals_with_placeholders
        - delete_output: RpnRoisLod

- op: [global_gather, global_scatter, mp_allreduce_sum, partial_allgather, partial_recv, partial_send]
  version:
    - checkpoint: The executor now picks the stream.
      id: executor-picks-stream
      since: "3.0"
      action:
        - delete_attr: use_calc_stream
          default: false

- op: graph_send_recv
  version:
    - checkpoint: "`pool_type` was renamed."
      since: "2.4"
      action:
        - {rename_attr: pool_type, to: reduce_op}

- op: grid_sampler
  version:
    - checkpoint: It gained modes of sampling and of padding, and the grid may differ in size from the image.
      since: "2.0"
      evidence: The op version map of 2.0.2 counts it.
      action:
        - add_attr: mode
          default: bilinear
        - add_attr: padding_mode
          default: zeros
        - add_attr: align_corners
          default: true
        - back: sample_with_aligned_corners
    - checkpoint: It can sample a volume.
      since: "2.4"
      action:
        - back: no_sampling_of_volume
    - checkpoint: A point midway between two pixels went to the one further from zero, and now goes to the even one.
      since: "3.2"
      action:
        - rewrite: ties_away_from_zero
          back: ties_to_even

- op: group_norm
  version:
    - checkpoint: It takes tensors of any rank, where it read every one as an image.
      since: "2.2"
      action:
        - back: group_norm_of_image

- op: group_norm
  version:
    - checkpoint: It no longer reads part of a tensor as an image, or makes groups of unequal size.
      since: "2.2"
      action:
        - rewrite: group_norm_of_irregular_input

- op: hard_shrink
  version:
    - checkpoint: A negative threshold doubled the values within it.
      since: "2.0"
      action:
        - rewrite: hard_shrink_as_sum
          back: hard_shrink_as_identity
    - checkpoint: A value exactly at the threshold became 0, and is now kept.
      since: "3.1"
      action:
        - rewrite: hard_shrink_dropping_threshold
          back: hard_shrink_keeping_threshold

- op: hard_swish
  version:
    - checkpoint: Its threshold, scale and offset are now ignored.
      since: "2.5"
      action:
        - rewrite: hard_swish_as_product
          back: hard_swish_with_usual_attributes

- op: histogram
  version:
    - checkpoint: It can now weigh its elements and give a density.
      since: "3.0"
      action:
        - add_input: Weight
        - add_attr: density
          default: false

- op: instance_norm
  version:
    - checkpoint: The scale and the bias became optional.
      since: "2.0"
      action:
        - back: with_neutral_scale_and_bias

- op: [kldiv_loss, nll_loss, identity_loss]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: reduced_loss_as_one_element

- op: kldiv_loss
  version:
    - checkpoint: The target may be given as logarithms.
      since: "3.0"
      action:
        - add_attr: log_target
          default: false
        - back: kldiv_with_plain_target

- op: [kthvalue, mode]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: pick_keeps_its_axis

- op: [lamb, sgd]
  version:
    - checkpoint: Optimizers can keep a float32 copy of half-precision weights.
      id: master-weights
      since: "2.3"
      action:
        - {add_attr: multi_precision, default: false}
        - add_input: MasterParam
        - add_output: MasterParamOut

- op: lamb
  version:
    - checkpoint: The moments are now corrected for their bias, and the op updates the beta powers itself.
      since: "2.0"
      evidence: It is in the op version map of 2.0.1, and not in that of a 2.0 pre-release.
      action:
        - rewrite: lamb_without_correction
    - checkpoint: The trust ratio can be applied even with no weight decay, as it always used to be.
      since: "2.6"
      action:
        - {add_attr: always_adapt, default: true}

- op: lars_momentum
  version:
    - checkpoint: Optimizers can keep a float32 copy of half-precision weights.
      id: master-weights
      since: "2.2"
      action:
        - {add_attr: multi_precision, default: false}
        - add_input: MasterParam
        - add_output: MasterParamOut

- op: leaky_relu
  version:
    - checkpoint: The formula was max(x, alpha * x), which differs for alpha above 1.
      since: "2.0"
      action:
        - rewrite: leaky_relu_as_maximum
          back: leaky_relu_as_minimum

- op: linspace
  version:
    - checkpoint: The type of the result is now an attribute, and no longer that of Start.
      since: "2.0"
      action:
        - rewrite: linspace_of_own_type
          back: linspace_by_casts

- op: linspace
  version:
    - checkpoint: The number of points can now be an int64.
      since: "3.0"
      action:
        - back: count_as_int32

- op: [logical_and, logical_or, logical_xor, logical_not]
  version:
    - checkpoint: Operands now broadcast, and need not be truth values.
      id: logic-broadcasts
      since: "2.6"
      evidence: An upper bound.
      action:
        - back: logic_on_plain_masks

- op: lookup_table
  version:
    - checkpoint: A parameter server can filter the features that it admits.
      since: "2.0"
      action:
        - add_attr: entry_config
          default: ""

- op: lookup_table_v2
  version:
    - checkpoint: Ids can be int32.
      since: "2.0"
      evidence: The op version map of 2.0.2 counts it.
      action:
        - back: ids_as_int64

- op: lu
  version:
    - checkpoint: The status of a single matrix had shape [1], and is now 0-D.
      since: "3.0"
      action:
        - rewrite: lu_status_as_one_element

- op: matmul
  version:
    - checkpoint: It now broadcasts batch axes, where it paired them in storage order, and never transposes a vector.
      since: "3.0"
      action:
        - rewrite: matmul_with_equal_batch_axes
        - rewrite: matmul_with_vectors_as_matrices

- op: [matmul, matmul_v2, multi_dot]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: vector_product_as_one_element

- op: matrix_nms
  version:
    - checkpoint: It also gives the number of detections in each image.
      since: "2.0"
      evidence: The version map of a public model of 2.0.2 has it at 1.
      action:
        - add_output: RoisNum
        - back: matrix_nms_counting_indices
    - checkpoint: Its results no longer carry the LoD that tells the images apart.
      since: "2.4"
      action:
        - rewrite: matrix_nms_with_lod

- op: [matrix_rank, pd_op.matrix_rank_tol, matrix_rank_atol_rtol]
  version:
    - checkpoint: The rank was an int32, and is now an int64.
      id: matrix-rank-dtype
      since: "3.1"
      action:
        - rewrite: rank_as_int32
          back: rank_as_int64

- op: [max_pool2d_with_index, max_pool3d_with_index]
  version:
    - checkpoint: The size of the result can be rounded up.
      id: max-pool-ceil-mode
      since: "3.0"
      action:
        - add_attr: ceil_mode
          default: false
        - back: ceil_mode_by_padding

- op: mish
  version:
    - checkpoint: Below minus the threshold, the inner softplus was exp(x).
      since: "2.2"
      action:
        - rewrite: mish_with_lower_cutoff
          back: mish_as_product

- op: momentum
  version:
    - checkpoint: Weight decay and gradient scaling moved into the op.
      since: "2.0"
      evidence: It is in the op version map of a 2.0 pre-release.
      action:
        - {add_attr: regularization_method, default: ""}
        - {add_attr: regularization_coeff, default: 0.0}
        - {add_attr: rescale_grad, default: 1.0}

- op: nanmedian
  version:
    - checkpoint: Of an even number of elements it can now give the lower middle one.
      since: "3.0"
      action:
        - add_attr: mode
          default: avg

- op: [nearest_interp, linear_interp, bilinear_interp, trilinear_interp, bicubic_interp]
  version:
    - checkpoint: Given a scale, it stepped through the image by the ratio of the sizes, and now by the inverse of the scale.
      id: interpolation-step
      since: "3.0"
      action:
        - rewrite: resize_to_size
          back: resize_by_scale

- op: [nearest_interp, linear_interp, bilinear_interp, trilinear_interp, bicubic_interp,
       nearest_interp_v2, linear_interp_v2, bilinear_interp_v2, trilinear_interp_v2, bicubic_interp_v2]
  version:
    - checkpoint: A size times a scale is now worked out in float64, so that 10 times a float32 0.7 is 6 rather than 7.
      id: interpolation-size
      since: "3.3"
      action:
        - rewrite: size_in_float32
          back: size_in_float64

- op: [linear_interp, trilinear_interp, linear_interp_v2, trilinear_interp_v2]
  version:
    - checkpoint: An axis that shrinks to one sample was read at its start, and is now read in its middle.
      id: interpolation-single-sample
      since: "3.3"
      action:
        - rewrite: sample_first_layer
          back: sample_middle_layer

- op: [nearest_interp_v2, linear_interp_v2, bilinear_interp_v2, trilinear_interp_v2, bicubic_interp_v2]
  version:
    - checkpoint: Sizes can be int64.
      id: interpolation-int64-sizes
      since: "3.0"
      action:
        - back: sizes_as_int32

- op: nms
  version:
    - checkpoint: The result had an entry for every box, with zeros after those that were kept.
      since: "2.4"
      action:
        - rewrite: nms_padded_with_zeros

- op: one_hot_v2
  version:
    - checkpoint: "`allow_out_of_range` and `dtype` are now ignored."
      since: "2.3"
      action:
        - rewrite: one_hot_by_comparison

- op: one_hot_v2
  version:
    - checkpoint: A 0-D class now gives a vector.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: one_hot_of_scalar

- op: p_norm
  version:
    - checkpoint: It can now take the whole tensor as one vector, and any order.
      since: "2.0"
      action:
        - add_attr: asvector
          default: false
        - back: p_norm_by_formula

- op: pixel_shuffle
  version:
    - checkpoint: The channels can come last.
      since: "2.0"
      evidence: The op version map of 2.0.2 counts it.
      action:
        - add_attr: data_format
          default: NCHW
        - back: with_channels_first

- op: [pool2d, pool3d]
  version:
    - checkpoint: An average that counts padding divided by the whole window, and now only by its part within the padding.
      id: pool-divisor
      since: "2.0"
      action:
        - rewrite: average_over_whole_windows
          back: average_within_padding

- op: prelu
  version:
    - checkpoint: The channels can now be the last axis.
      since: "2.2"
      action:
        - add_attr: data_format
          default: NCHW
        - back: prelu_without_layout

- op: print
  version:
    - checkpoint: It can now print a tensor's layout.
      since: "2.0"
      action:
        - back: print_without_layout

- op: psroi_pool
  version:
    - checkpoint: Counts may take the place of LoD.
      since: "2.2"
      action:
        - add_input: RoisNum
        - back: roi_counts_as_lod

- op: put_along_axis
  version:
    - checkpoint: It gained the reductions mean, amax and amin, and can leave out the element that was there.
      since: "2.6"
      action:
        - add_attr: Include_self
          default: true
        - back: no_newer_reduction
    - checkpoint: The mean of integers was rounded towards zero, and is now rounded down.
      since: "3.3"
      action:
        - rewrite: put_truncated_mean
          back: put_floored_mean

- op: [quantize_linear, dequantize_linear]
  version:
    - checkpoint: The range now comes from qmin and qmax, and bit_length is ignored.
      id: quantisation-range
      since: "3.0"
      action:
        - add_attr: qmin
          default: -128
        - add_attr: qmax
          default: 127
        - back: linear_quantisation_by_arithmetic
        - rewrite: range_from_bit_length
          back: bit_length_from_range

- op: [reduce_all, reduce_any, reduce_max, reduce_mean, reduce_min, reduce_prod, reduce_sum, frobenius_norm]
  version:
    - checkpoint: Some axes of a tensor of rank 5 or more can now be reduced. That gave arbitrary numbers.
      id: reductions-of-high-rank
      since: "2.0"
      action:
        - back: reduce_as_matrix

- op: [reduce_all, reduce_amax, reduce_amin, reduce_any, reduce_max, reduce_mean, reduce_min, reduce_prod, reduce_sum,
       frobenius_norm, logsumexp]
  version:
    - checkpoint: A reduction over every axis had shape [1], and is now 0-D.
      id: scalar-totals
      since: "2.5"
      action:
        - rewrite: total_as_one_element
    - checkpoint: An empty list of axes now means every axis, which needed `reduce_all`.
      id: implied-totals
      since: "2.6"
      action:
        - back: say_reduce_all

- op: [reduce_amax, reduce_amin]
  version:
    - checkpoint: "`reduce_all` is now ignored."
      id: amax-reads-only-axes
      since: "2.5"
      action:
        - rewrite: extreme_over_listed_axes

- op: [reduce_amax, reduce_amin, reduce_max, reduce_min]
  version:
    - checkpoint: A NaN was skipped, and is now the result. (2.6 also forgot the elements before a NaN, which is not reproduced.)
      id: nan-in-reductions
      since: "3.0"
      action:
        - rewrite: skip_nans
          back: keep_nans_in_reduction

- op: reduce_sum
  version:
    - checkpoint: A sum of int32 was int32, and is now int64.
      since: "2.3"
      action:
        - rewrite: sum_in_int32
          back: widen_before_sum

- op: relu6
  version:
    - checkpoint: The upper bound is now always 6.
      since: "2.6"
      action:
        - rewrite: relu6_as_clip
        - delete_attr: threshold
          default: 6.0

- op: repeat_interleave
  version:
    - checkpoint: It can now be told the size of its result.
      since: "3.2"
      action:
        - add_attr: output_size
          default: -1

- op: pd_op.repeat_interleave_with_tensor_index
  version:
    - checkpoint: It can now be told the size of its result.
      since: "3.2"
      action:
        - add_attr: output_size
          default: -1

- op: rms_norm
  version:
    - checkpoint: Its name went to a simpler op.
      id: rms-norm-renamed
      since: "3.3"
      action:
        - rename_op: fused_rms_norm_quant

- op: pd_op.rms_norm
  version:
    - checkpoint: Its name went to a simpler op.
      id: rms-norm-renamed
      since: "3.3"
      action:
        - rename_op: pd_op.fused_rms_norm_quant

- op: [roi_align, roi_pool]
  version:
    - checkpoint: RoisNum holds the number of RoIs in each image, where RoisLod held their offsets.
      id: roi-counts
      since: "2.0"
      evidence: The version map of a public model of 2.0.2 has roi_pool at 2 and roi_align at 3.
      action:
        - add_input: RoisNum
        - rewrite: roi_offsets_as_counts
          back: roi_counts_as_lod
        - delete_input: RoisLod

- op: roi_align
  version:
    - checkpoint: RoIs may be aligned with the centres of the cells, and are then not widened to one cell.
      since: "2.0"
      evidence: A public model of 2.0.2 has the attribute.
      action:
        - add_attr: aligned
          default: false
        - back: roi_align_bin_by_bin

- op: roll
  version:
    - checkpoint: "`dims` is now called `axis`, and without one the flattened tensor is rolled."
      since: "2.0"
      action:
        - rename_attr: dims
          to: axis
        - back: roll_flattened
    - checkpoint: The shifts can now be a tensor.
      since: "2.2"
      evidence: The op version map of public models of 2.2.2 has the op at version 2.
      action:
        - add_input: ShiftsTensor
        - back: roll_by_gather

- op: round
  version:
    - checkpoint: On the CPU, ties went to even in whole vectors of 32 bytes and away from zero in the rest. Now all go away from zero.
      since: "2.0"
      action:
        - rewrite: round_ties_by_position
          back: round_ties_away
    - checkpoint: It can now keep decimals.
      since: "3.0"
      action:
        - add_attr: decimals
          default: 0
        - back: round_in_whole_units
    - checkpoint: Ties went away from zero, and now go to even.
      since: "3.1"
      action:
        - rewrite: round_ties_away
          back: round_ties_to_even

- op: scale
  version:
    - checkpoint: The bias can now be a tensor.
      since: "3.0"
      action:
        - back: scale_with_bias_tensor

- op: scatter
  version:
    - checkpoint: A 0-D index now takes a single row.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: scatter_one_row

- op: set_value
  version:
    - checkpoint: It now takes steps and tensors as bounds, and can drop the axes that it indexes.
      since: "2.1"
      evidence: The op version map of public models of 2.1.3 has the op at version 2.
      action:
        - rewrite: assign_in_steps_of_one
          back: assign_without_steps
    - checkpoint: It can now add axes to the slice.
      since: "2.2"
      evidence: The op version map of public models of 2.2.2 has the op at version 3.
      action:
        - add_attr: none_axes
          default: []
        - back: assign_without_new_axes
    - checkpoint: One list, `values`, took over from a list for each element type.
      since: "2.5"
      evidence: Paddle pull request 51984, March 2023; the frozen map of 2.4.2 has the op at version 3.
      action:
        - rewrite: merge_typed_values
          back: split_values_by_type
    - checkpoint: Backward bounds now mean what they do in Python; an end of -1 meant "through the first element".
      since: "3.0"
      action:
        - rewrite: assign_by_python_bounds
          back: assign_by_older_bounds

- op: shape
  version:
    - checkpoint: It now takes a 0-D tensor.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: no_shape_of_scalar

- op: sigmoid_cross_entropy_with_logits
  version:
    - checkpoint: It takes a weight for each element.
      since: "2.6"
      action:
        - add_input: pos_weight
        - back: sigmoid_loss_weighted_by_magnitude
    - checkpoint: pos_weight scaled the term log(1 + exp(-|x|)), and now scales log(1 + exp(-x)).
      since: "3.0"
      action:
        - rewrite: sigmoid_loss_weighted_by_magnitude
          back: sigmoid_loss_weighted_by_logit

- op: [size, is_empty]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: scalar_as_one_element

- op: [slice, strided_slice]
  version:
    - checkpoint: A slice that drops every axis had shape [1], and is now 0-D.
      id: scalar-slices
      since: "2.6"
      action:
        - rewrite: slice_keeps_one_axis
          back: slice_drops_the_last_axis

- op: [slice, strided_slice]
  version:
    - checkpoint: It can now take no elements. That was an error, and in 2.3 and 2.4 gave shape [0].
      since: "2.5"
      action:
        - back: refuse_empty_slice

- op: softmax_with_cross_entropy
  version:
    - checkpoint: The input may already be probabilities.
      since: "2.0"
      action:
        - add_attr: use_softmax
          default: true
        - back: cross_entropy_of_probabilities

- op: softplus
  version:
    - checkpoint: It gained a sharpness, and a threshold above which it is linear.
      since: "2.0"
      action:
        - add_attr: beta
          default: 1.0
        - add_attr: threshold
          default: 20.0
        - back: softplus_from_usual_one

- op: [squeeze2, unsqueeze2]
  version:
    - checkpoint: It now takes and gives 0-D tensors.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: reshape_to_declared

- op: squeeze2
  version:
    - checkpoint: An axis that is longer than 1 was an error, and is now left alone.
      since: "2.0"
      action:
        - back: squeeze_by_reshaping
        - back: squeeze_only_ones

- op: stack
  version:
    - checkpoint: 0-D tensors now stack to a vector.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: stack_scalars

- op: strided_slice
  version:
    - checkpoint: A backward slice counted its strides from the low end of the range, and now counts from its start.
      since: "2.2"
      action:
        - rewrite: stride_from_the_low_end
        - rewrite: slice_through_the_first  # 2.2 reads outside the tensor for such an end
    - checkpoint: A backward slice that ends before the axis does took the first element, and now leaves it out.
      since: "2.3"
      action:
        - rewrite: slice_through_the_first
          back: slice_by_clamped_bounds
    - checkpoint: Backward bounds now mean what they do in Python; an end of -1 meant "through the first element".
      since: "3.0"
      action:
        - rewrite: slice_by_clamped_bounds
          back: slice_of_flipped
    - checkpoint: A start past the end read outside the tensor, and now takes no elements.
      id: start-past-the-end
      since: "3.0"
      action:
        - back: empty_slice_at_the_start

- op: swish
  version:
    - checkpoint: The factor inside the sigmoid is now always 1.
      since: "2.6"
      action:
        - rewrite: swish_as_product
        - delete_attr: beta
          default: 1.0

- op: [take_along_axis, put_along_axis]
  version:
    - checkpoint: A negative index reached outside the tensor, and now counts from the end.
      id: negative-indices
      since: "3.0"
      action:
        - back: indices_from_the_start

- op: temporal_shift
  version:
    - checkpoint: The channels can come last.
      since: "2.1"
      action:
        - add_attr: data_format
          default: NCHW
        - back: with_channels_first

- op: tensor_array_to_tensor
  version:
    - checkpoint: An array can now hold 0-D items, which stack to a vector.
      id: arrays-of-scalars
      since: "2.5"
      evidence: It follows from 0-D tensors, which came in 2.5.
      action:
        - back: stack_scalars_by_joining

- op: thresholded_relu
  version:
    - checkpoint: The value below the threshold can now be chosen.
      since: "3.0"
      action:
        - add_attr: value
          default: 0.0
        - back: thresholded_relu_as_choice

- op: top_k
  version:
    - checkpoint: Short rows are now searched by another algorithm, which picks other indices among equal elements.
      since: "3.0"
      action:
        - rewrite: top_k_of_longer_rows
          back: top_k_by_heap

- op: trace
  version:
    - checkpoint: dim1 and dim2 became axis1 and axis2.
      since: "2.0"
      evidence: The op version map of 2.0.2 counts it.
      action:
        - rename_attr: dim1
          to: axis1
        - rename_attr: dim2
          to: axis2
        - modify_attr: axis1
          was: -2
          default: 0
        - modify_attr: axis2
          was: -1
          default: 1
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: matrix_measure_as_one_element
    - checkpoint: The offset now follows the order of the two axes. Before, the lower axis was always the rows.
      since: "3.1"
      action:
        - rewrite: trace_with_opposite_offset
          back: trace_with_opposite_offset

- op: [transpose2, flip]
  version:
    - checkpoint: It now takes a 0-D tensor.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: scalar_unchanged

- op: truncated_gaussian_random
  version:
    - checkpoint: The bounds of the distribution can now be chosen.
      since: "3.0"
      action:
        - add_attr: a
          default: -2.0
        - add_attr: b
          default: 2.0

- op: [uniform_random, gaussian_random, truncated_gaussian_random, uniform_random_batch_size_like, randint, randperm]
  version:
    - checkpoint: The generator of random numbers was replaced.
      id: random-generator
      since: "2.0"
      action:
        - rewrite: other_generator
          back: other_generator

- op: unique
  version:
    - checkpoint: It can now sort and count what it finds, and compare whole rows.
      since: "2.0"
      action:
        - add_output: Indices
        - add_output: Counts
        - add_attr: return_index
          default: false
        - add_attr: return_inverse
          default: false
        - add_attr: return_counts
          default: false
        - add_attr: axis
          default: []
        - add_attr: is_sorted
          default: false
        - back: unique_then_sorted

- op: unpool
  version:
    - checkpoint: The size of the result is now given, rather than worked out from the window.
      since: "2.2"
      action:
        - add_attr: data_format
          default: NCHW
        - rewrite: spell_out_unpooled_size
          back: unpooled_size_from_window

- op: [unstack, unbind]
  version:
    - checkpoint: A vector now comes apart into 0-D tensors.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: unstack_scalars

- op: yolo_box
  version:
    - checkpoint: The grid's height also stood in for its width, which gave other x coordinates on an oblong grid.
      since: "2.0"
      action:
        - rewrite: yolo_box_over_height
          back: yolo_box_over_width
    - checkpoint: The confidence may be blended with a predicted overlap.
      since: "2.2"
      evidence: The version maps of public models list yolo_box from 2.2.2 on, and not in 2.1.3.
      action:
        - add_attr: iou_aware_factor
          default: 0.5
        - add_attr: iou_aware
          default: false
        - back: yolo_box_with_blended_confidence
