"""Running sums, products and extremes along an axis."""

from collections.abc import Callable
from typing import Any

from migrate.kernels import Array, DType, kernel


def _scan(xp: Any, x: Array, axis: int, exclusive: bool, reverse: bool, run: Callable[..., Array], start: int) -> Array:
    """`run` accumulates along the first axis, and `start` is what it makes of no elements."""
    rows = xp.moveaxis(xp.atleast_1d(x), axis, 0)[:: -1 if reverse else 1]
    result = run(rows, 0, x.dtype)
    if exclusive:
        result = xp.concatenate([xp.full_like(result[:1], start), result[:-1]])
    return xp.moveaxis(result[:: -1 if reverse else 1], 0, axis).reshape(x.shape)


@kernel("cumsum", "pd_op.cumsum", domain={"axis": lambda draw: 0})
def cumsum(xp: Any, x: Array, axis: int, exclusive: bool, reverse: bool, flatten: bool = False) -> Array:
    return _scan(xp, x.ravel() if flatten else x, axis, exclusive, reverse, xp.cumsum, 0)


@kernel("cumprod", "pd_op.cumprod")
def cumprod(xp: Any, x: Array, dim: int, exclusive: bool = False, reverse: bool = False) -> Array:
    return _scan(xp, x, dim, exclusive, reverse, xp.cumprod, 1)


@kernel("logcumsumexp", "pd_op.logcumsumexp")
def logcumsumexp(xp: Any, x: Array, axis: int, exclusive: bool, reverse: bool, flatten: bool) -> Array:
    largest = x.max()
    sums = cumsum(xp, xp.exp((x - largest).astype("float64")), axis, exclusive, reverse, flatten)
    return xp.maximum(xp.log(sums) + largest, xp.finfo(x.dtype).min).astype(x.dtype)


def _running_extreme(name: str, replaces: str) -> None:
    @kernel(name, f"pd_op.{name}")
    def running(xp: Any, x: Array, axis: int, dtype: DType) -> tuple[Array, Array]:
        rows = xp.moveaxis(x, axis, 0)
        best, places = [rows[0]], [xp.zeros(rows.shape[1:], dtype)]
        for place, row in enumerate(rows[1:], 1):
            is_better = getattr(xp, replaces)(row, best[-1]) | xp.isnan(row)
            best.append(xp.where(is_better, row, best[-1]))
            places.append(xp.where(is_better, place, places[-1]))
        return xp.stack(best, axis), xp.stack(places, axis).astype(dtype)


_running_extreme("cummax", "greater_equal")
_running_extreme("cummin", "less_equal")
