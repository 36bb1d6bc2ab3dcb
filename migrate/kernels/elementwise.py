"""Arithmetic on several tensors, element by element."""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from migrate.kernels import Array, kernel
from migrate.kernels.domains import Draw, nonzero, with_nans
from migrate.release import Release

Compute = Callable[[Any, Array, Array], Array]


def aligned(x: Array, y: Array, axis: int) -> tuple[Array, Array]:
    """The axes of the operand of lower rank start at `axis` of the other. Trailing 1s may hang over its end."""
    if axis < 0 or x.shape == y.shape or 0 in (x.ndim, y.ndim):
        return x, y
    rank = max(x.ndim, y.ndim)

    def placed(operand: Array) -> Array:
        return operand.reshape((operand.shape + (1,) * rank)[: rank - axis])

    return (placed(x), y) if x.ndim < y.ndim else (x, placed(y))


def promoted(x: Array, y: Array) -> tuple[Array, Array]:
    """Unlike in NumPy, an integer takes the type of any float."""
    if x.dtype == y.dtype:
        return x, y
    inexact = [operand.dtype for operand in (x, y) if operand.dtype.kind in "fc"]
    dtype = np.result_type(*inexact or (x.dtype, y.dtype))
    return x.astype(dtype), y.astype(dtype)


def binary(desc: str, pir: str, compute: Compute, higher_first: bool = False, **options: Any) -> None:
    """With `higher_first`, the operand of higher rank takes the place of X."""

    @kernel(desc, f"pd_op.{pir}", **options)
    def function(xp: Any, release: Release, x: Array, y: Array, axis: int = -1) -> Array:
        if release >= (3, 1) and axis + min(x.ndim, y.ndim) > max(x.ndim, y.ndim):
            raise ValueError("the operand of lower rank hangs over the end of the other")
        if higher_first and x.ndim < y.ndim:
            x, y = y, x
        return compute(xp, *promoted(*aligned(x, y, axis)))


def _truncated_quotient(xp: Any, x: Array, y: Array) -> Array:
    return xp.trunc(x / y) if x.dtype.kind == "f" else (x - xp.fmod(x, y)) // y


def _divide(xp: Any, x: Array, y: Array) -> Array:
    return x / y if x.dtype.kind in "fc" else _truncated_quotient(xp, x, y)


def _remainder_of_truncation(xp: Any, x: Array, y: Array) -> Array:
    return x % y if x.dtype.kind == "f" else xp.fmod(x, y)


def _power(xp: Any, x: Array, y: Array) -> Array:
    return x**y if x.dtype.kind in "fc" else (x.astype("float64") ** y).astype(x.dtype)


def _step(xp: Any, x: Array, y: Array) -> Array:
    return xp.where(x == 0, y, (x > 0).astype(x.dtype))


def _small(draw: Draw) -> Any:
    """Fit to be a base or an exponent."""
    return draw.uniform(0.6, 4)


_DIVISOR = {"y": nonzero}
_DIVISORS = {"x": nonzero, "y": nonzero}
_POWERS = {"x": _small, "y": _small}
_NANS = {"x": with_nans, "y": with_nans}

binary("elementwise_add", "add", lambda xp, x, y: x + y)
binary("elementwise_sub", "subtract", lambda xp, x, y: x - y)
binary("elementwise_mul", "multiply", lambda xp, x, y: x * y)
binary("elementwise_div", "divide", _divide, domain=_DIVISOR)
binary("elementwise_floordiv", "floor_divide", _truncated_quotient, higher_first=True, until="2.0", domain=_DIVISORS)
binary("elementwise_floordiv", "floor_divide", _truncated_quotient, since="2.0", until="2.5", domain=_DIVISOR)
binary("elementwise_floordiv", "floor_divide", lambda xp, x, y: x // y, since="2.5", domain=_DIVISOR)
binary("trunc_divide", "trunc_divide", _truncated_quotient, domain=_DIVISOR)
binary("elementwise_mod", "remainder", _remainder_of_truncation, higher_first=True, until="2.0", domain=_DIVISORS)
binary("elementwise_mod", "remainder", lambda xp, x, y: x % y, since="2.0", domain=_DIVISOR)
binary("elementwise_pow", "elementwise_pow", _power, higher_first=True, until="2.5", domain=_POWERS)
binary("elementwise_pow", "elementwise_pow", _power, since="2.5", domain=_POWERS)
binary(
    "elementwise_max", "maximum", lambda xp, x, y: xp.where(x > y, x, y), higher_first=True, until="3.1", domain=_NANS
)
binary("elementwise_max", "maximum", lambda xp, x, y: xp.maximum(x, y), since="3.1", domain=_NANS)
binary(
    "elementwise_min", "minimum", lambda xp, x, y: xp.where(x < y, x, y), higher_first=True, until="3.1", domain=_NANS
)
binary("elementwise_min", "minimum", lambda xp, x, y: xp.minimum(x, y), since="3.1", domain=_NANS)
binary("elementwise_fmax", "fmax", lambda xp, x, y: xp.fmax(x, y), domain=_NANS)
binary("elementwise_fmin", "fmin", lambda xp, x, y: xp.fmin(x, y), domain=_NANS)
binary("elementwise_heaviside", "heaviside", _step, higher_first=True, until="3.1")
binary("elementwise_heaviside", "heaviside", _step, since="3.1")
binary("atan2(x=X1, y=X2)", "atan2", lambda xp, x, y: xp.arctan2(x, y))
binary("copysign", "copysign", lambda xp, x, y: xp.copysign(x, y).astype(x.dtype))
binary("nextafter", "nextafter", lambda xp, x, y: xp.nextafter(x, y))
binary("complex", "complex(x=real, y=imag)", lambda xp, x, y: x + 1j * y)


@kernel("grad_add")
def grad_add(xp: Any, x: Array, y: Array, axis: int) -> Array:
    return operator.add(*aligned(x, y, axis))


@kernel("minus")
def minus(xp: Any, x: Array, y: Array) -> Array:
    return x - y.reshape(x.shape)


@kernel("sum", "pd_op.add_n(x=inputs)")
def add_n(xp: Any, x: list[Array]) -> Array:
    return functools.reduce(operator.add, [term for term in x if term.size] or x[:1])


@kernel("lerp", "pd_op.lerp")
def lerp(xp: Any, x: Array, y: Array, weight: Array) -> Array:
    return x + weight * (y - x)
