- id: dequantize-linear-quantises
  op: [pd_op.dequantize_linear, pd_op.dequantize_linear_]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  why: In PIR, dequantize_linear runs the kernel of quantize_linear, and so quantises a second time.
