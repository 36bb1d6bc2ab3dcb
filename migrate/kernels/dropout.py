"""Dropout."""

from typing import Any

import numpy as np

from migrate.kernels import Array, kernel
from migrate.kernels.domains import between


@kernel(
    "dropout(p=dropout_prob, mode=dropout_implementation)",
    "dropout_nd(p=dropout_prob, mode=dropout_implementation)",
    "pd_op.dropout",
    ignoring="axis Seed seed_tensor seed fix_seed",
    domain={"p": between(0.1, 0.9)},
)
def dropout(xp: Any, x: Array, p: float, mode: str, is_test: bool) -> tuple[Array, Array]:
    """In training the mask is not the one that Paddle would draw, but it is the same on every run and device."""
    is_upscaled = mode == "upscale_in_train"
    if is_test:
        return x if is_upscaled else x * x.dtype.type(1 - p), None
    mask = xp.asarray(np.random.default_rng(0).random(x.shape) >= p)
    return x * mask * x.dtype.type(1 / (1 - p) if is_upscaled and p < 1 else 1), mask.astype("uint8")
