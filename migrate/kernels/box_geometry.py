"""What the detection kernels share: box arithmetic, and rows that are grouped by image.

A box is (x1, y1, x2, y2). `extra` is 1 where its far corner counts as a pixel of its own, and otherwise 0.
"""

from itertools import accumulate, pairwise
from typing import Any

from migrate.kernels import Array, Ragged

Polygon = list[tuple[float, float]]


def centre_and_size(boxes: Array, extra: int) -> tuple[Array, Array]:
    size = boxes[..., 2:] - boxes[..., :2] + extra
    return boxes[..., :2] + size / 2, size


def corners(xp: Any, centre: Array, size: Array, extra: int = 0) -> Array:
    return xp.concatenate([centre - size / 2, centre + size / 2 - extra], -1)


def decode(xp: Any, anchors: Array, deltas: Array, extra: int, largest_log: float = float("inf")) -> Array:
    """Moves each anchor by a share of its size, and scales it by an exponential."""
    centre, size = centre_and_size(anchors, extra)
    return corners(xp, deltas[..., :2] * size + centre, xp.exp(xp.minimum(deltas[..., 2:], largest_log)) * size, extra)


def clip_to(xp: Any, boxes: Array, height_and_width: Array, extra: int) -> Array:
    return xp.maximum(xp.minimum(boxes, xp.tile(height_and_width[::-1], 2) - extra), 0)


def round_away(xp: Any, x: Array) -> Array:
    """As C rounds: halves go away from zero."""
    whole = xp.trunc(x)
    return whole + xp.sign(x) * (xp.abs(x - whole) >= 0.5)


def area(xp: Any, boxes: Array, extra: int) -> Array:
    """An inverted box has none."""
    size = boxes[..., 2:] - boxes[..., :2]
    return xp.where((size < 0).any(-1), 0, (size + extra).prod(-1))


def shared_size(xp: Any, a: Array, b: Array) -> Array:
    """The width and height of the intersection, negative where there is a gap."""
    return xp.minimum(a[..., 2:], b[..., 2:]) - xp.maximum(a[..., :2], b[..., :2])


def overlap(xp: Any, a: Array, b: Array, extra: int) -> Array:
    """Intersection over union as suppression measures it, between boxes that broadcast, or between polygons."""
    if a.shape[-1] != 4:
        a, b = xp.broadcast_arrays(a, b)
        pairs = zip(*(rows.reshape(-1, a.shape[-1] // 2, 2).tolist() for rows in (a, b)))
        return xp.asarray([_polygon_overlap(*pair) for pair in pairs], a.dtype).reshape(a.shape[:-1])
    is_apart = ((b[..., :2] > a[..., 2:]) | (b[..., 2:] < a[..., :2])).any(-1)
    shared = (shared_size(xp, a, b) + extra).prod(-1)
    return xp.where(is_apart, 0, shared / (area(xp, a, extra) + area(xp, b, extra) - shared))


def _polygon_overlap(a: Polygon, b: Polygon) -> float:
    """`b` is cut into a fan of triangles, whose signed shares of `a` add up even if it is concave."""
    fan = [[b[0], second, third] for second, third in pairwise(b[1:])]
    signed = [(1, triangle) if _signed_area(triangle) > 0 else (-1, triangle[::-1]) for triangle in fan]
    shared = abs(sum(sign * _signed_area(_clipped(a, triangle)) for sign, triangle in signed))
    union = abs(_signed_area(a)) + abs(_signed_area(b)) - shared
    return shared / union if shared and union else 0.0


def _edges(polygon: Polygon) -> Any:
    return zip(polygon, polygon[1:] + polygon[:1])


def _signed_area(polygon: Polygon) -> float:
    return sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in _edges(polygon)) / 2


def _clipped(polygon: Polygon, convex: Polygon) -> Polygon:
    """Sutherland-Hodgman clipping by an anticlockwise polygon."""
    for start, end in _edges(convex):
        inside: Polygon = []
        for p, q in _edges(polygon):
            p_side, q_side = _signed_area([start, end, p]), _signed_area([start, end, q])
            if p_side >= 0:
                inside.append(p)
            if (p_side >= 0) != (q_side >= 0):
                share = p_side / (p_side - q_side)
                inside.append((p[0] + share * (q[0] - p[0]), p[1] + share * (q[1] - p[1])))
        polygon = inside
    return polygon


def best_first(xp: Any, scores: Array) -> Array:
    """Positions by falling score. Of equal scores the earlier comes first."""
    return xp.argsort(-scores, kind="stable")


def grouped(rows: Array, counts: list[int]) -> Ragged:
    return Ragged(rows, (tuple(accumulate(counts, initial=0)),))


def by_image(rows: Ragged, counts: Array | None) -> Ragged:
    """The rows under the counts that come with them, or else under their own LoD."""
    rows = rows if counts is None else grouped(rows.data, counts.ravel().tolist())
    if not rows.lod or rows.lod[-1][-1] != len(rows.data):
        raise ValueError("the boxes must be divided among the images, by LoD or by counts")
    return rows


def counts_in(xp: Any, rows: Ragged) -> Array:
    return xp.asarray([end - start for start, end in rows.spans], "int32")


def image_of_each(rows: Ragged) -> list[int]:
    return [image for image, (start, end) in enumerate(rows.spans) for _ in range(start, end)]
