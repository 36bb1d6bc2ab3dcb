# Faults of single releases, and the ways round them. `--skip ID` leaves one out.
# Without a `rewrite`, the op counts as missing on those targets, so its stand-in is used or it is a blocker.
# `in_predictor` marks those that only the predictor needs, which are left out for a training program.
# An op's workarounds are tried in the order in which they stand here.

# --- Ops that are broken, or lack a kernel

- id: dequantize-linear-quantises
  op: [pd_op.dequantize_linear, pd_op.dequantize_linear_]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  why: In PIR, dequantize_linear runs the kernel of quantize_linear, and so quantises a second time.

- id: linear-v2-rejects-bias
  op: [linear_v2]
  targets: ["3.3"]
  why: In a ProgramDesc, the shape inference of linear_v2 rejects a bias of the right size.

- id: nms-pads-with-zeros
  op: [nms]
  targets: ["2.3"]
  why: The op does not say how many boxes it kept.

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

- id: exclusive-cumsum-in-place
  op: [cumsum, pd_op.cumsum]
  targets: ["2.6", "3.0", "3.1", "3.2", "3.3"]
  why: The executor runs an exclusive cumsum in place, which gives zeros unless it runs backwards.
  rewrite: cumsum_from_other_end

- id: softmax-hints-need-last-axis
  op: [softmax]
  targets: ["1.8"]
  why: It rejects a request for cuDNN or MKL-DNN on any axis but the last, even on the CPU.
  rewrite: softmax_without_hints

- id: negative-repeat-axis
  op: [repeat_interleave]
  targets: ["2.3", "2.4", "2.5", "2.6", "3.0", "3.1", "3.2", "3.3"]
  why: With a negative axis the op writes outside its list of sizes, which crashes the process.
  rewrite: axis_from_the_start

- id: pad2d-without-kernel
  op: [pad2d]
  targets: ["2.6"]
  why: pad2d is still registered, but has no CPU kernel.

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

- id: no-fill-kernel
  op: [fill]
  targets: ["2.6", "3.0", "3.1", "3.2", "3.3"]
  why: The op is still defined, but has no kernel.

- id: no-copy-on-the-cpu
  op: [memcpy]
  targets: ["2.0", "2.1"]
  why: The op copies only to and from a GPU.

- id: batch-sized-fill-in-float32
  op: [fill_constant_batch_size_like]
  targets: ["2.3"]
  why: The op rounds its value to float32, whatever the dtype.

- id: onednn-pool-is-not-adaptive
  op: [pool2d]
  targets: ["1.8"]
  why: Its oneDNN kernel takes the size of an adaptive result for a window.
  rewrite: pool_without_onednn

- id: fusion-depends-on-build
  op: [conv2d, depthwise_conv2d]
  targets: ["1.8", "2.0", "2.1", "2.2", "2.3", "2.4"]
  why: What oneDNN passes fused into a convolution is computed only by builds that have oneDNN.
  rewrite: unfuse_convolution

- id: depend-needs-one-variable
  op: [pd_op.depend]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  why: It raises unless its result is its operand, which PIR cannot express.

- id: early-einsum
  op: [einsum]
  targets: ["2.3", "2.4"]
  why: The op raises on some ellipses and on operands that broadcast.

- id: backward-assignment
  op: [set_value]
  targets: ["2.1", "2.2"]
  why: Going backwards, the op can run past its end and take in the first element.
  rewrite: refuse_assigning_backwards

# --- Types that older releases have no kernel for

- id: functions-of-integers
  op: [log, log1p]
  targets: &before_2_6 ["1.8", "2.0", "2.1", "2.2", "2.3", "2.4", "2.5"]
  why: The op has no kernel for integers, so they are converted to float32 first.
  rewrite: convert_integers_first

- id: sign-of-integers
  op: [sign]
  targets: *before_2_6
  why: The op has no kernel for integers, so they pass through it as doubles.
  rewrite: compute_on_doubles

- id: clip-of-integers
  op: [clip]
  targets: *before_2_6
  why: The op has no kernel for integers, so a maximum and a minimum take its place.
  rewrite: clip_integers

- id: scale-of-another-dtype
  op: [scale]
  targets: *before_2_6
  why: A scale that is a tensor has to have the dtype of X.
  rewrite: scale_by_same_dtype

- id: truth-of-numbers
  op: [reduce_all, reduce_any]
  targets: *before_2_6
  why: The op takes only truth values.
  rewrite: reduce_truth_values

