"""Results that had shape [1] before tensors could be 0-D."""

from migrate.rewriting import Builder, OpView, Value, rewrite, tensor


def _is_declared_one_element(op: OpView) -> bool:
    return op.output().shape == (1,)


def _reduces_to_scalar(op: OpView) -> bool:
    axes = op.attr("dim")
    is_total = op.attr("reduce_all") or not axes or len(axes) == op.input("X").rank
    return is_total and not op.attr("keep_dim") and _is_declared_one_element(op)


@rewrite(when=_reduces_to_scalar, by_form=True, keeps_gradient=True)
def scalar_as_one_element(b: Builder) -> Value:
    return b.reshape(b.again(like=tensor(b.op.output().dtype)), [1])
