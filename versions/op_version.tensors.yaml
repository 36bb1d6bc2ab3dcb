# Creation

- op: assign_value
  version:
    - checkpoint: It can now hold float64 values.
      since: "2.6"
      action:
        - add_attr: fp64_values
          default: []
        - back: doubles_one_by_one
    - checkpoint: One list, `values`, took over from a list for each element type.
      since: "3.0"
      action:
        - rewrite: merge_typed_values
          back: split_values_by_type

- op: fill_constant
  version:
    - checkpoint: The result can now be placed on any device.
      since: "2.0"
      action:
        - add_attr: place_type
          default: -1
    - checkpoint: "`str_value` can now spell infinity and NaN, which were read as 0."
      since: "2.0"
      action:
        - rewrite: unreadable_value_as_zero
          back: non_finite_as_number
    - checkpoint: "`str_value` is now read as a float64, which rounds integers above 2^53."
      since: "2.3"
      action:
        - rewrite: large_integer_in_halves
          back: large_integer_rounded

- op: fill_any_like
  version:
    - checkpoint: The value can now be a tensor.
      since: "2.6"
      action:
        - back: fill_with_tensor

- op: eye
  version:
    - checkpoint: The sizes can now be tensors.
      since: "2.4"
      action:
        - back: eye_by_comparison

- op: linspace
  version:
    - checkpoint: The type of the result is now an attribute, and no longer that of Start.
      since: "2.0"
      action:
        - rewrite: linspace_of_own_type
          back: linspace_by_casts

- op: one_hot_v2
  version:
    - checkpoint: "`allow_out_of_range` and `dtype` are now ignored."
      since: "2.3"
      action:
        - rewrite: one_hot_by_comparison

- op: [uniform_random, gaussian_random, truncated_gaussian_random, uniform_random_batch_size_like, randint, randperm]
  version:
    - checkpoint: The generator of random numbers was replaced.
      id: random-generator
      since: "2.0"
      action:
        - rewrite: other_generator
          back: other_generator

- op: truncated_gaussian_random
  version:
    - checkpoint: The bounds of the distribution can now be chosen.
      since: "3.0"
      action:
        - add_attr: a
          default: -2.0
        - add_attr: b
          default: 2.0

# Shaping

- op: flip
  version:
    - checkpoint: "`dims` is now called `axis`."
      since: "2.0"
      action:
        - rename_attr: dims
          to: axis

- op: roll
  version:
    - checkpoint: "`dims` is now called `axis`, and without one the flattened tensor is rolled."
      since: "2.0"
      action:
        - rename_attr: dims
          to: axis
        - back: roll_flattened
    - checkpoint: The shifts can now be a tensor.
      since: "2.2"
      evidence: The op version map of public models of 2.2.2 has the op at version 2.
      action:
        - add_input: ShiftsTensor
        - back: roll_by_gather

- op: expand_as_v2
  version:
    - checkpoint: The target can now be a tensor, whose shape is read at run time.
      id: expand-as-tensor
      since: "2.3"
      evidence: The op enters the op version map of public models with 2.3.2.
      action:
        - add_input: Y
        - back: broadcast_to_target
    - checkpoint: The sizes of a target that is a tensor can now be dynamic.
      id: expand-as-tensor
      since: "2.5"
      action:
        - back: broadcast_to_target

- op: repeat_interleave
  version:
    - checkpoint: It can now be told the size of its result.
      since: "3.2"
      action:
        - add_attr: output_size
          default: -1

- op: pd_op.repeat_interleave_with_tensor_index
  version:
    - checkpoint: It can now be told the size of its result.
      since: "3.2"
      action:
        - add_attr: output_size
          default: -1

- op: print
  version:
    - checkpoint: It can now print a tensor's layout.
      since: "2.0"
      action:
        - back: print_without_layout

- op: [concat, crop_tensor, reshape2, slice, split, strided_slice, unsqueeze2]
  version:
    - checkpoint: Sizes, bounds and axes that are given as tensors can now be int64.
      id: int64-sizes
      since: "2.0"
      action:
        - back: bounds_as_int32

# Slicing and indexing

- op: put_along_axis
  version:
    - checkpoint: It gained the reductions mean, amax and amin, and can leave out the element that was there.
      since: "2.6"
      action:
        - add_attr: Include_self
          default: true
        - back: no_newer_reduction
    - checkpoint: The mean of integers was rounded towards zero, and is now rounded down.
      since: "3.3"
      action:
        - rewrite: put_truncated_mean
          back: put_floored_mean

- op: [take_along_axis, put_along_axis]
  version:
    - checkpoint: A negative index reached outside the tensor, and now counts from the end.
      id: negative-indices
      since: "3.0"
      action:
        - back: indices_from_the_start

