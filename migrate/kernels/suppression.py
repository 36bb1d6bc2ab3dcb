"""Non-maximum suppression. A detection is a row: its class, its score, and its box."""

import math
from typing import Any, NamedTuple

from migrate.kernels import Array, NoKernel, Ragged, kernel
from migrate.kernels import box_domains as domains
from migrate.kernels.box_geometry import (
    best_first,
    by_image,
    clip_to,
    counts_in,
    decode,
    grouped,
    overlap,
    round_away,
)
from migrate.kernels.domains import Draw
from migrate.kernels.replaceable import replaceable
from migrate.release import Release


@replaceable
def suppress(xp: Any, boxes: Array, threshold: float, extra: int, eta: float = 1.0, limit: int = -1) -> Array:
    """The positions of the boxes, given best first, that overlap no better survivor by more than the threshold.

    An `eta` below 1 lowers the threshold towards 0.5 after each survivor. At most `limit` survive, unless it is -1.
    """
    pending = xp.arange(len(boxes))
    worst = xp.full(len(boxes), -math.inf, boxes.dtype)
    kept = [pending[:0]]
    while len(pending) and len(kept) - 1 != limit:
        best, pending = pending[:1], pending[1:]
        kept.append(best)
        threshold *= eta if eta < 1 and threshold > 0.5 else 1
        worst = xp.maximum(worst[1:], overlap(xp, boxes[pending], boxes[best], extra))
        pending, worst = pending[worst <= threshold], worst[worst <= threshold]
    return xp.concatenate(kept)


def _candidates(xp: Any, scores: Array, threshold: float, count: int) -> Array:
    """The positions of the best `count` scores above the threshold, or of all of them for -1."""
    passed = xp.flatnonzero(scores > threshold)
    return _first(passed[best_first(xp, scores[passed])], count)


def _first(positions: Array, count: int) -> Array:
    return positions if count < 0 else positions[:count]


class _Rules(NamedTuple):
    """The attributes that the greedy ops share."""

    background_label: int
    score_threshold: float
    nms_top_k: int
    nms_threshold: float
    nms_eta: float
    keep_top_k: int
    normalized: bool

    def survivors(self, xp: Any, boxes: Array, scores: Array) -> tuple[Array, Array]:
        """The classes and positions of one image's detections, best first. `scores` is [classes, boxes]."""
        boxes = xp.broadcast_to(boxes, (*scores.shape, boxes.shape[-1]))
        found = [xp.zeros(0, "int64")]
        for label in sorted(set(range(len(scores))) - {self.background_label}):
            order = _candidates(xp, scores[label], self.score_threshold, self.nms_top_k)
            extra = int(not self.normalized)
            kept = suppress(xp, boxes[label, order], self.nms_threshold, extra, self.nms_eta, self.keep_top_k)
            found.append(label * scores.shape[1] + order[kept])
        flat = xp.concatenate(found)
        flat = _first(flat[best_first(xp, scores.ravel()[flat])], self.keep_top_k)
        return xp.divmod(flat, max(scores.shape[1], 1))

    def shared_boxes(self, xp: Any, boxes: Array, scores: Array) -> tuple[Ragged, Ragged]:
        """For boxes [images, boxes, 4] and scores [images, classes, boxes]. Each class comes best first."""
        found = []
        for image, (own_boxes, own_scores) in enumerate(zip(boxes, scores, strict=True)):
            labels, at = self.survivors(xp, own_boxes, own_scores)
            order = xp.argsort(labels, kind="stable")
            labels, at = labels[order], at[order]
            found.append((_rows(xp, labels, own_scores[labels, at], own_boxes[at]), image * len(own_boxes) + at))
        return _joined(xp, found)

    def boxes_per_class(self, xp: Any, boxes: Ragged, scores: Array) -> tuple[Ragged, Ragged]:
        """For boxes [RoIs, classes, 4] and scores [RoIs, classes]. Each class comes in the order of its RoIs."""
        found = []
        for start, end in boxes.spans:
            labels, at = self.survivors(xp, boxes.data[start:end].transpose(1, 0, 2), scores[start:end].T)
            order = xp.argsort(labels * (end - start) + at)
            labels, at = labels[order], start + at[order]
            found.append((_rows(xp, labels, scores[at, labels], boxes.data[at, labels]), at * scores.shape[1] + labels))
        return _joined(xp, found)


