"""Ops that propose regions of interest, and move them between the levels of a feature pyramid."""

import math
from typing import Any

from migrate.kernels import Array, Ragged, kernel
from migrate.kernels import box_domains as domains
from migrate.kernels.box_geometry import (
    area,
    best_first,
    by_image,
    clip_to,
    counts_in,
    decode,
    grouped,
    image_of_each,
)
from migrate.kernels.domains import Draw
from migrate.kernels.suppression import suppress
from migrate.release import Release


def _anchor_shape(draw: Draw) -> tuple[int, ...]:
    _, count, height, width = draw["scores"].shape
    return (height, width, count, 4) if len(draw.shape) == 4 else (height * width * count, 4)


def _deltas(draw: Draw) -> Any:
    """Some shrink their anchors to below any least size."""
    batch, count, *grid = draw["scores"].shape
    shape = (batch, count, 2, *grid)
    parts = draw.rng.uniform(-0.8, 0.8, shape), draw.rng.uniform(-4, 1, shape)
    return domains.side_by_side(parts, 2).reshape(batch, 4 * count, *grid)


_DOMAIN = {
    "scores": domains.scores,
    "bbox_deltas": _deltas,
    "im_info": domains.image_infos(lambda draw: len(draw["scores"])),
    "anchors": lambda draw: domains.random_boxes(draw.rng, _anchor_shape(draw)),
    "variances": lambda draw: draw.rng.uniform(0.5, 1, _anchor_shape(draw)),
}


@kernel("generate_proposals_v2(im_info=ImShape)", "pd_op.generate_proposals(im_info=im_shape)", domain=_DOMAIN)
@kernel("generate_proposals", domain=_DOMAIN)
def generate_proposals(
    xp: Any,
    scores: Array,
    bbox_deltas: Array,
    im_info: Array,
    anchors: Array,
    variances: Array,
    release: Release,
    pre_nms_top_n: int,
    post_nms_top_n: int,
    nms_thresh: float,
    min_size: float,
    eta: float,
    pixel_offset: bool | None = None,
) -> tuple[Ragged, Ragged, Array]:
    """The first version has no `pixel_offset`. It measures boxes in the image as it was before resizing."""
    is_first, extra = pixel_offset is None, int(pixel_offset is not False)
    found = []
    for own_scores, deltas, info in zip(scores, bbox_deltas, im_info, strict=True):
        own_scores, deltas = own_scores.transpose(1, 2, 0).ravel(), deltas.transpose(1, 2, 0).reshape(-1, 4)
        order = best_first(xp, own_scores)[: pre_nms_top_n if pre_nms_top_n > 0 else None]
        deltas = deltas[order] * variances.reshape(-1, 4)[order]
        boxes = clip_to(xp, decode(xp, anchors.reshape(-1, 4)[order], deltas, extra, math.log(62.5)), info[:2], extra)
        sizes = (boxes[:, 2:] - boxes[:, :2]) / (info[2] if is_first else 1) + extra
        rows = xp.concatenate([boxes, own_scores[order, None]], 1)[(sizes >= max(min_size, 1)).all(1)]
        if nms_thresh > 0:
            rows = rows[suppress(xp, rows[:, :4], nms_thresh, extra, eta, post_nms_top_n or -1)]
        found.append(rows if len(rows) or release < Release(2, 0) else xp.zeros((1, 5), rows.dtype))
    rows = grouped(xp.concatenate(found), list(map(len, found)))
    counts = counts_in(xp, rows) if release >= Release(2, 0) else xp.asarray(rows.lod[0][1:], "int64")
    lod = rows.lod if is_first else ()
    return Ragged(rows.data[:, :4], lod), Ragged(rows.data[:, 4:], lod), counts


def _rois_of_all_sizes(draw: Draw) -> Ragged:
    """Two in three lie within a pixel of the size at which the level changes."""
    levels = draw.rng.integers(draw["min_level"], draw["max_level"] + 1, (draw.shape[0], 1))
    sides = draw["refer_scale"] * 2.0 ** (levels - draw["refer_level"]) + draw.rng.uniform(-2, 1, levels.shape)
    near = draw.rng.uniform(0, 20, (len(sides), 2))
    rois = domains.side_by_side([near, near + sides], 1)
    return domains.without_lod_if("rois_num", draw, domains.dealt(draw.rng, rois, 2))


@kernel(
    "distribute_fpn_proposals",
    "pd_op.distribute_fpn_proposals -> multi_fpn_rois, restore_index, multi_level_rois_num",
    domain={"fpn_rois": _rois_of_all_sizes, "rois_num": domains.counts_of("fpn_rois")},
)
def distribute_fpn_proposals(
    xp: Any,
    fpn_rois: Ragged,
    rois_num: Array | None,
    min_level: int,
    max_level: int,
    refer_level: int,
    refer_scale: int,
    pixel_offset: bool = True,
) -> tuple[list[Ragged], Ragged, list[Array]]:
    rois = by_image(fpn_rois, rois_num)
    sides = xp.sqrt(area(xp, rois.data, int(pixel_offset)))
    levels = xp.clip(xp.floor(xp.log2(sides / refer_scale + 1e-6) + refer_level), min_level, max_level)
    masks = [levels == level for level in range(min_level, max_level + 1)]
    parts = [grouped(rois.data[mask], [mask[start:end].sum().item() for start, end in rois.spans]) for mask in masks]
    places = xp.argsort(xp.argsort(levels, kind="stable")).astype("int32")
    return parts, Ragged(places[:, None]), [counts_in(xp, part) for part in parts]


def _level_rois(draw: Draw) -> list[Ragged]:
    rois = [domains.random_boxes(draw.rng, level.data.shape) for level in draw["multi_level_rois"]]
    return [domains.without_lod_if("counts", draw, domains.dealt(draw.rng, level, 2)) for level in rois]


def _level_scores(draw: Draw) -> list[Ragged]:
    return [Ragged(domains.distinct(draw.rng, (len(rois.data), 1)), rois.lod) for rois in draw["multi_level_rois"]]


def _level_counts(draw: Draw) -> list[Any]:
    return [domains.shares(draw.rng, len(rois.data), 2) for rois in draw["multi_level_rois"]]


@kernel(
    "collect_fpn_proposals(counts=MultiLevelRoIsNum)",
    "pd_op.collect_fpn_proposals(counts=multi_level_rois_num)",
    domain={"multi_level_rois": _level_rois, "multi_level_scores": _level_scores, "counts": _level_counts},
)
def collect_fpn_proposals(
    xp: Any,
    multi_level_rois: list[Ragged],
    multi_level_scores: list[Ragged],
    counts: list[Array] | None,
    post_nms_topn: int,
) -> tuple[Ragged, Array]:
    """The best of the whole batch. A later image that is left with none drops out of the LoD."""
    levels = list(map(by_image, multi_level_scores, counts or [None] * len(multi_level_scores)))
    images = xp.asarray([image for level in levels for image in image_of_each(level)], "int64")
    best = xp.argsort(xp.concatenate([level.data.ravel() for level in levels]), kind="stable")[::-1][:post_nms_topn]
    best = best[xp.argsort(images[best], kind="stable")]
    first, *others = xp.bincount(images[best], minlength=1).tolist()
    rois = grouped(xp.concatenate([level.data for level in multi_level_rois])[best], [first, *filter(None, others)])
    return rois, counts_in(xp, rois)
