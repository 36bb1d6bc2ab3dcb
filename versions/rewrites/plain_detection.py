"""Detection ops that a consumer lacks, or computes in its own way."""

import math

from migrate.rewriting import Blocked, Builder, Value, rewrite, stand_in, tensor
from migrate.rewriting.sizes import FAR, Size, as_tensor, positions

from .box_arithmetic import part, positions_along, size_along, sizes_of, times, width_and_height

_NEVER = -3e38
"""A score that passes no threshold."""


@stand_in("prior_box")
def prior_box_by_arithmetic(
    b: Builder,
    input: Value,
    image: Value,
    *,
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
) -> tuple[Value, Value]:
    """The boxes are worked out from the sizes of the feature map and of the image."""
    ratios: list[float] = []
    for ratio in aspect_ratios:
        if all(abs(ratio - known) >= 1e-6 for known in (1, *ratios)):
            ratios += [ratio, 1 / ratio] if flip else [ratio]
    sizes = []
    for position, least in enumerate(min_sizes):
        oblong = [(least * math.sqrt(ratio), least / math.sqrt(ratio)) for ratio in ratios]
        large = [(math.sqrt(least * most), math.sqrt(least * most)) for most in max_sizes[position : position + 1]]
        sizes += [(least, least), *(large + oblong if min_max_aspect_ratios_order else oblong + large)]
    dtype, pixels = input.dtype, width_and_height(b, image, input.dtype)
    is_given = step_w and step_h
    steps = b.constant([step_w, step_h], dtype) if is_given else b.divide(pixels, width_and_height(b, input, dtype))
    columns = times(b, b.reshape(positions_along(b, input, 3), [1, -1, 1, 1]), [1, 0])
    rows = times(b, b.reshape(positions_along(b, input, 2), [-1, 1, 1, 1]), [0, 1])
    centres = b.multiply(b.scale(b.add(columns, rows), 1.0, offset), steps)
    radii = b.constant([side / 2 for size in sizes for side in size], dtype, [len(sizes), 2])
    boxes = b.concat([b.divide(corner(centres, radii), pixels) for corner in (b.subtract, b.add)], 3)
    return b.clip(boxes, 0.0, 1.0) if clip else boxes, times(b, b.full_like(boxes, 1.0), variances)


@stand_in("box_coder")
def box_coder_by_arithmetic(
    b: Builder,
    prior_box: Value,
    prior_box_var: Value | None,
    target_box: Value,
    *,
    code_type: str,
    box_normalized: bool,
    axis: int,
    variance: list[float],
) -> Value:
    """A code is a box's offset from its prior, and the logarithm of their ratio in size."""
    extra, is_decoding = float(not box_normalized), code_type == "decode_center_size"
    repeated = [axis if is_decoding else 0]
    spread = b.unsqueeze(prior_box_var, repeated) if prior_box_var else b.constant(variance or [1] * 4, prior_box.dtype)
    priors = b.unsqueeze(prior_box, repeated)
    size = sizes_of(b, priors, extra)
    centre = b.add(part(b, priors, 0, 2), b.scale(size, 0.5))
    if is_decoding:
        codes = b.multiply(target_box, spread)
        middle = b.add(b.multiply(part(b, codes, 0, 2), size), centre)
        radius = b.scale(b.multiply(b.exp(part(b, codes, 2)), size), 0.5)
        return b.concat([b.subtract(middle, radius), b.scale(b.add(middle, radius), 1.0, -extra)], 2)
    boxes = b.unsqueeze(target_box, [1])
    shift = b.divide(b.subtract(b.scale(b.add(part(b, boxes, 0, 2), part(b, boxes, 2)), 0.5), centre), size)
    growth = b.log(b.abs(b.divide(sizes_of(b, boxes, extra), size)))
    return b.divide(b.concat([shift, growth], 2), spread)


def _only_where(b: Builder, condition: Value, scores: Value) -> Value:
    """The two broadcast against each other."""
    return b.minimum(scores, b.scale(b.scale(b.cast(condition, scores.dtype), 1.0, -0.5), -_NEVER))


