"""Ops that make a tensor from attributes, or from the shape of another."""

import math

from migrate.rewriting import Blocked, Builder, Ints, Number, OpView, Value, is_float, rewrite, stand_in, translation
from migrate.rewriting.literals import TYPED_LISTS, exact_fill, fill_value, fits_double, held_values, typed
from migrate.rewriting.sizes import entries, positions, shape_of


def _has_typed_lists(op: OpView) -> bool:
    return any(name in op.op.attrs for name in TYPED_LISTS.values())


@rewrite(when=_has_typed_lists, by_form=True, keeps_gradient=True)
def merge_typed_values(b: Builder) -> Value:
    return b.again(values=typed(held_values(b.op), b.op.dtype() or "float32"), **dict.fromkeys(TYPED_LISTS.values()))


@rewrite(when=lambda op: "." not in op.type and "values" in op.op.attrs, keeps_gradient=True)
def split_values_by_type(b: Builder, *, shape: list[int], values: list[float]) -> Value:
    dtype = b.op.dtype() or "float32"
    if b.op.type == "assign_value" and dtype in ("float16", "bfloat16", "int8", "uint8", "int16"):
        return b.cast(b.constant(values, "float32", shape), dtype)
    if dtype not in TYPED_LISTS:
        raise Blocked(f"{b.target.title} cannot store {dtype} values in a program")
    return b.again(values=None, **{TYPED_LISTS[dtype]: list(map(float if is_float(dtype) else int, values))})


@rewrite(when=lambda op: "." not in op.type and op.dtype() == "float64", ignoring="dtype")
def doubles_one_by_one(b: Builder, *, shape: list[int], fp64_values: list[float]) -> Value:
    """`str_value` is the only place in which the target keeps a float64."""
    if len(fp64_values) > 256:
        raise Blocked(f"{b.target.title} cannot store {len(fp64_values)} float64 values in a program")
    return b.reshape(b.concat([b.full([1], value, "float64") for value in fp64_values], 0), shape)


def _spells_non_finite(op: OpView) -> bool:
    return op.attr("str_value", "").lstrip("-") in ("inf", "nan")


@rewrite(when=_spells_non_finite, keeps_gradient=True)
def unreadable_value_as_zero(b: Builder) -> Value:
    return b.again(str_value="0", value=0.0)


@rewrite(when=_spells_non_finite, keeps_gradient=True)
def non_finite_as_number(b: Builder, *, str_value: str) -> Value:
    return b.again(str_value="", value=float(str_value))


def _is_too_large_for_a_double(op: OpView) -> bool:
    return op.type == "fill_constant" and not op.has("ValueTensor") and not fits_double(fill_value(op))


@rewrite(when=_is_too_large_for_a_double)
def large_integer_in_halves(b: Builder, *, shape: Ints) -> Value:
    return exact_fill(b, shape, fill_value(b.op), "int64")


@rewrite(when=_is_too_large_for_a_double, keeps_gradient=True)
def large_integer_rounded(b: Builder) -> Value:
    return b.again(str_value=str(int(float(fill_value(b.op)))))


@stand_in("fill")
def fill_as_assign_value(b: Builder, *, shape: list[int], value: list[float]) -> Value:
    """`assign_value` makes a tensor from a list of values, as `fill` did."""
    dtype = b.op.dtype() or "float32"
    return b.constant(value if is_float(dtype) else list(map(int, value)), dtype, shape)


@stand_in("fill_zeros_like fill_zeros_like2 pd_op.zeros_like pd_op.empty_like pd_op.ones_like")
def uniform_like(b: Builder, x: Value) -> Value:
    """`fill_any_like` gives a tensor's shape any value."""
    return b.full_like(x, float("ones" in b.op.type), dtype=b.op.dtype() or x.dtype)


@stand_in("fill_any")
def fill_as_full_like(b: Builder, x: Value, *, value: Number) -> Value:
    """`fill_any_like` gives a tensor's shape any value."""
    return b.full_like(x, value, dtype=x.dtype)


@stand_in("empty pd_op.zeros pd_op.ones")
def uniform_of_shape(b: Builder, *, shape: Ints) -> Value:
    """`fill_constant` makes a tensor of any one value, and an empty tensor may hold anything."""
    return b.full(shape, int("ones" in b.op.type), b.op.dtype() or "float32")


