"""Padding."""

from typing import Any

from migrate.kernels import Array, kernel
from migrate.kernels.domains import Draw
from migrate.kernels.windows import Pads, channels_first, in_format

_MODES = {"edge": "edge", "replicate": "edge", "reflect": "reflect", "circular": "wrap"}


def _pairs(paddings: list[int]) -> Pads:
    return list(zip(paddings[::2], paddings[1::2], strict=True))


def _pad_space(xp: Any, x: Array, pads: Pads, mode: str, value: float, data_format: str) -> Array:
    """A negative amount crops."""
    x = channels_first(xp, x, data_format)
    sizes = x.shape[2:]
    if mode == "reflect" and any(max(pad) >= size for pad, size in zip(pads, sizes, strict=True)):
        raise ValueError(f"{list(sizes)} is too small to reflect by {pads}")
    widths = [(0, 0), (0, 0), *((max(before, 0), max(after, 0)) for before, after in pads)]
    padded = xp.pad(x, widths, constant_values=value) if mode == "constant" else xp.pad(x, widths, _MODES[mode])
    kept = [slice(max(-before, 0), after if after < 0 else None) for before, after in pads]
    return in_format(xp, padded[(..., *kept)], data_format)


@kernel("pad", "pd_op.pad")
def pad(xp: Any, x: Array, paddings: list[int], pad_value: float) -> Array:
    return xp.pad(x, _pairs(paddings), constant_values=pad_value)


@kernel("pad2d")
def pad2d(xp: Any, x: Array, paddings: list[int], mode: str, pad_value: float, data_format: str) -> Array:
    return _pad_space(xp, x, _pairs(paddings), mode, pad_value, data_format)


@kernel("pad3d(pad_value=value)", "pd_op.pad3d")
def pad3d(xp: Any, x: Array, paddings: list[int], mode: str, pad_value: float, data_format: str) -> Array:
    return _pad_space(xp, x, _pairs(paddings)[::-1], mode, pad_value, data_format)


def _no_larger_than_x(draw: Draw) -> Any:
    return draw.value[tuple(map(slice, draw["x"].shape))]


@kernel("pad_constant_like", domain={"y": _no_larger_than_x})
def pad_constant_like(xp: Any, x: Array, y: Array, pad_value: float) -> Array:
    widths = [(0, goal - size) for goal, size in zip(x.shape, y.shape, strict=True)]
    return xp.pad(y, widths, constant_values=pad_value)
