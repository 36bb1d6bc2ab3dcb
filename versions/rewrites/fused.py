"""Fused ops, taken apart again for readers that know only the parts."""

from migrate.rewriting import Builder, Value, stand_in

from .products import mul_as_matmul


@stand_in("fc", when=lambda op: op.attr("activation_type") in ("", "relu"))
def fc_in_parts(
    b: Builder, input: Value, w: Value, bias: Value | None, *, in_num_col_dims: int, activation_type: str
) -> Value:
    """It is a product, a bias and an activation."""
    out = mul_as_matmul(b, input, w, x_num_col_dims=in_num_col_dims, y_num_col_dims=1)
    out = b.add(out, bias) if bias else out
    return b.relu(out) if activation_type else out


@stand_in("fused_elemwise_add_activation", ignoring="save_intermediate_out")
def general_fused_activation(
    b: Builder, x: Value, y: Value, *, functor_list: list[str], axis: int, scale: float
) -> Value:
    """It is the general op under a name of its own."""
    return b.fused_elemwise_activation(x, y, functor_list, axis, scale, like=b.op.output())[0]


@stand_in("fused_softmax_mask")
def softmax_after_mask(b: Builder, x: Value, mask: Value) -> Value:
    """It is a softmax of a sum."""
    return b.softmax(b.add(x, mask), -1)
