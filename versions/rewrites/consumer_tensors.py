"""Constants, arithmetic and shape ops, in the forms that consumers get right."""

import math
from typing import Any

from migrate.graph import DTYPE_CODES, Vector
from migrate.rewriting import Blocked, Builder, Ints, Number, OpView, Value, is_integer, rewrite, stand_in, tensor
from migrate.rewriting.broadcasting import aligned_operands, excess_axes, with_plain_operands
from migrate.rewriting.literals import fill_value, fits_single, held_values, spelled
from migrate.rewriting.sizes import FAR, as_tensor, entries, if_equal, positions

from .assigning import set_value_by_scatter
from .consumer_flow import is_read_only_by

_INT64_END = 2**63 - 1
_FLOAT32_END = 3.4028235e38
_EXACT_IN_FLOAT32 = 2**24


@rewrite(when=lambda op: op.attr("dtype") == -1)
def spell_out_dtype(b: Builder, x: Value) -> Value:
    """The attribute names the input's dtype."""
    return b.again(dtype=DTYPE_CODES[x.dtype])


def _states_value_once(op: OpView) -> bool:
    value, stated = fill_value(op), op.attr("value")
    return abs(value - stated) > 1e-6 * abs(value) or (op.dtype() == "int64" and not op.attr("str_value"))


@rewrite(when=_states_value_once)
def state_value_twice(b: Builder) -> Value:
    """Both attributes hold the value."""
    value = fill_value(b.op)
    return b.again(value=float(value), str_value=spelled(int(value) if is_integer(b.op.dtype() or "") else value))


def _numbers(op: OpView) -> list[Any]:
    return held_values(op) if "assign" in op.type else [fill_value(op) or 0]


def _integers(op: OpView) -> list[Any]:
    return _numbers(op) if is_integer(op.output().dtype) else []


def _holds_huge_double(op: OpView) -> bool:
    return op.output().dtype == "float64" and any(_FLOAT32_END < abs(number) < math.inf for number in _numbers(op))


