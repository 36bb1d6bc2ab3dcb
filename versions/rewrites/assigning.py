"""Ops that overwrite part of a tensor. Where the target lacks one, it becomes a `scatter` into the flattened tensor."""

from collections.abc import Sequence

from migrate.rewriting import Blocked, Builder, OpView, Value, is_integer, rewrite, stand_in, tensor
from migrate.rewriting.literals import exact_constant, held_values
from migrate.rewriting.sizes import if_equal, shape_of, spread
from migrate.rewriting.spans import Span, sliced, spans_of

from .indexing import flat_positions, numbered, wrapped
from .repeating import broadcast_together
from .slicing import if_backward, in_python_terms, may_go_backwards


def _with_bounds(b: Builder, spans: Sequence[Span]) -> Value:
    changes: dict[str, object] = {}
    for name, bounds in (("starts", [span.start for span in spans]), ("ends", [span.end for span in spans])):
        if "." in b.op.type:
            changes[name] = bounds
        else:
            is_static = all(isinstance(bound, int) for bound in bounds)
            changes |= {name: bounds if is_static else [], f"{name.title()}TensorList": None if is_static else bounds}
    return b.again(**changes)


@rewrite(when=may_go_backwards)
def assign_by_python_bounds(b: Builder, x: Value) -> Value:
    return _with_bounds(b, [in_python_terms(b, x, span, clamps_end=False) for span in spans_of(b)])


def _may_end_at_the_last(op: OpView) -> bool:
    ends = op.dynamic("ends")
    return may_go_backwards(op) and (isinstance(ends, Value) or any(isinstance(n, Value) or n == -1 for n in ends))


@rewrite(when=_may_end_at_the_last)
def assign_by_older_bounds(b: Builder) -> Value:
    def older(span: Span) -> Span:
        """Going backwards to the last element picks nothing, which 0 to 0 also says."""
        start, end = (if_backward(b, span, if_equal(b, span.end, -1, 0, bound), bound) for bound in span[1:3])
        return span._replace(start=start, end=end)

    return _with_bounds(b, list(map(older, spans_of(b))))


def _written(b: Builder, x: Value, places: Value, values: Value, accumulate: bool = False) -> Value:
    """`x`, with `values` at the flat positions in `places`."""
    flat, updates = b.reshape(x, [-1]), b.reshape(spread(b, values, places), [-1])
    if accumulate:
        flat = b.scatter_nd_add(flat, b.reshape(places, [-1, 1]), updates)
    else:
        flat = b.scatter(flat, b.reshape(places, [-1]), updates, overwrite=True)
    return b.reshape(flat, shape_of(b, x), like=x)


@rewrite(when=lambda op: not op.dynamic("steps"), by_form=True, keeps_gradient=True)
def assign_in_steps_of_one(b: Builder, *, axes: list[int]) -> Value:
    return b.again(steps=[1] * len(axes))


@rewrite(ignoring="dtype")
def assign_without_steps(b: Builder, x: Value, value_tensor: Value | None, *, decrease_axes: list[int]) -> Value:
    bounds = [bound for name in ("starts", "ends") for bound in b.op.dynamic(name)]
    if decrease_axes or any(isinstance(bound, Value) for bound in bounds) or set(b.op.dynamic("steps")) != {1}:
        return set_value_by_scatter(b, x, value_tensor)
    return b.again(steps=None)


@rewrite(when=lambda op: op.attr("none_axes"), ignoring="dtype")
def assign_without_new_axes(b: Builder, x: Value, value_tensor: Value | None) -> Value:
    return set_value_by_scatter(b, x, value_tensor)


@rewrite(when=may_go_backwards)
def refuse_assigning_backwards(b: Builder) -> Value:
    raise Blocked(f"its slice may go backwards, and {b.target.title} can then assign to one element too many")


