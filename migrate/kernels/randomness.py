"""Ops that draw random numbers.

These are not Paddle's numbers. Each kernel is a function of its arguments alone, so that an op and its replacement
agree exactly when they ask for the same distribution.
"""

from typing import Any

import numpy as np

from migrate.kernels import Array, DType, NoKernel, kernel
from migrate.kernels.creation import batch_shape
from migrate.kernels.domains import Draw, between, positive
from migrate.kernels.sizes import as_declared

_SHAPED = {"shape": as_declared}


def _unit(xp: Any, shape: Any, seed: int = 0) -> Array:
    return xp.asarray(np.random.default_rng(abs(seed)).random(tuple(shape)))


def _normal(xp: Any, shape: Any, seed: int = 0) -> Array:
    return xp.asarray(np.random.default_rng(abs(seed)).standard_normal(tuple(shape)))


@kernel("uniform_random", "pd_op.uniform", domain=_SHAPED)
def uniform(xp: Any, shape: list[int], min: float, max: float, seed: int, dtype: DType, diag_num: int = 0) -> Array:
    if diag_num:
        raise NoKernel("the kernel for uniform numbers does not cover diag_num")
    return (min + (max - min) * _unit(xp, shape, seed)).astype(dtype)


@kernel("uniform_random_inplace", "pd_op.uniform_inplace", ignoring="diag_step diag_val")
def uniform_like(xp: Any, x: Array, min: float, max: float, seed: int, diag_num: int) -> Array:
    return uniform(xp, x.shape, min, max, seed, x.dtype, diag_num)


@kernel("uniform_random_batch_size_like", "pd_op.uniform_random_batch_size_like", ignoring="diag_step diag_val")
def uniform_batch(
    xp: Any,
    input: Array,
    shape: list[int],
    input_dim_idx: int,
    output_dim_idx: int,
    min: float,
    max: float,
    seed: int,
    dtype: DType,
    diag_num: int,
) -> Array:
    return uniform(xp, batch_shape(input, shape, input_dim_idx, output_dim_idx), min, max, seed, dtype, diag_num)


@kernel("gaussian_random", "pd_op.gaussian", domain=_SHAPED)
def gaussian(xp: Any, shape: list[int], mean: float, std: float, seed: int, dtype: DType) -> Array:
    return (mean + std * _normal(xp, shape, seed)).astype(dtype)


@kernel("gaussian_inplace", "pd_op.gaussian_inplace")
def gaussian_like(xp: Any, x: Array, mean: float, std: float, seed: int) -> Array:
    return gaussian(xp, x.shape, mean, std, seed, x.dtype)


@kernel("gaussian_random_batch_size_like")
def gaussian_batch(
    xp: Any,
    input: Array,
    shape: list[int],
    input_dim_idx: int,
    output_dim_idx: int,
    mean: float,
    std: float,
    seed: int,
    dtype: DType,
) -> Array:
    return gaussian(xp, batch_shape(input, shape, input_dim_idx, output_dim_idx), mean, std, seed, dtype)


@kernel("truncated_gaussian_random", "pd_op.truncated_gaussian_random")
def truncated_gaussian(
    xp: Any, shape: list[int], mean: float, std: float, seed: int, dtype: DType, a: float = -2, b: float = 2
) -> Array:
    return (mean + std * xp.clip(_normal(xp, shape, seed), a, b)).astype(dtype)


@kernel("randint", "pd_op.randint", domain=_SHAPED)
def randint(xp: Any, shape: list[int], low: int, high: int, dtype: DType, seed: int = 0) -> Array:
    return xp.floor(uniform(xp, shape, low, high, seed, "float64")).astype(dtype)


@kernel("randperm", "pd_op.randperm")
def randperm(xp: Any, n: int, dtype: DType, seed: int = 0) -> Array:
    return xp.argsort(_unit(xp, [n], seed)).astype(dtype)


@kernel("bernoulli", "pd_op.bernoulli", domain={"x": between(0, 1)})
def bernoulli(xp: Any, x: Array) -> Array:
    return (_unit(xp, x.shape).astype(x.dtype) < x).astype(x.dtype)


@kernel("exponential(rate=lambda)", "pd_op.exponential_(rate=lam)")
def exponential(xp: Any, x: Array, rate: float) -> Array:
    return (-xp.log1p(-_unit(xp, x.shape)) / rate).astype(x.dtype)


@kernel("poisson", "pd_op.poisson", domain={"x": positive})
def poisson(xp: Any, x: Array) -> Array:
    """By inverting the distribution function."""
    drawn, count, term = _unit(xp, x.shape), xp.zeros_like(x), xp.exp(-x.astype("float64"))
    for events in range(1, int(2 * x.max().item()) + 20):
        drawn = drawn - term
        count, term = count + (drawn > 0), term * x / events
    return count.astype(x.dtype)


def _probabilities(draw: Draw) -> Any:
    weights = draw.uniform(0.1, 1)
    return weights / weights.sum(-1, keepdims=True)


@kernel("multinomial", "pd_op.multinomial", domain={"x": _probabilities})
def multinomial(xp: Any, x: Array, num_samples: int, replacement: bool) -> Array:
    """Each class gets an exponential waiting time, and the earliest win."""
    rounds = num_samples if replacement else 1
    waits = -xp.log(_unit(xp, (*x.shape[:-1], rounds, x.shape[-1]))) / x[..., None, :]
    return (waits.argmin(-1) if replacement else xp.argsort(waits[..., 0, :])[..., :num_samples]).astype("int64")


@kernel("sampling_id", ignoring="seed", domain={"x": _probabilities})
def sampling_id(xp: Any, x: Array) -> Array:
    return multinomial(xp, x, 1, True)[:, 0]


@kernel("gumbel_softmax", "pd_op.gumbel_softmax")
def gumbel_softmax(xp: Any, x: Array, temperature: float, hard: bool, axis: int) -> Array:
    noisy = (x - xp.log(-xp.log(_unit(xp, x.shape)))) / temperature
    weights = xp.exp(noisy - noisy.max(axis, keepdims=True))
    return (weights == 1 if hard else weights / weights.sum(axis, keepdims=True)).astype(x.dtype)
