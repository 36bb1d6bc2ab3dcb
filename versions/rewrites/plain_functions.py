"""Elementwise functions that every release has, but a consumer may not."""

import math

from migrate.rewriting import Builder, Value, is_float, rewrite, stand_in

from .activations import hard_shrink_keeping_threshold, mish_as_product, thresholded_relu_as_choice


@stand_in("sign")
def sign_by_comparison(b: Builder, x: Value) -> Value:
    """It is 1 above zero and -1 below."""
    return b.subtract(b.cast(b.greater_than(x, 0), x.dtype), b.cast(b.less_than(x, 0), x.dtype))


@stand_in("square")
def square_as_product(b: Builder, x: Value) -> Value:
    """It multiplies a number by itself."""
    return b.multiply(x, x)


@stand_in("reciprocal")
def reciprocal_as_quotient(b: Builder, x: Value) -> Value:
    """It divides 1 by a number."""
    return b.divide(1.0, x)


@stand_in("log1p")
def log1p_by_logarithm(b: Builder, x: Value) -> Value:
    """It is the logarithm of 1 + x, or the start of its series where that sum would lose the digits of x."""
    series = b.multiply(x, b.scale(b.multiply(x, b.scale(x, 1 / 3, -0.5)), 1.0, 1.0))
    return b.where(b.less_than(b.abs(x), 0.015), series, b.log(b.scale(x, 1.0, 1.0)))


@stand_in("atan")
def atan_as_atan2(b: Builder, x: Value) -> Value:
    """It is the angle of the point (1, x)."""
    return b.atan2(x, b.full_like(x, 1.0))


@stand_in("softsign")
def softsign_as_quotient(b: Builder, x: Value) -> Value:
    """It is x / (1 + |x|)."""
    return b.divide(x, b.scale(b.abs(x), 1.0, 1.0))


@stand_in("logsigmoid")
def logsigmoid_by_formula(b: Builder, x: Value) -> Value:
    """It is min(x, 0) - log(1 + exp(-|x|)), which cannot overflow."""
    return b.subtract(b.minimum(x, 0.0), b.log1p(b.exp(b.scale(b.abs(x), -1.0))))


@stand_in("stanh")
def stanh_by_scaling(b: Builder, x: Value, *, scale_a: float, scale_b: float) -> Value:
    """It is tanh, scaled before and after."""
    return b.scale(b.tanh(b.scale(x, scale_a)), scale_b)


@stand_in("selu")
def selu_as_elu(b: Builder, x: Value, *, scale: float, alpha: float) -> Value:
    """It is a scaled elu."""
    return b.scale(b.elu(x, alpha), scale)


@stand_in("brelu")
def brelu_as_clip(b: Builder, x: Value, *, t_min: float, t_max: float) -> Value:
    """It clips."""
    return b.clip(x, t_min, t_max)


@stand_in("mish")
@rewrite()
def mish_by_formula(b: Builder, x: Value, *, threshold: float) -> Value:
    """It is x * tanh(softplus(x))."""
    return mish_as_product(b, x, threshold=threshold)


@stand_in("hard_shrink")
def hard_shrink_as_choice(b: Builder, x: Value, *, threshold: float) -> Value:
    """It is zero within the threshold."""
    return hard_shrink_keeping_threshold(b, x, threshold=threshold)


@stand_in("thresholded_relu")
def thresholded_relu_by_comparison(b: Builder, x: Value, *, threshold: float, value: float = 0.0) -> Value:
    """It is a constant up to the threshold."""
    return thresholded_relu_as_choice(b, x, threshold=threshold, value=value)


@stand_in("prelu")
def prelu_by_halves(b: Builder, x: Value, alpha: Value, *, mode: str, data_format: str) -> Value:
    """It scales the negative part."""
    if mode == "element":
        slope = b.reshape(alpha, [b.dim(x, axis) for axis in range(1, x.rank)])
    else:
        trailing = x.rank - 2 if mode == "channel" and data_format.startswith("NC") else 0
        slope = b.reshape(alpha, [-1, *[1] * trailing][: x.rank + 1])
    return b.add(b.relu(x), b.multiply(b.minimum(x, 0.0), slope))


@rewrite(when=lambda op: op.attr("approximate"), ignoring="approximate")
def gelu_by_tanh(b: Builder, x: Value) -> Value:
    """The approximation is spelled out."""
    inner = b.multiply(x, b.scale(b.multiply(x, x), 0.044715, 1.0))
    return b.multiply(x, b.scale(b.tanh(b.scale(inner, math.sqrt(2 / math.pi))), 0.5, 0.5))


@rewrite(when=lambda op: is_float(op.input("x").dtype), ignoring="decimals")
def round_by_floor(b: Builder, x: Value) -> Value:
    """The fraction of the magnitude decides, which is exact."""
    whole = b.floor(b.abs(x))
    return b.multiply(b.sign(x), b.add(whole, b.cast(b.greater_equal(b.subtract(b.abs(x), whole), 0.5), x.dtype)))
