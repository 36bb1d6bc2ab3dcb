- id: no-array-slices
  op: [slice, strided_slice]
  targets: ["1.8", "2.0", "2.1"]
  why: The op does not take every slice of a tensor array, so the items are read one by one.
  rewrite: array_slice_by_items

- id: item-sizes-not-written
  op: [tensor_array_to_tensor]
  targets: ["2.5", "2.6", "3.0", "3.1", "3.2", "3.3"]
  why: The op leaves its output OutIndex empty, so a loop collects the size of each item.
  rewrite: item_sizes_by_loop

- id: no-copy-of-empty-array
  op: [assign]
  targets: ["1.8"]
  why: The op raises on a tensor array that is empty, which select_input can copy.
  rewrite: copy_array_by_selecting

- id: beam-decode-rejects-arrays
  op: [pd_op.beam_search_decode]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  why: Its definition asks for tensors where its kernel takes arrays, so the predictor and `jit.load` reject it.

- id: unread-constant-crashes-predictor
  op: [conditional_block]
  targets: ["2.6", "3.0", "3.1", "3.2", "3.3"]
  why: The predictor crashes on a constant that no op reads, so a branch that overwrites one lists it as an input.
  rewrite: list_overwritten_constants
