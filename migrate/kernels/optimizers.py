"""One step of each optimizer whose op has changed."""

from typing import Any

from migrate.graph import Op
from migrate.kernels import Array, kernel
from migrate.kernels.domains import between, positive

_POWERS = {"beta1_pow": between(0.1, 0.9), "beta2_pow": between(0.1, 0.9)}


@kernel("sgd")
def sgd(xp: Any, param: Array, grad: Array, learning_rate: Array) -> Array:
    return param - learning_rate * grad


@kernel("momentum -> ParamOut, VelocityOut")
def momentum(
    xp: Any, param: Array, grad: Array, velocity: Array, learning_rate: Array, mu: float, use_nesterov: bool
) -> tuple[Array, Array]:
    velocity = mu * velocity + grad
    return param - learning_rate * (grad + mu * velocity if use_nesterov else velocity), velocity


@kernel("adagrad -> ParamOut, MomentOut", domain={"moment": positive})
def adagrad(
    xp: Any, param: Array, grad: Array, moment: Array, learning_rate: Array, epsilon: float
) -> tuple[Array, Array]:
    moment = moment + grad * grad
    return param - learning_rate * grad / (xp.sqrt(moment) + epsilon), moment


@kernel(
    "adadelta -> ParamOut, AvgSquaredGradOut, AvgSquaredUpdateOut",
    domain={"avg_squared_grad": positive, "avg_squared_update": positive},
)
def adadelta(
    xp: Any,
    op: Op,
    param: Array,
    grad: Array,
    avg_squared_grad: Array,
    avg_squared_update: Array,
    learning_rate: Array | None,
    rho: float,
    epsilon: float,
) -> tuple[Array, Array, Array]:
    squared_grad = rho * avg_squared_grad + (1 - rho) * grad * grad
    update = -xp.sqrt((avg_squared_update + epsilon) / (squared_grad + epsilon)) * grad
    squared_update = rho * avg_squared_update + (1 - rho) * update * update
    if learning_rate is not None:
        update = learning_rate * update
    elif op.outputs["AvgSquaredUpdateOut"] == op.inputs["AvgSquaredUpdate"]:
        # Before it had a rate, it worked the update out once more, by when that average had been overwritten.
        update = -xp.sqrt((squared_update + epsilon) / (squared_grad + epsilon)) * grad
    return param + update, squared_grad, squared_update


@kernel("adamax -> ParamOut, MomentOut, InfNormOut", domain={"inf_norm": positive, "beta1_pow": between(0.1, 0.9)})
def adamax(
    xp: Any,
    param: Array,
    grad: Array,
    learning_rate: Array,
    moment: Array,
    inf_norm: Array,
    beta1_pow: Array,
    beta1: float,
    beta2: float,
    epsilon: float,
) -> tuple[Array, Array, Array]:
    moment = beta1 * moment + (1 - beta1) * grad
    inf_norm = xp.maximum(xp.abs(grad), beta2 * inf_norm + epsilon)
    return param - learning_rate / (1 - beta1_pow) * moment / inf_norm, moment, inf_norm


def _adam(is_epsilon_last: bool, **span: Any) -> None:
    @kernel(
        "adam -> ParamOut, Moment1Out, Moment2Out, Beta1PowOut, Beta2PowOut",
        ignoring="lazy_mode min_row_size_to_use_multithread",
        domain={"moment2": positive, **_POWERS},
        **span,
    )
    def adam(
        xp: Any,
        param: Array,
        grad: Array,
        learning_rate: Array,
        moment1: Array,
        moment2: Array,
        beta1_pow: Array,
        beta2_pow: Array,
        beta1: float,
        beta2: float,
        epsilon: float,
    ) -> tuple[Array, ...]:
        moment1, moment2 = beta1 * moment1 + (1 - beta1) * grad, beta2 * moment2 + (1 - beta2) * grad * grad
        correction = xp.sqrt(1 - beta2_pow)
        floor = epsilon if is_epsilon_last else epsilon / correction
        step = moment1 / (1 - beta1_pow) / (xp.sqrt(moment2) / correction + floor)
        return param - learning_rate * step, moment1, moment2, beta1 * beta1_pow, beta2 * beta2_pow


_adam(is_epsilon_last=False, until="2.0")
_adam(is_epsilon_last=True, since="2.0")


def _lamb(is_corrected: bool, **span: Any) -> None:
    @kernel(
        "lamb -> ParamOut, Moment1Out, Moment2Out, Beta1PowOut, Beta2PowOut",
        domain={"moment2": positive, **_POWERS},
        **span,
    )
    def lamb(
        xp: Any,
        param: Array,
        grad: Array,
        learning_rate: Array,
        moment1: Array,
        moment2: Array,
        beta1_pow: Array,
        beta2_pow: Array,
        beta1: float,
        beta2: float,
        epsilon: float,
        weight_decay: float,
        always_adapt: bool = True,
    ) -> tuple[Array, ...]:
        moment1, moment2 = beta1 * moment1 + (1 - beta1) * grad, beta2 * moment2 + (1 - beta2) * grad * grad
        mean, square = (moment1 / (1 - beta1_pow), moment2 / (1 - beta2_pow)) if is_corrected else (moment1, moment2)
        step = mean / (xp.sqrt(square) + epsilon) + weight_decay * param
        norms = [xp.linalg.norm(tensor.ravel()) for tensor in (param, step)]
        is_adapted = (weight_decay > 0 or always_adapt) and all(norm.item() > 0 for norm in norms)
        step *= norms[0] / norms[1] if is_adapted else 1
        return param - learning_rate * step, moment1, moment2, beta1 * beta1_pow, beta2 * beta2_pow


_lamb(is_corrected=False, until="2.0")
_lamb(is_corrected=True, since="2.0")
