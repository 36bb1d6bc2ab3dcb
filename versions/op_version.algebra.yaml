- op: matmul
  version:
    - checkpoint: It now broadcasts batch axes, where it paired them in storage order, and never transposes a vector.
      since: "3.0"
      action:
        - rewrite: matmul_with_equal_batch_axes
        - rewrite: matmul_with_vectors_as_matrices

- op: [matmul, matmul_v2]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: scalar_as_one_element

- op:
    - fake_quantize_abs_max
    - fake_quantize_range_abs_max
    - fake_quantize_moving_average_abs_max
    - fake_quantize_dequantize_moving_average_abs_max
    - fake_channel_wise_quantize_abs_max
  version:
    - checkpoint: A value halfway between two steps now goes away from zero. Before, that depended on its position.
      id: quantisation-ties
      since: "2.0"
      evidence: No 2.0 to 2.5 wheel could be measured, so this is a lower bound.
      action:
        - back: quantise_by_arithmetic

- op: fake_channel_wise_quantize_abs_max
  version:
    - checkpoint: The channels may lie along either of the first two axes.
      since: "2.0"
      evidence: It is in the op version maps of models written by 2.0.
      action:
        - add_attr: quant_axis
          default: 0

- op: fake_channel_wise_dequantize_max_abs
  version:
    - checkpoint: The channels may lie along other axes.
      since: "2.2"
      evidence: An upper bound for quant_axis, which came with the quantiser's in 2.0.
      action:
        - back: dequantise_channels_by_arithmetic

- op: [quantize_linear, dequantize_linear]
  version:
    - checkpoint: The range now comes from qmin and qmax, and bit_length is ignored.
      id: quantisation-range
      since: "3.0"
      action:
        - add_attr: qmin
          default: -128
        - add_attr: qmax
          default: 127
        - rewrite: range_from_bit_length
          back: linear_quantisation_by_arithmetic
