- id: dequantize-linear-quantises
  op: [pd_op.dequantize_linear, pd_op.dequantize_linear_]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  why: In PIR, dequantize_linear runs the kernel of quantize_linear, and so quantises a second time.

- id: linear-v2-rejects-bias
  op: [linear_v2]
  targets: ["3.3"]
  why: In a ProgramDesc, the shape inference of linear_v2 rejects a bias of the right size.

- id: onednn-matmul
  op: [pd_op.matmul]
  targets: ["3.3"]
  why: >-
    The default predictor raises on a matmul of doubles that it tries to fuse, or one that transposes a
    vector, and gives the product of two vectors shape [1].
  rewrite: matmul_that_no_pass_knows
