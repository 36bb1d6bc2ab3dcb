"""Activations."""

import math
from typing import Any

from migrate.kernels import Array, NoKernel, kernel
from migrate.kernels.domains import between
from migrate.kernels.special import erf


@kernel("relu", "pd_op.relu")
def relu(xp: Any, x: Array) -> Array:
    return xp.maximum(x, 0)


@kernel("leaky_relu", until="2.0")
def leaky_relu_as_maximum(xp: Any, x: Array, alpha: float) -> Array:
    return xp.maximum(x, alpha * x)


@kernel("leaky_relu", "pd_op.leaky_relu(alpha=negative_slope)", since="2.0")
def leaky_relu(xp: Any, x: Array, alpha: float) -> Array:
    return xp.where(x > 0, x, alpha * x)


@kernel("prelu", "pd_op.prelu")
def prelu(xp: Any, x: Array, alpha: Array, mode: str, data_format: str = "NCHW") -> Array:
    if mode == "all":
        slope = alpha.reshape(())
    elif mode == "element":
        slope = alpha.reshape(x.shape[1:])
    else:
        slope = alpha.reshape(-1, *[1] * (x.ndim - 2 if data_format.startswith("NC") else 0))
    return xp.where(x > 0, x, slope * x)


@kernel("rrelu", "pd_op.rrelu")
def rrelu(xp: Any, x: Array, lower: float, upper: float, is_test: bool) -> Array:
    if not is_test:
        raise NoKernel("rrelu draws random slopes while training")
    return leaky_relu(xp, x, (lower + upper) / 2)


@kernel("relu6", until="2.6")
def relu6(xp: Any, x: Array, threshold: float = 6.0) -> Array:
    return xp.clip(x, 0, threshold)


@kernel("relu6", "pd_op.relu6", since="2.6", ignoring="threshold")
def fixed_relu6(xp: Any, x: Array) -> Array:
    return relu6(xp, x)


@kernel("brelu", "pd_op.hardtanh")
def hardtanh(xp: Any, x: Array, t_min: float, t_max: float) -> Array:
    return xp.clip(x, t_min, t_max)


@kernel("thresholded_relu", "pd_op.thresholded_relu")
def thresholded_relu(xp: Any, x: Array, threshold: float, value: float = 0.0) -> Array:
    return xp.where(x > threshold, x, x.dtype.type(value))


@kernel("elu", until="2.0")
def elu_as_sum(xp: Any, x: Array, alpha: float) -> Array:
    return xp.maximum(x, 0) + xp.minimum(alpha * xp.expm1(x), 0)


@kernel("elu", "pd_op.elu", since="2.0")
def elu(xp: Any, x: Array, alpha: float) -> Array:
    return xp.where(x > 0, x, alpha * xp.expm1(x))


@kernel("celu", "pd_op.celu")
def celu(xp: Any, x: Array, alpha: float) -> Array:
    return xp.where(x > 0, x, alpha * xp.expm1(x / alpha))


@kernel("selu", "pd_op.selu")
def selu(xp: Any, x: Array, scale: float, alpha: float) -> Array:
    return scale * elu(xp, x, alpha)


@kernel("gelu", "pd_op.gelu")
def gelu(xp: Any, x: Array, approximate: bool = False) -> Array:
    gate = xp.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)) if approximate else erf(xp, x / math.sqrt(2))
    return 0.5 * x * (1 + gate)


@kernel("sigmoid", "pd_op.sigmoid")
def sigmoid(xp: Any, x: Array) -> Array:
    return 1 / (1 + xp.exp(-x))


@kernel("logsigmoid", "pd_op.logsigmoid")
def logsigmoid(xp: Any, x: Array) -> Array:
    return -xp.logaddexp(-x, 0)


@kernel("logit", "pd_op.logit", domain={"x": between(-0.1, 1.1)})
def logit(xp: Any, x: Array, eps: float) -> Array:
    held = xp.clip(x, eps, 1 - eps) if eps else x
    return xp.log(held / (1 - held))


@kernel("hard_sigmoid", "pd_op.hardsigmoid")
def hard_sigmoid(xp: Any, x: Array, slope: float, offset: float) -> Array:
    return xp.clip(slope * x + offset, 0, 1)


@kernel("swish", until="2.6")
def swish(xp: Any, x: Array, beta: float = 1.0) -> Array:
    return x * sigmoid(xp, beta * x)


@kernel("silu", "pd_op.silu")
@kernel("swish", "pd_op.swish", since="2.6", ignoring="beta")
def silu(xp: Any, x: Array) -> Array:
    return x * sigmoid(xp, x)


