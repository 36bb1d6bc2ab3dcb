"""Turns variables, which any op may overwrite, into PIR's values, which are written once.

Every op is already a PIR op. First each loop and branch is made to take and yield the outer variables that it
changes, as far as anything reads them. Then each write can simply start a new value.
"""

from collections import ChainMap
from collections.abc import MutableMapping
from typing import Any

from migrate.errors import Blocked
from migrate.graph import Block, Op, Value
from migrate.rewriting.context import Context
from migrate.rewriting.control_flow import by_position, split_yield
from migrate.rewriting.dataflow import outer_reads, outer_writes, read_before_written, reads, writes
from migrate.translate.boxed_lod import with_lod_boxed
from migrate.translate.conform import conform
from migrate.translate.interface import INTERFACE_OPS

_Current = MutableMapping[Value, Value]
"""The present value of each variable."""
_PASSING_ON = ("pd_op.while", "cf.yield")
"""They hand a variable on without looking at it, so it need not have been written."""
_ON_ARRAYS = frozenset(
    f"pd_op.{name}"
    for name in ("array_write_", "array_read", "array_length", "array_to_tensor", "assign_array", "slice_array")
) | {"pd_op.beam_search_decode", *_PASSING_ON}


def to_ssa(block: Block, context: Context) -> Block:
    ops = _with_true_writes(block, context.source.parameters).ops
    given = [op for op in ops if op.type in ("builtin.parameter", "pd_op.data")]
    fetches = [op for op in ops if op.type == "pd_op.fetch"]
    computing = [op for op in ops if op.type not in INTERFACE_OPS]
    # A weight that is read and then overwritten is state, which the next run has to find.
    changed = set(context.source.parameters.values()).intersection(value for op in computing for value in writes(op))
    state = {value: value.copy() for value in (changed and read_before_written(computing)) if value in changed}
    loading = [op for value in state for op in _read_at_run_time(value, context)]
    saving = [_op(context, "assign_out_", {"x": [new], "output": [old]}, new) for new, old in state.items()]
    ops = _threaded([*given, *loading, *computing, *saving, *fetches])
    main = Block(_Renamer(context).ops(ops, {old: value for value, old in state.items()}))
    return with_lod_boxed(main, context)


def _read_at_run_time(weight: Value, context: Context) -> list[Op]:
    """The predictor works out once whatever depends only on weights, but it does not look into arrays."""
    array = context.fresh(weight.copy(kind="array"))
    write = Op("pd_op.array_write_", {"array": [array], "x": [weight]}, {"out": [array]}, {"i": 0})
    read = Op("pd_op.array_read", {"array": [array]}, {"out": [weight]}, {"i": 0})
    return [*conform(write, context), *conform(read, context)]


def _with_true_writes(block: Block, parameters: dict[str, Value]) -> Block:
    """A weight is one variable in however many blocks it is declared, and an op in test mode leaves it alone."""
    ops = []
    for op in block.ops:
        named = (value for value in (*op.operands, *op.results) if value.persistable and value.name in parameters)
        if twins := {value: parameters[value.name] for value in named if value is not parameters[value.name]}:
            op = op.substituted(twins)
        if op.blocks:
            op = op.copy()
            op.blocks = [_with_true_writes(inner, parameters) for inner in op.blocks]
        elif _is_in_test_mode(op):
            op = op.copy()
            for slot, values in list(op.outputs.items())[1:]:
                op.outputs[slot] = type(values)(v.copy(persistable=False) if v.persistable else v for v in values)
        ops.append(op)
    return block.with_ops(ops)


def _is_in_test_mode(op: Op) -> bool:
    is_test = op.attrs.get("is_test") and not op.attrs.get("trainable_statistics")
    return bool(is_test or op.attrs.get("use_global_stats"))


def _threaded(ops: list[Op]) -> list[Op]:
    if not any(op.blocks for op in ops):
        return ops
    live: set[Value] = set()
    backwards = []
    for op in reversed(ops):
        backwards.append(_carrying(op, live) if op.blocks else op)
        live.difference_update(backwards[-1].results)
        live.update(reads(backwards[-1]))
    return backwards[::-1]


