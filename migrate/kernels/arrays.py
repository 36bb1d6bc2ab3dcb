"""Tensor arrays. One is held as a list, which no kernel changes: a write returns a new one."""

from typing import Any

from migrate.kernels import Array, Ragged, kernel
from migrate.kernels.arguments import dense


@kernel("pd_op.create_array", ignoring="dtype")
def create_array(xp: Any) -> list[Any]:
    return []


@kernel("pd_op.array_write_")
def array_write(xp: Any, array: Array, x: Ragged, i: int) -> list[Any]:
    """The array grows as needed, by items that hold nothing."""
    if i < 0:
        raise IndexError(f"there is no item {i}")
    item = x.data if isinstance(x, Ragged) and not x.lod else x
    return [*array[:i], *(xp.empty(0, dense(x).dtype) for _ in range(len(array), i)), item, *array[i + 1 :]]


@kernel("read_from_array(array=X)", "pd_op.array_read")
def array_read(xp: Any, array: Array, i: int) -> Any:
    if i < 0:
        raise IndexError(f"there is no item {i}")
    return array[i]


@kernel("lod_array_length", "pd_op.array_length")
def array_length(xp: Any, x: Array) -> Array:
    return xp.asarray([len(x)], "int64")


@kernel("pd_op.assign_array")
def assign_array(xp: Any, x: Array) -> list[Any]:
    return list(x)


@kernel("pd_op.array_pop")
def array_pop(xp: Any, array: Array, index: int) -> tuple[list[Any], Any]:
    rest = list(array)
    return rest, rest.pop(index)


@kernel("pd_op.slice_array")
def slice_array(xp: Any, input: Array, starts: list[int], ends: list[int]) -> list[Any]:
    return list(input[starts[0] : ends[0]])


@kernel("pd_op.slice_array_dense")
def slice_array_dense(xp: Any, input: Array, starts: list[int]) -> Any:
    return input[starts[0]]


@kernel("tensor_array_to_tensor")
def array_to_tensor(xp: Any, x: Array, axis: int, use_stack: bool) -> tuple[Array, Array]:
    """The second result has the size of each item along the axis."""
    items = list(map(dense, x))
    joined = xp.stack(items, axis) if use_stack else xp.concatenate(items, axis)
    return joined, xp.asarray([item.shape[axis] if axis < item.ndim else 1 for item in items], "int32")


@kernel("pd_op.array_to_tensor")
def equal_items_to_tensor(xp: Any, x: Array, axis: int, use_stack: bool) -> tuple[Array, Array]:
    if len({dense(item).shape for item in x}) > 1:
        raise ValueError("the items differ in shape")
    return array_to_tensor(xp, x, axis, use_stack)


@kernel("assert", "pd_op.assert", ignoring="Data data summarize")
def assert_(xp: Any, cond: Array) -> None:
    if not cond.item():
        raise ValueError("an assertion of the model fails")
