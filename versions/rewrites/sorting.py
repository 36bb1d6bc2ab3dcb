"""Ops that order, count or look up the elements of a tensor.

Which of several equal elements comes first depends on the algorithm. `top_k` had one, a heap. `top_k_v2`, and from
3.0 `top_k` too, keeps it only for rows more than 64 times as long as k.
"""

import math

from migrate.graph import DTYPE_CODES
from migrate.rewriting import Blocked, Builder, Number, OpView, Value, is_float, rewrite, stand_in, tensor
from migrate.rewriting.sizes import FAR, Size, entries, larger, minus, positions, product, to_last

from .scalars import is_declared_one_element

_HEAP_RATIO = 64


def _k_of(op: OpView) -> int | Value:
    given = op.op.inputs.get("K")
    return (op.constant(given[0]) or given)[0] if given else op.op.attrs.get("k", 1)


def _may_order_ties_differently(op: OpView) -> bool:
    k = _k_of(op)
    return op.is_used("Indices") and (isinstance(k, Value) or k * _HEAP_RATIO >= op.input("X").shape[-1])


@rewrite(when=_may_order_ties_differently)
def top_k_of_longer_rows(b: Builder, x: Value) -> Value:
    """A heap never takes in an element that is no larger than what it holds, so padding changes only the algorithm."""
    (k,) = entries(b, [_k_of(b.op)])
    padding = larger(b, minus(b, product(b, [k, _HEAP_RATIO]), max(x.shape[-1], 0) - 1), 1)
    lowest = b.full([*(b.dim(x, axis) for axis in range(x.rank - 1)), padding], -math.inf, x.dtype)
    return b.again(X=b.concat([x, lowest], x.rank - 1))


def _concede_ties(b: Builder) -> None:
    b.concede("tie-order", f"where several elements are equal, {b.target.title} may give the index of another")


@rewrite(when=_may_order_ties_differently)
def top_k_by_heap(b: Builder) -> Value:
    _concede_ties(b)
    return b.again()


def _gives_order_to_the_model(op: OpView) -> bool:
    """Not if a rewrite emitted it, as one step of something else that does not depend on the order of ties."""
    origin = (op.op.origin or op.op).type
    return op.is_used("Indices") and any(name in origin for name in ("top_k", "topk", "argsort"))


@rewrite(when=_gives_order_to_the_model)
def ties_in_another_order(b: Builder) -> Value:
    """The op stays if the user does not mind which of several equal elements comes first."""
    _concede_ties(b)
    return b.again()


@stand_in("top_k", ignoring="k K")
def top_k_as_v2(b: Builder, x: Value) -> tuple[Value, Value]:
    """`top_k_v2` does the same along the last axis."""
    return b.topk(x, _k_of(b.op), axis=-1, largest=True, sorted=True)


@stand_in("top_k_v2")
def top_k_as_v1(b: Builder, x: Value, *, k: Number, axis: int, largest: bool, sorted: bool) -> tuple[Value, ...]:
    """The first `top_k` finds the largest floats along the last axis."""
    if not sorted:
        b.concede("tie-order", f"it leaves its result unsorted, and {b.target.title} gives it in another order")
    (count,) = entries(b, [k])  # type: ignore[list-item]
    rows = to_last(b, b.cast(x, x.dtype if is_float(x.dtype) else "float64"), axis)
    rows = rows if largest else b.scale(rows, -1.0)
    values = tensor(rows.dtype, *rows.shape[:-1], count if isinstance(count, int) else -1)
    like = {"Out": values, "Indices": values.copy(dtype="int64")}
    found, indices = b.desc("top_k", X=rows, **{"k" if isinstance(count, int) else "K": count}, like=like)
    found = b.cast(to_last(b, found if largest else b.scale(found, -1.0), axis), x.dtype)
    return (found, to_last(b, indices, axis)) if b.op.is_used("Indices") else (found,)


def _part(b: Builder, x: Value, start: Size, end: Size, axis: int = -1) -> Value:
    return b.slice(x, [start], [end], axes=[axis % x.rank])


def _starts_a_run(b: Builder, rows: Value) -> Value:
    """1 where an element differs from the one before it, and for the first."""
    before = _part(b, b.concat([_part(b, rows, 0, 1), rows], rows.rank - 1), 0, -1)
    is_first = b.cast(b.equal(positions(b, b.dim(rows, -1)), 0), "int64")
    differs = b.logical_or(b.less_than(rows, before), b.less_than(before, rows))
    return b.add(b.cast(differs, "int64"), is_first)


@rewrite(when=lambda op: op.attr("stable"))
def stable_by_sorting_twice(b: Builder, x: Value, *, axis: int, descending: bool) -> tuple[Value, Value]:
    """The second sort puts the indices within each run of equal elements in order."""
    values, indices = b.argsort(to_last(b, x, axis), axis=-1, descending=descending, stable=False)
    offsets = b.multiply(b.cumsum(_starts_a_run(b, values), x.rank - 1), FAR)
    keys, _ = b.argsort(b.add(offsets, indices), axis=-1, descending=False, stable=False)
    return to_last(b, values, axis), to_last(b, b.subtract(keys, offsets), axis)


