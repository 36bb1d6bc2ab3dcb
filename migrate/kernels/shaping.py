"""Ops that rearrange or retype the elements of one tensor without computing new ones."""

import math
from typing import Any

import numpy as np

from migrate.kernels import Array, DType, Ragged, kernel
from migrate.kernels.domains import Draw
from migrate.kernels.sizes import declared_result, factors, fixed_entries, grown

_PRINTING = """first_n message summarize print_tensor_name print_tensor_type print_tensor_shape print_tensor_layout
    print_tensor_lod print_phase is_forward"""


@kernel("assign", "share_data", "pd_op.assign", "pd_op.share_data")
@kernel("memcpy", "memcpy_d2h", "memcpy_h2d", "pd_op.memcpy", "pd_op.memcpy_d2h", ignoring="dst_place_type")
@kernel("depend", "pd_op.depend", "pd_op.assign_out_", "pd_op.copy_to", ignoring="Dep dep output blocking")
@kernel("npu_identity", "pd_op.npu_identity", ignoring="format")
@kernel("print(x=In)", "pd_op.print(x=in)", ignoring=_PRINTING)
def assign(xp: Any, x: Array) -> Array:
    return list(x) if isinstance(x, list) else x


def _castable(draw: Draw) -> Any:
    """What becomes of a negative number in an unsigned type depends on the processor."""
    return np.abs(draw.value) if draw["dtype"].startswith("u") else draw.value


@kernel("cast(dtype=out_dtype)", "transfer_dtype(dtype=out_dtype)", "pd_op.cast", domain={"x": _castable})
def cast(xp: Any, x: Array, dtype: DType) -> Array:
    drops_imaginary = x.dtype.kind == "c" and dtype != "bool" and "complex" not in dtype
    return (x.real if drops_imaginary else x).astype(dtype)


@kernel("shape", "pd_op.shape")
def shape_of(xp: Any, input: Array) -> Ragged:
    return Ragged(xp.asarray(input.shape, "int32"))


@kernel("shape64", "pd_op.shape64")
def shape64(xp: Any, input: Array) -> Ragged:
    return Ragged(xp.asarray(input.shape, "int64"))


@kernel("size(x=Input)", "pd_op.numel")
def numel(xp: Any, x: Array) -> Array:
    return xp.asarray(x.size, "int64")


@kernel("is_empty", "pd_op.is_empty")
def is_empty(xp: Any, x: Array) -> Array:
    return xp.asarray(x.size == 0)


def _resolved(shape: list[Any], x: Array) -> list[Any]:
    """A size of 0 keeps that of the input."""
    return [x.shape[axis] if size == 0 and axis < x.ndim and x.size else size for axis, size in enumerate(shape)]


def _new_shape(draw: Draw) -> list[int]:
    """The declared sizes where they are known. The others share what is left of the input."""
    entries = _resolved(fixed_entries(draw), draw["x"])
    declared = declared_result(draw, len(entries))
    sizes = [size if entry is None and size > 0 else entry for entry, size in zip(entries, declared)]
    known = math.prod(size for size in sizes if size and size > 0)
    shares = factors(draw["x"].size // math.gcd(draw["x"].size, known), sizes.count(None) + 1)
    if -1 not in sizes:
        shares[0] *= shares.pop() if len(shares) > 1 else 1
    return [shares.pop(0) if size is None else size for size in sizes]


def _filling_the_shape(draw: Draw) -> Any:
    """The input, with dynamic axes resized where it does not have the number of elements asked for."""
    shape = draw["shape"]
    dynamic = [axis for axis, size in enumerate(draw.declared[0]) if size < 0 and shape[axis : axis + 1] != [0]]
    wanted = abs(math.prod(_resolved(shape, draw.value)))
    if not dynamic or (draw.value.size % wanted == 0 if -1 in shape else draw.value.size == wanted):
        return draw.value
    rest = math.prod(size for axis, size in enumerate(draw.shape) if axis not in dynamic)
    missing = wanted // math.gcd(wanted, rest) * (2 if -1 in shape else 1)
    for axis, size in zip(dynamic, factors(missing, len(dynamic))):
        draw.tensors[0] = grown(draw, axis, size)
    return draw.value


@kernel(
    "reshape(shape=ShapeTensor|Shape|shape)",
    "reshape2(shape=ShapeTensor|Shape|shape)",
    "pd_op.reshape",
    "pd_op.legacy_reshape",
    domain={"shape": _new_shape, "x": _filling_the_shape},
)
def reshape(xp: Any, x: Array, shape: list[int]) -> Array:
    return x.reshape(_resolved(shape, x))


def _squeezable(draw: Draw) -> Any:
    """A dynamic axis that is squeezed out has size 1."""
    if len(draw.output_shapes[0]) < draw.value.ndim:
        for axis in draw["axes"]:
            if draw.declared[0][axis] < 0:
                draw.tensors[0] = grown(draw, axis, 1)
    return draw.value


@kernel("squeeze", "squeeze2", "pd_op.squeeze(axes=axis)", domain={"axes": lambda draw: 0, "x": _squeezable})
def squeeze(xp: Any, x: Array, axes: list[int]) -> Array:
    chosen = {axis % max(x.ndim, 1) for axis in axes} or range(x.ndim)
    return x.reshape([size for axis, size in enumerate(x.shape) if size != 1 or axis not in chosen])


def _new_axes(draw: Draw) -> list[int]:
    return draw.rng.integers(0, draw["x"].ndim + 1, len(fixed_entries(draw))).tolist()


@kernel("unsqueeze", "unsqueeze2", "pd_op.unsqueeze(axes=axis)", domain={"axes": _new_axes})
def unsqueeze(xp: Any, x: Array, axes: list[int]) -> Array:
    for axis in axes:
        x = xp.expand_dims(x, axis)
    return x


@kernel("flatten", "flatten2")
def flatten_to_matrix(xp: Any, x: Array, axis: int) -> Array:
    return x.reshape(math.prod(x.shape[:axis]), math.prod(x.shape[axis:]))


@kernel("flatten_contiguous_range", "pd_op.flatten")
def flatten(xp: Any, x: Array, start_axis: int, stop_axis: int) -> Array:
    start, stop = start_axis % max(x.ndim, 1), stop_axis % max(x.ndim, 1) + 1
    return x.reshape(*x.shape[:start], math.prod(x.shape[start:stop]), *x.shape[stop:])


@kernel("transpose(perm=axis)", "transpose2(perm=axis)", "pd_op.transpose", "pd_op.trans_layout")
def transpose(xp: Any, x: Array, perm: list[int]) -> Array:
    return x.transpose(perm)


@kernel("flip(axis=dims)", until="2.0")
@kernel("flip", since="2.0")
@kernel("reverse", "pd_op.flip", "pd_op.reverse", domain={"axis": lambda draw: list(range(len(fixed_entries(draw))))})
def flip(xp: Any, x: Array, axis: list[int]) -> Array:
    if isinstance(x, list):
        return x[::-1]
    return xp.flip(x, tuple(axis)) if x.ndim else x


@kernel("roll", until="2.0")
def roll_along(xp: Any, x: Array, shifts: list[int], dims: list[int]) -> Array:
    for shift, axis in zip(shifts, dims, strict=True):
        x = xp.roll(x, shift, axis)
    return x


@kernel("roll", since="2.0")
@kernel("pd_op.roll")
def roll(xp: Any, x: Array, shifts: list[int], axis: list[int]) -> Array:
    return xp.roll(x, tuple(shifts), tuple(axis)) if axis else xp.roll(x, shifts[0])