- op: strided_slice
  version:
    - checkpoint: A backward slice counted its strides from the low end of the range, and now counts from its start.
      since: "2.2"
      action:
        - rewrite: stride_from_the_low_end
        - rewrite: slice_through_the_first  # 2.2 reads outside the tensor for such an end
    - checkpoint: A backward slice that ends before the axis does took the first element, and now leaves it out.
      since: "2.3"
      action:
        - rewrite: slice_through_the_first
          back: slice_by_clamped_bounds
    - checkpoint: Backward bounds now mean what they do in Python; an end of -1 meant "through the first element".
      since: "3.0"
      action:
        - rewrite: slice_by_clamped_bounds
          back: slice_of_flipped

- op: [slice, strided_slice]
  version:
    - checkpoint: A slice that drops every axis had shape [1], and is now 0-D.
      id: scalar-slices
      since: "2.6"
      action:
        - rewrite: slice_keeps_one_axis
          back: slice_drops_the_last_axis

- op: set_value
  version:
    - checkpoint: It now takes steps and tensors as bounds, and can drop the axes that it indexes.
      since: "2.1"
      evidence: The op version map of public models of 2.1.3 has the op at version 2.
      action:
        - rewrite: assign_in_steps_of_one
          back: assign_without_steps
    - checkpoint: It can now add axes to the slice.
      since: "2.2"
      evidence: The op version map of public models of 2.2.2 has the op at version 3.
      action:
        - add_attr: none_axes
          default: []
        - back: assign_without_new_axes
    - checkpoint: One list, `values`, took over from a list for each element type.
      since: "2.5"
      evidence: Paddle pull request 51984, March 2023; the frozen map of 2.4.2 has the op at version 3.
      action:
        - rewrite: merge_typed_values
          back: split_values_by_type
    - checkpoint: Backward bounds now mean what they do in Python; an end of -1 meant "through the first element".
      since: "3.0"
      action:
        - rewrite: assign_by_python_bounds
          back: assign_by_older_bounds

- op: gather
  version:
    - checkpoint: It can now gather along any axis, which is given as a tensor.
      since: "2.0"
      action:
        - add_input: Axis
        - back: gather_by_transposing
    - checkpoint: The axis can now be an attribute.
      since: "2.1"
      action:
        - back: gather_axis_as_tensor
    - checkpoint: "`overwrite`, which only the gradient read, was removed."
      since: "2.4"
      action:
        - delete_attr: overwrite
          default: true

- op: gather_nd
  version:
    - checkpoint: The index can now be a single row of coordinates.
      since: "2.0"
      action:
        - back: gather_by_one_coordinate_row

# Sorting

- op: top_k
  version:
    - checkpoint: Short rows are now searched by another algorithm, which picks other indices among equal elements.
      since: "3.0"
      action:
        - rewrite: top_k_of_longer_rows
          back: top_k_by_heap

- op: argsort
  version:
    - checkpoint: It can now keep equal elements in order.
      since: "3.0"
      action:
        - add_attr: stable
          default: false
        - back: stable_by_sorting_twice

- op: unique
  version:
    - checkpoint: It can now sort and count what it finds, and compare whole rows.
      since: "2.0"
      action:
        - add_output: Indices
        - add_output: Counts
        - add_attr: return_index
          default: false
        - add_attr: return_inverse
          default: false
        - add_attr: return_counts
          default: false
        - add_attr: axis
          default: []
        - add_attr: is_sorted
          default: false
        - back: unique_then_sorted

- op: histogram
  version:
    - checkpoint: It can now weigh its elements and give a density.
      since: "3.0"
      action:
        - add_input: Weight
        - add_attr: density
          default: false

# 0-D tensors

- op: [size, is_empty]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: scalar_as_one_element

- op: [kthvalue, mode]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: pick_keeps_its_axis

- op: gather_nd
  version:
    - checkpoint: A full row of coordinates now gives a 0-D tensor.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: gather_one_element

- op: [fill_constant, assign_value, reshape2, expand_v2, empty, uniform_random, gaussian_random, randint]
  version:
    - checkpoint: An empty shape now makes a 0-D tensor.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: shape_of_one_element

- op: [transpose2, flip]
  version:
    - checkpoint: It now takes a 0-D tensor.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: scalar_unchanged

- op: shape
  version:
    - checkpoint: It now takes a 0-D tensor.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: no_shape_of_scalar

- op: stack
  version:
    - checkpoint: 0-D tensors now stack to a vector.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: stack_scalars

- op: [unstack, unbind]
  version:
    - checkpoint: A vector now comes apart into 0-D tensors.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: unstack_scalars

- op: [squeeze2, unsqueeze2]
  version:
    - checkpoint: It now takes and gives 0-D tensors.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: reshape_to_declared

- op: gather
  version:
    - checkpoint: A 0-D index now drops the axis.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: gather_one_row

- op: scatter
  version:
    - checkpoint: A 0-D index now takes a single row.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: scatter_one_row

- op: one_hot_v2
  version:
    - checkpoint: A 0-D class now gives a vector.
      id: zero-d-tensors
      since: "2.5"
      action:
        - back: one_hot_of_scalar
