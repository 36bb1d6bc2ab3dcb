"""Ops that pool rows by segment, or pass them along the edges of a graph."""

from typing import Any

import numpy as np

from migrate.kernels import Array, kernel
from migrate.kernels.domains import Draw, indices
from migrate.kernels.indexing import update_at

_COMBINE = {"SUM": "add", "MEAN": "add", "MAX": "maximum", "MIN": "minimum"}


def _pooled(xp: Any, rows: Array, groups: Array, count: int, how: str) -> Array:
    """A group that no row belongs to is zero."""
    result = xp.zeros((count, *rows.shape[1:]), rows.dtype)
    if how in ("MAX", "MIN"):
        update_at(xp, result, groups, rows, "assign")
    update_at(xp, result, groups, rows, _COMBINE[how])
    if how != "MEAN":
        return result
    sizes = xp.maximum(xp.bincount(groups, minlength=count), 1)
    return (result.T / sizes).T.astype(rows.dtype)


def _ascending(draw: Draw) -> Any:
    return np.sort(draw.rng.integers(0, 4, len(draw["x"])))


@kernel("segment_pool", "pd_op.segment_pool", domain={"segment_ids": _ascending})
def segment_pool(xp: Any, x: Array, segment_ids: Array, pooltype: str) -> Array:
    return _pooled(xp, x, segment_ids, segment_ids[-1].item() + 1, pooltype)


def _node_count(x: Array, out_size: int) -> int:
    return out_size if out_size > 0 else len(x)


def _message(x: Array, y: Array, message_op: str) -> Array:
    """All axes but the first broadcast."""
    rank = max(x.ndim, y.ndim)
    x, y = (part.reshape(len(part), *[1] * (rank - part.ndim), *part.shape[1:]) for part in (x, y))
    return x + y if message_op == "ADD" else x * y


_SOURCES = indices(lambda draw: len(draw["x"]))
_EDGES = {
    "out_size": lambda draw: [len(draw["x"]) + 1],
    "src_index": _SOURCES,
    "dst_index": indices(lambda draw: _node_count(draw["x"], draw["out_size"][0])),
}


@kernel("graph_send_recv(reduce_op=pool_type|reduce_op)", "pd_op.send_u_recv", domain=_EDGES)
def send_from_nodes(
    xp: Any, x: Array, src_index: Array, dst_index: Array, out_size: list[int], reduce_op: str
) -> Array:
    return _pooled(xp, x[src_index], dst_index, _node_count(x, out_size[0]), reduce_op)


@kernel("graph_send_ue_recv", "pd_op.send_ue_recv", domain=_EDGES)
def send_from_nodes_and_edges(
    xp: Any,
    x: Array,
    y: Array,
    src_index: Array,
    dst_index: Array,
    out_size: list[int],
    message_op: str,
    reduce_op: str,
) -> Array:
    messages = _message(x[src_index], y, message_op)
    return _pooled(xp, messages, dst_index, _node_count(x, out_size[0]), reduce_op)


@kernel(
    "graph_send_uv",
    "pd_op.send_uv",
    domain={"src_index": _SOURCES, "dst_index": indices(lambda draw: len(draw["y"]))},
)
def send_to_edges(xp: Any, x: Array, y: Array, src_index: Array, dst_index: Array, message_op: str) -> Array:
    return _message(x[src_index], y[dst_index], message_op)
