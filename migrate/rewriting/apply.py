"""Runs a rewrite on an op: binds its parameters, and wires its results to the op's outputs."""

import inspect
import typing
from collections.abc import Callable
from functools import cache
from typing import Any

from migrate.errors import Blocked
from migrate.graph import PIR, Op, Value
from migrate.rewriting.builder import Builder
from migrate.rewriting.registry import Rewrite
from migrate.rewriting.view import Ints, Number, OpView

_READERS: dict[Any, Callable[[OpView, str], Any]] = {
    Value: lambda op, name: next(iter(op.inputs(name)), None),
    list[Value]: lambda op, name: list(op.inputs(name)),
    Ints: OpView.dynamic,
    Number: OpView.dynamic,
}
_READERS |= {annotation | None: reader for annotation, reader in _READERS.items()}


def apply(rule: Rewrite, op: OpView, mark: object) -> list[Op]:
    """The ops that replace `op`. If the rewrite repeats it, the copy bears `mark` and does not meet the rule again."""
    if not rule.keeps_gradient and op.type in op.context.differentiated:
        raise Blocked(
            f"it has to be rewritten, which would leave {op.type}_grad computing the wrong gradient",
            "Export an inference model, or rebuild the backward pass on the target.",
            id="backward-pass",
        )
    b = Builder(op)
    returned = rule.function(b, **_arguments(rule, op))
    if b.repeated:
        b.repeated.applied |= {mark}
    else:
        for name in rule.ignoring.split():
            op.dynamic(name)
        if unread := op.unread():
            raise Blocked(f"it uses {', '.join(unread)}, which has no equivalent on {op.target.title}")
    ops = _wired(b, _pairs(b, returned))
    op.context.used.update(value for top in ops for new in _with_inner(top) for value in new.operands)
    return ops


@cache
def _parameters(function: Callable[..., Any]) -> list[tuple[str, Callable[[OpView, str], Any], Any]]:
    hints = typing.get_type_hints(function)
    _, *parameters = inspect.signature(function).parameters.values()
    return [(p.name, _READERS.get(hints.get(p.name), OpView.attr), p.default) for p in parameters]


def _arguments(rule: Rewrite, op: OpView) -> dict[str, Any]:
    """A parameter's annotation says whether it is an input, an attribute or either."""
    arguments = {}
    for name, reader, default in _parameters(rule.function):
        found = reader(op, name)
        arguments[name] = default if found is None and default is not inspect.Parameter.empty else found
    return arguments


def _pairs(b: Builder, returned: Any) -> list[tuple[Value, Value]]:
    """Each output of the op, with the value that replaces it."""
    op = b.op
    if returned is None:
        returned = {}
    elif not isinstance(returned, dict):
        returned = dict(zip(op.output_slots, returned)) if isinstance(returned, tuple) else {op.main_output: returned}
    results = {op.find(slot, op.op.outputs, "outputs"): new for slot, new in returned.items() if new is not None}
    pairs: list[tuple[Value, Value]] = []
    for slot, old in op.op.outputs.items():
        new = results.get(slot) or (b.repeated.outputs[slot] if b.repeated else None)
        if new is not None and old:
            pairs += zip(old, new if isinstance(new, list) else [new], strict=True)
        elif any(value in op.context.used and value not in op.op.operands for value in old):
            raise Blocked(f"its output {slot} is used, and has no equivalent on {op.target.title}")
    return pairs


def _wired(b: Builder, pairs: list[tuple[Value, Value]]) -> list[Op]:
    """Makes the emitted ops write the op's own outputs: directly where that is safe, else through a copy."""
    op = b.op
    made_at = {value: position for position, new in enumerate(b.ops) for value in new.results}
    is_in_place = op.op.dialect == PIR and op.type.endswith("_")
    overwrites = {
        old: op.op.input(operand)
        for result, operand in (op.signature.inplace.items() if is_in_place else ())
        for old in op.op.outputs.get(result, ())
        if op.op.has(operand) and old is not op.op.input(operand)
    }
    renamed: dict[Value, Value] = {}
    for old, new in pairs:
        if old is new:
            continue
        later = b.ops[made_at.get(new, len(b.ops)) + 1 :]
        is_read_later = any(old in inner.operands for top in later for inner in _with_inner(top))
        is_done_in_place = b.repeated is not None and new in b.repeated.results
        if old in overwrites and not is_done_in_place and op.target.dialect == PIR:
            new = b.assign_out_(new, overwrites[old])
        elif new not in made_at or new in renamed or is_read_later:
            new = b.assign(new, like=old)
        renamed[new] = old
    return [new.substituted(renamed) for new in b.ops]


def _with_inner(op: Op) -> list[Op]:
    return [op, *(inner for block in op.blocks for inner in block.walk())]
