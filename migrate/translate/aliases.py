"""Makes the effect of in-place PIR ops plain to a ProgramDesc, whose ops write only their outputs."""

from collections.abc import Iterator
from dataclasses import replace

from migrate.catalog.signatures import nearest_signature
from migrate.graph import Block, Model, Op, Value
from migrate.rewriting.constants import is_in_place


def with_aliases_resolved(model: Model) -> Model:
    if not any(True for op in model.walk() for _ in _overwritten(op)):
        return model
    resolved = replace(model, main=_resolved(model.main, {}))
    for op in resolved.walk():
        op.origin = None  # this is the source from here on
    return resolved


def _resolved(block: Block, aliases: dict[Value, Value]) -> Block:
    """Where an op overwrites a tensor of its own block, the new value stands for the old from there on.

    That keeps declared types true when they change. A value that outlives the block has to stay one variable.
    """
    own: set[Value] = set()
    ops = []
    for op in block.ops:
        replaced = {}
        for new, operand in _overwritten(op):
            old = aliases.get(operand, operand)
            if old in own and old.kind == "tensor":
                replaced[old] = new
            else:
                aliases[new] = old
        own.update(value for value in op.results if not value.persistable and value not in aliases)
        inner = [_resolved(region, aliases) for region in op.blocks]
        ops.append(op.substituted(aliases))
        ops[-1].blocks = inner
        if replaced:
            aliases.update(replaced | {alias: replaced[old] for alias, old in aliases.items() if old in replaced})
    return block.with_ops(ops)


def _overwritten(op: Op) -> Iterator[tuple[Value, Value]]:
    """Each result that takes the place of an operand, with that operand."""
    known = nearest_signature(op.type) if is_in_place(op) else None
    for result, operand in known.inplace.items() if known else ():
        yield from zip(op.outputs.get(result, ()), op.inputs.get(operand, ()))
