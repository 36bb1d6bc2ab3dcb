"""Ways to draw an input that an op accepts, for the `domain=` of its kernel."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from migrate.graph import Shape
from migrate.kernels.arguments import dense


@dataclass
class Draw:
    """One input that is about to be drawn. Arrays here are always NumPy's."""

    rng: np.random.Generator
    arguments: dict[str, Any]
    """Every argument of the kernel as it stands: attributes, constants, and the inputs drawn so far."""
    tensors: list[Any]
    """What this input holds so far, which is arbitrary numbers of the right shape and dtype."""
    is_fixed: list[bool]
    """Which of those tensors are constants of the program. They keep their values."""
    output_shapes: list[Shape]
    """As declared, with -1 for what is not known."""
    declared: list[Shape]
    """Those of this input's own variables, likewise."""

    def __getitem__(self, name: str) -> Any:
        return self.arguments[name]

    @property
    def value(self) -> Any:
        return dense(self.tensors[0])

    @property
    def shape(self) -> Shape:
        return self.value.shape

    def integers(self, low: Any, high: Any) -> Any:
        """From `low` up to but not including `high`."""
        return self.rng.integers(low, high, self.shape)

    def uniform(self, low: float, high: float) -> Any:
        return self.rng.uniform(low, high, self.shape)


Domain = Callable[[Draw], Any]
"""Returns an array, a Ragged, a list of them, a number or a list of numbers. It is cast to the variable's dtype."""


def between(low: float, high: float) -> Domain:
    return lambda draw: draw.uniform(low, high)


def positive(draw: Draw) -> Any:
    return np.abs(draw.value) + (0.25 if draw.value.dtype.kind == "f" else 1)


def nonzero(draw: Draw) -> Any:
    return np.where(np.abs(draw.value) < 0.25, 3, draw.value)


def indices(count: Callable[[Draw], Any]) -> Domain:
    """Valid positions along an axis of `count(draw)` elements."""
    return lambda draw: draw.integers(0, count(draw))


def with_nans(draw: Draw) -> Any:
    if draw.value.dtype.kind != "f":
        return draw.value
    return np.where(draw.uniform(0, 1) < 0.15, np.nan, draw.value)
