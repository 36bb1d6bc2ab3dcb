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

- id: in-place-after-onednn
  op: [pd_op.acos, pd_op.acosh, pd_op.asin, pd_op.asinh, pd_op.atan, pd_op.atanh, pd_op.ceil, pd_op.cos, pd_op.cosh,
       pd_op.cumprod, pd_op.cumsum, pd_op.digamma, pd_op.erf, pd_op.erfinv, pd_op.expm1, pd_op.floor,
       pd_op.floor_divide, pd_op.hardtanh, pd_op.lerp, pd_op.lgamma, pd_op.log, pd_op.log10, pd_op.log1p, pd_op.log2,
       pd_op.logit, pd_op.reciprocal, pd_op.remainder, pd_op.rsqrt, pd_op.silu, pd_op.sin, pd_op.sinh, pd_op.square,
       pd_op.tan, pd_op.thresholded_relu, pd_op.trunc, pd_op.where]
  targets: ["3.3"]
  why: The default predictor runs the op in place on the result of a oneDNN op, even if another op has yet to read that.
  rewrite: compute_on_private_copy

- id: softmax-hints-need-last-axis
  op: [softmax]
  targets: ["1.8"]
  why: It rejects a request for cuDNN or MKL-DNN on any axis but the last, even on the CPU.
  rewrite: softmax_without_hints
