"""Ops that rearrange or retype elements without computing new ones."""

from typing import Any

from migrate.kernels import Array, DType, kernel


@kernel("assign", "pd_op.assign")
def assign(xp: Any, x: Array) -> Array:
    return x


@kernel("cast(dtype=out_dtype)", "pd_op.cast")
def cast(xp: Any, x: Array, dtype: DType) -> Array:
    return x.astype(dtype)


@kernel("reshape", "reshape2", "pd_op.reshape")
def reshape(xp: Any, x: Array, shape: list[int]) -> Array:
    return x.reshape([x.shape[axis] if size == 0 else size for axis, size in enumerate(shape)])
