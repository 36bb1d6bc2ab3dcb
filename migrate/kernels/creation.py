"""Ops that make a tensor from attributes, or from the shape of another."""

import math
from typing import Any

from migrate.kernels import Array, DType, Ragged, kernel
from migrate.kernels.domains import Draw, indices
from migrate.kernels.sizes import as_declared
from migrate.release import Release


def _filled(xp: Any, shape: Any, value: float, dtype: DType) -> Array:
    return xp.full(shape, xp.asarray(value).astype(dtype), dtype)


def _parsed(text: str, otherwise: float, release: Release) -> float:
    """`str_value` overrides `value`, which is only a float32."""
    if not text:
        return otherwise
    if release < Release(2, 0) and text.lstrip("-").isalpha():
        return 0
    is_exact = release < Release(2, 3) and text.lstrip("-").isdigit() and abs(int(text)) < 2**63
    return int(text) if is_exact else float(text)


@kernel("fill_constant(given=ValueTensor)", domain={"shape": as_declared})
def fill_constant(
    xp: Any, release: Release, shape: list[int], dtype: DType, value: float, str_value: str, given: Array | None
) -> Array:
    return _filled(xp, shape, _parsed(str_value, value, release) if given is None else value, dtype)


@kernel("pd_op.full", "pd_op.full_with_tensor", "empty", "pd_op.empty", "pd_op.zeros", domain={"shape": as_declared})
def full(xp: Any, shape: list[int], dtype: DType, value: float = 0) -> Array:
    return _filled(xp, shape, value, dtype)


@kernel("pd_op.full_")
def full_in_place(xp: Any, output: Array, shape: list[int], dtype: DType, value: float) -> Array:
    return _filled(xp, shape, value, dtype)


@kernel("pd_op.ones")
def ones(xp: Any, shape: list[int], dtype: DType) -> Array:
    return xp.ones(shape, dtype)


@kernel("full_int_array", "pd_op.full_int_array")
def full_int_array(xp: Any, value: list[int], dtype: DType) -> Array:
    return xp.asarray(value, dtype)


@kernel("fill_any_like", "fill_any", "fill_zeros_like", "pd_op.full_like", "pd_op.fill")
@kernel("pd_op.zeros_like", "pd_op.empty_like")
def full_like(xp: Any, x: Array, value: float = 0, dtype: DType = None) -> Array:
    return _filled(xp, x.shape, value, dtype or x.dtype)


@kernel("pd_op.ones_like")
def ones_like(xp: Any, x: Array, dtype: DType) -> Array:
    return xp.ones(x.shape, dtype or x.dtype)


def batch_shape(like: Array, shape: list[int], input_dim_idx: int, output_dim_idx: int) -> list[int]:
    sizes = list(shape)
    sizes[output_dim_idx] = like.shape[input_dim_idx]
    return sizes


@kernel("fill_constant_batch_size_like", "pd_op.full_batch_size_like")
def full_batch_size_like(
    xp: Any,
    release: Release,
    input: Ragged,
    shape: list[int],
    dtype: DType,
    input_dim_idx: int,
    output_dim_idx: int,
    value: float,
    str_value: str = "",
) -> Ragged:
    sizes = batch_shape(input.data, shape, input_dim_idx, output_dim_idx)
    if input.lod and input_dim_idx == 0:
        sizes[output_dim_idx] = len(input.spans)
    return Ragged(_filled(xp, sizes, _parsed(str_value, value, release), dtype))


def listed(xp: Any, shape: list[int], dtype: Any, *lists: Any) -> Array:
    """The tensor that the first filled one of an op's lists of values holds."""
    return xp.asarray(next(filter(None, lists), [])).astype(dtype).reshape(shape)


@kernel("assign_value", until="3.0")
def assign_typed_values(
    xp: Any,
    shape: list[int],
    dtype: DType,
    bool_values: list[int],
    fp32_values: list[float],
    int32_values: list[int],
    int64_values: list[int],
    fp64_values: list[float] | None = None,
) -> Array:
    return listed(xp, shape, dtype, bool_values, fp32_values, fp64_values, int32_values, int64_values)


