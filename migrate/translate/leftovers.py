"""Drops what has lost its readers on the way to the target."""

from dataclasses import replace

from migrate.graph import PIR, Block, Model, Op
from migrate.rewriting.constants import CONSTANT_OPS
from migrate.rewriting.context import Context, Rule

_FOLDED = Rule("constant-operands", "translation", "The op that used this constant now holds it itself.")


def without_unread_constants(main: Block, context: Context) -> Block:
    """On a `fill_constant` that nothing reads, the predictor for a ProgramDesc crashes."""
    read = {value for op in main.walk() for value in op.operands}
    is_going_back = context.source.dialect == PIR != context.target.dialect

    def is_spent(op: Op) -> bool:
        origin = op.origin or op
        if origin.type not in CONSTANT_OPS or origin.dialect != PIR:
            is_emitted = op.type == "fill_constant" and op.results[0] not in origin.results
            return is_emitted and op.results[0] not in read
        if origin.results[0] in read or not (is_going_back or origin.results[0] in context.used):
            return False
        context.steps[origin] = []
        context.record(origin, _FOLDED)
        return True

    return main.replacing(lambda op: [] if is_spent(op) else [op])


def without_empty_weights(model: Model, context: Context) -> Model:
    """Drops those that lost their readers on the way, since `jit.load` raises on them."""
    empty = {value for value in context.source.parameters.values() if 0 in value.shape and value in context.used}
    spent = empty and empty.difference(*(op.operands for op in model.walk()))
    if not spent:
        return model
    main = model.main.with_ops([op for op in model.main.ops if spent.isdisjoint(op.results)])
    main.variables = [value for value in main.variables if value not in spent]
    names = {value.name for value in spent}
    return replace(model, main=main, weights={name: held for name, held in model.weights.items() if name not in names})
