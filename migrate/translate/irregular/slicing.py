"""Slices and assignments to them."""

from typing import Any

from migrate.graph import DTYPE_CODES
from migrate.rewriting import Builder, Ints, OpView, Value, translation
from migrate.rewriting.literals import exact_constant, fits_double, typed
from migrate.rewriting.sizes import entries
from migrate.rewriting.spans import sliced, spans_of, without_dropped_axes


@translation("strided_slice", when=lambda op: op.attr("decrease_axis") and op.input("Input").kind == "tensor")
def indexed_axes_to_pir(b: Builder, input: Value) -> Value:
    """PIR's `strided_slice` keeps every axis, so those that were indexed are squeezed out."""
    return without_dropped_axes(b, sliced(b, input, spans_of(b)))


def _bounds(b: Builder, *names: str) -> dict[str, Any]:
    """Each list of bounds as an attribute, or where it is computed at run time as tensors."""
    given: dict[str, Any] = {}
    for name in names:
        bounds = entries(b, b.op.dynamic(name))
        given[name] = [bound if isinstance(bound, int) else -1 for bound in bounds]
        if given[name] != bounds:
            given[f"{name.title()}TensorList"] = bounds
    return given


@translation("pd_op.slice pd_op.strided_slice")
def slice_to_desc(b: Builder, *, axes: list[int], decrease_axis: list[int] | None) -> Value:
    """A ProgramDesc's `infer_flags` say which bounds are known before the run, and some kernels read them."""
    is_strided = "strided" in b.op.type
    given = _bounds(b, "starts", "ends", *["strides"] * is_strided)
    lists = [bounds for name, bounds in given.items() if name.endswith("List")]
    flags = [-1 if any(isinstance(bounds[at], Value) for bounds in lists) else 1 for at in range(len(axes))]
    x, name = b.op.input("x" if is_strided else "input"), "strided_slice" if is_strided else "slice"
    return b.desc(name, Input=x, axes=axes, infer_flags=flags, decrease_axis=decrease_axis or [], **given)


def _axes(op: OpView) -> dict[str, list[int]]:
    return {name: op.attr(name) for name in ("axes", "decrease_axes", "none_axes")}


def _needs_tensor(op: OpView) -> bool:
    return op.has("ValueTensor") or not all(map(fits_double, op.attr("values")))


@translation("set_value", when=_needs_tensor, ignoring="dtype shape values")
def assign_tensor_to_pir(
    b: Builder, input: Value, value_tensor: Value | None, *, starts: Ints, ends: Ints, steps: Ints
) -> Value:
    """PIR has an op of its own for assigning a tensor."""
    value = value_tensor or exact_constant(b, b.op.attr("values"), input.dtype, b.op.attr("shape"))
    return b.set_value_with_tensor(input, value, starts, ends, steps, **_axes(b.op))


@translation("set_value", ignoring="dtype")
def assign_values_to_pir(
    b: Builder, input: Value, *, starts: Ints, ends: Ints, steps: Ints, shape: list[int], values: list[float]
) -> Value:
    """PIR takes the type of the values from the tensor."""
    return b.set_value(input, starts, ends, steps, **_axes(b.op), shape=shape, values=values)


@translation("pd_op.set_value pd_op.set_value_with_tensor")
def assign_to_desc(b: Builder, x: Value, *, shape: list[int] | None) -> Value:
    """A ProgramDesc's `set_value` takes either a tensor or values of a stated type."""
    given = _axes(b.op) | _bounds(b, "starts", "ends", "steps")
    if b.op.has("values"):
        given["ValueTensor"] = b.op.input("values")
    else:
        given |= {"shape": shape, "values": typed(b.op.attr("values"), x.dtype)}
    return b.desc("set_value", Input=x, dtype=DTYPE_CODES[x.dtype], **given)
