"""Optimizer ops, and what else only training programs need."""

from migrate.rewriting import Builder, OpView, Value, rewrite, tensor


@rewrite(when=lambda op: not op.has("LearningRate"), by_form=True)
def adadelta_at_rate_one(b: Builder, param: Value) -> Value:
    return b.again(LearningRate=b.full([1], 1.0, param.dtype))


@rewrite(when=lambda op: not op.outputs("Beta1PowOut"), by_form=True)
def lamb_without_correction(b: Builder, beta1_pow: Value) -> Value:
    """The correction divides by one minus the beta powers, so with those at zero it does nothing."""
    zero1, zero2 = (b.full([1], 0.0, beta1_pow.dtype) for _ in range(2))
    return b.again(Beta1Pow=zero1, Beta2Pow=zero2, like={"Beta1PowOut": beta1_pow, "Beta2PowOut": beta1_pow})


@rewrite()
def adam_with_uncorrected_epsilon(b: Builder, beta2_pow: Value, *, epsilon: float) -> Value:
    return b.again(EpsilonTensor=b.scale(b.rsqrt(b.scale(beta2_pow, -1.0, bias=1.0)), epsilon))


def _trains_without_reserve(op: OpView) -> bool:
    return op.type in op.context.differentiated and not op.outputs("ReserveSpace")


@rewrite(when=_trains_without_reserve, by_form=True, keeps_gradient=True)
def batch_norm_with_reserve(b: Builder, x: Value) -> Value:
    return b.again(like={"ReserveSpace": tensor(x.dtype, -1)})
