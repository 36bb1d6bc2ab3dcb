"""A model's inputs, outputs and parameters, in each dialect's form."""

from migrate.catalog.defaults import ANY_PLACE
from migrate.catalog.releases import RELEASES, op_versions, version_number
from migrate.graph import DESC, PIR, Block, Model, Op, Value
from migrate.release import Release
from migrate.rewriting.context import Context, Rule

INTERFACE_OPS = frozenset({"feed", "fetch", "builtin.parameter", "pd_op.data", "pd_op.feed", "pd_op.fetch"})
_RULE = Rule("interface", "translation", "Each dialect has its own ops for a model's inputs and outputs.")
_FEED = Value("feed", kind="feed", persistable=True)
_FETCH = Value("fetch", kind="fetch", persistable=True)


def pir_interface(block: Block, context: Context) -> Block:
    """Callers give inputs in the order of the `data` ops, and every parameter stays so that the weights still fit."""
    parameters = context.source.parameters
    ops = [Op("builtin.parameter", outputs={"out": [parameters[name]]}) for name in sorted(parameters)]
    ops += [_replacing(op, _data(op.results[0]), context) for op in _by_column(block, "feed")]
    ops += [op for op in block.ops if op.type not in INTERFACE_OPS]
    for column, op in enumerate(_by_column(block, "fetch")):
        ops.append(_replacing(op, _pir_fetch(op.operands[0], column, context.fresh(op.operands[0])), context))
    return Block(ops)


def desc_interface(block: Block, context: Context) -> Block:
    """`feed` ops stand in reverse, as Paddle 2 writes them and its `jit.load` expects."""
    columns = {value: column for column, value in enumerate(context.source.inputs.values())}
    feeds = [op for op in reversed(block.ops) if op.type in INTERFACE_OPS and op.results[0] in columns]
    ops = [_replacing(op, _feed(op.results[0], columns[op.results[0]]), context) for op in feeds]
    ops += [op for op in block.ops if op.type not in INTERFACE_OPS]
    fetches = _by_column(block, "pd_op.fetch")
    named: dict[str, Value] = {}
    for op in fetches:
        (value,), name = op.operands, op.attrs["name"]
        if named.setdefault(name, value if value.name == name else value.copy(name=name, persistable=False)) != value:
            ops.append(Op("assign", {"X": [value]}, {"Out": [named[name]]}))
    ops += [_replacing(op, _fetch(named[op.attrs["name"]], column), context) for column, op in enumerate(fetches)]
    return Block(ops, variables=[_FEED, _FETCH, *context.source.parameters.values()])


def standalone_model(ops: list[Op], inputs: list[Value], outputs: list[Value], release: Release) -> Model:
    """A model of just these ops, as that release would have saved it."""
    if ops[0].dialect == PIR:
        fetches = [_pir_fetch(value, column, value.copy()) for column, value in enumerate(outputs)]
        return Model(PIR, Block([*map(_data, inputs), *ops, *fetches]), RELEASES[release].pir or 0, release=release)
    feeds = [_feed(value, column) for column, value in enumerate(inputs)]
    main = Block([*reversed(feeds), *ops, *(_fetch(value, column) for column, value in enumerate(outputs))])
    return Model(DESC, main, version_number(release), op_versions(release), release=release)


def _by_column(block: Block, type: str) -> list[Op]:
    return sorted((op for op in block.ops if op.type == type), key=lambda op: op.attrs.get("col", 0))


def _feed(value: Value, column: int) -> Op:
    return Op("feed", {"X": [_FEED]}, {"Out": [value]}, {"col": column}, {"col": "i32"})


def _fetch(value: Value, column: int) -> Op:
    return Op("fetch", {"X": [value]}, {"Out": [_FETCH]}, {"col": column}, {"col": "i32"})


def _data(value: Value) -> Op:
    attrs = {"name": value.name, "shape": list(value.shape), "dtype": value.dtype, "place": ANY_PLACE}
    kinds = {"name": "str", "shape": "int_array", "dtype": "dtype", "place": "place"}
    return Op("pd_op.data", {}, {"out": [value]}, attrs, kinds)


def _pir_fetch(value: Value, column: int, result: Value) -> Op:
    attrs, kinds = {"name": value.name, "col": column}, {"name": "str", "col": "i32"}
    return Op("pd_op.fetch", {"x": [value]}, {"out": [result]}, attrs, kinds)


def _replacing(old: Op, new: Op, context: Context) -> Op:
    new.origin = old.origin or old
    context.record(old, _RULE, f"{old.type} -> {new.type}")
    return new
