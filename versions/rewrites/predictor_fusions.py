"""Keeps apart the ops that the default predictor would merge wrongly."""

from migrate.rewriting import Builder, OpView, Value, rewrite

_ACTIVATIONS = (
    *("abs", "clip", "gelu", "hardsigmoid", "hardswish", "mish"),
    *("relu", "relu6", "sigmoid", "sqrt", "swish", "tanh"),
)
_SPOILING_CHAINS = (
    (_ACTIVATIONS, ("add",), ("matmul",)),
    (("concat",), ("conv2d", "add", "batch_norm", "batch_norm_")),
)
_ARITHMETIC = ("add", "subtract", "multiply", "divide", "matmul")
_FUSED_INTO = {"unsqueeze": ("multiply", "transpose"), "reshape": ("transpose",), "transpose": ("squeeze",)}
"""The ops before it that each is merged into. For an activation or a `scale` those are the arithmetic ones."""


def _comes_through(op: OpView, value: Value, *steps: tuple[str, ...]) -> bool:
    """Whether the value comes through a chain of ops of these types, the nearest first."""
    producer = op.context.made_by.get(value)
    if producer is None or producer.type.removeprefix("pd_op.") not in steps[0]:
        return False
    return len(steps) == 1 or any(_comes_through(op, operand, *steps[1:]) for operand in producer.operands)


def _on_a_copy(b: Builder, x: Value) -> Value:
    return b.again(x=b.assign(x))


def _may_be_fused(op: OpView) -> bool:
    x = op.input("x")
    return x not in op.context.source.inputs.values() and not _comes_through(op, x, ("assign",))


@rewrite(when=_may_be_fused)
def leaky_relu_unfused(b: Builder, x: Value, *, negative_slope: float) -> Value:
    if x.dtype != "float32" or x.rank < 2:
        return _on_a_copy(b, x)
    return b.prelu(x, b.full([1], negative_slope, x.dtype), data_format="NCHW", mode="all")


def _is_merged_into_transpose(op: OpView) -> bool:
    x, shape = op.input("x"), op.dynamic("shape")
    if not _comes_through(op, x, ("transpose",)) or not isinstance(shape, list) or 0 in shape:
        return False
    swaps_groups = op.context.made_by[x].attrs["perm"] == [0, 2, 1, 3, 4]
    # An earlier pass turns a shuffle of channels into one op, which is right and much faster.
    return not (swaps_groups and len(shape) == 4 and _comes_through(op, x, ("transpose",), ("reshape",)))


@rewrite(when=_is_merged_into_transpose)
def reshape_unfused(b: Builder, x: Value) -> Value:
    return _on_a_copy(b, x)


@rewrite(when=lambda op: any(_comes_through(op, op.input("x"), *chain) for chain in _SPOILING_CHAINS))
def activation_unfused(b: Builder, x: Value) -> Value:
    return _on_a_copy(b, x)


def _is_fused_in_another_dtype(op: OpView) -> bool:
    x, name = op.input("x"), op.type.removeprefix("pd_op.")
    if x.dtype in ("float32", "bfloat16") or (name == "scale" and op.attr("bias")):
        return False
    return _comes_through(op, x, _FUSED_INTO.get(name, _ARITHMETIC))


@rewrite(when=_is_fused_in_another_dtype)
def apart_from_its_producer(b: Builder, x: Value) -> Value:
    return _on_a_copy(b, x)
