# Activations

- op: leaky_relu
  version:
    - checkpoint: The formula was max(x, alpha * x), which differs for alpha above 1.
      since: "2.0"
      action:
        - rewrite: leaky_relu_as_maximum
          back: leaky_relu_as_minimum

- op: relu6
  version:
    - checkpoint: The upper bound is now always 6.
      since: "2.6"
      action:
        - rewrite: relu6_as_clip
        - delete_attr: threshold
          default: 6.0

- op: swish
  version:
    - checkpoint: The factor inside the sigmoid is now always 1.
      since: "2.6"
      action:
        - rewrite: swish_as_product
        - delete_attr: beta
          default: 1.0

- op: hard_swish
  version:
    - checkpoint: Its threshold, scale and offset are now ignored.
      since: "2.5"
      action:
        - rewrite: hard_swish_as_product
          back: hard_swish_with_usual_attributes

- op: mish
  version:
    - checkpoint: Below minus the threshold, the inner softplus was exp(x).
      since: "2.2"
      action:
        - rewrite: mish_with_lower_cutoff
          back: mish_as_product

- op: elu
  version:
    - checkpoint: The formula was max(x, 0) + min(alpha * (exp(x) - 1), 0), which differs for a negative alpha.
      since: "2.0"
      action:
        - rewrite: elu_as_sum
          back: elu_by_halves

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

- op: thresholded_relu
  version:
    - checkpoint: The value below the threshold can now be chosen.
      since: "3.0"
      action:
        - add_attr: value
          default: 0.0
        - back: thresholded_relu_as_choice

- op: prelu
  version:
    - checkpoint: The channels can now be the last axis.
      since: "2.2"
      action:
        - add_attr: data_format
          default: NCHW
        - back: prelu_without_layout

# Functions of one element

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

- op: exp
  version:
    - checkpoint: Of integers it gave integers, and now gives float32.
      since: "2.6"
      action:
        - rewrite: compute_on_doubles
          back: convert_integers_first

- op: scale
  version:
    - checkpoint: The bias can now be a tensor.
      since: "3.0"
      action:
        - back: scale_with_bias_tensor

# Binary ops

- op: [elementwise_floordiv, elementwise_mod]
  version:
    - checkpoint: Where X had fewer axes than Y, the two were swapped.
      id: swapped-division
      since: "2.0"
      action:
        - rewrite: swap_operands
          back: raise_rank_of_x

- op: elementwise_pow
  version:
    - checkpoint: Where X had fewer axes than Y, the CPU computed Y ** X.
      since: "2.5"
      action:
        - rewrite: swap_operands
          back: raise_rank_of_x

- op: elementwise_heaviside
  version:
    - checkpoint: Where X had fewer axes than Y, the two were swapped.
      since: "3.1"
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

- op: elementwise_mod
  version:
    - checkpoint: A remainder of integers had the sign of the dividend, and now has that of the divisor.
      since: "2.0"
      action:
        - rewrite: remainder_with_sign_of_dividend
          back: remainder_with_sign_of_divisor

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

# Comparisons and logic

- op: [equal, not_equal, less_than, less_equal, greater_than, greater_equal]
  version:
    - checkpoint: The result had the shape of X. Now both operands broadcast.
      id: comparisons-broadcast
      since: "2.0"
      evidence: A lower bound.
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

- op: [logical_and, logical_or, logical_xor, logical_not]
  version:
    - checkpoint: Operands now broadcast, and need not be truth values.
      id: logic-broadcasts
      since: "2.6"
      evidence: An upper bound.
      action:
        - back: logic_on_plain_masks

- op: allclose
  version:
    - checkpoint: The tolerances can now be tensors.
      since: "2.0"
      evidence: The op version map of 2.0.2 counts this change.
      action:
        - add_input: Rtol
        - add_input: Atol

# Reductions

- op: [reduce_all, reduce_any, reduce_max, reduce_mean, reduce_min, reduce_prod, reduce_sum, frobenius_norm]
  version:
    - checkpoint: Some axes of a tensor of rank 5 or more can now be reduced. That gave arbitrary numbers.
      id: reductions-of-high-rank
      since: "2.0"
      evidence: A lower bound.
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

- op: [allclose, dist, equal_all, l1_norm, mean]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: scalar_as_one_element

- op: [arg_max, arg_min, p_norm]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: reduced_vector_as_one_element

- op: reduce_sum
  version:
    - checkpoint: A sum of int32 was int32, and is now int64.
      since: "2.3"
      action:
        - rewrite: sum_in_int32
          back: widen_before_sum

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

- op: p_norm
  version:
    - checkpoint: It can now take the whole tensor as one vector, and any order.
      since: "2.0"
      action:
        - add_attr: asvector
          default: false
        - back: p_norm_by_formula

- op: cumsum
  version:
    - checkpoint: It can now run over the flattened tensor.
      since: "2.0"
      evidence: The op version maps of models saved by 2.0.0 already count this change.
      action:
        - add_attr: flatten
          default: false
        - back: flatten_before_scan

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

- op: nanmedian
  version:
    - checkpoint: Of an even number of elements it can now give the lower middle one.
      since: "3.0"
      action:
        - add_attr: mode
          default: avg
