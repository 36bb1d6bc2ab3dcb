"""Features for text matching and click-through models."""

import struct
from typing import Any

import numpy as np

from migrate.kernels import Array, DType, Ragged, kernel
from migrate.kernels.domains import Domain, Draw, indices, positive
from migrate.kernels.sequences import as_many_sequences, from_lengths, joined, sequence_pool, split

_P1, _P2, _P3, _P4, _P5 = (
    0x9E3779B185EBCA87,
    0xC2B2AE3D27D4EB4F,
    0x165667B19E3779F9,
    0x85EBCA77C2B2AE63,
    0x27D4EB2F165667C5,
)
_WORD = 2**64


def _rotated(word: int, bits: int) -> int:
    return sum(divmod(word % _WORD << bits, _WORD))


def _mixed(total: int, word: int) -> int:
    return _rotated(total + word * _P2, 31) * _P1 % _WORD


def _xxh64(content: bytes, seed: int) -> int:
    """XXH64, of a whole number of 32-bit words."""
    words = struct.unpack_from(f"<{len(content) // 8}Q", content)
    striped, total = len(words) // 4 * 4, seed + _P5
    if striped:
        lanes = [seed + _P1 + _P2, seed + _P2, seed, seed - _P1]
        for place, word in enumerate(words[:striped]):
            lanes[place % 4] = _mixed(lanes[place % 4], word)
        total = sum(map(_rotated, lanes, (1, 7, 12, 18)))
        for lane in lanes:
            total = (total ^ _mixed(0, lane)) * _P1 + _P4
    total += len(content)
    for word in words[striped:]:
        total = _rotated(total ^ _mixed(0, word), 27) * _P1 + _P4
    if len(content) % 8:
        total = _rotated(total ^ int.from_bytes(content[-4:], "little") * _P1, 23) * _P2 + _P3
    for shift, factor in ((33, _P2), (29, _P3), (32, 1)):
        total %= _WORD
        total = (total ^ total >> shift) * factor
    return total


@kernel("hash", "pd_op.hash", ignoring="runtime_shape")
def hash_rows(xp: Any, x: Array, num_hash: int, mod_by: int) -> Array:
    layout = f"<{x.shape[-1]}{'q' if x.dtype == xp.int64 else 'i'}"
    rows = [struct.pack(layout, *row) for row in x.tolist()]
    return xp.asarray([[[_xxh64(row, seed) % mod_by] for seed in range(num_hash)] for row in rows], x.dtype)


@kernel("cvm", "pd_op.cvm", ignoring="CVM cvm", domain={"x": positive})
def cvm(xp: Any, x: Array, use_cvm: bool) -> Array:
    """The first two columns count shows and clicks."""
    shows, clicks = xp.log(x[:, :1] + 1), xp.log(x[:, 1:2] + 1)
    return xp.concatenate([shows, clicks - shows, x[:, 2:]], 1) if use_cvm else x[:, 2:]


@kernel(
    "fusion_seqpool_cvm_concat",
    "pd_op.fusion_seqpool_cvm_concat",
    ignoring="CVM cvm use_cvm",
    domain={"x": lambda draw: [as_many_sequences(draw, np.abs(part.data), 3) for part in draw["x"]]},
)
def fusion_seqpool_cvm_concat(xp: Any, x: list[Ragged], pooltype: str, axis: int) -> Ragged:
    pooled = xp.concatenate([cvm(xp, sequence_pool(xp, part, pooltype, 0).data, True) for part in x], axis)
    return from_lengths(pooled, [1] * len(pooled))


@kernel(
    "match_matrix_tensor",
    "pd_op.match_matrix_tensor",
    domain={"y": lambda draw: as_many_sequences(draw, draw.value, len(draw["x"].spans))},
)
def match_matrix_tensor(xp: Any, x: Ragged, y: Ragged, w: Array, dim_t: int) -> Ragged:
    """For each pair of sequences, the score of [channel, row of x, row of y] as one column."""
    channels = w.reshape(len(w), dim_t, -1).transpose(1, 0, 2)
    pairs = zip(split(x), split(y), strict=True)
    return joined(xp, [(left @ channels @ right.T).reshape(-1, 1) for left, right in pairs])


def _images(x: Ragged, row: Ragged, column: Ragged) -> list[Array]:
    """Each sequence as [channel, row, column]. Two other tensors' sequences give the sizes."""
    triples = zip(split(x), split(row), split(column), strict=True)
    return [image.reshape(-1, len(rows), len(columns)) for image, rows, columns in triples]


def _images_of(channels: str) -> dict[str, Domain]:
    def images(draw: Draw) -> Ragged:
        sizes = draw[channels] * np.diff(draw["row"].lod[-1]) * np.diff(draw["column"].lod[-1])
        return from_lengths(draw.rng.uniform(-3, 3, (sizes.sum(), 1)), sizes.tolist())

    return {"column": lambda draw: as_many_sequences(draw, draw.value, len(draw["row"].spans)), "x": images}


@kernel("var_conv_2d -> Out", domain=_images_of("input_channel"))
def var_conv_2d(
    xp: Any,
    x: Ragged,
    row: Ragged,
    column: Ragged,
    w: Array,
    input_channel: int,
    output_channel: int,
    kernel_h: int,
    kernel_w: int,
    stride_h: int,
    stride_w: int,
) -> Ragged:
    filters = w.reshape(output_channel, input_channel, kernel_h, kernel_w)

    def convolved(image: Array) -> Array:
        _, height, width = image.shape
        filled = xp.pad(image, [(0, 0), (kernel_h // 2,) * 2, (kernel_w // 2,) * 2])
        terms = [
            xp.tensordot(filters[:, :, y, x], filled[:, y : y + height : stride_h, x : x + width : stride_w], 1)
            for y in range(kernel_h)
            for x in range(kernel_w)
        ]
        return xp.stack(terms).sum(0).reshape(-1, 1)

    return joined(xp, list(map(convolved, _images(x, row, column))))


@kernel("sequence_topk_avg_pooling", domain=_images_of("channel_num"))
def sequence_topk_avg_pooling(
    xp: Any, x: Ragged, row: Ragged, column: Ragged, topks: list[int], channel_num: int
) -> Ragged:
    def pooled(image: Array) -> Array:
        ranked = xp.sort(image.transpose(1, 0, 2), 2)
        return xp.stack([ranked[..., -k:].sum(2) / k for k in topks], 2).reshape(-1, channel_num * len(topks))

    return joined(xp, list(map(pooled, _images(x, row, column))))


@kernel(
    "tdm_child",
    "pd_op.tdm_child",
    domain={"x": indices(lambda draw: len(draw["tree_info"])), "tree_info": indices(lambda draw: draw.shape[0])},
)
def tdm_child(xp: Any, x: Array, tree_info: Array, child_nums: int, dtype: DType) -> tuple[Array, Array]:
    """A node's row holds its item, layer and parent, and then its children. Only leaves have an item."""
    has_children = ((x != 0) & (tree_info[x, 3] != 0))[..., None]
    children = tree_info[x, 3 : 3 + child_nums] * has_children
    return children.astype(dtype), ((tree_info[children, 0] != 0) & has_children).astype(dtype)
