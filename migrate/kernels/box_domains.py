"""Valid inputs for the detection ops: boxes that overlap, scores without ties, and rows dealt to images."""

from collections.abc import Callable
from typing import Any

import numpy as np

from migrate.graph import Shape
from migrate.kernels.arguments import Ragged, dense
from migrate.kernels.domains import Domain, Draw

IMAGE_SIDE = 24
"""Small enough for the extra pixel of unnormalised boxes to change an overlap."""


def random_boxes(rng: np.random.Generator, shape: Shape, side: float = IMAGE_SIDE) -> Any:
    """Rows of two corners, or of the vertices of a convex polygon. Some reach beyond the image."""
    rows, width = shape[:-1], shape[-1]
    centres, radii = rng.uniform(0.2, 0.8, (*rows, 1, 2)), rng.uniform(0.1, 0.45, (*rows, 1, 2))
    if width == 4:
        directions = np.array([[-1, -1], [1, 1]])
    else:
        angles = np.linspace(-0.75 * np.pi, 1.25 * np.pi, width // 2, endpoint=False)
        angles = angles + rng.uniform(-0.2, 0.2, (*rows, width // 2))
        directions = np.stack([np.cos(angles), np.sin(angles)], -1)
    return (side * (centres + radii * directions)).reshape(shape)


def distinct(rng: np.random.Generator, shape: Shape) -> Any:
    """Between 0 and 1. Paddle leaves the order of equal scores to unstable sorts."""
    count = int(np.prod(shape))
    return ((rng.permutation(count) + rng.uniform(0.2, 0.8)) / count).reshape(shape)


def shares(rng: np.random.Generator, rows: int, images: int) -> Any:
    """How many rows each image gets: at least one, if there are enough."""
    least = int(rows >= images)
    return least + rng.multinomial(rows - least * images, [1 / images] * images)


def dealt(rng: np.random.Generator, rows: Any, images: int) -> Ragged:
    return Ragged(rows, ((0, *np.cumsum(shares(rng, len(rows), images)).tolist()),))


def side_by_side(parts: Any, axis: int) -> Any:
    return np.concatenate(parts, axis)


def boxes(draw: Draw) -> Any:
    return random_boxes(draw.rng, draw.shape)


def scores(draw: Draw) -> Any:
    return distinct(draw.rng, draw.shape)


def image_infos(images: Callable[[Draw], int]) -> Domain:
    """A height and a width for each image, then the factor by which it was resized if the op takes one."""

    def domain(draw: Draw) -> Any:
        sizes = draw.rng.integers(IMAGE_SIDE * 2 // 3, IMAGE_SIDE, (images(draw), 2))
        return np.hstack([sizes, draw.rng.uniform(0.5, 3, (len(sizes), 1))])[:, : draw.shape[-1]]

    return domain


def counts_of(rows: str, images: Callable[[Draw], int] = lambda draw: draw.shape[0]) -> Domain:
    """How many of the rows of the argument `rows` each image has."""
    return lambda draw: shares(draw.rng, len(dense(draw[rows])), images(draw))


def without_lod_if(counts: str, draw: Draw, rows: Ragged) -> Ragged:
    """Rows whose counts come in the argument `counts` have no LoD for a replacement to lean on."""
    return rows if draw.arguments.get(counts) is None else Ragged(rows.data)


def rois_on(features: str) -> Domain:
    """Regions of the feature map in the argument `features`, some smaller than one of its cells."""

    def domain(draw: Draw) -> Ragged:
        batch, _, *grid = draw[features].shape
        rois = random_boxes(draw.rng, draw.shape, min(grid) / draw["spatial_scale"])
        if draw.shape[-1] == 4:
            rois[::3, 2] = rois[::3, 0] + 0.4 / draw["spatial_scale"]
        return without_lod_if("rois_lod", draw, without_lod_if("rois_num", draw, dealt(draw.rng, rois, batch)))

    return domain
