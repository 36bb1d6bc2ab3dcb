"""Removed ops that sample each region of interest on a bent grid."""

from itertools import product

from migrate.rewriting import Blocked, Builder, Value, stand_in

from .box_arithmetic import indicator, part, product_of_pair, rounded, sizes_of, width_and_height
from .lod import Sequences, with_lod_of

_SLACK = 1e-4


def _sampled(b: Builder, x: Value, maps: Value, points: Value) -> Value:
    """Bilinear samples [..., C] of `x` [maps, C, H, W] at `points` [..., 2], each on the map numbered in [..., 1]."""
    cells = b.transpose(x, [0, 2, 3, 1])
    points = b.relu(b.minimum(points, b.scale(width_and_height(b, x, x.dtype), 1.0, bias=-1.0)))
    past = b.subtract(points, b.floor(points))
    ends = (b.floor(points), b.scale(past, -1.0, bias=1.0)), (b.ceil(points), past)
    terms = []
    for (left, across), (top, down) in product(ends, repeat=2):
        places = b.cast(b.concat([maps, part(b, top, 1), part(b, left, 0, 1)], points.rank - 1), "int32")
        terms.append(b.multiply(b.gather_nd(cells, places), b.multiply(part(b, across, 0, 1), part(b, down, 1))))
    return b.add_n(terms)


def _within(b: Builder, x: Value, low: Value | float, high: Value | float) -> Value:
    return indicator(b, b.logical_and(b.greater_equal(x, low), b.less_equal(x, high)), x)


def _on_map(b: Builder, x: Value, points: Value, margin: float) -> Value:
    far = b.scale(width_and_height(b, x, x.dtype), 1.0, bias=margin - 1)
    return product_of_pair(b, _within(b, points, -margin, far))


def _images(b: Builder, rois: Value, points: Value) -> Value:
    """The image of each point's RoI, as a float [..., 1]."""
    images = b.reshape(b.cast(Sequences(b, rois).ids, points.dtype), [-1] + [1] * (points.rank - 1))
    return b.add(b.full_like(part(b, points, 0, 1), 0.0), images)


