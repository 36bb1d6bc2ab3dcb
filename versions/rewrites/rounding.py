"""How `round` breaks ties, which changed twice."""

import math
from collections.abc import Callable

from migrate.graph import DTYPE_SIZES
from migrate.rewriting import Builder, OpView, Value, is_float, rewrite, stand_in

_VECTOR_BYTES = 32


def _is_float(op: OpView) -> bool:
    return is_float(op.input("x").dtype)


def _to_decimals(b: Builder, x: Value, to_whole: Callable[[Value], Value]) -> Value:
    """`to_whole` is given X in units of the last decimal that the op keeps."""
    decimals = b.op.attr("decimals", 0)
    unit = 10.0 ** abs(decimals)
    if decimals < 0:
        return b.scale(to_whole(b.divide(x, unit)), unit)
    return b.divide(to_whole(b.scale(x, unit)), unit) if decimals else to_whole(x)


def _again_to_whole(b: Builder, x: Value) -> Value:
    return b.again(x=x, **({"decimals": 0} if b.op.attr("decimals") else {}))


def _with_ties(b: Builder, x: Value, break_tie: Callable[[Value], Value]) -> Value:
    """The op itself, but for ties. Adding a half and flooring would go wrong just below one."""

    def to_whole(x: Value) -> Value:
        nearest = _again_to_whole(b, x)
        return b.where(b.greater_equal(b.abs(b.subtract(x, nearest)), 0.5), break_tie(x), nearest)

    return _to_decimals(b, x, to_whole)


@rewrite(when=_is_float)
def round_ties_away(b: Builder, x: Value) -> Value:
    return _with_ties(b, x, lambda tie: b.add(tie, b.scale(b.sign(tie), 0.5)))


@rewrite(when=_is_float)
def round_ties_to_even(b: Builder, x: Value) -> Value:
    return _with_ties(b, x, lambda tie: b.scale(b.floor(b.scale(tie, 0.5, 0.5)), 2.0))


@rewrite(when=lambda op: op.attr("decimals"))
def round_in_whole_units(b: Builder, x: Value) -> Value:
    return _to_decimals(b, x, lambda units: _again_to_whole(b, units))


def _lanes(x: Value) -> int:
    return _VECTOR_BYTES // DTYPE_SIZES[x.dtype]


def _may_fill_a_vector(op: OpView) -> bool:
    x = op.input("x")
    return -1 in x.shape or math.prod(x.shape) >= _lanes(x)


@rewrite(when=_may_fill_a_vector)
def round_ties_by_position(b: Builder, x: Value) -> Value:
    """Whole vectors of elements go to even, as `b.round` does, and the rest away from zero, as the op now does."""
    if math.prod(size for size in x.shape if size > 0) % _lanes(x) == 0:
        return b.round(x)
    counts = b.cumsum(b.full_like(x, 1, dtype="int64"), -1, flatten=True)
    total = b.max(counts, [0], keepdim=True)
    is_in_vector = b.less_equal(counts, b.multiply(b.divide(total, _lanes(x)), _lanes(x)))
    return b.where(b.reshape(is_in_vector, b.shape(x), like=x.copy(dtype="bool")), b.round(x), b.again())


@stand_in("rint")
def rint_as_round(b: Builder, x: Value) -> Value:
    """It is `round` with ties going to even."""
    return b.round(x)


@stand_in("trunc")
def trunc_by_floor(b: Builder) -> Value:
    """It floors the magnitude and keeps the sign."""
    x = b.op.input("input")
    return b.multiply(b.sign(x), b.floor(b.abs(x))) if is_float(x.dtype) else x
