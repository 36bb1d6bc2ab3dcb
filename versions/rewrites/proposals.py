"""Region proposals: LoD against counts, whole pixels against exact corners, and images with no proposal."""

import math
from typing import Any

from migrate.rewriting import Builder, OpView, Value, rewrite, stand_in, tensor

from .box_arithmetic import (
    HUGE,
    as_corner,
    clipped,
    counts_between,
    counts_type,
    decoded,
    differences,
    indicator,
    part,
    per_image,
    size_along,
    sizes_of,
    with_last_row,
)
from .lod import Sequences, count_up_to, offsets_of

_FINE = 2.0**40
"""Scaling by a power of two is exact, and by this one the extra pixel of older ops is lost in rounding."""


def _selection(op: OpView) -> dict[str, Any]:
    return {name: op.attr(name) for name in ("pre_nms_topN", "post_nms_topN", "nms_thresh", "eta")}


def _types(scores: Value) -> dict[str, Value]:
    rois, probs = tensor(scores.dtype, -1, 4), tensor(scores.dtype, -1, 1)
    return {"RpnRois": rois, "RpnRoiProbs": probs, "RpnRoisNum": counts_type()}


def _with_lod(b: Builder, rois: Value, probs: Value, counts: Value) -> dict[str, Value]:
    used = {slot: rows for slot, rows in (("RpnRois", rois), ("RpnRoiProbs", probs)) if b.op.is_used(slot)}
    return {slot: per_image(b, rows, counts) for slot, rows in used.items()} | {"RpnRoisNum": counts}


@stand_in("generate_proposals")
def generate_proposals_as_v2(
    b: Builder, scores: Value, bbox_deltas: Value, im_info: Value, anchors: Value, variances: Value, *, min_size: float
) -> dict[str, Value]:
    """generate_proposals_v2 is the same but for the LoD, and for measuring min_size in the resized image."""
    if min_size > 1:
        # Boxes that are too small are shrunk to nothing, so that they still use up their places in pre_nms_topN.
        by_cell = b.transpose(bbox_deltas, [0, 2, 3, 1])
        deltas = b.multiply(b.reshape(by_cell, [0, -1, 4]), b.reshape(variances, [1, -1, 4]))
        boxes = clipped(b, decoded(b, b.reshape(anchors, [-1, 4]), deltas, 0, math.log(62.5)), as_corner(b, im_info))
        sizes = b.scale(b.divide(sizes_of(b, boxes), b.unsqueeze(part(b, im_info, 2, 3), [1])), 1.0, bias=1.0)
        penalty = b.scale(indicator(b, b.less_than(sizes, min_size), sizes), HUGE)
        deltas = b.concat([part(b, deltas, 0, 2), b.subtract(part(b, deltas, 2), penalty)], 2)
        bbox_deltas = b.transpose(b.reshape(deltas, b.shape(by_cell), like=by_cell), [0, 3, 1, 2])
        variances, min_size = b.full_like(variances, 1.0), 1 + 2.0**-22
    inputs = {"Scores": scores, "BboxDeltas": bbox_deltas, "ImShape": part(b, im_info, 0, 2), "Anchors": anchors}
    attrs = _selection(b.op) | {"min_size": min_size, "pixel_offset": True}
    return _with_lod(b, *b.desc("generate_proposals_v2", **inputs, Variances=variances, **attrs, like=_types(scores)))


@stand_in("generate_proposals_v2")
def generate_proposals_v2_as_v1(
    b: Builder,
    scores: Value,
    bbox_deltas: Value,
    im_shape: Value,
    anchors: Value,
    variances: Value,
    *,
    min_size: float,
    pixel_offset: bool,
) -> tuple[Value, ...]:
    """generate_proposals is the same for an image that was not resized, in units too fine for its extra pixel."""
    unit = 1.0 if pixel_offset else _FINE
    im_info = b.concat([b.scale(part(b, im_shape, 0, 2), unit), b.full_like(part(b, im_shape, 0, 1), 1.0)], 1)
    inputs = {"Scores": scores, "BboxDeltas": bbox_deltas, "ImInfo": im_info, "Anchors": b.scale(anchors, unit)}
    attrs = _selection(b.op) | {"min_size": max(min_size, 1.0) * unit}
    rois, probs, counts = b.desc("generate_proposals", **inputs, Variances=variances, **attrs, like=_types(scores))
    return b.scale(rois, 1 / unit), probs, counts


def _repeated_rows(b: Builder, **like: Value) -> tuple[Value, Value]:
    """Each proposal beside its score and then a row of zeros, and the one output that `like` asks for."""
    rois = b.again(like=like)
    assert b.repeated
    columns = [with_last_row(b, rows, 0) for rows in (rois, b.repeated.output("RpnRoiProbs"))]
    return b.concat(columns, 1), b.repeated.output(*like)


