"""One set of classes for both dialects.

In a ProgramDesc a Value is a variable, which many ops may write. In PIR it is written once.
Rules edit copies of ops: the source model stays whole, for validation to compare against.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Final, Literal, NamedTuple

from migrate.release import Release

Dialect = Literal["desc", "pir"]
DESC: Final = "desc"
PIR: Final = "pir"

Shape = tuple[int, ...]
"""A dimension is -1 where it is known only at run time."""


@dataclass(eq=False, slots=True)
class Value:
    name: str
    dtype: str = "float32"
    dims: Shape | None = None
    kind: str = "tensor"
    lod_level: int = 0
    persistable: bool = False
    is_parameter: bool = False
    stop_gradient: bool = False
    stored: Any = field(default=None, repr=False)
    """The declaration as the file had it, written back unless the value is copied."""

    @property
    def shape(self) -> Shape:
        return self.dims or ()

    @property
    def rank(self) -> int:
        return len(self.shape)

    def copy(self, **changes: Any) -> Value:
        return replace(self, stored=None, **changes)

    def describe(self) -> str:
        return f"{self.dtype}{list(self.shape)}" if self.kind == "tensor" else self.kind


class Vector(list[Value]):
    """A PIR operand or result that is a list of tensors. Unlike in a ProgramDesc, a list of one is not a tensor."""


@dataclass(eq=False, slots=True)
class Op:
    type: str
    """`elementwise_add` in a ProgramDesc, `pd_op.add` in PIR."""
    inputs: dict[str, list[Value]] = field(default_factory=dict)
    outputs: dict[str, list[Value]] = field(default_factory=dict)
    attrs: dict[str, Any] = field(default_factory=dict)
    kinds: dict[str, str] = field(default_factory=dict)
    """The wire type of each attribute. One of kind `var` or `var[]` is held among the inputs."""
    blocks: list[Block] = field(default_factory=list, repr=False)
    """PIR regions, or the ProgramDesc blocks that attributes of kind `block` index."""
    stored: Any = field(default=None, repr=False)
    """The op as the file had it, written back unless the op is copied."""
    origin: Op | None = field(default=None, repr=False)
    """The op of the source model that this one stands for."""
    release: Release | None = None
    """Whose meaning the op has on its way to the target. None until it sets out."""
    applied: frozenset[object] = field(default=frozenset(), repr=False)
    """The actions that it has been through, so that an op which a rewrite repeats does not meet them again."""

    @property
    def dialect(self) -> Dialect:
        return PIR if "." in self.type else DESC

    def input(self, slot: str) -> Value:
        return self.inputs[slot][0]

    def output(self, slot: str) -> Value:
        return self.outputs[slot][0]

    def has(self, slot: str) -> bool:
        """Whether this input is filled."""
        return bool(self.inputs.get(slot))

    @property
    def operands(self) -> list[Value]:
        return [value for values in self.inputs.values() for value in values]

    @property
    def results(self) -> list[Value]:
        return [value for values in self.outputs.values() for value in values]

    def copy(self, type: str | None = None) -> Op:
        """A copy whose dictionaries may be edited. The lists of values in them are shared, so replace those."""
        named = dict(self.inputs), dict(self.outputs), dict(self.attrs), dict(self.kinds)
        return Op(type or self.type, *named, self.blocks, None, self.origin or self, self.release, self.applied)

    def substituted(self, values: dict[Value, Value]) -> Op:
        """This op with some values replaced, in its blocks too. It is the op itself if it mentions none."""

        def slots(named: dict[str, list[Value]]) -> dict[str, list[Value]]:
            return {slot: type(held)(values.get(value, value) for value in held) for slot, held in named.items()}

        if not self.blocks and values.keys().isdisjoint(self.operands) and values.keys().isdisjoint(self.results):
            return self
        op = self.copy()
        op.inputs, op.outputs = slots(self.inputs), slots(self.outputs)
        op.blocks = [block.with_ops([inner.substituted(values) for inner in block.ops]) for block in self.blocks]
        return op


@dataclass(eq=False, slots=True)
class Block:
    ops: list[Op] = field(default_factory=list)
    arguments: list[Value] = field(default_factory=list)
    """Of a PIR loop body."""
    variables: list[Value] = field(default_factory=list)
    """Those that a ProgramDesc block declared. The writer declares any others."""
    stored: Any = field(default=None, repr=False)

    def with_ops(self, ops: list[Op]) -> Block:
        return Block(ops, self.arguments, self.variables, self.stored)

    def replacing(self, become: Callable[[Op], list[Op]]) -> Block:
        """With every op, in inner blocks too, replaced by what it becomes."""
        ops = [new for op in self.ops for new in become(op)]
        for position, op in enumerate(ops):
            if op.blocks:
                holder = ops[position] = op.copy()
                holder.blocks, holder.stored = [block.replacing(become) for block in op.blocks], op.stored
        return self.with_ops(ops)

    def walk(self) -> Iterator[Op]:
        """Every op, each before those of its own blocks."""
        for op in self.ops:
            yield op
            for block in op.blocks:
                yield from block.walk()


class Record(NamedTuple):
    """Where one weight lies on disk."""

    file: Path
    start: int
    data_start: int
    end: int
    dtype: str
    shape: Shape


@dataclass(eq=False, slots=True)
class Model:
    dialect: Dialect
    main: Block
    version: int = 0
    """The stamp: a release's number in a ProgramDesc, the format's version in PIR."""
    op_versions: dict[str, int] = field(default_factory=dict)
    weights: dict[str, Record] = field(default_factory=dict)
    detached: list[Block] = field(default_factory=list)
    """ProgramDesc blocks that no op runs. Pruning leaves them behind, and their weights still count."""
    release: Release | None = None
    """The release whose meaning the ops have, once that is known."""
    widens_scalars: bool = False
    """Whether 0-D values are written with shape [1], on the way to a release that has no others."""
    stored: Any = field(default=None, repr=False)

    def walk(self) -> Iterator[Op]:
        return self.main.walk()

    def blocks(self) -> list[Block]:
        return [self.main, *(block for op in self.walk() for block in op.blocks)]

    @property
    def inputs(self) -> dict[str, Value]:
        """By name, in the order in which callers give them."""
        if self.dialect == DESC:
            return {value.name: value for op in self._by_column("feed") for value in op.results}
        feeds = [op for op in self.main.ops if op.type in ("pd_op.data", "pd_op.feed")]
        return {op.attrs["name"]: op.results[0] for op in feeds if not op.results[0].persistable}

    @property
    def outputs(self) -> list[tuple[str, Value]]:
        """In order. A list, because one variable may be fetched twice."""
        if self.dialect == DESC:
            return [(value.name, value) for op in self._by_column("fetch") for value in op.operands]
        return [(op.attrs["name"], op.operands[0]) for op in self._by_column("pd_op.fetch")]

    @property
    def parameters(self) -> dict[str, Value]:
        """The values that have a record among the weights."""
        if self.dialect == PIR:
            values = [op.results[0] for op in self.main.ops if op.type in ("builtin.parameter", "pd_op.data")]
        else:
            values = [value for block in self.blocks() + self.detached for value in block.variables]
        stored_kinds = ("tensor", "selected_rows")
        return {value.name: value for value in reversed(values) if value.persistable and value.kind in stored_kinds}

    def _by_column(self, type: str) -> list[Op]:
        return sorted((op for op in self.main.ops if op.type == type), key=lambda op: op.attrs.get("col", 0))
