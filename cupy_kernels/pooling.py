"""Pooling of every kind, since the kinds differ only in their windows."""

from collections.abc import Sequence
from typing import Any

from migrate.kernels import Array
from migrate.kernels.pooling import Spans

from .launch import CudaKernel, handwritten, table

_pool = CudaKernel("pooling.cu", "pool")


@handwritten
def pool(xp: Any, x: Array, windows: Sequence[Spans], is_max: bool) -> Array:
    if not _pool.takes(x):
        return NotImplemented
    out = xp.empty((*x.shape[:2], *map(len, windows)), x.dtype)
    missing = 3 - len(windows)
    axes, sizes = [[range(1)]] * missing + list(windows), (1,) * missing + x.shape[2:]
    tables = [table(xp, [(span.start, span.stop) for span in spans]) for spans in axes]
    _pool(xp, out.size, x, out, int(is_max), *tables, *map(len, axes), *sizes)
    return out
