"""Finds the first op at which two models part.

Their temporaries have nothing in common by name, so results are matched by content. The op sought is the first whose
result the other model never computes, and from which such results lead unbroken to an output.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from migrate.graph import Block, Model, Op, Value
from migrate.kernels.arguments import dense
from migrate.translate.interface import INTERFACE_OPS
from migrate.validate.interpreter import Interpreter, run_model, to_host

_AGREEMENT = 1e-5


class Parting(NamedTuple):
    op: str
    place: str
    result: str


class _Result(NamedTuple):
    op: Op
    value: Value
    form: tuple[str, int]
    sums: Any
    """Of the elements under several fixed weightings, so that order counts."""
    size: float


def first_partings(old: Model, new: Model, feeds: Mapping[str, Any]) -> tuple[Parting | None, Parting | None]:
    """The op in each model. None where a model computes nothing that the other does not."""
    before, after = _trace(old, feeds), _trace(new, feeds)
    return _first_unmatched(old, before, after), _first_unmatched(new, after, before)


def _trace(model: Model, feeds: Mapping[str, Any]) -> list[_Result]:
    results = []

    def observe(op: Op, interpreter: Interpreter) -> None:
        for value in op.results if op.type not in INTERFACE_OPS else ():
            held = interpreter.memory.get(value)
            if held is not None and not isinstance(held, list):
                array = dense(to_host(held))
                flat = (np.abs(array) if array.dtype.kind == "c" else array).astype(float).ravel()
                flat = np.nan_to_num(flat, nan=1e9, posinf=2e9, neginf=-2e9)
                sums = np.array([flat.sum(), *(flat @ np.cos(np.arange(flat.size) * step) for step in (0.7, 2.3))])
                results.append(_Result(op, value, (array.dtype.name, flat.size), sums, math.sqrt(flat @ flat)))

    run_model(model, feeds, observe=observe)
    return results


def _first_unmatched(model: Model, own: list[_Result], others: list[_Result]) -> Parting | None:
    by_form: dict[tuple[str, int], list[_Result]] = {}
    for other in others:
        by_form.setdefault(other.form, []).append(other)
    first, wanted = None, {value for _, value in model.outputs}
    for result in reversed(own):
        allowed = _AGREEMENT * result.size
        is_matched = any(np.abs(result.sums - other.sums).max() <= allowed for other in by_form.get(result.form, ()))
        if result.value in wanted and not is_matched and (result.op.operands or first is None):
            first = result
            wanted.update(value for op in Block([result.op]).walk() for value in op.operands)
    return first and Parting(first.op.type, f"block 0, op {model.main.ops.index(first.op)}", first.value.name)
