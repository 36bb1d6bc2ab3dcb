"""Pooling. Every kind has its own windows along each axis, and reduces them one axis at a time."""

import itertools
import math
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from migrate.kernels import Array, NoKernel, kernel
from migrate.kernels.domains import Draw, positive
from migrate.kernels.replaceable import replaceable
from migrate.kernels.windows import along, channels_first, in_format, resolve_pads, widened
from migrate.release import Release

Spans = list[range]
"""The windows along one axis."""

_LOWEST = -3.4028234663852886e38
"""Where Paddle's search for a maximum starts, and so what an empty window gives."""


@replaceable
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
    if adaptive and pooling_type == "max":
        raise NoKernel("what adaptive max pooling gives here depends on the device")
    x = channels_first(xp, x, data_format)
    sizes = x.shape[2:]
    modes: dict[str, Any] = {"ceil_mode": ceil_mode, "global_pooling": global_pooling, "adaptive": adaptive}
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


def _max_with_index(xp: Any, x: Array, windows: Sequence[Spans]) -> tuple[Array, Array]:
    """The index is that of the first maximum, counted within one channel, and -1 for an empty window."""
    index = xp.broadcast_to(xp.arange(math.prod(x.shape[2:]), dtype="int32").reshape(x.shape[2:]), x.shape)
    for axis, spans in reversed(list(enumerate(windows, 2))):
        steps = range(max(1, *map(len, spans)))
        values = xp.stack([_element(xp, x, axis, spans, step, _LOWEST) for step in steps])
        places = xp.stack([_element(xp, index, axis, spans, step, -1) for step in steps])
        x, index = values.max(0), xp.take_along_axis(places, values.argmax(0)[None], 0)[0]
    return x, index


@kernel(
    *(f"{dialect}max_pool{rank}d_with_index(ksize=ksize|kernel_size)" for dialect in ("", "pd_op.") for rank in "23")
)
def max_pool_with_index(
    xp: Any,
    x: Array,
    ksize: list[int],
    strides: list[int],
    paddings: list[int],
    global_pooling: bool,
    adaptive: bool,
    ceil_mode: bool = False,
) -> tuple[Array, Array]:
    sizes, modes = x.shape[2:], {"ceil_mode": ceil_mode, "global_pooling": global_pooling, "adaptive": adaptive}
    return _max_with_index(xp, x, _cut(_windows(sizes, ksize, strides, paddings, "EXPLICIT", **modes), sizes))


@kernel(
    "lp_pool2d", "pd_op.lp_pool2d", ignoring="exclusive pooling_type global_pooling adaptive", domain={"x": positive}
)
def lp_pool(
    xp: Any,
    x: Array,
    norm_type: float,
    kernel_size: list[int],
    strides: list[int],
    paddings: list[int],
    padding_algorithm: str,
    ceil_mode: bool,
    data_format: str,
) -> Array:
    x = channels_first(xp, x, data_format)
    windows = _cut(
        _windows(x.shape[2:], kernel_size, strides, paddings, padding_algorithm, ceil_mode=ceil_mode), x.shape[2:]
    )
    if norm_type == math.inf:
        return in_format(xp, pool(xp, x, windows, is_max=True), data_format)
    return in_format(xp, pool(xp, x**norm_type, windows, is_max=False) ** (1 / norm_type), data_format)


def _fractional(size: int, count: int, length: int, phase: Any) -> Spans:
    """With a length, windows may overlap. Without one, each ends where the next starts."""
    pitch = np.float32(size - length) / np.float32(count - (length > 0))
    if not length:
        least = size // count
        phase *= min((least + 2) / pitch - 1, (size + 1 - least) / pitch - (count - 1))
    edges = [int((position + phase) * pitch) - int(phase * pitch) for position in range(count + 1)]
    return [range(start, start + length if length else end) for start, end in itertools.pairwise(edges)]


@kernel(
    *(f"{dialect}fractional_max_pool{rank}d" for dialect in ("", "pd_op.") for rank in "23"), ignoring="return_mask"
)
def fractional_max_pool(
    xp: Any, x: Array, output_size: list[int], kernel_size: list[int], random_u: float
) -> tuple[Array, Array]:
    if not random_u:
        raise NoKernel("its windows are drawn at random")
    axes = zip(x.shape[2:], output_size, kernel_size, strict=True)
    return _max_with_index(xp, x, _cut([_fractional(*axis, np.float32(random_u)) for axis in axes], x.shape[2:]))


@kernel("spp")
def spatial_pyramid_pool(xp: Any, x: Array, pyramid_height: int, pooling_type: str) -> Array:
    def bins(size: int, count: int) -> Spans:
        length = math.ceil(size / count)
        first = -((length * count - size + 1) // 2)
        return [range(start, start + length) for start in range(first, first + count * length, length)]

    levels = [_cut([bins(size, 2**level) for size in x.shape[2:]], x.shape[2:]) for level in range(pyramid_height)]
    pooled = [pool(xp, x, spans, True) if pooling_type == "max" else _average(xp, x, spans, spans) for spans in levels]
    return xp.concatenate([level.reshape(len(x), -1) for level in pooled], 1)


def _unpooled_sizes(x: Array, ksize: list[int], strides: list[int], paddings: list[int], given: Any) -> list[int]:
    if given and any(given):
        return given[2 - x.ndim :]
    return [(n - 1) * s - 2 * p + k for n, k, s, p in zip(x.shape[2:], ksize, strides, paddings, strict=True)]


def _distinct_places(draw: Draw) -> Any:
    x = draw["x"]
    area = math.prod(_unpooled_sizes(x, draw["ksize"], draw["strides"], draw["paddings"], draw["output_size"]))
    return draw.rng.random((*x.shape[:2], area)).argsort()[..., : x[0, 0].size].reshape(x.shape)


@kernel(
    *("unpool", "unpool3d", "pd_op.unpool(paddings=padding)", "pd_op.unpool3d"),
    ignoring="unpooling_type data_format",
    domain={"output_size": lambda draw: [2 * size + 1 for size in draw["x"].shape[2:]], "indices": _distinct_places},
)
def unpool(
    xp: Any,
    x: Array,
    indices: Array,
    ksize: list[int],
    strides: list[int],
    paddings: list[int],
    output_size: list[int] | None,
) -> Array:
    sizes, planes = _unpooled_sizes(x, ksize, strides, paddings, output_size), math.prod(x.shape[:2])
    out = xp.zeros((planes, math.prod(sizes)), x.dtype)
    out[xp.arange(planes)[:, None], indices.reshape(planes, -1)] = x.reshape(planes, -1)
    return out.reshape(*x.shape[:2], *sizes)
