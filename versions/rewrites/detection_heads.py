"""Patterns of YOLO backbones and SSD heads that the default predictor fails to fuse."""

from migrate.rewriting import Builder, OpView, Value, rewrite

_TAKE_AN_ACTIVATION = ("conv2d", "batch_norm", "add", "subtract", "multiply", "matmul", "concat", "fc", "softplus")


def _producer(op: OpView) -> str:
    made_by = op.context.made_by.get(op.input("x"))
    return made_by.type if made_by else ""


@rewrite(when=lambda op: any(name in _producer(op) for name in _TAKE_AN_ACTIVATION))
def leaky_relu_unfused(b: Builder, x: Value) -> Value:
    return b.again(x=b.assign(x))


def _is_fused_and_joined(op: OpView) -> bool:
    shape = op.dynamic("shape")
    if "transpose" not in _producer(op) or not isinstance(shape, list) or 0 in shape:
        return False
    joins = (other for other in op.context.source.walk() if other.type.removeprefix("pd_op.") in ("concat", "stack"))
    return any(op.output() in join.operands for join in joins)


@rewrite(when=_is_fused_and_joined)
def reshape_unfused(b: Builder, x: Value) -> Value:
    return b.again(x=b.assign(x))
