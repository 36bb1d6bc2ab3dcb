"""Forms of tensor ops that the default predictor, with oneDNN on, computes rightly."""

from migrate.rewriting import Builder, Ints, Number, OpView, Value, rewrite
from migrate.rewriting.broadcasting import aligned_operands
from migrate.rewriting.sizes import entries, minus
from migrate.rewriting.spans import dropped_axes, spans_of, without_dropped_axes


def _trips_onednn_slice(op: OpView) -> bool:
    x, starts, ends = op.input("input"), op.dynamic("starts"), op.dynamic("ends")
    if (x.kind, x.dtype) != ("tensor", "float32"):
        return False
    if len(dropped_axes(op)) == x.rank:
        return True
    if isinstance(starts, Value) or isinstance(ends, Value):
        return False
    return any(
        start < -x.shape[axis] or not range(x.shape[axis])[start:end]
        for axis, start, end in zip(op.attr("axes"), starts, ends)
        if isinstance(start, int) and isinstance(end, int) and x.shape[axis] > 0
    )


@rewrite(when=_trips_onednn_slice)
def slice_with_strides(b: Builder, input: Value) -> Value:
    axes, starts, ends, steps = map(list, zip(*spans_of(b)))
    return without_dropped_axes(b, b.strided_slice(input, starts, ends, steps, axes=axes))


def _infers_an_inner_section(op: OpView) -> bool:
    sections = op.dynamic("sections")
    is_listed = isinstance(sections, list) and isinstance(op.dynamic("axis"), int)
    return is_listed and op.input("x").dtype == "float32" and -1 in sections[:-1]


@rewrite(when=_infers_an_inner_section)
def split_with_every_size(b: Builder, x: Value, *, sections: Ints, axis: Number) -> list[Value]:
    sizes, rest = entries(b, sections), b.dim(x, int(axis))  # type: ignore[arg-type]
    for size in sizes:
        rest = rest if size == -1 else minus(b, rest, size)
    return b.split(x, [rest if size == -1 else size for size in sizes], axis, like=list(b.op.outputs()))


@rewrite(when=lambda op: op.input("x").dims == () and op.input("x").dtype == "float32", ignoring="start_axis stop_axis")
def scalar_to_vector(b: Builder, x: Value) -> Value:
    return b.reshape(x, [1])


def _broadcasts_dividend(op: OpView) -> bool:
    x, result = op.input("x"), op.output()
    is_smaller = x.rank < result.rank or any(size == 1 != full for size, full in zip(x.shape, result.shape))
    return x.dtype == "float32" and is_smaller and set(result.shape) != {1}


@rewrite(when=_broadcasts_dividend, ignoring="axis")
def broadcast_dividend_first(b: Builder) -> Value:
    x, y = aligned_operands(b)
    return b.divide(b.add(x, b.full_like(y, 0), like=b.op.output()), y)
