"""The decoding of YOLO heads."""

from migrate.rewriting import Builder, OpView, Value, rewrite, tensor
from migrate.rewriting.sizes import as_tensor, dims_of, larger, minus, product

from .box_arithmetic import (
    as_corner,
    part,
    size_along,
)


def _may_be_oblong(op: OpView) -> bool:
    height, width = op.input("X").shape[2:]
    return height != width or height < 0


def _stretched(b: Builder, x: Value, img_size: Value, clip_bbox: bool, by_axis: int, over_axis: int) -> Value:
    """The boxes of yolo_box, with their x coordinates scaled by the ratio of two sides of the grid."""
    ratio = b.divide(*(b.cast(size_along(b, x, axis), x.dtype) for axis in (by_axis, over_axis)))
    boxes = b.multiply(b.again(clip_bbox=False), b.concat([ratio, b.full([1], 1, x.dtype)] * 2, 0))
    return _within_image(b, boxes, img_size) if clip_bbox else boxes


def _within_image(b: Builder, boxes: Value, img_size: Value) -> Value:
    last_pixel = b.scale(as_corner(b, b.cast(img_size, boxes.dtype)), 1.0, bias=-1.0)
    return b.concat([b.relu(part(b, boxes, 0, 2)), b.minimum(part(b, boxes, 2), last_pixel)], 2)


@rewrite(when=_may_be_oblong)
def yolo_box_over_height(b: Builder, x: Value, img_size: Value, *, clip_bbox: bool) -> Value:
    return _stretched(b, x, img_size, clip_bbox, by_axis=3, over_axis=2)


@rewrite(when=_may_be_oblong)
def yolo_box_over_width(b: Builder, x: Value, img_size: Value, *, clip_bbox: bool) -> Value:
    return _stretched(b, x, img_size, clip_bbox, by_axis=2, over_axis=3)


def _is_not_surely_square(op: OpView) -> bool:
    maker = op.context.made_by.get(op.input("X"))
    sizes = maker.inputs.get("ShapeTensor", []) if maker else []
    return _may_be_oblong(op) and not (len(sizes) == 4 and sizes[2] is sizes[3])


@rewrite(when=_is_not_surely_square)
def yolo_box_on_square_grid(
    b: Builder, x: Value, img_size: Value, *, anchors: list[int], class_num: int, clip_bbox: bool
) -> tuple[Value, Value]:
    """The grid is padded to a square, and the boxes of its own cells are stretched back."""
    (batch, channels, height, width), count = dims_of(b, x), len(anchors) // 2
    side = larger(b, height, width)
    # One row and column more than needed, since a tensor may not be empty.
    x = b.concat([x, b.full([batch, channels, minus(b, side, minus(b, height, 1)), width], 0, x.dtype)], 2)
    x = b.slice(x, [0], [side], axes=[2])
    x = b.concat([x, b.full([batch, channels, side, minus(b, side, minus(b, width, 1))], 0, x.dtype)], 3)
    square = b.reshape(b.slice(x, [0], [side], axes=[3]), [batch, channels, side, side])
    like = {"Boxes": tensor(x.dtype, -1, -1, 4), "Scores": tensor(x.dtype, -1, -1, class_num)}
    b.again(X=square, clip_bbox=False, like=like)
    assert b.repeated

    def own_cells(rows: Value) -> Value:
        cells = b.reshape(rows, [product(b, [batch, count]), side, side, rows.shape[2]])
        return b.reshape(b.slice(cells, [0, 0], [height, width], axes=[1, 2]), [batch, -1, rows.shape[2]])

    boxes, scores = (own_cells(b.repeated.outputs[slot][0]) for slot in like)
    ratios = [b.divide(*(b.cast(as_tensor(b, n), x.dtype) for n in (side, size))) for size in (width, height)]
    boxes = b.multiply(boxes, b.concat(ratios * 2, 0))
    return _within_image(b, boxes, img_size) if clip_bbox else boxes, scores


@rewrite(when=lambda op: op.attr("iou_aware") or op.attr("iou_aware_factor", 0.5) != 0.5)
def yolo_box_with_blended_confidence(b: Builder, x: Value, *, anchors: list[int], iou_aware_factor: float) -> Value:
    if not b.op.attr("iou_aware"):
        return b.again(iou_aware_factor=None)
    count = len(anchors) // 2
    head = part(b, x, count, axis=1)
    fields = b.reshape(head, [0, count, -1, b.dim(x, 2), b.dim(x, 3)])
    overlap = b.pow(b.sigmoid(b.unsqueeze(part(b, x, 0, count, axis=1), [2])), iou_aware_factor)
    blended = b.multiply(b.pow(b.sigmoid(part(b, fields, 4, 5, axis=2)), 1 - iou_aware_factor), overlap)
    logit = b.log(b.divide(blended, b.scale(blended, -1.0, bias=1.0)))
    fields = b.concat([part(b, fields, 0, 4, axis=2), logit, part(b, fields, 5, axis=2)], 2)
    return b.again(X=b.reshape(fields, b.shape(head), like=head), iou_aware=False, iou_aware_factor=None)
