"""Each hand-written function against the array code that it replaces, for every dtype and at the edges."""

import numpy as np
import pytest
from migrate.cupy_kernels.launch import FLOATS, HANDWRITTEN

from migrate.kernels import (
    collectives,
    convolution,
    indexing,
    interpolation,
    pooling,
    roi_pooling,
    suppression,
    windows,
)
from migrate.validate.compare import compare, is_vacuous
from migrate.validate.interpreter import to_host

floats = pytest.mark.parametrize("dtype", FLOATS)
numbers = pytest.mark.parametrize("dtype", ["bool", "int8", "uint8", "int32", "int64", *FLOATS])
geometries = pytest.mark.parametrize(
    ("sizes", "window", "strides", "pads", "dilations"),
    [
        ((19,), (4,), (3,), [(2, 0)], (2,)),
        ((11, 14), (3, 2), (2, 3), [(1, 2), (0, 4)], (1, 2)),
        ((5, 6, 7), (2, 3, 4), (1, 2, 3), [(0, 1), (2, 1), (1, 3)], (3, 2, 1)),
    ],
    ids=["1d", "2d", "3d"],
)


def drawn(dtype, *shape, nan=False):
    """Not contiguous, and with ties."""
    values = np.random.default_rng(shape).integers(-40, 41, shape[::-1]).T / 4
    if nan and np.dtype(dtype).kind == "f":
        values[values == 1] = np.nan
    return values > 0 if dtype == "bool" else (values % 16 if dtype == "uint8" else values).astype(dtype)


def check(xp, function, *arguments):
    """The hand-written function is called directly, so that declining is a failure."""
    uploaded = [xp.asarray(each.copy("K")) if isinstance(each, np.ndarray) else each for each in arguments]
    got = HANDWRITTEN[function.__name__](xp, *uploaded)
    assert got is not NotImplemented
    with np.errstate(all="ignore"):
        expected = function(np, *arguments)
    got, expected = (list(each) if isinstance(each, tuple) else each for each in (got, expected))
    assert not is_vacuous(expected)
    assert compare(expected, to_host(got)).mismatch is None


@numbers
def test_split_and_concat(xp, dtype):
    for rank in range(3):
        check(xp, collectives.split_last_axis, drawn(dtype, 5, 9, 21), rank, 3)
    check(xp, collectives.concat_last_axis, drawn(dtype, 3, 5, 4, 7))


@numbers
@pytest.mark.parametrize("reduction", collectives.REDUCTIONS)
def test_reductions_across_ranks(xp, reduction, dtype):
    check(xp, collectives.reduce_ranks, drawn(dtype, 3, 17, 19, nan=True), reduction)


@floats
@geometries
def test_convolution(xp, dtype, sizes, window, strides, pads, dilations):
    x, steps = drawn(dtype, 2, 3, *sizes), (strides, pads, dilations)
    check(xp, windows.patches, x, window, *steps)
    check(xp, windows.overlap_add, windows.patches(np, x, window, *steps) + 1, sizes, window, *steps)
    check(xp, convolution.convolve, x, drawn(dtype, 6, 1, *window), *steps, 3)


@floats
@pytest.mark.parametrize("is_max", [True, False])
@pytest.mark.parametrize("rank", [1, 2, 3])
def test_pooling(xp, rank, is_max, dtype):
    spans = [[range(5)], [range(2), range(1, 6)], [range(3), range(7, 7), range(2, 3), range(4, 7)]]
    check(xp, pooling.pool, drawn(dtype, 4, 9, *(5, 6, 7)[-rank:], nan=True), spans[-rank:], is_max)


@floats
@pytest.mark.parametrize("neighbours", [1, 2, 4])
def test_interpolation(xp, neighbours, dtype):
    rng = np.random.default_rng(0)
    taps = [
        interpolation.Taps(
            rng.integers(0, size, (neighbours, count)),
            rng.random((neighbours, count), np.float32) if neighbours > 1 else None,
        )
        for size, count in ((4, 7), (6, 1), (5, 9))
    ]
    check(xp, interpolation.resample, drawn(dtype, 2, 3, 4, 6, 5), taps)


@floats
def test_regions(xp, dtype):
    images = [1, 0, 1, 1, 0]
    down, across = (np.maximum(drawn(dtype, 5, bins, cells), 0) for bins, cells in ((3, 9), (4, 11)))
    check(xp, roi_pooling.weigh_bins, drawn(dtype, 2, 6, 9, 11), images, down, across)
    rois = np.array([[0, 0, 10, 8], [2, 1, 3, 7], [-5, -4, 4, 2], [8, 6, 20, 15], [6, 5, 2, 1]], dtype)
    check(xp, roi_pooling.largest_in_bins, drawn(dtype, 2, 6, 9, 11, nan=True), rois, images, (3, 4))


@floats
@pytest.mark.parametrize(("count", "extra", "limit"), [(1, 0, -1), (64, 1, -1), (200, 0, -1), (200, 1, 9)])
def test_suppression(xp, count, extra, limit, dtype):
    """On a small grid many overlaps equal the threshold, and some boxes are empty or inverted."""
    rng = np.random.default_rng(count)
    corners = rng.integers(0, 12, (count, 2))
    boxes = np.hstack([corners, corners + rng.integers(-1, 6, (count, 2))]).astype(dtype)
    for threshold in (0.2, 0.5):
        check(xp, suppression.suppress, boxes, threshold, extra, 1.0, limit)


@pytest.mark.parametrize("dtype", ["int32", "int64", *FLOATS])
@pytest.mark.parametrize("combine", ["assign", "add", "multiply", "maximum", "minimum"])
def test_repeated_indices_are_applied_in_order(xp, combine, dtype):
    rows = np.array([3, 0, 3, -1, 0, 3])
    check(xp, indexing.update_at, drawn(dtype, 6, 70).copy(), rows, drawn(dtype, 6, 71, nan=True)[:, 1:], combine)


def test_other_dtypes_are_left_to_the_array_code(xp):
    stacked = drawn("float16", 3, 4)
    assert HANDWRITTEN["reduce_ranks"](xp, xp.asarray(stacked), "max") is NotImplemented
    assert to_host(collectives.reduce_ranks(xp, xp.asarray(stacked), "max")).tolist() == stacked.max(0).tolist()
