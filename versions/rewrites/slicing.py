"""Slices. Only from 3.0 do the bounds of a backward slice mean what they do in Python."""

from typing import Any

from migrate.release import Release
from migrate.rewriting import Blocked, Builder, Ints, OpView, Value, rewrite, stand_in, tensor
from migrate.rewriting.sizes import FAR, Size, as_tensor, if_equal, larger, minus, shape_of
from migrate.rewriting.spans import Span, dropped_axes, sliced, spans_of, steps_of, without_dropped_axes

from .scalars import as_one_element, is_declared_one_element


def known_steps(op: OpView) -> list[int | None]:
    """None for each that is computed at run time."""
    steps = steps_of(op)
    if isinstance(steps, Value):
        return op.constant(steps) or [None] * len(op.attr("axes"))
    return [(op.constant(step) or [None])[0] if isinstance(step, Value) else step for step in steps]


def may_go_backwards(op: OpView, by_more_than: int = 0) -> bool:
    return op.input("x").kind == "tensor" and any(step is None or step < -by_more_than for step in known_steps(op))


def if_backward(b: Builder, span: Span, then: Size, otherwise: Size) -> Size:
    if isinstance(span.step, int) or then == otherwise:
        return then if _is_backward(span) else otherwise
    return b.where(b.less_than(span.step, 0), as_tensor(b, then), as_tensor(b, otherwise))


def _is_backward(span: Span) -> bool:
    return isinstance(span.step, int) and span.step < 0


def in_python_terms(b: Builder, x: Value, span: Span, clamps_end: bool) -> Span:
    """An end of -1 meant "through the first element", and a start before the axis meant the first."""

    def clamped(bound: Size) -> Size:
        is_inside = isinstance(bound, int) and bound >= -1
        return bound if is_inside else larger(b, bound, minus(b, 0, b.dim(x, span.axis)))

    if isinstance(span.step, int) and span.step > 0:
        return span
    start, end = clamped(span.start), if_equal(b, span.end, -1, -FAR, clamped(span.end) if clamps_end else span.end)
    return span._replace(start=if_backward(b, span, start, span.start), end=if_backward(b, span, end, span.end))


def _forwards(b: Builder, x: Value, spans: list[Span], from_low_end: bool = False) -> Value:
    """Python's slice, in ops that every release computes alike: x[s:e:-k] is flip(x)[~s:~e:k]."""
    for span in spans:
        if isinstance(span.step, Value):
            x = b.gather(x, _visited(b, span, b.dim(x, span.axis), from_low_end), span.axis)
    backward = [span.axis for span in spans if _is_backward(span)]
    turn = _upwards if from_low_end else _mirrored
    ahead = [turn(b, span) if _is_backward(span) else span for span in spans if isinstance(span.step, int)]
    if backward and not from_low_end:
        x = b.flip(x, axis=backward)
    x = sliced(b, x, [span for span in ahead if span[1:] != (0, FAR, 1)])
    return without_dropped_axes(b, b.flip(x, axis=backward) if backward and from_low_end else x)


def _mirrored(b: Builder, span: Span) -> Span:
    def inverted(bound: Size) -> Size:
        return 0 if bound == FAR else FAR if bound == -FAR else minus(b, -1, bound)

    return Span(span.axis, inverted(span.start), inverted(span.end), minus(b, 0, span.step))


def _upwards(b: Builder, span: Span) -> Span:
    """The same range, walked from its low end."""

    def after(bound: Size) -> Size:
        return 0 if bound == -FAR else FAR if bound == FAR else if_equal(b, bound, -1, FAR, minus(b, bound, -1))

    return Span(span.axis, after(span.end), after(span.start), minus(b, 0, span.step))


def _visited(b: Builder, span: Span, size: Size, from_low_end: bool) -> Value:
    """The positions that a span picks, where its direction is known only at run time."""
    step = as_tensor(b, span.step)
    lowest = b.minimum(b.maximum(step, -1), 0)

    def position(bound: Value) -> Value:
        counted = b.where(b.less_than(bound, 0), b.add(bound, size), bound)
        return b.minimum(b.maximum(counted, lowest), b.add(lowest, size))

    start, end = position(as_tensor(b, span.start)), position(as_tensor(b, span.end))
    if from_low_end:
        spare = b.remainder(b.subtract(b.subtract(start, end), 1), b.maximum(step, b.subtract(0, step)))
        start = b.add(start, b.multiply(lowest, spare))
    return b.arange(start, end, step, dtype="int32")


