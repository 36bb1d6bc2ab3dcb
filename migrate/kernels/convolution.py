"""Convolutions, as matrix products over patches."""

import math
from collections.abc import Sequence
from typing import Any

from migrate.kernels import Array, NoKernel, kernel
from migrate.kernels.domains import Domain, Draw
from migrate.kernels.replaceable import replaceable
from migrate.kernels.sampling import between_pixels
from migrate.kernels.windows import (
    Pads,
    along,
    channels_first,
    in_format,
    overlap_add,
    patches,
    positions,
    resolve_pads,
    widened,
)


@replaceable
def convolve(
    xp: Any, x: Array, w: Array, strides: Sequence[int], pads: Pads, dilations: Sequence[int], groups: int
) -> Array:
    """`x` is [batch, channels, *space] and `w` is [filters, channels / groups, *window]."""
    return _weigh(xp, patches(xp, x, w.shape[2:], strides, pads, dilations), w, groups)


def _weigh(xp: Any, columns: Array, w: Array, groups: int) -> Array:
    batch, channels, _, *counts = columns.shape
    if channels != w.shape[1] * groups:
        raise ValueError(f"{groups} groups of {w.shape[1]} channels are not the input's {channels}")
    filters = widened(w).reshape(groups, len(w) // groups, math.prod(w.shape[1:]))
    products = xp.matmul(filters, widened(columns).reshape(batch, groups, filters.shape[2], math.prod(counts)))
    return products.reshape(batch, len(w), *counts).astype(columns.dtype, copy=False)


def _dilations(dilations: list[int], padding_algorithm: str) -> list[int]:
    return [1] * len(dilations) if padding_algorithm == "SAME" else dilations


def _with_fused_tail(xp: Any, out: Array, bias: Array | None, activation: str, alpha: float) -> Array:
    out = out if bias is None else out + along(bias, 1, out.ndim)
    if activation in ("relu", "leaky_relu"):
        return xp.where(out > 0, out, alpha * out)
    if activation == "relu6":
        return xp.clip(out, 0, alpha)
    if activation == "swish":
        return out / (1 + xp.exp(-alpha * out))
    if activation:
        raise NoKernel(f"there is no kernel for a fused {activation}")
    return out


@kernel("conv2d", until="2.5", ignoring="fuse_beta")
def fused_conv(
    xp: Any,
    input: Array,
    filter: Array,
    bias: Array | None,
    residual_data: Array | None,
    strides: list[int],
    paddings: list[int],
    padding_algorithm: str,
    dilations: list[int],
    groups: int,
    data_format: str,
    use_mkldnn: bool,
    fuse_residual_connection: bool,
    fuse_activation: str,
    fuse_alpha: float,
) -> Array:
    """Only the oneDNN kernel looks at what was fused into the op."""
    out = conv(xp, input, filter, strides, paddings, padding_algorithm, dilations, groups, data_format)
    if not use_mkldnn:
        return out
    return _with_fused_tail(
        xp, out + residual_data if fuse_residual_connection else out, bias, fuse_activation, fuse_alpha
    )


@kernel("conv2d", since="2.5")
@kernel("conv3d", "depthwise_conv2d", "pd_op.conv2d", "pd_op.conv3d", "pd_op.depthwise_conv2d")
def conv(
    xp: Any,
    input: Array,
    filter: Array,
    strides: list[int],
    paddings: list[int],
    padding_algorithm: str,
    dilations: list[int],
    groups: int,
    data_format: str,
) -> Array:
    x = channels_first(xp, input, data_format)
    pads = resolve_pads(paddings, padding_algorithm, x.shape[2:], filter.shape[2:], strides)
    out = convolve(xp, x, filter, strides, pads, _dilations(dilations, padding_algorithm), groups)
    return in_format(xp, out, data_format)


@kernel(
    *(f"{name}(x=Input)" for name in ("conv2d_transpose", "conv3d_transpose", "depthwise_conv2d_transpose")),
    *("pd_op.conv2d_transpose", "pd_op.conv3d_transpose", "pd_op.depthwise_conv2d_transpose"),
)
def conv_transpose(
    xp: Any,
    x: Array,
    filter: Array,
    strides: list[int],
    paddings: list[int],
    padding_algorithm: str,
    dilations: list[int],
    groups: int,
    data_format: str,
    output_size: list[int] | None,
    output_padding: list[int] | None,
) -> Array:
    x, window = channels_first(xp, x, data_format), filter.shape[2:]
    batch, channels, *space = x.shape
    pads = resolve_pads(paddings, padding_algorithm, space, window, strides)
    dilations = _dilations(dilations, padding_algorithm)
    least = [(n - 1) * s + d * (k - 1) + 1 - sum(p) for n, s, d, k, p in zip(space, strides, dilations, window, pads)]
    sizes = output_size or [n + more for n, more in zip(least, output_padding or [0] * len(space))]
    if channels != len(filter) or not all(0 < n <= size < n + s for n, size, s in zip(least, sizes, strides)):
        raise ValueError(f"a filter of {filter.shape} cannot take {x.shape} to {sizes}")
    filters = widened(filter).reshape(groups, channels // groups, -1).transpose(0, 2, 1)
    columns = xp.matmul(filters, widened(x).reshape(batch, groups, channels // groups, -1))
    columns = columns.reshape(batch, -1, math.prod(window), *space)
    return in_format(xp, overlap_add(xp, columns, sizes, window, strides, pads, dilations), data_format).astype(x.dtype)


def _window_shaped(per_element: int) -> Domain:
    """Offsets and masks have channels for each element of the window, and the size of the result."""

    def draw_it(draw: Draw) -> Any:
        x, window = draw["x"], draw["filter"].shape[2:]
        counts = positions(x.shape[2:], window, draw["strides"], [(p, p) for p in draw["paddings"]], draw["dilations"])
        return draw.rng.uniform(-2, 2, (len(x), per_element * draw["deformable_groups"] * math.prod(window), *counts))

    return draw_it


@kernel(
    "deformable_conv(x=Input)",
    "deformable_conv_v1(x=Input)",
    "pd_op.deformable_conv",
    ignoring="im2col_step",
    domain={"offset": _window_shaped(2), "mask": _window_shaped(1)},
)
def deformable_conv(
    xp: Any,
    x: Array,
    offset: Array,
    mask: Array | None,
    filter: Array,
    strides: list[int],
    paddings: list[int],
    dilations: list[int],
    groups: int,
    deformable_groups: int,
) -> Array:
    window, counts, images = filter.shape[2:], offset.shape[2:], len(x) * deformable_groups
    shifts = offset.reshape(images, *window, 2, *counts)
    coordinates = [
        shifts[:, :, :, axis]
        + along(xp.arange(window[axis], dtype=x.dtype) * dilations[axis], 1 + axis, 5)
        + along(xp.arange(counts[axis], dtype=x.dtype) * strides[axis] - paddings[axis], 3 + axis, 5)
        for axis in (0, 1)
    ]
    columns = between_pixels(xp, x.reshape(images, -1, *x.shape[2:]), coordinates)
    if mask is not None:
        columns = columns * mask.reshape(images, 1, *window, *counts)
    return _weigh(xp, columns.reshape(*x.shape[:2], math.prod(window), *counts), filter, groups)
