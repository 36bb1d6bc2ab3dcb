"""Ops that score, decode and compare sequences of labels. Most take a LoD, or a padded batch with its lengths."""

from itertools import groupby
from typing import Any

import numpy as np

from migrate.kernels import Array, Ragged, kernel
from migrate.kernels.domains import Domain, Draw, between, indices
from migrate.kernels.sequences import as_many_sequences, from_lengths, joined, lengths_within, split


def _sequences(x: Ragged, lengths: Array | None) -> list[Array]:
    if lengths is None:
        return split(x)
    return [steps[:length] for steps, length in zip(x.data, lengths.ravel().tolist(), strict=True)]


def _padded(xp: Any, sequences: list[Any], width: int, dtype: Any, padding: int = 0) -> Ragged:
    out = xp.full((len(sequences), width), padding, dtype)
    for number, items in enumerate(sequences):
        out[number, : len(items)] = xp.asarray(items, dtype)
    return Ragged(out)


def _best_path(xp: Any, emission: Array, start: Array, stop: Array, transition: Array) -> tuple[Array, list[int]]:
    """The highest score and the tags that reach it. Among equals the lowest tag wins."""
    if not len(emission):
        return xp.zeros((), emission.dtype), []
    scores, came_from = start + emission[0], []
    for step in emission[1:]:
        candidates = scores[:, None] + transition
        came_from.append(candidates.argmax(0))
        scores = candidates.max(0) + step
    path = [(scores + stop).argmax().item()]
    for choices in reversed(came_from):
        path.append(choices[path[-1]].item())
    return (scores + stop).max(), path[::-1]


def _transition_for_tags(draw: Draw) -> Any:
    tags = draw["emission"].data.shape[-1]
    return draw.rng.uniform(-3, 3, (tags + 2, tags))


def _tag_for_each_step(draw: Draw) -> Any:
    emission = draw["emission"]
    tags = draw.rng.integers(0, emission.data.shape[-1], emission.data.shape[:-1])
    return Ragged(tags.reshape(*tags.shape, *draw.shape[tags.ndim :]), emission.lod)


# Without ties, which rounding would break one way or the other.
_CRF: dict[str, Domain] = {
    "emission": between(-3, 3),
    "transition": _transition_for_tags,
    "label": _tag_for_each_step,
    "length": lengths_within("emission"),
}


@kernel("crf_decoding", "pd_op.crf_decoding", domain=_CRF)
def crf_decoding(xp: Any, emission: Ragged, transition: Array, label: Ragged | None, length: Array | None) -> Ragged:
    """The first two rows of `transition` score the first and the last tag. Given labels, it says which are right."""
    weights = transition[0], transition[1], transition[2:]
    paths = [xp.asarray(_best_path(xp, steps, *weights)[1], "int64") for steps in _sequences(emission, length)]
    if label:
        paths = [(path == tags.ravel()).astype("int64") for path, tags in zip(paths, _sequences(label, length))]
    if length is None:
        return joined(xp, [path[:, None] for path in paths])
    return _padded(xp, paths, emission.data.shape[1], "int64")


@kernel("linear_chain_crf -> LogLikelihood", domain=_CRF)
def linear_chain_crf(xp: Any, emission: Ragged, transition: Array, label: Ragged, length: Array | None) -> Ragged:
    """Despite the output's name, the negative of the log-likelihood."""
    start, stop, moves = transition[0], transition[1], transition[2:]

    def log_sum_exp(scores: Array) -> Array:
        return scores.max(0) + xp.log(xp.exp(scores - scores.max(0)).sum(0))

    def cost(steps: Array, tags: Array) -> Array:
        if not len(steps):
            return xp.zeros((), steps.dtype)
        scores = start + steps[0]
        for step in steps[1:]:
            scores = log_sum_exp(scores[:, None] + moves) + step
        own = start[tags[0]] + steps[xp.arange(len(tags)), tags].sum() + moves[tags[:-1], tags[1:]].sum()
        return log_sum_exp(scores + stop) - own - stop[tags[-1]]

    pairs = zip(_sequences(emission, length), _sequences(label, length), strict=True)
    return Ragged(xp.stack([cost(steps, tags.ravel()) for steps, tags in pairs])[:, None])


@kernel(
    "viterbi_decode(potentials=Input, transition_params=Transition, lengths=Length) -> Scores, Path",
    "pd_op.viterbi_decode",
    domain={"potentials": between(-3, 3), "transition_params": between(-3, 3), "lengths": lengths_within("potentials")},
)
def viterbi_decode(
    xp: Any, potentials: Array, transition_params: Array, lengths: Array, include_bos_eos_tag: bool
) -> tuple[Array, Ragged]:
    stop, start = transition_params[-2:] if include_bos_eos_tag else xp.zeros_like(transition_params[:2])
    sequences = _sequences(Ragged(potentials), lengths)
    scores, paths = zip(*(_best_path(xp, steps, start, stop, transition_params) for steps in sequences))
    return xp.stack(scores), _padded(xp, list(paths), max(map(len, paths)), "int64")


