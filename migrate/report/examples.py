"""One changed op and what it became, for drawing."""

from migrate.catalog import attributes
from migrate.graph import Op, Value
from migrate.report.record import Example, Node
from migrate.report.words import brief

_MOST_OPS = 60


def example_of(op: Op, replacements: list[Op], place: str) -> Example | None:
    """None where the drawing would be too large to read."""
    if len(replacements) > _MOST_OPS:
        return None
    numbers: dict[Value, int] = {}

    def node(each: Op) -> Node:
        inputs, outputs = (
            [numbers.setdefault(v, len(numbers)) for v in held] for held in (each.operands, each.results)
        )
        return Node(each.type, inputs, outputs, _telling_attributes(each, replacements if each is op else [op]))

    before, after = [node(op)], list(map(node, replacements))
    return Example(place, [value.describe() for value in numbers], before, after)


def _telling_attributes(op: Op, others: list[Op]) -> list[str]:
    """Those that can change the result, and first those that the other side does not have as they are."""

    def is_shared(name: str) -> bool:
        return any(other.attrs.get(name) == op.attrs[name] for other in others)

    names = [name for name in op.attrs if not attributes.is_hint(op.type, name) and op.attrs[name] not in ("", None)]
    return [f"{name} = {brief(op.attrs[name])}" for name in sorted(names, key=is_shared)]
