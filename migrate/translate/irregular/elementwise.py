"""Element-wise ops that a ProgramDesc lets take more than PIR does."""

from migrate.rewriting import Builder, Number, OpView, Value, is_float, rewrite, translation
from migrate.rewriting.broadcasting import common_dtype, excess_axes, with_plain_operands

_BINARY = """elementwise_add elementwise_sub elementwise_mul elementwise_div elementwise_max elementwise_min
    elementwise_pow elementwise_mod elementwise_floordiv elementwise_fmax elementwise_fmin
    equal not_equal less_than less_equal greater_than greater_equal"""


@translation(_BINARY, when=lambda op: excess_axes(op) or common_dtype(op))
def align_operands(b: Builder) -> Value:
    """PIR has no `axis` and promotes no types, so the operands get the same rank and dtype first."""
    return with_plain_operands(b)


def _is_declared_unpromoted(op: OpView) -> bool:
    dtypes = {op.input("x").dtype, op.output().dtype}
    return len(dtypes) > 1 and all(map(is_float, dtypes))


@translation(_BINARY, when=_is_declared_unpromoted)
def declare_promoted_result(b: Builder, x: Value) -> Value:
    """Paddle cast an operand while saving, but left the result declared with the narrower type."""
    b.redeclare(b.op.output(), dtype=x.dtype)
    return b.again()


@translation("allclose isclose", when=lambda op: not (op.has("Rtol") and op.has("Atol")))
def tolerances_as_doubles(b: Builder, rtol: Number, atol: Number) -> Value:
    """In PIR the tolerances are tensors of float64, whatever is compared."""
    given = {"Rtol": rtol, "Atol": atol}
    return b.again(
        **{slot: b.full([1], float(held), "float64") for slot, held in given.items() if not isinstance(held, Value)}
    )


@translation("pow", when=lambda op: op.has("FactorTensor"), ignoring="factor")
def power_of_tensor(b: Builder, x: Value, factor_tensor: Value) -> Value:
    """In PIR an exponent that is computed at run time needs `elementwise_pow`."""
    return b.elementwise_pow(x, b.reshape(b.cast(factor_tensor, x.dtype), [1] * x.rank))


@rewrite(when=lambda op: op.has("BiasTensor"))
@translation("scale", when=lambda op: op.has("BiasTensor"))
def scale_with_bias_tensor(b: Builder, x: Value, bias_tensor: Value, *, bias_after_scale: bool) -> Value:
    """A bias that is computed at run time needs an `add` of its own."""
    bias = b.reshape(b.cast(bias_tensor, x.dtype), [1] * x.rank)
    if bias_after_scale:
        return b.add(b.again(BiasTensor=None, bias=0.0), bias)
    return b.again(x=b.add(x, bias), BiasTensor=None, bias=0.0)
