"""Ops that reduce each region of interest to a fixed grid of bins."""

from collections.abc import Callable
from typing import Any

from migrate.kernels import Array, NoKernel, Ragged, kernel
from migrate.kernels import box_domains as domains
from migrate.kernels.box_geometry import by_image, image_of_each, round_away
from migrate.kernels.domains import Draw
from migrate.kernels.replaceable import replaceable

AxisWeights = Callable[[Array, Array, int, int], Array]
"""From the RoIs' ends on one axis, and its numbers of bins and cells: the weights, [RoIs, bins, cells]."""

_MOST_SAMPLES = 10_000
_counts = domains.counts_of("rois", lambda draw: len(draw["x"]))


def _offsets(draw: Draw) -> Any:
    return domains.side_by_side([[0], _counts(draw).cumsum()], 0)


_DOMAIN = {"rois": domains.rois_on("x"), "rois_num": _counts}
_DOMAIN_WITH_OFFSETS = _DOMAIN | {"rois_lod": _offsets}


def images_of(x: Array, rois: Ragged, counts: Array | None = None, offsets: Array | None = None) -> list[int]:
    rois = by_image(rois, counts if offsets is None else offsets[1:] - offsets[:-1])
    if len(rois.spans) != len(x):
        raise ValueError("the RoIs and the features must have as many images")
    return image_of_each(rois)


def weighted_bins(
    xp: Any, x: Array, rois: Array, images: list[int], bins: tuple[int, int], weights: AxisWeights
) -> Array:
    """Each bin is a weighted sum of cells, the weight being a product of one for the row and one for the column."""
    down = weights(rois[:, 1], rois[:, 3], bins[0], x.shape[2]).astype(x.dtype)
    across = weights(rois[:, 0], rois[:, 2], bins[1], x.shape[3]).astype(x.dtype)
    return weigh_bins(xp, x, images, down, across)


@replaceable
def weigh_bins(xp: Any, x: Array, images: list[int], down: Array, across: Array) -> Array:
    out = xp.zeros((len(images), x.shape[1], down.shape[1], across.shape[1]), x.dtype)
    for roi, (image, rows, columns) in enumerate(zip(images, _reach(down), _reach(across))):
        out[roi] = down[roi, :, rows] @ x[image, :, rows, columns] @ across[roi, :, columns].T
    return out


def _reach(weights: Array) -> list[slice]:
    is_read = (weights != 0).any(1)
    ends = is_read.shape[1] - is_read[:, ::-1].argmax(1)
    return list(map(slice, is_read.argmax(1).tolist(), ends.tolist()))


def _bin_edges(xp: Any, start: Array, size: Array, bins: int) -> tuple[Array, Array]:
    edges = start[:, None] + xp.arange(bins + 1, dtype=size.dtype) * (size / bins)[:, None]
    return edges[:, :-1, None], edges[:, 1:, None]


def aligned_bins(
    xp: Any, x: Array, rois: Array, images: list[int], bins: tuple[int, int], samples: int, least_size: float
) -> Array:
    """The mean of bilinear samples in each bin: `samples` on each axis, or else about one for each cell."""

    def weights(start: Array, end: Array, bins: int, cells: int) -> Array:
        size = xp.maximum(end - start, least_size)
        low, _ = _bin_edges(xp, start, size, bins)
        step = (size / bins)[:, None, None]
        count = xp.full_like(step, samples) if samples > 0 else xp.ceil(step)
        total = xp.zeros((len(start), bins, cells), size.dtype)
        most = int(count.max().item()) if len(start) else 0
        if most > _MOST_SAMPLES:
            raise NoKernel(f"a region that needs {most} samples in each bin is too large to be tried")
        for sample in range(most):
            at = low + (sample + 0.5) * step / xp.maximum(count, 1)
            nearness = xp.maximum(1 - xp.abs(xp.clip(at, 0, cells - 1) - xp.arange(cells, dtype=at.dtype)), 0)
            total += nearness * ((sample < count) & (at >= -1) & (at <= cells))
        return total / xp.maximum(count, 0)  # with no samples, NaN

    return weighted_bins(xp, x, rois, images, bins, weights)


