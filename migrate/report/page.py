"""Lines for a terminal. Text and style are kept apart, so nothing in a name is ever read as markup."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from migrate.report.words import printable


class Span(NamedTuple):
    text: str
    style: str = ""
    """A style as rich spells it."""


class Page:
    def __init__(self, width: int = 80) -> None:
        self.width = width
        self.lines: list[list[Span]] = []

    def __str__(self) -> str:
        return "".join("".join(span.text for span in line).rstrip() + "\n" for line in self.lines)

    def line(self, *spans: str | Span) -> None:
        styled = (Span(span) if isinstance(span, str) else span for span in spans)
        self.lines.append([Span(printable(text), style) for text, style in styled])

    def gap(self) -> None:
        if self.lines and self.lines[-1]:
            self.line()

    def heading(self, text: str) -> None:
        self.gap()
        self.line(Span(text, "bold"))

    def ends(self, left: Span, right: Span, indent: int = 0) -> None:
        """One text at each margin, on two lines if they would meet."""
        room = self.width - indent - len(printable(left.text)) - len(printable(right.text))
        if room < 2:
            self.line(" " * indent, left)
            self.line(" " * (self.width - len(right.text)), right)
        else:
            self.line(" " * indent, left, " " * room, right)

    def paragraph(self, text: str, indent: int = 0, style: str = "", most: int | None = None, label: str = "") -> None:
        """Wrapped between words, and cut short after `most` lines. `label` stands in the first line's margin."""
        rows = _filled(printable(text).split(" "), " ", self.width - indent)
        lines = [" ".join(row) for row in rows[:most]]
        if len(lines) < len(rows):
            lines[-1] = lines[-1][: self.width - indent - 4].rsplit(" ", 1)[0] + " ..."
        self._indented(lines, indent, style, label)

    def items(
        self, items: Sequence[str], indent: int, style: str = "", most: int | None = None, label: str = ""
    ) -> None:
        """Separated by commas and wrapped between items. Those past `most` lines are counted."""
        room = self.width - indent - 1
        rows = _filled(map(printable, items), ", ", room)[:most]
        if sum(map(len, rows)) < len(items):
            while len(rows[-1]) > 1 and len(", ".join(rows[-1])) + len(f", and {len(items):,} more") > room:
                rows[-1].pop()
            rows[-1].append(f"and {len(items) - sum(map(len, rows)):,} more")
        text = [", ".join(row) + ("" if row is rows[-1] else ",") for row in rows]
        lines = [" ".join(words) for line in text for words in _filled(line.split(" "), " ", room + 1)]
        self._indented(lines, indent, style, label)

    def _indented(self, lines: list[str], indent: int, style: str, label: str) -> None:
        for line in lines:
            self.line(Span(label.ljust(indent), "bold" if label else ""), Span(line, style))
            label = ""


def _filled(parts: Iterable[str], separator: str, width: int) -> list[list[str]]:
    """As many parts in each row as fit. A longer one, such as a path, is never broken."""
    rows: list[list[str]] = []
    used = 0
    for part in parts:
        if rows and (used := used + len(separator) + len(part)) <= width:
            rows[-1].append(part)
        else:
            rows.append([part])
            used = len(part)
    return rows
