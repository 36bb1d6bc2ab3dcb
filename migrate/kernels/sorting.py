"""Ops that order, count or look up the elements of a tensor."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from migrate.kernels import Array, DType, kernel
from migrate.kernels.domains import Draw
from migrate.kernels.sizes import at_least
from migrate.kernels.tie_order import SHORT_ROW, Keys, by_heap, by_selection, by_sort

Method = Callable[[Keys], list[int]]


def _order(xp: Any, x: Array, axis: int, descending: bool) -> Array:
    """Equal elements keep their order, and NaN counts as the largest."""
    if not descending:
        return xp.argsort(x, axis, kind="stable").astype("int64")
    return x.shape[axis] - 1 - xp.flip(_order(xp, xp.flip(x, axis), axis, False), axis)


def _ranks(xp: Any, rows: Array, descending: bool) -> Array:
    """Integers that compare as the elements do."""
    ranks = xp.unique(rows.ravel(), return_inverse=True)[1].reshape(rows.shape)
    return -ranks if descending else ranks


def _first(xp: Any, x: Array, axis: int, descending: bool, count: int, method: Method | None) -> tuple[Array, Array]:
    """The first `count` elements in order, and their indices. `method` redoes the rows in which they are tied."""
    if x.ndim == 0:
        return x, xp.zeros((), "int64")
    moved = xp.moveaxis(x, axis, -1)
    rows = moved.reshape(math.prod(moved.shape[:-1]), moved.shape[-1])
    order = _order(xp, rows, -1, descending)[:, : count + 1]
    leading = xp.take_along_axis(rows, order, -1)
    tied = xp.nonzero(~(leading[:, 1:] != leading[:, :-1]).all(-1))[0]
    order = order[:, :count]
    if method and count and tied.size:
        order[tied] = xp.asarray(list(map(method, _ranks(xp, rows[tied], descending).tolist())))
    order = xp.moveaxis(order.reshape(*moved.shape[:-1], count), -1, axis)
    return xp.take_along_axis(x, order, axis), order


@kernel("argsort", "pd_op.argsort")
def argsort(xp: Any, x: Array, axis: int, descending: bool, stable: bool = False) -> tuple[Array, Array]:
    count = x.shape[axis] if x.ndim else 1
    return _first(xp, x, axis, descending, count, None if stable or count <= SHORT_ROW else by_sort)


def _holding_k(draw: Draw) -> Any:
    return at_least(draw, {draw["axis"]: draw["k"] + 3}) if draw.declared[0] else draw.value


_ENOUGH = {"k": lambda draw: min(3, draw["x"].shape[draw["axis"]]), "x": _holding_k}


@kernel("top_k(k=K|k)", until="3.0", domain=_ENOUGH)
def top_k_by_heap(xp: Any, x: Array, k: int, axis: int = -1) -> tuple[Array, Array]:
    return _first(xp, x, axis, True, k, lambda keys: by_heap(keys, k))


@kernel("top_k(k=K|k)", since="3.0", domain=_ENOUGH)
@kernel("top_k_v2(k=K|k)", "pd_op.topk", domain=_ENOUGH)
def top_k(xp: Any, x: Array, k: int, axis: int = -1, largest: bool = True, sorted: bool = True) -> tuple[Array, Array]:
    def method(keys: Keys) -> list[int]:
        return by_heap(keys, k) if 64 * k < len(keys) else by_selection(keys, k, sorted)

    if sorted or x.ndim == 0:
        return _first(xp, x, axis, largest, k, method)
    order = xp.apply_along_axis(lambda row: xp.asarray(method(row.tolist())), axis, _ranks(xp, x, largest))
    return xp.take_along_axis(x, order, axis), order


def _picked(xp: Any, x: Array, position: Array, axis: int, keepdim: bool) -> tuple[Array, Array]:
    value = xp.take_along_axis(x, position, axis)
    return (value, position) if keepdim else (value.squeeze(axis), position.squeeze(axis))


def _distinct(draw: Draw) -> Any:
    """Which of several equal elements is named depends on the C++ library."""
    size = _holding_k(draw).size
    return draw.rng.permutation(size).reshape(draw.shape) - size // 2


@kernel("kthvalue", "pd_op.kthvalue", domain={"x": _distinct})
def kthvalue(xp: Any, x: Array, k: int, axis: int, keepdim: bool) -> tuple[Array, Array]:
    return _picked(xp, x, xp.take(_order(xp, x, axis, False), xp.asarray([k - 1]), axis), axis, keepdim)


def _repetitive(draw: Draw) -> Any:
    return draw.integers(0, 4)


@kernel("mode", "pd_op.mode", domain={"x": _repetitive})
def mode(xp: Any, x: Array, axis: int, keepdim: bool) -> tuple[Array, Array]:
    """The smallest of the most frequent values, and where it last occurs."""
    rows = xp.moveaxis(x, axis, -1)
    values, order = argsort(xp, rows, -1, False)
    running = xp.tril(values[..., :, None] == values[..., None, :]).sum(-1)
    position = xp.take_along_axis(order, running.argmax(-1)[..., None], -1)
    return _picked(xp, x, xp.moveaxis(position, -1, axis), axis, keepdim)


@kernel("searchsorted", "pd_op.searchsorted", domain={"sorted_sequence": lambda draw: np.sort(draw.value, -1)})
def searchsorted(xp: Any, sorted_sequence: Array, values: Array, out_int32: bool, right: bool) -> Array:
    bounds = sorted_sequence if sorted_sequence.ndim == 1 else sorted_sequence[..., None, :]
    passed = bounds <= values[..., None] if right else bounds < values[..., None]
    return passed.sum(-1).astype("int32" if out_int32 else "int64")


def _in_order_of_appearance(xp: Any, x: Array, dtype: DType) -> tuple[Array, Array, Array]:
    values, first, inverse, counts = xp.unique(x.ravel(), True, True, True)
    order = xp.argsort(first)
    return values[order], xp.argsort(order)[inverse].astype(dtype), counts[order].astype(dtype)


@kernel("unique_with_counts -> Out, Index, Count", domain={"x": _repetitive})
def unique_with_counts(xp: Any, x: Array, dtype: DType) -> tuple[Array, Array, Array]:
    return _in_order_of_appearance(xp, x, dtype)


_RETURNS = "return_index return_inverse return_counts"


@kernel("unique -> Out, Indices, Index, Counts", ignoring=_RETURNS, domain={"x": _repetitive})
def unique(xp: Any, x: Array, dtype: DType, axis: Any = (), is_sorted: bool = False) -> tuple[Array, ...]:
    if not is_sorted:
        values, inverse, _ = _in_order_of_appearance(xp, x, dtype)
        return values, None, inverse
    return sorted_unique(xp, x, dtype, axis)


@kernel("pd_op.unique", ignoring=f"{_RETURNS} is_sorted", domain={"x": _repetitive})
def sorted_unique(xp: Any, x: Array, dtype: DType, axis: Any) -> tuple[Array, ...]:
    values, *positions = xp.unique(x, True, True, True, axis[0] if axis else None)
    return values, *(found.ravel().astype(dtype) for found in positions)


@kernel("unique_consecutive", "pd_op.unique_consecutive", ignoring=_RETURNS, domain={"x": _repetitive})
def unique_consecutive(xp: Any, x: Array, dtype: DType, axis: list[int]) -> tuple[Array, Array, Array]:
    rows = xp.moveaxis(x, axis[0], 0) if axis else x.ravel()
    flat = rows.reshape(len(rows), -1)
    is_new = xp.concatenate([xp.ones(1, bool), (flat[1:] != flat[:-1]).any(1)])
    inverse = xp.cumsum(is_new) - 1
    values = xp.moveaxis(rows[is_new], 0, axis[0] if axis else 0)
    return values, inverse.astype(dtype), xp.bincount(inverse).astype(dtype)


@kernel("histogram(low=min, high=max)", "pd_op.histogram(x=input, low=min, high=max)")
def histogram(
    xp: Any, x: Array, bins: int, low: float, high: float, weight: Array | None = None, density: bool = False
) -> Array:
    if low == high:
        low, high = x.min().item(), x.max().item()
    if low == high:
        low, high = low - 1, high + 1
    is_inside = (x >= low) & (x <= high)
    chosen = xp.minimum(((x[is_inside] - low) * bins / (high - low)).astype("int64"), bins - 1)
    counts = xp.bincount(chosen, None if weight is None else weight[is_inside], bins)
    if density:
        counts = counts / counts.sum() * bins / (high - low)
    return counts.astype("float32" if density or weight is not None else "int64")


@kernel("bincount", "pd_op.bincount", domain={"x": _repetitive})
def bincount(xp: Any, x: Array, weights: Array | None, minlength: int) -> Array:
    dtype = "int64" if weights is None else "float32" if weights.dtype == "float32" else "float64"
    return xp.bincount(x, weights, minlength).astype(dtype)
