- id: no-bool-kernel
  op: [concat, flatten2, gather, index_select, reshape2, roll, scatter, shape, slice, split, squeeze2, stack,
       strided_slice, transpose2, tril_triu, unbind, unsqueeze2, unstack, where]
  targets: ["1.8"]
  why: The op has no kernel for bool, so the elements pass through it as integers.
  rewrite: move_bools_as_integers

- id: no-int64-size
  op: [size]
  targets: ["1.8"]
  why: The op has no kernel for int64, so it counts a float copy.
  rewrite: count_as_floats

- id: no-fill-kernel
  op: [fill]
  targets: ["2.6", "3.0", "3.1", "3.2", "3.3"]
  why: The op is still defined, but has no kernel.
