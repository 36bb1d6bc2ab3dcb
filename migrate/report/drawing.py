"""Draws a few ops as an SVG graph, in rows from their inputs down to their outputs."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

from migrate.report.markup import Markup, tag
from migrate.report.record import Example, Node
from migrate.report.words import short_name

_LETTER, _LINE, _PADDING, _GAP, _RISE = 6.7, 15, 6, 14, 28
"""In pixels. The font is monospaced, so a text's width is known."""
_MOST_LINES, _LONGEST_LINE = 5, 34


@dataclass(eq=False)
class _Box:
    kind: str
    """`op`, `value`, or `bend` for the place where an edge crosses a row."""
    lines: list[str] = field(default_factory=list)
    sources: list[_Box] = field(default_factory=list)
    row: int = 0
    x: float = 0.0
    """Of its middle."""
    top: float = 0.0
    bottom: float = 0.0
    row_top: float = 0.0

    @property
    def shown(self) -> list[str]:
        lines = self.lines if len(self.lines) <= _MOST_LINES else self.lines[: _MOST_LINES - 1]
        cut = [line if len(line) <= _LONGEST_LINE else f"{line[: _LONGEST_LINE - 1]}…" for line in lines]
        return cut + [f"and {len(self.lines) - len(lines)} more"] * (lines != self.lines)

    @property
    def width(self) -> float:
        return max(map(len, self.shown)) * _LETTER + 4 * _PADDING if self.lines else 4

    @property
    def height(self) -> float:
        return len(self.shown) * _LINE + 2 * _PADDING


def draw(example: Example, nodes: list[Node]) -> Markup:
    rows = _in_rows(_boxes(example, nodes))
    width, height = _place(rows)
    boxes = [box for row in rows for box in row]
    edges = [_edge(source, box, position) for box in boxes for position, source in enumerate(box.sources)]
    size = {"width": f"{width:.0f}", "height": f"{height:.0f}", "viewBox": f"0 0 {width:.0f} {height:.0f}"}
    label = ", then ".join(short_name(node.op) for node in nodes)
    return tag("svg", *edges, *(_shape(box) for box in boxes if box.lines), role="img", aria_label=label, **size)


def _boxes(example: Example, nodes: list[Node]) -> list[_Box]:
    boxes: list[_Box] = []
    holders: dict[int, _Box] = {}
    for node in nodes:
        for number in node.inputs:
            if number not in holders:
                holders[number] = _Box("value", [example.values[number]])
                boxes.append(holders[number])
        boxes.append(_Box("op", [short_name(node.op), *node.attributes], [holders[number] for number in node.inputs]))
        holders |= dict.fromkeys(node.outputs, boxes[-1])
    results = (number for node in example.before for number in node.outputs if number in holders)
    return boxes + [_Box("value", [example.values[number]], [holders[number]]) for number in results]


def _in_rows(boxes: list[_Box]) -> list[list[_Box]]:
    """Each box lies as far down as its readers allow. An edge that skips rows gets a bend in each."""
    for box in reversed(boxes):
        for source in box.sources:
            source.row = min(source.row, box.row - 1)
    first = min(box.row for box in boxes)
    rows: list[list[_Box]] = [[] for _ in range(1 - first)]
    bends: dict[tuple[_Box, int], _Box] = {}
    for box in boxes:
        rows[box.row - first].append(box)
        for position, source in enumerate(box.sources):
            for row in range(source.row + 1, box.row):
                if (source, row) not in bends:
                    bends[source, row] = _Box("bend", sources=[box.sources[position]])
                    rows[row - first].append(bends[source, row])
                box.sources[position] = bends[source, row]
    for upper, lower in reversed(list(pairwise(rows))):
        # In the order of their readers and of those readers' operands, so that few edges cross.
        wanted = [source for box in lower for source in box.sources]
        upper.sort(key=lambda box: fmean([i for i, source in enumerate(wanted) if source is box] or [len(wanted)]))
    return rows


def _place(rows: list[list[_Box]]) -> tuple[float, float]:
    spans = [sum(box.width + _GAP for box in row) for row in rows]
    top = 2.0
    for row, span in zip(rows, spans):
        left, height = (max(spans) - span + _GAP) / 2, max(box.height for box in row)
        for box in row:
            margin = (height - box.height) / 2 if box.lines else 0
            box.x, box.top, box.bottom = left + box.width / 2, top + margin, top + height - margin
            box.row_top, left = top, left + box.width + _GAP
        top += height + _RISE
    return max(spans), top - _RISE + 2


def _edge(source: _Box, box: _Box, position: int) -> Markup:
    x = box.x + box.width * ((position + 1) / (len(box.sources) + 1) - 0.5)
    end = f"V{box.bottom:.0f}" if box.kind == "bend" else "m-3.5-5l3.5 5l3.5-5"
    curve = f"c0 {_RISE // 2} {x - source.x:.0f} {_RISE // 2 - 6} {x - source.x:.0f} {_RISE - 5}"
    return tag("path", d=f"M{source.x:.0f} {source.bottom:.0f}V{box.row_top - _RISE:.0f}{curve}V{box.top:.0f}{end}")


def _shape(box: _Box) -> Markup:
    frame = {"x": box.x - box.width / 2, "y": box.top, "width": box.width, "height": box.height}
    rect = tag("rect", rx="6" if box.kind == "op" else "13", **{name: f"{size:.0f}" for name, size in frame.items()})
    texts = [
        tag("text", line, x=f"{box.x:.0f}", y=f"{box.top + _PADDING + 11.5 + _LINE * i:.0f}")
        for i, line in enumerate(box.shown)
    ]
    return tag("g", tag("title", ", ".join(box.lines)), rect, *texts, class_=box.kind)
