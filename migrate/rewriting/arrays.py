"""What rewrites do with tensor arrays, using only the array ops that every release has."""

from collections.abc import Callable, Sequence

from migrate.graph import Value
from migrate.rewriting.builder import Builder
from migrate.rewriting.control_flow import assign_to, while_loop, write_item
from migrate.rewriting.result_types import tensor
from migrate.rewriting.view import Ints, Number, OpView


def is_on_array(op: OpView) -> bool:
    return any(value.kind == "array" for value in op.op.operands)


def index(b: Builder, i: Number) -> Value:
    return b.cast(i, "int64") if isinstance(i, Value) else b.full([1], i, "int64")


def position(b: Builder, array: Value, bounds: Ints) -> Value:
    """The first of the bounds, which may count from the end, as a position from the start."""
    bound = bounds if isinstance(bounds, Value) else bounds[0]
    if not isinstance(bound, Value) and bound >= 0:
        return index(b, bound)
    given = b.reshape(index(b, bound), [1])
    return b.add(given, b.multiply(b.cast(b.less_than(given, 0), "int64"), length(b, array)))


def positions(b: Builder, array: Value) -> Value:
    return b.arange(index(b, 0), length(b, array), index(b, 1), dtype="int64")


def length(b: Builder, array: Value) -> Value:
    return b.desc("lod_array_length", X=array, like=tensor("int64", 1))


def item(b: Builder, array: Value, at: Value) -> Value:
    return b.desc("read_from_array", X=array, I=at, like=array.copy(kind="tensor"))


def counting(
    b: Builder, start: int, end: Value, body: Callable[..., Sequence[Value]], initial: Sequence[Value] = ()
) -> list[Value]:
    """A loop over `body(i, *values)`, for each `i` from `start` up to but not including `end`."""

    def step(i: Value, *values: Value) -> list[Value]:
        return [b.scale(i, 1.0, bias=1.0), *body(i, *values)]

    return while_loop(b, lambda i, *_: b.less_than(i, end), step, [index(b, start), *initial])[1:]


def array_of(b: Builder, count: Value, make: Callable[[Value], Value], like: Value) -> Value:
    """A new array of `make(0)`, `make(1)` and so on. `like` is the type of an item."""
    array = b.create_array(like.dtype, like=like.copy(kind="array"))

    def add(i: Value) -> list[Value]:
        write_item(b, array, i, make(i))
        return []

    counting(b, 0, count, add)
    return array


def copy_items(b: Builder, result: Value, array: Value, at: Value) -> Value:
    """Overwrites the array `result` with the items of `array` at these positions."""
    count = b.cast(b.shape(at), "int64")
    return assign_to(b, result, array_of(b, count, lambda i: item(b, array, b.gather(at, i, 0)), array))


def sliced(b: Builder, array: Value, starts: Ints, ends: Ints, strides: Ints | None = None) -> Value:
    """The result of the builder's op, a slice: one item, or else an array."""
    result = b.op.output()
    if result.kind != "array":
        return item(b, array, position(b, array, starts))
    every = positions(b, array)
    at = b.strided_slice(every, starts, ends, strides, axes=[0]) if strides else b.slice(every, starts, ends, axes=[0])
    return copy_items(b, result, array, at)


def stacked(b: Builder, array: Value, like: Value) -> Value:
    return b.array_to_tensor(array, axis=0, use_stack=True, like=(like, tensor("int32", -1)))[0]


def sizes_along(b: Builder, array: Value, axis: int) -> Value:
    """An int32 vector with the size of each item."""

    def size(i: Value) -> Value:
        return b.slice(b.shape(item(b, array, i)), [axis], [axis + 1 or 2**31 - 1], axes=[0], like=tensor("int32", 1))

    return b.reshape(stacked(b, array_of(b, length(b, array), size, tensor("int32", 1)), tensor("int32", -1, 1)), [-1])
