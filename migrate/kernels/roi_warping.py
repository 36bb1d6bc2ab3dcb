"""Ops that sample each region of interest on a bent grid."""

from typing import Any

from migrate.kernels import Array, Ragged, kernel
from migrate.kernels import box_domains as domains
from migrate.kernels.box_geometry import round_away
from migrate.kernels.roi_pooling import images_of

_SLACK = 1e-4


def _sampled(xp: Any, x: Array, image: Array, channel: Array, row: Array, column: Array) -> Array:
    """Bilinear samples, for positions that broadcast. One beyond the border is moved onto it."""
    row, column = (xp.clip(xp.nan_to_num(at), 0, size - 1) for at, size in zip((row, column), x.shape[2:]))
    top, left = xp.floor(row), xp.floor(column)
    return sum(
        x[image, channel, y.astype("int64"), z.astype("int64")] * down * across
        for y, down in ((top, 1 - (row - top)), (xp.ceil(row), row - top))
        for z, across in ((left, 1 - (column - left)), (xp.ceil(column), column - left))
    )


def _is_on_map(x: Array, row: Array, column: Array, margin: float) -> Array:
    height, width = x.shape[2:]
    return (row >= -margin) & (row <= height - 1 + margin) & (column >= -margin) & (column <= width - 1 + margin)


@kernel(
    "deformable_psroi_pooling(x=Input) -> Output, TopCount",
    domain={
        "rois": domains.rois_on("x"),
        "trans": lambda draw: draw.rng.uniform(-1, 1, (len(draw["rois"].data), *draw.shape[1:])),
    },
)
def deformable_psroi_pooling(
    xp: Any,
    x: Array,
    rois: Ragged,
    trans: Array,
    no_trans: bool,
    spatial_scale: float,
    output_dim: int,
    group_size: list[int],
    pooled_height: int,
    pooled_width: int,
    part_size: list[int],
    sample_per_part: int,
    trans_std: float,
) -> tuple[Ragged, Ragged]:
    """Each bin is moved by a learnt share of its RoI, and averages those of its samples that fall on the map."""
    roi, channel, row, column = xp.ix_(*map(xp.arange, (len(rois.data), output_dim, pooled_height, pooled_width)))
    regions = (round_away(xp, rois.data) + xp.asarray([0, 0, 1, 1], x.dtype)) * spatial_scale - 0.5
    down, across = row * part_size[0] // pooled_height, column * part_size[1] // pooled_width
    group = (channel * group_size[0] + row * group_size[0] // pooled_height) * group_size[1]
    group = group + column * group_size[1] // pooled_width
    along = []
    for axis, (bin, bins) in enumerate(((column, pooled_width), (row, pooled_height))):
        start = regions[roi, axis]
        size = xp.maximum(regions[roi, axis + 2] - start, 0.1)
        shift = 0 if no_trans else trans[roi, channel * (trans.shape[1] // 2) // output_dim * 2 + axis, down, across]
        first = bin.astype(x.dtype) * (size / bins) + start + shift * trans_std * size
        along.append([first + sample * (size / bins / sample_per_part) for sample in range(sample_per_part)])
    images = xp.asarray(images_of(x, rois), "int64")[roi]
    total, count = xp.zeros((2, len(rois.data), output_dim, pooled_height, pooled_width), x.dtype)
    for across in along[0]:
        for down in along[1]:
            is_counted = _is_on_map(x, down, across, 0.5)
            total += is_counted * _sampled(xp, x, images, group, down, across)
            count += is_counted
    return Ragged(total / xp.maximum(count, 1)), Ragged(count)


def _homographies(xp: Any, quads: Array, height: int, width: int) -> Array:
    """From the output's pixels to each quadrilateral, which fills as much of the width as keeps its proportions."""
    sides = xp.sqrt(((quads - xp.roll(quads, -1, 1)) ** 2).sum(2))
    down = max(height, 2) - 1
    across = round_away(xp, (sides[:, 0] + sides[:, 2]) * down / (sides[:, 1] + sides[:, 3]))
    across = xp.maximum(xp.minimum(across, width - 1), 1)[:, None]
    p0, p1, p2, p3 = quads.transpose(1, 0, 2)

    def cross(a: Array, b: Array) -> Array:
        return a[:, :1] * b[:, 1:] - b[:, :1] * a[:, 1:]

    skew, spread = p0 - p1 + p2 - p3, cross(p1 - p2, p3 - p2) + 1e-5
    g, h = cross(skew, p3 - p2) / spread, cross(p1 - p2, skew) / spread
    columns = [((p1 - p0 + g * p1) / across, g / across), ((p3 - p0 + h * p3) / down, h / down), (p0, xp.ones_like(g))]
    return xp.stack([xp.concatenate(column, 1) for column in columns], 2)


def _is_inside(xp: Any, quads: Array, x: Array, y: Array) -> Array:
    """By counting the edges to the right of each point. A point on an edge is inside."""
    (x1, y1), (x2, y2) = (ends.transpose(2, 1, 0)[..., None, None] for ends in (quads, xp.roll(quads, -1, 1)))
    is_level, low, high = xp.abs(y1 - y2) < _SLACK, xp.minimum(y1, y2), xp.maximum(y1, y2)
    gap = (y - y1) * (x2 - x1) / (y2 - y1) + x1 - x
    on_level = (xp.maximum(y - low, high - y) < _SLACK) & (x > xp.minimum(x1, x2) - _SLACK)
    on_level &= x < xp.maximum(x1, x2) + _SLACK
    on_slope = (xp.abs(gap) < _SLACK) & (y > low - _SLACK) & (y < high + _SLACK)
    crosses = ~is_level & (y >= low + _SLACK) & (y - high <= _SLACK) & (gap > _SLACK)
    return xp.where(is_level, on_level, on_slope).any(0) | (crosses.sum(0) % 2 == 1)


@kernel("roi_perspective_transform", domain={"rois": domains.rois_on("x")})
def roi_perspective_transform(
    xp: Any, x: Array, rois: Ragged, spatial_scale: float, transformed_height: int, transformed_width: int
) -> tuple[Ragged, Ragged, Ragged]:
    quads = rois.data.reshape(-1, 4, 2) * spatial_scale
    matrices = _homographies(xp, quads, transformed_height, transformed_width)
    rows, columns = xp.indices((transformed_height, transformed_width)).astype(x.dtype)
    u, v, w = xp.einsum("rij,jhw->irhw", matrices, xp.stack([columns, rows, xp.ones_like(rows)]))
    mask = (_is_inside(xp, quads, u / w, v / w) & _is_on_map(x, v / w, u / w, 0.5 + _SLACK))[:, None]
    images, channels = xp.asarray(images_of(x, rois), "int64"), xp.arange(x.shape[1])
    samples = _sampled(xp, x, images[:, None, None, None], channels[:, None, None], (v / w)[:, None], (u / w)[:, None])
    out = xp.where(mask, samples, 0)
    return Ragged(out, rois.lod), Ragged(mask.astype("int32")), Ragged(matrices.reshape(-1, 9))
