"""Ops that move the elements of an image about."""

import math

from migrate.rewriting import Builder, Value, rewrite, stand_in, tensor
from migrate.rewriting.sizes import Size, dims_of, product

from .images import channels_first, in_layout, is_channels_last


def _part(b: Builder, size: Size, parts: int) -> Size:
    return size // parts if isinstance(size, int) else b.floor_divide(size, parts)


@rewrite(when=lambda op: is_channels_last(op.attr("data_format")))
def with_channels_first(b: Builder, x: Value, *, data_format: str) -> Value:
    batch, *space, channels = b.op.output().shape
    like = tensor(x.dtype, batch, channels, *space)
    return in_layout(b, b.again(x=channels_first(b, x, data_format), data_format="NCHW", like=like), data_format)


@stand_in("channel_shuffle")
def shuffle_channel(b: Builder, x: Value, *, groups: int, data_format: str) -> Value:
    """`shuffle_channel` does the same, with the channels first."""
    x = channels_first(b, x, data_format)
    return in_layout(b, b.shuffle_channel(x, groups, like=x), data_format)


@stand_in("pixel_unshuffle")
def unshuffle_by_transposing(b: Builder, x: Value, *, downscale_factor: int, data_format: str) -> Value:
    """The place of a pixel within its block becomes part of its channel."""
    x, factor = channels_first(b, x, data_format), downscale_factor
    _, _, height, width = dims_of(b, x)
    blocks = b.reshape(x, [0, 0, _part(b, height, factor), factor, _part(b, width, factor), factor])
    return in_layout(b, b.flatten(b.transpose(blocks, perm=[0, 1, 3, 5, 2, 4]), 1, 3), data_format)


@stand_in("space_to_depth")
def reorganize_by_transposing(b: Builder, x: Value, *, blocksize: int) -> Value:
    """It is Darknet's reorg layer: a transposition between two reshapes."""
    _, channels, height, width = dims_of(b, x)
    blocks = b.reshape(x, [0, blocksize, blocksize, _part(b, channels, blocksize**2), height, width])
    sizes = [product(b, [channels, blocksize**2]), _part(b, height, blocksize), _part(b, width, blocksize)]
    return b.reshape(b.transpose(blocks, perm=[0, 3, 4, 1, 5, 2]), [0, *sizes])


@stand_in("fold")
def fold_as_transposed_convolution(
    b: Builder,
    x: Value,
    *,
    output_sizes: list[int],
    kernel_sizes: list[int],
    strides: list[int],
    paddings: list[int],
    dilations: list[int],
) -> Value:
    """A transposed convolution whose filters each hold a single 1 sums the patches in the same way."""
    top, left, bottom, right = paddings
    axes = zip(output_sizes, (top + bottom, left + right), kernel_sizes, strides, dilations)
    counts = [(size + pads - spacing * (length - 1) - 1) // stride + 1 for size, pads, length, stride, spacing in axes]
    area = math.prod(kernel_sizes)
    ones = [float(row == column) for row in range(area) for column in range(area)]
    planes = b.conv2d_transpose(
        b.reshape(x, [-1, area, *counts]),
        b.constant(ones, x.dtype, [area, 1, *kernel_sizes]),
        output_sizes,
        strides=strides,
        paddings=[top, bottom, left, right],
        dilations=dilations,
        like=tensor(x.dtype, -1, 1, *output_sizes),
    )
    return b.reshape(planes, [-1, _part(b, b.dim(x, 1), area), *output_sizes])
