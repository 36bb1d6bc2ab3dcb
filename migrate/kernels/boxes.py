"""Ops that decode, clip, compare and match boxes."""

from typing import Any

from migrate.kernels import Array, NoKernel, Ragged, kernel
from migrate.kernels import box_domains as domains
from migrate.kernels.anchors import cell_grid
from migrate.kernels.box_geometry import (
    centre_and_size,
    clip_to,
    corners,
    decode,
    image_of_each,
    round_away,
    shared_size,
)
from migrate.kernels.domains import Draw, between
from migrate.release import Release

_VARIANCES = between(0.1, 0.5)


def _boxes_or_deltas(draw: Draw) -> Any:
    if draw["code_type"] == "encode_center_size":
        return domains.boxes(draw)
    shape = list(draw.shape)
    shape[1 - draw["axis"]] = len(draw["prior_box"].data)
    return draw.rng.uniform(-2, 2, shape)


@kernel(
    "box_coder",
    "pd_op.box_coder",
    domain={"prior_box": domains.boxes, "prior_box_var": _VARIANCES, "target_box": _boxes_or_deltas},
)
def box_coder(
    xp: Any,
    prior_box: Ragged,
    prior_box_var: Array | None,
    target_box: Ragged,
    code_type: str,
    box_normalized: bool,
    axis: int,
    variance: list[float],
) -> Ragged:
    priors, targets, extra = prior_box.data, target_box.data, int(not box_normalized)
    spread = xp.asarray([variance or [1] * 4], priors.dtype) if prior_box_var is None else prior_box_var
    if code_type == "decode_center_size":
        boxes = decode(xp, xp.expand_dims(priors, axis), xp.expand_dims(spread, axis) * targets, extra)
        return Ragged(boxes, (prior_box if axis else target_box).lod)
    centre, size = centre_and_size(priors, extra)
    near, far = targets[:, None, :2], targets[:, None, 2:]
    codes = [((near + far) / 2 - centre) / size, xp.log(xp.abs((far - near + extra) / size))]
    return Ragged(xp.concatenate(codes, -1) / spread, target_box.lod)


@kernel(
    "box_decoder_and_assign",
    domain={"prior_box": domains.boxes, "prior_box_var": between(0.5, 2), "target_box": between(-4, 4)},
)
def box_decoder_and_assign(
    xp: Any, prior_box: Array, prior_box_var: Array, target_box: Array, box_score: Array, box_clip: float
) -> tuple[Array, Array]:
    """Each RoI is also given the box of its best class other than the background."""
    deltas = target_box.reshape(*box_score.shape, 4) * prior_box_var.ravel()[:4]
    boxes = decode(xp, prior_box[:, None], deltas, 1, box_clip)
    foreground = xp.where(xp.arange(box_score.shape[1]) > 0, box_score, -1)
    best = boxes[xp.arange(len(boxes)), foreground.argmax(1)]
    return boxes.reshape(target_box.shape), xp.where(foreground.max(1, keepdims=True) > -1, best, prior_box)


@kernel(
    "box_clip",
    "pd_op.box_clip",
    domain={"input": domains.boxes, "im_info": domains.image_infos(lambda draw: len(draw["input"].spans))},
)
def box_clip(xp: Any, input: Ragged, im_info: Array) -> Ragged:
    sizes = round_away(xp, im_info[:, :2] / im_info[:, 2:])
    boxes = input.data.reshape(len(input.data), -1, 4) if len(input.data) else input.data
    clipped = [clip_to(xp, boxes[start:end], sizes[image], 1) for image, (start, end) in enumerate(input.spans)]
    return Ragged(xp.concatenate(clipped).reshape(input.data.shape), input.lod)


@kernel("iou_similarity", domain={"x": domains.boxes, "y": domains.boxes})
def iou_similarity(xp: Any, x: Array, y: Array, box_normalized: bool) -> Array:
    extra = int(not box_normalized)
    shared = xp.maximum(shared_size(xp, x[:, None], y) + extra, 0).prod(-1)
    x_area, y_area = (centre_and_size(boxes, extra)[1].prod(-1) for boxes in (x, y))
    return shared / (x_area[:, None] + y_area - shared + 1e-10)


