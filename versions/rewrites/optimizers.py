"""Optimizer ops, and what else only training programs need."""

from migrate.rewriting import Builder, OpView, Value, rewrite, tensor


@rewrite(when=lambda op: not op.has("LearningRate"), by_form=True)
def adadelta_without_rate(b: Builder, param: Value, grad: Value, *, epsilon: float) -> Value:
    """In place, as optimizers run it, the step came from the averages after their update."""
    if b.op.outputs("AvgSquaredUpdateOut") != b.op.inputs("AvgSquaredUpdate"):
        return b.again(LearningRate=b.full([1], 1.0, param.dtype))
    unmoved = b.again(LearningRate=b.full([1], 0.0, param.dtype))
    assert b.repeated
    updates, grads = (b.repeated.outputs[f"AvgSquared{name}Out"][0] for name in ("Update", "Grad"))
    ratio = b.divide(b.scale(updates, bias=epsilon), b.scale(grads, bias=epsilon))
    return b.subtract(unmoved, b.multiply(b.sqrt(ratio), grad))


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
