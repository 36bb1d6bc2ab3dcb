"""Slices. Only from 3.0 do the bounds of a backward slice mean what they do in Python."""

from .scalars import as_one_element, is_declared_one_element

from migrate.release import Release
from migrate.rewriting import Builder, Ints, OpView, Value, rewrite, stand_in, tensor
from migrate.rewriting.sizes import FAR, Size, if_equal, larger, minus, shape_of
from migrate.rewriting.spans import Span, dropped_axes, sliced, spans_of, steps_of, without_dropped_axes


def known_steps(op: OpView) -> list[int | None]:
    steps = steps_of(op)
    if isinstance(steps, Value):
        return op.constant(steps) or [None]
    return [(op.constant(step) or [None])[0] if isinstance(step, Value) else step for step in steps]


def goes_backwards(op: OpView) -> bool:
    """A step that is computed at run time is taken to be positive."""
    return op.input("x").kind == "tensor" and any(step is not None and step < 0 for step in known_steps(op))


def is_backward(span: Span) -> bool:
    return isinstance(span.step, int) and span.step < 0


def _clamped(b: Builder, bound: Size, x: Value, axis: int) -> Size:
    """A bound before the start of the axis is moved to the start."""
    return bound if isinstance(bound, int) and bound >= -1 else larger(b, bound, minus(b, 0, b.dim(x, axis)))


def in_python_terms(b: Builder, x: Value, span: Span, clamps_end: bool) -> Span:
    """An end of -1 meant "through the first element"."""
    if not is_backward(span):
        return span
    end = _clamped(b, span.end, x, span.axis) if clamps_end else span.end
    return span._replace(start=_clamped(b, span.start, x, span.axis), end=if_equal(b, span.end, -1, -FAR, end))


def _forwards(b: Builder, x: Value, spans: list[Span]) -> Value:
    """Python's x[s:e:-k] as flip(x)[~s:~e:k], which every release computes alike."""
    flipped = b.flip(x, axis=[span.axis for span in spans if is_backward(span)])
    mirrored = [
        Span(s.axis, _mirrored(b, s.start), _mirrored(b, s.end), minus(b, 0, s.step)) if is_backward(s) else s
        for s in spans
    ]
    return sliced(b, flipped, [span for span in mirrored if span[1:] != (0, FAR, 1)])


def _mirrored(b: Builder, bound: Size) -> Size:
    if bound in (FAR, -FAR):
        return 0 if bound == FAR else FAR
    return minus(b, -1, bound)


def _skips_backwards(op: OpView) -> bool:
    return goes_backwards(op) and any(step is not None and step < -1 for step in known_steps(op))


@rewrite(when=_skips_backwards)
def stride_from_the_low_end(b: Builder, x: Value) -> Value:
    """It strode upwards through the range, and reversed the result."""
    spans = [in_python_terms(b, x, span, clamps_end=False) for span in spans_of(b)]
    upwards = [
        Span(s.axis, _after(b, s.end, 0), _after(b, s.start, FAR), minus(b, 0, s.step)) if is_backward(s) else s
        for s in spans
    ]
    return without_dropped_axes(b, b.flip(sliced(b, x, upwards), axis=[s.axis for s in spans if is_backward(s)]))


def _after(b: Builder, bound: Size, at_minus_one: int) -> Size:
    if bound in (FAR, -FAR):
        return 0 if bound == -FAR else FAR
    return if_equal(b, bound, -1, at_minus_one, minus(b, bound, -1))


def _may_end_before_the_axis(op: OpView) -> bool:
    ends = op.dynamic("ends")
    if not goes_backwards(op) or isinstance(ends, Value):
        return goes_backwards(op)
    bounds = zip(op.attr("axes"), ends, known_steps(op))
    return any(
        isinstance(end, Value) or end < -max(1, op.input("x").shape[axis])
        for axis, end, step in bounds
        if (step or 0) < 0
    )


@rewrite(when=_may_end_before_the_axis)
def slice_through_the_first(b: Builder, x: Value) -> Value:
    spans = [in_python_terms(b, x, span, clamps_end=False) for span in spans_of(b)]
    return without_dropped_axes(b, _forwards(b, x, spans))


@rewrite(when=goes_backwards)
def slice_by_clamped_bounds(b: Builder, x: Value) -> Value:
    spans = [in_python_terms(b, x, span, clamps_end=True) for span in spans_of(b)]
    return without_dropped_axes(b, _forwards(b, x, spans))


@rewrite(when=goes_backwards)
def slice_of_flipped(b: Builder, x: Value) -> Value:
    return without_dropped_axes(b, _forwards(b, x, spans_of(b)))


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
