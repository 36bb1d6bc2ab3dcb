"""Ops that move the elements of an image about, and the position encoding of sequences."""

import math
from typing import Any

import numpy as np

from migrate.kernels import Array, Ragged, kernel
from migrate.kernels.windows import Pads, channels_first, in_format, overlap_add, patches, positions


@kernel("pixel_shuffle(factor=upscale_factor)", "pd_op.pixel_shuffle(factor=upscale_factor)")
def pixel_shuffle(xp: Any, x: Array, factor: int, data_format: str = "NCHW") -> Array:
    x = channels_first(xp, x, data_format)
    batch, _, height, width = x.shape
    blocks = x.reshape(batch, -1, factor, factor, height, width).transpose(0, 1, 4, 2, 5, 3)
    return in_format(xp, blocks.reshape(batch, -1, height * factor, width * factor), data_format)


@kernel("pixel_unshuffle(factor=downscale_factor)", "pd_op.pixel_unshuffle(factor=downscale_factor)")
def pixel_unshuffle(xp: Any, x: Array, factor: int, data_format: str) -> Array:
    x = channels_first(xp, x, data_format)
    batch, channels, height, width = x.shape
    blocks = x.reshape(batch, channels, height // factor, factor, width // factor, factor).transpose(0, 1, 3, 5, 2, 4)
    return in_format(xp, blocks.reshape(batch, -1, height // factor, width // factor), data_format)


@kernel(
    "channel_shuffle", "pd_op.channel_shuffle", "shuffle_channel(groups=group)", "pd_op.shuffle_channel(groups=group)"
)
def channel_shuffle(xp: Any, x: Array, groups: int, data_format: str = "NCHW") -> Array:
    x = channels_first(xp, x, data_format)
    return in_format(xp, x.reshape(len(x), groups, -1, *x.shape[2:]).swapaxes(1, 2).reshape(x.shape), data_format)


@kernel("space_to_depth")
def space_to_depth(xp: Any, x: Array, blocksize: int) -> Array:
    """Darknet's reorg layer: it moves depth to space, and then reads the memory as the opposite shape."""
    batch, channels, height, width = x.shape
    blocks = x.reshape(batch, blocksize, blocksize, -1, height, width).transpose(0, 3, 4, 1, 5, 2)
    return blocks.reshape(batch, channels * blocksize**2, height // blocksize, width // blocksize)


@kernel("temporal_shift", "pd_op.temporal_shift")
def temporal_shift(xp: Any, x: Array, seg_num: int, shift_ratio: float, data_format: str = "NCHW") -> Array:
    x = channels_first(xp, x, data_format)
    clips = x.reshape(-1, seg_num, *x.shape[1:])
    delayed, moved = (int(np.float32(parts * x.shape[1]) * np.float32(shift_ratio)) for parts in (1, 2))
    shifted = xp.zeros_like(clips)
    shifted[:, 1:, :delayed] = clips[:, :-1, :delayed]
    shifted[:, :-1, delayed:moved] = clips[:, 1:, delayed:moved]
    shifted[:, :, moved:] = clips[:, :, moved:]
    return in_format(xp, shifted.reshape(x.shape), data_format)


def _corner_pads(paddings: list[int]) -> Pads:
    top, left, bottom, right = paddings
    return [(top, bottom), (left, right)]


@kernel("unfold", "pd_op.unfold")
def unfold(
    xp: Any, x: Array, kernel_sizes: list[int], strides: list[int], paddings: list[int], dilations: list[int]
) -> Array:
    columns = patches(xp, x, kernel_sizes, strides, _corner_pads(paddings), dilations)
    return columns.reshape(len(x), x.shape[1] * math.prod(kernel_sizes), -1)


@kernel("fold", "pd_op.fold")
def fold(
    xp: Any,
    x: Array,
    output_sizes: list[int],
    kernel_sizes: list[int],
    strides: list[int],
    paddings: list[int],
    dilations: list[int],
) -> Array:
    geometry = output_sizes, kernel_sizes, strides, _corner_pads(paddings), dilations
    elements = math.prod(kernel_sizes)
    return overlap_add(xp, x.reshape(len(x), x.shape[1] // elements, elements, *positions(*geometry)), *geometry)


@kernel("add_position_encoding", "pd_op.add_position_encoding")
def add_position_encoding(xp: Any, x: Ragged, alpha: float, beta: float) -> Array:
    data, half = x.data, x.data.shape[-1] // 2
    lengths = [end - start for start, end in x.spans] if data.ndim == 2 else [data.shape[1]]
    steps = xp.concatenate([xp.arange(length) for length in lengths])
    angles = steps[:, None] / 10000 ** (xp.arange(half) / (half - 1) if half > 1 else 1)
    return (alpha * data + beta * xp.concatenate([xp.sin(angles), xp.cos(angles)], -1)).astype(data.dtype)
