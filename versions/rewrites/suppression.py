"""Non-maximum suppression: how each generation tells the images apart, and says that it found nothing."""

from typing import Any

from migrate.rewriting import Blocked, Builder, OpView, Value, rewrite, stand_in, tensor
from migrate.rewriting.control_flow import while_loop

from .box_arithmetic import (
    HUGE,
    as_corner,
    clipped,
    counts_between,
    counts_type,
    decoded,
    indicator,
    part,
    per_image,
    positions_along,
    product_of_pair,
    rounded,
    size_along,
    sizes_of,
    with_last_row,
)
from .lod import Sequences, count_up_to, offsets_of

_RULES = ("score_threshold", "nms_top_k", "keep_top_k", "nms_threshold", "normalized", "nms_eta", "background_label")
_ONLY_OVERLAP = {"score_threshold": -HUGE, "nms_top_k": -1, "background_label": -1}


def _rules(op: OpView) -> dict[str, Any]:
    return {name: op.attr(name) for name in _RULES}


def _types(boxes: Value) -> tuple[Value, Value, Value]:
    """Of the detections, the indices of their boxes, and their number in each image."""
    return tensor(boxes.dtype, -1, boxes.shape[-1] + 2), tensor("int32", -1, 1), counts_type()


def _suppressed(b: Builder, boxes: Value, scores: Value, **rules: Any) -> tuple[Value, Value, Value]:
    rows, indices, counts = b.multiclass_nms3(boxes, scores, None, **rules, like=_types(boxes))
    return rows, indices, counts


def _or_marker(b: Builder, rows: Value, counts: Value) -> Value:
    """The detections under their LoD, or [[-1]] as a single sequence if no image has any."""
    found = b.minimum(size_along(b, rows, 0), 1)
    missing = b.scale(found, -1.0, bias=1.0)
    ends = [b.add(size_along(b, rows, 0), missing), b.scale(found, rows.shape[1] - 1.0, bias=1.0)]
    marked = b.slice(with_last_row(b, rows, -1), [0, 0], ends, axes=[0, 1], like=tensor(rows.dtype, -1, -1))
    images = b.add(b.multiply(size_along(b, counts, 0), found), missing)
    return per_image(b, marked, b.slice(b.maximum(counts, missing), [0], [images], axes=[0]))


@stand_in("multiclass_nms")
def multiclass_nms_with_marker(b: Builder, bboxes: Value, scores: Value) -> Value:
    """multiclass_nms3 selects the same boxes. The LoD, and the lone -1 that stands for no detections, are put back."""
    rows, _, counts = _suppressed(b, bboxes, scores, **_rules(b.op))
    return _or_marker(b, rows, counts)


@stand_in("multiclass_nms2")
def multiclass_nms2_with_lod(b: Builder, bboxes: Value, scores: Value) -> tuple[Value, Value]:
    """multiclass_nms3 selects the same boxes, and its counts give back the LoD."""
    rows, indices, counts = _suppressed(b, bboxes, scores, **_rules(b.op))
    return per_image(b, rows, counts), per_image(b, indices, counts) if b.op.is_used("Index") else indices


def _counts_from_indices(b: Builder, indices: Value, bboxes: Value, first_rows: Value | None = None) -> Value:
    """An index counts along the first two axes of the boxes. Each image has one row, unless `first_rows` says more."""
    first_rows = first_rows or count_up_to(b, b.scale(size_along(b, bboxes, 0), 1.0, bias=1.0))
    return counts_between(b, indices, b.multiply(first_rows, size_along(b, bboxes, 1)))


@stand_in("multiclass_nms3")
def multiclass_nms3_by_lod(b: Builder, bboxes: Value, scores: Value, rois_num: Value | None) -> tuple[Value, ...]:
    """multiclass_nms2 selects the same boxes, and their indices tell how many each image has."""
    first_rows = None
    if scores.rank == 2 and rois_num:
        bboxes, first_rows = per_image(b, bboxes, rois_num), offsets_of(b, rois_num)
    elif scores.rank == 2:
        first_rows = Sequences(b, bboxes).offsets
    like = dict(zip(("Out", "Index"), _types(bboxes)))
    rows, indices = b.desc("multiclass_nms2", BBoxes=bboxes, Scores=scores, **_rules(b.op), like=like)
    return rows, indices, _counts_from_indices(b, indices, bboxes, first_rows)


