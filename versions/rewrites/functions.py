"""Functions of one element that some targets lack, written with those that they have."""

import math

from migrate.rewriting import Blocked, Builder, Value, is_float, stand_in


def _real(b: Builder, x: Value) -> Value:
    return x if is_float(x.dtype) else b.cast(x, "float32")


@stand_in("soft_relu")
def soft_relu_as_softplus(b: Builder, x: Value, *, threshold: float) -> Value:
    """It is softplus of the clipped input."""
    return b.softplus(b.clip(x, -threshold, threshold))


@stand_in("silu")
def silu_as_product(b: Builder, x: Value) -> Value:
    """It is x * sigmoid(x)."""
    return b.multiply(x, b.sigmoid(x))


@stand_in("swiglu")
def swiglu_as_product(b: Builder, x: Value, y: Value | None) -> Value:
    """It is silu(x) * y, where a missing y is the second half of x."""
    gate, gated = b.split_with_num(x, x.rank - 1, num=2) if y is None else (x, y)
    return b.multiply(b.silu(gate), gated)


@stand_in("celu")
def celu_by_halves(b: Builder, x: Value, *, alpha: float) -> Value:
    """It is x above 0, and alpha * (exp(x / alpha) - 1) below."""
    return b.where(b.greater_than(x, 0.0), x, b.scale(b.exp(b.scale(x, 1 / alpha)), alpha, -alpha))


@stand_in("rrelu")
def rrelu_as_leaky_relu(b: Builder, x: Value, *, lower: float, upper: float, is_test: bool) -> Value:
    """In inference its slope is the middle of the range."""
    if not is_test:
        raise Blocked("it draws random slopes", "Export the model in evaluation mode.")
    return b.leaky_relu(x, (lower + upper) / 2)


@stand_in("log_softmax")
def log_softmax_by_formula(b: Builder, x: Value, *, axis: int) -> Value:
    """It is x less the logarithm of the sum of exponentials, with Paddle's floor of -64 on the exponent."""
    shifted = b.maximum(b.subtract(x, b.max(x, [axis], keepdim=True)), -64.0)
    return b.subtract(shifted, b.log(b.sum(b.exp(shifted), [axis], keepdim=True)))


@stand_in("logit")
def logit_by_formula(b: Builder, x: Value, *, eps: float) -> Value:
    """It is log(x / (1 - x)), with x kept `eps` away from 0 and 1."""
    held = b.clip(x, eps, 1 - eps) if eps else x
    return b.log(b.divide(held, b.scale(held, -1.0, 1.0)))


@stand_in("log2 log10")
def logarithm_by_natural_one(b: Builder, x: Value) -> Value:
    """It is a multiple of the natural logarithm."""
    # In double precision, so that powers of the base give whole numbers.
    logarithm = b.divide(b.log(b.cast(x, "float64")), math.log(2 if "log2" in b.op.type else 10))
    return b.cast(logarithm, b.op.output().dtype)


@stand_in("expm1")
def expm1_by_tanh(b: Builder, x: Value) -> Value:
    """It is tanh(x / 2) * (exp(x) + 1), which keeps its precision near 0."""
    x = _real(b, x)
    return b.multiply(b.tanh(b.scale(x, 0.5)), b.scale(b.exp(x), 1.0, 1.0))


@stand_in("tan")
def tan_as_quotient(b: Builder, x: Value) -> Value:
    """It is sin(x) / cos(x)."""
    return b.divide(b.sin(x), b.cos(x))


@stand_in("cosh")
def cosh_by_exponentials(b: Builder, x: Value) -> Value:
    """It is the mean of exp(x) and exp(-x)."""
    return b.scale(b.add(b.exp(x), b.exp(b.scale(x, -1.0))), 0.5)


@stand_in("sinh")
def sinh_as_product(b: Builder, x: Value) -> Value:
    """It is tanh(x) * cosh(x), which keeps its precision near 0."""
    return b.multiply(b.tanh(x), b.cosh(x))


@stand_in("asinh")
def asinh_by_logarithm(b: Builder, x: Value) -> Value:
    """It is log(|x| + sqrt(x * x + 1)), with the sign of x."""
    square = b.square(x)
    excess = b.divide(square, b.scale(b.sqrt(b.scale(square, 1.0, 1.0)), 1.0, 1.0))
    return b.multiply(b.sign(x), b.log1p(b.add(b.abs(x), excess)))


@stand_in("acosh")
def acosh_by_logarithm(b: Builder, x: Value) -> Value:
    """It is log(x + sqrt(x * x - 1))."""
    return b.log(b.add(x, b.sqrt(b.multiply(b.scale(x, 1.0, -1.0), b.scale(x, 1.0, 1.0)))))


@stand_in("atanh")
def atanh_by_logarithm(b: Builder, x: Value) -> Value:
    """It is half of log(1 + x) - log(1 - x)."""
    return b.scale(b.subtract(b.log1p(x), b.log1p(b.scale(x, -1.0))), 0.5)


@stand_in("atan2", when=lambda op: is_float(op.input("x").dtype))
def atan2_by_quadrant(b: Builder, x: Value, y: Value) -> Value:
    """It is atan(x / y), turned by half a circle where y is negative."""
    angle = b.atan(b.divide(x, b.add(y, b.cast(b.less_equal(b.add(b.abs(x), b.abs(y)), 0.0), y.dtype))))
    turn = b.scale(b.cast(b.less_than(x, 0.0), x.dtype), -2 * math.pi, math.pi)
    return b.add(angle, b.multiply(turn, b.cast(b.less_than(y, 0.0), y.dtype)))


@stand_in("copysign", when=lambda op: is_float(op.input("x").dtype))
def copysign_as_product(b: Builder, x: Value, y: Value) -> Value:
    """It is |x|, negated where y is negative. The reciprocal tells -0 from 0."""
    is_negative = b.less_than(b.add(y, b.reciprocal(y)), 0.0)
    return b.multiply(b.abs(x), b.scale(b.cast(is_negative, x.dtype), -2.0, 1.0))


@stand_in("gammaln")
def gammaln_as_lgamma(b: Builder, x: Value) -> Value:
    """It is another name for lgamma."""
    return b.lgamma(x, like=x)
