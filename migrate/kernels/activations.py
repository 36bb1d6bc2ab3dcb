"""Functions of one element."""

from typing import Any

from migrate.kernels import Array, kernel


@kernel("relu", "pd_op.relu")
def relu(xp: Any, x: Array) -> Array:
    return xp.maximum(x, 0)


@kernel("leaky_relu", until="2.0")
def leaky_relu_as_maximum(xp: Any, x: Array, alpha: float) -> Array:
    return xp.maximum(x, alpha * x)


@kernel("leaky_relu", "pd_op.leaky_relu(alpha=negative_slope)", since="2.0")
def leaky_relu(xp: Any, x: Array, alpha: float) -> Array:
    return xp.where(x > 0, x, alpha * x)


@kernel("relu6", until="2.5")
def relu_with_threshold(xp: Any, x: Array, threshold: float) -> Array:
    return xp.clip(x, 0, threshold)


@kernel("relu6", "pd_op.relu6", since="2.5", ignoring="threshold")
def relu6(xp: Any, x: Array) -> Array:
    return xp.clip(x, 0, 6)


@kernel("clip", "pd_op.clip")
def clip(xp: Any, x: Array, min: float, max: float) -> Array:
    return xp.clip(x, min, max).astype(x.dtype)


@kernel("scale", "pd_op.scale")
def scale(xp: Any, x: Array, scale: float, bias: float, bias_after_scale: bool) -> Array:
    factor, offset = x.dtype.type(scale), x.dtype.type(bias)
    return x * factor + offset if bias_after_scale else (x + offset) * factor