def _rows(xp: Any, labels: Array, scores: Array, boxes: Array) -> Array:
    return xp.concatenate([labels[:, None].astype(boxes.dtype), scores[:, None], boxes], 1)


def _joined(xp: Any, found: list[tuple[Array, Array]]) -> tuple[Ragged, Ragged]:
    """The detections of all images, and where in the input each box was."""
    rows, indices = zip(*found)
    counts = list(map(len, rows))
    return grouped(xp.concatenate(rows), counts), grouped(xp.concatenate(indices).astype("int32")[:, None], counts)


def _or_marker(xp: Any, rows: Ragged) -> Ragged:
    """The oldest ops say that the whole batch has no detections with a lone -1."""
    return rows if len(rows.data) else grouped(xp.full((1, 1), -1, rows.data.dtype), [1])


def _scores_for_boxes(draw: Draw) -> Any:
    first, second, _ = draw["bboxes"].data.shape
    return Ragged(domains.distinct(draw.rng, (first, draw.shape[1], second)[: len(draw.shape)]))


def _boxes(draw: Draw) -> Any:
    boxes = domains.boxes(draw)
    if draw["scores"].ndim == 3:
        return Ragged(boxes)
    return domains.without_lod_if("rois_num", draw, domains.dealt(draw.rng, boxes, 2))


_DOMAIN = {"bboxes": _boxes, "scores": _scores_for_boxes}
_DOMAIN_WITH_COUNTS = _DOMAIN | {"rois_num": domains.counts_of("bboxes")}


def _multiclass(form: str) -> Any:
    """The three generations select alike, and differ in how they hand over the result."""

    def multiclass_nms(
        xp: Any,
        bboxes: Ragged,
        scores: Array,
        rois_num: Array | None,
        background_label: int,
        score_threshold: float,
        nms_top_k: int,
        nms_threshold: float,
        nms_eta: float,
        keep_top_k: int,
        normalized: bool,
    ) -> Any:
        rules = _Rules(background_label, score_threshold, nms_top_k, nms_threshold, nms_eta, keep_top_k, normalized)
        if scores.ndim == 3:
            rows, indices = rules.shared_boxes(xp, bboxes.data, scores)
        else:
            rows, indices = rules.boxes_per_class(xp, by_image(bboxes, rois_num), scores)
        if form == "counts":
            return Ragged(rows.data), Ragged(indices.data), counts_in(xp, rows)
        return _or_marker(xp, rows) if form == "marker" else (rows, indices)

    return multiclass_nms


kernel("multiclass_nms", domain=_DOMAIN)(_multiclass("marker"))
kernel("multiclass_nms2", domain=_DOMAIN)(_multiclass("lod"))
_THIRD = "multiclass_nms3 -> Out, Index, NmsRoisNum", "pd_op.multiclass_nms3"
kernel(*_THIRD, domain=_DOMAIN_WITH_COUNTS)(_multiclass("counts"))


@kernel("locality_aware_nms", domain=_DOMAIN)
def locality_aware_nms(
    xp: Any,
    bboxes: Ragged,
    scores: Array,
    background_label: int,
    score_threshold: float,
    nms_top_k: int,
    nms_threshold: float,
    nms_eta: float,
    keep_top_k: int,
    normalized: bool,
) -> Ragged:
    """First each run of neighbours that overlap becomes one box, weighted by their scores, which add up."""
    if scores.shape[1] != 1:
        raise NoKernel("locality_aware_nms is defined for one class")
    boxes, scores = bboxes.data.copy(), scores[:, 0].copy()
    for at in range(1, boxes.shape[1]):
        pair, weights = boxes[:, at - 1 : at + 1], scores[:, at - 1 : at + 1]
        joins = overlap(xp, pair[:, 1], pair[:, 0], int(not normalized)) > nms_threshold
        total = weights.sum(1)
        boxes[joins, at] = ((pair * weights[..., None]).sum(1) / total[:, None])[joins]
        scores[joins, at], scores[joins, at - 1] = total[joins], -math.inf
    rules = _Rules(background_label, score_threshold, nms_top_k, nms_threshold, nms_eta, keep_top_k, normalized)
    return _or_marker(xp, rules.shared_boxes(xp, boxes, scores[:, None])[0])


