"""Simulated quantisation: floats that hold whole steps of a scale.

One step more or less is a large error, so the arithmetic is in Paddle's own order. Where a tie goes on 1.8 depends on
its position in the tensor; these kernels send it away from zero, as every later release does.
"""

import math
from typing import Any

import numpy as np

from migrate.kernels import Array, NoKernel, kernel
from migrate.kernels.domains import Draw, positive

_TIES_TO_EVEN = 0
_FLOAT8_LIMITS = (448, 57344)


def _steps(bit_length: int) -> int:
    return 2 ** (bit_length - 1) - 1


def _along(scale: Array, x: Array, axis: int) -> Array:
    """One scale for each position of `axis`, or one for all if it is negative."""
    return scale.ravel()[0] if axis < 0 else scale.reshape(x.shape[axis], *[1] * (x.ndim - axis - 1))


def _largest(xp: Any, x: Array, axis: int) -> Array:
    return xp.abs(x).max(tuple(other for other in range(x.ndim) if other != axis)).reshape(-1)


def _quantised(xp: Any, x: Array, scale: Array, steps: int, round_type: int) -> Array:
    factor = steps * (1 / xp.where(scale <= 1e-30, scale + 1e-6, scale))
    if round_type == _TIES_TO_EVEN:
        return xp.clip(xp.rint(factor * x), -steps - 1, steps)
    exact = factor * xp.clip(x, -scale, scale)
    whole = xp.trunc(exact)
    return whole + xp.trunc(2 * (exact - whole))


def _moved_average(current: Array, accum: Array, state: Array, rate: float) -> tuple[Array, Array, Array]:
    state, accum = rate * state + 1, rate * accum + current
    return accum / state, state, accum


def _with_ties(draw: Draw) -> Any:
    """A third of the elements lie halfway between two steps, or as near to it as floats allow."""
    x, axis = draw.value, draw.arguments.get("quant_axis", -1)
    given = draw.arguments.get("in_scale")
    scale = _along(_largest(np, x, axis) if given is None else given, x, axis)
    steps = draw.arguments.get("qmax") or _steps(draw["bit_length"])
    return np.where(draw.uniform(0, 3) < 1, (draw.integers(-steps, steps) + 0.5) * scale / steps, x)


def _simulated(name: str, *, restores: bool) -> None:
    """Registers `fake_NAME_abs_max` and its kin. Those that restore multiply the steps by their size again."""

    def result(xp: Any, x: Array, scale: Array, bit_length: int, round_type: int) -> Array:
        whole = _quantised(xp, x, scale, _steps(bit_length), round_type)
        return whole * scale / _steps(bit_length) if restores else whole

    own = [f"{dialect}fake_{kind}{name}_abs_max" for dialect in ("", "pd_op.") for kind in ("", "channel_wise_")]

    @kernel(*own[::2], domain={"x": _with_ties})
    def by_largest(xp: Any, x: Array, bit_length: int, round_type: int = 1) -> tuple[Array, Array]:
        scale = _largest(xp, x, -1)
        return result(xp, x, scale[0], bit_length, round_type), scale

    @kernel(*own[1::2], domain={"x": _with_ties})
    def by_largest_of_channel(
        xp: Any, x: Array, bit_length: int, round_type: int = 1, quant_axis: int = 0, is_test: bool = False
    ) -> tuple[Array, Array]:
        if is_test:
            raise NoKernel("it reads its scales from its own output")
        scale = _largest(xp, x, quant_axis)
        return result(xp, x, _along(scale, x, quant_axis), bit_length, round_type), scale

    @kernel(
        f"fake_{name}_moving_average_abs_max",
        f"pd_op.fake_{name}_moving_average_abs_max",
        domain={"in_scale": positive, "in_accum": positive, "in_state": positive, "x": _with_ties},
    )
    def by_moving_average(
        xp: Any,
        x: Array,
        in_scale: Array,
        in_accum: Array | None,
        in_state: Array | None,
        moving_rate: float,
        bit_length: int,
        is_test: bool,
        round_type: int = 1,
    ) -> tuple[Array, ...]:
        updated = () if is_test else _moved_average(_largest(xp, x, -1), in_accum, in_state, moving_rate)
        return result(xp, x, _along(updated[0] if updated else in_scale, x, -1), bit_length, round_type), *updated