@replaceable
def largest_in_bins(xp: Any, x: Array, rois: Array, images: list[int], bins: tuple[int, int]) -> tuple[Array, Array]:
    """The largest value in each bin, and its place in the feature map. An empty bin gives 0 and -1."""

    def spans(axis: int) -> list[list[list[int]]]:
        start, size = rois[:, 1 - axis], xp.maximum(rois[:, 3 - axis] - rois[:, 1 - axis] + 1, 1)
        low, high = _bin_edges(xp, xp.zeros_like(start), size, bins[axis])
        ends = xp.concatenate([xp.floor(low), xp.ceil(high)], 2) + start[:, None, None]
        return list(xp.clip(ends, 0, x.shape[2 + axis]).astype("int64").tolist())

    out = xp.zeros((len(rois), x.shape[1], *bins), x.dtype)
    places = xp.full(out.shape, -1, "int64")
    for roi, (image, rows, columns) in enumerate(zip(images, spans(0), spans(1))):
        for row, (top, bottom) in enumerate(rows):
            for column, (left, right) in enumerate(columns):
                if top < bottom and left < right:
                    window = x[image, :, top:bottom, left:right].reshape(x.shape[1], -1)
                    down, across = xp.divmod(window.argmax(1), right - left)
                    out[roi, :, row, column] = window.max(1)
                    places[roi, :, row, column] = (top + down) * x.shape[3] + left + across
    return out, places


@kernel("roi_align", "pd_op.roi_align(rois=boxes, rois_num=boxes_num)", domain=_DOMAIN_WITH_OFFSETS)
def roi_align(
    xp: Any,
    x: Array,
    rois: Ragged,
    rois_num: Array | None,
    rois_lod: Array | None,
    pooled_height: int,
    pooled_width: int,
    spatial_scale: float,
    sampling_ratio: int,
    aligned: bool = False,
) -> Ragged:
    shift, least_size = (0.5, -xp.inf) if aligned else (0, 1)
    images, bins = images_of(x, rois, rois_num, rois_lod), (pooled_height, pooled_width)
    return Ragged(aligned_bins(xp, x, rois.data * spatial_scale - shift, images, bins, sampling_ratio, least_size))


@kernel("roi_pool", "pd_op.roi_pool(rois=boxes, rois_num=boxes_num)", domain=_DOMAIN_WITH_OFFSETS)
def roi_pool(
    xp: Any,
    x: Array,
    rois: Ragged,
    rois_num: Array | None,
    rois_lod: Array | None,
    pooled_height: int,
    pooled_width: int,
    spatial_scale: float,
) -> tuple[Ragged, Ragged]:
    cells, images = round_away(xp, rois.data * spatial_scale), images_of(x, rois, rois_num, rois_lod)
    out, places = largest_in_bins(xp, x, cells, images, (pooled_height, pooled_width))
    return Ragged(out), Ragged(places)


@kernel("psroi_pool", "pd_op.psroi_pool(rois=boxes, rois_num=boxes_num)", domain=_DOMAIN)
def psroi_pool(
    xp: Any,
    x: Array,
    rois: Ragged,
    rois_num: Array | None,
    pooled_height: int,
    pooled_width: int,
    output_channels: int,
    spatial_scale: float,
) -> Ragged:
    """Each bin averages channels of its own."""

    def weights(start: Array, end: Array, bins: int, cells: int) -> Array:
        low, high = _bin_edges(xp, start, xp.maximum(end - start, 0.1), bins)
        is_inside = (xp.arange(cells) >= xp.floor(low)) & (xp.arange(cells) < xp.ceil(high))
        return is_inside / xp.maximum(is_inside.sum(2, keepdims=True), 1)

    bins = pooled_height, pooled_width
    regions = (round_away(xp, rois.data) + xp.asarray([0, 0, 1, 1], x.dtype)) * spatial_scale
    means = weighted_bins(xp, x, regions, images_of(x, rois, rois_num), bins, weights)
    return Ragged(xp.einsum("rchwhw->rchw", means.reshape(len(means), output_channels, *bins, *bins)))


@kernel("prroi_pool(rois_num=BatchRoINums)", domain=_DOMAIN)
def prroi_pool(
    xp: Any, x: Array, rois: Ragged, rois_num: Array | None, pooled_height: int, pooled_width: int, spatial_scale: float
) -> Ragged:
    """The exact mean over each bin of the bilinear surface through the cells."""

    def weights(start: Array, end: Array, bins: int, cells: int) -> Array:
        edges = _bin_edges(xp, start, xp.maximum(end - start, 0), bins)
        low, high = (edge - xp.arange(cells) for edge in edges)
        rising = (xp.clip(high, -1, 0) + 1) ** 2 - (xp.clip(low, -1, 0) + 1) ** 2
        falling = (1 - xp.clip(low, 0, 1)) ** 2 - (1 - xp.clip(high, 0, 1)) ** 2
        return xp.where(high > low, (rising + falling) / 2 / (high - low), 0)

    images, bins = images_of(x, rois, rois_num), (pooled_height, pooled_width)
    return Ragged(weighted_bins(xp, x, rois.data * spatial_scale, images, bins, weights))
