"""Ops that join tensors, take one apart, or repeat it."""

import itertools
from typing import Any

import numpy as np

from migrate.kernels import Array, Ragged, kernel
from migrate.kernels.domains import Draw
from migrate.kernels.sizes import declared_result, fixed_entries, grown


def _joinable_axis(draw: Draw) -> int:
    """The axis along which the tensors differ, if there is one."""
    sizes = zip(*(piece.data.shape for piece in draw["x"]))
    return next((axis for axis, along in enumerate(sizes) if len(set(along)) > 1), 0)


def _alike(draw: Draw, apart_from: int | None = None) -> list[Any]:
    """The tensors, with each dynamic axis at the size that a constant or a declaration demands."""
    arrays = [tensor.data if isinstance(tensor, Ragged) else tensor for tensor in draw.tensors]
    for axis in range(arrays[0].ndim):
        if apart_from is None or axis != apart_from % arrays[0].ndim:
            is_set = [fixed or (*shape, *[-1] * 9)[axis] > 0 for shape, fixed in zip(draw.declared, draw.is_fixed)]
            size = arrays[is_set.index(any(is_set))].shape[axis]
            arrays = [np.take(array, range(size), axis, mode="wrap") for array in arrays]
    return arrays


@kernel("concat", "pd_op.concat", domain={"axis": _joinable_axis, "x": lambda draw: _alike(draw, draw["axis"])})
def concat(xp: Any, x: list[Ragged], axis: int) -> Array:
    pieces = [piece.data for piece in x]
    joined = xp.concatenate([piece for piece in pieces if piece.size] or pieces, axis, dtype=pieces[0].dtype)
    if axis % joined.ndim or not all(piece.lod for piece in x):
        return joined
    lengths = ([b - a for level in levels for a, b in itertools.pairwise(level)] for levels in zip(*(p.lod for p in x)))
    return Ragged(joined, tuple(tuple(itertools.accumulate(level, initial=0)) for level in lengths))


@kernel("stack", "pd_op.stack", domain={"x": _alike})
def stack(xp: Any, x: list[Array], axis: int) -> Array:
    return xp.stack(x, axis)


def _columns(x: list[Array], start_index: int, length: int) -> list[Array]:
    return [piece[:, start_index:][:, : length if length >= 0 else None] for piece in x]


@kernel("partial_concat", "pd_op.partial_concat")
def partial_concat(xp: Any, x: list[Array], start_index: int, length: int) -> Array:
    return xp.concatenate(_columns(x, start_index, length), 1)


@kernel("partial_sum", "pd_op.partial_sum")
def partial_sum(xp: Any, x: list[Array], start_index: int, length: int) -> Array:
    return sum(_columns(x, start_index, length))


def _longest_axis(draw: Draw) -> int:
    return int(np.argmax(draw["x"].shape))


