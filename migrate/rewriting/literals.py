"""Constants that keep every digit, although Paddle passes most of them through a float64."""

import math
import struct
from collections.abc import Sequence
from typing import Any

from migrate.graph import Value, is_float, is_integer
from migrate.rewriting.builder import Builder
from migrate.rewriting.view import Ints, OpView

_HALF = 1 << 32
TYPED_LISTS = {
    "bool": "bool_values",
    "int32": "int32_values",
    "int64": "int64_values",
    "float16": "fp16_values",
    "float32": "fp32_values",
    "float64": "fp64_values",
}


def fits_double(number: complex) -> bool:
    return not isinstance(number, int) or float(number) == number


def fits_single(number: float) -> bool:
    return abs(number) < 3e38 and struct.unpack("f", struct.pack("f", number))[0] == number


def spelled(number: float) -> str:
    """As `str_value` has it. Paddle's parsers reject what is too small to be normal, and some what is not finite."""
    if not math.isfinite(number):
        return ""
    return "0.0" if 0 < abs(number) < 2.3e-308 else repr(number)


def typed(values: Sequence[Any], dtype: str) -> list[Any]:
    """The Python type of each value decides how a ProgramDesc stores it."""
    kind: Any = bool if dtype == "bool" else int if is_integer(dtype) else float if is_float(dtype) else complex
    return list(map(kind, values))


def held_values(op: OpView) -> list[Any]:
    """Those of an `assign_value` or `set_value`, in whichever list it keeps them."""
    return next(filter(None, [op.attr(name) for name in ("values", *TYPED_LISTS.values())]), [])


def fill_value(op: OpView) -> float:
    """What a `fill_constant` fills with: `str_value` overrides `value`."""
    text, value = op.attr("str_value"), op.attr("value")
    if not text:
        return value
    return int(text) if is_integer(op.dtype() or "") and text.lstrip("-").isdigit() else float(text)


def exact_fill(b: Builder, shape: Ints, value: float, dtype: str) -> Value:
    if fits_double(value):
        return b.full(shape, value, dtype)
    high, low = divmod(int(value), _HALF)
    return b.add(b.multiply(b.full(shape, high, dtype), _HALF), low)


def exact_constant(b: Builder, values: Sequence[int], dtype: str, shape: Sequence[int]) -> Value:
    if all(map(fits_double, values)):
        return b.constant(values, dtype, shape)
    high = b.constant([value // _HALF for value in values], dtype, shape)
    return b.add(b.multiply(high, _HALF), b.constant([value % _HALF for value in values], dtype, shape))