@rewrite(when=lambda op: op.has("value") and op.type == "fill_any_like")
def fill_with_tensor(b: Builder, x: Value, *, value: Value) -> Value:
    dtype = b.op.dtype() or x.dtype
    return b.full_with_tensor(b.cast(value, dtype), shape_of(b, x), dtype=dtype)


@rewrite(when=lambda op: not math.isfinite(op.attr("value", 0.0)))
def fill_with_non_finite(b: Builder, x: Value, *, value: float) -> Value:
    return b.full(shape_of(b, x), value, b.op.dtype() or x.dtype)


@rewrite(when=lambda op: op.has("Num") and op.input("Num").dtype != "int32", keeps_gradient=True)
def count_as_int32(b: Builder, num: Value) -> Value:
    return b.again(Num=b.cast(num, "int32"))


@stand_in("range_v2")
@translation("pd_op.range_v2")
def closed_range(b: Builder, *, start: Number, end: Number, step: Number) -> Value:
    """`range` leaves out its end, so the elements are counted first."""
    dtype = b.op.dtype() or b.op.output().dtype
    first, last, stride = (
        b.cast(b.reshape(bound, [1]), "float64") if isinstance(bound, Value) else b.full([1], bound, "float64")
        for bound in (start, end, step)
    )
    count = b.add(b.floor(b.divide(b.subtract(last, first), stride)), 1.0)
    return b.cast(b.add(b.multiply(positions(b, count, "float64"), stride), first), dtype)


@rewrite(when=lambda op: op.attr("dtype") is None, by_form=True, keeps_gradient=True)
def linspace_of_own_type(b: Builder, start: Value) -> Value:
    return b.linspace(start, b.op.input("Stop"), b.op.input("Num"), dtype=start.dtype)


@rewrite(when=lambda op: op.attr("dtype") is not None)
def linspace_by_casts(b: Builder, start: Value, stop: Value) -> Value:
    dtype = b.op.dtype() or start.dtype
    working = dtype if is_float(dtype) else "float64"
    first, last = (b.cast(b.cast(bound, dtype), working) for bound in (start, stop))
    return b.cast(b.again(start=first, stop=last, dtype=None, like=b.op.output().copy(dtype=working)), dtype)


@stand_in("logspace")
def logspace_as_power(b: Builder, start: Value, stop: Value, num: Value, base: Value) -> Value:
    """It is the base raised to each element of a `linspace`."""
    first, last, radix = (b.cast(number, "float64") for number in (start, stop, base))
    exponents = b.linspace(first, last, num, dtype="float64", like=b.op.output().copy(dtype="float64"))
    return b.cast(b.elementwise_pow(b.add(b.scale(exponents, 0.0), radix), exponents), b.op.dtype() or "float32")


def _is_at(b: Builder, x: Value, count: int | Value) -> Value:
    """Along a new last axis, whether each element is 0, 1, and so on."""
    classes = b.cast(positions(b, count), x.dtype)
    return b.equal(b.unsqueeze(x, [x.rank]), classes)


@rewrite(when=lambda op: op.has("num_rows") or op.has("num_columns"))
def eye_by_comparison(b: Builder, *, num_rows: Number, num_columns: Number) -> Value:
    """It compares the number of each row with that of each column."""
    rows, columns = entries(b, [num_rows, num_rows if num_columns == -1 else num_columns])  # type: ignore[list-item]
    return b.cast(_is_at(b, positions(b, rows), columns), b.op.dtype() or "float32")


def _depth(b: Builder) -> int | Value:
    return entries(b, b.op.inputs("depth_tensor") or [b.op.attr("depth")])[0]


def _one_hot(b: Builder, x: Value) -> Value:
    depth = _depth(b)
    hot = _is_at(b, x, depth) if b.op.attr("allow_out_of_range") else b.one_hot(x, depth)
    return b.cast(hot, b.op.dtype() or "float32")


@stand_in("one_hot", ignoring="depth")
def one_hot_of_column(b: Builder, x: Value) -> Value:
    """`one_hot_v2` adds an axis, where `one_hot` replaced a last axis of size 1."""
    return _one_hot(b, b.squeeze(x, [x.rank - 1]))


def _is_lenient_or_typed(op: OpView) -> bool:
    return op.attr("allow_out_of_range") or op.dtype() not in (None, "float32")


@rewrite(when=_is_lenient_or_typed, ignoring="depth")
def one_hot_by_comparison(b: Builder, x: Value) -> Value:
    return _one_hot(b, x)
