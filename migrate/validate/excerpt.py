"""Checks control flow on an excerpt of the model, since its ops cannot run alone and the whole may be slow.

The excerpt is those ops and whatever computes their conditions, counters and sizes. The feature maps that lead into it
are seeded. What comes out is compared wherever another op reads it.
"""

import itertools
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from migrate.graph import Block, Model, Op, Value, is_float
from migrate.kernels import NoKernel
from migrate.release import FIRST_WITH_SCALARS
from migrate.rewriting.dataflow import reads, writes
from migrate.translate.interface import INTERFACE_OPS
from migrate.validate.compare import compare, is_vacuous
from migrate.validate.control_flow import is_control_flow
from migrate.validate.evidence import Evidence
from migrate.validate.interpreter import Interpreter
from migrate.validate.whole_model import seeded

CUT_OFF = 8
"""Iterations of each loop. A mistake in what a loop carries shows by the second."""
_LARGEST_WEIGHTS = 64 << 20
_SIZES = ((3, (4, 5, 6)), (4, (4, 4, 4)), (2, (3, 3, 3)), (1, (4, 4, 4)))
_SEEDS = range(3)
"""Further inputs are tried only while some branch has not been taken."""


class _Run(NamedTuple):
    seen: dict[tuple[Op, str], tuple[Value, Any]]
    """What each op after the control flow read from it, by that op and the variable's name."""
    interpreter: Interpreter


def check_control_flow(ops: Collection[Op], before: Model, after: Model) -> dict[Op, Evidence]:
    """Evidence for those of the source's `ops` that could be run."""
    for seeds_features in (True, False):
        excerpt = _Excerpt(before, seeds_features)
        if excerpt.subjects and excerpt.weight_bytes <= _LARGEST_WEIGHTS and (found := _check(ops, excerpt, after)):
            return found
    return {}


class _Excerpt:
    def __init__(self, source: Model, seeds_features: bool) -> None:
        self.source = source
        self.subjects = set(filter(is_control_flow, source.main.ops))
        self.watched = {value.name for op in self.subjects for value in writes(op) if value.kind == "tensor"}
        self.ops: set[Op] = set()
        features = self._features() if seeds_features else set()
        needed: dict[Value, None] = {}
        for op in reversed(source.main.ops):
            is_needed = op.type not in INTERFACE_OPS and any(v in needed and v not in features for v in writes(op))
            if is_needed or op in self.subjects:
                self.ops.add(op)
                needed |= dict.fromkeys([*reads(op), *(writes(op) if op.blocks else ())])  # it may leave them be
        seedable = features.union(source.inputs.values())
        self.seeded = [value for value in needed if value in seedable]
        records = [source.weights[value.name] for value in needed if value.name in source.weights]
        self.weight_bytes = sum(record.end - record.start for record in records)

    def _features(self) -> set[Value]:
        times = Counter(value for op in self.source.main.ops for value in writes(op))
        return {
            value
            for op in self.source.main.ops
            if op.operands and op not in self.subjects
            for value in op.results
            if times[value] == 1 and is_float(value.dtype) and value.rank > 1 and not value.persistable
        }

    def run(self, model: Model, seeds: Mapping[str, Any]) -> _Run:
        """`model` is the source, or what it became."""
        assert model.release
        run = _Run({}, interpreter := Interpreter(model.release, weights=model.weights))
        interpreter.course.cut_off = CUT_OFF
        memory, known = interpreter.memory, set(self.source.main.ops)
        for value in (value for op in model.main.ops for value in op.results if value.name in seeds):
            interpreter.put(value, seeds[value.name])
        for op in model.main.ops:
            origin = op.origin or op
            is_fetch = op.type in ("fetch", "pd_op.fetch")
            for value in op.operands if origin in known and origin not in self.subjects else ():
                if value in memory and (is_fetch or value.name in self.watched):
                    run.seen.setdefault((origin, "" if is_fetch else value.name), (value, memory[value]))
            if origin in self.ops or (origin not in known and all(value in memory for value in op.operands)):
                interpreter.run([op])
            elif op.type not in INTERFACE_OPS:
                for value in op.results:
                    if value.name not in seeds:
                        memory.pop(value, None)
        return run


def _check(ops: Collection[Op], excerpt: _Excerpt, after: Model) -> dict[Op, Evidence]:
    assert after.release
    runs: list[Interpreter] = []
    blocks = {block for op in ops for block in op.blocks}
    largest = 0.0
    for seed, (batch, others) in itertools.product(_SEEDS, _SIZES):
        rng = np.random.default_rng([seed, batch])
        try:
            seeds = {value.name: seeded(value, batch, others, rng) for value in excerpt.seeded}
            old = excerpt.run(excerpt.source, seeds)
        except Exception:  # these inputs are not valid, or a kernel is missing
            if runs or not seed:
                continue
            break
        if all(is_vacuous(held) for _, held in old.seen.values()):
            continue
        culprit = next((op for op in ops if op in old.interpreter.executed), None)
        try:
            new = excerpt.run(after, seeds)
        except NoKernel:
            break
        except Exception as error:
            note = f"the new control flow does not run ({type(error).__name__}: {error})"
            return {culprit: Evidence("failed", note, ("cpu",))} if culprit else {}
        for key, (value, held) in old.seen.items():
            if key in new.seen:
                scalar_as_one = after.release < FIRST_WITH_SCALARS
                mismatch, error_size = compare(held, new.seen[key][1], value.dtype, scalar_as_one=scalar_as_one)
                largest = max(largest, error_size)
                if mismatch:
                    writers = (op for op in ops if op in old.interpreter.executed and value in writes(op))
                    culprit = next(writers, culprit)
                    failure = Evidence("failed", f"in {value.name}, {mismatch}", ("cpu",), error_size)
                    return {culprit: failure} if culprit else {}
        if old.seen.keys() & new.seen.keys():
            runs.append(old.interpreter)
        if runs and blocks <= _entered(runs):
            break
    executed = {op for run in runs for op in run.executed}
    return {op: Evidence("passed", _note(op, runs), ("cpu",), largest) for op in ops if op in executed}


def _entered(runs: list[Interpreter]) -> set[Block]:
    return {block for run in runs for block in run.course.entered}


def _note(op: Op, runs: list[Interpreter]) -> str:
    note = "with the ops around it"
    if any(run.course.was_cut_off for run in runs):
        note += f", and loops cut off after {CUT_OFF} iterations"
    if not _entered(runs).issuperset(op.blocks):
        note += "; no input led into one of its blocks"
    return note
