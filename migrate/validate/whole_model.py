"""Runs two models whole, with their real weights, on the same seeded inputs."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from migrate.graph import Model, Op, Value, is_float
from migrate.kernels import NoKernel
from migrate.kernels.arguments import storage_dtype
from migrate.release import FIRST_WITH_SCALARS
from migrate.validate.compare import compare, is_vacuous
from migrate.validate.evidence import Evidence
from migrate.validate.inputs import with_sequences
from migrate.validate.interpreter import run_model
from migrate.validate.shapes import check_size

_SIZES = ((3, (4, 5, 6)), (2, (32, 64, 32)), (4, (4, 4, 4)), (1, (32, 64, 32)), (1, (224, 224, 224)))
"""To try in turn: the batch, and the other dynamic dimensions."""


def seeded_feeds(model: Model) -> Iterator[dict[str, Any]]:
    """Inputs at several sizes."""
    for batch, others in _SIZES:
        rng = np.random.default_rng(0)
        yield {name: seeded(value, batch, others, rng) for name, value in model.inputs.items()}


def seeded(value: Value, batch: int, others: Sequence[int], rng: np.random.Generator) -> Any:
    """Integers are small, since most are ids or lengths."""
    rows = 2 * batch + 1 if value.lod_level else batch
    shape = [n if n >= 0 else others[-axis % 3] if axis else rows for axis, n in enumerate(value.shape)]
    check_size(shape)
    array = rng.uniform(-1, 1, shape) if is_float(value.dtype) else rng.integers(int(value.dtype != "bool"), 3, shape)
    array = array.astype(storage_dtype(value.dtype))
    return with_sequences(array, value.lod_level) if value.lod_level else array


def check_whole(before: Model, after: Model) -> tuple[Evidence, set[Op]]:
    """The evidence, and the ops of `before` that it speaks for."""
    try:
        return _check_whole(before, after)
    except NoKernel as missing:
        return Evidence("unchecked", str(missing)), set()


def _check_whole(before: Model, after: Model) -> tuple[Evidence, set[Op]]:
    assert after.release
    problem = ""
    for feeds in seeded_feeds(before):
        try:
            expected, interpreter = run_model(before, feeds)
        except NoKernel:
            raise
        except Exception as error:
            problem = problem or f"{type(error).__name__}: {error}"
            continue
        if all(map(is_vacuous, expected)):
            problem = problem or "the outputs are empty or all NaN"
            continue
        try:
            results, _ = run_model(after, feeds)
        except NoKernel:
            raise
        except Exception as error:
            note = f"the new model does not run ({type(error).__name__}: {error})"
            return Evidence("failed", note, ("cpu",)), interpreter.executed
        largest = 0.0
        for (name, value), old, new in zip(before.outputs, expected, results, strict=True):
            difference = compare(old, new, value.dtype, scalar_as_one=after.release < FIRST_WITH_SCALARS)
            if difference.mismatch:
                note = f"in the model's output {name}, {difference.mismatch}"
                return Evidence("failed", note, ("cpu",), difference.largest_error), interpreter.executed
            largest = max(largest, difference.largest_error)
        return Evidence("passed", "as part of the whole model", ("cpu",), largest), interpreter.executed
    return Evidence("unchecked", f"no valid inputs were found for the model ({problem})"), set()
