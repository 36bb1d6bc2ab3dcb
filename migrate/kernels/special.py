"""Special functions, from series and asymptotic expansions. They are good to about 1e-7."""

import math
from collections.abc import Sequence
from typing import Any

from migrate.kernels import Array, kernel
from migrate.kernels.domains import between, positive

_ERF_SERIES = [2 / math.sqrt(math.pi) * (-1) ** n / (math.factorial(n) * (2 * n + 1)) for n in range(6)]
# Abramowitz and Stegun, formula 7.1.26
_ERF_TAIL = (0.0, 0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429)
_BERNOULLI = {2: 1 / 6, 4: -1 / 30, 6: 1 / 42, 8: -1 / 30}
_SHIFT = 12
"""A recurrence moves the argument up by this much, to where the expansions hold."""


def _polynomial(coefficients: Sequence[float], x: Array) -> Array:
    total = coefficients[-1]
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total


@kernel("erf", "pd_op.erf")
def erf(xp: Any, x: Array) -> Array:
    size, square = xp.abs(x), x * x
    tail = _polynomial(_ERF_TAIL, 1 / (1 + 0.3275911 * size)) * xp.exp(-square)
    return xp.where(size < 0.5, x * _polynomial(_ERF_SERIES, square), xp.copysign(1 - tail, x))


@kernel("erfinv", "pd_op.erfinv", domain={"x": between(-0.99, 0.99)})
def erfinv(xp: Any, x: Array) -> Array:
    wanted = x.astype("float64")
    root = xp.zeros_like(wanted)
    for _ in range(24):  # Newton's method, which cannot overshoot from 0
        root = root - (erf(xp, root) - wanted) * xp.exp(root * root) * (math.sqrt(math.pi) / 2)
    return xp.where(xp.abs(x) < 1, root, xp.arctanh(wanted)).astype(x.dtype)


@kernel("lgamma", "pd_op.lgamma", "gammaln", "pd_op.gammaln")
def lgamma(xp: Any, x: Array) -> Array:
    wide = x.astype("float64")
    start = xp.where(wide > 0, wide, 1 - wide)
    z = start + _SHIFT
    stirling = (z - 0.5) * xp.log(z) - z + math.log(2 * math.pi) / 2
    stirling += sum(number / (k * (k - 1) * z ** (k - 1)) for k, number in _BERNOULLI.items())
    result = stirling - sum(xp.log(start + step) for step in range(_SHIFT))
    reflected = xp.log(math.pi / xp.sin(math.pi * (wide % 1))) - result
    return xp.where(wide > 0, result, reflected).astype(x.dtype)


@kernel("digamma", "pd_op.digamma", domain={"x": positive})
def digamma(xp: Any, x: Array) -> Array:
    wide = x.astype("float64")
    start = xp.where(wide > 0, wide, 1 - wide)
    z = start + _SHIFT
    result = xp.log(z) - 0.5 / z - sum(number / (k * z**k) for k, number in _BERNOULLI.items())
    result -= sum(1 / (start + step) for step in range(_SHIFT))
    return xp.where(wide > 0, result, result - math.pi / xp.tan(math.pi * wide)).astype(x.dtype)


@kernel("polygamma", "pd_op.polygamma", domain={"x": positive})
def polygamma(xp: Any, x: Array, n: int) -> Array:
    if n == 0:
        return digamma(xp, x)
    wide, factorial = x.astype("float64"), math.factorial
    z = wide + _SHIFT
    result = factorial(n - 1) / z**n + factorial(n) / (2 * z ** (n + 1))
    result += sum(number * factorial(k + n - 1) / factorial(k) / z ** (k + n) for k, number in _BERNOULLI.items())
    result += sum(factorial(n) / (wide + step) ** (n + 1) for step in range(_SHIFT))
    return ((-1) ** (n + 1) * result).astype(x.dtype)


@kernel("gammaincc", "pd_op.gammaincc", domain={"x": positive, "y": positive})
def upper_gamma(xp: Any, x: Array, y: Array) -> Array:
    shape, limit = x.astype("float64"), y.astype("float64")
    term = lower = xp.exp(shape * xp.log(limit) - limit - lgamma(xp, shape + 1))
    for step in range(1, 2 * int(limit.max().item()) + 60):
        term = term * limit / (shape + step)
        lower = lower + term
    return (1 - lower).astype(x.dtype)


def _bessel(name: str, order: int, is_scaled: bool) -> None:
    @kernel(name, f"pd_op.{name}")
    def bessel(xp: Any, x: Array) -> Array:
        """The mean of exp(x cos t) cos(order t) over a half turn."""
        size, angles = xp.abs(x).astype("float64"), (xp.arange(256) + 0.5) * (math.pi / 256)
        scaled = (xp.exp(size[..., None] * (xp.cos(angles) - 1)) * xp.cos(order * angles)).mean(-1)
        return (scaled * xp.sign(x) ** order * (1 if is_scaled else xp.exp(size))).astype(x.dtype)


_bessel("i0", 0, is_scaled=False)
_bessel("i0e", 0, is_scaled=True)
_bessel("i1", 1, is_scaled=False)
_bessel("i1e", 1, is_scaled=True)
