"""Paddle 1's DynamicRNN, which sorts a batch's sequences by length and drops each from the batch as it ends.

Its rank table becomes a tensor with three rows, and a column for each sequence, longest first.
"""

from migrate.rewriting import Blocked, Builder, Value, arrays, stand_in, tensor
from migrate.rewriting.control_flow import assign_to

from .lod import Sequences, count_up_to, with_offsets

_NUMBERS, _LENGTHS, _STARTS = range(3)


@stand_in("lod_rank_table")
def rank_table_as_tensor(b: Builder, x: Value, level: int) -> Value:
    """An ordinary tensor holds the order of the sequences, their lengths and where they start."""
    if level or x.lod_level > 1:
        raise Blocked("it steps through sequences of sequences, which is not rewritten", "Convert to 2.6.")
    sequences, table = Sequences(b, x), b.op.output()
    lengths, starts, numbers, count = (
        b.cast(value, "int64")
        for value in (sequences.lengths, sequences.starts, count_up_to(b, sequences.count), b.shape(sequences.lengths))
    )
    # No two keys are equal, so sequences of one length keep their order whichever way the target sorts.
    _, order = b.argsort(b.subtract(numbers, b.multiply(lengths, count)), axis=0)
    b.redeclare(table, dtype="int64", dims=(3, -1))
    table.kind = "tensor"
    return b.stack([order, b.gather(lengths, order, 0), b.gather(starts, order, 0)], 0)


@stand_in("max_sequence_len")
def max_sequence_len_from_table(b: Builder, rank_table: Value) -> Value:
    """The longest sequence comes first in the table."""
    return _longest(b, rank_table)


@stand_in("lod_tensor_to_array")
def steps_by_loop(b: Builder, x: Value, rank_table: Value) -> Value:
    """A loop gathers, for each step, one row from every sequence that has not ended."""
    starts = _row(b, rank_table, _STARTS)

    def rows(step: Value) -> Value:
        return b.gather(x, b.add(_first(b, starts, _still_going(b, rank_table, step)), step), 0)

    return assign_to(b, b.op.output(), arrays.array_of(b, _longest(b, rank_table), rows, b.op.output()))


@stand_in("array_to_lod_tensor")
def sequences_from_steps(b: Builder, x: Value, rank_table: Value) -> Value:
    """The steps are padded to one size and stacked, and their rows gathered in the order of the sequences."""
    starts, lengths, like = _row(b, rank_table, _STARTS), _row(b, rank_table, _LENGTHS), b.op.output().copy(lod_level=0)
    ranks, longest = count_up_to(b, b.shape(starts)), _longest(b, rank_table)

    def padded(step: Value) -> Value:
        last = b.scale(_still_going(b, rank_table, step), 1.0, bias=-1.0)
        return b.gather(arrays.item(b, x, step), b.minimum(ranks, last), 0, like=like)

    grid = arrays.stacked(b, arrays.array_of(b, longest, padded, like), tensor(like.dtype, -1, *like.shape))
    steps = b.reshape(arrays.positions(b, x), [-1, 1])
    cells = b.nonzero(b.less_than(steps, b.unsqueeze(lengths, [0])))
    homes = b.gather_nd(b.add(steps, b.unsqueeze(starts, [0])), cells)
    rows = b.gather_nd(grid, b.gather(cells, b.argsort(homes, axis=0)[1], 0))
    return with_offsets(b, rows, b.concat([b.cast(b.argsort(starts, axis=0)[0], "int32"), b.shape(homes)], 0))


@stand_in("shrink_rnn_memory")
def shrink_as_slice(b: Builder, x: Value, rank_table: Value, i: Value) -> Value:
    """A slice keeps the memory of the sequences that have not ended."""
    count = _still_going(b, rank_table, i)
    if not x.lod_level:
        return _first(b, x, count)
    offsets = Sequences(b, x).offsets
    return with_offsets(b, _first(b, x, b.gather(offsets, count, 0)), _first(b, offsets, b.scale(count, 1.0, bias=1.0)))


@stand_in("reorder_lod_tensor_by_rank")
def reorder_as_gather(b: Builder, x: Value, rank_table: Value) -> Value:
    """The rows, or the sequences, are gathered in the order of the table."""
    order = _row(b, rank_table, _NUMBERS)
    if not x.lod_level:
        return b.gather(x, order, 0)
    old = Sequences(b, x)
    new = Sequences.of_lengths(b, b.gather(old.lengths, order, 0))
    return new.given_to(b.gather(x, b.add(new.per_row(b.gather(old.starts, order, 0)), new.positions), 0))


def _row(b: Builder, table: Value, row: int) -> Value:
    return b.slice(table, [row], [row + 1], axes=[0], decrease_axis=[0], like=tensor("int64", -1))


def _longest(b: Builder, table: Value) -> Value:
    return b.slice(_row(b, table, _LENGTHS), [0], [1], axes=[0], like=tensor("int64", 1))


def _still_going(b: Builder, table: Value, step: Value) -> Value:
    is_longer = b.cast(b.greater_than(_row(b, table, _LENGTHS), step), "int64")
    return b.cast(b.sum(is_longer, axis=[0], keepdim=True), "int32")


def _first(b: Builder, x: Value, count: Value) -> Value:
    return b.slice(x, [0], [count], axes=[0])
