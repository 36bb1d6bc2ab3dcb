"""Ops that Paddle-Lite has, in the forms that it gets right."""

import math
from typing import Any

from migrate.rewriting import Blocked, Builder, OpView, Value, is_integer, rewrite, tensor
from migrate.rewriting.broadcasting import aligned_operands, excess_axes, with_plain_operands

from .plain_functions import prelu_by_halves

rewrite()(prelu_by_halves)


@rewrite(when=lambda op: is_integer(op.input("x").dtype))
def relu_as_maximum(b: Builder, x: Value) -> Value:
    """It is the larger of x and 0."""
    return b.maximum(x, 0)


@rewrite(when=lambda op: op.has("ScaleTensor"))
def scale_as_product(b: Builder, x: Value, scale_tensor: Value, *, bias: float, bias_after_scale: bool) -> Value:
    """The tensor multiplies."""
    factor = b.cast(scale_tensor, x.dtype)
    if bias_after_scale:
        return b.scale(b.multiply(x, factor), 1.0, bias)
    return b.multiply(b.scale(x, 1.0, bias), factor)


@rewrite(when=lambda op: op.dtype("out_dtype") == "bool" and is_integer(op.input("x").dtype))
def truth_by_comparison(b: Builder, x: Value) -> Value:
    """A number is true where it is not 0."""
    return b.cast(b.cast(x, "float32"), "bool")


def _needs_axis(op: OpView) -> bool:
    x, y = op.input("x"), op.input("y")
    return excess_axes(op) > 0 or (excess_axes(op) < 0 and (y.rank > 1 or "elementwise" not in op.type or x.rank < 2))


@rewrite(when=_needs_axis)
def spell_out_alignment(b: Builder) -> Value:
    """The operands are reshaped so that they broadcast without `axis`."""
    return with_plain_operands(b)


def _compares_other_shapes(op: OpView) -> bool:
    x, y = op.input("x"), op.input("y")
    return x.shape != y.shape and not (set(y.shape) <= {1} and y.rank <= max(x.rank, 1))


@rewrite(when=_compares_other_shapes)
def compare_in_one_shape(b: Builder) -> Value:
    """Adding zeros broadcasts both operands."""
    x, y = aligned_operands(b)
    return b.again(x=b.add(x, b.full_like(y, 0)), y=b.add(y, b.full_like(x, 0)), axis=-1)


@rewrite(when=lambda op: op.is_used("Out") and op.input("x").dtype != op.output().dtype)
def cast_before_reducing(b: Builder, x: Value) -> Value:
    """The input is given the dtype of the result."""
    return b.again(x=b.cast(x, b.op.output().dtype), in_dtype=-1, out_dtype=-1)


def _flags(op: OpView) -> list[int]:
    is_computed = any(map(op.has, ("StartsTensor", "EndsTensor", "StartsTensorList", "EndsTensorList")))
    return [-1 if is_computed else 1] * len(op.attr("axes"))


@rewrite(when=lambda op: len(op.attr("infer_flags") or ()) != len(op.attr("axes")))
def flag_every_axis(b: Builder) -> Value:
    """Each axis says whether its bounds are known."""
    return b.again(infer_flags=_flags(b.op))


_INDEX_SLOTS = """StartsTensor EndsTensor StartsTensorList EndsTensorList ShapeTensor Shape SequenceLength
    expand_shapes_tensor RepeatTimes repeat_times_tensor SizeTensor OutSize SectionsTensorList K depth_tensor"""


def _wide_slots(op: OpView) -> list[str]:
    return [slot for slot in _INDEX_SLOTS.split() if any(v.dtype == "int64" for v in op.op.inputs.get(slot, ()))]


@rewrite(when=_wide_slots)
def sizes_and_bounds_as_int32(b: Builder) -> None:
    """They are cast, after clamping those that stand for the end of an axis."""

    def narrowed(value: Value) -> Value:
        is_bound = "slice" in b.op.type and value.dtype == "int64"
        return b.cast(b.maximum(b.minimum(value, _LONGEST), -_LONGEST) if is_bound else value, "int32")

    changes: dict[str, Any] = {slot: list(map(narrowed, b.op.op.inputs[slot])) for slot in _wide_slots(b.op)}
    b.again(**changes)


_LONGEST = 2**30


@rewrite(when=lambda op: op.input("x").shape[2:] != op.input("grid").shape[1:3] or -1 in op.input("x").shape[2:])
def refuse_resizing_grid(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked(f"{b.target.title} samples only a grid that is declared with the size of the image")


@rewrite(when=lambda op: any(value.kind == "tensor" and math.prod(value.shape) == 0 for value in op.outputs()))
def refuse_empty_result(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked(f"its result is empty, and {b.target.title} has no empty tensors")


def _broadcasts_batches(op: OpView) -> bool:
    x, y = op.input("x").shape[:-2], op.input("y").shape[:-2]
    return bool(x and y) and (len(x) != len(y) or any(1 in pair and pair != (1, 1) for pair in zip(x, y)))


@rewrite(when=_broadcasts_batches)
def product_of_equal_batches(b: Builder, x: Value, y: Value) -> Value:
    """Adding zeros gives each operand the batch axes of the other."""

    def zeros(peer: Value) -> Value:
        return b.full_like(b.slice(peer, [0, 0], [1, 1], axes=[peer.rank - 2, peer.rank - 1]), 0)

    return b.again(x=b.add(x, zeros(y)), y=b.add(y, zeros(x)))


@rewrite(when=lambda op: op.input("x").rank > 4)
def reduce_axis_by_axis(b: Builder, x: Value, *, dim: list[int], keep_dim: bool, reduce_all: bool) -> Value:
    """Each axis is reduced as the middle one of three."""
    axes = sorted({axis % x.rank for axis in (range(x.rank) if reduce_all or not dim else dim)})
    sizes = [b.dim(x, axis) for axis in range(x.rank)]
    for axis in axes:
        rows = b.flatten(b.flatten(b.unsqueeze(b.unsqueeze(x, [x.rank]), [0]), axis + 2, x.rank + 1), 0, axis)
        like = tensor(x.dtype, rows.shape[0], rows.shape[2])
        sizes[axis] = 1
        x = b.reshape(b.again(x=rows, dim=[1], keep_dim=False, reduce_all=False, like=like), sizes)
    return x if keep_dim else b.squeeze(x, axes)
