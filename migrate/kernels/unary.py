"""Arithmetic on one tensor, element by element."""

from collections.abc import Callable
from typing import Any

import numpy as np

from migrate.kernels import Array, kernel
from migrate.kernels.domains import Draw, between, nonzero, positive


def _function(name: str, compute: str | Callable[[Any, Array], Array] = "", since: str = "0.0", **domain: Any) -> None:
    """A function to the reals: that of `xp` with this name, unless `compute` gives another."""

    @kernel(name, f"pd_op.{name}", since=since, domain=domain)
    def function(xp: Any, x: Array) -> Array:
        x = x if x.dtype.kind in "fc" else x.astype("float32")
        return compute(xp, x) if callable(compute) else getattr(xp, compute or name)(x)


for _name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "expm1"):
    _function(_name)
for _name in ("log", "log2", "log10", "log1p", "sqrt"):
    _function(_name, x=positive)
for _name in ("sin", "cos", "tanh"):
    _function(f"a{_name}", f"arc{_name}", x=between(-0.95, 0.95))
_function("atan", "arctan")
_function("asinh", "arcsinh")
_function("acosh", "arccosh", x=between(1, 9))
_function("exp", since="2.6")
_function("angle")
_function("rsqrt", lambda xp, x: 1 / xp.sqrt(x), x=positive)
_function("reciprocal", lambda xp, x: 1 / x, x=nonzero)


@kernel("exp", until="2.6")
def exp_in_own_type(xp: Any, x: Array) -> Array:
    return xp.exp(x).astype(x.dtype, copy=False)


def _exact(name: str, *, pir: str = "") -> None:
    """A function that keeps integers as they are."""

    @kernel(name, f"pd_op.{name}{pir}")
    def function(xp: Any, x: Array) -> Array:
        result = getattr(xp, name)(x)
        return result if x.dtype.kind == "c" else result.astype(x.dtype, copy=False)


for _name in ("abs", "sign", "square", "floor", "ceil", "rint", "real", "imag", "conj"):
    _exact(_name)
_exact("trunc", pir="(x=input)")


def _ties(draw: Draw) -> Any:
    """Halves of the last decimal that is kept, and the largest number that is below one half."""
    halves = (draw.integers(-9, 9) + 0.5) / 10.0 ** draw.arguments.get("decimals", 0)
    return np.choose(draw.integers(0, 5), [draw.value, draw.value, halves, halves, 0.49999997])


def _to_decimals(x: Array, decimals: int, to_whole: Callable[[Array], Array]) -> Array:
    unit = 10 ** abs(decimals)
    return (to_whole(x / unit) * unit if decimals < 0 else to_whole(x * unit) / unit).astype(x.dtype)


@kernel("round", "pd_op.round", since="2.0", until="3.1", domain={"x": _ties})
def round_away_from_zero(xp: Any, x: Array, decimals: int = 0) -> Array:
    def to_whole(x: Array) -> Array:
        return xp.trunc(x) + xp.sign(x) * (xp.abs(x - xp.trunc(x)) >= 0.5)

    return _to_decimals(x, decimals, to_whole)


@kernel("round", "pd_op.round", since="3.1", domain={"x": _ties})
def round_to_even(xp: Any, x: Array, decimals: int = 0) -> Array:
    return _to_decimals(x, decimals, xp.rint)


@kernel("round", until="2.0", domain={"x": _ties})
def round_by_position(xp: Any, x: Array) -> Array:
    """Whole AVX vectors go to even, and the elements that are left over away from zero."""
    in_vectors = x.size - x.size % (32 // x.itemsize)
    return xp.where(xp.arange(x.size).reshape(x.shape) < in_vectors, xp.rint(x), round_away_from_zero(xp, x))


@kernel("scale", "pd_op.scale")
def scale(xp: Any, x: Array, scale: float, bias: float, bias_after_scale: bool = True) -> Array:
    factor, offset = (xp.asarray(number).astype(x.dtype) for number in (scale, bias))
    return x * factor + offset if bias_after_scale else (x + offset) * factor


@kernel("increment", "pd_op.increment(step=value)")
def increment(xp: Any, x: Array, step: float) -> Array:
    return x + x.dtype.type(step)


@kernel("clip", "pd_op.clip", domain={"min": between(-2, 0), "max": between(0.5, 2)})
def clip(xp: Any, x: Array, min: float, max: float) -> Array:
    if min > max:
        raise ValueError("min is above max")
    if x.dtype.kind in "iu":
        limits = np.iinfo(x.dtype)
        min, max = (int(sorted([limits.min, bound, limits.max])[1]) for bound in (min, max))
    return xp.clip(x, min, max)


def _bases(draw: Draw) -> Any:
    return draw.value if draw["factor"] % 1 == 0 and draw["factor"] >= 0 else positive(draw)


@kernel("pow", "pd_op.pow(factor=y)", domain={"x": _bases})
def power(xp: Any, x: Array, factor: float) -> Array:
    if x.dtype.kind in "fc":
        return x**factor
    return (x.astype("float64") ** int(factor)).astype(x.dtype)


@kernel("as_complex", "pd_op.as_complex")
def as_complex(xp: Any, x: Array) -> Array:
    return x[..., 0] + 1j * x[..., 1]


@kernel("as_real", "pd_op.as_real")
def as_real(xp: Any, x: Array) -> Array:
    return xp.stack([x.real, x.imag], -1)
