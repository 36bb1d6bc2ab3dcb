"""Simulated quantisation. Its arithmetic keeps Paddle's order, since a last bit can move a value by a whole step."""

import math

from migrate.rewriting import Blocked, Builder, OpView, Value, rewrite, stand_in, translation

_QUANTISERS = """fake_quantize_abs_max fake_quantize_dequantize_abs_max fake_quantize_range_abs_max
    fake_channel_wise_quantize_abs_max fake_channel_wise_quantize_dequantize_abs_max
    fake_quantize_moving_average_abs_max fake_quantize_dequantize_moving_average_abs_max"""
_STATISTICS = ("OutScale", "OutScales", "OutState", "OutAccum")

_FOR_TRAINING = "InAccum InState Iter moving_rate window_size"
_UNREAD_BY_LINEAR = f"{_FOR_TRAINING} ZeroPoint bit_length qmin is_test"
_FLOAT8_LIMITS = (448, 57344)
_JUST_UNDER_HALF = 0.5 - 2**-25
"""Adding 0.5 itself would carry the float32 below 0.5 up to 1."""


def _steps(bit_length: int) -> int:
    return 2 ** (bit_length - 1) - 1


def _along(b: Builder, scale: Value, x: Value, axis: int) -> Value:
    return scale if axis < 0 else b.reshape(scale, [-1, *[1] * (x.rank - axis - 1)])


def _largest(b: Builder, x: Value, axis: int) -> Value:
    if axis < 0:
        return b.reshape(b.max(b.abs(x), keepdim=True), [1])
    return b.max(b.abs(x), [other for other in range(x.rank) if other != axis]) if x.rank > 1 else b.abs(x)


def _quantised(b: Builder, x: Value, scale: Value, steps: int, round_type: int) -> Value:
    if round_type == 1 and not b.target.has("round"):
        return _quantised_by_truncating(b, x, scale, steps)
    nudge = b.scale(b.cast(b.less_equal(scale, 1e-30), scale.dtype), 1e-6)
    factor = b.scale(b.divide(b.full_like(scale, 1), b.add(scale, nudge)), float(steps))
    if round_type == 0:
        return b.clip(b.round(b.multiply(x, factor)), -steps - 1.0, float(steps))
    magnitude = b.multiply(b.minimum(b.abs(x), scale), factor)
    return b.multiply(b.floor(b.scale(magnitude, 1.0, bias=_JUST_UNDER_HALF)), b.sign(x))


def _quantised_by_truncating(b: Builder, x: Value, scale: Value, steps: int) -> Value:
    """In few ops, since Paddle-Lite optimises long programs slowly. trunc(2v) - trunc(v) rounds ties away from zero."""
    factor = b.scale(b.reciprocal(b.clip(scale, 1e-30, math.inf), like=scale), float(steps))
    v = b.multiply(b.maximum(b.minimum(x, scale), b.scale(scale, -1.0)), factor)
    return b.cast(b.subtract(b.cast(b.add(v, v), "int32"), b.cast(v, "int32")), x.dtype)


def _restored(b: Builder, whole: Value, scale: Value, steps: float) -> Value:
    return b.divide(b.multiply(b.cast(whole, scale.dtype), scale), float(steps))


def _is_frozen(op: OpView) -> bool:
    return "is_test" in op.signature.attrs and op.attr("is_test")


def _refuse_training(b: Builder) -> None:
    if not _is_frozen(b.op):
        raise Blocked("it updates its scale on every run, as in training", "Export the model for inference.")


def _unwritten(op: OpView) -> dict[str, Value]:
    """The statistics among the outputs, each standing for itself."""
    return {slot: op.output(slot) for slot in _STATISTICS if op.outputs(slot) and op.output(slot).persistable}


@stand_in(_QUANTISERS, ignoring=_FOR_TRAINING)
@translation("fake_channel_wise_quantize_abs_max", when=lambda op: op.attr("is_test"))
@rewrite(ignoring=_FOR_TRAINING)
def quantise_by_arithmetic(
    b: Builder, x: Value, in_scale: Value | None, *, bit_length: int, round_type: int = 1, quant_axis: int = -1
) -> dict[str, Value]:
    """Plain arithmetic gives the same steps, ties included."""
    statistics = _unwritten(b.op)
    if in_scale:
        _refuse_training(b)
        scale = in_scale
    elif _is_frozen(b.op):
        scale = b.op.output("OutScale")  # where the op itself reads it
    else:
        scale = statistics["OutScale"] = _largest(b, x, quant_axis)
    scale = _along(b, scale, x, quant_axis)
    whole = _quantised(b, x, scale, _steps(bit_length), round_type)
    return statistics | {"Out": _restored(b, whole, scale, _steps(bit_length)) if "dequantize" in b.op.type else whole}


