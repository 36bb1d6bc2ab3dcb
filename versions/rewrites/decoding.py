"""Conditional random fields. Paddle 1.8 has only the old decoder, and Paddle 3 has lost the likelihood."""

from migrate.rewriting import Builder, Value, stand_in, tensor

from .lod import Sequences, count_up_to
from .recurrent import scan, steps_of
from .sequences import unpadded


@stand_in("viterbi_decode")
def viterbi_as_crf_decoding(
    b: Builder, input: Value, transition: Value, length: Value, *, include_bos_eos_tag: bool
) -> dict[str, Value]:
    """`crf_decoding` finds the same path, given the scores of the first and the last tag as two more rows."""
    if include_bos_eos_tag:
        ends = b.gather(transition, b.constant([transition.shape[0] - 1, transition.shape[0] - 2], "int32"), 0)
    else:
        ends = b.full([2, b.dim(transition, 1)], 0, transition.dtype)
    weights, lengths = b.concat([ends, transition], 0), b.reshape(length, [-1, 1])
    path = b.crf_decoding(input, weights, length=lengths, like=tensor("int64", *input.shape[:2]))
    b.redeclare(b.op.output("Scores"), dtype=input.dtype)
    b.redeclare(b.op.output("Path"), dtype="int64", dims=[input.shape[0], -1])
    longest = b.cast(b.max(b.reshape(length, [-1]), axis=[0], keepdim=True), "int32")
    results = {"Path": b.slice(path, [0], [longest], axes=[1])}
    if b.op.is_used("Scores"):
        sequences = Sequences.of_lengths(b, length)
        emission, tags = unpadded(b, input, sequences), unpadded(b, path, sequences)
        results["Scores"] = b.reshape(_path_scores(b, sequences, emission, tags, weights), [-1])
    return results


@stand_in("linear_chain_crf")
def crf_cost_as_loop(
    b: Builder, emission: Value, transition: Value, label: Value, length: Value | None
) -> dict[str, Value]:
    """A loop sums over all paths, and the score of the labels' own path is subtracted."""
    sequences = Sequences.of_lengths(b, length) if length else Sequences(b, emission)
    if length:
        emission, label = unpadded(b, emission, sequences), unpadded(b, label, sequences)
    start, stop, moves = b.split(transition, [1, 1, transition.shape[1]], 0)

    def step(scores: Value, _: Value, ahead: Value) -> list[Value]:
        totals = b.add(scores, ahead)
        return [totals, b.logsumexp(b.add(b.unsqueeze(totals, [2]), moves), axis=[1], keepdim=False)]

    zeros = b.full([sequences.count, transition.shape[1]], 0, emission.dtype)
    _, (totals, _) = scan(
        b, steps_of(b, emission, sequences), step, [zeros, b.add(zeros, start)], lengths=sequences.lengths, kept=0
    )
    all_paths = b.logsumexp(b.add(totals, stop), axis=[1], keepdim=True)
    cost = b.subtract(all_paths, _path_scores(b, sequences, emission, label, transition))
    return {"LogLikelihood": b.multiply(cost, _flag(b, b.greater_than(sequences.lengths, 0), cost.dtype))}


def _flag(b: Builder, condition: Value, dtype: str) -> Value:
    """A column of ones and zeros."""
    return b.reshape(b.cast(condition, dtype), [-1, 1])


def _path_scores(b: Builder, sequences: Sequences, emission: Value, tags: Value, weights: Value) -> Value:
    """A column with each sequence's score. The rows of `weights` are for the start, the stop, and leaving each tag."""
    tags, rows = b.cast(b.reshape(tags, [-1]), "int32"), count_up_to(b, sequences.rows)

    def entries(matrix: Value, row_numbers: Value) -> Value:
        return b.reshape(b.gather_nd(matrix, b.stack([row_numbers, tags], axis=1)), [-1, 1])

    previous = b.gather(b.concat([b.full([1], 0, "int32"), b.add(tags, 2)], 0), rows, 0)
    came_from = b.multiply(previous, b.cast(b.greater_than(sequences.positions, 0), "int32"))
    is_last = _flag(b, b.equal(b.add(sequences.positions, 1), sequences.per_row(sequences.lengths)), emission.dtype)
    stops = b.multiply(entries(weights, b.full([sequences.rows], 1, "int32")), is_last)
    return sequences.sums(b.add_n([entries(emission, rows), entries(weights, came_from), stops]))