_FEW_TOKENS: Domain = indices(lambda draw: 4)


@kernel(
    "ctc_align -> Output, OutputLength",
    "pd_op.ctc_align",
    domain={"input": _FEW_TOKENS, "input_length": lengths_within("input")},
)
def ctc_align(
    xp: Any, input: Ragged, input_length: Array | None, blank: int, merge_repeated: bool, padding_value: int = 0
) -> tuple[Ragged, ...]:
    def aligned(tokens: list[int]) -> list[int]:
        merged = [token for token, _ in groupby(tokens)] if merge_repeated else tokens
        return [token for token in merged if token != blank]

    dtype = input.data.dtype
    kept = [aligned(tokens.ravel().tolist()) for tokens in _sequences(input, input_length)]
    if input_length is not None:
        lengths = xp.asarray([[len(tokens)] for tokens in kept], dtype)
        return _padded(xp, kept, input.data.shape[1], dtype, padding_value), Ragged(lengths)
    column = [[token] for tokens in kept for token in tokens] or [[-1]]
    return (from_lengths(xp.asarray(column, dtype), map(len, kept)),)


def _levenshtein(first: list[int], second: list[int]) -> int:
    costs = list(range(len(second) + 1))
    for number, token in enumerate(first, 1):
        above, costs = costs, [number]
        for place, other in enumerate(second):
            costs.append(min(above[place] + (token != other), above[place + 1] + 1, costs[-1] + 1))
    return costs[-1]


def _references(draw: Draw) -> Any:
    tokens = _FEW_TOKENS(draw)
    return tokens if draw["hyps_length"] is not None else as_many_sequences(draw, tokens, len(draw["hyps"].spans))


@kernel(
    "edit_distance -> Out, SequenceNum",
    "pd_op.edit_distance -> out, sequencenum",
    domain={
        "hyps": _FEW_TOKENS,
        "refs": _references,
        "hyps_length": lengths_within("hyps"),
        "refs_length": lengths_within("refs"),
    },
)
def edit_distance(
    xp: Any, hyps: Ragged, refs: Ragged, hyps_length: Array | None, refs_length: Array | None, normalized: bool
) -> tuple[Ragged, Ragged]:
    distances = [
        [_levenshtein(guess.ravel().tolist(), truth.ravel().tolist()) / (len(truth) if normalized else 1)]
        for guess, truth in zip(_sequences(hyps, hyps_length), _sequences(refs, refs_length), strict=True)
    ]
    return Ragged(xp.asarray(distances, "float32")), Ragged(xp.asarray([len(distances)], "int64"))


_SCHEMES = {"IOB": "BI", "IOE": "IE", "IOBES": "BIES", "plain": "S"}
"""The tags of each chunk type, in the order of their numbers: beginning, inside, end, single."""


def _chunks(labels: list[int], scheme: str, types: int) -> set[tuple[int, int, int]]:
    """The type, start and end of each."""
    tags, chunks = _SCHEMES[scheme], list[list[int]]()
    previous = types, ""
    for place, label in enumerate(labels):
        kind, tag = label // len(tags), tags[label % len(tags)]
        continues = kind == previous[0] and (scheme == "plain" or (previous[1] in "BI" and tag in "IE"))
        if kind != types and continues:
            chunks[-1][2] = place
        elif kind != types:
            chunks.append([kind, place, place])
        previous = kind, tag
    return {(kind, start, end) for kind, start, end in chunks}


def _chunk_labels(draw: Draw) -> Any:
    return draw.integers(0, draw["num_chunk_types"] * len(_SCHEMES[draw["chunk_scheme"]]) + 1)


@kernel(
    "chunk_eval",
    "pd_op.chunk_eval",
    domain={"inference": _chunk_labels, "label": _chunk_labels, "seq_length": lengths_within("label")},
)
def chunk_eval(
    xp: Any,
    inference: Ragged,
    label: Ragged,
    seq_length: Array | None,
    num_chunk_types: int,
    chunk_scheme: str,
    excluded_chunk_types: list[int],
) -> tuple[Array, ...]:
    found, wanted = (
        {
            (number, chunk)
            for number, labels in enumerate(_sequences(Ragged(x.data, label.lod), seq_length))
            for chunk in _chunks(labels.ravel().tolist(), chunk_scheme, num_chunk_types)
            if chunk[0] not in excluded_chunk_types
        }
        for x in (inference, label)
    )
    counts = len(found), len(wanted), len(found & wanted)
    ratios = np.divide(counts[2], np.maximum([counts[0], counts[1], (counts[0] + counts[1]) / 2], 1))
    return *(xp.asarray([ratio], "float32") for ratio in ratios), *(xp.asarray([count], "int64") for count in counts)
