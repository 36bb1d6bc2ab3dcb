"""Padding ops that a target lacks."""

from migrate.rewriting import Blocked, Builder, Ints, Value, rewrite, stand_in, tensor
from migrate.rewriting.sizes import FAR, as_tensor, entries

from .images import extended, is_channels_last, padded, resized, spatial_axes


@stand_in("pad2d")
def pad2d_as_pad3d(b: Builder, x: Value, *, paddings: Ints, mode: str, pad_value: float, data_format: str) -> Value:
    """pad3d does the same to a volume of depth 1."""
    top, bottom, left, right = entries(b, paddings)
    return padded(b, x, [(top, bottom), (left, right)], data_format, pad_value, mode.replace("edge", "replicate"))


@stand_in("pad_constant_like")
def pad_to_shape(b: Builder, x: Value, y: Value, *, pad_value: float) -> Value:
    """Each axis is filled up to the other tensor's size."""
    for axis in range(x.rank):
        y = extended(b, y, axis, b.dim(x, axis), pad_value)
    return y


@stand_in("pad3d")
def pad3d_from_older_ops(b: Builder, x: Value, *, paddings: Ints, mode: str, value: float, data_format: str) -> Value:
    """pad2d pads a volume of depth 1. Any other is joined with its borders, axis by axis."""
    left, right, top, bottom, front, back = amounts = entries(b, paddings)
    axes, fixed = spatial_axes(x, data_format), [amount for amount in amounts if isinstance(amount, int)]
    is_image = x.shape[axes[0]] == 1 and (front, back) == (0, 0)
    if is_image and mode != "circular" and b.target.has("pad2d"):
        sides = [top, bottom, left, right]
        at_run_time = len(fixed) < len(amounts)
        image = b.desc(
            "pad2d",
            X=b.squeeze(x, [axes[0]]),
            Paddings=b.concat([as_tensor(b, side) for side in sides], 0) if at_run_time else None,
            paddings=[0] * 4 if at_run_time else sides,
            mode=mode.replace("replicate", "edge"),
            pad_value=value,
            data_format="NHWC" if is_channels_last(data_format) else "NCHW",
            like=b.op.output().copy(dims=tuple(n for axis, n in enumerate(b.op.output().shape) if axis != axes[0])),
        )
        return b.unsqueeze(image, [axes[0]])
    if len(fixed) < len(amounts) or min(fixed) < 0:
        raise Blocked(f"its amounts are negative or computed at run time, which {b.target.title} cannot express")
    margins = dict(zip(reversed(axes), zip(fixed[::2], fixed[1::2])))
    if mode == "constant":
        return b.pad(x, value, paddings=[amount for axis in range(x.rank) for amount in margins.get(axis, (0, 0))])
    for axis, (before, after) in margins.items():
        x = _with_borders(b, x, axis, before, after, mode)
    return x


def _with_borders(b: Builder, x: Value, axis: int, before: int, after: int, mode: str) -> Value:
    """Layers are counted from the nearer end, so that the axis may have any size."""
    leading, trailing = {
        "replicate": ([0] * before, [-1] * after),
        "reflect": ([*range(before, 0, -1)], [*range(-2, -2 - after, -1)]),
        "circular": ([*range(-before, 0)], [*range(after)]),
    }[mode]
    layer = resized(x, [axis], [1])
    layers = {at: b.slice(x, [at], [at + 1 or FAR], axes=[axis], like=layer) for at in sorted({*leading, *trailing})}
    return b.concat([*map(layers.get, leading), x, *map(layers.get, trailing)], axis) if layers else x


@rewrite(when=lambda op: op.input("x").dtype == "float32")
def pad_without_onednn(b: Builder, x: Value) -> Value:
    return b.cast(b.again(x=b.cast(x, "float64"), like=tensor("float64", *b.op.output().shape)), "float32")
