"""`c_split`, `c_concat` and the reductions across ranks."""

from typing import Any

from migrate.kernels import Array
from migrate.kernels.collectives import REDUCTIONS

from .launch import FLOATS, CudaKernel, handwritten

_DTYPES = ("bool", "int8", "uint8", "int32", "int64", *FLOATS)
_split = CudaKernel("collectives.cu", "split_last_axis", _DTYPES)
_concat = CudaKernel("collectives.cu", "concat_last_axis", _DTYPES)
_reduce = CudaKernel("collectives.cu", "reduce_ranks", _DTYPES)


@handwritten
def split_last_axis(xp: Any, x: Array, rank: int, nranks: int) -> Array:
    if not _split.takes(x):
        return NotImplemented
    out = xp.empty((*x.shape[:-1], x.shape[-1] // nranks), x.dtype)
    _split(xp, out.size, x, out, rank, nranks, out.shape[-1])
    return out


@handwritten
def concat_last_axis(xp: Any, stacked: Array) -> Array:
    if not _concat.takes(stacked):
        return NotImplemented
    ranks, *leading, width = stacked.shape
    out = xp.empty((*leading, ranks * width), stacked.dtype)
    _concat(xp, out.size, stacked, out, ranks, width)
    return out


@handwritten
def reduce_ranks(xp: Any, stacked: Array, reduction: str) -> Array:
    if not _reduce.takes(stacked):
        return NotImplemented
    out = xp.empty(stacked.shape[1:], stacked.dtype)
    _reduce(xp, out.size, stacked, out, len(stacked), REDUCTIONS.index(reduction))
    return out