@rewrite(when=_holds_huge_double)
def refuse_huge_double(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked(f"its value is beyond the range of float32, in which {b.target.title} holds it")


def _holds_wide_number(op: OpView) -> bool:
    """The largest int32 and int64 are exempt: they stand for the end of an axis, and take part in no arithmetic."""
    sizes = {abs(number + 0.5) - 0.5 for number in _integers(op)} - {FAR, FAR - 1}
    return _holds_huge_double(op) or any(_EXACT_IN_FLOAT32 < size < _INT64_END for size in sizes)


@rewrite(when=_holds_wide_number)
def refuse_wide_number(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked(f"its value does not fit a float32, in which {b.target.title} computes with it")


def _truncates_double_product(op: OpView) -> bool:
    maker = op.context.made_by.get(op.input("x"))
    is_product = maker is not None and maker.type == "elementwise_mul"
    return is_product and op.input("x").dtype == "float64" and is_integer(op.output().dtype)


@rewrite(when=_truncates_double_product)
def refuse_truncated_double(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked(f"it rounds down a product of doubles, which on {b.target.title} can come out one higher")


def _loses_digits(op: OpView) -> bool:
    """A value beyond the dtype is a placeholder of Paddle's own, which nothing reads."""
    most = FAR if op.output().dtype == "int32" else _INT64_END
    return not op.op.operands and any(abs(number) <= most and not fits_single(number) for number in _integers(op))


@rewrite(when=_loses_digits, ignoring="dtype str_value")
def fill_from_list(b: Builder, *, shape: list[int]) -> Value:
    """The value is given as a list of one, which keeps its digits."""
    value = b.constant([int(fill_value(b.op))], b.op.output().dtype, [1] * len(shape))
    return value if set(shape) <= {1} else b.expand(value, shape)


@rewrite(when=lambda op: op.output().dtype == "bool", ignoring="dtype")
def truth_values_from_integers(b: Builder, *, shape: list[int]) -> Value:
    """The constant is cast from integers."""
    return b.cast(b.constant(list(map(int, held_values(b.op))), "int32", shape), "bool")


@rewrite()
def logic_on_truth_values(b: Builder) -> Value:
    """The operands are cast to bool."""
    return b.again(**{slot: b.cast(b.op.input(slot), "bool") for slot in "xy" if b.op.has(slot)})


@rewrite()
def clip_by_extremes(b: Builder, x: Value, *, min: Number, max: Number) -> Value:
    """It is a maximum and then a minimum."""
    low, high = (b.cast(bound, x.dtype) if isinstance(bound, Value) else bound for bound in (min, max))
    return b.minimum(b.maximum(x, low), high)


def _is_aligned_oddly(op: OpView) -> bool:
    return op.attr("axis", -1) >= 0 and (excess_axes(op) > 0 or op.input("x").rank < op.input("y").rank)


@rewrite(when=_is_aligned_oddly)
def align_operands_first(b: Builder) -> Value:
    """The operands are reshaped so that they broadcast without `axis`."""
    return with_plain_operands(b)


def _may_divide_negative_integers(op: OpView) -> bool:
    if not is_integer(op.input("x").dtype):
        return False
    magnitudes = {other.results[0] for other in op.context.source.walk() if other.type == "abs"}
    return not magnitudes.issuperset(op.op.operands)


@rewrite(when=_may_divide_negative_integers)
def divide_magnitudes(b: Builder) -> Value:
    """The magnitudes are divided, and the sign is put back."""
    x, y = aligned_operands(b)
    return b.multiply(b.again(x=b.abs(x), y=b.abs(y), axis=-1), b.multiply(b.sign(x), b.sign(y)))


@rewrite(when=lambda op: is_integer(op.input("x").dtype))
def scale_in_integers(b: Builder, x: Value, *, scale: Number, bias: float, bias_after_scale: bool) -> Value:
    """The factor and the bias are truncated, as Paddle does, and applied as integers."""
    factor = b.cast(scale, x.dtype) if isinstance(scale, Value) else int(scale)
    if isinstance(factor, Value) and factor.rank > x.rank:
        factor = b.reshape(factor, [])
    x = b.add(x, int(bias)) if int(bias) and not bias_after_scale else x
    x = x if factor == 1 else b.multiply(x, factor)
    return b.add(x, int(bias)) if int(bias) and bias_after_scale else x


def _gives_bare_scalar(op: OpView) -> bool:
    return any(value.dims == () and not is_read_only_by("reshape", value, op) for value in op.outputs())


@rewrite(when=_gives_bare_scalar)
def reshape_to_scalar(b: Builder) -> dict[str, Value]:
    """The result is reshaped to 0-D."""
    b.again()
    assert b.repeated
    single = {slot: values[0] for slot, values in b.repeated.outputs.items() if len(values) == 1}
    return {slot: b.reshape(value, []) for slot, value in single.items() if value.dims == ()}


@rewrite(when=lambda op: op.dynamic("axis") == [])
def name_every_axis(b: Builder, x: Value) -> Value:
    """The reduction lists its axes."""
    return b.again(axis=list(range(x.rank))) if x.rank else b.reshape(b.again(x=b.reshape(x, [1]), axis=[0]), [])


def _counted_from_the_end(op: OpView) -> list[str]:
    return [name for name in ("axis", "start_axis", "stop_axis") if op.attr(name, 0) < 0]


@rewrite(when=lambda op: op.input("x").rank and _counted_from_the_end(op))
def count_axes_from_the_start(b: Builder, x: Value) -> Value:
    """Negative axes are counted from the start."""
    return b.again(**{name: b.op.attr(name) % x.rank for name in _counted_from_the_end(b.op)})


def _inserts_out_of_order(op: OpView) -> bool:
    axes = op.attr("axes")
    return axes is not None and len(axes) != 1 and (not axes or axes != sorted(set(axes)) or axes[0] < 0)


@rewrite(when=_inserts_out_of_order)
def unsqueeze_one_by_one(b: Builder, x: Value, *, axes: list[int]) -> Value:
    """Paddle inserts the axes in turn."""
    for axis in axes:
        x = b.unsqueeze(x, [axis])
    return x


@rewrite(when=lambda op: op.input("index").rank == 2)
def gather_by_vector(b: Builder, index: Value) -> Value:
    """A column of indices becomes a vector."""
    return b.again(index=b.squeeze(index, [1]))


def _may_end_at_zero(op: OpView) -> bool:
    ends = op.dynamic("ends")
    if isinstance(ends, Value):
        return bool(op.attr("decrease_axis"))
    dropped = [end for axis, end in zip(op.attr("axes"), ends) if axis in op.attr("decrease_axis")]
    return any(op.constant(end) in (None, [0]) if isinstance(end, Value) else end == 0 for end in dropped)


@rewrite(when=_may_end_at_zero)
def slice_to_the_end(b: Builder, input: Value, *, starts: Ints, ends: Ints, axes: list[int]) -> Value:
    """On an axis that is dropped, an end of 0 is spelled as the end of the axis."""
    dropped = b.op.attr("decrease_axis")
    stops = [if_equal(b, end, 0, FAR, end) if axis in dropped else end for axis, end in zip(axes, entries(b, ends))]
    return b.squeeze(b.slice(input, entries(b, starts), stops, axes=axes), dropped, like=b.op.output())


def _is_overwritten_once(op: OpView) -> bool:
    return "set_value" in (op.op.origin or op.op).type


def _is_beyond_fixed_overwrite(op: OpView) -> bool:
    index = op.input("index")
    return not op.attr("overwrite") or not index.rank or index.shape[0] < 1


@rewrite(when=_is_beyond_fixed_overwrite)
def scatter_by_adding(b: Builder, x: Value, index: Value, updates: Value, *, overwrite: bool) -> Value:
    """The rows are cleared, and the updates added to them."""
    if overwrite and index.rank and not _is_overwritten_once(b.op):
        raise Blocked(f"{b.target.title} overwrites rows only where their number is declared")
    rows, updates = b.reshape(index, [-1, 1]), updates if index.rank else b.unsqueeze(updates, [0])
    hits = b.scatter_nd_add(b.full_like(x, 0, dtype="float32"), rows, b.full_like(updates, 1, dtype="float32"))
    return b.scatter_nd_add(b.where(b.greater_than(hits, 0), 0, x), rows, updates)


@stand_in("pd_op.set_value_with_tensor")
def set_tensor_by_scatter(b: Builder, x: Value, values: Value) -> Value:
    """Slicing a tensor of positions tells `scatter` where to write."""
    return set_value_by_scatter(b, x, values)


@rewrite(when=lambda op: any(value.shape in ((1,), (-1,)) for value in op.inputs("x")))
def stack_by_joining(b: Builder, x: list[Value], *, axis: int) -> Value:
    """Each tensor gets the new axis, along which they are joined."""
    return b.concat([b.unsqueeze(value, [axis % 2]) for value in x], axis % 2)


def _count_of_repeats(op: OpView) -> int:
    held = op.dynamic("repeat_times")
    return math.prod(held.shape) if isinstance(held, Value) else len(held)


@rewrite(when=lambda op: _count_of_repeats(op) != op.input("x").rank)
def repeat_every_axis(b: Builder, x: Value, *, repeat_times: Ints) -> Value:
    """The tensor and the counts are given one rank."""
    counts = entries(b, repeat_times)
    x = b.unsqueeze(x, list(range(len(counts) - x.rank))) if len(counts) > x.rank else x
    return b.again(x=x, repeat_times=[*[1] * (x.rank - len(counts)), *counts])


def _lists(op: OpView) -> list[str]:
    held = op.op.inputs
    return [
        slot for slot, flags in op.signature.inputs.items() if flags == "ints" and isinstance(held.get(slot), Vector)
    ]


def _joined(b: Builder, sizes: Ints) -> Value:
    parts = [as_tensor(b, size) for size in entries(b, sizes)]
    return b.concat(parts, 0, like=tensor("int32", len(parts)))


@rewrite(when=_lists)
def sizes_in_one_tensor(b: Builder) -> Value:
    """The list is joined into one tensor."""
    return b.again(**{slot: _joined(b, b.op.inputs(slot)) for slot in _lists(b.op)})


@rewrite(when=lambda op: op.op.has("step"), ignoring="dtype")
def range_by_counting(b: Builder, *, start: Number, end: Number, step: Value) -> Value:
    """The step multiplies a range that counts from 0."""
    dtype = b.op.output().dtype
    first, last, stride = (
        b.cast(b.reshape(bound, [1]), "float64") if isinstance(bound, Value) else b.full([1], bound, "float64")
        for bound in (start, end, step)
    )
    count = b.cast(b.maximum(b.ceil(b.cast(b.divide(b.subtract(last, first), stride), "float32")), 0), "int64")
    return b.cast(b.add(b.multiply(b.cast(positions(b, count), "float64"), stride), first), dtype)
