"""Compares two weights on disk, a piece at a time."""

from collections.abc import Iterator

from migrate.graph import DTYPE_SIZES, Record

_PIECE = 1 << 20


def weight_difference(old: Record, new: Record) -> str:
    """Empty where they are the same."""
    if (old.dtype, old.shape) != (new.dtype, new.shape):
        return f"{old.dtype}{list(old.shape)} -> {new.dtype}{list(new.shape)}"
    pieces = zip(_pieces(old, old.data_start, old.end), _pieces(new, new.data_start, new.end))
    measured = [_measure(a, b, old.dtype) for a, b in pieces if a != b]
    if not measured:
        headers = (b"".join(_pieces(record, record.start, record.data_start)) for record in (old, new))
        return "" if next(headers) == next(headers) else "its LoD or row ids differ"
    counts, gaps = zip(*measured)
    total = (old.end - old.data_start) // DTYPE_SIZES[old.dtype]
    return f"{sum(counts):,} of {total:,} values differ" + (f", by up to {max(gaps):.3g}" if max(gaps) else "")


def _pieces(record: Record, start: int, end: int) -> Iterator[bytes]:
    with record.file.open("rb") as file:
        file.seek(start)
        for position in range(start, end, _PIECE):
            yield file.read(min(_PIECE, end - position))


def _measure(a: bytes, b: bytes, dtype: str) -> tuple[int, float]:
    """How many elements differ, and the largest gap. That is 0 for a dtype which NumPy lacks."""
    import numpy as np  # only where weights do differ

    count = np.count_nonzero(np.frombuffer(a, f"V{DTYPE_SIZES[dtype]}") != np.frombuffer(b, f"V{DTYPE_SIZES[dtype]}"))
    if dtype not in np.sctypeDict:
        return int(count), 0.0
    with np.errstate(all="ignore"):
        gaps = np.abs(np.frombuffer(a, dtype).astype(complex) - np.frombuffer(b, dtype))
    return int(count), float(np.fmax.reduce(gaps, initial=0.0))
