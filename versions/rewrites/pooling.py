"""Pooling."""

import functools
import math
from typing import Any

from migrate.rewriting import Blocked, Builder, Ints, OpView, Value, rewrite, stand_in
from migrate.rewriting.sizes import Size, as_tensor, entries, larger, minus, product

from .images import as_float32, padded, pairs, resized, spatial_axes


def _geometry(op: OpView) -> list[tuple[int, int, int, int]]:
    """For each spatial axis: its position, its declared size, the window's length and the stride."""
    x, window = op.input("x"), op.attr("kernel_size")
    axes = spatial_axes(x, op.attr("data_format", "NCHW"))
    return [(axis, x.shape[axis], length, stride) for axis, length, stride in zip(axes, window, op.attr("strides"))]


def _margins(op: OpView) -> list[tuple[int, int]] | None:
    """None where SAME padding depends on a size that is known only at run time."""
    geometry, algorithm = _geometry(op), op.attr("padding_algorithm")
    if algorithm != "SAME":
        return pairs(op.attr("paddings") if algorithm != "VALID" else [0] * len(geometry), len(geometry))
    if any(size < 0 and stride > 1 for _, size, _, stride in geometry):
        return None
    totals = [max(length - 1 - (size - 1) % stride, 0) for _, size, length, stride in geometry]
    return [(total // 2, total - total // 2) for total in totals]


def _reach(op: OpView, size: int, length: int, stride: int, margin: tuple[int, int]) -> int:
    """How far past the end of the image the last window goes. The division truncates, as Paddle's does."""
    spare = size + sum(margin) - length + (stride - 1) * op.attr("ceil_mode")
    return int(spare / stride) * stride + length - margin[0] - size


def _counts_overhang(op: OpView) -> bool:
    """Whether an average that counts padding has a window that goes further past the end than before the start."""
    is_sliding = not op.attr("adaptive") and not op.attr("global_pooling") and op.attr("kernel_size")
    if op.attr("pooling_type") != "avg" or op.attr("exclusive") or not is_sliding:
        return False
    margins = _margins(op)
    return margins is None or any(
        _reach(op, n, length, stride, margin) > margin[0]
        for (_, size, length, stride), margin in zip(_geometry(op), margins)
        for n in ([size] if size >= 0 else range(1, length + stride))
    )


def _zero_padded(b: Builder, x: Value) -> Value:
    """`x` with as many zeros round it as the op's windows see."""
    op, known = b.op, _margins(b.op)
    margins: list[tuple[Size, Size]] = []
    for position, (axis, size, length, stride) in enumerate(_geometry(op)):
        if known and size >= 0:
            margins.append((known[position][0], max(_reach(op, size, length, stride, known[position]), 0)))
            continue
        before, after = known[position] if known else _same_margin(b, b.dim(x, axis), length, stride)
        after = minus(b, after, (1 - stride) * op.attr("ceil_mode"))
        if not isinstance(before, int) or not isinstance(after, int) or stride == 1 or before + after >= length - 1:
            margins.append((before, after))
        else:  # an image that is smaller than the window still gets one
            margins.append((before, larger(b, minus(b, length - before, b.dim(x, axis)), after)))
    return padded(b, x, margins, op.attr("data_format"))


def _same_margin(b: Builder, size: Size, length: int, stride: int) -> tuple[Size, Size]:
    total = b.maximum(b.subtract(length - 1, b.remainder(b.subtract(as_tensor(b, size), 1), stride)), 0)
    before = b.floor_divide(total, 2)
    return before, b.subtract(total, before)


def _unpadded(x: Value) -> dict[str, Any]:
    return {"x": x, "paddings": [0] * (x.rank - 2), "padding_algorithm": "EXPLICIT", "ceil_mode": False}


@rewrite(when=_counts_overhang)
def average_over_whole_windows(b: Builder, x: Value) -> Value:
    return b.again(**_unpadded(_zero_padded(b, x)), exclusive=True)


@rewrite(when=_counts_overhang)
def average_within_padding(b: Builder, x: Value, *, data_format: str) -> Value:
    """The padding that counts becomes part of the image, and the average leaves out whatever lies beyond."""
    margins = _margins(b.op)
    if margins is None or any(after < before for before, after in margins):
        raise Blocked(f"{b.target.title} would divide its last windows by another number")
    inner = padded(b, x, [(before, before) for before, _ in margins], data_format)
    beyond = [n for before, after in margins for n in (0, after - before)]
    paddings = beyond if any(beyond) else beyond[::2]
    return b.again(x=inner, paddings=paddings, padding_algorithm="EXPLICIT", exclusive=True)


def _rounds_up_unevenly(op: OpView) -> bool:
    is_sliding = (
        not op.attr("adaptive") and not op.attr("global_pooling") and op.attr("padding_algorithm") == "EXPLICIT"
    )
    return op.attr("ceil_mode") and is_sliding and len(set(op.attr("paddings"))) > 1


@rewrite(when=_rounds_up_unevenly)
def round_up_by_padding(b: Builder, *, paddings: list[int], strides: list[int]) -> Value:
    margins = zip(pairs(paddings, len(strides)), strides)
    return b.again(ceil_mode=False, paddings=[n for (before, after), s in margins for n in (before, after + s - 1)])


def _overhangs_at_usual_sizes(op: OpView) -> bool:
    margins = _margins(op) if _counts_overhang(op) else None
    if margins is None or any(after < before for before, after in margins):
        return False
    return op.attr("ceil_mode") or any(after > before for before, after in margins)


@rewrite(when=_overhangs_at_usual_sizes)
def average_of_padded_image(b: Builder, x: Value, *, data_format: str) -> Value:
    return average_within_padding(b, x, data_format=data_format)


@stand_in("lp_pool2d", ignoring="exclusive pooling_type global_pooling adaptive")
def power_mean_pool(
    b: Builder, x: Value, *, norm_type: float, kernel_size: list[int], strides: list[int], data_format: str
) -> Value:
    """The sum of the powers in a window is their average times its area."""
    shared = {"kernel_size": kernel_size, "strides": strides, "data_format": data_format, "like": b.op.output()}
    if norm_type == math.inf:
        borders = {name: b.op.attr(name) for name in ("paddings", "padding_algorithm", "ceil_mode")}
        return b.pool2d(x, pooling_type="max", **borders, **shared)
    mean = b.pool2d(**_unpadded(_zero_padded(b, b.pow(x, norm_type))), pooling_type="avg", **shared)
    return b.pow(b.scale(mean, float(math.prod(kernel_size))), 1 / norm_type)


@rewrite(when=lambda op: op.attr("ceil_mode"))
def ceil_mode_by_padding(b: Builder, x: Value, *, strides: list[int]) -> Value | tuple[Value, Value]:
    """Padding by one less than the stride rounds up. Indices then count that padding, which is taken out again."""
    if b.op.attr("adaptive") or b.op.attr("global_pooling"):
        return b.again(ceil_mode=False)
    larger_image = padded(b, x, [(0, stride - 1) for stride in strides], "NCHW", -math.inf)
    out = b.again(x=larger_image, ceil_mode=False)
    assert b.repeated
    (index,) = b.repeated.outputs[b.op.output_slots[1]]
    b.redeclare(index, dtype="int32")
    if not b.op.is_used("mask"):
        return out
    lines = b.maximum(index, 0)
    run: Size = 1
    for axis in range(x.rank - 1, 2, -1):
        lines = b.floor_divide(lines, b.dim(larger_image, axis))
        index = b.subtract(index, b.multiply(lines, product(b, [run, strides[axis - 2] - 1])))
        run = product(b, [run, b.dim(x, axis)])
    return out, index


def _fixed_space(b: Builder, x: Value) -> tuple[int, ...]:
    if -1 in x.shape[2:]:
        raise Blocked(
            f"its windows depend on the size of the image, which {b.target.title} cannot express",
            "Export the model for one image size.",
        )
    return x.shape[2:]


@stand_in("spp")
def pyramid_of_pools(b: Builder, x: Value, *, pyramid_height: int, pooling_type: str) -> Value:
    """Each level is a pooling into twice as many bins a side as the one before."""
    levels = []
    for bins in (2**level for level in range(pyramid_height)):
        window = [math.ceil(size / bins) for size in _fixed_space(b, x)]
        spare = [length * bins - size for length, size in zip(window, x.shape[2:])]
        paddings = [n for total in spare for n in (total - total // 2, total // 2)]
        like = resized(x, [2, 3], [bins, bins])
        pooled = b.pool2d(x, window, strides=window, paddings=paddings, pooling_type=pooling_type, like=like)
        levels.append(b.flatten(pooled, 1, 3))
    return b.concat(levels, 1)


def _fractional_windows(size: int, count: int, length: int, u: float) -> list[range]:
    pitch = as_float32((size - length) / (count - 1 if length else count))
    if not length:
        u = as_float32(u * min((size // count + 2) / pitch - 1, (size + 1 - size // count) / pitch - count + 1))
    starts = [int(as_float32(as_float32(at + u) * pitch)) - int(as_float32(u * pitch)) for at in range(count + 1)]
    return [range(starts[at], min(starts[at] + length if length else starts[at + 1], size)) for at in range(count)]


@stand_in("fractional_max_pool2d fractional_max_pool3d", ignoring="return_mask")
def gather_fractional_windows(
    b: Builder, x: Value, *, output_size: list[int], kernel_size: list[int], random_u: float
) -> Value:
    """The windows are fixed, so their elements can be gathered and compared, axis by axis."""
    if not random_u:
        raise Blocked("its windows are drawn at random", "Export the model with a fixed random_u.")
    for axis, (size, count, length) in enumerate(zip(_fixed_space(b, x), output_size, kernel_size), 2):
        windows = _fractional_windows(size, count, length, random_u)
        steps = [[min(w.start + step, w.stop - 1) for w in windows] for step in range(max(map(len, windows)))]
        x = functools.reduce(b.maximum, [b.index_select(x, b.constant(at, "int32"), axis) for at in steps])
    return x


def _unpooled_sizes(b: Builder, x: Value) -> list[Size]:
    axes = enumerate(zip(*map(b.op.attr, ("ksize", "strides", "paddings"))), 2)
    return [minus(b, product(b, [b.dim(x, axis), s]), s + 2 * pad - length) for axis, (length, s, pad) in axes]


@rewrite(when=lambda op: op.dynamic("output_size") in (None, [0, 0]), by_form=True)
def spell_out_unpooled_size(b: Builder, x: Value) -> Value:
    sizes = _unpooled_sizes(b, x)
    is_fixed = all(isinstance(size, int) for size in sizes)
    return b.again(output_size=sizes if is_fixed else b.concat([as_tensor(b, size) for size in sizes], 0))


@rewrite()
def unpooled_size_from_window(b: Builder, x: Value, *, output_size: Ints) -> Value:
    """The window has no other use than to give the size, so choose one that gives this size."""
    sizes = entries(b, output_size)[-2:]
    if any(not isinstance(size, int) or size < 1 for size in sizes):
        raise Blocked(f"its output size is computed at run time, which {b.target.title} cannot express")
    return b.again(output_size=None, ksize=sizes, strides=[0, 0], paddings=[0, 0])


@rewrite(when=lambda op: op.attr("adaptive") and op.attr("use_mkldnn"), keeps_gradient=True)
def pool_without_onednn(b: Builder) -> Value:
    return b.again(use_mkldnn=False)
