"""Ops that slide a window along sequences, or make sequences of an image's windows."""

from typing import Any

import numpy as np

from migrate.kernels import Array, Ragged, kernel
from migrate.kernels.domains import Draw
from migrate.kernels.sequences import joined, split


def _with_context(xp: Any, x: Ragged, start: int, length: int, padding: Array | None = None) -> Array:
    """For each row, `length` rows of its sequence from `start` rows away, as [row, place, column]."""
    before, after = max(0, -start), max(0, start + length - 1)
    if padding is None:
        padding = xp.zeros((before + after, x.data.shape[1]), x.data.dtype)

    def windows(rows: Array) -> Array:
        filled = xp.concatenate([padding[:before], rows, padding[before:]])
        return xp.stack([filled[before + start + place :][: len(rows)] for place in range(length)], 1)

    return xp.concatenate(list(map(windows, split(x))))


def _filter_for_context(draw: Draw) -> Any:
    return np.resize(draw.value, (draw["context_length"] * draw["x"].data.shape[1], draw.shape[1]))


@kernel("sequence_conv", "pd_op.sequence_conv", domain={"filter": _filter_for_context})
def sequence_conv(
    xp: Any,
    x: Ragged,
    padding_data: Array | None,
    filter: Array,
    context_length: int,
    context_start: int,
    context_stride: int,
    padding_trainable: bool = False,
) -> Ragged:
    if context_stride != 1:
        raise ValueError("the only stride is 1")
    windows = _with_context(xp, x, context_start, context_length, padding_data if padding_trainable else None)
    return Ragged(windows.reshape(len(windows), -1) @ filter, x.lod)


@kernel("fusion_seqconv_eltadd_relu", "pd_op.fusion_seqconv_eltadd_relu", domain={"filter": _filter_for_context})
def fusion_seqconv_eltadd_relu(
    xp: Any, x: Ragged, filter: Array, bias: Array, context_length: int, context_start: int, context_stride: int
) -> Ragged:
    convolved = sequence_conv(xp, x, None, filter, context_length, context_start, context_stride).data
    return Ragged(xp.maximum(convolved + bias.ravel(), 0), x.lod)


@kernel("row_conv", "pd_op.row_conv")
def row_conv(xp: Any, x: Ragged, filter: Array) -> Ragged:
    is_padded = x.data.ndim == 3
    windows = _with_context(xp, joined(xp, list(x.data)) if is_padded else x, 0, len(filter))
    return Ragged((windows * filter).sum(1).reshape(x.data.shape), () if is_padded else x.lod)


def _real_sizes(draw: Draw) -> Any:
    count, _, *size = draw["x"].shape
    return draw.rng.integers(draw["kernels"], np.add(size, 1), (count, 2)) * draw["out_stride"]


@kernel("im2sequence", "pd_op.im2sequence", domain={"y": _real_sizes})
def im2sequence(
    xp: Any,
    x: Array,
    y: Array | None,
    kernels: list[int],
    strides: list[int],
    paddings: list[int],
    out_stride: list[int],
) -> Ragged:
    top, left, bottom, right = paddings

    def patches(image: Array, height: int, width: int) -> Array:
        tops = xp.arange(0, height + top + bottom - kernels[0] + 1, strides[0])
        lefts = xp.arange(0, width + left + right - kernels[1] + 1, strides[1])
        rows = tops[:, None, None, None] + xp.arange(kernels[0])[:, None]
        columns = lefts[:, None, None] + xp.arange(kernels[1])
        return image[:, rows, columns].transpose(1, 2, 0, 3, 4).reshape(len(tops) * len(lefts), -1)

    sizes = [x.shape[2:]] * len(x)
    if y is not None and len(x) > 1:
        sizes = [[-(-int(size) // step) for size, step in zip(real, out_stride)] for real in y.tolist()]
    images = xp.pad(x, [(0, 0), (0, 0), (top, bottom), (left, right)])
    return joined(xp, [patches(image, *size) for image, size in zip(images, sizes, strict=True)])
