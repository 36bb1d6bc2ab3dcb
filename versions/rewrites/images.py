"""What the rewrites of ops on images share: layouts, and padding."""

import struct
from collections.abc import Sequence

from migrate.rewriting import Builder, Value, tensor
from migrate.rewriting.sizes import Size, dims_of

Margins = Sequence[tuple[Size, Size]]
"""What to add before and after each spatial axis."""


def as_float32(number: float) -> float:
    """Paddle works out sizes and positions in float32, and a rounding can move them by one."""
    return struct.unpack("f", struct.pack("f", number))[0]


def is_channels_last(layout: str) -> bool:
    return layout in ("NWC", "NLC", "NHWC", "NDHWC")


def spatial_axes(x: Value, layout: str) -> range:
    return range(1, x.rank - 1) if is_channels_last(layout) else range(2, x.rank)


def channels_first(b: Builder, x: Value, layout: str) -> Value:
    return b.transpose(x, perm=[0, x.rank - 1, *range(1, x.rank - 1)]) if is_channels_last(layout) else x


def in_layout(b: Builder, x: Value, layout: str) -> Value:
    """Undoes `channels_first`."""
    return b.transpose(x, perm=[0, *range(2, x.rank), 1]) if is_channels_last(layout) else x


def resized(x: Value, axes: Sequence[int], sizes: Sequence[Size]) -> Value:
    """The type of `x` with other sizes along some axes."""
    changed = {axis: size if isinstance(size, int) else -1 for axis, size in zip(axes, sizes, strict=True)}
    return tensor(x.dtype, *(changed.get(axis, size) for axis, size in enumerate(x.shape)))


def pairs(paddings: Sequence[int], count: int) -> list[tuple[int, int]]:
    """An op's `paddings` holds either one amount for each of its axes, or two."""
    return list(zip(paddings, paddings) if len(paddings) == count else zip(paddings[::2], paddings[1::2]))


def padded(b: Builder, x: Value, margins: Margins, layout: str, value: float = 0.0, mode: str = "constant") -> Value:
    """An image or a volume. pad3d serves both: to it, an image is a volume of depth 1."""
    if all(margin == (0, 0) for margin in margins):
        return x
    axes = spatial_axes(x, layout)
    if x.rank == 4:
        return b.squeeze(padded(b, b.unsqueeze(x, [axes[0]]), [(0, 0), *margins], layout, value, mode), [axes[0]])
    sizes = [
        x.shape[axis] + before + after
        if x.shape[axis] >= 0 and isinstance(before, int) and isinstance(after, int)
        else -1
        for axis, (before, after) in zip(axes, margins)
    ]
    amounts = [amount for margin in reversed(margins) for amount in margin]
    layout = "NDHWC" if is_channels_last(layout) else "NCDHW"
    return b.pad3d(x, amounts, mode=mode, pad_value=value, data_format=layout, like=resized(x, axes, sizes))


def extended(b: Builder, x: Value, axis: int, size: Size, value: float = 0.0) -> Value:
    """`x` with one axis filled up at its end, to a size that is at least its own."""
    if isinstance(size, int) and x.shape[axis] >= 0:
        amounts = [size - x.shape[axis] if at == 2 * axis + 1 else 0 for at in range(2 * x.rank)]
        return b.pad(x, value, paddings=amounts) if any(amounts) else x
    # Older releases have no empty tensors, so add too much and cut it off.
    filler = b.full([size if at == axis else own for at, own in enumerate(dims_of(b, x))], value, x.dtype)
    return b.slice(b.concat([x, filler], axis), [0], [size], axes=[axis], like=resized(x, [axis], [size]))
