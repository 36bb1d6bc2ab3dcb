"""The geometry that ops with a sliding window share. Tensors here are [batch, channels, *space]."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

from migrate.kernels import Array
from migrate.kernels.replaceable import replaceable

Pads = list[tuple[int, int]]
"""Before and after, for each spatial axis."""


def is_channels_last(data_format: str) -> bool:
    return data_format.upper() in ("NWC", "NLC", "NHWC", "NDHWC")


def channels_first(xp: Any, x: Array, data_format: str) -> Array:
    return xp.moveaxis(x, -1, 1) if is_channels_last(data_format) else x


def in_format(xp: Any, x: Array, data_format: str) -> Array:
    """Undoes `channels_first`."""
    return xp.moveaxis(x, 1, -1) if is_channels_last(data_format) else x


def along(vector: Array, axis: int, rank: int) -> Array:
    """A vector, shaped to broadcast along one axis."""
    return vector.reshape(-1, *[1] * (rank - 1 - axis % rank))


def widened(x: Array) -> Array:
    """Paddle accumulates half precision in single."""
    return x.astype("float32") if x.dtype == "float16" else x


def resolve_pads(
    paddings: Sequence[int], algorithm: str, sizes: Sequence[int], window: Sequence[int], strides: Sequence[int]
) -> Pads:
    if algorithm == "VALID":
        return [(0, 0)] * len(sizes)
    if algorithm == "SAME":
        totals = [max((math.ceil(n / s) - 1) * s + k - n, 0) for n, k, s in zip(sizes, window, strides, strict=True)]
        return [(total // 2, total - total // 2) for total in totals]
    if len(paddings) == len(sizes):
        return [(pad, pad) for pad in paddings]
    return list(zip(paddings[::2], paddings[1::2], strict=True))


def positions(
    sizes: Sequence[int], window: Sequence[int], strides: Sequence[int], pads: Pads, dilations: Sequence[int]
) -> list[int]:
    """How many times the window fits along each axis."""
    axes = zip(sizes, window, strides, pads, dilations, strict=True)
    counts = [int((n + sum(pad) - d * (k - 1) - 1) / s) + 1 for n, k, s, pad, d in axes]
    if min(counts) < 1:
        raise ValueError(f"a window of {list(window)} does not fit in {list(sizes)}")
    return counts


@replaceable
def patches(
    xp: Any, x: Array, window: Sequence[int], strides: Sequence[int], pads: Pads, dilations: Sequence[int]
) -> Array:
    """What each element of the window sees at each position: [batch, channels, elements, *positions]."""
    counts = positions(x.shape[2:], window, strides, pads, dilations)
    if math.prod(window) == 1 and not any(map(any, pads)):
        return x[(..., None, *(slice(None, None, stride) for stride in strides))]
    columns = xp.zeros((*x.shape[:2], math.prod(window), *counts), x.dtype)
    for column, image in _overlaps(x.shape[2:], counts, window, strides, pads, dilations):
        columns[column] = x[image]
    return columns


@replaceable
def overlap_add(
    xp: Any,
    columns: Array,
    sizes: Sequence[int],
    window: Sequence[int],
    strides: Sequence[int],
    pads: Pads,
    dilations: Sequence[int],
) -> Array:
    """The transpose of `patches`: sums them back into an image of these sizes."""
    result = xp.zeros((*columns.shape[:2], *sizes), columns.dtype)
    for column, image in _overlaps(sizes, columns.shape[3:], window, strides, pads, dilations):
        result[image] += columns[column]
    return result


def _overlaps(
    sizes: Sequence[int],
    counts: Sequence[int],
    window: Sequence[int],
    strides: Sequence[int],
    pads: Pads,
    dilations: Sequence[int],
) -> Iterator[tuple[tuple[Any, ...], tuple[Any, ...]]]:
    """For each element of the window, the positions at which it lies inside the image, and where it then lies."""
    per_axis = [
        [_inside(size, count, stride, element * dilation - pad) for element in range(length)]
        for size, count, length, stride, (pad, _), dilation in zip(sizes, counts, window, strides, pads, dilations)
    ]
    for element, pairs in enumerate(itertools.product(*per_axis)):
        columns, image = zip(*pairs)
        yield (..., element, *columns), (..., *image)


def _inside(size: int, count: int, stride: int, offset: int) -> tuple[slice, slice]:
    first = max(0, -(offset // stride))
    end = max(first, min(count, -((offset - size) // stride)))
    return slice(first, end), slice(first * stride + offset, end * stride + offset, stride)
