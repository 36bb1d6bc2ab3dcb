"""What maxima and minima make of NaN, and the tests for it."""

import math

from migrate.catalog.mapping import rows
from migrate.rewriting import Builder, OpView, Value, is_float, rewrite, stand_in
from migrate.rewriting.broadcasting import aligned_operands


def is_models_own(op: OpView) -> bool:
    """False for an op that a rewrite emitted as one step of something else."""
    origin = op.op.origin or op.op
    return origin.type == op.type or rows().get(origin.type) == rows().get(op.type)


def _skipped_slot(op: OpView) -> str:
    """That of the operand whose NaN was lost: the first, or else the one of higher rank."""
    return "y" if op.has("y") and op.input("x").rank < op.input("y").rank else "x"


def _may_skip_nan(op: OpView) -> bool:
    operand = op.input(_skipped_slot(op))
    is_known = (elements := op.constant(operand)) and not any(map(math.isnan, elements))
    return operand.dtype in ("float32", "float64") and is_models_own(op) and not is_known


@rewrite(when=_may_skip_nan)
def skip_nans(b: Builder) -> Value:
    slot = _skipped_slot(b.op)
    operand = b.op.input(slot)
    return b.again(**{slot: b.fmax(operand, -math.inf) if "max" in b.op.type else b.fmin(operand, math.inf)})


def only_nans(b: Builder, x: Value) -> Value:
    """Zero wherever x is a number."""
    return b.where(b.less_equal(x, x), 0.0, x)


@rewrite(when=_may_skip_nan)
def keep_nans_of_operand(b: Builder) -> Value:
    operands = dict(zip("xy", aligned_operands(b)))
    return b.add(b.again(), only_nans(b, operands[_skipped_slot(b.op)]))


@rewrite(when=_may_skip_nan)
def keep_nans_in_reduction(b: Builder, x: Value, *, keepdim: bool, reduce_all: bool = False) -> Value:
    nans = b.sum(only_nans(b, x), [] if reduce_all else b.op.dynamic("axis"), keepdim=keepdim, like=b.op.output())
    return b.add(b.again(), nans)


@stand_in("elementwise_fmax elementwise_fmin")
def extreme_of_numbers(b: Builder, x: Value, y: Value) -> Value:
    """It is a maximum or minimum in which NaN gives way to the other operand."""
    extreme = b.maximum if "max" in b.op.type else b.minimum
    if not is_float(x.dtype):
        return extreme(x, y)
    x, y = b.add(x, b.full_like(y, 0)), b.add(y, b.full_like(x, 0))
    return extreme(b.where(b.less_equal(x, x), x, y), b.where(b.less_equal(y, y), y, x))


@stand_in("isnan_v2")
def isnan_by_comparison(b: Builder, x: Value) -> Value:
    """Only NaN fails a comparison with itself."""
    return b.logical_not(b.less_equal(x, x))


@stand_in("isfinite_v2")
def isfinite_by_comparison(b: Builder, x: Value) -> Value:
    """Only a finite number gives 0 when it is taken from itself."""
    return b.less_equal(b.subtract(x, x), 0)


@stand_in("isinf_v2")
def isinf_by_comparison(b: Builder, x: Value) -> Value:
    """It is whatever is neither finite nor NaN."""
    return b.logical_xor(b.less_equal(x, x), b.isfinite(x))


@stand_in("isnan isinf isfinite")
def check_whole_tensor(b: Builder, x: Value) -> Value:
    """The op now answers for each element, so its answers are reduced to one."""
    b.redeclare(b.op.output(), dtype="bool", dims=(1,))
    answers = b.pir(b.op.type, x)
    return b.reshape(b.all(answers) if b.op.type == "isfinite" else b.any(answers), [1])
