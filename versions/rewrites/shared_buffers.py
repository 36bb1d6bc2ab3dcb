"""Works round the 3.3 predictor overwriting a value that is still to be read.

It hands the result of a oneDNN op to a plain op without copying it, and then runs the plain op in place.
"""

from functools import lru_cache

from migrate.graph import Model, Op
from migrate.rewriting import Builder, OpView, Value, rewrite

from .nans import is_models_own

_RUN_BY_ONEDNN = """abs add batch_norm batch_norm_ cast clip concat conv2d conv2d_transpose conv3d depthwise_conv2d divide
    elu exp expand flatten gelu hardswish layer_norm leaky_relu log_softmax matmul max mean min mish multiply pool2d
    prelu relu relu6 reshape round scale sigmoid slice softmax softplus split split_with_num sqrt squeeze stack subtract
    sum swish tanh transpose"""


@lru_cache(maxsize=1)
def _last_readers(model: Model) -> dict[Value, Op]:
    return {value: op for op in model.walk() for value in op.operands}


def _first_operand(op: OpView) -> str:
    return "x" if op.has("x") else "input"


def _may_overwrite_shared_value(op: OpView) -> bool:
    operand = op.input(_first_operand(op))
    maker = op.context.made_by.get(operand)
    if operand.dtype != "float32" or maker is None or maker.type.removeprefix("pd_op.") not in _RUN_BY_ONEDNN.split():
        return False
    # Among the ops that a rewrite emits, there is no telling what reads the value next.
    return not is_models_own(op) or _last_readers(op.context.source).get(operand) is not (op.op.origin or op.op)


@rewrite(when=_may_overwrite_shared_value)
def compute_on_private_copy(b: Builder) -> Value:
    """The predictor would see through an `assign`, but not through the maximum of a value and itself."""
    slot = _first_operand(b.op)
    return b.again(**{slot: b.maximum(b.op.input(slot), b.op.input(slot))})
