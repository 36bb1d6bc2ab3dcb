"""The sequence ops that Paddle 3 removed. Each works out which row goes where, and gathers."""

import math
from functools import reduce
from itertools import accumulate

from migrate.errors import Blocked
from migrate.rewriting import Builder, Value, stand_in, tensor

from .lod import Sequences, count_up_to, offsets_of, with_lod_of, with_offsets


@stand_in("sequence_reverse")
def reverse_by_gather(b: Builder, x: Value) -> Value:
    """The rows of each sequence are gathered last to first."""
    sequences = Sequences(b, x)
    last = b.subtract(b.add(sequences.starts, sequences.lengths), 1)
    return sequences.given_to(b.gather(x, b.subtract(sequences.per_row(last), sequences.positions), 0))


@stand_in("sequence_expand_as")
def expand_as_by_expand(b: Builder, x: Value, y: Value) -> Value:
    """Each row is repeated for every row of its sequence."""
    sequences = Sequences(b, y)
    return sequences.given_to(sequences.per_row(x))


@stand_in("sequence_concat")
def concat_by_gather(b: Builder, x: list[Value]) -> Value:
    """The inputs are joined end to end, and their rows gathered sequence by sequence."""
    parts = [Sequences(b, part) for part in x]
    firsts = accumulate([part.rows for part in parts[:-1]], b.add)
    starts = [parts[0].starts, *(b.add(part.starts, first) for part, first in zip(parts[1:], firsts))]
    lengths = b.stack([part.lengths for part in parts], axis=1)
    joined = _pieces(b, b.concat(x, 0), b.reshape(b.stack(starts, axis=1), [-1]), lengths)
    return with_offsets(b, joined, reduce(b.add, [part.offsets for part in parts]))


@stand_in("sequence_slice")
def slice_by_gather(b: Builder, x: Value, offset: Value, length: Value) -> Value:
    """The chosen rows of each sequence are gathered."""
    return _pieces(b, x, b.add(Sequences(b, x).starts, b.cast(b.reshape(offset, [-1]), "int32")), length)


@stand_in("sequence_unpad")
def unpad_by_gather(b: Builder, x: Value, length: Value) -> Value:
    """The rows within each sequence's length are gathered."""
    return unpadded(b, x if x.rank > 2 else b.unsqueeze(x, [2]), Sequences.of_lengths(b, length))


@stand_in("sequence_pad")
def pad_by_gather(b: Builder, x: Value, pad_value: Value, *, padded_length: int) -> tuple[Value, Value]:
    """The padding is appended as one more row, and each step of the result is gathered."""
    sequences = Sequences(b, x)
    is_scalar = math.prod(pad_value.shape) == 1
    row = b.reshape(pad_value, [1] * x.rank if is_scalar else [1, *x.shape[1:]])
    steps = sequences.longest if padded_length == -1 else padded_length
    b.redeclare(b.op.output("Length"), dtype="int64", dims=[-1])
    return padded(b, x, sequences, steps, row), b.cast(sequences.lengths, "int64")


@stand_in("sequence_reshape")
def reshape_with_offsets(b: Builder, x: Value, *, new_dim: int) -> Value:
    """The tensor is reshaped, and the offsets of its sequences scaled to match."""
    offsets = b.floor_divide(b.multiply(Sequences(b, x).offsets, b.dim(x, 1)), new_dim)
    return with_offsets(b, b.reshape(x, [-1, new_dim]), offsets)


@stand_in("sequence_enumerate")
def enumerate_by_gather(b: Builder, x: Value, *, win_size: int, pad_value: int) -> Value:
    """Each window is gathered, with the padding appended as one more row."""
    sequences = Sequences(b, x)
    remaining = b.subtract(sequences.per_row(sequences.lengths), sequences.positions)
    padding = b.full([1], pad_value, x.dtype)
    rows = count_up_to(b, sequences.rows)
    return sequences.given_to(windows(b, b.reshape(x, [-1]), rows, remaining, win_size, padding))


@stand_in("sequence_erase")
def erase_by_gather(b: Builder, x: Value, *, tokens: list[int]) -> Value:
    """The rows that hold none of the tokens are gathered, and the offsets counted anew."""
    if x.lod_level > 1:
        raise Blocked("its input has nested sequences, and only one level of LoD can be put back")
    column = b.reshape(x, [-1, 1])
    if not tokens:
        return with_lod_of(b, column, x)
    matches = b.cast(b.equal(column, b.constant(tokens, x.dtype, [1, len(tokens)])), "float32")
    is_kept = b.subtract(1.0, b.max(matches, axis=[1], keepdim=False))
    kept_before = offsets_of(b, b.cast(is_kept, "int32"))
    kept = b.gather(column, b.reshape(b.nonzero(b.cast(is_kept, "bool")), [-1]), 0)
    return with_offsets(b, kept, b.gather(kept_before, Sequences(b, x).offsets, 0))


@stand_in("sequence_scatter")
def scatter_by_index_pairs(b: Builder, x: Value, ids: Value, updates: Value) -> Value:
    """Each update is added at its sequence's row and its own column."""
    pairs = b.stack([Sequences(b, ids).ids, b.cast(b.reshape(ids, [-1]), "int32")], axis=1)
    return b.scatter_nd_add(x, pairs, b.reshape(updates, [-1]))


@stand_in("fused_embedding_seq_pool", when=lambda op: op.attr("combiner") == "sum")
def embedding_then_pool(b: Builder, w: Value, ids: Value, *, padding_idx: int) -> Value:
    """The embeddings are looked up, and then summed over each sequence."""
    width = math.prod(ids.shape[1:]) * w.shape[1]
    found = b.embedding(ids, w, padding_idx=padding_idx, sparse=False, like=tensor(w.dtype, *ids.shape, w.shape[1]))
    return Sequences(b, ids).sums(b.reshape(found, [-1, width]))


def padded(b: Builder, x: Value, sequences: Sequences, steps: int | Value, padding: Value) -> Value:
    """The rows of `x` as [sequence, step, ...]. `padding` broadcasts to one row."""
    row = b.expand(padding, [1, *(b.dim(x, axis) for axis in range(1, x.rank))])
    return windows(b, x, sequences.starts, sequences.lengths, steps, row)


def unpadded(b: Builder, x: Value, sequences: Sequences) -> Value:
    """The rows of the sequences, from [sequence, step, ...]."""
    return sequences.given_to(b.gather_nd(x, b.stack([sequences.ids, sequences.positions], axis=1)))


def windows(b: Builder, x: Value, starts: Value, lengths: Value, width: int | Value, padding: Value) -> Value:
    """For each start, that many rows of `x` from there on, filled up to `width` with the row `padding`."""
    steps = b.reshape(count_up_to(b, width), [1, -1, 1])
    is_inside = b.cast(b.less_than(steps, b.reshape(lengths, [-1, 1, 1])), "int32")
    rows = b.multiply(b.add(b.reshape(b.add(starts, 1), [-1, 1, 1]), steps), is_inside)
    return b.gather_nd(b.concat([padding, x], 0), rows)


def _pieces(b: Builder, x: Value, starts: Value, lengths: Value) -> Value:
    """Runs of rows of `x`, end to end, each as a sequence."""
    pieces = Sequences.of_lengths(b, lengths)
    return pieces.given_to(b.gather(x, b.add(pieces.per_row(starts), pieces.positions), 0))
