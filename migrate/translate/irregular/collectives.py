"""Ops that span ranks."""

from migrate.rewriting import Builder, OpView, Value, translation


def _gathered_shape(op: OpView) -> tuple[int, ...]:
    *leading, width = op.input("X").shape
    return *leading, max(-1, width * op.attr("nranks"))


@translation("c_concat", when=lambda op: op.output().shape != _gathered_shape(op))
def declare_gathered_width(b: Builder) -> Value:
    """In PIR the result's last dimension is that of the input times `nranks`."""
    b.redeclare(b.op.output(), dims=_gathered_shape(b.op))
    return b.again()
