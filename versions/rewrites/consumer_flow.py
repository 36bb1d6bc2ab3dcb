"""Consumers compute on values, not variables. These are the programs in which the difference shows."""

import itertools

from migrate.graph import Op
from migrate.rewriting import Blocked, Builder, OpView, Value, rewrite


def _copies_named_value(op: OpView) -> bool:
    x, source = op.op.operands[0], op.context.source
    return x in source.inputs.values() or any(x is value for _, value in source.outputs)


@rewrite(when=_copies_named_value)
def copy_by_casting(b: Builder, x: Value) -> Value:
    """A cast to the same dtype makes a tensor of its own."""
    return b.pir("cast", x, dtype=x.dtype)


def _within(op: Op) -> set[Op]:
    return {op, *(inner for block in op.blocks for inner in block.walk())}


def _overwrites_outer_value(op: OpView) -> bool:
    own = _within(op.op.origin or op.op)
    return any(
        value in op.op.outputs["Out"]
        for other in op.context.source.walk()
        if other not in own
        for value in other.results
    )


@rewrite(when=_overwrites_outer_value)
def refuse_overwriting_branch(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked(f"it overwrites a variable, whose old value {b.target.title} loses when the branch is not taken")


def _is_unlike_a_cond(op: OpView) -> bool:
    return len(op.inputs("X")) != 2 or len({value.dtype for value in op.inputs("X")}) > 1


@rewrite(when=_is_unlike_a_cond)
def refuse_mixed_selection(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked(f"{b.target.title} selects only between two tensors of one dtype")


def _is_copy(op: Op) -> bool:
    """A scale by 1 counts, since it is optimised away."""
    name = op.type.removeprefix("pd_op.")
    return name == "assign" or (name == "scale" and op.attrs.get("scale", 1) == 1 and not op.attrs.get("bias"))


def _hands_variable_on(op: OpView) -> bool:
    """Whether an iteration ends with one loop variable holding what another held at its start."""
    held = {value: value for value in op.op.outputs["Out"]}
    for inner in op.op.blocks[0].ops:
        copied = held.get(inner.operands[0]) if _is_copy(inner) else None
        held = {value: first for value, first in held.items() if value not in inner.results}
        held |= {inner.results[0]: copied} if copied else {}
    return any(held.get(value, value) is not value for value in op.op.outputs["Out"])


@rewrite(when=_hands_variable_on)
def refuse_exchanged_variables(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked(f"it copies one loop variable to another, and {b.target.title} then mixes up their values")


def _is_read_afterwards(op: OpView) -> bool:
    origin, source = op.op.origin or op.op, op.context.source
    overwritten = [op.op.input(slot) for slot in op.signature.inplace.values()]
    later = list(itertools.dropwhile(lambda other: other is not origin, source.walk()))[1:]
    return any(value in overwritten for other in later for value in other.operands)


@rewrite(when=_is_read_afterwards)
def refuse_read_after_overwriting(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked(f"it overwrites a tensor that is read again, where {b.target.title} would give the old contents")


def _readers(value: Value, op: OpView) -> list[Op]:
    return [other for other in op.context.source.walk() if value in other.operands]


def is_read_only_by(name: str, value: Value, op: OpView) -> bool:
    """Whether the source reads the value, and only with ops whose type has this in it."""
    readers = _readers(value, op)
    return bool(readers) and all(name in other.type and other.operands[0] is value for other in readers)


def reaches_caller(value: Value, op: OpView) -> bool:
    readers = _readers(value, op)
    return any(
        "fetch" in other.type
        or (_is_copy(other) and other.results[0] is not value and reaches_caller(other.results[0], op))
        for other in readers
    )
