"""Ops that read or overwrite a regular part of a tensor."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from migrate.kernels import Array, kernel
from migrate.kernels.creation import listed
from migrate.kernels.domains import Domain, Draw
from migrate.kernels.sizes import at_least, fixed_entries
from migrate.release import Release


def _window(x: Array, axes: Sequence[int], spans: Sequence[slice]) -> tuple[slice, ...]:
    window = [slice(None)] * x.ndim
    for axis, span in zip(axes, spans, strict=True):
        window[axis] = span
    return tuple(window)


def _span(start: int, end: int, step: int, is_index: bool) -> slice:
    """An index i arrives as i to i + 1, even where it is -1."""
    return slice(start, None if is_index and (start, end) == (-1, 0) else end, step)


def _sliced(x: Array, axes: list[int], spans: list[slice], decrease_axis: Sequence[int]) -> Array:
    if isinstance(x, list):
        return x[spans[0]][0] if decrease_axis else x[spans[0]]
    return x[_window(x, axes, spans)].squeeze(tuple(decrease_axis))


def _dropped(draw: Draw) -> list[int]:
    return draw.arguments.get("decrease_axis") or draw.arguments.get("decrease_axes") or []


def _steps(draw: Draw) -> list[int]:
    return draw.arguments.get("strides") or [1] * len(draw["axes"])


def _starts(draw: Draw) -> list[int]:
    """Inside the axis. Ends are drawn afterwards, so those that count here are the program's own."""
    starts = []
    for axis, end, step in zip(draw["axes"], draw["ends"], _steps(draw)):
        size = draw["x"].shape[axis]
        if axis in _dropped(draw):
            starts.append(max(-1, int(draw.rng.integers(-size, size))))  # -1 is the edge, so it is half of all draws
        else:
            starts.append(size - 1 if step < 0 else int(size > 2 and end not in (1, 1 - size)))
    return starts


def _ends(draw: Draw) -> list[int]:
    ends = []
    for axis, start, step in zip(draw["axes"], draw["starts"], _steps(draw)):
        size = draw["x"].shape[axis]
        reach = 1 if axis in _dropped(draw) else int(draw.rng.integers(2, 4)) * step
        end = start + reach
        if step < 0:
            end = int(draw.rng.choice([0, 1, -1, -size - 2]))
        ends.append(max(size, end) if start < 0 <= end and reach > 1 else end)
    return ends


def _long_enough(draw: Draw) -> Any:
    bounds = zip(draw["axes"], draw["starts"], draw["ends"])
    return at_least(draw, {axis: 2 + max(abs(n) for n in (0, *pair) if abs(n) < 5000) for axis, *pair in bounds})


def _either_way(draw: Draw) -> list[int]:
    return [1 if axis in _dropped(draw) else int(draw.rng.choice([-3, -2, -1, 2])) for axis in draw["axes"]]


_BOUNDS: dict[str, Domain] = {"starts": _starts, "ends": _ends, "x": _long_enough}
_STRIDED: dict[str, Domain] = {"strides": _either_way} | _BOUNDS


@kernel("slice(x=Input)", "pd_op.slice(x=input)", domain=_BOUNDS)
def slice_(xp: Any, x: Array, axes: list[int], starts: list[int], ends: list[int], decrease_axis: list[int]) -> Array:
    bounds = zip(axes, starts, ends, strict=True)
    return _sliced(x, axes, [_span(start, end, 1, axis in decrease_axis) for axis, start, end in bounds], decrease_axis)


def _backwards(span: slice, size: int, release: Release, is_read: bool) -> slice:
    """What a release made of a negative step. Before 3.0 an end of -1 reached through the first element."""
    if span.step > 0 or release >= Release(3, 0):
        return span
    start = min(size - 1, max(0, span.start + size * (span.start < 0)))
    lowest = 0 if is_read and release >= Release(2, 3) else -1
    end = -1 if span.stop == -1 else max(lowest, span.stop + size * (span.stop < 0))
    if is_read and release < Release(2, 2):
        start -= (start - end - 1) % -span.step
    return slice(start, None if end < 0 else end, span.step) if start > end else slice(0, 0)


