"""Binary ops. A ProgramDesc aligns the smaller operand at `axis`; PIR always aligns it at the end."""

from migrate.rewriting import Builder, OpView, Value, translation

_BINARY = """elementwise_add elementwise_sub elementwise_mul elementwise_div elementwise_max elementwise_min
    elementwise_pow elementwise_mod elementwise_floordiv
    equal not_equal less_than less_equal greater_than greater_equal"""


def _has_axis(op: OpView) -> bool:
    return op.attr("axis", -1) not in (-1, abs(op.input("X").rank - op.input("Y").rank))


@translation(_BINARY, when=_has_axis)
def align_operand(b: Builder, x: Value, y: Value, *, axis: int) -> Value:
    """PIR has no `axis`, so the smaller operand gets trailing axes of size 1."""
    name, small, rank = ("y", y, x.rank) if x.rank >= y.rank else ("x", x, y.rank)
    ones = [1] * (rank - axis - small.rank)
    return b.again(axis=-1, **{name: b.reshape(small, [*(max(size, 0) for size in small.shape), *ones])})
