"""Backward ops read values of their forward op, and which ones changed between releases."""

from migrate.catalog.signatures import forward_type, nearest_signature, signature
from migrate.errors import Blocked
from migrate.graph import Op
from migrate.rewriting.context import Context, Rule

_RULE = Rule("gradient-inputs", "signature", "The target's backward op reads more of its forward op's values.")


def with_forward_values(op: Op, context: Context) -> Op:
    """The op, given whatever the target's kernel reads that the writer's did not."""
    forward = forward_type(op.type)
    if forward == op.type or context.writer == context.target.release or nearest_signature(forward) is None:
        return op
    known = signature(forward, context.target.release)
    if known is None:
        raise Blocked(f"it does not exist on {context.target.title}", "Export an inference model.", id="backward-pass")
    missing = [slot for slot in known.gradient if not op.has(slot)]
    if not missing:
        return op
    # The gradient of `y` is called `y@GRAD`, with more after that where it is one term of a sum.
    results = {
        value.name.split("@GRAD")[0] for slot in op.inputs if slot.endswith("@GRAD") for value in op.inputs[slot]
    }
    twins = [other for other in context.source.walk() if other.type == forward]
    twins = [other for other in twins if results & {value.name for value in other.results}]
    if len(twins) != 1:
        reason = f"on {context.target.title} it also reads {missing[0]} of its forward op, which cannot be told"
        raise Blocked(reason, "Rebuild the backward pass on the target.", id="backward-pass")
    held = twins[0].outputs | twins[0].inputs
    completed = op.copy()
    for slot in filter(held.get, missing):
        completed.inputs[slot] = held[slot]
        context.record(op, _RULE, f"+ input {slot}")
    return completed if completed.inputs != op.inputs else op
