"""What a rule may know about the model around its op, and where it records what it did."""

import itertools
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import Any, NamedTuple

from migrate.catalog.signatures import forward_type
from migrate.catalog.targets import Target
from migrate.graph import Model, Op, Value
from migrate.release import Release
from migrate.rewriting.constants import find_constants


class Rule(NamedTuple):
    """A reason for a change, as the report shows it."""

    id: str
    kind: str
    """`checkpoint`, `stand-in`, `translation`, `workaround`, `signature` or `accepted`."""
    why: str
    since: Release | None = None


class Step(NamedTuple):
    rule: Rule
    detail: str


class Context:
    def __init__(self, source: Model, target: Target, allow: Collection[str] = ()) -> None:
        assert source.release
        self.source, self.writer, self.target, self.allow = source, source.release, target, allow
        self.steps: dict[Op, list[Step]] = defaultdict(list)
        """By the source op that they were taken for."""
        self.used = {value for op in source.walk() for value in op.operands}
        self.made_by: dict[Value, Op] = {}
        """The settled op that last wrote each value so far."""
        self._numbers = itertools.count()

    @cached_property
    def constants(self) -> dict[Value, Any]:
        return find_constants(self.source)

    @cached_property
    def op_types(self) -> set[str]:
        return {op.type for op in self.source.walk()}

    @cached_property
    def differentiated(self) -> set[str]:
        """The op types whose gradient the program computes."""
        return {forward for op_type in self.op_types if (forward := forward_type(op_type)) != op_type}

    @cached_property
    def _names(self) -> set[str]:
        declared = {value.name for block in self.source.blocks() for value in block.variables}
        return declared | {value.name for op in self.source.walk() for value in op.results}

    def fresh(self, like: Value) -> Value:
        """A new temporary of the same type, under a name that the model does not use."""
        name = next(name for number in self._numbers if (name := f"migrate_{number}.tmp") not in self._names)
        return Value(name, like.dtype, like.dims, like.kind, like.lod_level)

    def record(self, op: Op, rule: Rule, detail: str = "") -> None:
        steps = self.steps[op.origin or op]
        if (rule, detail) not in steps:
            steps.append(Step(rule, detail))
