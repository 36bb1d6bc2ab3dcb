"""Padding ops that a target lacks."""

from migrate.rewriting import Builder, Ints, Value, stand_in, tensor


def _grown(x: Value, first_axis: int, amounts: Ints) -> Value:
    """The type of `x` once the axes from `first_axis` on have been padded, each by a pair of these amounts."""
    dims = list(x.shape)
    count = amounts.shape[0] if isinstance(amounts, Value) else len(amounts)
    for axis, at in enumerate(range(0, count, 2), first_axis):
        pair = [] if isinstance(amounts, Value) else [n for n in amounts[at : at + 2] if isinstance(n, int)]
        dims[axis] = dims[axis] + sum(pair) if len(pair) == 2 and dims[axis] >= 0 else -1
    return tensor(x.dtype, *dims)


@stand_in("pad2d")
def pad2d_as_pad3d(b: Builder, x: Value, *, paddings: Ints, mode: str, pad_value: float, data_format: str) -> Value:
    """pad2d is gone. pad3d does the same to an image of depth 1, and lists the width's amounts first."""
    depth, layout = (1, "NDHWC") if data_format == "NHWC" else (2, "NCDHW")
    amounts: Ints
    if isinstance(paddings, Value):
        halves = b.split_with_num(b.cast(paddings, "int32"), 0, num=2)
        amounts = b.concat([halves[1], halves[0], b.full([2], 0, "int32")], 0)
    else:
        amounts = [*paddings[2:], *paddings[:2], 0, 0]
    volume = b.unsqueeze(x, [depth])
    mode = "replicate" if mode == "edge" else mode
    like = _grown(volume, depth + 1, paddings)
    return b.squeeze(b.pad3d(volume, amounts, mode=mode, pad_value=pad_value, data_format=layout, like=like), [depth])
