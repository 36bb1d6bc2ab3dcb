"""Going back to before 2.5, a 0-D tensor becomes one of shape [1]. These are the ops that could tell."""

from migrate.rewriting import Blocked, Builder, Number, OpView, Value, rewrite, tensor


def _reads_scalar(op: OpView) -> bool:
    return op.op.operands[0].dims == () and op.op.operands[0].kind == "tensor"


def _gives_scalar(op: OpView) -> bool:
    return op.output().dims == () and op.output().kind == "tensor"


def _has_no_shape(op: OpView) -> bool:
    return op.dynamic("shape") == [] and not op.has("shape") and not op.has("ShapeTensor")


@rewrite(when=_has_no_shape)
def shape_of_one_element(b: Builder) -> Value:
    return b.again(shape=[1])


@rewrite(when=_reads_scalar, ignoring="axis")
def scalar_unchanged(b: Builder, x: Value) -> Value:
    return b.assign(x)


@rewrite(when=_reads_scalar)
def no_shape_of_scalar(b: Builder) -> Value:
    raise Blocked(f"it takes the shape of a 0-D tensor, and {b.target.title} has neither those nor empty tensors")


@rewrite(when=_reads_scalar, ignoring="axis")
def stack_scalars(b: Builder, x: list[Value]) -> Value:
    return b.concat(x, 0, like=b.op.output()) if len(x) > 1 else b.assign(x[0], like=b.op.output())


@rewrite(when=_gives_scalar, ignoring="axis num")
def unstack_scalars(b: Builder) -> list[Value]:
    x = b.op.input("input" if "unbind" in b.op.type else "x")
    return b.split_with_num(x, 0, num=len(b.op.outputs()), like=list(b.op.outputs()))


@rewrite(when=lambda op: _reads_scalar(op) or _gives_scalar(op), ignoring="axis")
def reshape_to_declared(b: Builder, x: Value) -> Value:
    return b.reshape(x, [1] * max(1, b.op.output().rank), like=b.op.output())


def _has_scalar_index(op: OpView) -> bool:
    return op.input("index").dims == () and op.input("x").rank > 1


@rewrite(when=_has_scalar_index)
def gather_one_row(b: Builder, x: Value, index: Value, *, axis: Number) -> Value:
    if not isinstance(axis, int):
        raise Blocked(f"its axis is computed at run time, which {b.target.title} cannot express")
    return b.squeeze(b.gather(x, b.reshape(index, [1]), axis), [axis])


@rewrite(when=_has_scalar_index)
def scatter_one_row(b: Builder, index: Value, updates: Value) -> Value:
    return b.again(index=b.reshape(index, [1]), updates=b.unsqueeze(updates, [0]))


@rewrite(when=lambda op: _gives_scalar(op) and op.input("index").rank == 1)
def gather_one_element(b: Builder, x: Value, index: Value) -> Value:
    return b.gather_nd(x, b.reshape(index, [1, -1]), like=tensor(x.dtype, 1))


@rewrite(when=_reads_scalar)
def one_hot_of_scalar(b: Builder, x: Value) -> Value:
    result = b.op.output()
    return b.reshape(b.again(x=b.reshape(x, [1]), like=tensor(result.dtype, 1, *result.shape)), [-1])
