"""Gives the result of an in-place PIR op the variable that it overwrites, as a ProgramDesc would."""

from dataclasses import replace

from migrate.catalog.signatures import nearest_signature
from migrate.graph import Model, Value


def with_aliases_resolved(model: Model) -> Model:
    aliases: dict[Value, Value] = {}
    for op in model.walk():
        known = nearest_signature(op.type) if op.type.endswith("_") else None
        for result, operand in known.inplace.items() if known else ():
            for new, old in zip(op.outputs.get(result, ()), op.inputs.get(operand, ())):
                if (new.dtype, new.rank) == (old.dtype, old.rank) or new.kind == "array":
                    aliases[new] = aliases.get(old, old)
    if not aliases:
        return model
    resolved = replace(model, main=model.main.with_ops([op.substituted(aliases) for op in model.main.ops]))
    for op in resolved.walk():
        op.origin = None  # this is the source from here on
    return resolved
