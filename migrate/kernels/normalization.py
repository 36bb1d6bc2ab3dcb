"""Normalisation."""

import math
from typing import Any

from migrate.kernels import Array, kernel
from migrate.kernels.domains import positive
from migrate.kernels.windows import along, is_channels_last, widened


def _channel_axis(x: Array, data_format: str) -> int:
    return x.ndim - 1 if is_channels_last(data_format) else min(1, x.ndim - 1)


def _standardized(xp: Any, x: Array, epsilon: float) -> tuple[Array, Array, Array]:
    """Along the last axis. Also returns the mean and the variance."""
    mean = widened(x).mean(-1, keepdims=True)
    centered = x - mean
    variance = xp.square(centered).mean(-1, keepdims=True)
    centered *= 1 / xp.sqrt(variance + epsilon)
    return centered, mean[..., 0], variance[..., 0]


def _affine(x: Array, scale: Array | None, bias: Array | None, axis: int) -> Array:
    x = x if scale is None else x * along(scale, axis, x.ndim)
    return x if bias is None else x + along(bias, axis, x.ndim)


@kernel(
    "batch_norm(data_format=data_layout) -> Y, MeanOut, VarianceOut, SavedMean, SavedVariance",
    "pd_op.batch_norm",
    domain={"variance": positive},
)
def batch_norm(
    xp: Any,
    x: Array,
    mean: Array,
    variance: Array,
    scale: Array | None,
    bias: Array | None,
    epsilon: float,
    momentum: float,
    momentum_tensor: Array | None,
    data_format: str,
    is_test: bool,
    use_global_stats: bool,
    trainable_statistics: bool,
) -> tuple[Array, ...]:
    axis = _channel_axis(x, data_format)
    if x.shape[axis] != mean.size:
        raise ValueError(f"{mean.size} means cannot serve {x.shape[axis]} channels")
    running = mean, variance
    if not use_global_stats and (trainable_statistics or not is_test):
        others = tuple(other for other in range(x.ndim) if other != axis)
        kept = momentum if momentum_tensor is None else momentum_tensor
        mean, variance = widened(x).mean(others), widened(x).var(others)
        running = running[0] * kept + mean * (1 - kept), running[1] * kept + variance * (1 - kept)
    inverse_deviation = 1 / xp.sqrt(variance + epsilon)
    factor = _affine(inverse_deviation, scale, None, 0)
    y = x * along(factor, axis, x.ndim)
    y += along(_affine(-mean, factor, bias, 0), axis, x.ndim)
    return y.astype(x.dtype, copy=False), *running, mean, inverse_deviation


@kernel("layer_norm", "pd_op.layer_norm")
def layer_norm(
    xp: Any, x: Array, scale: Array | None, bias: Array | None, epsilon: float, begin_norm_axis: int
) -> tuple[Array, Array, Array]:
    rows = x.reshape(*x.shape[:begin_norm_axis], math.prod(x.shape[begin_norm_axis:]))
    y, mean, variance = _standardized(xp, rows, epsilon)
    return _affine(y, scale, bias, -1).reshape(x.shape).astype(x.dtype, copy=False), mean, variance
