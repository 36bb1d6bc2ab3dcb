"""Greedy non-maximum suppression, of boxes at a fixed threshold."""

from typing import Any

from migrate.kernels import Array

from .launch import CudaKernel, handwritten

_mark_overlaps = CudaKernel("suppression.cu", "mark_overlaps")
_sweep = CudaKernel("suppression.cu", "sweep", ("uint64",))
_MOST_BOXES = 1 << 16
"""There is a bit for each pair, which makes 512 MiB."""


@handwritten
def suppress(xp: Any, boxes: Array, threshold: float, extra: int, eta: float = 1.0, limit: int = -1) -> Array:
    count, words = len(boxes), -(-len(boxes) // 64)
    if not _mark_overlaps.takes(boxes) or boxes.shape[1:] != (4,) or eta < 1 or not 0 < count <= _MOST_BOXES:
        return NotImplemented
    marks, is_kept = xp.empty((count, words), "uint64"), xp.zeros(count, "bool")
    _mark_overlaps(xp, marks.size, boxes, marks, count, words, float(threshold), extra)
    _sweep(xp, 1, marks, xp.zeros(words, "uint64"), is_kept, count, words, limit)
    return xp.flatnonzero(is_kept)
