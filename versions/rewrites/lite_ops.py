"""Ops that Paddle-Lite lacks, from those that it has."""

import functools

from migrate.rewriting import Builder, Number, OpView, Value, stand_in

from .consumer_tensors import scatter_by_adding
from .creation import eye_by_comparison
from .plain_functions import round_by_floor


@stand_in("sum", when=lambda op: op.type in ("sum", "pd_op.add_n") and op.output().kind == "tensor")
def sum_as_additions(b: Builder, inputs: list[Value]) -> Value:
    """The tensors are added in turn."""
    return functools.reduce(b.add, inputs)


@stand_in("abs")
def abs_as_maximum(b: Builder, x: Value) -> Value:
    """It is the larger of x and -x."""
    return b.maximum(x, b.scale(x, -1.0))


@stand_in("pow")
def power_of_two_tensors(b: Builder, x: Value, *, factor: Number) -> Value:
    """The exponent is made a tensor."""
    if factor == 2:
        return b.multiply(x, x)
    return b.elementwise_pow(x, b.cast(factor, x.dtype) if isinstance(factor, Value) else factor)


@stand_in("ceil")
def ceil_by_floor(b: Builder, x: Value) -> Value:
    """It is -floor(-x)."""
    return b.scale(b.floor(b.scale(x, -1.0)), -1.0)


@stand_in("round", ignoring="decimals", when=lambda op: not op.attr("decimals"))
def round_to_even_by_floor(b: Builder, x: Value) -> Value:
    """The fraction of the magnitude decides, and a tie goes to the even neighbour."""
    away = round_by_floor(b, x)
    even = b.scale(b.floor(b.scale(x, 0.5, 0.5)), 2.0)
    return b.where(b.greater_equal(b.abs(b.subtract(x, away)), 0.5), even, away)


@stand_in("tanh_shrink")
def tanh_shrink_as_difference(b: Builder, x: Value) -> Value:
    """It is x - tanh(x)."""
    return b.subtract(x, b.tanh(x))


@stand_in("softshrink")
def softshrink_by_clipping(b: Builder, x: Value, *, threshold: float) -> Value:
    """It is what clipping takes away."""
    return b.subtract(x, b.clip(x, -threshold, threshold))


@stand_in("arg_min", when=lambda op: op.input("x").dtype == "float32")
def argmin_as_argmax(b: Builder, x: Value, *, axis: Number, keepdims: bool, flatten: bool) -> Value:
    """The smallest element is the largest of the negated ones."""
    return b.argmax(b.scale(x, -1.0), axis, keepdims=keepdims, flatten=flatten, dtype=b.op.dtype() or "int64")


def _writes_each_row_once(op: OpView) -> bool:
    return not op.attr("overwrite") or any(
        name in (op.op.origin or op.op).type for name in ("set_value", "rnn", "lstm")
    )


@stand_in("scatter", when=_writes_each_row_once, ignoring="overwrite")
def scatter_into_cleared_rows(b: Builder, x: Value, index: Value, updates: Value) -> Value:
    """The rows are cleared, and the updates added to them."""
    return scatter_by_adding(b, x, index, updates, overwrite=False)


stand_in("eye", ignoring="dtype")(eye_by_comparison)
