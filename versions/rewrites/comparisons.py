"""Comparisons and logic: the tolerance that equality once had, and the little that 1.8 broadcasts."""

from collections.abc import Callable
from itertools import zip_longest

from migrate.rewriting import Builder, Number, OpView, Value, is_float, rewrite, stand_in
from migrate.rewriting.broadcasting import aligned_operands, excess_axes, with_plain_operands

from .nans import is_models_own

Comparison = Callable[[Builder, Value, Value], Value]
_TOLERANCE = 1e-8


def _compares_floats(op: OpView) -> bool:
    return is_float(op.input("x").dtype)


def _within_tolerance(b: Builder, x: Value, y: Value) -> Value:
    """As a float32 the tolerance is rounded down, so there it is itself within the tolerance."""
    return (b.less_than if x.dtype == "float64" else b.less_equal)(b.abs(b.subtract(x, y)), _TOLERANCE)


def _identical(b: Builder, x: Value, y: Value) -> Value:
    return b.logical_and(b.less_equal(x, y), b.greater_equal(x, y))


def _near_or_identical(b: Builder, x: Value, y: Value) -> Value:
    return b.logical_or(_within_tolerance(b, x, y), _identical(b, x, y))


def _everywhere(b: Builder, compare: Comparison, x: Value, y: Value) -> Value:
    """Whether the tensors have one shape, and every pair of elements passes."""
    b.redeclare(b.op.output(), dtype="bool")  # 3.x declares the dtype of the operands
    if x.rank != y.rank or any(-1 not in sizes and len(set(sizes)) > 1 for sizes in zip(x.shape, y.shape)):
        return b.full([], False, "bool")
    if -1 not in x.shape + y.shape:
        return b.all(compare(b, x, y))
    shapes = b.shape(x), b.shape(y)
    ends, axes = b.minimum(*shapes), list(range(x.rank))
    shared = [b.slice(operand, [0] * x.rank, ends, axes=axes) for operand in (x, y)]
    return b.logical_and(b.all(b.equal(*shapes)), b.all(compare(b, *shared)))


def _with_equality(b: Builder, compare: Comparison) -> Value:
    """The op, with `compare` as its idea of equality."""
    if b.op.type.endswith("equal_all"):
        return _everywhere(b, compare, *aligned_operands(b))
    is_equal = compare(b, *aligned_operands(b))
    return b.logical_not(is_equal) if "not_equal" in b.op.type else is_equal


@rewrite(when=_compares_floats)
def equal_by_difference(b: Builder) -> Value:
    return _with_equality(b, _within_tolerance)


@rewrite(when=_compares_floats)
def equal_within_tolerance(b: Builder) -> Value:
    return _with_equality(b, _near_or_identical)


@rewrite(when=_compares_floats)
def equal_exactly(b: Builder) -> Value:
    return _with_equality(b, _identical)


@stand_in("equal_all")
def equal_all_by_elements(b: Builder, x: Value, y: Value) -> Value:
    """It compares the shapes, and then each pair of elements."""
    return _everywhere(b, lambda b, x, y: b.equal(x, y), x, y)


@stand_in("equal_reduce")
def equal_reduce_by_elements(b: Builder) -> Value:
    """It compares each pair of elements, and reduces the answers to one."""
    x, y = aligned_operands(b)
    return b.reshape(b.all(_within_tolerance(b, x, y) if is_float(x.dtype) else b.equal(x, y)), [1])


def _may_grow(op: OpView, slot: str, other: str) -> bool:
    """Whether broadcasting may give an operand another shape."""
    own, others = op.input(slot).shape or (1,), op.input(other).shape
    # What a rewrite compares has one shape, unless it is declared otherwise.
    stretching = (1, -1) if is_models_own(op) and op.input(slot) is not op.input(other) else (1,)
    pairs = zip_longest(reversed(own), reversed(others), fillvalue=1)
    return len(own) < len(others) or any(size in stretching and peer != 1 for size, peer in pairs)


@rewrite(when=excess_axes, by_form=True)
def compare_without_axis(b: Builder) -> Value:
    return with_plain_operands(b)


@rewrite(when=lambda op: not excess_axes(op) and _may_grow(op, "x", "y"))
def compare_in_shape_of_result(b: Builder, x: Value, y: Value) -> Value:
    return b.again(x=b.add(x, b.full_like(y, 0)), axis=-1)


def _needs_plain_masks(op: OpView) -> bool:
    return op.input("x").dtype != "bool" or (op.has("y") and (_may_grow(op, "x", "y") or _may_grow(op, "y", "x")))


@rewrite(when=_needs_plain_masks)
def logic_on_plain_masks(b: Builder, x: Value, y: Value | None) -> Value:
    """Arithmetic does the broadcasting."""
    if y is None:
        return b.again(x=b.cast(x, "bool"))
    x, y = (b.cast(b.cast(operand, "bool"), "int32") for operand in (x, y))
    combine = {"logical_and": b.multiply, "logical_or": b.add, "logical_xor": b.subtract}[b.op.type]
    return b.cast(combine(x, y), "bool")


@stand_in("bitwise_and bitwise_or bitwise_xor bitwise_not", when=lambda op: op.input("x").dtype == "bool")
def bitwise_as_logical(b: Builder, x: Value, y: Value | None) -> Value:
    """On truth values it is the logical op."""
    return b.pir("logical_" + b.op.type.split("_")[-1], *filter(None, (x, y)))


@stand_in("bitwise_not", when=lambda op: op.input("x").dtype in ("int32", "int64"))
def complement_by_negation(b: Builder, x: Value) -> Value:
    """In two's complement it is -x - 1."""
    return b.scale(x, -1.0, -1.0)


def _is_arithmetic_shift(op: OpView) -> bool:
    return op.input("x").dtype in ("int32", "int64") and (op.attr("is_arithmetic") or "left" in op.type)


@stand_in("bitwise_left_shift bitwise_right_shift", when=_is_arithmetic_shift, ignoring="is_arithmetic")
def shift_by_power_of_two(b: Builder, x: Value, y: Value) -> Value:
    """A shift multiplies or divides by a power of two."""
    power = b.elementwise_pow(b.full_like(y, 2), y)
    return b.multiply(x, power) if "left" in b.op.type else b.floor_divide(x, power)


@stand_in("isclose")
def isclose_by_formula(b: Builder, x: Value, y: Value, rtol: Number, atol: Number, *, equal_nan: bool) -> Value:
    """It is |x - y| <= atol + rtol * |y|, in double precision."""
    x, y = b.cast(x, "float64"), b.cast(y, "float64")
    relative, absolute = (b.cast(held, "float64") if isinstance(held, Value) else float(held) for held in (rtol, atol))
    tolerance = b.add(b.multiply(b.abs(y), relative), absolute)
    is_close = b.logical_or(b.less_equal(b.abs(b.subtract(x, y)), tolerance), _identical(b, x, y))
    return b.logical_or(is_close, b.logical_and(b.isnan(x), b.isnan(y))) if equal_nan else is_close
