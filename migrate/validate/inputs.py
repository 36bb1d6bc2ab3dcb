"""Seeded inputs for one op: within its domain, and rich in the edges at which releases differ."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from migrate.graph import Op, Shape, Value, is_float
from migrate.kernels import Ragged
from migrate.kernels.arguments import dense, storage_dtype
from migrate.kernels.domains import Draw
from migrate.kernels.registry import Binding

_EDGES = (0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 1.0, -1.0, 3.0, -3.0, 7.0, -7.0)
_NUMBERS = (int, float, list[int], list[float])
_SIZES = {annotation | None for annotation in _NUMBERS} | set(_NUMBERS)


def draw_inputs(
    op: Op, binding: Binding, shapes: Mapping[Value, Shape], constants: Mapping[Value, Any], rng: np.random.Generator
) -> dict[Value, Any]:
    thresholds = [held for held in op.attrs.values() if isinstance(held, float) and 0 < abs(held) < 1e3]
    edges = [*_EDGES, *(2 * [factor * threshold for threshold in thresholds for factor in (1, -1, 1.25, -1.25)])]
    held = dict(constants)
    held |= {value: arbitrary(value, shape, rng, edges) for value, shape in shapes.items()}
    for parameter in binding.parameters:
        for value in parameter.values(op):
            if value in constants:
                continue
            if parameter.annotation in _SIZES:
                held[value] = _like(rng.integers(1, 4, shapes[value]), value)
            elif parameter.annotation in (Ragged, list[Ragged]) and not isinstance(held[value], Ragged):
                held[value] = with_sequences(held[value], 1)
    by_name = {parameter.name: parameter for parameter in binding.parameters}
    for name, domain in binding.kernel.domain.items():
        values = by_name[name].values(op)
        if not all(value in constants for value in values):
            is_fixed = [value in constants for value in values]
            declared = [value.shape for value in op.results], [value.shape for value in values]
            draw = Draw(rng, binding.arguments(op, held, {}), [held[value] for value in values], is_fixed, *declared)
            held |= {value: new for value, new in _spread(domain(draw), values, held) if value not in constants}
    return held


def arbitrary(value: Value, shape: Shape, rng: np.random.Generator, edges: Sequence[float] = ()) -> Any:
    array: Any
    if value.dtype == "bool":
        array = rng.random(shape) < 0.5
    elif "int" in value.dtype:
        array = rng.integers(0 if value.dtype.startswith("u") else -9, 10, shape)
    else:
        array = 2 * rng.standard_normal(shape, np.float32)
        if "complex" in value.dtype:
            array = array + 2j * rng.standard_normal(shape)
        elif edges:
            array = np.where(rng.random(shape, np.float32) < 0.35, rng.choice(np.array(edges), shape), array)
    array = _like(array, value)
    return with_sequences(array, value.lod_level) if value.lod_level and shape else array


def with_sequences(array: Any, levels: int) -> Ragged:
    """Sequences of unequal lengths. Tensors with the same number of rows get the same ones."""
    lod: list[tuple[int, ...]] = []
    count = len(array)
    for _ in range(min(levels, 3)):
        lod.insert(0, tuple(sorted({0, count // 3, count - count // 6, count})))
        count = len(lod[0]) - 1
    return Ragged(array, tuple(lod))


def _like(array: Any, value: Value) -> Any:
    array = np.asarray(array)
    if array.dtype.kind == "f" and not is_float(value.dtype):
        array = np.rint(array)
    return array.astype(storage_dtype(value.dtype))


def _spread(drawn: Any, values: list[Value], held: Mapping[Value, Any]) -> list[tuple[Value, Any]]:
    """Deals what a domain returned to the variables that supply the parameter."""
    is_per_value = isinstance(drawn, list) and (len(values) > 1 or isinstance(drawn[0], np.ndarray | Ragged))
    pairs = []
    for value, item in zip(values, drawn if is_per_value else [drawn], strict=True):
        array, old = _like(dense(item), value), held[value]
        if not isinstance(item, np.ndarray | Ragged) and array.size == dense(old).size:
            array = array.reshape(dense(old).shape)
        lod = item.lod if isinstance(item, Ragged) else old.lod if isinstance(old, Ragged) else ()
        is_stale = not isinstance(item, Ragged) and lod and lod[-1][-1] != len(array)
        pairs.append((value, with_sequences(array, len(lod)) if is_stale else Ragged(array, lod) if lod else array))
    return pairs
