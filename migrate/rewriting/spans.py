"""The bounds of `slice`, `strided_slice` and `set_value`, read axis by axis and emitted again."""

from typing import NamedTuple

from migrate.rewriting import Builder, Ints, OpView, Value
from migrate.rewriting.sizes import FAR, Size, entries, if_equal


class Span(NamedTuple):
    axis: int
    start: Size
    end: Size
    step: Size


def steps_of(op: OpView) -> Ints:
    return op.dynamic("steps") or op.dynamic("strides") or [1] * len(op.attr("axes"))


def dropped_axes(op: OpView) -> list[int]:
    return op.attr("decrease_axis") or op.attr("decrease_axes") or []


def spans_of(b: Builder) -> list[Span]:
    """The op's bounds, axis by axis. An index of -1, which arrives as -1 to 0, is made to reach the end."""
    op = b.op
    lists = [entries(b, bounds) for bounds in (op.dynamic("starts"), op.dynamic("ends"), steps_of(op))]
    spans = [Span(*bounds) for bounds in zip(op.attr("axes"), *lists)]
    dropped = dropped_axes(op)
    return [s._replace(end=if_equal(b, s.end, 0, FAR, s.end)) if s.axis in dropped else s for s in spans]


def sliced(b: Builder, x: Value, spans: list[Span]) -> Value:
    if not spans:
        return x
    axes, starts, ends, steps = map(list, zip(*spans))
    if all(step == 1 for step in steps):
        return b.slice(x, starts, ends, axes=axes)
    return b.strided_slice(x, starts, ends, steps, axes=axes)


def without_dropped_axes(b: Builder, x: Value) -> Value:
    dropped = dropped_axes(b.op)
    if len(dropped) == x.rank and b.op.output().rank:
        dropped = dropped[1:]
    return b.squeeze(x, dropped) if dropped else x
