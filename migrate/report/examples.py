"""One changed op and what it became, for drawing."""

from collections.abc import Container, Iterable

from migrate.catalog import attributes
from migrate.graph import PIR, Block, Model, Op, Value
from migrate.report.record import Example, Node
from migrate.report.words import brief
from migrate.rewriting.constants import find_constants, folded

_MOST_OPS = 60


def example_of(op: Op, replacements: list[Op], place: str, used: Container[Value], edit: str) -> Example | None:
    """None where the drawing would be too large to read. Results that the model never uses are left out."""
    replacements = _with_constants_folded(replacements)
    if len(replacements) + len(op.operands) + len(op.results) > _MOST_OPS:
        return None
    labels = {
        value.name: f"{slot}: {value.describe()}"
        for slots in (op.outputs, op.inputs)
        for slot, values in slots.items()
        for value in values
    }
    numbers: dict[str, int] = {}

    def numbered(values: Iterable[Value]) -> list[int]:
        tensors = [value for value in values if value.kind not in ("feed", "fetch")]
        for value in tensors:
            labels.setdefault(value.name, value.describe())
        return [numbers.setdefault(value.name, len(numbers)) for value in tensors]

    results = [value for value in op.results if value in used] or op.results[:1]
    before = Node(op.type, numbered(op.operands), numbered(results), _telling_attributes(op, replacements, edit))
    after = [
        Node(new.type, numbered(new.operands), numbered(new.results), _telling_attributes(new, [op], edit))
        for new in replacements
    ]
    return Example(place, [labels[name] for name in numbers], [before], after)


def _with_constants_folded(ops: list[Op]) -> list[Op]:
    """A constant operand reads better as an attribute than as an op of its own."""
    constants = find_constants(Model(PIR, Block(ops)))
    simpler = [folded(op, constants) for op in ops]
    spent = {value for op in ops for value in op.operands} - {value for op in simpler for value in op.operands}
    return [op for op in simpler if spent.isdisjoint(op.results)]


def _telling_attributes(op: Op, others: list[Op], edit: str) -> list[str]:
    """Those that can change the result or that the edit names. Any that the other side shares come last."""

    def is_shared(name: str) -> bool:
        return any(other.attrs.get(name) == op.attrs[name] for other in others)

    def is_telling(name: str) -> bool:
        return f" {name} " in edit or not (attributes.is_hint(op.type, name) or op.attrs[name] in ("", None))

    return [f"{name} = {brief(op.attrs[name])}" for name in sorted(filter(is_telling, op.attrs), key=is_shared)]
