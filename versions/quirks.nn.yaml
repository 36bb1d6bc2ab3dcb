- id: pad2d-without-kernel
  op: [pad2d]
  targets: ["2.6"]
  why: pad2d is still registered, but has no CPU kernel.

- id: interpolation-under-onednn
  op: [pd_op.nearest_interp, pd_op.bilinear_interp]
  targets: ["3.3"]
  why: The default predictor raises on an interpolation of float32, unless oneDNN is turned off.
  rewrite: resize_without_onednn