@stand_in("kthvalue")
def kth_of_sorted(b: Builder, x: Value, *, k: int, axis: int, keepdim: bool) -> tuple[Value, ...]:
    """It is one element of the sorted tensor."""
    if b.op.is_used("Indices"):
        _concede_ties(b)
    picked = [_part(b, found, k - 1, k, axis) for found in b.argsort(x, axis=axis, descending=False, stable=False)]
    is_one_element = x.rank == 1 and b.op.output().dims != ()
    return tuple(found if keepdim or is_one_element else b.squeeze(found, [axis]) for found in picked)


def _picks_from_vector(op: OpView) -> bool:
    return op.input("X").rank == 1 and not op.attr("keepdim") and is_declared_one_element(op)


@rewrite(when=_picks_from_vector, by_form=True, keeps_gradient=True)
def pick_keeps_its_axis(b: Builder) -> Value:
    return b.again(keepdim=True)


@stand_in("searchsorted")
def search_by_counting(b: Builder, sorted_sequence: Value, values: Value, *, out_int32: bool, right: bool) -> Value:
    """A value's place is the number of bounds that come before it."""
    bounds = sorted_sequence if sorted_sequence.rank == 1 else b.unsqueeze(sorted_sequence, [values.rank - 1])
    column = b.unsqueeze(b.cast(values, bounds.dtype), [values.rank])
    passed = b.greater_equal(column, bounds) if right else b.greater_than(column, bounds)
    return b.cast(b.sum(b.cast(passed, "int64"), [values.rank]), "int32" if out_int32 else "int64")


def _totals(b: Builder, bins: Value, count: Size, weights: Value) -> Value:
    return b.scatter_nd_add(b.full([count], 0, weights.dtype), b.reshape(bins, [-1, 1]), weights)


@stand_in("bincount")
def bincount_by_scatter(b: Builder, x: Value, weights: Value | None, *, minlength: Number) -> Value:
    """`scatter_nd_add` adds each weight to its bin."""
    needed = b.cast(b.add(b.max(x, [0], keepdim=True), 1), "int32")
    count = b.maximum(needed, entries(b, [minlength])[0])  # type: ignore[list-item]
    if weights is None:
        return _totals(b, x, count, b.full_like(x, 1, dtype="int64"))
    return _totals(b, x, count, b.cast(weights, "float32" if weights.dtype == "float32" else "float64"))


def _distinct(b: Builder, x: Value, dtype: str) -> tuple[Value, Value]:
    """The distinct elements in order of appearance, and for each element which of them it is."""
    like = {"Out": tensor(x.dtype, -1), "Index": tensor(dtype, *x.shape)}
    return b.desc("unique", X=x, dtype=DTYPE_CODES[dtype], like=like)


@stand_in("unique_with_counts")
def count_unique(b: Builder, x: Value) -> dict[str, Value]:
    """`unique` finds the elements, and `scatter_nd_add` counts them."""
    values, inverse = _distinct(b, x, b.op.dtype() or "int32")
    return {"Out": values, "Index": inverse, "Count": _totals(b, inverse, b.dim(values, 0), b.full_like(inverse, 1))}


@rewrite(when=lambda op: op.attr("is_sorted"), ignoring="is_sorted return_index return_inverse return_counts")
def unique_then_sorted(b: Builder, x: Value, *, axis: list[int]) -> dict[str, Value]:
    if axis and x.rank > 1:
        raise Blocked(f"{b.target.title} can find distinct elements, but not distinct rows")
    dtype = b.op.dtype() or "int64"
    found, appearance = _distinct(b, b.reshape(x, [-1]), "int64")
    values, order = b.argsort(found, axis=0, descending=False, stable=False)
    results = {"Out": values}
    if any(map(b.op.is_used, ("Index", "Indices", "Counts"))):
        inverse = b.gather(b.argsort(order, axis=0, descending=False, stable=False)[1], appearance, 0)
        everywhere = b.flip(positions(b, b.dim(inverse, 0)), axis=[0])
        numbers = {
            "Index": inverse,
            "Counts": _totals(b, inverse, b.dim(values, 0), b.full_like(inverse, 1)),
            # Of several writes to one place the last stands, so they are made from the end.
            "Indices": b.scatter(order, b.flip(inverse, axis=[0]), everywhere, overwrite=True),
        }
        results |= {slot: b.cast(value, dtype) for slot, value in numbers.items()}
    return results


@stand_in("unique_consecutive", when=lambda op: not op.attr("axis"), ignoring="return_inverse return_counts")
def first_of_each_run(b: Builder, x: Value) -> dict[str, Value]:
    """A run starts wherever an element differs from the one before it."""
    flat, dtype = b.reshape(x, [-1]), b.op.dtype() or "int64"
    is_start = _starts_a_run(b, flat)
    values, inverse = b.gather_nd(flat, b.nonzero(is_start)), b.subtract(b.cumsum(is_start, 0), 1)
    counts = _totals(b, inverse, b.dim(values, 0), b.full_like(inverse, 1))
    return {"Out": values, "Index": b.cast(inverse, dtype), "Counts": b.cast(counts, dtype)}
