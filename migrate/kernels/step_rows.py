"""How Paddle 1 deals the rows of a batch to the steps of a DynamicRNN and the branches of an IfElse.

A rank table is held as one row for each sequence, longest first: its number and its length.
"""

from itertools import accumulate
from typing import Any

from migrate.kernels import Array, NoKernel, Ragged, kernel
from migrate.kernels.arguments import dense


@kernel("lod_rank_table")
def lod_rank_table(xp: Any, x: Ragged, level: int) -> Ragged:
    if level or len(x.lod) > 1:
        raise NoKernel("the kernel for lod_rank_table does not cover nested sequences")
    lengths = [end - start for start, end in x.spans]
    return Ragged(xp.asarray(sorted(enumerate(lengths), key=lambda entry: -entry[1]), "int64"))


@kernel("max_sequence_len")
def max_sequence_len(xp: Any, rank_table: Array) -> Array:
    return rank_table[0, 1:]


@kernel("lod_tensor_to_array")
def lod_tensor_to_array(xp: Any, x: Ragged, rank_table: Array) -> list[Any]:
    table, starts = rank_table.tolist(), x.lod[0]
    steps = ([starts[number] + step for number, length in table if step < length] for step in range(table[0][1]))
    return [x.data[xp.asarray(rows)] for rows in steps]


@kernel("array_to_lod_tensor")
def array_to_lod_tensor(xp: Any, x: Array, rank_table: Array) -> Ragged:
    in_order = sorted((number, rank, length) for rank, (number, length) in enumerate(rank_table.tolist()))
    rows = [dense(x[step])[rank] for _, rank, length in in_order for step in range(length)]
    return Ragged(xp.stack(rows), ((0, *accumulate(length for _, _, length in in_order)),))


@kernel("shrink_rnn_memory")
def shrink_rnn_memory(xp: Any, x: Ragged, rank_table: Array, i: int) -> Ragged:
    count = sum(length > i for _, length in rank_table.tolist())
    if not x.lod:
        return Ragged(x.data[:count])
    return Ragged(x.data[: x.lod[0][count]], (x.lod[0][: count + 1],))


@kernel("reorder_lod_tensor_by_rank")
def reorder_by_rank(xp: Any, x: Ragged, rank_table: Array) -> Ragged:
    if not x.lod:
        return Ragged(x.data[rank_table[:, 0]])
    parts = [x.data[slice(*x.spans[number])] for number, _ in rank_table.tolist()]
    return Ragged(xp.concatenate(parts), ((0, *accumulate(map(len, parts))),))


@kernel("split_lod_tensor -> OutTrue, OutFalse", ignoring="level")
def split_rows(xp: Any, x: Ragged, mask: Array) -> tuple[Array, Array]:
    if x.lod:
        raise NoKernel("the kernel for split_lod_tensor does not cover sequences")
    return x.data[mask.ravel()], x.data[~mask.ravel()]


@kernel("rnn_memory_helper", ignoring="dtype")
def rnn_memory_helper(xp: Any, x: Ragged) -> Ragged:
    return x
