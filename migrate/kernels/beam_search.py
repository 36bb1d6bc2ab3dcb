"""Beam search. The LoD has two levels: the prefixes of each source, and the candidates of each prefix."""

from bisect import bisect_right
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from migrate.kernels import Array, Ragged, kernel
from migrate.kernels.domains import Draw


class _Candidate(NamedTuple):
    score: float
    prefix: int
    id: int


def _two_levels(draw: Draw) -> Ragged:
    scores = draw.rng.uniform(0.1, 1, draw["scores"].data.shape)
    return Ragged(scores, (tuple(sorted({0, len(scores) // 2, len(scores)})), tuple(range(len(scores) + 1))))


@kernel("beam_search", "pd_op.beam_search", domain={"scores": _two_levels})
def beam_search(
    xp: Any,
    pre_ids: Array,
    pre_scores: Array,
    ids: Array | None,
    scores: Ragged,
    level: int,
    beam_size: int,
    end_id: int,
    is_accumulated: bool,
) -> tuple[Ragged, Ragged, Array]:
    sources = scores.lod[level]
    for offsets in scores.lod[level + 1 :]:
        sources = tuple(offsets[position] for position in sources)
    totals = scores.data.reshape(len(scores.data), -1)
    totals = (totals if is_accumulated else pre_scores.reshape(-1, 1) + xp.log(totals)).tolist()
    words = [range(len(row)) for row in totals] if ids is None else ids.reshape(len(totals), -1).tolist()
    has_ended, so_far = (pre_ids.ravel() == end_id).tolist(), pre_scores.ravel().tolist()
    selected: list[_Candidate] = []
    for start, end in pairwise(sources):
        candidates = [
            _Candidate(score, prefix, word)
            for prefix in range(start, end)
            for score, word in ([(so_far[prefix], end_id)] if has_ended[prefix] else zip(totals[prefix], words[prefix]))
        ]
        best = _best(candidates, beam_size)
        if not all(has_ended[candidate.prefix] for candidate in best):
            selected += sorted(best, key=lambda candidate: candidate.prefix)
    parents = [candidate.prefix for candidate in selected]
    lod = (sources, (0, *accumulate(map(parents.count, range(sources[-1])))))
    return (
        Ragged(xp.asarray([candidate.id for candidate in selected], "int64").reshape(-1, 1), lod),
        Ragged(xp.asarray([candidate.score for candidate in selected], scores.data.dtype).reshape(-1, 1), lod),
        Ragged(xp.asarray(parents, "int32")),
    )


def _best(candidates: list[_Candidate], count: int) -> list[_Candidate]:
    """Of equal scores the later prefix ranks higher, and a candidate displaces its equal from the last place."""
    best: list[_Candidate] = []
    for candidate in candidates:
        if len(best) < count or candidate[:2] >= best[-1][:2]:
            best = sorted([*best[: count - 1], candidate], key=lambda kept: kept[:2], reverse=True)
    return best


@kernel("beam_search_decode", "pd_op.beam_search_decode")
def beam_search_decode(xp: Any, ids: Array, scores: Array, beam_size: int, end_id: int) -> tuple[Ragged, Ragged]:
    """Each source's sentences, best first, traced back from the last step at which it had candidates."""
    steps = [
        (step.lod, list(zip(step.data.ravel().tolist(), step_scores.data.ravel().tolist())))
        for step, step_scores in zip(ids, scores, strict=True)
    ]
    sentences: list[list[tuple[int, float]]] = []
    source_count = len(ids[0].lod[0]) - 1
    for source in range(source_count):
        rows: list[int] = []
        found: list[list[tuple[int, float]]] = []
        for (prefixes, candidates), words in reversed(steps):
            if not rows:
                rows = list(range(candidates[prefixes[source]], candidates[prefixes[source + 1]]))
                found = [[] for _ in rows]
            for sentence, row in zip(found, rows):
                if not sentence or words[row][0] != end_id:
                    sentence.insert(0, words[row])
            rows = [bisect_right(candidates, row) - 1 for row in rows]
        if len(found) > beam_size:
            raise ValueError(f"a source ends with more than {beam_size} candidates")
        sentences += sorted(found, key=lambda sentence: -sentence[-1][1]) + [[]] * (beam_size - len(found))
    lod = (tuple(range(0, len(sentences) + 1, beam_size)), (0, *accumulate(map(len, sentences))))
    word_ids, word_scores = zip(*(word for sentence in sentences for word in sentence))
    return Ragged(xp.asarray(word_ids, "int64"), lod), Ragged(xp.asarray(word_scores, scores[0].data.dtype), lod)


def _parents(draw: Draw) -> Any:
    return draw.rng.integers(0, draw["parents"].shape[2], draw["parents"].shape)


@kernel("gather_tree", "pd_op.gather_tree", domain={"parents": _parents})
def gather_tree(xp: Any, ids: Array, parents: Array) -> Array:
    beams = xp.broadcast_to(xp.arange(ids.shape[2]), ids.shape[1:])
    backwards = []
    for step_ids, step_parents in zip(ids[::-1], parents[::-1], strict=True):
        backwards.append(xp.take_along_axis(step_ids, beams, 1))
        beams = xp.take_along_axis(step_parents, beams, 1)
    return xp.stack(backwards[::-1])