@rewrite(when=lambda op: op.is_used("RoisNum"))
def matrix_nms_counting_indices(b: Builder, bboxes: Value) -> dict[str, Value]:
    b.again(like={"Index": _types(bboxes)[1]})
    assert b.repeated
    return {"RoisNum": _counts_from_indices(b, b.repeated.output("Index"), bboxes)}


@rewrite(when=lambda op: op.type == "matrix_nms", by_form=True)
def matrix_nms_with_lod(b: Builder) -> dict[str, Value]:
    b.again(like={"RoisNum": counts_type()})
    assert b.repeated
    outputs, counts = b.repeated.outputs, b.repeated.output("RoisNum")
    return {slot: per_image(b, outputs[slot][0], counts) for slot in ("Out", "Index") if b.op.is_used(slot)}


@rewrite()
def nms_padded_with_zeros(b: Builder, boxes: Value) -> Value:
    zeros = b.full_like(positions_along(b, boxes, 0), 0, dtype="int64")
    padded = b.concat([b.again(like=tensor("int64", -1)), zeros], 0)
    return b.slice(padded, [0], [b.dim(boxes, 0)], axes=[0], like=b.op.output())


@stand_in("nms")
def nms_as_one_class(b: Builder, boxes: Value, *, iou_threshold: float) -> Value:
    """It is multiclass_nms with one class, whose scores fall in the order of the boxes."""
    # A box with no area takes no part in nms. Turned inside out, it is apart from every other.
    has_area = indicator(b, b.greater_than(product_of_pair(b, b.relu(sizes_of(b, boxes))), 0.0), boxes)
    apart = b.multiply(b.scale(has_area, -1.0, bias=1.0), b.constant([HUGE, HUGE, -HUGE, -HUGE], boxes.dtype))
    batch = b.unsqueeze(b.add(boxes, apart), [0])
    scores = b.reshape(b.scale(positions_along(b, boxes, 0), -1.0), [1, 1, -1])
    _, indices, _ = _suppressed(b, batch, scores, **_ONLY_OVERLAP, keep_top_k=-1, nms_threshold=iou_threshold)
    return b.cast(b.reshape(indices, [-1]), "int64")


@stand_in("locality_aware_nms")
def locality_aware_nms_by_loop(
    b: Builder, bboxes: Value, scores: Value, *, nms_threshold: float, normalized: bool
) -> Value:
    """A loop merges the neighbours that overlap, and multiclass_nms3 selects among the merged boxes."""
    if scores.shape[1] != 1:
        raise Blocked("it has several classes, and is defined for only one")
    ranks = b.tile(b.constant([2, 1], scores.dtype, [1, 1, 2]), [size_along(b, scores, 0), 1, 1])
    rules = _ONLY_OVERLAP | {"keep_top_k": -1, "nms_threshold": nms_threshold, "normalized": normalized}

    def merge_into(at: Value, table: Value) -> list[Value]:
        """A row of the table is a box and its score, for every image."""
        places = b.concat([b.scale(at, 1.0, bias=-1.0), at], 0)
        pair = b.gather(table, places, 0)
        boxes, weights = part(b, pair, 0, -1), part(b, pair, -1)
        # No other op measures the overlap of polygons.
        survivors = _suppressed(b, b.transpose(boxes, [1, 0, 2]), ranks, **rules)[2]
        joins = b.reshape(b.scale(b.cast(survivors, table.dtype), -1.0, bias=2.0), [1, -1, 1])
        if normalized and bboxes.shape[2] == 4:  # two boxes with no area suppress each other, but do not merge
            joins = b.multiply(joins, b.abs(b.sign(product_of_pair(b, sizes_of(b, part(b, boxes, 1, axis=0))))))
        total = b.sum(weights, axis=[0], keepdim=True)
        merged = b.concat([b.divide(b.sum(b.multiply(boxes, weights), axis=[0], keepdim=True), total), total], 2)
        joined = b.concat([b.full_like(merged, -HUGE), merged], 0)
        chosen = b.where(b.greater_than(b.multiply(b.full_like(pair, 1.0), joins), 0.0), joined, pair)
        return [b.scale(at, 1.0, bias=1.0), b.scatter(table, places, chosen, overwrite=True)]

    table = b.concat([b.transpose(bboxes, [1, 0, 2]), b.transpose(scores, [2, 0, 1])], 2)
    count = size_along(b, table, 0)
    _, table = while_loop(b, lambda at, _: b.less_than(at, count), merge_into, [b.full([1], 1, "int32"), table])
    boxes, scores = b.transpose(part(b, table, 0, -1), [1, 0, 2]), b.transpose(part(b, table, -1), [1, 2, 0])
    rows, _, counts = _suppressed(b, boxes, scores, **_rules(b.op))
    return _or_marker(b, rows, counts)


