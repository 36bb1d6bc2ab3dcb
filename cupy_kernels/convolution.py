"""Convolutions. Depthwise ones are direct; the others are cuBLAS products with `patches` or into `overlap_add`."""

import math
from collections.abc import Sequence
from typing import Any

from migrate.kernels import Array
from migrate.kernels.windows import Pads, positions

from .launch import CudaKernel, handwritten, table

_patches = CudaKernel("convolution.cu", "patches")
_depthwise = CudaKernel("convolution.cu", "depthwise")
_overlap_add = CudaKernel("convolution.cu", "overlap_add")


@handwritten
def patches(
    xp: Any, x: Array, window: Sequence[int], strides: Sequence[int], pads: Pads, dilations: Sequence[int]
) -> Array:
    if not _patches.takes(x) or math.prod(window) == 1:  # the patches of a single element are a view
        return NotImplemented
    counts = positions(x.shape[2:], window, strides, pads, dilations)
    columns = xp.empty((*x.shape[:2], math.prod(window), *counts), x.dtype)
    geometry = _geometry(xp, x.shape[2:], counts, window, strides, pads, dilations)
    _patches(xp, columns.size // math.prod(window), x, columns, geometry)
    return columns


@handwritten
def convolve(
    xp: Any, x: Array, w: Array, strides: Sequence[int], pads: Pads, dilations: Sequence[int], groups: int
) -> Array:
    is_depthwise = w.shape[1] == 1 and x.shape[1] == groups and len(w) % groups == 0
    if not is_depthwise or not _depthwise.takes(x, w):
        return NotImplemented
    counts = positions(x.shape[2:], w.shape[2:], strides, pads, dilations)
    out = xp.empty((len(x), len(w), *counts), x.dtype)
    geometry = _geometry(xp, x.shape[2:], counts, w.shape[2:], strides, pads, dilations)
    _depthwise(xp, out.size, x, w, out, geometry, len(w), len(w) // groups)
    return out


@handwritten
def overlap_add(
    xp: Any,
    columns: Array,
    sizes: Sequence[int],
    window: Sequence[int],
    strides: Sequence[int],
    pads: Pads,
    dilations: Sequence[int],
) -> Array:
    if not _overlap_add.takes(columns) or columns.shape[2] != math.prod(window):
        return NotImplemented
    out = xp.empty((*columns.shape[:2], *sizes), columns.dtype)
    _overlap_add(xp, out.size, columns, out, _geometry(xp, sizes, columns.shape[3:], window, strides, pads, dilations))
    return out


def _geometry(
    xp: Any,
    sizes: Sequence[int],
    counts: Sequence[int],
    window: Sequence[int],
    strides: Sequence[int],
    pads: Pads,
    dilations: Sequence[int],
) -> Array:
    """One `Window`. Images with fewer than three axes get leading ones of a single cell."""
    axes = list(zip(sizes, counts, window, strides, (before for before, _ in pads), dilations, strict=True))
    return table(xp, [[(1, 1, 1, 1, 0, 1)] * (3 - len(axes)) + axes])
