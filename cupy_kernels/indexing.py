"""Scattering. CuPy's own keeps any of several writes to one place, and cannot multiply."""

from typing import Any

from migrate.kernels import Array

from .launch import FLOATS, CudaKernel, handwritten

_update_at = CudaKernel("indexing.cu", "update_at", ("int32", "int64", *FLOATS))
_COMBINES = ("assign", "add", "multiply", "maximum", "minimum")


@handwritten
def update_at(xp: Any, result: Array, index: Any, values: Any, combine: str) -> Any:
    if not _update_at.takes(result) or not result.flags.c_contiguous:
        return NotImplemented
    places = xp.arange(result.size, dtype="int64").reshape(result.shape)[index]
    spread = xp.empty(places.shape, result.dtype)
    spread[...] = values
    order = xp.argsort(places.ravel(), kind="stable")
    _update_at(xp, order.size, spread, result, places, order, _COMBINES.index(combine))
    return result
