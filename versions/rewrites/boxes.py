"""Ops that make, decode and compare boxes."""

import math
from itertools import product

from migrate.rewriting import Blocked, Builder, Value, stand_in

from .box_arithmetic import (
    decoded,
    part,
    positions_along,
    product_of_pair,
    size_along,
    sizes_of,
    times,
    width_and_height,
)
from .lod import Sequences, count_up_to


def _cell_grid(b: Builder, x: Value) -> Value:
    """The column and row of each cell: [H, W, 1, 2]."""
    columns, rows = (
        b.reshape(positions_along(b, x, 3), [1, -1, 1, 1]),
        b.reshape(positions_along(b, x, 2), [-1, 1, 1, 1]),
    )
    return b.add(times(b, columns, [1, 0]), times(b, rows, [0, 1]))


@stand_in("density_prior_box")
def density_prior_box_by_arithmetic(
    b: Builder,
    input: Value,
    image: Value,
    *,
    variances: list[float],
    clip: bool,
    flatten_to_2d: bool,
    step_w: float,
    step_h: float,
    offset: float,
    fixed_sizes: list[float],
    fixed_ratios: list[float],
    densities: list[int],
) -> tuple[Value, Value]:
    """The boxes are worked out from the sizes of the feature map and of the image."""
    dtype = input.dtype
    priors = [
        (density, density, column + 0.5, row + 0.5, size * math.sqrt(ratio) / 2, size / math.sqrt(ratio) / 2)
        for (size, density), ratio in product(zip(fixed_sizes, densities), fixed_ratios)
        for row, column in product(range(density), repeat=2)
    ]
    density, place, radius = (
        b.constant([n for prior in priors for n in prior[at : at + 2]], dtype, [len(priors), 2]) for at in (0, 2, 4)
    )
    pixels = width_and_height(b, image, dtype)
    is_given = step_w and step_h
    steps = b.constant([step_w, step_h], dtype) if is_given else b.divide(pixels, width_and_height(b, input, dtype))
    pitch = b.floor(b.scale(b.sum(steps, axis=[0], keepdim=True), 0.5))
    shifts = b.subtract(b.multiply(b.floor(b.divide(pitch, density)), place), b.scale(pitch, 0.5))
    centres = b.add(b.multiply(b.scale(_cell_grid(b, input), 1.0, bias=offset), steps), shifts)
    near, far = b.divide(b.subtract(centres, radius), pixels), b.divide(b.add(centres, radius), pixels)
    boxes = b.concat([b.relu(near), b.minimum(far, 1.0)], 3)
    boxes = b.clip(boxes, 0.0, 1.0) if clip else boxes
    boxes = b.reshape(boxes, [-1, 4]) if flatten_to_2d else boxes
    return boxes, times(b, b.full_like(boxes, 1.0), variances)


@stand_in("polygon_box_transform")
def polygon_box_transform_by_arithmetic(b: Builder, input: Value) -> Value:
    """Each pair of channels is subtracted from the place of its cell in the image."""
    places = b.scale(b.transpose(_cell_grid(b, input), [2, 3, 0, 1]), 4.0)
    pairs = b.reshape(input, [-1, 2, b.dim(input, 2), b.dim(input, 3)])
    return b.reshape(b.subtract(places, pairs), b.shape(input), like=input)


@stand_in("iou_similarity")
def iou_similarity_by_arithmetic(b: Builder, x: Value, y: Value, *, box_normalized: bool) -> Value:
    """The overlap of each pair of boxes is worked out from their corners."""
    extra = float(not box_normalized)
    x, y = b.reshape(x, [-1, 1, 4]), b.reshape(y, [1, -1, 4])
    common = b.concat([b.maximum(part(b, x, 0, 2), part(b, y, 0, 2)), b.minimum(part(b, x, 2), part(b, y, 2))], 2)
    shared = product_of_pair(b, b.relu(sizes_of(b, common, extra)))
    both = b.add(*(product_of_pair(b, sizes_of(b, boxes, extra)) for boxes in (x, y)))
    return b.flatten(b.divide(shared, b.scale(b.subtract(both, shared), 1.0, bias=1e-10)), 1, 2)


@stand_in("box_decoder_and_assign")
def box_decoder_and_assign_by_box_coder(
    b: Builder, prior_box: Value, prior_box_var: Value, target_box: Value, box_score: Value, *, box_clip: float
) -> tuple[Value, Value]:
    """box_coder decodes the boxes, and each RoI takes that of its best class other than the background."""
    deltas = b.multiply(b.reshape(target_box, [0, -1, 4]), part(b, b.reshape(prior_box_var, [-1]), 0, 4))
    boxes = decoded(b, prior_box, deltas, 1, box_clip)
    # The RoI itself takes the background's place, and wins if no class scores above -1.
    choices = b.concat([b.reshape(prior_box, [-1, 1, 4]), part(b, boxes, 1, axis=1)], 1)
    scores = b.concat([b.full_like(part(b, box_score, 0, 1), -1.0), part(b, box_score, 1)], 1)
    best = b.cast(b.argmax(scores, axis=1, keepdims=False, flatten=False, dtype="int64"), "int32")
    rows = b.cast(positions_along(b, scores, 0), "int32")
    assigned = b.gather_nd(choices, b.stack([rows, best], 1))
    return b.flatten(boxes, 1, 2), b.add(b.scale(prior_box, 0.0), assigned)  # the sum has the RoIs' LoD, if any


@stand_in("target_assign")
def target_assign_by_gather(
    b: Builder, x: Value, match_indices: Value, neg_indices: Value | None, *, mismatch_value: int
) -> tuple[Value, Value]:
    """Each column gathers the row that it is matched with."""
    is_matched = b.cast(b.greater_equal(match_indices, 0), "int32")
    rows = b.multiply(b.add(match_indices, b.unsqueeze(Sequences(b, x).starts, [1])), is_matched)
    columns = b.add(b.full_like(rows, 0), b.remainder(count_up_to(b, size_along(b, rows, 1)), size_along(b, x, 1)))
    weights = is_taken = is_matched
    if neg_indices and x.shape[2] != 1:
        raise Blocked("with NegIndices and more than one number in a target, Paddle wrote beyond the end of OutWeight")
    if neg_indices:
        places = b.stack([Sequences(b, neg_indices).ids, b.reshape(neg_indices, [-1])], 1)
        hits = b.scatter_nd_add(b.full_like(rows, 0), places, b.full_like(b.reshape(neg_indices, [-1]), 1))
        is_negative = b.minimum(hits, 1)
        weights = b.maximum(is_matched, is_negative)
        is_taken = b.subtract(weights, is_negative)
    targets = b.gather_nd(x, b.stack([rows, columns], 2))
    is_taken = b.cast(b.tile(b.unsqueeze(is_taken, [2]), [1, 1, b.dim(x, 2)]), "bool")
    return b.where(is_taken, targets, mismatch_value), b.unsqueeze(b.cast(weights, "float32"), [2])
