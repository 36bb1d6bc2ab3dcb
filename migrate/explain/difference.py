"""What differs between two models: their interface, their ops and their weights."""

import filecmp
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from migrate.checkpoints.actions import same
from migrate.explain.structure import Node, Source, Structure, pair_up
from migrate.explain.weights import weight_difference
from migrate.formats import ModelFiles
from migrate.graph import Model
from migrate.report.findings import side_of
from migrate.report.record import Side
from migrate.report.words import brief, short_name
from migrate.source import read

Kind = Literal["removed", "added", "changed"]
_ABSENT = object()


class OpDifference(NamedTuple):
    """All the ops of one type that differ in one way."""

    kind: Kind
    op: str
    details: list[str]
    places: list[str]
    """In the new model for an added op, and otherwise in the old."""


class WeightDifference(NamedTuple):
    kind: Kind
    name: str
    detail: str


class Difference(NamedTuple):
    old_model: str
    new_model: str
    old: Side
    new: Side
    same: bool
    """Whether nothing differs, the release and the dialect included."""
    interface: list[str]
    renames: dict[str, int]
    """Such as `reshape2 -> reshape`, with the number of ops."""
    ops: list[OpDifference]
    same_ops: int
    weights: list[WeightDifference]
    same_weights: int


def compare_models(old_files: ModelFiles, new_files: ModelFiles) -> Difference:
    (old, old_writer), (new, new_writer) = read(old_files), read(new_files)
    before, after = (Structure(model, as_pir=old.dialect != new.dialect).nodes for model in (old, new))
    pairs = pair_up(before, after)
    weight_names = _weight_names(old, new, pairs)
    comparison = _Comparison(pairs, weight_names, is_one_dialect=old.dialect == new.dialect)
    groups: dict[object, OpDifference] = {}
    for kind, node, details in comparison.differences(before, after):
        group = groups.setdefault((kind, node.type, *details), OpDifference(kind, node.type, details, []))
        group.places.extend(filter(None, [node.place]))
    ops = sorted(
        groups.values(), key=lambda group: (("removed", "added", "changed").index(group.kind), -len(group.places))
    )
    names = ((short_name(a.type), short_name(b.type).removesuffix("_")) for a, b in pairs.items() if a.type != b.type)
    renames = Counter(f"{a} -> {b}" for a, b in names if a.removesuffix("_") != b)
    interface = list(_interface(old, new))
    weights = [*_weights(old, new, weight_names), *_pickles(old_files, new_files)]
    is_same = not (interface or ops or weights) and (old.dialect, old.release) == (new.dialect, new.release)
    return Difference(
        str(old_files.program),
        str(new_files.program),
        side_of(old, old_writer, old_files),
        side_of(new, new_writer, new_files),
        is_same,
        interface,
        dict(renames.most_common()),
        ops,
        len(pairs) - 1 - sum(len(group.places) for group in ops if group.kind == "changed"),
        weights,
        len(old.weights.keys() - {weight.name for weight in weights}),
    )


class _Comparison:
    def __init__(self, pairs: dict[Node, Node], weight_names: dict[str, str], is_one_dialect: bool) -> None:
        self.pairs, self.paired, self.weight_names = pairs, set(pairs.values()), weight_names
        self.is_one_dialect = is_one_dialect

    def differences(self, before: list[Node], after: list[Node]) -> Iterator[tuple[Kind, Node, list[str]]]:
        for node in before:
            if (twin := self.pairs.get(node)) is None:
                yield "removed", node, []
            elif details := [*self.attributes(node, twin), *self.wiring(node, twin), *_results(node, twin)]:
                yield "changed", node, details
        yield from (("added", node, []) for node in after if node not in self.paired)

    def attributes(self, old: Node, new: Node) -> Iterator[str]:
        """An absent attribute has its default. PIR has none, so across dialects the ProgramDesc's serve both."""
        for name in sorted(old.attrs.keys() | new.attrs.keys()):
            a, b = (
                node.attrs.get(name, node.defaults.get(name, other.defaults.get(name, _ABSENT)))
                for node, other in ((old, new), (new, old))
            )
            if _is_same(a, b):
                continue
            if name in old.attrs and name in new.attrs:
                yield f"{name}: {brief(a)} -> {brief(b)}"
            elif self.is_one_dialect or _ABSENT not in (a, b) or name not in ("dtype", "place", "stop_gradient"):
                yield f"loses {name} = {brief(a)}" if name in old.attrs else f"gains {name} = {brief(b)}"

    def wiring(self, old: Node, new: Node) -> Iterator[str]:
        for slot in sorted(old.inputs.keys() | new.inputs.keys()):
            for a, b in zip_longest(old.inputs.get(slot, ()), new.inputs.get(slot, ())):
                if not (a and b and self.correspond(a, b)):
                    yield f"{slot} reads {_origin(b)} instead of {_origin(a)}"

    def correspond(self, a: Source, b: Source) -> bool:
        if (a.node and a.node not in self.pairs) or (b.node and b.node not in self.paired):
            return True  # that op is listed as removed or added, which says it
        if a.node is None and a.slot == "weight":
            return a._replace(position=self.weight_names.get(str(a.position), "")) == b
        return a._replace(node=a.node and self.pairs[a.node]) == b


