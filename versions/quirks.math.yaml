- id: softplus-threshold-under-onednn
  op: [softplus, pd_op.softplus]
  targets: ["3.3"]
  why: The default predictor ignores the threshold of softplus.
  rewrite: softplus_with_explicit_threshold

- id: mish-threshold-under-onednn
  op: [mish, pd_op.mish]
  targets: ["3.3"]
  why: The default predictor ignores the threshold of mish.
  rewrite: mish_as_product

- id: prelu-layout-under-onednn
  op: [prelu, pd_op.prelu]
  targets: ["3.3"]
  why: The default predictor looks for the channels on axis 1, whatever the layout.
  rewrite: prelu_without_layout

- id: axis-under-onednn
  op: [elementwise_add, elementwise_sub, elementwise_mul, elementwise_div]
  targets: ["3.3"]
  why: The default predictor aligns the operands at their last axes, whatever `axis` says.
  rewrite: broadcast_without_axis

- id: exclusive-cumsum-in-place
  op: [cumsum, pd_op.cumsum]
  targets: ["2.6", "3.0", "3.1", "3.2", "3.3"]
  why: The executor runs an exclusive cumsum in place, which gives zeros unless it runs backwards.
  rewrite: cumsum_from_other_end

- id: softmax-hints-need-last-axis
  op: [softmax]
  targets: ["1.8"]
  why: It rejects a request for cuDNN or MKL-DNN on any axis but the last, even on the CPU.
  rewrite: softmax_without_hints

# Types that older releases have no kernel for. The last release without one is 1.8 at least, and 2.5 at most.

- id: functions-of-integers
  op: [log, log1p]
  targets: &before_2_6 ["1.8", "2.0", "2.1", "2.2", "2.3", "2.4", "2.5"]
  why: The op has no kernel for integers, so they are converted to float32 first.
  rewrite: convert_integers_first

- id: sign-of-integers
  op: [sign]
  targets: *before_2_6
  why: The op has no kernel for integers, so they pass through it as doubles.
  rewrite: compute_on_doubles

- id: clip-of-integers
  op: [clip]
  targets: *before_2_6
  why: The op has no kernel for integers, so a maximum and a minimum take its place.
  rewrite: clip_integers

- id: scale-of-another-dtype
  op: [scale]
  targets: *before_2_6
  why: A scale that is a tensor has to have the dtype of X.
  rewrite: scale_by_same_dtype

- id: truth-of-numbers
  op: [reduce_all, reduce_any]
  targets: *before_2_6
  why: The op takes only truth values.
  rewrite: reduce_truth_values

- id: operands-of-truth-values
  op: [elementwise_mul, equal, not_equal]
  targets: *before_2_6
  why: The op has no kernel for bool, so it computes on integers.
  rewrite: compute_on_integers

- id: sum-of-truth-values
  op: [elementwise_add]
  targets: ["1.8", "2.0", "2.1", "2.2", "2.3", "2.4", "2.5", "2.6"]
  why: The op has no kernel for bool, so it computes on integers.
  rewrite: compute_on_integers

- id: whole-numbers-of-integers
  op: [ceil, floor, pd_op.ceil, pd_op.floor]
  targets: ["1.8", "2.0", "2.1", "2.2", "2.3", "2.4", "2.5", "2.6", "3.0", "3.1"]
  why: The op has no kernel for integers, which it would leave as they are.
  rewrite: integers_as_they_are