@rewrite(when=lambda op: op.attr("round_type") == 0, ignoring=_FOR_TRAINING)
def quantise_to_even_by_arithmetic(
    b: Builder, x: Value, in_scale: Value | None, *, bit_length: int, round_type: int, quant_axis: int = -1
) -> dict[str, Value]:
    return quantise_by_arithmetic(b, x, in_scale, bit_length=bit_length, round_type=round_type, quant_axis=quant_axis)


def _names_weights_in_vain(op: OpView) -> bool:
    return bool(_unwritten(op)) and (_is_frozen(op) or not any(map(op.is_used, _unwritten(op))))


@translation(f"{_QUANTISERS} moving_average_abs_max_scale quantize_linear dequantize_linear", _names_weights_in_vain)
def leave_scales_alone(b: Builder) -> dict[str, Value]:
    """A ProgramDesc names the stored scales as outputs. They stay as they are, so in PIR they are not results."""
    b.again()
    return _unwritten(b.op)


@stand_in("moving_average_abs_max_scale", ignoring=f"{_FOR_TRAINING} is_test")
def observer_as_identity(b: Builder, x: Value) -> dict[str, Value]:
    """It only watches its input."""
    return {"Out": x}


@stand_in("fake_dequantize_max_abs dequantize_abs_max")
def dequantise_by_arithmetic(b: Builder, x: Value, scale: Value, *, max_range: float) -> Value:
    """It multiplies by the size of a step."""
    return _restored(b, x, scale, max_range)


@stand_in("fake_channel_wise_dequantize_max_abs")
@rewrite(when=lambda op: op.attr("quant_axis") != 0 or op.attr("x_num_col_dims") != 1)
def dequantise_channels_by_arithmetic(
    b: Builder, x: Value, scales: list[Value], *, quant_bits: list[int], quant_axis: int, x_num_col_dims: int
) -> Value:
    """It multiplies each channel by the size of its step."""
    steps = math.prod(map(_steps, quant_bits[: len(scales)]))
    if len(scales) == 1:
        return _restored(b, x, _along(b, scales[0], x, quant_axis), steps)
    return _restored(b, b.multiply(x, _along(b, scales[0], x, x_num_col_dims)), scales[1], steps)


@rewrite(when=lambda op: op.attr("bit_length") != 8, keeps_gradient=True)
def range_from_bit_length(b: Builder, *, bit_length: int) -> Value:
    return b.again(qmin=-_steps(bit_length) - 1, qmax=_steps(bit_length))


def _has_range_of_other_bit_length(op: OpView) -> bool:
    qmax = op.attr("qmax")
    is_default = (op.attr("bit_length"), op.attr("qmin"), qmax) == (8, -128, 127)
    return not is_default and qmax == _steps(qmax.bit_length() + 1)


@rewrite(when=_has_range_of_other_bit_length)
def bit_length_from_range(b: Builder, *, qmax: int) -> Value:
    return b.again(qmin=None, qmax=None, bit_length=qmax.bit_length() + 1)


@stand_in("quantize_linear dequantize_linear", ignoring=_UNREAD_BY_LINEAR)
@rewrite(when=lambda op: op.attr("qmax") != 127, ignoring=_UNREAD_BY_LINEAR)
def linear_quantisation_by_arithmetic(
    b: Builder, x: Value, scale: Value, *, quant_axis: int, qmax: int, round_type: int, only_observer: bool
) -> Value:
    """Plain arithmetic gives the same steps. Paddle's kernels never read the zero point."""
    if only_observer:
        return x
    if "dequantize" in b.op.type:
        return _restored(b, x, _along(b, scale, x, quant_axis), qmax)
    _refuse_training(b)
    if qmax in _FLOAT8_LIMITS:
        raise Blocked(f"it rounds to 8-bit floats, which {b.target.title} does not have")
    return _quantised(b, x, _along(b, scale, x, quant_axis), qmax, round_type)
