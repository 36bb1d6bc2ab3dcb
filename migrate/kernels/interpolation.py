"""Resizing. Every kind weighs a few neighbours along each axis in turn."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from migrate.kernels import Array, kernel
from migrate.kernels.domains import Draw
from migrate.kernels.replaceable import replaceable
from migrate.kernels.windows import along, channels_first, in_format, widened
from migrate.release import Release

_KINDS = ("nearest", "linear", "bilinear", "trilinear", "bicubic")


class Taps(NamedTuple):
    """For one axis, on the host: the neighbours of each output position, as [neighbours, positions]."""

    indices: Any
    weights: Any
    """None where a single neighbour is copied."""


@replaceable
def resample(xp: Any, x: Array, taps: Sequence[Taps]) -> Array:
    """`x` is [batch, channels, *space]."""
    for axis, (indices, weights) in reversed(list(enumerate(taps, 2))):
        parts = [xp.take(x, row, axis) for row in xp.asarray(indices)]
        if weights is None:
            (x,) = parts
        else:
            x = sum(part * along(row, axis, x.ndim) for part, row in zip(parts, xp.asarray(weights)))
    return x


def _taps(method: str, size: int, count: int, step: float, align_corners: bool, align_mode: int) -> Taps:
    """Positions are float32 whatever the image is, which decides the neighbour at a boundary."""
    positions = np.arange(count, dtype=np.float32)
    if method == "nearest":
        nearest = (positions * step).astype(np.float64) + 0.5 * align_corners
        return Taps(np.minimum(nearest.astype(np.int64), size - 1)[None], None)
    is_centered = not align_corners and (align_mode == 0 or method == "bicubic")
    sources = (positions + 0.5) * step - 0.5 if is_centered else positions * step
    offsets = np.array([[-1], [0], [1], [2]] if method == "bicubic" else [[0], [1]], np.float32)
    neighbours = np.floor(sources) + offsets
    distance = np.abs(neighbours - sources)
    weights = _cubic(distance) if method == "bicubic" else 1 - distance
    return Taps(np.clip(neighbours, 0, size - 1).astype(np.int64), weights)


def _cubic(distance: Any, a: float = -0.75) -> Any:
    near = ((a + 2) * distance - (a + 3)) * distance**2 + 1
    return np.where(distance <= 1, near, a * (((distance - 5) * distance + 8) * distance - 4))


def _sizes(draw: Draw) -> Any:
    """Distinct, and neither a multiple nor a divisor of the sizes that images are given."""
    sizes = [11, 5, 13][: draw["x"].ndim - 2]
    return sizes if len(draw.tensors) > 1 or draw.value.size > 1 else sizes[0]


_DOMAIN = {"out_size": _sizes, "size_tensor": _sizes, "scales": lambda draw: draw.uniform(1.2, 2.4)}


@kernel(*(f"{kind}_interp(scales=Scale, data_format=data_layout)" for kind in _KINDS), until="3.0", domain=_DOMAIN)
def interpolate_to_size(
    xp: Any,
    x: Array,
    release: Release,
    out_size: list[int] | None,
    size_tensor: list[int] | None,
    scales: list[float],
    out_d: int,
    out_h: int,
    out_w: int,
    interp_method: str,
    align_corners: bool,
    align_mode: int,
    data_format: str,
) -> Array:
    """A scale only sets the size: it has no say in where the samples fall."""
    space = channels_first(xp, x, data_format).shape[2:]
    if scales[0] > 0 and not out_size:
        out_size = [int(np.float32(size) * np.float32(scales[0])) for size in space]
    sizes: tuple[Any, Any, Any, int, int, int] = out_size, size_tensor, [], out_d, out_h, out_w
    return interpolate(xp, x, release, *sizes, interp_method, align_corners, align_mode, data_format)


@kernel(*(f"{kind}_interp(scales=Scale, data_format=data_layout)" for kind in _KINDS), since="3.0", domain=_DOMAIN)
@kernel(
    *(f"{kind}_interp_v2(scales=Scale, data_format=data_layout)" for kind in _KINDS),
    *(f"pd_op.{kind}_interp(scales=scale)" for kind in _KINDS),
    domain=_DOMAIN,
)
def interpolate(
    xp: Any,
    x: Array,
    release: Release,
    out_size: list[int] | None,
    size_tensor: list[int] | None,
    scales: list[float],
    out_d: int,
    out_h: int,
    out_w: int,
    interp_method: str,
    align_corners: bool,
    align_mode: int,
    data_format: str,
) -> Array:
    image = channels_first(xp, x, data_format)
    space = image.shape[2:]
    real = np.float64 if release >= (3, 3) else np.float32
    if size_tensor or not scales or min(scales) <= 0:
        scales, counts = [0] * len(space), [out_d, out_h, out_w][-len(space) :]
    else:
        scales = (scales * len(space))[: len(space)]
        counts = [int(real(size) * real(scale)) for size, scale in zip(space, scales)]
    counts = size_tensor or out_size or counts
    if min(counts) < 1:
        raise ValueError(f"{counts} is not a size")
    if tuple(counts) == space:
        return x
    taps = []
    for size, count, scale in zip(space, counts, scales, strict=True):
        step = (size - 1) / max(count - 1, 1) if align_corners else 1 / scale if scale else size / count
        if count == 1 and (release < (3, 3) or len(space) == 2):
            step = 0
        taps.append(_taps(interp_method, size, count, step, align_corners, align_mode))
    return in_format(xp, resample(xp, widened(image), taps), data_format).astype(x.dtype, copy=False)