@stand_in("deformable_psroi_pooling")
def deformable_psroi_pooling_by_gather(
    b: Builder,
    input: Value,
    rois: Value,
    trans: Value,
    *,
    no_trans: bool,
    spatial_scale: float,
    output_dim: int,
    group_size: list[int],
    pooled_height: int,
    pooled_width: int,
    part_size: list[int],
    sample_per_part: int,
    trans_std: float,
) -> dict[str, Value]:
    """The samples of each moved bin are gathered, and those that fall on the feature map are averaged."""
    dtype, groups = input.dtype, group_size[0] * group_size[1]
    classes = 1 if no_trans else trans.shape[1] // 2
    if classes < 1 or output_dim % classes:
        raise Blocked("the channels of Trans must be declared, and must divide output_dim into equal classes")
    bins = list(product(range(pooled_height), range(pooled_width)))

    def coarser(size: list[int]) -> list[int]:
        return [y * size[0] // pooled_height * size[1] + x * size[1] // pooled_width for y, x in bins]

    # From here on the axes are the RoI, the class, the bin, the sample and the coordinate.
    regions = b.scale(b.add(rounded(b, rois), b.constant([0, 0, 1, 1], dtype)), spatial_scale, bias=-0.5)
    regions = b.reshape(regions, [-1, 1, 1, 1, 4])
    size = b.maximum(sizes_of(b, regions), 0.1)
    step = b.divide(size, b.constant([pooled_width, pooled_height], dtype))
    places = b.constant([n for y, x in bins for n in (x, y)], dtype, [len(bins), 1, 2])
    first = b.add(b.multiply(places, step), part(b, regions, 0, 2))
    if not no_trans:
        shifts = b.gather(b.reshape(trans, [0, classes, 2, -1]), b.constant(coarser(part_size), "int32"), 3)
        first = b.add(first, b.multiply(b.scale(b.unsqueeze(b.transpose(shifts, [0, 1, 3, 2]), [3]), trans_std), size))
    samples = [n for y, x in product(range(sample_per_part), repeat=2) for n in (x, y)]
    fine_step = b.divide(step, float(sample_per_part))
    points = b.add(first, b.multiply(b.constant(samples, dtype, [len(samples) // 2, 2]), fine_step))

    grid = [b.dim(input, 2), b.dim(input, 3)]
    maps = b.reshape(part(b, input, 0, output_dim * groups, axis=1), [-1, output_dim // classes, groups, *grid])
    maps = b.flatten(b.transpose(maps, [0, 2, 1, 3, 4]), 0, 1)
    own = [label * groups + group for label in range(classes) for group in coarser(group_size)]
    own_map = b.add(
        b.scale(_images(b, rois, points), classes * groups), b.constant(own, dtype, [classes, len(bins), 1, 1])
    )
    is_counted = _on_map(b, input, points, 0.5)
    total = b.sum(b.multiply(_sampled(b, maps, own_map, points), is_counted), axis=[3], keepdim=False)
    count = b.add(b.full_like(total, 0.0), b.sum(is_counted, axis=[3], keepdim=False))
    results = {"Output": b.divide(total, b.maximum(count, 1.0)), "TopCount": count}
    shape = [-1, output_dim, pooled_height, pooled_width]
    return {slot: b.reshape(b.transpose(result, [0, 1, 3, 2]), shape) for slot, result in results.items()}


def _homographies(b: Builder, quads: Value, following: Value, height: int, width: int) -> Value:
    """[RoIs, 3, 3], transposed. The quadrilateral fills as much of the width as keeps its proportions."""
    sides = b.sqrt(b.sum(b.square(b.subtract(quads, following)), axis=[2], keepdim=True))
    opposite = b.add(part(b, sides, 0, 2, axis=1), part(b, sides, 2, axis=1))
    down = max(height, 2) - 1
    across = b.divide(b.scale(part(b, opposite, 0, 1, axis=1), down), part(b, opposite, 1, axis=1))
    across = b.maximum(b.minimum(rounded(b, across), width - 1.0), 1.0)
    p0, p1, p2, p3 = (part(b, quads, at, at + 1, axis=1) for at in range(4))

    def cross(u: Value, v: Value) -> Value:
        return b.subtract(b.multiply(part(b, u, 0, 1), part(b, v, 1)), b.multiply(part(b, v, 0, 1), part(b, u, 1)))

    right, bottom = b.subtract(p1, p2), b.subtract(p3, p2)
    skew, spread = b.subtract(b.subtract(p0, p1), bottom), b.scale(cross(right, bottom), 1.0, bias=1e-5)
    rows = []
    for corner, area, pixels in ((p1, cross(skew, bottom), across), (p3, cross(right, skew), float(down))):
        tilt = b.divide(area, spread)
        rows.append(b.divide(b.concat([b.add(b.subtract(corner, p0), b.multiply(tilt, corner)), tilt], 2), pixels))
    return b.concat([*rows, b.concat([p0, b.full_like(spread, 1.0)], 2)], 1)


def _inside(b: Builder, quads: Value, following: Value, points: Value) -> Value:
    """1 for the points [RoIs, P, 2] that lie on an edge, or have an odd number of edges to their right."""
    (x1, y1), (x2, y2) = (b.split_with_num(b.transpose(ends, [0, 2, 1]), 1, num=2) for ends in (quads, following))
    x, y = part(b, points, 0, 1), part(b, points, 1)

    def between(at: Value, one: Value, other: Value, first: float = -_SLACK) -> Value:
        low, high = b.minimum(one, other), b.maximum(one, other)
        return _within(b, at, b.scale(low, 1.0, bias=first), b.scale(high, 1.0, bias=_SLACK))

    rise = b.subtract(y2, y1)
    is_level = _within(b, rise, -_SLACK, _SLACK)
    gap = b.subtract(b.add(b.divide(b.multiply(b.subtract(y, y1), b.subtract(x2, x1)), b.add(rise, is_level)), x1), x)
    is_sloped = b.scale(is_level, -1.0, bias=1.0)
    touches = b.add(b.multiply(between(x, x1, x2), is_level), b.multiply(_within(b, gap, -_SLACK, _SLACK), is_sloped))
    on_edge = b.max(b.multiply(touches, between(y, y1, y2)), axis=[2], keepdim=True)
    is_right = b.multiply(indicator(b, b.greater_than(gap, _SLACK), gap), is_sloped)
    crossings = b.sum(b.multiply(is_right, between(y, y1, y2, _SLACK)), axis=[2], keepdim=True)
    return b.maximum(on_edge, b.remainder(crossings, 2.0))


@stand_in("roi_perspective_transform")
def roi_perspective_transform_by_gather(
    b: Builder, x: Value, rois: Value, *, spatial_scale: float, transformed_height: int, transformed_width: int
) -> tuple[Value, Value, Value]:
    """Each output pixel is projected into its quadrilateral, and a bilinear sample is gathered there."""
    quads = b.reshape(b.scale(rois, spatial_scale), [-1, 4, 2])
    following = b.concat([part(b, quads, 1, axis=1), part(b, quads, 0, 1, axis=1)], 1)
    matrices = _homographies(b, quads, following, transformed_height, transformed_width)
    pixels = [n for y in range(transformed_height) for x in range(transformed_width) for n in (x, y, 1)]
    projected = b.matmul(b.constant(pixels, x.dtype, [1, len(pixels) // 3, 3]), matrices)
    points = b.divide(part(b, projected, 0, 2), part(b, projected, 2))
    mask = b.multiply(_inside(b, quads, following, points), _on_map(b, x, points, 0.5 + _SLACK))
    out = b.multiply(_sampled(b, x, _images(b, rois, points), points), mask)
    shape = [0, -1, transformed_height, transformed_width]
    out, mask = (b.reshape(b.transpose(item, [0, 2, 1]), shape) for item in (out, b.cast(mask, "int32")))
    return with_lod_of(b, out, rois), mask, b.reshape(b.transpose(matrices, [0, 2, 1]), [-1, 9])