@kernel("swiglu", "pd_op.swiglu")
def swiglu(xp: Any, x: Array, y: Array | None) -> Array:
    gate, gated = xp.split(x, 2, -1) if y is None else (x, y)
    return silu(xp, gate) * gated


@kernel("hard_swish", until="2.5")
def hard_swish(xp: Any, x: Array, threshold: float = 6.0, scale: float = 6.0, offset: float = 3.0) -> Array:
    return x * xp.clip(x + offset, 0, threshold) / scale


@kernel("hard_swish", "pd_op.hardswish", since="2.5", ignoring="threshold scale offset")
def fixed_hard_swish(xp: Any, x: Array) -> Array:
    return hard_swish(xp, x)


@kernel("softplus", until="2.0")
def unbounded_softplus(xp: Any, x: Array) -> Array:
    return xp.logaddexp(x, 0)


@kernel("softplus", "pd_op.softplus", since="2.0")
def softplus(xp: Any, x: Array, beta: float, threshold: float) -> Array:
    return xp.where(beta * x > threshold, x, xp.logaddexp(beta * x, 0) / beta)


@kernel("soft_relu", "pd_op.soft_relu")
def soft_relu(xp: Any, x: Array, threshold: float) -> Array:
    return xp.logaddexp(xp.clip(x, -threshold, threshold), 0)


@kernel("mish", until="2.2")
def mish_with_two_cutoffs(xp: Any, x: Array, threshold: float) -> Array:
    if threshold <= 0:
        return x * xp.tanh(xp.logaddexp(x, 0))
    return x * xp.tanh(xp.where(x < -threshold, xp.exp(x), softplus(xp, x, 1.0, threshold)))


@kernel("mish", "pd_op.mish(threshold=lambda)", since="2.2")
def mish(xp: Any, x: Array, threshold: float) -> Array:
    return x * xp.tanh(softplus(xp, x, 1.0, threshold))


@kernel("softsign", "pd_op.softsign")
def softsign(xp: Any, x: Array) -> Array:
    return x / (1 + xp.abs(x))


@kernel("stanh", "pd_op.stanh")
def stanh(xp: Any, x: Array, scale_a: float, scale_b: float) -> Array:
    return scale_b * xp.tanh(scale_a * x)


@kernel("tanh_shrink", "pd_op.tanh_shrink")
def tanh_shrink(xp: Any, x: Array) -> Array:
    return x - xp.tanh(x)


@kernel("softshrink(threshold=lambda)", "pd_op.softshrink")
def softshrink(xp: Any, x: Array, threshold: float) -> Array:
    return (x > threshold) * (x - threshold) + (x < -threshold) * (x + threshold)


@kernel("hard_shrink", until="2.0")
def hard_shrink_as_sum(xp: Any, x: Array, threshold: float) -> Array:
    return x * (x < -threshold) + x * (x > threshold)


@kernel("hard_shrink", "pd_op.hardshrink", since="2.0", until="3.1")
def hard_shrink_dropping_threshold(xp: Any, x: Array, threshold: float) -> Array:
    return x * (xp.abs(x) > threshold)


@kernel("hard_shrink", "pd_op.hardshrink", since="3.1")
def hard_shrink(xp: Any, x: Array, threshold: float) -> Array:
    return x * (xp.abs(x) >= threshold)


def _below_largest(xp: Any, x: Array, axis: int) -> Array:
    """Paddle's CPU kernels floor the exponent at -64, which makes a row of -inf NaN and a masked element tiny."""
    return xp.maximum(x - x.max(axis if x.ndim else None, keepdims=True), -64)


@kernel("softmax", "pd_op.softmax")
def softmax(xp: Any, x: Array, axis: int = -1) -> Array:
    weights = xp.exp(_below_largest(xp, x, axis))
    return weights / weights.sum(axis if x.ndim else None, keepdims=True)


@kernel("log_softmax", "pd_op.log_softmax")
def log_softmax(xp: Any, x: Array, axis: int) -> Array:
    shifted = _below_largest(xp, x, axis)
    return shifted - xp.log(xp.exp(shifted).sum(axis if x.ndim else None, keepdims=True))


@kernel("maxout", "pd_op.maxout")
def maxout(xp: Any, x: Array, groups: int, axis: int = 1) -> Array:
    axis %= x.ndim
    return x.reshape(*x.shape[:axis], -1, groups, *x.shape[axis + 1 :]).max(axis + 1)
