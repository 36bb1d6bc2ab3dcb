"""Pooling. Every kind has its own windows along each axis, and reduces them one axis at a time."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import Any

from migrate.kernels import Array, kernel
from migrate.kernels.windows import along, channels_first, in_format, resolve_pads, widened
from migrate.release import Release

Spans = list[range]
"""The windows along one axis."""

_LOWEST = -3.4028234663852886e38
"""Where Paddle's search for a maximum starts, and so what an empty window gives."""


def pool(xp: Any, x: Array, windows: Sequence[Spans], is_max: bool) -> Array:
    """The maximum or the sum of each window of [batch, channels, *space]. Windows lie inside the image."""
    nothing = x.dtype.type(_LOWEST if is_max else 0)
    for axis, spans in enumerate(windows, 2):
        if spans == [range(x.shape[axis])]:
            x = (x.max if is_max else x.sum)(axis, keepdims=True)
            continue
        steps = range(max(1, *map(len, spans)))
        x = reduce(xp.maximum if is_max else xp.add, [_element(xp, x, axis, spans, step, nothing) for step in steps])
    return x


def _element(xp: Any, x: Array, axis: int, spans: Spans, step: int, nothing: Any) -> Array:
    """One element of every window, and `nothing` for the windows that are shorter than that."""
    taken = xp.take(x, xp.asarray([span[step] if step < len(span) else 0 for span in spans]), axis)
    if short := [position for position, span in enumerate(spans) if step >= len(span)]:
        taken[(slice(None),) * axis + (xp.asarray(short),)] = nothing
    return taken


def _sliding(size: int, length: int, stride: int, pads: tuple[int, int], ceil_mode: bool) -> Spans:
    """These may reach outside the image."""
    count = int((size + sum(pads) - length + ceil_mode * (stride - 1)) / stride) + 1
    if count < 1:
        raise ValueError(f"a window of {length} does not fit in {size}")
    return [range(start, start + length) for start in range(-pads[0], count * stride - pads[0], stride)]


def _adaptive(size: int, count: int) -> Spans:
    return [range(position * size // count, -(-(position + 1) * size // count)) for position in range(count)]


def _cut(windows: Sequence[Spans], sizes: Sequence[int], margins: Sequence[int] = (0, 0, 0)) -> list[Spans]:
    """The part of each window that lies in the image, or within a margin of it."""
    axes = zip(windows, sizes, margins)
    return [[range(max(span.start, -m), min(span.stop, size + m)) for span in spans] for spans, size, m in axes]


def _windows(
    sizes: Sequence[int],
    ksize: Sequence[int],
    strides: Sequence[int],
    paddings: Sequence[int],
    algorithm: str = "EXPLICIT",
    *,
    ceil_mode: bool = False,
    global_pooling: bool = False,
    adaptive: bool = False,
) -> list[Spans]:
    if global_pooling:
        return [[range(size)] for size in sizes]
    if adaptive:
        return [_adaptive(size, count) for size, count in zip(sizes, ksize, strict=True)]
    pads = resolve_pads(paddings, algorithm, sizes, ksize, strides)
    return [_sliding(*axis, ceil_mode) for axis in zip(sizes, ksize, strides, pads, strict=True)]


def _average(xp: Any, x: Array, windows: Sequence[Spans], counted: Sequence[Spans]) -> Array:
    sums = pool(xp, widened(x), windows, is_max=False)
    lengths = [xp.asarray([span.stop - span.start for span in spans], sums.dtype) for spans in counted]
    return (sums / math.prod(along(n, axis, x.ndim) for axis, n in enumerate(lengths, 2))).astype(x.dtype, copy=False)


@kernel("pool2d", "pool3d", "pd_op.pool2d(ksize=kernel_size)", "pd_op.pool3d(ksize=kernel_size)")
def max_or_average_pool(
    xp: Any,
    x: Array,
    release: Release,
    pooling_type: str,
    ksize: list[int],
    strides: list[int],
    paddings: list[int],
    padding_algorithm: str,
    ceil_mode: bool,
    exclusive: bool,
    global_pooling: bool,
    adaptive: bool,
    data_format: str,
) -> Array:
    x = channels_first(xp, x, data_format)
    sizes, modes = x.shape[2:], {"ceil_mode": ceil_mode, "global_pooling": global_pooling, "adaptive": adaptive}
    whole = _windows(sizes, ksize, strides, paddings, padding_algorithm, **modes)
    inside = _cut(whole, sizes)
    if pooling_type == "max":
        return in_format(xp, pool(xp, x, inside, is_max=True), data_format)
    if exclusive:
        counted = inside
    elif release < (2, 0):
        counted = whole
    else:
        counted = _cut(whole, sizes, margins=[-spans[0].start for spans in whole])
    return in_format(xp, _average(xp, x, inside, counted), data_format)
