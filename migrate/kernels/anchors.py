"""Ops that lay a set of boxes over every cell of a feature map."""

import math
from itertools import product
from typing import Any

from migrate.kernels import Array, kernel
from migrate.kernels.box_geometry import corners


def cell_grid(xp: Any, feature: Array) -> Array:
    """The column and row of each cell: [H, W, 1, 2]."""
    rows, columns = xp.indices(feature.shape[-2:])
    return xp.stack([columns, rows], -1)[:, :, None].astype(feature.dtype)


def _steps(xp: Any, input: Array, image: Array, step_w: float, step_h: float) -> Array:
    inferred = [image.shape[axis] / input.shape[axis] for axis in (3, 2)]
    return xp.asarray([step_w, step_h] if step_w and step_h else inferred, input.dtype)


def _normalised(xp: Any, boxes: Array, image: Array) -> Array:
    return boxes / xp.asarray([image.shape[3], image.shape[2]] * 2, boxes.dtype)


def _with_variances(xp: Any, boxes: Array, variances: list[float]) -> tuple[Array, Array]:
    return boxes, xp.broadcast_to(xp.asarray(variances, boxes.dtype), boxes.shape)


@kernel("prior_box", "pd_op.prior_box")
def prior_box(
    xp: Any,
    input: Array,
    image: Array,
    min_sizes: list[float],
    max_sizes: list[float],
    aspect_ratios: list[float],
    variances: list[float],
    flip: bool,
    clip: bool,
    step_w: float,
    step_h: float,
    offset: float,
    min_max_aspect_ratios_order: bool,
) -> tuple[Array, Array]:
    ratios = [1.0]
    for ratio in aspect_ratios:
        if all(abs(ratio - known) >= 1e-6 for known in ratios):
            ratios += [ratio, 1 / ratio] if flip else [ratio]
    sizes = []
    for position, least in enumerate(min_sizes):
        square, *oblong = [(least * math.sqrt(ratio), least / math.sqrt(ratio)) for ratio in ratios]
        large = [(math.sqrt(least * max_sizes[position]),) * 2] if max_sizes else []
        sizes += [square, *large, *oblong] if min_max_aspect_ratios_order else [square, *oblong, *large]
    centres = (cell_grid(xp, input) + offset) * _steps(xp, input, image, step_w, step_h)
    boxes = _normalised(xp, corners(xp, centres, xp.asarray(sizes, input.dtype)), image)
    return _with_variances(xp, xp.clip(boxes, 0, 1) if clip else boxes, variances)


@kernel("density_prior_box")
def density_prior_box(
    xp: Any,
    input: Array,
    image: Array,
    variances: list[float],
    clip: bool,
    flatten_to_2d: bool,
    step_w: float,
    step_h: float,
    offset: float,
    fixed_sizes: list[float],
    fixed_ratios: list[float],
    densities: list[int],
) -> tuple[Array, Array]:
    steps = _steps(xp, input, image, step_w, step_h)
    pitch = int(steps.sum().item() / 2)
    shifts, sizes = [], []
    for (size, density), ratio in product(zip(fixed_sizes, densities, strict=True), fixed_ratios):
        along = [(position + 0.5) * (pitch // density) - pitch / 2 for position in range(density)]
        shifts += [(x, y) for y in along for x in along]
        sizes += [(size * math.sqrt(ratio), size / math.sqrt(ratio))] * density**2
    centres = (cell_grid(xp, input) + offset) * steps + xp.asarray(shifts, input.dtype)
    boxes = _normalised(xp, corners(xp, centres, xp.asarray(sizes, input.dtype)), image)
    boxes = xp.concatenate([xp.maximum(boxes[..., :2], 0), xp.minimum(boxes[..., 2:], 1)], -1)
    boxes = xp.clip(boxes, 0, 1) if clip else boxes
    return _with_variances(xp, boxes.reshape(-1, 4) if flatten_to_2d else boxes, variances)


@kernel("anchor_generator", "pd_op.anchor_generator")
def anchor_generator(
    xp: Any,
    input: Array,
    anchor_sizes: list[float],
    aspect_ratios: list[float],
    variances: list[float],
    stride: list[float],
    offset: float,
) -> tuple[Array, Array]:
    sizes = []
    for ratio, size in product(aspect_ratios, anchor_sizes):
        width = int(math.sqrt(math.prod(stride) / ratio) + 0.5)
        height = int(xp.asarray(width * ratio, input.dtype).item() + 0.5)
        sizes.append((size / stride[0] * width, size / stride[1] * height))
    steps = xp.asarray(stride, input.dtype)
    centres = cell_grid(xp, input) * steps + offset * (steps - 1)
    return _with_variances(xp, corners(xp, centres, xp.asarray(sizes, input.dtype) - 1), variances)