def _empty_axes(op: OpView) -> list[int]:
    """Those of which a forward slice surely takes nothing. The declared result is no guide: it may have a false 0."""
    if len(op.op.operands) > 1 or op.op.operands[0].kind != "tensor" or min(op.attr("strides") or [1]) < 0:
        return []
    shape, bounds = op.op.operands[0].shape, zip(op.attr("axes"), op.attr("starts"), op.attr("ends"))
    return [
        axis
        for axis, start, end in bounds
        if axis not in dropped_axes(op) and shape[axis] > 0 and not range(shape[axis])[start:end]
    ]


@rewrite(when=_empty_axes)
def empty_slice_at_the_start(b: Builder, *, axes: list[int]) -> Value:
    empty = _empty_axes(b.op)
    bounds: dict[str, Any] = {
        name: [0 if axis in empty else bound for axis, bound in zip(axes, b.op.attr(name))]
        for name in ("starts", "ends")
    }
    return b.again(**bounds)


@rewrite(when=_empty_axes)
def refuse_empty_slice(b: Builder) -> Value:
    raise Blocked(f"it takes no elements, which {b.target.title} cannot do")


@rewrite(when=lambda op: may_go_backwards(op, by_more_than=1))
def stride_from_the_low_end(b: Builder, x: Value) -> Value:
    return _forwards(b, x, [in_python_terms(b, x, span, clamps_end=False) for span in spans_of(b)], from_low_end=True)


def _may_end_before_the_axis(op: OpView) -> bool:
    ends, shape = op.dynamic("ends"), op.input("x").shape
    if not may_go_backwards(op) or isinstance(ends, Value):
        return may_go_backwards(op)
    return any(isinstance(end, Value) or end < -max(1, shape[axis]) for axis, end in zip(op.attr("axes"), ends))


@rewrite(when=_may_end_before_the_axis)
def slice_through_the_first(b: Builder, x: Value) -> Value:
    return _forwards(b, x, [in_python_terms(b, x, span, clamps_end=False) for span in spans_of(b)])


@rewrite(when=may_go_backwards)
def slice_by_clamped_bounds(b: Builder, x: Value) -> Value:
    return _forwards(b, x, [in_python_terms(b, x, span, clamps_end=True) for span in spans_of(b)])


@rewrite(when=may_go_backwards)
def slice_of_flipped(b: Builder, x: Value) -> Value:
    return _forwards(b, x, spans_of(b))


def _drops_every_axis(op: OpView) -> bool:
    x = op.input("x" if "strided" in op.type else "input")
    return x.kind == "tensor" and len(dropped_axes(op)) == x.rank > 0


@rewrite(when=lambda op: _drops_every_axis(op) and is_declared_one_element(op), by_form=True, keeps_gradient=True)
def slice_keeps_one_axis(b: Builder, *, ends: Ints, decrease_axis: list[int]) -> Value:
    """An end of 0 means "to the end" only on an axis that is dropped."""
    if isinstance(ends, Value) or any(isinstance(end, Value) or end == 0 for end in ends):
        return as_one_element(b)
    return b.again(decrease_axis=decrease_axis[1:])


@rewrite(when=lambda op: op.target.release == Release(2, 5) and _drops_every_axis(op) and op.output().dims == ())
def slice_drops_the_last_axis(b: Builder) -> Value:
    return b.reshape(b.again(like=tensor(b.op.output().dtype, 1)), [])


@stand_in("crop", ignoring="shape")
def crop_to_reference(b: Builder, x: Value, y: Value | None, *, offsets: Ints) -> Value:
    """`crop_tensor` takes the size of the result as a shape, where `crop` also took a tensor of that size."""
    return b.crop(x, shape_of(b, y) if y else b.op.attr("shape"), offsets or [0] * x.rank, like=b.op.output())
