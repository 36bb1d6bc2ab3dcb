"""The shapes on which an op is tried, in the order in which to try them."""

import math
from collections.abc import Collection, Iterator, Sequence

from migrate.graph import Shape
from migrate.kernels import NoKernel

LARGEST_TENSOR = 1 << 27
"""Elements. No tensor is made up for a shape that a file claims, if it has more."""
_SMALL = 600
"""An op whose inputs have no more elements than this is run at its declared size."""
_DYNAMIC = (7, 6, 3, 2, 5, 4, 2, 3, 2)
"""For dynamic dimensions, from the last axis on."""
_MOST_RELATED = 32
_SHRUNK = (9, 10, 11, 12, 13, 14)


def check_size(shape: Sequence[int]) -> None:
    if abs(math.prod(shape)) > LARGEST_TENSOR:
        raise NoKernel(f"a tensor of shape {list(shape)} is too large to be tried")


def smaller_sizes(shapes: Sequence[Shape], protected: Collection[int]) -> dict[int, int]:
    """A small size for each large one, so that equal dimensions stay equal."""
    smaller: dict[int, int] = {}
    if sum(math.prod(size if size >= 0 else 5 for size in shape) for shape in shapes) > _SMALL:
        spare = [size for size in _SHRUNK if size not in protected] or [_SHRUNK[-1]]
        for size in (size for shape in shapes for size in shape):
            if size > _SHRUNK[-1] and size not in protected:
                smaller.setdefault(size, spare[len(smaller) % len(spare)])
    return smaller


def related_sizes(shapes: Sequence[Shape], mentioned: Collection[int], protected: Collection[int]) -> dict[int, int]:
    """Like `smaller_sizes`, but a size that is a product or a small multiple of others stays one."""
    sizes = sorted({*mentioned, *(size for shape in shapes for size in shape)} - {-1, 0})[:_MOST_RELATED]
    runs = [shape[start:] for shape in shapes for start in range(len(shape) - 1)]
    smaller: dict[int, int] = {}
    for size in (size for size in sizes if size > _SHRUNK[-1] and size not in protected):
        pairs = [(size // other, other) for other in reversed(sizes) if 1 < other < size and size % other == 0]
        options = [*runs, *(pair for pair in pairs if pair[0] in sizes), *(pair for pair in pairs if pair[0] <= 4)]
        factors = next((f for f in options if math.prod(f) == size and size not in f), None)
        fresh = _SHRUNK[len(smaller) % len(_SHRUNK)]
        smaller[size] = math.prod(smaller.get(factor, factor) for factor in factors) if factors else fresh
    return smaller


def trials(shapes: Sequence[Shape], outputs: Sequence[Shape]) -> Iterator[list[Shape]]:
    """Dynamic dimensions get distinct sizes above 1 where the op allows it, and equal ones where it does not."""
    seen = []
    for filled in _fillings(shapes, outputs):
        if filled not in seen:
            seen.append(filled)
            yield filled


def _fillings(shapes: Sequence[Shape], outputs: Sequence[Shape]) -> Iterator[list[Shape]]:
    for peers in ((), shapes):
        for rank in (None, max(map(len, shapes), default=0)):
            yield [_filled(shape, rank or len(shape), peers) for shape in shapes]
    static = dict.fromkeys(size for shape in (*shapes, *outputs) for size in shape if 1 < size <= 512)
    for batch, other in [(4, 4), (2, 12), *((size, size) for size in static), (2, 32), (1, 1)]:
        yield [tuple(size if size >= 0 else other if axis else batch for axis, size in enumerate(s)) for s in shapes]


def _filled(shape: Shape, rank: int, peers: Sequence[Shape]) -> Shape:
    """The shape stands at the start of `rank` axes. A dynamic dimension takes the size that a peer declares for it."""
    filled = list(shape)
    for axis, size in enumerate(shape):
        if size < 0:
            back = rank - axis
            declared = (peer[-back] for peer in peers if back <= len(peer) and peer[-back] > 1)
            filled[axis] = next(declared, _DYNAMIC[(back - 1) % len(_DYNAMIC)])
    return tuple(filled)
