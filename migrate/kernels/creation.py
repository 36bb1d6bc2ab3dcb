"""Ops that make a tensor from attributes."""

from typing import Any

from migrate.kernels import Array, DType, kernel


@kernel("fill_constant", "pd_op.full", "pd_op.full_with_tensor")
def full(xp: Any, shape: list[int], value: float, dtype: DType, str_value: str = "") -> Array:
    exact = value if not str_value else int(str_value) if str_value.lstrip("-").isdigit() else float(str_value)
    return xp.full(shape, exact).astype(dtype)


@kernel("pd_op.full_int_array")
def full_int_array(xp: Any, value: list[int], dtype: DType) -> Array:
    return xp.asarray(value, dtype)
