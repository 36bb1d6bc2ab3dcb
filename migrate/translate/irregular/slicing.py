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
    steps = steps or [1] * len(b.op.attr("axes"))
    return b.set_value_with_tensor(input, value, starts, ends, steps, **_axes(b.op))


@translation("set_value", ignoring="dtype")
def assign_values_to_pir(
    b: Builder, input: Value, *, starts: Ints, ends: Ints, steps: Ints, shape: list[int], values: list[float]
) -> Value:
    """PIR takes the type of the values from the tensor."""
    steps = steps or [1] * len(b.op.attr("axes"))
    return b.set_value(input, starts, ends, steps, **_axes(b.op), shape=shape, values=values)


@translation("pd_op.set_value pd_op.set_value_with_tensor")
def assign_to_desc(b: Builder, x: Value, *, shape: list[int] | None) -> Value:
    """A ProgramDesc's `set_value` takes either a tensor or values of a stated type."""
    given: dict[str, Any] = _axes(b.op)
    for name in ("starts", "ends", "steps"):
        bounds = entries(b, b.op.dynamic(name))
        given[name if all(isinstance(bound, int) for bound in bounds) else f"{name.title()}TensorList"] = bounds
    if b.op.has("values"):
        given["ValueTensor"] = b.op.input("values")
    else:
        given |= {"shape": shape, "values": typed(b.op.attr("values"), x.dtype)}
    return b.desc("set_value", Input=x, dtype=DTYPE_CODES[x.dtype], **given)
