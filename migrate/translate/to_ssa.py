"""Turns variables, which any op may overwrite, into PIR's values, which are written once."""

from migrate.errors import Blocked
from migrate.graph import Block, Value
from migrate.rewriting.context import Context

STRUCTURAL_OPS: frozenset[str] = frozenset()
"""ProgramDesc ops that this pass translates itself."""


def to_ssa(block: Block, context: Context) -> Block:
    current: dict[Value, Value] = {}
    ops = []
    for op in block.ops:
        new = op.copy()
        new.origin = op.origin
        if missing := [value.name for value in op.operands if value not in current]:
            raise Blocked(
                f"{op.type} reads {missing[0]}, which is not an input or a weight and which no op has written"
            )
        new.inputs = {slot: type(values)(current[value] for value in values) for slot, values in op.inputs.items()}
        for value in op.results:
            current[value] = value.copy(persistable=False) if value in current else value
        new.outputs = {slot: type(values)(current[value] for value in values) for slot, values in op.outputs.items()}
        ops.append(new)
    return Block(ops)
