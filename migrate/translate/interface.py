"""A model's inputs, outputs and parameters, in each dialect's form."""

from typing import Any

from migrate.catalog.defaults import ANY_PLACE
from migrate.graph import Block, Model, Op, Value
from migrate.rewriting.context import Context, Rule

INTERFACE_OPS = frozenset({"feed", "fetch", "builtin.parameter", "pd_op.data", "pd_op.feed", "pd_op.fetch"})
_RULE = Rule("interface", "translation", "Each dialect has its own ops for a model's inputs and outputs.")


def pir_interface(block: Block, context: Context) -> Block:
    """Callers give inputs in the order of the `data` ops, and every parameter stays so that the weights still fit."""
    source = context.source
    parameters = source.parameters
    ops = [Op("builtin.parameter", outputs={"out": [parameters[name]]}) for name in sorted(parameters)]
    for feed in sorted((op for op in block.ops if op.type == "feed"), key=lambda op: op.attrs.get("col", 0)):
        (value,) = feed.results
        attrs: dict[str, Any] = {
            "name": value.name,
            "shape": list(value.shape),
            "dtype": value.dtype,
            "place": ANY_PLACE,
        }
        kinds = {"name": "str", "shape": "int_array", "dtype": "dtype", "place": "place"}
        ops.append(_replacing(feed, Op("pd_op.data", {}, {"out": [value]}, attrs, kinds), context))
    ops += [op for op in block.ops if op.type not in INTERFACE_OPS]
    fetches = sorted((op for op in block.ops if op.type == "fetch"), key=lambda op: op.attrs.get("col", 0))
    for column, fetch in enumerate(fetches):
        (value,) = fetch.operands
        attrs, kinds = {"name": value.name, "col": column}, {"name": "str", "col": "i32"}
        new = Op("pd_op.fetch", {"x": [value]}, {"out": [context.fresh(value)]}, attrs, kinds)
        ops.append(_replacing(fetch, new, context))
    return Block(ops)


def desc_interface(block: Block, context: Context) -> Block:
    """`feed` ops stand in reverse, as Paddle 2 writes them and its `jit.load` expects."""
    source: Model = context.source
    feed, fetch = Value("feed", kind="feed", persistable=True), Value("fetch", kind="fetch", persistable=True)
    columns = {value: column for column, value in enumerate(source.inputs.values())}
    ops = [
        _replacing(op, Op("feed", {"X": [feed]}, {"Out": op.results}, {"col": columns[op.results[0]]}, _COL), context)
        for op in reversed(block.ops)
        if op.type in INTERFACE_OPS and op.results[0] in columns
    ]
    ops += [op for op in block.ops if op.type not in INTERFACE_OPS]
    fetches = sorted((op for op in block.ops if op.type == "pd_op.fetch"), key=lambda op: op.attrs["col"])
    named: dict[str, Value] = {}
    for op in fetches:
        (value,), name = op.operands, op.attrs["name"]
        if named.setdefault(name, value if value.name == name else value.copy(name=name, persistable=False)) != value:
            ops.append(Op("assign", {"X": [value]}, {"Out": [named[name]]}))
    for column, op in enumerate(fetches):
        new = Op("fetch", {"X": [named[op.attrs["name"]]]}, {"Out": [fetch]}, {"col": column}, _COL)
        ops.append(_replacing(op, new, context))
    return Block(ops, variables=[feed, fetch, *source.parameters.values()])


_COL = {"col": "i32"}


def _replacing(old: Op, new: Op, context: Context) -> Op:
    new.origin = old.origin or old
    context.record(old, _RULE, f"{old.type} -> {new.type}")
    return new