def _sections(draw: Draw) -> list[int]:
    entries = fixed_entries(draw)
    left = draw["x"].shape[draw["axis"]] - sum(entry for entry in entries if entry and entry > 0)
    count = entries.count(None) + entries.count(-1)
    shares = [max(1, (left + position) // count) for position in range(count)]
    return [shares.pop() if entry in (None, -1) else entry or 0 for entry in entries]


def _divisible(draw: Draw) -> Any:
    axis, sections = draw["axis"], draw["sections"] or []
    if draw.declared[0][axis] >= 0:
        return draw.value
    return grown(draw, axis, 2 * draw["num"] or sum(3 if size < 0 else size for size in sections))


@kernel(
    "split",
    "pd_op.split",
    "pd_op.split_with_num",
    domain={"axis": _longest_axis, "sections": _sections, "x": _divisible},
)
def split(xp: Any, x: Array, axis: int, sections: list[int] | None = None, num: int = 0) -> list[Array]:
    if num > 0 or not sections:
        return list(xp.split(x, num, axis))
    sizes = [x.shape[axis] - sum(sections) - 1 if size == -1 else size for size in sections]
    if sum(sizes) != x.shape[axis] or min(sizes) < 0:
        raise ValueError(f"sections {sections} do not add up to {x.shape[axis]}")
    return list(xp.split(x, list(itertools.accumulate(sizes))[:-1], axis))


def _one_per_result(draw: Draw) -> Any:
    return grown(draw, draw["axis"], len(draw.output_shapes))


@kernel("unstack", "unbind", "pd_op.unstack", "pd_op.unbind(x=input)", ignoring="num", domain={"x": _one_per_result})
def unstack(xp: Any, x: Array, axis: int) -> list[Array]:
    return [piece.squeeze(axis) for piece in xp.split(x, x.shape[axis], axis)]


def _few_times(draw: Draw) -> list[int]:
    return [1 + (axis + 1) % 3 if axis < 4 else 1 for axis in range(len(fixed_entries(draw)))]


@kernel(
    "expand(times=ExpandTimes|expand_times_tensor|expand_times)",
    "tile(times=RepeatTimes|repeat_times_tensor|repeat_times)",
    "pd_op.tile(times=repeat_times)",
    domain={"times": _few_times},
)
def tile(xp: Any, x: Array, times: list[int]) -> Array:
    return xp.tile(x, times)


def _multiple_of_x(draw: Draw) -> Any:
    pairs = zip(draw["x"].shape, draw.declared[0], draw.shape)
    return np.zeros([2 * size if declared < 0 else drawn for size, declared, drawn in pairs])


@kernel("expand_as", domain={"target_tensor": _multiple_of_x})
def tile_as(xp: Any, x: Array, target_tensor: Array) -> Array:
    times = [new // old for new, old in zip(target_tensor.shape, x.shape, strict=True)]
    return xp.tile(x, times).reshape(target_tensor.shape)


def _broadcast_shape(draw: Draw) -> list[int]:
    rank = len(fixed_entries(draw))
    own = (*[1] * rank, *draw["x"].shape)[-rank:]
    pairs = enumerate(zip(own, declared_result(draw, rank)))
    return [old if old > 1 else new if 0 < new <= 64 else 2 + axis % 3 for axis, (old, new) in pairs]


def _broadcastable(draw: Draw) -> Any:
    """A dynamic axis that has another size than the one asked for gets size 1."""
    shape = draw["shape"] if draw.arguments.get("y") is None else draw["y"].shape
    for axis in range(-len(draw.declared[0]), 0):
        if draw.declared[0][axis] < 0 and shape[axis] not in (-1, draw.shape[axis]):
            draw.tensors[0] = grown(draw, axis, 1)
    return draw.value


@kernel(
    "expand_v2(shape=Shape|expand_shapes_tensor|shape)",
    "pd_op.expand",
    domain={"shape": _broadcast_shape, "x": _broadcastable},
)
def expand(xp: Any, x: Array, shape: list[int]) -> Array:
    return xp.broadcast_to(x, [x.shape[axis] if size == -1 else size for axis, size in enumerate(shape, -len(shape))])


@kernel("expand_as_v2(shape=target_shape)", "pd_op.expand_as(shape=target_shape)", domain={"x": _broadcastable})
def expand_as(xp: Any, x: Array, y: Array | None, shape: list[int]) -> Array:
    return expand(xp, x, shape if y is None else y.shape)


@kernel("broadcast_tensors", "pd_op.broadcast_tensors(x=input)")
def broadcast_tensors(xp: Any, x: list[Array]) -> list[Array]:
    return list(xp.broadcast_arrays(*x))


def _one_count_each(draw: Draw) -> Any:
    return draw.rng.integers(0, 4, draw["x"].shape[draw["axis"]])


@kernel(
    "repeat_interleave(repeats=RepeatsTensor|Repeats, axis=dim)",
    "pd_op.repeat_interleave",
    "pd_op.repeat_interleave_with_tensor_index",
    ignoring="output_size",
    domain={"repeats": _one_count_each},
)
def repeat_interleave(xp: Any, x: Array, repeats: list[int], axis: int) -> Array:
    return xp.repeat(x, repeats[0] if len(repeats) == 1 else repeats, axis)
