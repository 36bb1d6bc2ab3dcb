"""Ops that read or write the elements that another tensor picks."""

from typing import Any

import numpy as np

from migrate.kernels import Array, kernel
from migrate.kernels.domains import Draw, indices
from migrate.kernels.replaceable import replaceable
from migrate.release import Release

_ALONG_AXIS = indices(lambda draw: draw["x"].shape[draw["axis"]])


def _coordinates(draw: Draw) -> Any:
    """Rows of positions along the leading axes."""
    depth = min(draw.shape[-1], draw["x"].ndim)
    return draw.rng.integers(0, draw["x"].shape[:depth], (*draw.shape[:-1], depth))


def _check_sign(release: Release, index: Array) -> None:
    if release < Release(3, 0) and (index < 0).any().item():
        raise IndexError("an index is negative")


def _resized(draw: Draw, shape: Any) -> Any:
    return np.resize(draw.value, shape)


def _from_either_end(draw: Draw) -> Any:
    size = draw["x"].shape[draw["axis"]]
    return draw.integers(-size, size)


@kernel(
    "gather(axis=Axis|axis)",
    "index_select(axis=dim)",
    "pd_op.gather",
    "pd_op.index_select",
    ignoring="overwrite",
    domain={"axis": lambda draw: draw["x"].ndim - 1, "index": _ALONG_AXIS},
)
def gather(xp: Any, release: Release, x: Array, index: Array, axis: int = 0) -> Array:
    _check_sign(release, index)
    return xp.take(x, index.squeeze(1) if index.ndim == 2 else index, axis)


@kernel("gather_nd", "pd_op.gather_nd", domain={"index": _coordinates})
def gather_nd(xp: Any, release: Release, x: Array, index: Array) -> Array:
    if index.ndim < 2 and release < Release(2, 0):
        raise ValueError("the index has only one axis")
    _check_sign(release, index)
    if index.shape[-1] == 0:
        return xp.broadcast_to(x, (*index.shape[:-1], *x.shape))
    return x[tuple(xp.moveaxis(index, -1, 0))]


_TAKE = "take_along_axis(x=Input)", "pd_op.take_along_axis(x=arr, index=indices)"
_PUT = "put_along_axis(x=Input)", "pd_op.put_along_axis(x=arr, index=indices, value=values)"


@kernel("index_sample", "pd_op.index_sample", domain={"index": _ALONG_AXIS})
@kernel(*_TAKE, until="3.0", domain={"index": _ALONG_AXIS})
@kernel(*_TAKE, since="3.0", domain={"index": _from_either_end})
def take_along_axis(xp: Any, release: Release, x: Array, index: Array, axis: int = 1) -> Array:
    return x[_along(xp, release, index, axis)]


def _along(xp: Any, release: Release, index: Array, axis: int) -> tuple[Array, ...]:
    """Paddle does not broadcast the index: on the other axes it covers the start of the tensor."""
    _check_sign(release, index)
    grid = list(xp.ix_(*map(xp.arange, index.shape)))
    grid[axis] = index
    return tuple(grid)


@replaceable
def update_at(xp: Any, result: Array, index: Any, values: Any, combine: str) -> Array:
    """Changes `result` one value at a time, in order. `combine` is `assign` or the name of a ufunc."""
    if combine == "assign":
        result[index] = values
    else:
        getattr(xp, combine).at(result, index, values)
    return result


def _rows_of_updates(draw: Draw) -> Any:
    index = draw["index"]
    return _resized(draw, (*index.shape[:1], *draw["x"].shape[1:]))


@kernel(
    "scatter(index=Ids)",
    "pd_op.scatter",
    domain={"index": indices(lambda draw: len(draw["x"])), "updates": _rows_of_updates},
)
def scatter(xp: Any, x: Array, index: Array, updates: Array, overwrite: bool) -> Array:
    """Without `overwrite`, the rows that are named are cleared and then summed into."""
    rows, result = index.reshape(-1), x.copy()
    updates = updates.reshape(-1, *x.shape[1:])[: rows.size]
    if not overwrite:
        result[rows] = 0
    return update_at(xp, result, rows, updates, "assign" if overwrite else "add")


def _one_per_coordinate(draw: Draw) -> Any:
    return _resized(draw, (*draw["index"].shape[:-1], *draw["x"].shape[draw["index"].shape[-1] :]))


