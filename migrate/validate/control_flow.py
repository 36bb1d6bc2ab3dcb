"""Ops that run blocks or move whole variables, which the interpreter does itself."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from migrate.graph import Op

if TYPE_CHECKING:
    from migrate.validate.interpreter import Interpreter

HANDLERS: dict[str, Callable[[Interpreter, Op], None]] = {}
