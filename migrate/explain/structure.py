"""A model as a graph with no temporary names, and the pairing of two such graphs' ops."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from migrate.catalog import attributes
from migrate.catalog.mapping import Row, rows
from migrate.catalog.signatures import Signature, nearest_signature
from migrate.graph import DESC, DTYPE_NAMES, Block, Model, Op, Value
from migrate.report.findings import places_in
from migrate.report.words import brief, short_name
from migrate.rewriting.constants import CONSTANT_OPS, find_constants, folded
from migrate.translate.interface import INTERFACE_OPS


class Source(NamedTuple):
    """Where an operand comes from: an op's output slot, or with no op an `input` or a `weight` of some name."""

    node: Node | None
    slot: str
    position: int | str


@dataclass(eq=False)
class Node:
    name: str
    """That by which it is paired."""
    type: str
    place: str
    attrs: dict[str, Any] = field(default_factory=dict)
    defaults: dict[str, Any] = field(default_factory=dict)
    inputs: dict[str, list[Source]] = field(default_factory=dict)
    results: dict[str, list[str]] = field(default_factory=dict)
    """The types of those that are used."""
    readers: list[Node] = field(default_factory=list)

    @property
    def sources(self) -> list[Source]:
        return [source for slot in sorted(self.inputs) for source in self.inputs[slot]]


class Structure:
    """The ops that compute something, and last a node that reads the model's outputs.

    With `as_pir`, ProgramDesc ops take the names that their twins have in PIR.
    """

    def __init__(self, model: Model, as_pir: bool) -> None:
        assert model.release
        self._release, self._as_pir, self._places = model.release, as_pir, places_in(model)
        constants = find_constants(model)
        self._ops = {op: folded(op, constants) for op in model.walk()}
        self._used = {value for op in self._ops.values() for value in op.operands}
        self._spent = {value for op in self._ops for value in op.operands} - self._used
        self._sources = {value: Source(None, "weight", name) for name, value in model.parameters.items()}
        self._sources |= {value: Source(None, "input", name) for name, value in model.inputs.items()}
        self.nodes: list[Node] = []
        self._add_block(model.main, {})
        outputs = {str(position): [self._source(value)] for position, (_, value) in enumerate(model.outputs)}
        self._add(Node("", "the model's outputs", "", inputs=outputs))

    def _add_block(self, block: Block, around: dict[str, list[Source]]) -> None:
        for op in block.ops:
            if op.type in INTERFACE_OPS or (op.type in CONSTANT_OPS and self._spent.issuperset(op.results)):
                continue
            node = self._node(op, around)
            for number, inner in enumerate(op.blocks):
                self._sources |= {value: Source(node, "argument", i) for i, value in enumerate(inner.arguments)}
                self._add_block(inner, {"block": [Source(node, "block", number)]})

    def _node(self, stored: Op, around: dict[str, list[Source]]) -> Node:
        op = self._ops[stored]
        row = rows().get(op.type) if self._as_pir else None
        node = Node(short_name(row.op).removesuffix("_") if row else op.type, op.type, self._places[stored])
        inputs, attrs, outputs = _pir_names(row if op.dialect == DESC else None)
        node.inputs = {
            inputs.get(slot, slot): list(map(self._source, held)) for slot, held in op.inputs.items() if held
        }
        node.inputs |= around
        kinds = (nearest_signature(row.op) or Signature()).attrs if attrs and row else {}
        for held, part in ((op.attrs, node.attrs), (attributes.defaults(op.type, self._release), node.defaults)):
            for old, value in held.items():
                name = attrs.get(old, old)
                if self._matters(op, old) and name not in node.inputs:
                    part[name] = DTYPE_NAMES.get(value) if kinds.get(name) == "dtype" else value
        if op.type == "fill_constant" and (exact := node.attrs.pop("str_value", "")):
            node.attrs["value"] = _number(str(exact))  # it overrides the float32
        for old, values in op.outputs.items():
            slot = outputs.get(old, old)
            self._sources |= {value: Source(node, slot, position) for position, value in enumerate(values)}
            if not self._used.isdisjoint(values):
                node.results[slot] = [value.describe() for value in values]
        return self._add(node)

    def _matters(self, op: Op, name: str) -> bool:
        if attributes.is_hint(op.type, name) or op.kinds.get(name, "").startswith("block"):
            return False
        is_known = self._as_pir and op.dialect == DESC and nearest_signature(op.type)
        return not is_known or name in attributes.meaningful(op.type, self._release)

    def _source(self, value: Value) -> Source:
        return self._sources.get(value) or Source(None, "unset", value.kind)

    def _add(self, node: Node) -> Node:
        self.nodes.append(node)
        for source in node.sources:
            if source.node:
                source.node.readers.append(node)
        return node


