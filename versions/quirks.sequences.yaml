- id: lod-reset-needs-both
  op: [pd_op.lod_reset]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  why: Its shape check raises unless the new LoD is given both as an operand and as an attribute.
  rewrite: lod_reset_with_both