@kernel("polygon_box_transform")
def polygon_box_transform(xp: Any, input: Array) -> Array:
    """Channels alternate between x and y, and each cell stands for four pixels."""
    places = 4 * cell_grid(xp, input)[:, :, 0].transpose(2, 0, 1)
    return xp.tile(places, (input.shape[1] // 2, 1, 1)) - input


def _yolo_head(draw: Draw) -> Any:
    channels = len(draw["anchors"]) // 2 * (5 + draw["class_num"] + draw["iou_aware"])
    return draw.rng.uniform(-3, 2, (draw.shape[0], channels, *draw.shape[2:]))


@kernel(
    "yolo_box",
    "pd_op.yolo_box",
    domain={"x": _yolo_head, "img_size": domains.image_infos(lambda draw: len(draw["x"]))},
)
def yolo_box(
    xp: Any,
    x: Array,
    img_size: Array,
    release: Release,
    anchors: list[int],
    class_num: int,
    conf_thresh: float,
    downsample_ratio: int,
    clip_bbox: bool,
    scale_x_y: float,
    iou_aware: bool = False,
    iou_aware_factor: float = 0.5,
) -> tuple[Array, Array]:
    (batch, _, height, width), count = x.shape, len(anchors) // 2
    logits = x[:, count * iou_aware :].reshape(batch, count, 5 + class_num, height, width).transpose(0, 1, 3, 4, 2)
    odds = 1 / (1 + xp.exp(-logits))
    confidence = odds[..., 4:5]
    if iou_aware:
        confidence = confidence ** (1 - iou_aware_factor) / (1 + xp.exp(-x[:, :count, ..., None])) ** iou_aware_factor
    grid = xp.asarray([width if release >= Release(2, 0) else height, height], x.dtype)
    image = img_size[:, ::-1].astype(x.dtype).reshape(batch, 1, 1, 1, 2)
    centre = (cell_grid(xp, x)[:, :, 0] + odds[..., :2] * scale_x_y - (scale_x_y - 1) / 2) * image / grid
    priors = xp.asarray(anchors, x.dtype).reshape(count, 1, 1, 2)
    boxes = corners(xp, centre, xp.exp(logits[..., 2:4]) * priors * image / (grid * downsample_ratio))
    if clip_bbox:
        boxes = xp.concatenate([xp.maximum(boxes[..., :2], 0), xp.minimum(boxes[..., 2:], image - 1)], -1)
    found = (xp.where(confidence < conf_thresh, 0, part) for part in (boxes, confidence * odds[..., 5:]))
    boxes, scores = (part.reshape(batch, -1, part.shape[-1]) for part in found)
    return boxes, scores


@kernel("bipartite_match", "pd_op.bipartite_match", domain={"dist_mat": domains.scores})
def bipartite_match(xp: Any, dist_mat: Ragged, match_type: str, dist_threshold: float) -> tuple[Ragged, Ragged]:
    """For each image and column, the row that it is matched with or -1, and their closeness."""
    spans = dist_mat.spans if dist_mat.lod else [(0, len(dist_mat.data))]
    rows = xp.full((len(spans), dist_mat.data.shape[1]), -1, "int32")
    closeness = xp.zeros(rows.shape, dist_mat.data.dtype)
    for image, (start, end) in enumerate(spans):
        table = dist_mat.data[start:end]
        if not len(table):
            continue
        free = table.copy()
        while free.max().item() >= 1e-6:
            column, row = divmod(free.T.argmax().item(), len(free))
            rows[image, column], closeness[image, column] = row, table[row, column]
            free[row], free[:, column] = 0, 0
        if match_type == "per_prediction":
            is_added = (rows[image] < 0) & (table.max(0) >= max(dist_threshold, 1e-6))
            rows[image] = xp.where(is_added, table.argmax(0), rows[image])
            closeness[image] = xp.where(is_added, table.max(0), closeness[image])
    return Ragged(rows), Ragged(closeness)


def _matches(draw: Draw) -> Any:
    counts = [[end - start] for start, end in draw["x"].spans]
    return draw.rng.integers(-1, counts, (len(counts), draw.shape[1]))


def _negatives(draw: Draw) -> Ragged:
    images, columns = draw["match_indices"].shape
    return domains.dealt(draw.rng, draw.integers(0, columns), images)


@kernel("target_assign", domain={"match_indices": _matches, "neg_indices": _negatives})
def target_assign(
    xp: Any, x: Ragged, match_indices: Array, neg_indices: Ragged | None, mismatch_value: int
) -> tuple[Ragged, Ragged]:
    is_matched = match_indices >= 0
    rows = xp.where(is_matched, xp.asarray(x.lod[0][:-1])[:, None] + match_indices, 0)
    targets = x.data[rows, xp.arange(rows.shape[1]) % x.data.shape[1]]
    is_negative = xp.zeros_like(is_matched)
    if neg_indices is not None:
        if x.data.shape[2] > 1:
            raise NoKernel("with NegIndices and wide targets, Paddle writes beyond the end of OutWeight")
        is_negative[xp.asarray(image_of_each(neg_indices), "int64"), neg_indices.data.ravel()] = True
    targets = xp.where((is_matched & ~is_negative)[..., None], targets, mismatch_value)
    return Ragged(targets), Ragged((is_matched | is_negative)[..., None].astype("float32"))
