- op: [conv2d, conv3d, depthwise_conv2d]
  version:
    - checkpoint: A gradient can be added to an existing one.
      id: conv-use-addto
      since: "2.0"
      evidence: The op version map of 2.0.2 counts it.
      action:
        - add_attr: use_addto
          default: false

- op: conv2d
  version:
    - checkpoint: A bias or a residual that was fused into it for oneDNN now needs an op of its own.
      since: "2.5"
      action:
        - rewrite: unfuse_convolution
    - checkpoint: The oneDNN kernel still applied a fused activation, which PIR has no place for.
      since: "3.0"
      action:
        - rewrite: no_fused_activation

- op: [conv2d_transpose, conv3d_transpose, depthwise_conv2d_transpose]
  version:
    - checkpoint: The result can be made larger at its end.
      id: conv-output-padding
      since: "2.0"
      evidence: The op version map of 2.0.2 counts it.
      action:
        - add_attr: output_padding
          default: []
        - back: without_output_padding

- op: [pool2d, pool3d]
  version:
    - checkpoint: An average that counts padding divided by the whole window, and now only by its part within the padding.
      id: pool-divisor
      since: "2.0"
      action:
        - rewrite: average_over_whole_windows
          back: average_within_padding

- op: [max_pool2d_with_index, max_pool3d_with_index]
  version:
    - checkpoint: The size of the result can be rounded up.
      id: max-pool-ceil-mode
      since: "3.0"
      action:
        - add_attr: ceil_mode
          default: false
        - rewrite: ignore_ceil_mode
          back: ceil_mode_by_padding

- op: unpool
  version:
    - checkpoint: The size of the result is now given, rather than worked out from the window.
      since: "2.2"
      action:
        - add_attr: data_format
          default: NCHW
        - rewrite: spell_out_unpooled_size
          back: unpooled_size_from_window

- op: instance_norm
  version:
    - checkpoint: The scale and the bias became optional.
      since: "2.0"
      action:
        - back: with_neutral_scale_and_bias

- op: batch_norm
  version:
    - checkpoint: The scale and the bias became optional.
      since: "2.6"
      action:
        - back: with_neutral_scale_and_bias

- op: group_norm
  version:
    - checkpoint: It takes tensors of any rank, where it read every one as an image.
      since: "2.2"
      action:
        - back: group_norm_of_image

- op: dropout
  version:
    - checkpoint: The seed left the op's definition, and the probability can be a tensor.
      since: "2.4"
      action:
        - back: dropout_with_fixed_attributes

- op: lookup_table
  version:
    - checkpoint: A parameter server can filter the features that it admits.
      since: "2.0"
      action:
        - add_attr: entry_config
          default: ""

- op: lookup_table_v2
  version:
    - checkpoint: Ids can be int32.
      since: "2.0"
      evidence: The op version map of 2.0.2 counts it.
      action:
        - back: ids_as_int64

- op: [nearest_interp, linear_interp, bilinear_interp, trilinear_interp, bicubic_interp]
  version:
    - checkpoint: Given a scale, it stepped through the image by the ratio of the sizes, and now by the inverse of the scale.
      id: interpolation-step
      since: "3.0"
      action:
        - rewrite: resize_to_size
          back: resize_by_scale

- op: [nearest_interp_v2, linear_interp_v2, bilinear_interp_v2, trilinear_interp_v2, bicubic_interp_v2]
  version:
    - checkpoint: Sizes can be int64.
      id: interpolation-int64-sizes
      since: "3.0"
      action:
        - back: sizes_as_int32

- op: [nearest_interp, linear_interp, bilinear_interp, trilinear_interp, bicubic_interp,
       nearest_interp_v2, linear_interp_v2, bilinear_interp_v2, trilinear_interp_v2, bicubic_interp_v2]
  version:
    - checkpoint: A size times a scale is now worked out in float64, so that 10 times a float32 0.7 is 6 rather than 7.
      id: interpolation-size
      since: "3.3"
      action:
        - rewrite: size_in_float32
          back: size_in_float64

- op: [linear_interp, trilinear_interp, linear_interp_v2, trilinear_interp_v2]
  version:
    - checkpoint: An axis that shrinks to one sample was read at its start, and is now read in its middle.
      id: interpolation-single-sample
      since: "3.3"
      action:
        - rewrite: sample_first_layer
          back: sample_middle_layer

- op: grid_sampler
  version:
    - checkpoint: It gained modes of sampling and of padding, and the grid may differ in size from the image.
      since: "2.0"
      evidence: The op version map of 2.0.2 counts it.
      action:
        - add_attr: mode
          default: bilinear
        - add_attr: padding_mode
          default: zeros
        - add_attr: align_corners
          default: true
        - back: sample_with_aligned_corners
    - checkpoint: It can sample a volume.
      since: "2.4"
      action:
        - back: no_sampling_of_volume
    - checkpoint: A point midway between two pixels went to the one further from zero, and now goes to the even one.
      since: "3.2"
      action:
        - rewrite: ties_away_from_zero
          back: ties_to_even

- op: affine_grid
  version:
    - checkpoint: The grid can span the centres of the outermost pixels, rather than their corners.
      since: "2.0"
      action:
        - add_attr: align_corners
          default: true
        - back: affine_grid_of_centres
    - checkpoint: It can make the grid of a volume.
      since: "2.4"
      action:
        - back: no_affine_grid_of_volume

- op: pixel_shuffle
  version:
    - checkpoint: The channels can come last.
      since: "2.0"
      evidence: The op version map of 2.0.2 counts it.
      action:
        - add_attr: data_format
          default: NCHW
        - back: with_channels_first

- op: temporal_shift
  version:
    - checkpoint: The channels can come last.
      since: "2.1"
      action:
        - add_attr: data_format
          default: NCHW
        - back: with_channels_first
