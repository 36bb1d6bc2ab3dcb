"""The shapes on which an op is tried, in the order in which to try them."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from migrate.graph import Shape
from migrate.kernels import NoKernel

LARGEST_TENSOR = 1 << 27
"""Elements. No tensor is made up for a shape that a file claims, if it has more."""
_SMALL = 2048
"""An op whose inputs have no more elements than this is run at its declared size."""
_FROM_THE_END = (7, 6, 3, 2, 5, 4, 2, 3, 2)
_SHRUNK = (9, 10, 11, 12, 13, 14)


class Trial(NamedTuple):
    shapes: list[Shape]
    is_shrunk: bool = False
    """A pass counts, but a failure may only mean that the ops depend on the declared size."""


def check_size(shape: Sequence[int]) -> None:
    if abs(math.prod(shape)) > LARGEST_TENSOR:
        raise NoKernel(f"a tensor of shape {list(shape)} is too large to be tried")


def shrunk(shapes: Sequence[Shape], protected: Collection[int]) -> list[Shape]:
    """Large dimensions made small, equal ones staying equal. `protected` are the sizes that attributes mention."""
    if sum(math.prod(size if size >= 0 else 5 for size in shape) for shape in shapes) <= _SMALL:
        return list(shapes)
    smaller: dict[int, int] = {}
    spare = [size for size in _SHRUNK if size not in protected] or [_SHRUNK[-1]]
    for size in (size for shape in shapes for size in shape):
        if size > _SHRUNK[-1] and size not in protected:
            smaller.setdefault(size, spare[len(smaller) % len(spare)])
    return [tuple(smaller.get(size, size) for size in shape) for shape in shapes]


def trials(declared: Sequence[Shape], small: Sequence[Shape], outputs: Sequence[Shape]) -> Iterator[Trial]:
    seen = []
    for shapes in (small, declared):
        for filled in _fillings(shapes, outputs):
            if filled not in seen:
                seen.append(filled)
                yield Trial(filled, list(shapes) != list(declared))


def _fillings(shapes: Sequence[Shape], outputs: Sequence[Shape]) -> Iterator[list[Shape]]:
    """Dynamic dimensions get distinct sizes above 1 where the op allows it, and equal ones where it does not."""
    yield [_aligned(shape, shapes, from_end=True) for shape in shapes]
    yield [_aligned(shape, shapes, from_end=False) for shape in shapes]
    static = dict.fromkeys(size for shape in (*shapes, *outputs) for size in shape if 1 < size <= 64)
    for batch, other in [(4, 4), (2, 12), *((size, size) for size in static), (2, 32), (1, 1)]:
        yield [tuple(size if size >= 0 else other if axis else batch for axis, size in enumerate(s)) for s in shapes]


def _aligned(shape: Shape, peers: Sequence[Shape], from_end: bool) -> Shape:
    """A dynamic dimension takes the size that another input declares for the same axis, if any does."""
    longest = max(map(len, peers))
    filled = list(shape)
    for axis, size in enumerate(shape):
        if size < 0:
            position = axis - len(shape) if from_end else axis
            same_rank = [peer[position] for peer in peers if -len(peer) <= position < len(peer)]
            own = _FROM_THE_END[(len(shape) if from_end else longest) - 1 - axis % len(_FROM_THE_END)]
            filled[axis] = next((other for other in same_rank if other > 1 and from_end), own)
    return tuple(filled)