def _is_among_best(b: Builder, scores: Value, count: int) -> Value:
    """Along the last axis, which must not be empty. Of equal scores, the earlier wins."""
    last = scores.rank - 1
    length = size_along(b, scores, last)
    values, indices = b.topk(scores, b.minimum(length, count), axis=last, largest=True, sorted=True)
    worst, is_early = part(b, values, -1), b.less_equal(positions(b, length), part(b, indices, -1))
    return b.logical_or(b.greater_than(scores, worst), b.logical_and(b.greater_equal(scores, worst), is_early))


def _is_of_image(b: Builder, owners: Value, images: Size) -> Value:
    """A row of truth values for each image."""
    return b.equal(b.unsqueeze(positions(b, images, "int32"), [1]), b.unsqueeze(owners, [0]))


@rewrite(when=lambda op: op.attr("nms_top_k") != FAR)
def suppress_only(
    b: Builder, bboxes: Value, scores: Value, *, nms_top_k: int, keep_top_k: int, background_label: int
) -> tuple[Value, Value, Value]:
    """The op is left to do nothing but suppress overlaps within one image, which holds the classes of all of them."""
    if bboxes.shape[-1] != 4:
        raise Blocked(f"its boxes are polygons, which {b.target.title} does not have")
    dtype, images = scores.dtype, b.dim(scores, 0)
    classes, length = (as_tensor(b, b.dim(scores, axis)) for axis in (1, 2))
    if nms_top_k > -1:
        scores = _only_where(b, _is_among_best(b, scores, nms_top_k), scores)
    if background_label > -1:
        scores = _only_where(b, b.unsqueeze(b.not_equal(positions(b, classes), background_label), [1]), scores)
    is_own = b.unsqueeze(_is_of_image(b, positions(b, images, "int32"), images), [1, 3])
    joint = b.flatten(b.flatten(_only_where(b, is_own, b.unsqueeze(scores, [2])), 2, 3), 0, 1)
    boxes = b.flatten(bboxes, 0, 1)
    found = b.again(
        bboxes=b.unsqueeze(boxes, [0]),
        # paddle2onnx insists on a declared number of classes, and never uses it.
        scores=b.unsqueeze(joint, [0], like=tensor(dtype, 1, max(joint.shape[0], scores.shape[1], 1), joint.shape[1])),
        nms_top_k=FAR,
        keep_top_k=-1,
        background_label=-1,
        like={"out": tensor(dtype, -1, 6), "index": tensor("int32", -1, 1), "nms_rois_num": tensor("int32", 1)},
    )
    assert b.repeated
    places = b.concat([b.cast(part(b, found, 0, 1), "int32"), b.repeated.output("index")], 1)
    if keep_top_k > -1:
        # One more entry, of no image, keeps the axis from being empty.
        owners = b.concat([b.divide(b.flatten(part(b, places, 1), 0, 1), length), b.full([1], -1, "int32")], 0)
        is_of_image = _is_of_image(b, owners, images)
        ranked = _only_where(b, is_of_image, b.concat([b.gather_nd(joint, places), b.full([1], 0, dtype)], 0))
        is_kept = b.any(b.logical_and(_is_among_best(b, ranked, keep_top_k), is_of_image), [0], keepdim=False)
        places = b.gather_nd(places, b.nonzero(is_kept))
    indices = part(b, places, 1)
    owners = b.divide(indices, length)
    labels = b.cast(b.subtract(part(b, places, 0, 1), b.multiply(owners, classes)), dtype)
    rows = b.concat([labels, b.unsqueeze(b.gather_nd(joint, places), [1]), b.gather_nd(boxes, indices)], 1)
    counts = b.sum(b.cast(_is_of_image(b, b.squeeze(owners, [1]), images), "int64"), [1], keepdim=False)
    return rows, indices, b.cast(counts, "int32")


@rewrite(when=lambda op: op.input("BBoxes").shape[-1] != 4 or op.attr("score_threshold") < 0)
def refuse_unusual_suppression(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked(f"it has polygons or a negative score threshold, which {b.target.title} does not handle")


@rewrite(when=lambda op: op.input("x").shape[0] != 1)
def refuse_batch_of_images(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked(f"on {b.target.title} it works for one image only", "Export the model with a batch size of 1.")
