"""Ops on the sequences into which a LoD divides a tensor's rows. The LoD itself stays on the host."""

from collections.abc import Iterable
from itertools import accumulate
from typing import Any

import numpy as np

from migrate.kernels import Array, DType, Ragged, kernel
from migrate.kernels.domains import Domain, Draw, indices


def from_lengths(data: Array, lengths: Iterable[int]) -> Ragged:
    return Ragged(data, (tuple(accumulate(lengths, initial=0)),))


def joined(xp: Any, sequences: list[Array]) -> Ragged:
    return from_lengths(xp.concatenate(sequences), map(len, sequences))


def split(x: Ragged) -> list[Array]:
    if not x.lod or x.lod[-1][-1] != len(x.data):
        raise ValueError(f"the LoD {x.lod} does not divide {len(x.data)} rows")
    return [x.data[start:end] for start, end in x.spans]


def as_many_sequences(draw: Draw, x: Array, count: int) -> Ragged:
    """The rows of `x`, cut at random into sequences that are not empty."""
    lengths = 1 + draw.rng.multinomial(max(len(x) - count, 0), np.full(count, 1 / count))
    return from_lengths(np.resize(x, (lengths.sum(), *x.shape[1:])), lengths.tolist())


def one_sequence_per_row(of: str) -> Domain:
    """As many sequences as another input has rows, if it is given."""

    def domain(draw: Draw) -> Any:
        if draw[of] is None:
            return draw.value
        x, count = draw.value, len(draw[of])
        # Sequences of one row each would hide their order.
        return as_many_sequences(draw, x if len(x) > count else np.concatenate([x, -x, x[::-1]]), count)

    return domain


def lengths_within(of: str, batch_axis: int = 0) -> Domain:
    """One length for each padded sequence of an input."""

    def domain(draw: Draw) -> Any:
        shape = draw[of].data.shape if isinstance(draw[of], Ragged) else draw[of].shape
        return draw.rng.integers(1, shape[1 - batch_axis] + 1, (shape[batch_axis], *draw.shape[1:]))

    return domain


def _equally_many(draw: Draw) -> list[Ragged]:
    return [as_many_sequences(draw, part.data, 3) for part in draw["x"]]


_POOLS = {
    "SUM": lambda rows: rows.sum(0),
    "AVERAGE": lambda rows: rows.mean(0),
    "SQRT": lambda rows: rows.sum(0) / len(rows) ** 0.5,
    "MAX": lambda rows: rows.max(0),
    "FIRST": lambda rows: rows[0],
    "LAST": lambda rows: rows[-1],
}


@kernel("sequence_pool", "pd_op.sequence_pool")
def sequence_pool(xp: Any, x: Ragged, pooltype: str, pad_value: float) -> Ragged:
    if len(x.data) < len(x.spans):
        raise ValueError("there are fewer rows than sequences")
    padding = xp.full(x.data.shape[1:], pad_value, x.data.dtype)
    return Ragged(xp.stack([_POOLS[pooltype](rows) if len(rows) else padding for rows in split(x)]), x.lod[:-1])


@kernel("fusion_seqpool_concat", "pd_op.fusion_seqpool_concat", domain={"x": _equally_many})
def fusion_seqpool_concat(xp: Any, x: list[Ragged], pooltype: str, axis: int) -> Ragged:
    pooled = xp.concatenate([sequence_pool(xp, part, pooltype, 0).data for part in x], axis)
    return from_lengths(pooled, [1] * len(pooled))


@kernel("fused_embedding_seq_pool", domain={"ids": indices(lambda draw: len(draw["w"]))})
def fused_embedding_seq_pool(xp: Any, w: Array, ids: Ragged, combiner: str, padding_idx: int) -> Ragged:
    found = w[ids.data] * (ids.data != padding_idx)[..., None]
    return sequence_pool(xp, Ragged(found.reshape(len(found), -1), ids.lod), combiner.upper(), 0)


