"""Resizing of every kind, since the kinds differ only in their taps."""

import math
from collections.abc import Sequence
from typing import Any

from migrate.kernels import Array
from migrate.kernels.interpolation import Taps

from .launch import CudaKernel, handwritten, table

_resample_axis = CudaKernel("interpolation.cu", "resample_axis")


@handwritten
def resample(xp: Any, x: Array, taps: Sequence[Taps]) -> Array:
    if not _resample_axis.takes(x):
        return NotImplemented
    for axis, (indices, weights) in reversed(list(enumerate(taps, 2))):
        (neighbours, count), size, inner = indices.shape, x.shape[axis], x.shape[axis + 1 :]
        out = xp.empty((*x.shape[:axis], count, *inner), x.dtype)
        factors = xp.ones(count, x.dtype) if weights is None else xp.asarray(weights, x.dtype)
        _resample_axis(xp, out.size, x, out, table(xp, indices), factors, neighbours, size, count, math.prod(inner))
        x = out
    return x
