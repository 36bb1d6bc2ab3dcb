"""Norms, distances, and scaling by a norm."""

import math
from typing import Any

from migrate.kernels import Array, kernel
from migrate.kernels.reductions import Axes, reduced_axes


def _norm(xp: Any, x: Array, order: float, axes: Axes = None, keepdim: bool = False) -> Array:
    sizes = xp.abs(x)
    if math.isinf(order):
        return (sizes.max if order > 0 else sizes.min)(axes, keepdims=keepdim)
    if order == 0:
        return (sizes != 0).sum(axes, keepdims=keepdim).astype(sizes.dtype)
    return (sizes**order).sum(axes, keepdims=keepdim) ** (1 / order)


@kernel("p_norm", "pd_op.p_norm", ignoring="epsilon")
def p_norm(xp: Any, x: Array, porder: float, axis: int, keepdim: bool, asvector: bool = False) -> Array:
    return _norm(xp, x, porder, reduced_axes(x, [axis], asvector), keepdim)


@kernel("frobenius_norm(axis=dim)", "pd_op.frobenius_norm")
def frobenius_norm(xp: Any, x: Array, axis: list[int], keep_dim: bool, reduce_all: bool) -> Array:
    return _norm(xp, x, 2, reduced_axes(x, axis, reduce_all), keep_dim)


@kernel("l1_norm", "pd_op.l1_norm")
def l1_norm(xp: Any, x: Array) -> Array:
    return _norm(xp, x, 1)


@kernel("squared_l2_norm", "pd_op.squared_l2_norm")
def squared_l2_norm(xp: Any, x: Array) -> Array:
    return xp.square(x).sum().reshape(1)


@kernel("dist", "pd_op.dist")
def distance(xp: Any, x: Array, y: Array, p: float) -> Array:
    return _norm(xp, x - y, p)


@kernel("norm -> Out, Norm", "pd_op.norm")
def normalize(xp: Any, x: Array, axis: int, epsilon: float) -> tuple[Array, Array]:
    norm = xp.sqrt(xp.square(x).sum(axis, keepdims=True) + epsilon)
    return x / norm, norm


@kernel("clip_by_norm", "pd_op.clip_by_norm")
def clip_by_norm(xp: Any, x: Array, max_norm: float) -> Array:
    return x * xp.minimum(max_norm / _norm(xp, x, 2), 1)


@kernel("renorm", "pd_op.renorm")
def renorm(xp: Any, x: Array, p: float, axis: int, max_norm: float) -> Array:
    others = tuple(other for other in range(x.ndim) if other != axis % x.ndim)
    return x * xp.minimum(max_norm / _norm(xp, x, p, others, True), 1)
