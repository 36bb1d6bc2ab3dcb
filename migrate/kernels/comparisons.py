"""Comparisons, and logic on truth values and on bits."""

from typing import Any

import numpy as np

from migrate.kernels import Array, kernel
from migrate.kernels.domains import Draw
from migrate.kernels.elementwise import Compute, aligned, binary, promoted
from migrate.release import OLDEST, Release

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


def _comparison(name: str, compute: Compute, **options: Any) -> None:
    @kernel(name, f"pd_op.{name}", **options)
    def comparison(xp: Any, release: Release, x: Array, y: Array, axis: int = -1) -> Array:
        if release >= (2, 6):
            np.broadcast_shapes(x.shape, y.shape)  # shape inference overlooks `axis`
        result = compute(xp, *promoted(*aligned(x, y, axis)))
        if release == OLDEST and result.shape != x.shape:
            raise ValueError("only Y can broadcast")
        return result


def _logic(name: str) -> None:
    @kernel(name, f"pd_op.{name}")
    def logic(xp: Any, release: Release, x: Array, y: Array) -> Array:
        if release == OLDEST and (x.size != y.size or x.dtype != "bool"):
            raise ValueError("the operands must be truth values of one shape")
        return getattr(xp, name)(x, y)


_PAIRS = {"x": _often_equal, "y": _often_equal}

_comparison("equal", _small_difference, until="2.4", domain=_PAIRS)
_comparison("equal", _nearly_equal, since="2.4", until="3.1", domain=_PAIRS)
_comparison("equal", lambda xp, x, y: x == y, since="3.1", domain=_PAIRS)
_comparison("not_equal", lambda xp, x, y: ~_small_difference(xp, x, y), until="2.4", domain=_PAIRS)
_comparison("not_equal", lambda xp, x, y: ~_nearly_equal(xp, x, y), since="2.4", until="3.1", domain=_PAIRS)
_comparison("not_equal", lambda xp, x, y: x != y, since="3.1", domain=_PAIRS)
_comparison("less_than", lambda xp, x, y: x < y)
_comparison("less_equal", lambda xp, x, y: x <= y)
_comparison("greater_than", lambda xp, x, y: x > y)
_comparison("greater_equal", lambda xp, x, y: x >= y)
_logic("logical_and")
_logic("logical_or")
_logic("logical_xor")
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


def _closeness(name: str) -> None:
    @kernel(f"{name}(x=Input, y=Other)", f"pd_op.{name}(held=atol)", domain={"y": _near_x})
    def close(xp: Any, x: Array, y: Array, rtol: float, atol: float, equal_nan: bool, held: Array | None) -> Array:
        if held is not None and held.dtype != "float64":
            raise ValueError("the tolerances must be float64")
        is_close = xp.isclose(x.astype("float64"), y.astype("float64"), rtol, atol, equal_nan)
        return is_close.all() if name == "allclose" else is_close


_closeness("isclose")
_closeness("allclose")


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
