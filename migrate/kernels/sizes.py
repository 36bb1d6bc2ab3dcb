"""Domains for operands that hold sizes, and for the tensors that have to fit them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from migrate.kernels.arguments import dense
from migrate.kernels.domains import Draw

_LARGEST = 1 << 22


def fixed_entries(draw: Draw) -> list[int | None]:
    """Of a list of integers that is being drawn: those that the program fixes, and None for the others."""
    return [
        int(item) if is_fixed else None
        for tensor, is_fixed in zip(draw.tensors, draw.is_fixed)
        for item in dense(tensor).ravel()
    ]


def declared_result(draw: Draw, rank: int) -> Sequence[int]:
    """The declared shape of the first result, or one that is all unknown if it has another rank."""
    return draw.output_shapes[0] if len(draw.output_shapes[0]) == rank else [-1] * rank


def as_declared(draw: Draw) -> list[int]:
    """The shape of a new tensor."""
    declared = declared_result(draw, len(fixed_entries(draw)))
    is_modest = abs(math.prod(declared)) <= _LARGEST >> 6
    return [size if size > 0 and is_modest else 2 + axis % 3 for axis, size in enumerate(declared)]


def grown(draw: Draw, axis: int, size: int) -> Any:
    """The input with another size along one axis."""
    if draw.value.size // draw.shape[axis] * size > _LARGEST * 4:
        raise ValueError("it would be too large")
    return np.take(draw.value, draw.rng.integers(0, draw.shape[axis], size), axis)


def at_least(draw: Draw, sizes: dict[int, int]) -> Any:
    """The input, with its dynamic axes grown to the given sizes where they are shorter."""
    for axis, size in sizes.items():
        if draw.declared[0][axis] < 0 and draw.shape[axis] < size:
            draw.tensors[0] = grown(draw, axis, size)
    return draw.value


def factors(total: int, count: int) -> list[int]:
    """`count` sizes whose product is `total`, as even as they come."""
    sizes, prime = [1] * count, 2
    while total > 1:
        while total % prime:
            prime += 1
        sizes[sizes.index(min(sizes))] *= prime
        total //= prime
    return sizes
