"""Sampling an image on a grid. Each rewrite finds the pixel coordinates that the op meant, and makes a grid of them."""

from migrate.rewriting import Blocked, Builder, Ints, OpView, Value, rewrite
from migrate.rewriting.sizes import as_tensor, dims_of, entries, larger

from .images import extended


def _extents(b: Builder, x: Value, dtype: str) -> Value:
    """The size of the image along each coordinate of a grid, which lists the width first."""
    if -1 not in x.shape[2:]:
        return b.constant([float(size) for size in x.shape[:1:-1]], dtype)
    return b.cast(b.concat([as_tensor(b, size) for size in dims_of(b, x)[:1:-1]], 0), dtype)


def _coordinates(b: Builder, grid: Value, extents: Value) -> Value:
    padding_mode, is_aligned = b.op.attr("padding_mode"), b.op.attr("align_corners")
    last = b.subtract(extents, 1.0)
    span, margin = (last, 0.0) if is_aligned else (extents, 0.5)
    at = b.subtract(b.multiply(b.add(grid, 1.0), b.scale(span, 0.5)), margin)
    if padding_mode == "reflection":
        period, distance = b.maximum(b.scale(span, 2.0), 1.0), b.abs(b.add(at, margin))
        phase = b.subtract(distance, b.multiply(b.floor(b.divide(distance, period)), period))
        at = b.subtract(b.minimum(phase, b.subtract(period, phase)), margin)
    return at if padding_mode == "zeros" else b.minimum(b.relu(at), last)


def _round_away_from_zero(b: Builder, at: Value) -> Value:
    """Only coordinates inside the image matter, and -0.5, which is outside."""
    below = b.floor(at)
    is_above = b.logical_and(b.greater_equal(b.subtract(at, below), 0.5), b.greater_than(at, -0.5))
    return b.add(below, b.cast(is_above, at.dtype))


def _checked_bounds_first(op: OpView) -> bool:
    """Before 3.2, a point just outside a volume gave zero rather than the nearest voxel."""
    return op.input("x").rank == 5 and op.attr("padding_mode") == "zeros"


def _sample_pixels(b: Builder, whole: Value, extents: Value) -> Value:
    centres = b.subtract(b.divide(b.scale(whole, 2.0, 1.0), extents), 1.0)
    padding_mode = "zeros" if b.op.attr("padding_mode") == "zeros" else "border"
    return b.again(grid=centres, padding_mode=padding_mode, align_corners=False)


def _is_nearest(op: OpView) -> bool:
    return op.attr("mode") == "nearest"


@rewrite(when=_is_nearest)
def ties_away_from_zero(b: Builder, x: Value, grid: Value) -> Value:
    extents = _extents(b, x, grid.dtype)
    at = _coordinates(b, grid, extents)
    if _checked_bounds_first(b.op):
        is_outside = b.logical_or(b.less_than(at, 0.0), b.greater_than(at, b.subtract(extents, 1.0)))
        at = b.where(is_outside, -1.0, at)
    return _sample_pixels(b, _round_away_from_zero(b, at), extents)


@rewrite(when=_is_nearest)
def ties_to_even(b: Builder, x: Value, grid: Value) -> Value:
    if _checked_bounds_first(b.op):
        raise Blocked(f"{b.target.title} gives zero for points just outside a volume, rather than the nearest voxel")
    extents = _extents(b, x, grid.dtype)
    return _sample_pixels(b, b.round(_coordinates(b, grid, extents)), extents)


def _is_beyond_first_sampler(op: OpView) -> bool:
    modes, space = tuple(map(op.attr, ("mode", "padding_mode", "align_corners"))), op.input("x").shape[2:]
    return modes != ("bilinear", "zeros", True) or -1 in space or op.input("grid").shape[1:-1] != space


@rewrite(when=_is_beyond_first_sampler)
def sample_with_aligned_corners(b: Builder, x: Value, grid: Value) -> Value:
    """The first sampler also wants the grid to be as large as the image, so both are padded to one size."""
    if x.rank != 4:
        raise Blocked(f"it samples a volume, and {b.target.title} samples only images")
    at = _coordinates(b, grid, _extents(b, x, grid.dtype))
    if _is_nearest(b.op):
        at = _round_away_from_zero(b, at)
    points = dims_of(b, grid)[1:3]
    sizes = [larger(b, larger(b, own, count), 2) for own, count in zip(dims_of(b, x)[2:], points)]
    for axis, size in enumerate(sizes, 2):
        x, at = extended(b, x, axis, size), extended(b, at, axis - 1, size)
    grid = b.scale(b.divide(at, b.subtract(_extents(b, x, grid.dtype), 1.0)), 2.0, -1.0)
    whole = b.again(x=x, grid=grid, mode=None, padding_mode=None, align_corners=None, like=x)
    return b.slice(whole, [0, 0], points, axes=[2, 3], like=b.op.output())


@rewrite(when=lambda op: op.input("x").rank == 5)
def no_sampling_of_volume(b: Builder) -> Value:
    raise Blocked(f"it samples a volume, and {b.target.title} samples only images")


@rewrite(when=lambda op: op.input("Theta").shape[1] == 3)
def no_affine_grid_of_volume(b: Builder) -> Value:
    raise Blocked(f"it makes the grid of a volume, and {b.target.title} makes only those of images")


@rewrite(when=lambda op: not op.attr("align_corners"))
def affine_grid_of_centres(b: Builder, theta: Value, *, output_shape: Ints) -> Value:
    """The centres of the outermost pixels lie 1 - 1 / size from the middle, so shrink the matrix by that much."""
    sizes = [as_tensor(b, size) for size in entries(b, output_shape)[:1:-1]]
    shrunk = b.subtract(1.0, b.reciprocal(b.cast(b.concat(sizes, 0), theta.dtype)))
    return b.again(Theta=b.multiply(theta, b.concat([shrunk, b.full([1], 1.0, theta.dtype)], 0)), align_corners=True)