- id: operands-of-truth-values
  op: [elementwise_mul, equal, not_equal]
  targets: *before_2_6
  why: The op has no kernel for bool, so it computes on integers.
  rewrite: compute_on_integers

- id: sum-of-truth-values
  op: [elementwise_add]
  targets: ["1.8", "2.0", "2.1", "2.2", "2.3", "2.4", "2.5", "2.6"]
  why: The op has no kernel for bool, so it computes on integers.
  rewrite: compute_on_integers

- id: whole-numbers-of-integers
  op: [ceil, floor, pd_op.ceil, pd_op.floor]
  targets: ["1.8", "2.0", "2.1", "2.2", "2.3", "2.4", "2.5", "2.6", "3.0", "3.1"]
  why: The op has no kernel for integers, which it would leave as they are.
  rewrite: integers_as_they_are

- id: no-bool-kernel
  op: [concat, flatten2, gather, index_select, reshape2, roll, scatter, shape, slice, split, squeeze2,
       stack, strided_slice, transpose2, tril_triu, unbind, unsqueeze2, unstack, where]
  targets: ["1.8", "2.0", "2.1"]
  why: The op has no kernel for bool, so the elements pass through it as integers.
  rewrite: move_bools_as_integers

- id: scale-of-truth-values
  op: [scale]
  targets: *before_2_6
  why: The op has no kernel for bool, so the elements pass through it as integers.
  rewrite: move_bools_as_integers

- id: floats-only
  op: [matmul_v2, reduce_mean]
  targets: ["2.0", "2.1", "2.2", "2.3", "2.4"]
  accepts: {X: [float16, bfloat16, float32, float64, complex64, complex128]}
  why: The op has no kernel for integers.

- id: no-int64-size
  op: [size]
  targets: ["1.8"]
  why: The op has no kernel for int64, so it counts a float copy.
  rewrite: count_as_floats

# --- The default predictor, which turns on oneDNN and its fusions

- id: onednn-matmul
  op: [pd_op.matmul]
  targets: ["3.3"]
  in_predictor: true
  why: >-
    The default predictor raises on a matmul of doubles that it tries to fuse, or one that transposes a
    vector, and gives the product of two vectors shape [1].
  rewrite: matmul_that_no_pass_knows

- id: leaky-relu-fusion
  op: [pd_op.leaky_relu, pd_op.leaky_relu_]
  targets: ["3.3"]
  in_predictor: true
  why: The default predictor crashes when it merges leaky_relu, whose slope is now a double, into the op before it.
  rewrite: leaky_relu_unfused

- id: reshape-fusion
  op: [pd_op.reshape]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  in_predictor: true
  why: The default predictor merges a reshape into a transpose but keeps the old shape, and then rejects a later op.
  rewrite: reshape_unfused

- id: unread-constant-crashes-predictor
  op: [conditional_block]
  targets: ["2.6", "3.0", "3.1", "3.2", "3.3"]
  in_predictor: true
  why: The predictor crashes on a constant that no op reads, so a branch that overwrites one lists it as an input.
  rewrite: list_overwritten_constants

- id: softplus-threshold-under-onednn
  op: [softplus, pd_op.softplus]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  in_predictor: true
  why: The default predictor ignores the threshold of softplus.
  rewrite: softplus_with_explicit_threshold

- id: mish-threshold-under-onednn
  op: [mish, pd_op.mish]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  in_predictor: true
  why: The default predictor ignores the threshold of mish.
  rewrite: mish_as_product

- id: prelu-layout-under-onednn
  op: [prelu, pd_op.prelu]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  in_predictor: true
  why: The default predictor looks for the channels on axis 1, whatever the layout.
  rewrite: prelu_without_layout

- id: axis-under-onednn
  op: [elementwise_add, elementwise_sub, elementwise_mul, elementwise_div]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  in_predictor: true
  why: The default predictor aligns the operands at their last axes, whatever `axis` says.
  rewrite: broadcast_without_axis

- id: division-under-onednn
  op: [elementwise_div]
  targets: ["2.6", "3.0", "3.1", "3.2", "3.3"]
  in_predictor: true
  why: &swapped The default predictor swaps the operands of a division whose dividend has to be broadcast, as in 1 / x.
  rewrite: broadcast_dividend_first

- id: pir-division-under-onednn
  op: [pd_op.divide]
  targets: ["3.0", "3.1", "3.2"]
  in_predictor: true
  why: *swapped
  rewrite: broadcast_dividend_first

