"""The three ways in which a function comes to replace an op."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from migrate.catalog import data
from migrate.catalog.mapping import rows
from migrate.rewriting.view import OpView

Function = TypeVar("Function", bound=Callable[..., Any])
Condition = Callable[[OpView], object]


@dataclass(eq=False)
class Rewrite:
    function: Callable[..., Any]
    when: Condition | None = None
    ignoring: str = ""
    """Inputs and attributes, space-separated, that the function need not read."""
    by_form: bool = False
    """Whether `when` alone tells an old op from a new one, so that the writer's release need not be certain."""
    keeps_gradient: bool = False
    """Whether the op's `_grad` twin is still right afterwards."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def why(self) -> str:
        """The first paragraph of the docstring."""
        return " ".join((self.function.__doc__ or "").split("\n\n")[0].split())

    def applies_to(self, op: OpView) -> bool:
        return self.when is None or bool(self.when(op))


REWRITES: dict[str, Rewrite] = {}
STAND_INS: dict[str, list[Rewrite]] = defaultdict(list)
TRANSLATIONS: dict[str, list[Rewrite]] = defaultdict(list)


def rewrite(when: Condition | None = None, **options: Any) -> Callable[[Function], Function]:
    """A function that a checkpoint or a quirk names."""

    def register(function: Function) -> Function:
        if REWRITES.setdefault(function.__name__, Rewrite(function, when, **options)).function is not function:
            raise ValueError(f"two rewrites are called {function.__name__}")
        return function

    return register


def stand_in(ops: str, when: Condition | None = None, **options: Any) -> Callable[[Function], Function]:
    """Replaces these ops, in their newest meaning, wherever the target lacks them."""
    return _for_ops(STAND_INS, ops, when, options)


def translation(ops: str, when: Condition | None = None, **options: Any) -> Callable[[Function], Function]:
    """Takes these ops, in their newest meaning, to the other dialect where their row cannot."""
    return _for_ops(TRANSLATIONS, ops, when, options)


def _for_ops(
    table: dict[str, list[Rewrite]], ops: str, when: Condition | None, options: dict[str, Any]
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        rule = Rewrite(function, when, **options)
        for op_type in ops.split():
            table[op_type].append(rule)
        return function

    return register


@cache
def load() -> None:
    data.import_modules("migrate.versions.rewrites")
    data.import_modules("migrate.translate.irregular")


def stand_ins_for(op_type: str) -> list[Rewrite]:
    """Those of the op, and of its twin in the other dialect."""
    row = rows().get(op_type)
    names = dict.fromkeys([op_type, op_type.removesuffix("_"), *((row.desc, row.op) if row else ())])
    return [rule for name in names for rule in STAND_INS.get(name, ())]


def translations_for(op_type: str) -> list[Rewrite]:
    return TRANSLATIONS.get(op_type) or TRANSLATIONS.get(op_type.removesuffix("_"), [])
