"""Tracing the sentences of a beam search back through its steps, for targets that cannot run the op for it.

The candidates of all steps become the rows of one table. Row 0 stands for no candidate, and is its own parent.
"""

from typing import NamedTuple

from migrate.rewriting import Builder, Value, arrays, stand_in, tensor
from migrate.rewriting.control_flow import cond

from .lod import Sequences, count_up_to, offsets_of, with_lod_of, with_offsets


class _Table(NamedTuple):
    words: Value
    scores: Value
    parents: Value
    """The row of the candidate that each continues."""
    sources: Value
    steps: Value


@stand_in("beam_search_decode")
def decode_by_tracing_back(b: Builder, ids: Value, scores: Value, beam_size: int, end_id: int) -> tuple[Value, Value]:
    """Loops join the candidates of all steps, and follow each source's last ones back to the first step."""
    prefixes = Sequences(b, _step(b, ids, arrays.index(b, 0)))
    table = _joined_steps(b, ids, scores, prefixes, end_id)
    source_count = b.shape(prefixes.outer.lengths)
    paths = _paths(b, table, _last_rows(b, table, source_count, beam_size), arrays.length(b, ids))
    steps = b.cast(arrays.length(b, ids), "int32")
    is_last = b.equal(count_up_to(b, steps), b.scale(steps, 1.0, bias=-1.0))
    is_word = b.not_equal(b.gather_nd(table.words, b.unsqueeze(paths, [2])), end_id)
    is_kept = b.logical_and(b.greater_than(paths, 0), b.logical_or(is_word, is_last))
    rows = b.gather_nd(paths, b.nonzero(is_kept))
    lengths = b.cast(b.sum(b.cast(is_kept, "int64"), axis=[1], keepdim=False), "int32")
    carrier = _two_levels(b, rows, lengths, source_count, beam_size)
    words, word_scores = (with_lod_of(b, b.gather(column, rows, 0), carrier) for column in (table.words, table.scores))
    return words, word_scores


def _step(b: Builder, array: Value, step: Value) -> Value:
    return b.array_read(array, step, like=tensor(array.dtype, -1, 1).copy(lod_level=2))


def _joined_steps(b: Builder, ids: Value, scores: Value, prefixes: Sequences, end_id: int) -> _Table:
    def extended(table: _Table, step: Value, parents: Value, sources: Value) -> list[Value]:
        words, values = (b.reshape(_step(b, array, step), [-1]) for array in (ids, scores))
        steps = b.add(b.full_like(parents, 0), b.cast(step, "int32"))
        pairs = zip(table, (words, values, parents, sources, steps))
        return [b.concat([old, new], 0) for old, new in pairs]

    def add_step(step: Value, start: Value, *columns: Value) -> list[Value]:
        table = _Table(*columns)
        end = b.shape(table.words)

        def with_candidates() -> list[Value]:
            earlier = b.reshape(b.add(count_up_to(b, b.subtract(end, start)), start), [-1, 1])
            parents = b.reshape(b.sequence_expand(earlier, _step(b, ids, step), ref_level=-1, like=earlier), [-1])
            return extended(table, step, parents, b.gather(table.sources, parents, 0))

        # Once every candidate has ended, the next step is empty, and PIR cannot read an empty item of an array.
        goes_on = b.any(b.not_equal(b.slice(table.words, [start], [end], axes=[0]), end_id), axis=[0], keepdim=True)
        return [b.where(goes_on, end, start), *cond(b, goes_on, with_candidates, lambda: table)]

    nobody = zip((0, 0, 0, -1, -1), (ids.dtype, scores.dtype, "int32", "int32", "int32"))
    empty = _Table(*(b.full([1], number, dtype) for number, dtype in nobody))
    first = extended(empty, arrays.index(b, 0), b.full_like(prefixes.ids, 0), prefixes.per_row(prefixes.outer.ids))
    return _Table(*arrays.counting(b, 1, arrays.length(b, ids), add_step, [b.full([1], 1, "int32"), *first])[1:])


def _last_rows(b: Builder, table: _Table, source_count: Value, beam_size: int) -> Value:
    """For each source in turn, `beam_size` rows: its candidates of the last step at which it had any, best first."""
    every = b.reshape(count_up_to(b, source_count), [-1, 1])
    last_steps = b.max(b.multiply(b.cast(b.equal(every, table.sources), "int32"), table.steps), [1], False)
    is_last = b.equal(table.steps, b.gather(last_steps, b.maximum(table.sources, 0), 0))
    rows = b.cast(b.flatten(b.nonzero(is_last), 0, 1), "int32")
    sources, scores = (b.gather(column, rows, 0) for column in (table.sources, table.scores))
    own_row, own_source, own_score = (b.reshape(column, [-1, 1]) for column in (rows, sources, scores))
    wins_tie = b.logical_and(b.equal(scores, own_score), b.less_than(rows, own_row))
    is_ahead = b.logical_and(b.equal(sources, own_source), b.logical_or(b.greater_than(scores, own_score), wins_tie))
    ranks = b.cast(b.sum(b.cast(is_ahead, "int64"), axis=[1], keepdim=False), "int32")
    none = b.full([b.scale(source_count, beam_size)], 0, "int32")
    return b.scatter(none, b.add(b.scale(sources, beam_size), ranks), rows, overwrite=True)


def _paths(b: Builder, table: _Table, last_rows: Value, count: Value) -> Value:
    """A row for each sentence, with the table's row for each of its words. Zeros pad it at the start."""

    def prepend(_: Value, rows: Value, paths: Value) -> list[Value]:
        parents = b.gather(table.parents, rows, 0)
        return [parents, b.concat([b.unsqueeze(parents, [1]), paths], 1)]

    last = b.assign(b.unsqueeze(last_rows, [1]), like=tensor("int32", -1, -1))
    return arrays.counting(b, 1, count, prepend, [last_rows, last])[1]


def _two_levels(b: Builder, rows: Value, lengths: Value, source_count: Value, beam_size: int) -> Value:
    """A tensor whose LoD has the sentences of each source, and the words of each sentence.

    `lod_reset` takes only a level that ends at the number of rows. `gather` hands the outer one on to other rows.
    """
    sentences = with_offsets(b, lengths, offsets_of(b, b.full([source_count], beam_size, "int32")))
    words = b.gather(sentences, b.full_like(rows, 0), 0)
    return b.lod_reset(words, offsets_of(b, lengths), target_lod=[], append=True, like=words.copy(lod_level=2))
