"""Ops that repeat a tensor. The first `expand` tiled; `expand_v2` broadcasts, and `tile` took over the tiling."""

from migrate.rewriting import Builder, Ints, Value, rewrite, stand_in, tensor
from migrate.rewriting.result_types import broadcast
from migrate.rewriting.sizes import Size, dims_of, entries, larger, positions, shape_of


@stand_in("expand")
def expand_as_tile(b: Builder, x: Value, *, expand_times: list[int]) -> Value:
    """`tile` repeats each axis, as `expand` did."""
    whole, one_by_one = b.op.inputs("ExpandTimes"), b.op.inputs("expand_times_tensor")
    return b.tile(x, whole[0] if whole else one_by_one or expand_times, like=b.op.output())


def _with_rank(b: Builder, x: Value, rank: int) -> Value:
    return b.unsqueeze(x, list(range(rank - x.rank))) if x.rank < rank else x


def _tiled(b: Builder, x: Value, times: list[Size]) -> Value:
    static = [count if isinstance(count, int) else -1 for count in times]
    if all(count == 1 for count in static):
        return x
    dynamic = {"expand_times_tensor": times} if -1 in static else {}
    return b.desc("expand", X=x, expand_times=static, **dynamic)


@stand_in("tile")
def tile_as_expand(b: Builder, x: Value, *, repeat_times: Ints) -> Value:
    """The first `expand` repeats each axis, as `tile` does."""
    times = entries(b, repeat_times)
    return _tiled(b, _with_rank(b, x, len(times)), [*[1] * (x.rank - len(times)), *times])


def _quotient(b: Builder, whole: Size, part: Size) -> Size:
    if isinstance(whole, int) and isinstance(part, int):
        return whole // part
    return whole if part == 1 else b.floor_divide(whole, part)


@stand_in("expand_v2")
def broadcast_as_expand(b: Builder, x: Value, *, shape: Ints) -> Value:
    """The first `expand` takes how often to repeat each axis, rather than its new size."""
    sizes = entries(b, shape)
    x = _with_rank(b, x, len(sizes))
    times = [
        1 if size == -1 or x.shape[axis] > 1 else larger(b, _quotient(b, size, b.dim(x, axis)), 1)
        for axis, size in enumerate(sizes)
    ]
    return _tiled(b, x, times)


@stand_in("expand_as")
def tile_to_target(b: Builder, x: Value, target_tensor: Value) -> Value:
    """`tile` repeats each axis as often as it fits into the target's."""
    return b.tile(x, [_quotient(b, *sizes) for sizes in zip(dims_of(b, target_tensor), dims_of(b, x))])


@stand_in("expand_as_v2")
@rewrite(when=lambda op: op.has("y"))
def broadcast_to_target(b: Builder, x: Value, y: Value | None, *, target_shape: list[int]) -> Value:
    """`expand_v2` takes the other tensor's shape at run time."""
    return b.expand(x, shape_of(b, y) if y else target_shape, like=b.op.output())


def broadcast_together(b: Builder, *tensors: Value) -> list[Value]:
    """Each tensor at the shape that they all broadcast to."""
    declared = broadcast(*(x.shape for x in tensors))
    sizes: list[Size] = list(declared)
    for axis in range(-len(declared), 0):
        for x in tensors:
            if declared[axis] < 0 and x.rank >= -axis and x.shape[axis] < 0:
                sizes[axis] = b.dim(x, axis) if sizes[axis] == -1 else larger(b, sizes[axis], b.dim(x, axis))
    is_whole = -1 not in declared or len(tensors) == 1
    return [
        x if is_whole and x.shape == declared else b.expand(x, sizes, like=tensor(x.dtype, *declared)) for x in tensors
    ]


@stand_in("broadcast_tensors")
def broadcast_one_by_one(b: Builder, x: list[Value]) -> list[Value]:
    """Each tensor is expanded to the shape that they all broadcast to."""
    return broadcast_together(b, *x)


def _repeat_each(b: Builder, x: Value, repeats: Value, axis: int) -> Value:
    """Position p of the result belongs to the element after all those whose copies end by p."""
    ends = b.cumsum(b.cast(repeats, "int64"), 0)
    total = b.slice(ends, [-1], [2**31 - 1], axes=[0], like=tensor("int64", 1))
    has_ended = b.greater_equal(b.unsqueeze(positions(b, total), [1]), ends)
    return b.gather(x, b.sum(b.cast(has_ended, "int64"), [1]), axis)


@stand_in("repeat_interleave", ignoring="output_size")
def repeat_by_tiling(b: Builder, x: Value, repeats_tensor: Value | None, *, repeats: int, axis: int) -> Value:
    """Copies along a new axis, which is then merged with the one before it."""
    axis %= x.rank
    if repeats_tensor:
        return _repeat_each(b, x, repeats_tensor, axis)
    copies = b.tile(b.unsqueeze(x, [axis + 1]), [repeats if at == axis + 1 else 1 for at in range(x.rank + 1)])
    return b.flatten(copies, start_axis=axis, stop_axis=axis + 1)
