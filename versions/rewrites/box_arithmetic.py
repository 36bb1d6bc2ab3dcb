"""What the detection rewrites share. A box is (x1, y1, x2, y2), and a result's rows are grouped by image."""

from collections.abc import Sequence

from migrate.rewriting import Builder, Value, tensor

from .lod import count_up_to, offsets_of, with_offsets

END = 2**31 - 1
HUGE = 1e30
_LOD_READERS = ("sequence_", "roi_", "_proposals", "box_clip", "lod_reset")


def part(b: Builder, x: Value, start: int, end: int = END, axis: int = -1) -> Value:
    return b.slice(x, [start], [end], axes=[axis % x.rank])


def size_along(b: Builder, x: Value, axis: int) -> Value:
    """As an int32 tensor of shape [1], even where it is declared."""
    return part(b, b.shape(x), axis, axis + 1)


def width_and_height(b: Builder, x: Value, dtype: str) -> Value:
    return b.cast(b.concat([size_along(b, x, 3), size_along(b, x, 2)], 0), dtype)


def as_corner(b: Builder, image_sizes: Value) -> Value:
    """Rows that start with a height and a width, as rows of a width and a height: [N, 1, 2]."""
    return b.unsqueeze(b.concat([part(b, image_sizes, 1, 2), part(b, image_sizes, 0, 1)], 1), [1])


def sizes_of(b: Builder, boxes: Value, extra: float = 0.0) -> Value:
    sizes = b.subtract(part(b, boxes, 2), part(b, boxes, 0, 2))
    return b.scale(sizes, 1.0, bias=extra) if extra else sizes


def product_of_pair(b: Builder, pairs: Value) -> Value:
    return b.multiply(part(b, pairs, 0, 1), part(b, pairs, 1))


def times(b: Builder, x: Value, factors: Sequence[float]) -> Value:
    """One factor for each position on the last axis."""
    return b.multiply(x, b.constant(factors, x.dtype))


def decoded(b: Builder, anchors: Value, deltas: Value, axis: int, largest_log: float | None = None) -> Value:
    """Boxes in whole pixels. `axis` is that of `deltas` along which the same anchors repeat."""
    if largest_log is not None:
        deltas = b.minimum(deltas, b.constant([HUGE, HUGE, largest_log, largest_log], deltas.dtype))
    coding = {"code_type": "decode_center_size", "box_normalized": False, "axis": axis, "variance": []}
    return b.box_coder(anchors, None, deltas, **coding, like=deltas)


def clipped(b: Builder, boxes: Value, corner: Value) -> Value:
    """Boxes [N, M, 4], within the pixels of each image."""
    return b.relu(b.minimum(boxes, b.scale(b.concat([corner, corner], 2), 1.0, bias=-1.0)))


def rounded(b: Builder, x: Value) -> Value:
    """Halves go away from zero, in every release."""
    return b.multiply(b.sign(x), b.floor(b.scale(b.abs(x), 1.0, bias=0.5)))


def positions_along(b: Builder, x: Value, axis: int) -> Value:
    """0, 1, ... as floats of the tensor's own type."""
    return b.cast(count_up_to(b, size_along(b, x, axis)), x.dtype)


def indicator(b: Builder, condition: Value, like: Value) -> Value:
    return b.cast(condition, like.dtype)


def differences(b: Builder, offsets: Value) -> Value:
    return b.subtract(part(b, offsets, 1), part(b, offsets, 0, -1))


def with_last_row(b: Builder, rows: Value, value: float) -> Value:
    """One more row. Few ops accept a tensor with none, but concat does."""
    return b.concat([rows, b.full([1, *rows.shape[1:]], value, rows.dtype)], 0)


def counts_between(b: Builder, positions: Value, bounds: Value) -> Value:
    """How many of a column of int32 positions lie between each two neighbouring bounds."""
    is_below = b.less_than(with_last_row(b, positions, 2**30), b.unsqueeze(bounds, [0]))
    return differences(b, b.cast(b.sum(b.cast(is_below, "float32"), axis=[0], keepdim=False), "int32"))


def counts_type() -> Value:
    return tensor("int32", -1)


def per_image(b: Builder, rows: Value, counts: Value) -> Value:
    """The rows, with the LoD from which users and later ops tell the images apart.

    A reader that has no LoD gets the bare rows, if no op could miss it.
    """
    has_lod = b.target.has("lod_reset") or b.target.has("pd_op.lod_reset")
    if not has_lod and not any(word in op_type for op_type in b.context.op_types for word in _LOD_READERS):
        return rows
    return with_offsets(b, rows, offsets_of(b, counts))
