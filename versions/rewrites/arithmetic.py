"""Arithmetic whose meaning changed, or that older releases do for fewer shapes and dtypes."""

from migrate.rewriting import Builder, Number, OpView, Value, is_integer, rewrite, stand_in
from migrate.rewriting.broadcasting import aligned_operands, excess_axes, placed, with_plain_operands


def _is_integer(op: OpView) -> bool:
    return is_integer(op.input("x").dtype)


@rewrite(when=lambda op: excess_axes(op) > 0, by_form=True)
def drop_overhanging_axes(b: Builder) -> Value:
    return with_plain_operands(b)


def _needs_axis_at_run_time(op: OpView) -> bool:
    """The predictor folds the bias of a 2-D convolution into it. A training program never meets the predictor."""
    if not excess_axes(op) or op.context.differentiated:
        return False
    is_bias = op.type == "elementwise_add" and op.input("y").persistable and op.input("y").rank == 1
    maker = op.context.made_by.get(op.input("x"))
    return not (is_bias and maker and maker.type in ("conv2d", "depthwise_conv2d"))


@rewrite(when=_needs_axis_at_run_time)
def broadcast_without_axis(b: Builder) -> Value:
    return with_plain_operands(b)


def _has_lower_x(op: OpView) -> bool:
    return op.input("x").rank < op.input("y").rank


@rewrite(when=_has_lower_x)
def swap_operands(b: Builder, x: Value, y: Value) -> Value:
    return b.again(x=y, y=x)


@rewrite(when=_has_lower_x)
def raise_rank_of_x(b: Builder, x: Value, y: Value, *, axis: int = -1) -> Value:
    return b.again(
        x=placed(b, x, y.rank - x.rank if axis < 0 else axis, y.rank),
        axis=-1 if "axis" in b.op.signature.attrs else None,
    )


@rewrite(when=_is_integer)
def floor_divide_as_divide(b: Builder) -> Value:
    """`divide` truncates integers in every release."""
    return b.divide(*aligned_operands(b))


@rewrite()
def floor_divide_by_remainder(b: Builder) -> Value:
    x, y = aligned_operands(b)
    quotient = b.divide(b.subtract(x, b.remainder(x, y)), y)
    return quotient if is_integer(x.dtype) else b.floor(b.scale(quotient, 1.0, 0.5))


def _truncated_remainder(b: Builder, x: Value, y: Value) -> Value:
    return b.subtract(x, b.multiply(b.divide(x, y), y))


@rewrite(when=_is_integer)
def remainder_with_sign_of_dividend(b: Builder) -> Value:
    return _truncated_remainder(b, *aligned_operands(b))


@rewrite(when=_is_integer)
def remainder_with_sign_of_divisor(b: Builder) -> Value:
    x, y = aligned_operands(b)
    return _truncated_remainder(b, b.add(_truncated_remainder(b, x, y), y), y)


@rewrite(when=lambda op: op.input("x").dtype == "bool")
def compute_on_integers(b: Builder, x: Value, y: Value) -> Value:
    """For an op of two truth values that gives a truth value."""
    like = b.op.output().copy(dtype="bool" if "equal" in b.op.type else "int32")
    return b.cast(b.again(x=b.cast(x, "int32"), y=b.cast(y, "int32"), like=like), "bool")


@rewrite(when=_is_integer)
def compute_on_doubles(b: Builder, x: Value) -> Value:
    """For an op whose result has the dtype of X."""
    return b.cast(b.again(x=b.cast(x, "float64"), like=x.copy(dtype="float64")), x.dtype)


@rewrite(when=_is_integer)
def integers_as_they_are(b: Builder, x: Value) -> Value:
    return x


@rewrite(when=_is_integer)
def convert_integers_first(b: Builder, x: Value) -> Value:
    return b.again(x=b.cast(x, "float32"))


@rewrite(when=_is_integer)
def clip_integers(b: Builder, x: Value, min: Number, max: Number) -> Value:
    for bound, limit in ((min, b.maximum), (max, b.minimum)):
        if isinstance(bound, Value):
            x = limit(x, b.cast(bound, x.dtype))
        elif abs(bound) < 2**31 - 256 or (x.dtype == "int64" and abs(bound) < 2**62):  # else it stands for no bound
            x = limit(x, int(bound))
    return x


@rewrite(when=lambda op: op.has("ScaleTensor") and op.input("ScaleTensor").dtype != op.input("x").dtype)
def scale_by_same_dtype(b: Builder, x: Value, scale_tensor: Value) -> Value:
    return b.again(ScaleTensor=b.cast(scale_tensor, x.dtype))


@stand_in("minus")
def minus_as_subtract(b: Builder, x: Value, y: Value) -> Value:
    """It is a subtraction that does not broadcast."""
    return b.subtract(x, y)


@stand_in("trunc_divide")
def trunc_divide_by_parts(b: Builder, x: Value, y: Value) -> Value:
    """It is a division and a truncation."""
    return b.divide(x, y) if is_integer(x.dtype) else b.trunc(b.divide(x, y))


@stand_in("lerp")
def lerp_by_formula(b: Builder, x: Value, y: Value, weight: Value) -> Value:
    """It is x + weight * (y - x)."""
    return b.add(x, b.multiply(weight, b.subtract(y, x)))


@stand_in("elementwise_heaviside")
def heaviside_by_masks(b: Builder, x: Value, y: Value) -> Value:
    """It is 1 where x is positive, and y where x is 0."""
    is_zero = b.cast(b.less_equal(b.abs(x), 0), x.dtype)
    return b.add(b.cast(b.greater_than(x, 0), x.dtype), b.multiply(is_zero, y))
