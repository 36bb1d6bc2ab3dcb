"""Normalisation."""

import math
from typing import Any

from migrate.kernels import Array, kernel
from migrate.kernels.domains import Draw, positive
from migrate.kernels.windows import along, channels_first, in_format, is_channels_last, widened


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
    "sync_batch_norm(data_format=data_layout) -> Y, MeanOut, VarianceOut, SavedMean, SavedVariance",
    "pd_op.batch_norm",
    "pd_op.sync_batch_norm_",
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


@kernel("inplace_abn", ignoring="use_sync_bn momentum", domain={"variance": positive})
def activated_batch_norm(
    xp: Any,
    x: Array,
    mean: Array,
    variance: Array,
    scale: Array,
    bias: Array,
    epsilon: float,
    data_layout: str,
    is_test: bool,
    use_global_stats: bool,
    activation: str,
    alpha: float,
) -> Array:
    y, *_ = batch_norm(
        xp, x, mean, variance, scale, bias, epsilon, 1, None, data_layout, is_test, use_global_stats, False
    )
    if activation == "elu":
        return xp.maximum(y, 0) + xp.minimum(alpha * xp.expm1(y), 0)
    return xp.maximum(y, alpha * y) if activation == "leaky_relu" else y


@kernel("group_norm(data_format=data_layout)", "pd_op.group_norm")
def group_norm(
    xp: Any, x: Array, scale: Array | None, bias: Array | None, epsilon: float, groups: int, data_format: str
) -> tuple[Array, Array, Array]:
    x = channels_first(xp, x, data_format)
    if x.shape[1] % groups:
        raise ValueError(f"{x.shape[1]} channels do not make {groups} groups")
    y, mean, variance = _standardized(xp, x.reshape(len(x), groups, -1), epsilon)
    return in_format(xp, _affine(y.reshape(x.shape), scale, bias, 1), data_format).astype(x.dtype), mean, variance


@kernel("instance_norm", "pd_op.instance_norm")
def instance_norm(
    xp: Any, x: Array, scale: Array | None, bias: Array | None, epsilon: float
) -> tuple[Array, Array, Array]:
    y, mean, variance = group_norm(xp, x, scale, bias, epsilon, x.shape[1], "NCHW")
    return y, mean.ravel(), 1 / xp.sqrt(variance.ravel() + epsilon)


@kernel("affine_channel", "pd_op.affine_channel")
def affine_channel(xp: Any, x: Array, scale: Array, bias: Array, data_layout: str) -> Array:
    return _affine(x, scale, bias, 1 if data_layout == "NCHW" else -1)


def _with_zeros(draw: Draw) -> Any:
    return draw.value * (draw.uniform(0, 1) < 0.7)


@kernel(
    "data_norm",
    ignoring="epsilon summary_decay_rate sync_stats data_layout",
    domain={"x": _with_zeros, "batch_size": positive, "batch_square_sum": positive},
)
def data_norm(
    xp: Any,
    x: Array,
    batch_size: Array,
    batch_sum: Array,
    batch_square_sum: Array,
    scale_w: Array | None,
    bias: Array | None,
    enable_scale_and_shift: bool,
    slot_dim: int,
) -> tuple[Array, Array, Array]:
    """A slot whose first feature, its count of impressions, is zero gives zeros."""
    means, scales = batch_sum / batch_size, xp.sqrt(batch_size / batch_square_sum)
    y = (x - means) * scales
    if enable_scale_and_shift:
        y = _affine(y, scale_w, bias, 1)
    if slot_dim > 0:
        y = y * xp.repeat(xp.abs(x[:, ::slot_dim]) >= 1e-7, slot_dim, 1)
    return y, means, scales


@kernel("lrn", "pd_op.lrn")
def local_response_norm(
    xp: Any, x: Array, n: int, k: float, alpha: float, beta: float, data_format: str
) -> tuple[Array, Array]:
    squares = xp.pad(xp.square(channels_first(xp, x, data_format)), [(0, 0), ((n - 1) // 2, n // 2), (0, 0), (0, 0)])
    sums = sum(squares[:, tap : squares.shape[1] - (n - 1 - tap)] for tap in range(n))
    divisor = in_format(xp, k + alpha * sums, data_format)
    return x * divisor**-beta, divisor


@kernel("spectral_norm", "pd_op.spectral_norm")
def spectral_norm(xp: Any, weight: Array, u: Array, v: Array, dim: int, power_iters: int, eps: float) -> Array:
    matrix, u, v = xp.moveaxis(weight, dim, 0).reshape(weight.shape[dim], -1), u.ravel(), v.ravel()
    for _ in range(power_iters):
        v = matrix.T @ u
        v = v / (xp.linalg.norm(v) + eps)
        u = matrix @ v
        u = u / (xp.linalg.norm(u) + eps)
    return weight / (u @ matrix @ v)
