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