def _origin(source: Source | None) -> str:
    if source is None:
        return "nothing"
    if source.node is None:
        return f"{source.slot} {source.position}"
    return f"{short_name(source.node.type)}.{source.slot}[{source.position}] at {source.node.place}"


def _results(old: Node, new: Node) -> Iterator[str]:
    for slot in sorted(old.results.keys() & new.results.keys()):
        if old.results[slot] != new.results[slot]:
            yield f"{slot}: {' '.join(old.results[slot])} -> {' '.join(new.results[slot])}"


def _is_same(a: Any, b: Any) -> bool:
    """Whatever the width of a float, and whether one number is held as a list."""
    if isinstance(a, list) or isinstance(b, list):
        a, b = (held if isinstance(held, list) else [held] for held in (a, b))
        return len(a) == len(b) and all(map(_is_same, a, b))
    return same(a, b) or same(b, a) or (a != a and b != b)


def _interface(old: Model, new: Model) -> Iterator[str]:
    for what, *sides in (("input", old.inputs.items(), new.inputs.items()), ("output", old.outputs, new.outputs)):
        described = ([f"{name} {value.describe()}" for name, value in side] for side in sides)
        for position, (a, b) in enumerate(zip_longest(*described, fillvalue="none")):
            if a != b:
                yield f"{what} {position}: {a} -> {b}"


def _weight_names(old: Model, new: Model, pairs: dict[Node, Node]) -> dict[str, str]:
    """Each old weight's new name: its own, or else that of the weight which the same op reads in its place."""
    names = {name: name for name in old.parameters.keys() & new.parameters.keys()}
    unclaimed = new.parameters.keys() - names.keys()
    for before, after in pairs.items():
        for a, b in zip(before.sources, after.sources):
            if a.slot == b.slot == "weight" and a.position not in names and b.position in unclaimed:
                names[str(a.position)] = str(b.position)
                unclaimed.remove(str(b.position))
    return names


def _weights(old: Model, new: Model, names: dict[str, str]) -> Iterator[WeightDifference]:
    for name, record in old.weights.items():
        if (twin := new.weights.get(names.get(name, ""))) is None:
            yield WeightDifference("removed", name, f"{record.dtype}{list(record.shape)}")
        elif found := [*filter(None, [names[name] != name and f"now {names[name]}", weight_difference(record, twin)])]:
            yield WeightDifference("changed", name, "; ".join(map(str, found)))
    kept = {names.get(name) for name in old.weights}
    for name, record in new.weights.items():
        if name not in kept:
            yield WeightDifference("added", name, f"{record.dtype}{list(record.shape)}")


def _pickles(old: ModelFiles, new: ModelFiles) -> Iterator[WeightDifference]:
    a, b = old.sibling(".pdparams"), new.sibling(".pdparams")
    if a and b and not filecmp.cmp(a, b, shallow=False):
        yield WeightDifference("changed", a.name, "its bytes differ; a pickle is never opened")
    elif only := (a or b) if not (a and b) else None:
        yield WeightDifference("removed" if a else "added", only.name, "pickled weights")
