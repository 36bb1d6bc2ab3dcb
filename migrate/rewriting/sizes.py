"""Arithmetic on sizes and positions, each a number where the program fixes it and else a one-element tensor."""

import functools
import math
from collections.abc import Sequence
from typing import TypeAlias

from migrate.rewriting import Blocked, Builder, Ints, Value, tensor

Size: TypeAlias = int | Value
FAR = 2**31 - 1
"""Past the end of any axis, and within the int32 that a ProgramDesc keeps its bounds in."""


def entries(b: Builder, sizes: Ints) -> list[Size]:
    """A list of integers element by element, its tensors as int32 of shape [1]."""
    if not isinstance(sizes, Value):
        return [_entry(b, size) for size in sizes]
    if sizes.shape in ((), (1,)):
        return [_entry(b, sizes)]
    if sizes.shape[0] < 0:
        raise Blocked("one of its lists has a length that is known only at run time")
    return [_entry(b, part) for part in b.split_with_num(sizes, 0, num=sizes.shape[0])]


def _entry(b: Builder, size: Size) -> Size:
    if isinstance(size, Value) and (constant := b.op.constant(size)):
        size = constant[0]
    if not isinstance(size, Value):
        return max(-FAR, min(FAR, int(size)))
    return narrowed(b, size if size.rank == 1 else b.reshape(size, [1]))


def narrowed(b: Builder, sizes: Value) -> Value:
    """As int32. A bound that says "to the end" with the largest int64 still does."""
    return sizes if sizes.dtype == "int32" else b.cast(b.maximum(b.minimum(sizes, FAR), -FAR), "int32")


def dims_of(b: Builder, x: Value) -> list[Size]:
    return [b.dim(x, axis) for axis in range(x.rank)]


def shape_of(b: Builder, x: Value) -> Ints:
    return b.shape(x) if -1 in x.shape else list(x.shape)


def product(b: Builder, sizes: Sequence[Size]) -> Size:
    factor = math.prod(size for size in sizes if isinstance(size, int))
    tensors = [size for size in sizes if isinstance(size, Value)]
    if not tensors:
        return factor
    total: Value = functools.reduce(b.multiply, tensors)
    return total if factor == 1 else b.multiply(total, factor)


def larger(b: Builder, x: Size, y: Size) -> Size:
    return max(x, y) if isinstance(x, int) and isinstance(y, int) else b.maximum(x, y)


def minus(b: Builder, x: Size, y: Size) -> Size:
    return x - y if isinstance(x, int) and isinstance(y, int) else b.subtract(x, y)


def as_tensor(b: Builder, size: Size) -> Value:
    return size if isinstance(size, Value) else b.full([1], size, "int32")


def if_equal(b: Builder, size: Size, number: int, then: Size, otherwise: Size) -> Size:
    if isinstance(size, int):
        return then if size == number else otherwise
    return b.where(b.equal(size, number), as_tensor(b, then), as_tensor(b, otherwise))


def reshaped(b: Builder, x: Value, sizes: Sequence[Size]) -> Value:
    """`reshape`, which is left out where it would change nothing."""
    return x if tuple(sizes) == x.shape and sizes.count(-1) < 2 else b.reshape(x, list(sizes))


def positions(b: Builder, count: Size, dtype: str = "int64") -> Value:
    """0, 1, and so on, up to but not including `count`."""
    end = count if isinstance(count, int) else b.cast(count, dtype)
    return b.arange(0, end, 1, dtype=dtype)


def spread(b: Builder, x: Value, like: Value) -> Value:
    """`x` broadcast to the shape of another tensor."""
    if x.shape == like.shape and -1 not in x.shape:
        return x
    if x.rank > like.rank:
        x = b.squeeze(x, list(range(x.rank - like.rank)))
    return b.expand(x, dims_of(b, like), like=tensor(x.dtype, *like.shape))


def to_last(b: Builder, x: Value, axis: int) -> Value:
    """Swaps an axis with the last, and so undoes itself."""
    perm = list(range(x.rank))
    perm[axis], perm[-1] = perm[-1], perm[axis]
    return x if perm == sorted(perm) else b.transpose(x, perm=perm)