@kernel("matrix_nms", "pd_op.matrix_nms", domain=_DOMAIN)
def matrix_nms(
    xp: Any,
    bboxes: Ragged,
    scores: Array,
    release: Release,
    background_label: int,
    score_threshold: float,
    post_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    normalized: bool,
    use_gaussian: bool,
    gaussian_sigma: float,
) -> tuple[Ragged, Ragged, Array]:
    """No box is dropped for an overlap: its score decays instead."""
    found = []
    for image, boxes in enumerate(bboxes.data):
        decayed = xp.full(scores.shape[1:], -math.inf, scores.dtype)
        for label in set(range(len(decayed))) - {background_label}:
            order = _candidates(xp, scores[image, label], score_threshold, nms_top_k)
            if len(order):
                with_better = xp.triu(overlap(xp, boxes[order, None], boxes[order], int(not normalized)), 1)
                own = xp.fmax(with_better, 0).max(0)[:, None]
                gaussian = xp.exp((own**2 - with_better**2) * gaussian_sigma)
                decay = gaussian if use_gaussian else (1 - with_better) / (1 - own)
                decayed[label, order] = scores[image, label, order] * xp.fmin(decay, 1).min(0)
        labels, at = xp.divmod(_candidates(xp, decayed.ravel(), post_threshold, keep_top_k), len(boxes))
        found.append((_rows(xp, labels, decayed[labels, at], boxes[at]), image * len(boxes) + at))
    rows, indices = _joined(xp, found)
    lod = rows.lod if release < Release(2, 4) else ()
    return Ragged(rows.data, lod), Ragged(indices.data, lod), counts_in(xp, rows)


@kernel("nms(x=Boxes, threshold=iou_threshold)", "pd_op.nms", since="2.4", domain={"x": domains.boxes})
def nms(xp: Any, x: Array, threshold: float) -> Array:
    """Boxes come best first. One with no area neither suppresses nor is suppressed."""
    has_area = (x[:, 2:] > x[:, :2]).all(1)
    proper = xp.flatnonzero(has_area)
    return xp.sort(xp.concatenate([proper[suppress(xp, x[proper], threshold, 0)], xp.flatnonzero(~has_area)]))


@kernel("nms(x=Boxes, threshold=iou_threshold)", until="2.4", domain={"x": domains.boxes})
def padded_nms(xp: Any, x: Array, threshold: float) -> Array:
    kept = nms(xp, x, threshold)
    return xp.pad(kept, (0, len(x) - len(kept)))


def _per_level(make: Any) -> Any:
    """Draws one tensor for each level, from the shape of that level's scores."""
    return lambda draw: [make(draw.rng, level.shape) for level in draw["scores"]]


@kernel(
    "retinanet_detection_output",
    domain={
        "scores": _per_level(domains.distinct),
        "bboxes": _per_level(lambda rng, shape: rng.uniform(-0.5, 0.5, (*shape[:2], 4))),
        "anchors": _per_level(lambda rng, shape: domains.random_boxes(rng, (shape[1], 4))),
        "im_info": domains.image_infos(lambda draw: len(draw["scores"][0])),
    },
)
def retinanet_detection_output(
    xp: Any,
    bboxes: list[Array],
    scores: list[Array],
    anchors: list[Array],
    im_info: Array,
    score_threshold: float,
    nms_top_k: int,
    nms_threshold: float,
    nms_eta: float,
    keep_top_k: int,
) -> Ragged:
    """Each level puts forward its best scores. The coarsest has no threshold."""
    rules = _Rules(-1, -math.inf, -1, nms_threshold, nms_eta, keep_top_k, normalized=False)
    thresholds = [score_threshold] * (len(scores) - 1) + [0]
    found = []
    for image, info in enumerate(im_info):
        entered = [xp.full(level[image].shape, -math.inf, level.dtype) for level in scores]
        for level, own, threshold in zip(scores, entered, thresholds):
            best = _candidates(xp, level[image].ravel(), threshold, nms_top_k)
            own.ravel()[best] = level[image].ravel()[best]
        boxes = decode(xp, xp.concatenate(anchors), xp.concatenate([level[image] for level in bboxes]), 1)
        boxes = clip_to(xp, boxes / info[2], round_away(xp, info[:2] / info[2]), 1)
        by_class = xp.concatenate(entered).T
        labels, at = rules.survivors(xp, boxes, by_class)
        found.append((_rows(xp, labels + 1, by_class[labels, at], boxes[at]), at))
    return _joined(xp, found)[0]