def _carrying(op: Op, read_later: set[Value]) -> Op:
    is_loop = op.type == "pd_op.while"
    needed = read_later.union(outer_reads(op.blocks[0])) if is_loop else read_later
    changed = dict.fromkeys(value for block in op.blocks for value in outer_writes(block))
    carried = [value for value in changed if value in needed]
    new = op.copy()
    new.inputs = by_position([*op.operands, *(carried if is_loop else ())])
    new.outputs = by_position([*op.results, *carried])
    new.blocks = []
    for block in op.blocks:
        ops, yielded = split_yield(block)
        ops.append(Op("cf.yield", by_position([*yielded, *carried]), origin=op.origin))
        new.blocks.append(Block(_threaded(ops), [*block.arguments, *(carried if is_loop else ())], block.variables))
    return new


class _Renamer:
    """The values of one variable all keep its name, by which validation matches them."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.defined: set[Value] = set()

    def ops(self, ops: list[Op], current: _Current) -> list[Op]:
        renamed: list[Op] = []
        for op in ops:
            new = op.copy()
            new.origin = op.origin
            for slot, values in op.inputs.items():
                new.inputs[slot] = type(values)([self.read(value, op, current, renamed) for value in values])
            new.blocks = [self.block(block, ChainMap({}, current)) for block in op.blocks]
            for slot, values in op.outputs.items():
                new.outputs[slot] = type(values)([self.write(value, new, current) for value in values])
            renamed.append(new)
        return renamed

    def block(self, block: Block, current: _Current) -> Block:
        arguments = [value.copy(persistable=False) for value in block.arguments]
        current.update(zip(block.arguments, arguments))
        return Block(self.ops(block.ops, current), arguments)

    def read(self, variable: Value, reader: Op, current: _Current, before: list[Op]) -> Value:
        """The variable's present value. Any op that it takes to have one is added to `before`."""
        value = current.get(variable)
        attrs: dict[str, Any] = {"dtype": variable.dtype}
        if variable.kind == "array" and reader.type not in _ON_ARRAYS:
            raise Blocked(f"{reader.type} cannot take the tensor array {variable.name}", "Try --format pdmodel.")
        if value is None and variable.kind == "array":
            made = _op(self.context, "create_array", {}, variable, attrs)
        elif value is None and reader.type in (*_PASSING_ON, "pd_op.assign"):
            attrs |= {"shape": [abs(size) for size in variable.shape], "value": 0.0}
            made = _op(self.context, "full", {}, variable, attrs)
        elif value is None:
            raise Blocked(
                f"{reader.type} reads {variable.name}, which is not an input or a weight and which no op has written"
            )
        elif value.dtype != variable.dtype and reader.type in _PASSING_ON:
            made = _op(self.context, "cast", {"x": [value]}, variable, attrs)
        else:
            return value
        made.origin = reader.origin
        before.append(made)
        current[variable] = made.results[0]
        return current[variable]

    def write(self, variable: Value, writer: Op, current: _Current) -> Value:
        value = variable
        if variable in self.defined or (variable.persistable and writer.type != "builtin.parameter"):
            value = value.copy(persistable=False)
        if value.kind == "undeclared":
            value = value.copy(kind="tensor")
        # Dummies for undefined Python variables are declared with the type that the variable has later.
        if (dtype := _true_dtype(writer)) and dtype != value.dtype:
            value = value.copy(dtype=dtype)
        self.defined.add(variable)
        current[variable] = value
        return value


def _true_dtype(op: Op) -> str | None:
    if op.type == "pd_op.assign":
        return op.operands[0].dtype
    return op.attrs["dtype"] if op.type in ("pd_op.full", "pd_op.assign_value", "pd_op.cast") else None


def _op(
    context: Context, name: str, inputs: dict[str, list[Value]], like: Value, attrs: dict[str, Any] | None = None
) -> Op:
    (op,) = conform(Op(f"pd_op.{name}", inputs, {"out": [context.fresh(like)]}, attrs or {}), context)
    op.origin = None
    return op