def _number(text: str) -> float | str:
    try:
        return int(text) if text.lstrip("-").isdigit() else float(text)
    except ValueError:
        return text


def _pir_names(row: Row | None) -> tuple[dict[str, str], dict[str, str], dict[str, str]]:
    """For a ProgramDesc op's inputs, attributes and outputs."""
    parts = (row.inputs, row.attrs, row.outputs) if row else ({}, {}, {})
    inputs, attrs, outputs = ({old: new for new, old in part.items()} for part in parts)
    tensors = {slot: new for new, slots in row.tensors.items() for slot in slots} if row else {}
    return attrs | tensors | inputs, attrs, outputs


def pair_up(old: list[Node], new: list[Node]) -> dict[Node, Node]:
    """Each op's counterpart, in time linear in their number, and whatever their order in the file.

    Ops that are alike all the way up to the inputs pair first. Looser likenesses follow, and each pair that they
    give spreads to its neighbours.
    """
    pairs: dict[Node, Node] = {old[-1]: new[-1]}
    taken = {new[-1]}
    fresh = deque(pairs.items())

    def pair(left: Iterable[Node], right: Iterable[Node], key: Callable[[Node], Hashable], spreads: bool) -> None:
        waiting: dict[Hashable, deque[Node]] = defaultdict(deque)
        for node in right:
            if node not in taken:
                waiting[node.name, key(node)].append(node)
        for node in left if waiting else ():
            queue = waiting.get((node.name, key(node))) if node not in pairs else None
            while queue and queue[0] in taken:
                queue.popleft()
            if queue:
                pairs[node] = queue.popleft()
                taken.add(pairs[node])
                fresh.append((node, pairs[node]))
                if spreads:
                    spread()

    def spread() -> None:
        while fresh:
            before, after = fresh.popleft()
            for slot in before.inputs.keys() & after.inputs.keys():
                for a, b in zip(before.inputs[slot], after.inputs[slot]):
                    if a.node and b.node:
                        pair([a.node], [b.node], lambda node: None, spreads=False)
            pair(before.readers, after.readers, _form, spreads=False)

    pair(old, new, _lineages([*old, *new]).get, spreads=False)
    anchored = ([node for node in nodes if _weights(node)] for nodes in (old, new))
    pair(next(anchored), next(anchored), _weights, spreads=False)
    spread()
    pair(old, new, _settings(old, new), spreads=True)
    pair(old, new, _form, spreads=True)
    return pairs


def _lineages(nodes: list[Node]) -> dict[Node, int]:
    """The same number for ops that have the same attributes and read the same things."""
    numbers: dict[Hashable, int] = {}
    found: dict[Node, int] = {}
    for node in nodes:
        sources = [(source.node and found[source.node], *source[1:]) for source in node.sources]
        found[node] = numbers.setdefault((node.name, repr(sorted(node.attrs.items())), *sources), len(numbers))
    return found


def _settings(old: list[Node], new: list[Node]) -> Callable[[Node], Hashable]:
    """An op's form, and those of its attributes that both models have for ops of its name."""
    before, after = ({(node.name, name) for node in nodes for name in node.attrs} for nodes in (old, new))
    shared = before & after
    return lambda node: (
        _form(node),
        frozenset((name, brief(value)) for name, value in node.attrs.items() if (node.name, name) in shared),
    )


def _weights(node: Node) -> Hashable:
    return frozenset(source.position for source in node.sources if source.node is None and source.slot == "weight")


def _form(node: Node) -> Hashable:
    return repr(sorted(node.results.items()))
