"""Copies and compares pieces of files in constant memory."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from migrate.errors import ReadError

_CHUNK = 1 << 18  # stays in the processor's cache between the read and the write


class Span(NamedTuple):
    file: Path
    start: int
    end: int


def merged(spans: Iterable[Span]) -> list[Span]:
    """The same bytes, with neighbours joined."""
    joined: list[Span] = []
    for span in spans:
        if joined and joined[-1].end == span.start and joined[-1].file == span.file:
            joined[-1] = joined[-1]._replace(end=span.end)
        else:
            joined.append(span)
    return joined


def copy_spans(spans: Iterable[Span], destination: BinaryIO) -> None:
    for chunk in _chunks(spans):
        destination.write(chunk)


def holds_spans(path: Path, spans: list[Span]) -> bool:
    size = path.stat().st_size
    if size != sum(span.end - span.start for span in spans):
        return False
    if len(spans) == 1 and path.samefile(spans[0].file):
        return True
    with path.open("rb") as file:
        return all(file.read(len(chunk)) == chunk for chunk in _chunks(spans))


def _chunks(spans: Iterable[Span]) -> Iterator[bytes]:
    for span in spans:
        with span.file.open("rb", buffering=0) as source:
            source.seek(span.start)
            left = span.end - span.start
            while left:
                chunk = source.read(min(left, _CHUNK))
                if not chunk:
                    raise ReadError(f"{span.file}: it became shorter while it was being copied")
                left -= len(chunk)
                yield chunk