@stand_in("set_value", ignoring="dtype")
def set_value_by_scatter(b: Builder, x: Value, value_tensor: Value | None) -> Value:
    """Slicing a tensor of positions tells `scatter` where to write."""
    decrease_axes, none_axes = b.op.attr("decrease_axes"), b.op.attr("none_axes")
    value = value_tensor or exact_constant(b, held_values(b.op), x.dtype, b.op.attr("shape"))
    places = sliced(b, numbered(b, x), spans_of(b))
    if decrease_axes and len(decrease_axes) < x.rank:
        places = b.squeeze(places, decrease_axes)
    added = [axis - sum(gone < axis for gone in decrease_axes) + count for count, axis in enumerate(none_axes)]
    return _written(b, x, b.unsqueeze(places, added) if added else places, value)


@stand_in("index_put")
def index_put_by_scatter(b: Builder, x: Value, indices: list[Value], value: Value, *, accumulate: bool) -> Value:
    """Indexing a tensor of positions tells `scatter` where to write."""
    if len(indices) == 1 and indices[0].dtype == "bool" and all(size == 1 for size in value.shape) and not accumulate:
        # A mask may be all false, and older releases fail on empty tensors.
        mask = b.unsqueeze(indices[0], list(range(indices[0].rank, x.rank))) if indices[0].rank < x.rank else indices[0]
        return b.where(spread(b, mask, x), spread(b, value, x), x)
    columns = [column for index in indices for column in _as_positions(b, index)]
    columns = [wrapped(b, column, b.dim(x, axis)) for axis, column in enumerate(broadcast_together(b, *columns))]
    return _written(b, x, b.gather_nd(numbered(b, x), b.stack(columns, axis=columns[0].rank)), value, accumulate)


def _as_positions(b: Builder, index: Value) -> list[Value]:
    if index.dtype != "bool":
        return [b.cast(index, "int64")]
    return b.unstack(b.nonzero(index), axis=1, num=index.rank, like=[tensor("int64", -1)] * index.rank)


@stand_in("index_add")
def index_add_by_scatter(b: Builder, x: Value, index: Value, add_value: Value, *, axis: int) -> Value:
    """Gathering from a tensor of positions tells `scatter_nd_add` where to add."""
    places = b.gather(numbered(b, x), wrapped(b, index, b.dim(x, axis)), axis % x.rank)
    return _written(b, x, places, add_value, accumulate=True)


@stand_in("put_along_axis")
def put_by_scatter(
    b: Builder, arr: Value, indices: Value, values: Value, *, axis: int, reduce: str, include_self: bool
) -> Value:
    """The index is turned into flat positions for `scatter`."""
    if reduce != "assign" and (reduce != "add" or not include_self):
        raise Blocked(f"{b.target.title} can only assign or add at an index, and this reduces by {reduce}")
    return _written(b, arr, flat_positions(b, arr, indices, axis), values, accumulate=reduce == "add")


@rewrite(when=lambda op: op.attr("reduce") in ("mean", "amax", "amin"))
def no_newer_reduction(b: Builder, *, reduce: str) -> Value:
    raise Blocked(f"it reduces by {reduce}, and {b.target.title} can only assign, add or multiply at an index")


def _averages_integers(op: OpView) -> bool:
    return op.attr("reduce") == "mean" and is_integer(op.input("arr").dtype)


def _exact_mean(b: Builder, arr: Value, values: Value) -> Value:
    return b.again(arr=b.cast(arr, "float64"), values=b.cast(values, "float64"), like=arr.copy(dtype="float64"))


@rewrite(when=_averages_integers)
def put_truncated_mean(b: Builder, arr: Value, values: Value) -> Value:
    return b.cast(_exact_mean(b, arr, values), arr.dtype)


@rewrite(when=_averages_integers)
def put_floored_mean(b: Builder, arr: Value, values: Value) -> Value:
    return b.cast(b.floor(_exact_mean(b, arr, values)), arr.dtype)


@stand_in("masked_fill")
def masked_fill_as_where(b: Builder, x: Value, mask: Value, value: Value) -> Value:
    """`where` picks between the value and the tensor."""
    return b.where(*broadcast_together(b, mask, b.cast(value, x.dtype), x))