@rewrite(when=lambda op: op.type == "generate_proposals")
def proposals_without_placeholders(b: Builder) -> dict[str, Value]:
    rows, counts = _repeated_rows(b, RpnRoisNum=counts_type())
    starts = part(b, offsets_of(b, counts), 0, -1)
    is_zero = b.less_equal(b.sum(b.abs(b.gather(rows, starts, 0)), axis=[1], keepdim=False), 0.0)
    placeholders = b.cast(b.logical_and(is_zero, b.less_equal(counts, 1)), "int32")
    counts = b.subtract(counts, placeholders)
    rows = _regrouped(b, rows, starts, counts)
    ends = b.cast(b.cumsum(counts, 0, flatten=False), "int64")
    return _with_lod(b, part(b, rows, 0, 4), part(b, rows, 4), counts) | {"RpnRoisLod": ends}


@rewrite(when=lambda op: op.type == "generate_proposals")
def proposals_with_placeholders(b: Builder) -> dict[str, Value]:
    rows, ends = _repeated_rows(b, RpnRoisLod=tensor("int64", -1))
    offsets = b.concat([b.full([1], 0, "int32"), b.cast(ends, "int32")], 0)
    found = differences(b, offsets)
    to_zeros = b.multiply(b.cast(b.less_than(found, 1), "int32"), part(b, offsets, -1))
    counts = b.maximum(found, 1)
    rows = _regrouped(b, rows, b.maximum(part(b, offsets, 0, -1), to_zeros), counts)
    return _with_lod(b, part(b, rows, 0, 4), part(b, rows, 4), counts)


def _regrouped(b: Builder, rows: Value, starts: Value, counts: Value) -> Value:
    """For each image in turn, `counts` rows from `starts` on."""
    offsets = offsets_of(b, counts)
    places = count_up_to(b, b.scale(part(b, offsets, -1), 1.0, bias=1.0))  # one too many, so that there is one
    is_past = b.greater_equal(b.unsqueeze(places, [1]), b.unsqueeze(part(b, offsets, 1), [0]))
    images = b.cast(b.sum(b.cast(is_past, "float32"), axis=[1], keepdim=False), "int32")
    sources = b.add(places, b.gather(b.subtract(with_last_row(b, starts, 0), offsets), images, 0))
    return part(b, b.gather(rows, sources, 0), 0, -1, axis=0)


@rewrite(when=lambda op: not op.attr("pixel_offset", True))
def distribute_in_fine_units(b: Builder, fpn_rois: Value, *, refer_scale: int) -> list[Value]:
    unit = 2 ** (31 - refer_scale.bit_length())
    levels = b.again(FpnRois=b.scale(fpn_rois, float(unit)), refer_scale=refer_scale * unit, pixel_offset=True)
    return [b.scale(level, 1 / unit) for level in levels]


@rewrite(when=lambda op: op.has("RoisNum") or op.is_used("MultiLevelRoIsNum"))
def distribute_by_lod(b: Builder, fpn_rois: Value, rois_num: Value | None) -> dict[str, list[Value]]:
    offsets = offsets_of(b, rois_num) if rois_num else Sequences(b, fpn_rois).offsets
    levels = b.again(FpnRois=per_image(b, fpn_rois, rois_num) if rois_num else fpn_rois, RoisNum=None)
    assert b.repeated
    if not b.op.is_used("MultiLevelRoIsNum"):
        return {}
    # A level may be empty, and then its LoD cannot be read. Where each RoI went tells the same.
    places = b.repeated.output("RestoreIndex")
    own_rows = b.unsqueeze(count_up_to(b, size_along(b, places, 0)), [1])
    counts, end, before = [], b.full([1], 0, "int32"), None
    for level in levels:
        end = b.add(end, size_along(b, level, 0))
        is_later = b.cast(b.greater_equal(places, end), "int32")
        so_far = counts_between(b, b.add(own_rows, b.multiply(is_later, size_along(b, places, 0))), offsets)
        counts.append(b.subtract(so_far, before) if before else so_far)
        before = so_far
    return {"MultiLevelRoIsNum": counts}


@rewrite(when=lambda op: op.has("MultiLevelRoIsNum") or op.is_used("RoisNum"))
def collect_by_lod(b: Builder, multi_level_rois_num: list[Value]) -> dict[str, Value]:
    with_lod = {
        slot: [per_image(b, rows, counts) for rows, counts in zip(b.op.inputs(slot), multi_level_rois_num)]
        for slot in ("MultiLevelRois", "MultiLevelScores")
        if multi_level_rois_num
    }
    rois = b.again(**with_lod, MultiLevelRoIsNum=None)
    return {"RoisNum": Sequences(b, rois).lengths} if b.op.is_used("RoisNum") else {}
