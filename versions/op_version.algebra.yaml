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

- op: dot
  version:
    - checkpoint: The summed axis stayed with size 1, and is now dropped.
      since: "2.5"
      action:
        - rewrite: dot_keeping_last_axis
          back: dot_dropping_last_axis

- op: addmm
  version:
    - checkpoint: The addend may be a vector.
      since: "2.4"
      action:
        - back: addmm_with_matrix_addend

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

- op: einsum
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: contraction_as_one_element
    - checkpoint: The kernel no longer reads an ellipsis. Instead, named axes of size 1 broadcast.
      since: "3.0"
      action:
        - rewrite: einsum_with_every_axis_named
          back: einsum_as_matmul

- op: [matrix_rank, pd_op.matrix_rank_tol, matrix_rank_atol_rtol]
  version:
    - checkpoint: The rank was an int32, and is now an int64.
      id: matrix-rank-dtype
      since: "3.1"
      action:
        - rewrite: rank_as_int32
          back: rank_as_int64

- op: lu
  version:
    - checkpoint: The status of a single matrix had shape [1], and is now 0-D.
      since: "3.0"
      action:
        - rewrite: lu_status_as_one_element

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
      evidence: No 2.0 to 2.5 wheel could be measured, so this is a lower bound.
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

- op: fake_channel_wise_dequantize_max_abs
  version:
    - checkpoint: The channels may lie along other axes.
      since: "2.2"
      action:
        - back: dequantise_channels_by_arithmetic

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

- op: [determinant, matrix_rank]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: matrix_measure_as_one_element

- op: [kldiv_loss, nll_loss, identity_loss]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: reduced_loss_as_one_element

- op: [accuracy, auc, mean_iou]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: metrics_as_one_element

- op: kldiv_loss
  version:
    - checkpoint: The target may be given as logarithms.
      since: "3.0"
      action:
        - add_attr: log_target
          default: false
        - back: kldiv_with_plain_target

- op: softmax_with_cross_entropy
  version:
    - checkpoint: The input may already be probabilities.
      since: "2.0"
      action:
        - add_attr: use_softmax
          default: true
        - back: cross_entropy_of_probabilities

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
