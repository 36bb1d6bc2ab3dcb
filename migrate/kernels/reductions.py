"""Reductions over some or all axes."""

from typing import Any

from migrate.kernels import Array, DType, kernel


def reduced_axes(axis: list[int], reduce_all: bool) -> tuple[int, ...] | None:
    return None if reduce_all or not axis else tuple(axis)


@kernel("reduce_sum(axis=dim, keepdim=keep_dim, dtype=out_dtype)", "pd_op.sum")
def total(xp: Any, x: Array, axis: list[int], keepdim: bool, dtype: DType, reduce_all: bool = False) -> Array:
    return x.sum(reduced_axes(axis, reduce_all), dtype, keepdims=keepdim)
