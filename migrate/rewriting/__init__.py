"""What a rewrite is written with. docs/rules.md has a walk-through."""

from migrate.errors import Blocked
from migrate.graph import Value, is_float, is_integer
from migrate.rewriting.builder import Builder
from migrate.rewriting.registry import rewrite, stand_in, translation
from migrate.rewriting.result_types import tensor
from migrate.rewriting.view import Ints, Number, OpView

__all__ = [
    "Blocked",
    "Builder",
    "Ints",
    "Number",
    "OpView",
    "Value",
    "is_float",
    "is_integer",
    "rewrite",
    "stand_in",
    "tensor",
    "translation",
]
