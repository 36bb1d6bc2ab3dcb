"""Comparisons, and logic on truth values and on bits."""

from typing import Any

import numpy as np

from migrate.kernels import Array, kernel
from migrate.kernels.domains import Draw
from migrate.kernels.elementwise import aligned, binary

_NEAR_ZERO = (0.0, 0.0, 4e-9, -4e-9, 3e-8)


def _often_equal(draw: Draw) -> Any:
    """Few distinct values, some of which differ by less than the tolerance that `equal` once had."""
    if draw.value.dtype.kind != "f":
        return np.where(draw.integers(0, 2), draw.value, draw.value % 2)
    return np.where(draw.integers(0, 4), draw.rng.choice([*_NEAR_ZERO, 1.0, np.inf, np.nan], draw.shape), draw.value)


def _small_difference(xp: Any, x: Array, y: Array) -> Array:
    return xp.abs(x - y).astype("float64") < 1e-8 if x.dtype.kind == "f" else x == y


def _nearly_equal(xp: Any, x: Array, y: Array) -> Array:
    return (x == y) | _small_difference(xp, x, y)


_PAIRS = {"x": _often_equal, "y": _often_equal}

binary("equal", "equal", _small_difference, until="2.6", domain=_PAIRS)
binary("equal", "equal", _nearly_equal, since="2.6", until="3.1", domain=_PAIRS)
binary("equal", "equal", lambda xp, x, y: x == y, since="3.1", domain=_PAIRS)
binary("not_equal", "not_equal", lambda xp, x, y: ~_small_difference(xp, x, y), until="2.6", domain=_PAIRS)
binary("not_equal", "not_equal", lambda xp, x, y: ~_nearly_equal(xp, x, y), since="2.6", until="3.1", domain=_PAIRS)
binary("not_equal", "not_equal", lambda xp, x, y: x != y, since="3.1", domain=_PAIRS)
binary("less_than", "less_than", lambda xp, x, y: x < y)
binary("less_equal", "less_equal", lambda xp, x, y: x <= y)
binary("greater_than", "greater_than", lambda xp, x, y: x > y)
binary("greater_equal", "greater_equal", lambda xp, x, y: x >= y)
binary("logical_and", "logical_and", lambda xp, x, y: xp.logical_and(x, y))
binary("logical_or", "logical_or", lambda xp, x, y: xp.logical_or(x, y))
binary("logical_xor", "logical_xor", lambda xp, x, y: xp.logical_xor(x, y))
binary("bitwise_and", "bitwise_and", lambda xp, x, y: x & y)
binary("bitwise_or", "bitwise_or", lambda xp, x, y: x | y)
binary("bitwise_xor", "bitwise_xor", lambda xp, x, y: x ^ y)


@kernel("logical_not", "pd_op.logical_not")
def logical_not(xp: Any, x: Array) -> Array:
    return xp.logical_not(x)


@kernel("bitwise_not", "pd_op.bitwise_not")
def bitwise_not(xp: Any, x: Array) -> Array:
    return ~x


_SHIFTS = {"y": lambda draw: draw.integers(0, 5)}


@kernel("bitwise_left_shift", "pd_op.bitwise_left_shift", ignoring="is_arithmetic", domain=_SHIFTS)
def left_shift(xp: Any, x: Array, y: Array) -> Array:
    return x << y


@kernel("bitwise_right_shift", "pd_op.bitwise_right_shift", domain=_SHIFTS)
def right_shift(xp: Any, x: Array, y: Array, is_arithmetic: bool) -> Array:
    dtype = x.dtype if is_arithmetic else f"u{x.dtype.itemsize}"
    return (x.astype(dtype) >> y.astype(dtype)).astype(x.dtype)


def _near_x(draw: Draw) -> Any:
    """X, nudged by about the tolerance, or else not at all."""
    x = draw["x"]
    if x.shape != draw.shape:
        return draw.value
    tolerance = draw.arguments.get("atol", 0) + draw.arguments.get("rtol", 0) * np.abs(x)
    return x + tolerance * draw.rng.choice([0.0, 0.7, -0.7, 1.6][: draw.rng.integers(3, 5)], x.shape)


def _sometimes_x(draw: Draw) -> Any:
    """X itself, X with its zeros barely moved, or something else."""
    if draw["x"].shape != draw.shape or draw.rng.random() < 0.3:
        return draw.value
    return draw["x"] + draw.rng.choice([0.0, 4e-9]) if draw.value.dtype.kind == "f" else draw["x"]


_WHOLES = {"x": lambda draw: draw.value * draw.integers(0, 2), "y": _sometimes_x}


@kernel("isclose(x=Input, y=Other)", "pd_op.isclose", domain={"y": _near_x})
def isclose(xp: Any, x: Array, y: Array, rtol: float, atol: float, equal_nan: bool) -> Array:
    return xp.isclose(x.astype("float64"), y.astype("float64"), rtol, atol, equal_nan)


@kernel("allclose(x=Input, y=Other)", "pd_op.allclose", domain={"y": _near_x})
def allclose(xp: Any, x: Array, y: Array, rtol: float, atol: float, equal_nan: bool) -> Array:
    return isclose(xp, x, y, rtol, atol, equal_nan).all()


@kernel("equal_all", "pd_op.equal_all", since="3.1", domain=_WHOLES)
def equal_all(xp: Any, x: Array, y: Array) -> Array:
    return xp.asarray(xp.array_equal(x, y))


@kernel("equal_all", "pd_op.equal_all", until="3.1", domain=_WHOLES)
def nearly_equal_all(xp: Any, x: Array, y: Array) -> Array:
    return _nearly_equal(xp, x, y).all() if x.shape == y.shape else xp.asarray(False)


@kernel("equal_reduce", domain=_WHOLES)
def equal_reduce(xp: Any, x: Array, y: Array, axis: int) -> Array:
    return _small_difference(xp, *aligned(x, y, axis)).all()


def _sometimes_not_finite(draw: Draw) -> Any:
    if draw.value.dtype.kind != "f":
        return draw.value
    odd = draw.rng.choice([np.nan, np.inf, -np.inf, 1.0], draw.rng.integers(1, 4))
    return np.where(draw.integers(0, 3), draw.value, draw.rng.choice(odd, draw.shape))


def _predicate(name: str, over_tensor: str) -> None:
    """The first version of the op gives one answer for the whole tensor."""

    @kernel(f"{name}_v2", f"pd_op.{name}", domain={"x": _sometimes_not_finite})
    def each(xp: Any, x: Array) -> Array:
        return getattr(xp, name)(x)

    @kernel(name, domain={"x": _sometimes_not_finite})
    def whole(xp: Any, x: Array) -> Array:
        return getattr(each(xp, x), over_tensor)().reshape(1)


_predicate("isnan", "any")
_predicate("isinf", "any")
_predicate("isfinite", "all")