@kernel("assign_value", since="3.0")
@kernel("fill(values=value)", "pd_op.assign_value", ignoring="output")
def assign_value(xp: Any, shape: list[int], dtype: DType, values: Any) -> Array:
    return listed(xp, shape, dtype, values)


def _beyond_start(draw: Draw) -> Any:
    return _number(draw["start"]) + 5 * _number(draw["step"])


def _before_end(draw: Draw) -> Any:
    return _number(draw["end"]) - 4 * _number(draw["step"])


def _number(held: Array) -> Any:
    return held.item()


_STEPS = {"step": lambda draw: draw.integers(1, 3), "end": _beyond_start, "start": _before_end}


@kernel("range", "pd_op.arange", domain=_STEPS)
def arange(xp: Any, start: Array, end: Array, step: Array, dtype: DType = None) -> Array:
    dtype = dtype or start.dtype
    first, last, stride = (bound.astype(dtype).reshape(()) for bound in (start, end, step))
    count = math.ceil(((last - first) / stride).item())
    if count < 0:
        raise ValueError("the step leads away from the end")
    return (first + stride * xp.arange(count)).astype(dtype)


@kernel("range_v2", "pd_op.range_v2", domain=_STEPS)
def closed_range(xp: Any, start: Array, end: Array, step: Array, dtype: DType = None) -> Array:
    count = math.floor((end.item() - start.item()) / step.item()) + 1
    return (start.item() + step.item() * xp.arange(count)).astype(dtype or start.dtype)


@kernel("linspace", "pd_op.linspace(num=number)", domain={"num": lambda draw: 5})
def linspace(xp: Any, start: Array, stop: Array, num: int, dtype: DType = None) -> Array:
    dtype = dtype or start.dtype
    return xp.linspace(start.astype(dtype).item(), stop.astype(dtype).item(), num).astype(dtype)


@kernel("logspace", "pd_op.logspace", domain={"num": lambda draw: 5})
def logspace(xp: Any, start: float, stop: float, num: int, base: float, dtype: DType) -> Array:
    return (float(base) ** xp.linspace(start, stop, num)).astype(dtype)


@kernel("eye", "pd_op.eye")
def eye(xp: Any, num_rows: int, num_columns: int, dtype: DType) -> Array:
    return xp.eye(num_rows, num_rows if num_columns == -1 else num_columns, dtype=dtype)


@kernel("meshgrid", "pd_op.meshgrid(x=inputs)")
def meshgrid(xp: Any, x: list[Array]) -> list[Array]:
    return list(xp.meshgrid(*(axis.reshape(-1) for axis in x), indexing="ij"))


def _classes(draw: Draw) -> Any:
    margin = 2 * draw["allow_out_of_range"]
    return draw.integers(-margin, draw["depth"] + margin)


@kernel("one_hot_v2(depth=depth_tensor|depth)", "pd_op.one_hot(depth=num_classes)", domain={"x": _classes})
def one_hot(xp: Any, x: Array, depth: int, dtype: DType = "float32", allow_out_of_range: bool = False) -> Array:
    hot = x[..., None] == xp.arange(depth)
    if not allow_out_of_range and not hot.any(-1).all().item():
        raise ValueError("a class is out of range")
    return hot.astype(dtype)


@kernel("one_hot(depth=depth_tensor|depth)", domain={"x": _classes})
def one_hot_of_column(xp: Any, x: Array, depth: int, dtype: DType, allow_out_of_range: bool) -> Array:
    return one_hot(xp, x.squeeze(-1), depth, dtype, allow_out_of_range)


@kernel("shard_index", "pd_op.shard_index(x=input)", domain={"x": indices(lambda draw: draw["index_num"])})
def shard_index(xp: Any, x: Array, index_num: int, nshards: int, shard_id: int, ignore_value: int) -> Array:
    size = -(-index_num // nshards)
    return xp.where(x // size == shard_id, x % size, ignore_value).astype(x.dtype)
