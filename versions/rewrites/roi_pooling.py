"""Ops that pool regions of interest, and the three ways of saying which image each belongs to."""

from migrate.rewriting import Builder, Value, rewrite, stand_in, tensor

from .box_arithmetic import (
    differences,
    indicator,
    part,
    per_image,
    positions_along,
    product_of_pair,
    size_along,
    sizes_of,
)
from .lod import Sequences


@rewrite(when=lambda op: op.has("RoisLod"), by_form=True)
def roi_offsets_as_counts(b: Builder, rois_lod: Value) -> Value:
    return b.again(RoisLod=None, RoisNum=differences(b, b.cast(rois_lod, "int32")))


@rewrite(when=lambda op: op.has("RoisNum"))
def roi_counts_as_lod(b: Builder, rois: Value, rois_num: Value) -> Value:
    return b.again(ROIs=per_image(b, rois, rois_num), RoisNum=None)


@rewrite(when=lambda op: op.attr("aligned"))
def roi_align_bin_by_bin(
    b: Builder,
    x: Value,
    rois: Value,
    rois_num: Value | None,
    *,
    pooled_height: int,
    pooled_width: int,
    spatial_scale: float,
    sampling_ratio: int,
) -> Value:
    """Unaligned, a RoI is widened to one cell. So each bin, or each of a fixed number of samples, becomes a RoI.

    One that needs a single sample on an axis is given as the cell around that sample, which nothing widens.
    """
    samples = max(sampling_ratio, 1)
    across, down = pooled_width * samples, pooled_height * samples
    regions = b.unsqueeze(b.scale(rois, spatial_scale, bias=-0.5), [1])
    step = b.divide(sizes_of(b, regions), b.constant([across, down], x.dtype))
    grid = b.constant([n for y in range(down) for x in range(across) for n in (x, y)], x.dtype, [1, down * across, 2])
    centres = b.add(b.multiply(b.scale(grid, 1.0, bias=0.5), step), part(b, regions, 0, 2))
    extent = b.maximum(step, 1.0) if sampling_ratio <= 0 else b.full_like(step, 1.0)
    far = b.add(centres, b.scale(extent, 0.5))
    near = b.subtract(far, extent)  # from the far corner, so that a whole number of cells stays whole
    counts = b.scale(rois_num or Sequences(b, rois).lengths, float(down * across))
    pooled = b.again(
        ROIs=b.reshape(b.concat([near, far], 2), [-1, 4]),
        RoisNum=counts,
        pooled_height=1,
        pooled_width=1,
        spatial_scale=1.0,
        aligned=False,
        sampling_ratio=min(sampling_ratio, 1),
        like=tensor(x.dtype, -1, x.shape[1], 1, 1),
    )
    pooled = b.reshape(pooled, [-1, pooled_height, samples, pooled_width, samples, b.dim(x, 1)])
    pooled = b.transpose(b.mean(pooled, axis=[2, 4], keepdim=False), [0, 3, 1, 2])
    if sampling_ratio > 0:
        return pooled
    has_samples = product_of_pair(b, indicator(b, b.greater_than(step, 0.0), x))
    has_samples = b.unsqueeze(has_samples, [3])
    return b.divide(b.multiply(pooled, has_samples), has_samples)  # the mean of no samples is NaN


def _mean_hats(b: Builder, start: Value, size: Value, bins: int, cells: Value) -> Value:
    """The mean over each bin of each cell's triangular weight: [RoIs, bins, cells]."""
    step = b.unsqueeze(b.scale(size, 1 / bins), [2])
    edges = b.add(b.multiply(step, b.constant(range(bins + 1), size.dtype, [1, bins + 1, 1])), b.unsqueeze(start, [2]))
    distance = b.clip(b.subtract(edges, cells), -1.0, 1.0)
    integral = b.multiply(distance, b.scale(b.abs(distance), -0.5, bias=1.0))
    return b.divide(b.subtract(part(b, integral, 1, axis=1), part(b, integral, 0, -1, axis=1)), b.maximum(step, 1e-20))


@stand_in("prroi_pool")
def prroi_pool_as_products(
    b: Builder,
    x: Value,
    rois: Value,
    batch_roi_nums: Value | None,
    *,
    pooled_height: int,
    pooled_width: int,
    spatial_scale: float,
) -> Value:
    """The integral over a bin splits into one along each axis, and each of those is a matrix product."""
    images = (Sequences.of_lengths(b, batch_roi_nums) if batch_roi_nums else Sequences(b, rois)).ids
    regions = b.scale(rois, spatial_scale)
    sizes = b.relu(sizes_of(b, regions))
    across, down = (
        _mean_hats(b, part(b, regions, at, at + 1), part(b, sizes, at, at + 1), bins, positions_along(b, x, 3 - at))
        for at, bins in enumerate((pooled_width, pooled_height))
    )
    # With the images stacked from top to bottom, no RoI needs a copy of its own.
    is_own = b.equal(b.reshape(b.cast(images, x.dtype), [-1, 1, 1, 1]), b.reshape(positions_along(b, x, 0), [-1, 1]))
    down = b.flatten(b.multiply(b.unsqueeze(down, [2]), indicator(b, is_own, x)), 2, 3)
    stacked = b.flatten(b.flatten(b.transpose(x, [0, 2, 1, 3]), 2, 3), 0, 1)
    rows = b.reshape(b.matmul(down, stacked), [0, -1, size_along(b, x, 3)], like=tensor(x.dtype, -1, -1, -1))
    pooled = b.reshape(b.matmul(rows, across, transpose_y=True), [0, pooled_height, -1, pooled_width])
    return b.transpose(pooled, [0, 2, 1, 3])