@kernel("strided_slice(x=Input)", "pd_op.strided_slice", domain=_STRIDED)
def strided_slice(
    xp: Any,
    release: Release,
    x: Array,
    axes: list[int],
    starts: list[int],
    ends: list[int],
    strides: list[int],
    decrease_axis: Sequence[int] = (),
) -> Array:
    sizes = (len(x),) if isinstance(x, list) else x.shape
    spans = [
        _backwards(_span(start, end, step, axis in decrease_axis), sizes[axis], release, is_read=True)
        for axis, start, end, step in zip(axes, starts, ends, strides, strict=True)
    ]
    return _sliced(x, axes, spans, decrease_axis)


def _offsets(draw: Draw) -> list[int]:
    sizes = draw["shape"] if draw["y"] is None else draw["y"].shape
    return [int(size < whole) for size, whole in zip(sizes, draw["x"].shape)]


def _smaller(draw: Draw) -> list[int]:
    offsets = draw["offsets"] if len(draw["offsets"]) == len(fixed_entries(draw)) else [0] * draw["x"].ndim
    return [max(1, size - max(1, offset)) for size, offset in zip(draw["x"].shape, offsets)]


@kernel(
    "crop(offsets=Offsets|offsets)",
    "crop_tensor(shape=ShapeTensor|Shape|shape, offsets=OffsetsTensor|Offsets|offsets)",
    "pd_op.crop",
    domain={"shape": _smaller, "offsets": _offsets},
)
def crop(xp: Any, x: Array, shape: list[int], offsets: list[int], y: Array | None = None) -> Array:
    """A size of -1 reaches to the end of its axis."""
    bounds = list(zip(offsets or [0] * x.ndim, shape if y is None else y.shape, x.shape, strict=True))
    if any(start + size > whole for start, size, whole in bounds):
        raise ValueError("the crop reaches past the input")
    return x[tuple(slice(start, None if size == -1 else start + size) for start, size, _ in bounds)]


def _target(x: Array, axes: list[int], spans: list[slice], dropped: Sequence[int], added: Sequence[int]) -> Any:
    """The index that Python wrote, from which `set_value` got its attributes."""
    window = _window(x, axes, spans)
    index: list[Any] = []
    for axis, span in enumerate(window):
        index += [None] * added.count(axis) + [span.start if axis in dropped else span]
    return (*index, *(None for axis in added if axis >= x.ndim), ...)


def _fitting_value(draw: Draw) -> Any:
    bounds = list(map(slice, draw["starts"], draw["ends"], _steps(draw)))
    room = draw["x"][_target(draw["x"], draw["axes"], bounds, draw["decrease_axes"], draw["none_axes"])].shape
    fitting = (*[1] * draw.value.ndim, *room)[len(room) :]
    return np.resize(draw.value, [1 if size == 1 else fit for size, fit in zip(draw.shape, fitting)])


@kernel(
    "set_value(x=Input, tensor=ValueTensor, strides=steps)",
    "pd_op.set_value(strides=steps)",
    "pd_op.set_value_with_tensor(tensor=values, strides=steps)",
    ignoring="dtype",
    domain=_STRIDED | {"tensor": _fitting_value},
)
def set_value(
    xp: Any,
    release: Release,
    x: Array,
    axes: list[int],
    starts: list[int],
    ends: list[int],
    strides: list[int],
    decrease_axes: Sequence[int] = (),
    none_axes: Sequence[int] = (),
    tensor: Array | None = None,
    shape: Any = (),
    values: Any = (),
    bool_values: Any = (),
    fp16_values: Any = (),
    fp32_values: Any = (),
    fp64_values: Any = (),
    int32_values: Any = (),
    int64_values: Any = (),
) -> Array:
    if tensor is None:
        typed = bool_values, fp16_values, fp32_values, fp64_values, int32_values, int64_values
        tensor = listed(xp, shape, x.dtype, values, *typed)
    bounds = zip(axes, starts, ends, strides or [1] * len(axes), strict=True)
    spans = [_backwards(slice(*bound), x.shape[axis], release, is_read=False) for axis, *bound in bounds]
    result = x.copy()
    result[_target(x, axes, spans, decrease_axes, none_axes)] = tensor
    return result
