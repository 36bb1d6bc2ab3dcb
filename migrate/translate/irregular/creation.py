"""Constants. A ProgramDesc keeps a float32 `value` and exact digits in `str_value`; PIR keeps one float64."""

import math
from typing import Any

from migrate.catalog.defaults import CPU_PLACE
from migrate.graph import DTYPE_CODES
from migrate.rewriting import Builder, Ints, Number, OpView, Value, is_float, translation
from migrate.rewriting.literals import exact_constant, exact_fill, fill_value, fits_double, fits_single, spelled, typed
from migrate.rewriting.sizes import as_tensor, entries


@translation("fill_constant")
def constant_to_pir(b: Builder, *, shape: Ints, value_tensor: Value | None, force_cpu: bool) -> Value:
    """PIR has one op for a constant of fixed shape, and another where the shape or the value is a tensor."""
    dtype, value = b.op.dtype() or "float32", fill_value(b.op)
    if value_tensor:
        return b.full_with_tensor(b.cast(value_tensor, dtype), shape, dtype=dtype)
    if force_cpu and isinstance(shape, list) and not any(isinstance(size, Value) for size in shape):
        return b.pir("full", shape=shape, value=float(value), dtype=dtype, place=CPU_PLACE)
    return b.full(shape, float(value), dtype)


def _digits(value: float, dtype: str) -> dict[str, Any]:
    number = value if is_float(dtype) or "complex" in dtype or not math.isfinite(value) else int(value)
    rounded = math.copysign(math.inf, number) if abs(number) > 3.4028235e38 else float(number)
    return {"dtype": DTYPE_CODES[dtype], "value": rounded, "str_value": spelled(number)}


@translation("pd_op.full", ignoring="output")
def constant_to_desc(b: Builder, *, shape: list[int], value: float, dtype: str, place: list[Any]) -> Value:
    """A ProgramDesc needs the digits of a constant in `str_value`, since its `value` is only a float32."""
    return b.desc("fill_constant", shape=shape, force_cpu=place == CPU_PLACE, **_digits(value, dtype))


@translation("pd_op.full_with_tensor")
def filled_shape_to_desc(b: Builder, value: Value, *, shape: Ints, dtype: str) -> Value:
    """A ProgramDesc's `fill_constant` takes its shape and value either as attributes or as tensors."""
    if isinstance(shape, Value):
        sizes: dict[str, Any] = {"ShapeTensor": b.cast(shape, "int32")}
    elif any(isinstance(size, Value) for size in shape):
        sizes = {"ShapeTensorList": [as_tensor(b, size) for size in entries(b, shape)], "shape": [-1] * len(shape)}
    else:
        sizes = {"shape": shape}
    if constant := b.op.constant(value):
        return b.desc("fill_constant", **sizes, **_digits(constant[0], dtype))
    return b.desc("fill_constant", **sizes, ValueTensor=b.cast(value, dtype), dtype=DTYPE_CODES[dtype])


@translation("pd_op.full_int_array")
def integers_to_desc(b: Builder, *, value: list[int], dtype: str) -> Value:
    """Readers of a ProgramDesc know a list of integers as `fill_constant` or `assign_value`."""
    if len(value) == 1:
        return exact_fill(b, [1], value[0], dtype)
    return b.desc("assign_value", shape=[len(value)], dtype=DTYPE_CODES[dtype], values=value)


@translation("assign_value", when=lambda op: not all(map(fits_double, op.attr("values"))))
def large_integers_to_pir(b: Builder, *, shape: list[int], values: list[int]) -> Value:
    """PIR stores values as float64, so integers above 2^53 are put together from two halves."""
    return exact_constant(b, values, b.op.dtype() or "int64", shape)


@translation("pd_op.assign_value", ignoring="output")
def values_to_desc(b: Builder, *, shape: list[int], values: list[float], dtype: str) -> Value:
    """A ProgramDesc stores each value in the type of the tensor."""
    return b.desc("assign_value", shape=shape, dtype=DTYPE_CODES[dtype], values=typed(values, dtype))


@translation("fill_constant_batch_size_like", when=lambda op: op.attr("str_value"))
def batch_constant_to_pir(b: Builder) -> Value:
    """PIR's `value` is a float64, and takes over from `str_value`."""
    return b.again(value=fill_value(b.op), str_value="")


@translation("pd_op.full_batch_size_like")
def batch_constant_to_desc(
    b: Builder, input: Value, *, shape: list[int], value: float, dtype: str, input_dim_idx: int, output_dim_idx: int
) -> Value:
    """A ProgramDesc needs the digits of a constant in `str_value`, since its `value` is only a float32."""
    axes = {"input_dim_idx": input_dim_idx, "output_dim_idx": output_dim_idx}
    return b.desc("fill_constant_batch_size_like", Input=input, shape=shape, **axes, **_digits(value, dtype))


def _outgrows_float32(op: OpView) -> bool:
    value = op.dynamic("value")
    return isinstance(value, Value) or (op.output().dtype != "float32" and not fits_single(value))


@translation("pd_op.full_like pd_op.fill", when=_outgrows_float32)
def exact_fill_like(b: Builder, x: Value, *, value: Number) -> Value:
    """`fill_any_like` holds only a float32, so `fill_constant` is given the tensor's shape."""
    dtype = b.op.dtype() or x.dtype
    shape = b.shape(x) if -1 in x.shape else list(x.shape)
    return b.full_with_tensor(value, shape, dtype=dtype) if isinstance(value, Value) else b.full(shape, value, dtype)