@kernel("scatter_nd_add", "pd_op.scatter_nd_add", domain={"index": _coordinates, "updates": _one_per_coordinate})
def scatter_nd_add(xp: Any, x: Array, index: Array, updates: Array) -> Array:
    return update_at(xp, x.copy(), tuple(xp.moveaxis(index, -1, 0)), updates, "add")


def _one_per_index(draw: Draw) -> Any:
    return _resized(draw, np.take(draw["x"], draw["index"], draw["axis"]).shape)


@kernel("index_add", "pd_op.index_add", domain={"index": _ALONG_AXIS, "add_value": _one_per_index})
def index_add(xp: Any, x: Array, index: Array, add_value: Array, axis: int) -> Array:
    return update_at(xp, x.copy(), (*[slice(None)] * (axis % x.ndim), index), add_value, "add")


def _advanced_index(draw: Draw) -> list[Any]:
    """Masks have the shape of the axes that they cover, and positions lie inside theirs."""
    drawn, axis, shape = [], 0, draw["x"].shape
    for index in draw.tensors:
        is_mask = index.dtype == bool
        covered = shape[axis : axis + (index.ndim if is_mask else 1)]
        drawn.append(draw.rng.random(covered) < 0.5 if is_mask else draw.rng.integers(0, covered[0], index.shape))
        axis += len(covered)
    return drawn


def _assignable(draw: Draw) -> Any:
    room = draw["x"][tuple(draw["indices"])].shape
    fitting = (*[1] * draw.value.ndim, *room)[len(room) :]
    return _resized(draw, [1 if size == 1 else fit for size, fit in zip(draw.shape, fitting)])


@kernel("index_put", "pd_op.index_put", domain={"indices": _advanced_index, "value": _assignable})
def index_put(xp: Any, x: Array, indices: list[Array], value: Array, accumulate: bool) -> Array:
    value = value.reshape(()) if value.size == 1 else value
    return update_at(xp, x.copy(), tuple(indices), value, "add" if accumulate else "assign")


@kernel(*_PUT, until="3.0", domain={"index": _ALONG_AXIS})
@kernel(*_PUT, since="3.0", domain={"index": _from_either_end})
def put_along_axis(
    xp: Any, release: Release, x: Array, index: Array, value: Array, axis: int, reduce: str, include_self: bool = True
) -> Array:
    places, result = _along(xp, release, index, axis), x.copy()
    value = value[tuple(map(slice, index.shape))]
    if reduce == "assign":
        return update_at(xp, result, places, value, reduce)
    combine = {"add": "add", "mean": "add", "amax": "maximum", "amin": "minimum"}.get(reduce, "multiply")
    if not include_self:
        result[places] = value if reduce in ("amax", "amin") else int(combine == "multiply")
    update_at(xp, result, places, value, combine)
    if reduce != "mean":
        return result
    counts = update_at(xp, xp.full(x.shape, int(include_self)), places, 1, "add")
    mean = result / xp.maximum(counts, 1)
    return (xp.floor(mean) if x.dtype.kind == "i" and release >= Release(3, 3) else mean).astype(x.dtype)


@kernel("where", "pd_op.where")
def where(xp: Any, condition: Array, x: Array, y: Array) -> Array:
    return xp.where(condition, x, y)


@kernel("where_index", "pd_op.nonzero")
def nonzero(xp: Any, condition: Array) -> Array:
    return xp.argwhere(condition).astype("int64")


@kernel("masked_select", "pd_op.masked_select")
def masked_select(xp: Any, x: Array, mask: Array) -> Array:
    x, mask = xp.broadcast_arrays(x, mask)
    return x[mask].reshape(-1)


@kernel("masked_fill", "pd_op.masked_fill")
def masked_fill(xp: Any, x: Array, mask: Array, value: Array) -> Array:
    return xp.where(mask, value.astype(x.dtype), x)


@kernel("multiplex", "pd_op.multiplex(x=inputs, ids=index)", domain={"ids": indices(lambda draw: len(draw["x"]))})
def multiplex(xp: Any, x: list[Array], ids: Array) -> Array:
    return xp.stack(x)[ids.reshape(-1), xp.arange(ids.size)]
