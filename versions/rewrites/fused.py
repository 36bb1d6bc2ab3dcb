"""Fused ops, taken apart again for readers that know only the parts."""

from migrate.rewriting import Builder, Value, stand_in
from migrate.versions.rewrites.products import mul_as_matmul


@stand_in("fc", when=lambda op: op.attr("activation_type") in ("", "relu"))
def fc_in_parts(
    b: Builder, input: Value, w: Value, bias: Value | None, *, in_num_col_dims: int, activation_type: str
) -> Value:
    """It is a product, a bias and an activation."""
    out = mul_as_matmul(b, input, w, x_num_col_dims=in_num_col_dims, y_num_col_dims=1)
    out = b.add(out, bias) if bias else out
    return b.relu(out) if activation_type else out
