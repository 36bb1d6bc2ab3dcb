- id: pad2d-without-kernel
  op: [pad2d]
  targets: ["2.6"]
  why: pad2d is still registered, but has no CPU kernel.

- id: shared-buffer-under-onednn
  op: ["*"] # translate/shared_buffers.py finds them
  targets: ["3.0", "3.1", "3.2", "3.3"]
  why: The default predictor would let this op overwrite its input, which later ops still read.

- id: channels-last-under-onednn
  op: [pd_op.group_norm, pd_op.channel_shuffle, pd_op.pixel_shuffle, pd_op.pixel_unshuffle, pd_op.temporal_shift,
       pd_op.nearest_interp, pd_op.linear_interp, pd_op.bilinear_interp, pd_op.trilinear_interp, pd_op.bicubic_interp]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  why: Next to this op with its channels last, the default predictor rotates the axes of other ops' results.
  rewrite: with_channels_first

- id: interpolation-under-onednn
  op: [pd_op.nearest_interp, pd_op.bilinear_interp]
  targets: ["3.3"]
  why: The default predictor raises on an interpolation of float32, unless oneDNN is turned off.
  rewrite: resize_without_onednn

- id: interpolation-samples-under-onednn
  op: [pd_op.nearest_interp, pd_op.bilinear_interp]
  targets: ["3.0", "3.1", "3.2"]
  why: The default predictor always samples at the centres of pixels, whatever the op asks for.
  rewrite: resize_as_asked

- id: pool-divisor-under-onednn
  op: [pd_op.pool2d]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  why: The default predictor divides an average that overhangs the padding by the whole window, unlike the executor.
  rewrite: average_of_padded_image

- id: ceil-mode-under-onednn
  op: [pd_op.pool2d]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  why: The default predictor raises on ceil_mode where the paddings are not all equal.
  rewrite: round_up_by_padding

- id: layer-norm-under-onednn
  op: [pd_op.layer_norm]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  why: The default predictor raises on a layer norm over more than the last axis.
  rewrite: layer_norm_of_rows

- id: bare-batch-norm-under-onednn
  op: [pd_op.batch_norm, pd_op.batch_norm_]
  targets: ["3.0", "3.1", "3.2", "3.3"]
  why: The default predictor crashes on a batch norm without a scale or a bias.
  rewrite: with_neutral_scale_and_bias

- id: leaky-relu-fusion
  op: [pd_op.leaky_relu]
  targets: ["3.3"]
  why: The default predictor crashes when it fuses a leaky_relu into the op before it.
  rewrite: leaky_relu_as_prelu