_simulated("quantize", restores=False)
_simulated("quantize_dequantize", restores=True)


@kernel(
    "fake_quantize_range_abs_max",
    "pd_op.fake_quantize_range_abs_max",
    ignoring="window_size Iter iter",
    domain={"in_scale": positive, "x": _with_ties},
)
def by_range(xp: Any, x: Array, in_scale: Array, bit_length: int, is_test: bool, round_type: int = 1) -> Array:
    if not is_test:
        raise NoKernel("in training it reads earlier scales from its own output")
    return _quantised(xp, x, _along(in_scale, x, -1), _steps(bit_length), round_type)


@kernel("moving_average_abs_max_scale -> Out, OutScale, OutState, OutAccum", "pd_op.moving_average_abs_max_scale")
def observe(
    xp: Any, x: Array, in_accum: Array | None, in_state: Array | None, moving_rate: float, is_test: bool
) -> tuple[Array, ...]:
    return x, *(() if is_test else _moved_average(_largest(xp, x, -1), in_accum, in_state, moving_rate))


@kernel("fake_dequantize_max_abs", "pd_op.fake_dequantize_max_abs", "dequantize_abs_max", "pd_op.dequantize_abs_max")
def dequantise(xp: Any, x: Array, scale: Array, max_range: float) -> Array:
    return x.astype(scale.dtype, copy=False) * _along(scale, x, -1) / max_range


@kernel("fake_channel_wise_dequantize_max_abs", "pd_op.fake_channel_wise_dequantize_max_abs")
def dequantise_channels(
    xp: Any, x: Array, scales: list[Array], quant_bits: list[int], quant_axis: int = 0, x_num_col_dims: int = 1
) -> Array:
    """Two scales are those of a layer's weights, by channel, and of its input."""
    steps = math.prod(map(_steps, quant_bits[: len(scales)]))
    if len(scales) == 1:
        return x * _along(scales[0], x, quant_axis) / steps
    return x * _along(scales[0], x, x_num_col_dims) * _along(scales[1], x, -1) / steps


@kernel("dequantize_log", "pd_op.dequantize_log", domain={"x": lambda draw: draw.integers(-128, 128)})
def dequantise_by_table(xp: Any, x: Array, dict: Array) -> Array:
    magnitude = dict.ravel()[x.astype("int64") % 128]
    return xp.where(x < 0, -magnitude, magnitude)


_UNREAD = "ZeroPoint zero_point InAccum in_accum InState in_state qmin"


@kernel(
    "quantize_linear(in_scale=Scale)",
    "pd_op.quantize_linear(in_scale=scale)",
    ignoring=_UNREAD,
    domain={"in_scale": positive, "x": _with_ties},
)
def quantise_linear(
    xp: Any,
    x: Array,
    in_scale: Array,
    quant_axis: int,
    bit_length: int,
    qmax: int | None,
    round_type: int,
    is_test: bool,
    only_observer: bool,
) -> Array:
    """From 3.0 on `qmax` gives the range. Before that `bit_length` did."""
    if only_observer:
        return x
    if qmax in _FLOAT8_LIMITS or not is_test:
        raise NoKernel("there is no kernel for quantize_linear in training, or to 8-bit floats")
    return _quantised(xp, x, _along(in_scale, x, quant_axis), qmax or _steps(bit_length), round_type)


@kernel("dequantize_linear", "pd_op.dequantize_linear", ignoring=f"{_UNREAD} round_type is_test")
def dequantise_linear(
    xp: Any, x: Array, scale: Array, quant_axis: int, bit_length: int, qmax: int | None, only_observer: bool
) -> Array:
    if only_observer:
        return x
    return x.astype(scale.dtype, copy=False) * _along(scale, x, quant_axis) / (qmax or _steps(bit_length))
