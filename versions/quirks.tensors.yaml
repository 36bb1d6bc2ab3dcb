- id: no-bool-kernel
  op: [concat, flatten2, gather, index_select, reshape2, roll, scale, scatter, shape, slice, split, squeeze2,
       stack, strided_slice, transpose2, tril_triu, unbind, unsqueeze2, unstack, where]
  targets: ["1.8", "2.0", "2.1"]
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

- id: onednn-fuses-any-dtype
  op: [pd_op.abs, pd_op.clip, pd_op.gelu, pd_op.hardsigmoid, pd_op.hardswish, pd_op.leaky_relu, pd_op.mish, pd_op.relu,
       pd_op.relu6, pd_op.reshape, pd_op.scale, pd_op.sigmoid, pd_op.sqrt, pd_op.swish, pd_op.tanh, pd_op.transpose,
       pd_op.unsqueeze]
  targets: ["3.1", "3.2", "3.3"]
  why: The default predictor merges the op into the one before it, and then skips it or raises unless it is float32.
  rewrite: apart_from_its_producer

- id: slice-under-onednn
  op: [pd_op.slice]
  targets: ["3.1", "3.2", "3.3"]
  why: The default predictor gives a 0-D slice shape [1], and raises on one that is empty or starts before its axis.
  rewrite: slice_with_strides

- id: split-under-onednn
  op: [pd_op.split]
  targets: ["3.1", "3.2", "3.3"]
  why: The default predictor misplaces the sections that follow one of size -1.
  rewrite: split_with_every_size

- id: flatten-under-onednn
  op: [pd_op.flatten]
  targets: ["3.1", "3.2", "3.3"]
  why: The default predictor raises on flattening a 0-D tensor.
  rewrite: scalar_to_vector

- id: no-copy-on-the-cpu
  op: [memcpy]
  targets: ["2.0", "2.1"]
  why: The op copies only to and from a GPU.

- id: batch-sized-fill-in-float32
  op: [fill_constant_batch_size_like]
  targets: ["2.3"]
  why: The op rounds its value to float32, whatever the dtype.
