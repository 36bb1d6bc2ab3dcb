"""Drops the Python call stacks that a program stores with each op. They hold its author's file paths."""

from dataclasses import replace

from migrate.graph import Block, Model, Op


def without_call_stacks(model: Model) -> Model:
    """The model itself if it has none."""
    if not any("op_callstack" in op.attrs for root in (model.main, *model.detached) for op in root.walk()):
        return model
    return replace(model, main=_block(model.main), detached=list(map(_block, model.detached)))


def _block(block: Block) -> Block:
    return block.with_ops(list(map(_op, block.ops)))


def _op(op: Op) -> Op:
    stripped = op.copy()
    stripped.attrs.pop("op_callstack", None)
    stripped.blocks = list(map(_block, op.blocks))
    return stripped
