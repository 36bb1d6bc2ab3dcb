"""RoI ops. `roi_align`, `psroi_pool` and `prroi_pool` differ only in the weights that they give `weigh_bins`."""

from typing import Any

from migrate.kernels import Array

from .launch import CudaKernel, handwritten, table

_weigh_bins = CudaKernel("regions.cu", "weigh_bins")
_largest_in_bins = CudaKernel("regions.cu", "largest_in_bins")


@handwritten
def weigh_bins(xp: Any, x: Array, images: list[int], down: Array, across: Array) -> Array:
    if not _weigh_bins.takes(x, down, across):
        return NotImplemented
    out = xp.empty((len(images), x.shape[1], down.shape[1], across.shape[1]), x.dtype)
    _weigh_bins(xp, out.size, x, out, table(xp, images), down, across, _grid(xp, x, out))
    return out


@handwritten
def largest_in_bins(xp: Any, x: Array, rois: Array, images: list[int], bins: tuple[int, int]) -> Any:
    if not _largest_in_bins.takes(x, rois) or rois.shape != (len(images), 4):
        return NotImplemented
    out = xp.empty((len(images), x.shape[1], *bins), x.dtype)
    places = xp.empty(out.shape, "int64")
    _largest_in_bins(xp, out.size, x, out, places, table(xp, images), rois, _grid(xp, x, out))
    return out, places


def _grid(xp: Any, x: Array, out: Array) -> Array:
    return table(xp, [(*x.shape[1:], *out.shape[2:])])
