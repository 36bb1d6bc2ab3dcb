"""Reductions over some or all axes."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from migrate.kernels import Array, DType, kernel
from migrate.kernels.domains import Draw
from migrate.release import OLDEST, Release

Axes = tuple[int, ...] | None
_NAMES = "(axis=dim, keepdim=keep_dim, dtype=out_dtype)"


def reduced_axes(x: Array, axis: list[int], reduce_all: bool = False) -> Axes:
    return None if reduce_all or not axis or x.ndim == 0 else tuple(axis)


def _checked_axes(release: Release, x: Array, axis: list[int], reduce_all: bool) -> Axes:
    if release == OLDEST and not reduce_all and (x.ndim > 4 or not axis or len(axis) == x.ndim > 1):
        raise ValueError("1.8 has no code for these axes, and gives arbitrary numbers")
    return reduced_axes(x, axis, reduce_all)


def _reduction(desc: str, pir: str, compute: Callable[[Any, Array, Axes, bool], Array], **options: Any) -> None:
    @kernel(desc + _NAMES, f"pd_op.{pir}", **options)
    def reduction(
        xp: Any, release: Release, x: Array, axis: list[int], keepdim: bool, reduce_all: bool = False
    ) -> Array:
        return compute(xp, x, _checked_axes(release, x, axis, reduce_all), keepdim)


def _mean(xp: Any, x: Array, axes: Axes, keepdim: bool) -> Array:
    return x.mean(axes, keepdims=keepdim).astype(x.dtype)


def _extreme(name: str, nan_as: float | None = None) -> Callable[[Any, Array, Axes, bool], Array]:
    def compute(xp: Any, x: Array, axes: Axes, keepdim: bool) -> Array:
        if nan_as is not None and x.dtype.kind == "f":
            x = xp.where(xp.isnan(x), x.dtype.type(nan_as), x)
        return getattr(x, name)(axes, keepdims=keepdim)

    return compute


def _one_nan(draw: Draw) -> Any:
    """Any more could leave no result that is a number."""
    drawn = draw.value.copy()
    if drawn.dtype.kind == "f" and drawn.size > 1 and draw.rng.random() < 0.6:
        drawn.flat[draw.rng.integers(drawn.size)] = np.nan
    return drawn


def _mostly(truth: bool) -> dict[str, Any]:
    return {"x": lambda draw: (draw.uniform(0, 1) < 0.15) ^ truth}


_NEAR_ONE = {"x": lambda draw: draw.uniform(0.7, 1.6) * draw.rng.choice([-1, 1], draw.shape)}

_reduction("reduce_mean", "mean", _mean)
_reduction("reduce_prod", "prod", lambda xp, x, axes, keep: x.prod(axes, x.dtype, keepdims=keep), domain=_NEAR_ONE)
_reduction("reduce_all", "all", lambda xp, x, axes, keep: x.all(axes, keepdims=keep), domain=_mostly(True))
_reduction("reduce_any", "any", lambda xp, x, axes, keep: x.any(axes, keepdims=keep), domain=_mostly(False))
for _name, _neutral in (("max", -math.inf), ("min", math.inf)):
    for _op in (_name, f"a{_name}"):
        # Not modelled: 2.6 also forgets the elements that come before a NaN.
        _reduction(f"reduce_{_op}", _op, _extreme(_name, _neutral), until="3.0", domain={"x": _one_nan})
        _reduction(f"reduce_{_op}", _op, _extreme(_name), since="3.0", domain={"x": _one_nan})


@kernel("reduce_sum" + _NAMES, until="2.3")
def sum_in_own_type(
    xp: Any, release: Release, x: Array, axis: list[int], keepdim: bool, dtype: DType, reduce_all: bool
) -> Array:
    return total(xp, x, list(_checked_axes(release, x, axis, reduce_all) or ()), keepdim, dtype or x.dtype)


@kernel("reduce_sum" + _NAMES, "pd_op.sum", since="2.3")
def total(xp: Any, x: Array, axis: list[int], keepdim: bool, dtype: DType, reduce_all: bool = False) -> Array:
    dtype = dtype or ("int64" if x.dtype.name in ("bool", "int32") else x.dtype)
    return x.astype(dtype, copy=False).sum(reduced_axes(x, axis, reduce_all), dtype, keepdims=keepdim)


@kernel("nansum", "pd_op.nansum", domain={"x": _one_nan})
def nansum(xp: Any, x: Array, axis: list[int], keepdim: bool, dtype: DType) -> Array:
    return total(xp, xp.where(xp.isnan(x), x.dtype.type(0), x), axis, keepdim, dtype)


@kernel("reduce_as", "pd_op.reduce_as")
def reduce_as(xp: Any, x: Array, target: Array) -> Array:
    sizes = (1,) * (x.ndim - target.ndim) + target.shape
    axes = [axis for axis, size in enumerate(sizes) if size == 1]
    return (total(xp, x, axes, True, None) if axes else x).reshape(target.shape)


@kernel("mean", "pd_op.mean_all")
def mean_all(xp: Any, x: Array) -> Array:
    return _mean(xp, x, None, False)


@kernel("logsumexp", "pd_op.logsumexp")
def logsumexp(xp: Any, x: Array, axis: list[int], keepdim: bool, reduce_all: bool) -> Array:
    axes = reduced_axes(x, axis, reduce_all)
    largest = x.max(axes, keepdims=True)
    result = largest + xp.log(xp.exp(x - largest).sum(axes, keepdims=True))
    return result if keepdim else result.squeeze(axes)


@kernel("var", "pd_op.var", "variance", "pd_op.variance", ignoring="unbiased")
def variance(xp: Any, x: Array, axis: list[int], keepdim: bool, correction: float = 0.0) -> Array:
    axes = reduced_axes(x, axis)
    squares = xp.square(x - x.mean(axes, keepdims=True)).sum(axes, keepdims=keepdim)
    return squares / max(x.size // squares.size - correction, 0.0)


@kernel("std", "pd_op.std", ignoring="unbiased")
def deviation(xp: Any, x: Array, axis: list[int], keepdim: bool, correction: float) -> Array:
    return xp.sqrt(variance(xp, x, axis, keepdim, correction))


def _median(name: str, skips_nans: bool) -> None:
    @kernel(name, f"pd_op.{name}", domain={"x": _one_nan})
    def median(xp: Any, x: Array, axis: list[int], keepdim: bool, mode: str = "avg") -> Array:
        axes = sorted(each % x.ndim for each in axis) or list(range(x.ndim))
        kept = [each for each in range(x.ndim) if each not in axes]
        rows = xp.sort(x.transpose(kept + axes).reshape(*(x.shape[each] for each in kept), -1))
        counts = (~xp.isnan(rows)).sum(-1, keepdims=True)
        lower, upper = (xp.take_along_axis(rows, place, -1) for place in ((counts - 1) // 2, counts // 2))
        middle = ((lower + upper) / 2).astype(x.dtype if x.dtype.kind == "f" else "float32") if mode == "avg" else lower
        if not skips_nans:
            middle = xp.where(counts < rows.shape[-1], rows[..., -1:].astype(middle.dtype), middle)
        return xp.expand_dims(middle[..., 0], tuple(axes) if keepdim else ())


_median("median", skips_nans=False)
_median("nanmedian", skips_nans=True)


def _position(name: str) -> None:
    @kernel(f"arg_{name}", f"pd_op.arg{name}", domain={"axis": lambda draw: 0})
    def position(xp: Any, x: Array, axis: int, dtype: DType, keepdims: bool = False, flatten: bool = False) -> Array:
        if x.dtype.kind == "f":  # a NaN never wins
            x = xp.where(xp.isnan(x), x.dtype.type(-math.inf if name == "max" else math.inf), x)
        found = getattr(x, f"arg{name}")(None if flatten or x.ndim == 0 else axis, keepdims=keepdims)
        return found.astype(dtype or "int64")


_position("max")
_position("min")
