"""Keeps the default predictor from overwriting a tensor that is still needed.

It hands the result of a oneDNN op to a plain op without a copy, takes that for a new tensor, and lets the plain op work
in place. Only the whole program shows whether anything reads the result afterwards, so no rewrite of one op can tell.
"""

from migrate.catalog.signatures import signature
from migrate.graph import PIR, Block, Op, Value
from migrate.rewriting.context import Context, Rule
from migrate.translate.conform import conform

_ON_ONEDNN = frozenset(
    f"pd_op.{name}"
    for name in """abs add add_n batch_norm batch_norm_ cast clip concat conv2d conv2d_transpose conv3d depthwise_conv2d
    elu exp expand flatten gelu hardsigmoid hardswish layer_norm leaky_relu log_softmax lrn matmul max mean min mish
    multiply pad pad3d pool2d prelu relu relu6 reshape round scale shuffle_channel sigmoid slice softmax softplus split
    split_with_num sqrt squeeze stack subtract sum swish tanh transpose""".split()  # noqa: SIM905
)


def with_private_copies(main: Block, context: Context) -> Block:
    """Gives each op that would overwrite such a result its own copy, which `scale` by 1 makes on oneDNN."""
    quirk = next(iter(context.target.quirks.get("*", ())), None)
    if quirk is None or context.target.dialect != PIR:
        return main
    at_risk = {value for op in main.walk() if op.type in _ON_ONEDNN for value in op.results if value.dtype == "float32"}
    last_reader = {value: op for op in main.walk() for value in op.operands}

    def guarded(op: Op) -> list[Op]:
        twin = None if op.type in _ON_ONEDNN else signature(f"{op.type}_", context.target.release)
        overwritten = [slot for slot in (twin.inplace.values() if twin else ()) if op.has(slot)]
        shared = [slot for slot in overwritten if op.input(slot) in at_risk and last_reader[op.input(slot)] is not op]
        if not shared:
            return [op]
        new, copies = op.copy(), []
        for slot in shared:
            context.record(op, Rule(quirk.id, "workaround", quirk.why))
            copies += _copy(op.input(slot), new, context)
            new.inputs[slot] = copies[-1].results
        return [*copies, new]

    return main.replacing(guarded)


def _copy(value: Value, reader: Op, context: Context) -> list[Op]:
    attrs = {"scale": 1.0, "bias": 0.0, "bias_after_scale": True}
    return conform(
        Op("pd_op.scale", {"x": [value]}, {"out": [context.fresh(value)]}, attrs, origin=reader.origin), context
    )