@kernel("sequence_softmax", "pd_op.sequence_softmax")
def sequence_softmax(xp: Any, x: Ragged) -> Ragged:
    if x.data.size != len(x.data):
        raise ValueError("each row must hold one number")
    powers = [xp.exp(rows - rows.max()) for rows in split(x) if len(rows)]
    return Ragged(xp.concatenate([rows / rows.sum() for rows in powers]), x.lod)


def _fitting_lod(draw: Draw) -> Ragged:
    """Y gives its own LoD if it has one, and otherwise holds offsets."""
    rows = len(draw["x"].data)
    if draw["y"].lod or draw.value.dtype != np.int32:
        return as_many_sequences(draw, np.resize(draw.value, (rows, *draw.shape[1:])), min(rows, 2))
    return Ragged(np.array([0, rows // 2, rows]))


def _rows_of_target(draw: Draw) -> Any:
    rows = len(draw.value) if draw["y"] or not draw["target_lod"] else draw["target_lod"][-1]
    return np.resize(draw.value, (rows, *draw.shape[1:]))


@kernel("lod_reset", "pd_op.lod_reset", domain={"x": _rows_of_target, "y": _fitting_lod})
def lod_reset(xp: Any, x: Ragged | None, y: Ragged | None, target_lod: list[int], append: bool) -> Ragged:
    assert x
    if y and y.lod:
        lod = y.lod
    elif y and y.data.dtype != xp.int32:
        raise ValueError("Y has no LoD, and does not hold int32 offsets either")
    else:
        lod = (*(x.lod if append else ()), tuple(y.data.ravel().tolist() if y else target_lod))
    if lod[-1][0] != 0 or lod[-1][-1] != len(x.data) or sorted(lod[-1]) != list(lod[-1]):
        raise ValueError(f"the LoD {lod} does not divide {len(x.data)} rows")
    return Ragged(x.data, lod)


def _one_entry_per_repeat(draw: Draw) -> Ragged:
    count = len(draw["y"].lod[draw["ref_level"]]) - 1
    if draw["x"].lod:
        return as_many_sequences(draw, draw.value, count)
    return Ragged(np.resize(draw.value, (count, *draw.shape[1:])))


@kernel("sequence_expand", "pd_op.sequence_expand", domain={"x": _one_entry_per_repeat})
def sequence_expand(xp: Any, x: Ragged | None, y: Ragged, ref_level: int) -> Ragged:
    assert x
    entries, offsets = split(x) if x.lod else list(x.data[:, None]), y.lod[ref_level]
    spans = zip(entries, offsets[:-1], offsets[1:], strict=True)
    repeated = [entry for entry, start, end in spans for _ in range(end - start)]
    data = xp.concatenate([x.data[:0], *repeated])
    return from_lengths(data, map(len, repeated)) if x.lod else Ragged(data)


@kernel("sequence_expand_as", domain={"y": one_sequence_per_row("x")})
def sequence_expand_as(xp: Any, x: Array, y: Ragged) -> Ragged:
    return joined(xp, [xp.repeat(row[None], len(rows), 0) for row, rows in zip(x, split(y), strict=True)])


@kernel("sequence_concat", domain={"x": _equally_many})
def sequence_concat(xp: Any, x: list[Ragged]) -> Ragged:
    return joined(xp, [xp.concatenate(parts) for parts in zip(*map(split, x), strict=True)])


@kernel("sequence_reverse")
def sequence_reverse(xp: Any, x: Ragged) -> Ragged:
    return joined(xp, [rows[::-1] for rows in split(x)])


def _whole_new_rows(draw: Draw) -> Ragged:
    factor, x = draw["new_dim"], draw["x"]
    return from_lengths(np.repeat(x.data, factor, 0), (factor * (end - start) for start, end in x.spans))


@kernel("sequence_reshape", domain={"x": _whole_new_rows})
def sequence_reshape(xp: Any, x: Ragged, new_dim: int) -> Ragged:
    return joined(xp, [rows.reshape(rows.size // new_dim, new_dim) for rows in split(x)])


def _lengths(draw: Draw) -> Any:
    return np.diff(draw["x"].lod[-1])[:, None]


_SLICES: dict[str, Domain] = {
    "x": one_sequence_per_row("offset"),
    "offset": lambda draw: draw.rng.integers(0, _lengths(draw)),
    "length": lambda draw: draw.rng.integers(1, _lengths(draw) - draw["offset"] + 1),
}


@kernel("sequence_slice", domain=_SLICES)
def sequence_slice(xp: Any, x: Ragged, offset: Array, length: Array) -> Ragged:
    bounds = zip(split(x), offset.ravel().tolist(), length.ravel().tolist(), strict=True)
    return joined(xp, [rows[start : start + count] for rows, start, count in bounds])


def _no_longer_than_padded(draw: Draw) -> Ragged:
    limit = draw["padded_length"]
    return joined(np, [rows if limit == -1 else rows[:limit] for rows in split(draw["x"])])


@kernel("sequence_pad", domain={"x": _no_longer_than_padded})
def sequence_pad(xp: Any, x: Ragged, pad_value: Array, padded_length: int) -> tuple[Ragged, Ragged]:
    sequences = split(x)
    lengths = list(map(len, sequences))
    out = xp.empty(
        (len(lengths), max(lengths) if padded_length == -1 else padded_length, *x.data.shape[1:]), x.data.dtype
    )
    out[...] = pad_value
    for number, rows in enumerate(sequences):
        out[number, : len(rows)] = rows
    return Ragged(out), Ragged(xp.asarray(lengths, "int64"))


@kernel("sequence_unpad", domain={"length": lengths_within("x")})
def sequence_unpad(xp: Any, x: Array, length: Array) -> Ragged:
    steps = x if x.ndim > 2 else x[..., None]
    return joined(xp, [rows[:count] for rows, count in zip(steps, length.ravel().tolist(), strict=True)])


@kernel("sequence_enumerate")
def sequence_enumerate(xp: Any, x: Ragged, win_size: int, pad_value: int) -> Ragged:
    def windows(ids: Array) -> Array:
        filled = xp.concatenate([ids.ravel(), xp.full(win_size, pad_value, ids.dtype)])
        return xp.stack([filled[shift : shift + len(ids)] for shift in range(win_size)], 1)

    return joined(xp, list(map(windows, split(x))))


def _some_tokens(draw: Draw) -> Any:
    tokens = draw.rng.choice(draw["tokens"] or [0], draw.shape)
    return np.where(draw.uniform(0, 1) < 0.4, tokens, draw.value)


@kernel("sequence_erase", domain={"x": _some_tokens})
def sequence_erase(xp: Any, x: Ragged, tokens: list[int]) -> Ragged:
    kept = joined(xp, [ids[~xp.isin(ids, xp.asarray(tokens, ids.dtype))][:, None] for ids in split(x)])
    return Ragged(kept.data, x.lod[:-1] + kept.lod)


_SCATTERED: dict[str, Domain] = {
    "ids": lambda draw: as_many_sequences(draw, draw.integers(0, draw["x"].shape[1]), len(draw["x"])),
    "updates": lambda draw: Ragged(np.resize(draw.value, draw["ids"].data.shape), draw["ids"].lod),
}


@kernel("sequence_scatter", domain=_SCATTERED)
def sequence_scatter(xp: Any, x: Array, ids: Ragged, updates: Array) -> Ragged:
    spans, hits = ids.spans, ids.data.reshape(-1, 1) == xp.arange(x.shape[1])
    sums = [(hits[start:end] * updates[start:end].reshape(-1, 1)).sum(0) for start, end in spans]
    return Ragged(x + xp.stack(sums))


@kernel(
    "sequence_mask(max_len=MaxLenTensor|maxlen)",
    "pd_op.sequence_mask",
    domain={"x": lambda draw: draw.integers(0, 6)},
)
def sequence_mask(xp: Any, x: Array, max_len: int, out_dtype: DType) -> Ragged:
    return Ragged((xp.arange(int(x.max().item()) if max_len < 0 else max_len) < x[..., None]).astype(out_dtype))
