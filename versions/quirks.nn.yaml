- id: pad2d-without-kernel
  op: [pad2d]
  targets: ["2.6"]
  why: pad2d is still registered, but has no CPU kernel.
