"""Ops that the predictor's passes make out of several, and that are saved with an optimised model."""

from typing import Any

from migrate.kernels import Array, NoKernel, kernel
from migrate.kernels.elementwise import aligned
from migrate.kernels.products import mul

_WEIGHT_PADDING = 4


@kernel("fc", "pd_op.fc")
def fully_connected(
    xp: Any,
    input: Array,
    w: Array,
    bias: Array | None,
    in_num_col_dims: int,
    activation_type: str,
    padding_weights: bool,
) -> Array:
    if activation_type not in ("", "relu"):
        raise NoKernel(f"only oneDNN fuses {activation_type}")
    out = mul(xp, input, w[:-_WEIGHT_PADDING, :-_WEIGHT_PADDING] if padding_weights else w, in_num_col_dims, 1)
    out = out if bias is None else out + bias.ravel()
    return xp.maximum(out, 0) if activation_type else out


@kernel("fusion_repeated_fc_relu -> Out", "pd_op.fusion_repeated_fc_relu -> out")
def repeated_fc_relu(xp: Any, x: Array, w: list[Array], bias: list[Array]) -> Array:
    for weights, offsets in zip(w, bias, strict=True):
        x = xp.maximum(x @ weights + offsets.ravel(), 0)
    return x


@kernel("fusion_squared_mat_sub -> Out", "pd_op.fusion_squared_mat_sub -> out")
def squared_mat_sub(xp: Any, x: Array, y: Array, scalar: float) -> Array:
    return scalar * ((x @ y) ** 2 - x**2 @ y**2)


_UNARY = {
    "scale": lambda xp, x, scale: x * scale,
    "relu": lambda xp, x, scale: xp.maximum(x, 0),
    "tanh": lambda xp, x, scale: xp.tanh(x),
    "sigmoid": lambda xp, x, scale: 1 / (1 + xp.exp(-x)),
    "gelu": lambda xp, x, scale: x / 2 * (1 + xp.tanh(0.79788456 * x * (1 + 0.044715 * x**2))),
}
_BINARY = {"elementwise_add": "add", "elementwise_mul": "multiply"}


@kernel(
    "fused_elemwise_activation",
    "pd_op.fused_elemwise_activation",
    "fused_elemwise_add_activation",
    "pd_op.fused_elemwise_add_activation",
    ignoring="save_intermediate_out",
)
def binary_with_activation(xp: Any, x: Array, y: Array, functor_list: list[str], axis: int, scale: float) -> Array:
    """The list names the outer function first."""
    outer, inner = functor_list
    x, y = aligned(x, y, axis)
    if outer in _BINARY:
        return getattr(xp, _BINARY[outer])(x, _UNARY[inner](xp, y, scale))
    return _UNARY[outer](xp, getattr(xp, _BINARY[inner])(x, y), scale)


@kernel("fused_softmax_mask", "pd_op.fused_softmax_mask")
def masked_softmax(xp: Any, x: Array, mask: Array) -> Array:
    scores = x + mask
    powers = xp.exp(scores - scores.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)
