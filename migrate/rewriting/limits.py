"""Whether an op is within what a consumer gets right.

A quirk's `accepts` lists what is allowed for each of these keys:
  an attribute    its values; `[]` allows any that is not computed at run time
  an input        its dtypes, so that `[]` forbids the input
  an output       its dtypes where something reads it, so that `[]` forbids reading it
  `rank`          the ranks of the first input, and `SLOT.rank` those of another
  `operands`      the dtypes of every input
  `results`       the dtypes of every output that is read
"""

from typing import Any

from migrate.catalog.targets import Quirk, Target
from migrate.errors import Blocked
from migrate.graph import Op
from migrate.rewriting import lod, registry
from migrate.rewriting.view import OpView


def remedy(quirk: Quirk, op: OpView) -> registry.Rewrite | None:
    """The quirk's rewrite, unless the op is in a form that it accepts. Blocks an op that nothing can be done for."""
    excess = [found for name, allowed in quirk.accepts.items() for found in _beyond(op, name, allowed)]
    if quirk.accepts and not excess:
        return None
    if quirk.rewrite is None:
        reason = f"{op.target.title} cannot run {op.type} with {excess[0]}. {quirk.why}"
        raise Blocked(reason, "Try another target, or export the model without this.", id=quirk.id)
    return registry.REWRITES[quirk.rewrite]


def check_lod(op: Op, target: Target) -> None:
    if not target.has_lod and lod.needs_lod(op):
        raise Blocked(
            f"it reads a LoD (the lengths of the sequences packed in a tensor), which {target.title} does not have",
            "Export the model with padded tensors and explicit lengths, or convert it to a release of Paddle.",
            id="needs-lod",
        )


def _beyond(view: OpView, name: str, allowed: list[Any]) -> list[str]:
    op = view.op
    if name.endswith("rank"):
        values = op.inputs.get(name.partition(".")[0]) or op.inputs[next(filter(op.has, view.signature.inputs))]
        return [f"the {value.rank}-D input {value.name}" for value in values if value.rank not in allowed]
    if name == "operands" or op.has(name):
        values = op.operands if name == "operands" else op.inputs[name]
        return [f"the input {value.name} ({value.dtype})" for value in values if value.dtype not in allowed]
    if name == "results" or name in op.outputs:
        read = view.context.used.intersection(op.outputs.get(name, op.results))
        return sorted(f"the output {value.name} ({value.dtype})" for value in read if value.dtype not in allowed)
    held = op.attrs.get(name, view.signature.defaults.get(name))
    return [] if held is None or held in allowed or not allowed else [f"{name} = {held!r}"]
