- id: lod-reset-needs-both
  op: [pd_op.lod_reset]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  why: Its shape check raises unless the new LoD is given both as an operand and as an attribute.
  rewrite: lod_reset_with_both

- id: rnn-empty-weight
  op: [pd_op.rnn]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  why: The state of its dropout is saved as an empty weight, and `jit.load` raises on reading one.
  rewrite: dropout_state_as_constant
