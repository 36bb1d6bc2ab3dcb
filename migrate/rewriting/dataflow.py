"""Which variables an op reads and writes, through its blocks too. Results are in a stable order."""

from collections.abc import Iterable

from migrate.graph import Block, Op, Value
from migrate.rewriting.constants import written_by


def reads(op: Op) -> list[Value]:
    """The variables whose earlier contents the op may see."""
    inner = [value for block in op.blocks for value in outer_reads(block)]
    return list(dict.fromkeys([*op.operands, *(op.results if op.type == "write_to_array" else ()), *inner]))


def writes(op: Op) -> list[Value]:
    inner = [value for block in op.blocks for value in outer_writes(block)]
    return list(dict.fromkeys([*written_by(op), *inner]))


def read_before_written(ops: Iterable[Op]) -> list[Value]:
    """A block may not run, so what it writes does not count as written."""
    found: dict[Value, None] = {}
    written: set[Value] = set()
    for op in ops:
        found.update((value, None) for value in reads(op) if value not in written)
        written.update(() if op.blocks and op.dialect == "desc" else op.results)
    return list(found)


def outer_reads(block: Block) -> list[Value]:
    return _outer(read_before_written(block.ops), block)


def outer_writes(block: Block) -> list[Value]:
    """All that outlives the block by its declaration. A temporary that has none is among them."""
    return _outer(dict.fromkeys(value for op in block.ops for value in writes(op)), block)


def _outer(values: Iterable[Value], block: Block) -> list[Value]:
    own = {*block.arguments, *(value for value in block.variables if not value.persistable)}
    return [value for value in values if value not in own]