def _only_best(b: Builder, scores: Value, threshold: float, count: int) -> Value:
    """Each image's best scores above the threshold, the earlier of equal ones, with a huge penalty on the rest."""
    flat = b.flatten(scores, 1, 2)
    is_entered = b.greater_than(flat, threshold)
    if count >= 0:
        best = b.topk(flat, b.minimum(size_along(b, flat, 1), count), axis=1, largest=True, sorted=True)[0]
        last = part(b, best, -1)
        places_for_ties = b.sum(b.cast(b.less_equal(best, last), "float32"), axis=[1], keepdim=True)
        ties_so_far = b.cumsum(b.cast(b.less_equal(b.abs(b.subtract(flat, last)), 0.0), "float32"), 1, flatten=False)
        has_place = b.logical_and(b.greater_equal(flat, last), b.less_equal(ties_so_far, places_for_ties))
        is_entered = b.logical_and(is_entered, b.logical_or(b.greater_than(flat, last), has_place))
    return b.reshape(b.where(is_entered, flat, -2 * HUGE), b.shape(scores), like=scores)


@stand_in("retinanet_detection_output")
def retinanet_by_multiclass_nms(
    b: Builder,
    bboxes: list[Value],
    scores: list[Value],
    anchors: list[Value],
    im_info: Value,
    *,
    score_threshold: float,
    nms_top_k: int,
) -> Value:
    """The boxes are decoded, multiclass_nms3 selects among each level's best, and the result is sorted by score."""
    thresholds = [score_threshold] * (len(scores) - 1) + [0.0]
    entered = b.concat([_only_best(b, level, least, nms_top_k) for level, least in zip(scores, thresholds)], 1)
    factor = b.unsqueeze(part(b, im_info, 2, 3), [1])
    boxes = b.divide(decoded(b, b.concat(anchors, 0), b.concat(bboxes, 1), axis=0), factor)
    boxes = clipped(b, boxes, rounded(b, b.divide(as_corner(b, im_info), factor)))
    rules = _ONLY_OVERLAP | {name: b.op.attr(name) for name in ("keep_top_k", "nms_threshold", "nms_eta")}
    rows, indices, counts = _suppressed(b, boxes, b.transpose(entered, [0, 2, 1]), **rules, normalized=False)

    padded = b.add(with_last_row(b, rows, 0), b.constant([1, 0, 0, 0, 0, 0], rows.dtype))  # classes count from 1
    images = b.floor_divide(with_last_row(b, indices, 2**30), size_along(b, boxes, 1))
    by_score = b.argsort(b.reshape(b.scale(part(b, padded, 1, 2), -1.0), [-1]), axis=0, stable=True)[1]
    by_image = b.argsort(b.gather(b.reshape(images, [-1]), by_score, 0), axis=0, stable=True)[1]
    return per_image(b, part(b, b.gather(padded, b.gather(by_score, by_image, 0), 0), 0, -1, axis=0), counts)
