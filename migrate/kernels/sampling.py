"""Reading an image between its pixels."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

from migrate.kernels import Array, kernel
from migrate.kernels.domains import Draw
from migrate.release import Release


def pixels(xp: Any, x: Array, coordinates: Sequence[Array]) -> Array:
    """`x` is [batch, channels, *space], and each axis has whole coordinates [batch, *points]. Outside it is 0."""
    batch, channels, *space = x.shape
    flat: Array = 0
    inside: Array = True
    for coordinate, size in zip(coordinates, space, strict=True):
        inside = inside & (coordinate >= 0) & (coordinate < size)
        flat = flat * size + coordinate.astype("int64")
    taken = xp.take_along_axis(x.reshape(batch, channels, -1), xp.where(inside, flat, 0).reshape(batch, 1, -1), 2)
    return xp.where(inside[:, None], taken.reshape(batch, channels, *inside.shape[1:]), x.dtype.type(0))


def between_pixels(xp: Any, x: Array, coordinates: Sequence[Array]) -> Array:
    """Like `pixels`, but linear between them."""
    total = 0
    for corner in itertools.product(*((xp.floor(at), xp.floor(at) + 1) for at in coordinates)):
        weight = math.prod(1 - xp.abs(whole - at) for whole, at in zip(corner, coordinates))
        total = total + pixels(xp, x, corner) * xp.expand_dims(weight, 1)
    return total


def _coordinate(xp: Any, grid: Array, size: int, padding_mode: str, align_corners: bool) -> Array:
    at = (grid + 1) * ((size - 1) / 2) if align_corners else (grid + 1) * (size / 2) - 0.5
    if padding_mode == "reflection":
        margin, period = (0, max(2 * (size - 1), 1)) if align_corners else (0.5, 2 * size)
        phase = xp.abs(at + margin) % period
        at = xp.minimum(phase, period - phase) - margin
    return at if padding_mode == "zeros" else xp.clip(at, 0, size - 1)


def _grid_with_ties(draw: Draw) -> Any:
    """Half of the points lie on quarters, many of which are midway between two pixels."""
    points = draw.uniform(-1.6, 1.6)
    return points + (draw.uniform(0, 1) < 0.5) * ((points * 4).round() / 4 - points)


@kernel("grid_sampler", "pd_op.grid_sample", domain={"grid": _grid_with_ties})
def grid_sample(
    xp: Any,
    x: Array,
    grid: Array,
    release: Release,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool = True,
) -> Array:
    axes = zip(xp.moveaxis(grid, -1, 0)[::-1], x.shape[2:], strict=True)
    coordinates = [_coordinate(xp, part, size, padding_mode, align_corners) for part, size in axes]
    if mode == "bilinear":
        return between_pixels(xp, x, coordinates)
    if release >= (3, 2):
        return pixels(xp, x, list(map(xp.rint, coordinates)))
    if x.ndim == 5:  # the bounds of a volume were checked before rounding
        coordinates = [xp.where((at < 0) | (at > size - 1), -1, at) for at, size in zip(coordinates, x.shape[2:])]
    return pixels(xp, x, [xp.trunc(at) + xp.trunc(2 * (at - xp.trunc(at))) for at in coordinates])


def _image_shape(draw: Draw) -> list[int]:
    return [len(draw["theta"]), 2, 3, 5, 4][: draw["theta"].shape[1] + 2]


@kernel("affine_grid", "pd_op.affine_grid(theta=input)", domain={"output_shape": _image_shape})
def affine_grid(xp: Any, theta: Array, output_shape: list[int], align_corners: bool = True) -> Array:
    lines = [xp.linspace(-1, 1, n) * (1 if align_corners else (n - 1) / n) for n in output_shape[2:]]
    mesh = xp.meshgrid(*lines, indexing="ij")[::-1]
    points = xp.stack([*mesh, xp.ones_like(mesh[0])], -1).astype(theta.dtype)
    return xp.einsum("...j,nij->n...i", points, theta)