- id: activation-fusion
  op: [pd_op.abs, pd_op.clip, pd_op.gelu, pd_op.hardsigmoid, pd_op.hardswish, pd_op.mish, pd_op.relu, pd_op.relu6,
       pd_op.sigmoid, pd_op.sqrt, pd_op.swish, pd_op.tanh]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  in_predictor: true
  why: >-
    The default predictor keeps only the last of two activations after a linear layer, and raises on an activation
    after joined convolutions.
  rewrite: activation_unfused

- id: shared-buffer-under-onednn
  op: ["*"] # translate/shared_buffers.py finds them
  targets: ["3.0", "3.1", "3.2", "3.3"]
  in_predictor: true
  why: The default predictor would let this op overwrite its input, which later ops still read.

- id: channels-last-under-onednn
  op: [pd_op.group_norm, pd_op.channel_shuffle, pd_op.pixel_shuffle, pd_op.pixel_unshuffle, pd_op.temporal_shift,
       pd_op.nearest_interp, pd_op.linear_interp, pd_op.bilinear_interp, pd_op.trilinear_interp, pd_op.bicubic_interp]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  in_predictor: true
  why: Next to this op with its channels last, the default predictor rotates the axes of other ops' results.
  rewrite: with_channels_first

- id: interpolation-under-onednn
  op: [pd_op.nearest_interp, pd_op.bilinear_interp]
  targets: ["3.3"]
  in_predictor: true
  why: The default predictor raises on an interpolation of float32, unless oneDNN is turned off.
  rewrite: resize_without_onednn

- id: interpolation-samples-under-onednn
  op: [nearest_interp_v2, bilinear_interp_v2, pd_op.nearest_interp, pd_op.bilinear_interp]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  in_predictor: true
  why: The default predictor always samples at the centres of pixels, whatever the op asks for.
  rewrite: resize_as_asked

- id: pool-divisor-under-onednn
  op: [pool2d, pd_op.pool2d]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  in_predictor: true
  why: The default predictor divides an average that overhangs the padding by the whole window, unlike the executor.
  rewrite: average_of_padded_image

- id: ceil-mode-under-onednn
  op: [pool2d, pd_op.pool2d]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  in_predictor: true
  why: The default predictor raises on ceil_mode where the paddings are not all equal.
  rewrite: round_up_by_padding

- id: layer-norm-under-onednn
  op: [pd_op.layer_norm]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  in_predictor: true
  why: The default predictor raises on a layer norm over more than the last axis.
  rewrite: layer_norm_of_rows

- id: bare-batch-norm-under-onednn
  op: [batch_norm, pd_op.batch_norm, pd_op.batch_norm_]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  in_predictor: true
  why: The default predictor crashes on a batch norm without a scale or a bias.
  rewrite: with_neutral_scale_and_bias

- id: pad-under-onednn
  op: [pad, pd_op.pad]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  in_predictor: true
  why: The default predictor can hang or crash when it pads a float32 tensor.
  rewrite: pad_without_onednn

- id: onednn-fuses-any-dtype
  op: [pd_op.abs, pd_op.clip, pd_op.gelu, pd_op.hardsigmoid, pd_op.hardswish, pd_op.leaky_relu, pd_op.mish, pd_op.relu,
       pd_op.relu6, pd_op.reshape, pd_op.scale, pd_op.sigmoid, pd_op.sqrt, pd_op.swish, pd_op.tanh, pd_op.transpose,
       pd_op.unsqueeze]
  targets: ["3.1", "3.2", "3.3"]
  in_predictor: true
  why: The default predictor merges the op into the one before it, and then skips it or raises unless it is float32.
  rewrite: apart_from_its_producer

- id: slice-under-onednn
  op: [slice, pd_op.slice]
  targets: ["3.1", "3.2", "3.3"]
  in_predictor: true
  why: The default predictor gives a 0-D slice shape [1], and raises on one that is empty or starts before its axis.
  rewrite: slice_with_strides

- id: split-under-onednn
  op: [split, pd_op.split]
  targets: ["3.1", "3.2", "3.3"]
  in_predictor: true
  why: The default predictor misplaces the sections that follow one of size -1.
  rewrite: split_with_every_size

- id: flatten-under-onednn
  op: [flatten_contiguous_range, pd_op.flatten]
  targets: ["3.1", "3.2", "3.3"]
  in_predictor: true
  why: The default predictor raises on flattening a 0-D tensor.
  rewrite: scalar_to_vector
