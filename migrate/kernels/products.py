"""Matrix products, and other sums of products."""

import math
from functools import reduce
from typing import Any

from migrate.kernels import Array, kernel
from migrate.release import Release

_FIRST_AXIS_OF_THREE = 9


def as_matrix(x: Array, row_axes: int) -> Array:
    """The first `row_axes` axes become the rows, and the others the columns."""
    return x.reshape(math.prod(x.shape[:row_axes]), math.prod(x.shape[row_axes:]))


def _transposed(x: Array, is_wanted: bool) -> Array:
    return x.swapaxes(-1, -2) if is_wanted and x.ndim > 1 else x


def _scaled(x: Array, factor: float) -> Array:
    return x if factor == 1 else (x * factor).astype(x.dtype)


@kernel("mul", "pd_op.matmul_with_flatten")
def mul(xp: Any, x: Array, y: Array, x_num_col_dims: int, y_num_col_dims: int) -> Array:
    product = as_matrix(x, x_num_col_dims) @ as_matrix(y, y_num_col_dims)
    return product.reshape(x.shape[:x_num_col_dims] + y.shape[y_num_col_dims:])


@kernel("matmul_v2(transpose_x=trans_x, transpose_y=trans_y)", "pd_op.matmul")
@kernel("matmul", "pd_op.legacy_matmul", since="3.0")
def matmul(xp: Any, x: Array, y: Array, transpose_x: bool, transpose_y: bool, alpha: float = 1.0) -> Array:
    x, y = _transposed(x, transpose_x), _transposed(y, transpose_y)
    if x.ndim > 2 and y.ndim == 2:  # one large product is much faster than a batch of small ones
        return _scaled(mul(xp, x, y, x.ndim - 1, 1), alpha)
    return _scaled(xp.matmul(x, y), alpha)


@kernel("matmul", until="3.0")
def matmul_of_flat_batches(xp: Any, x: Array, y: Array, transpose_x: bool, transpose_y: bool, alpha: float) -> Array:
    """A vector is a row of X or a column of Y before it is transposed, and batches pair up in storage order."""
    left = _transposed(x[None] if x.ndim == 1 else x, transpose_x)
    right = _transposed(y[:, None] if y.ndim == 1 else y, transpose_y)
    if left.ndim > 2 and right.ndim > 2:
        right = right.reshape(left.shape[:-2] + right.shape[-2:])
    product = matmul(xp, left, right, False, False, alpha)
    of_vectors = [axis for axis, operand in ((-2, x), (-1, y)) if operand.ndim == 1 and product.shape[axis] == 1]
    return product.squeeze(tuple(of_vectors))


@kernel("bmm", "pd_op.bmm", "mv(y=Vec)", "pd_op.mv(y=vec)")
def plain_product(xp: Any, x: Array, y: Array) -> Array:
    if y.ndim == 3 and len(x) != len(y):
        raise ValueError("the batches differ in size")
    return x @ y


@kernel("multi_dot", "pd_op.multi_dot")
def multi_dot(xp: Any, x: list[Array]) -> Array:
    return reduce(xp.matmul, x)


@kernel("addmm", "pd_op.addmm", "baddbmm", "pd_op.baddbmm")
def addmm(xp: Any, release: Release, input: Array, x: Array, y: Array, alpha: float, beta: float) -> Array:
    if input.ndim == 1 and release < (2, 0):
        raise ValueError("the addend must be a matrix")
    product = x @ y
    return _scaled(product, alpha) + _scaled(xp.broadcast_to(input, product.shape), beta)


@kernel("linear_v2", "pd_op.linear_v2")
def linear(xp: Any, input: Array, weight: Array, bias: Array, transpose_weight: bool) -> Array:
    return matmul(xp, input, weight, False, transpose_weight) + bias


@kernel("dot", "pd_op.dot", since="2.5")
def dot(xp: Any, x: Array, y: Array) -> Array:
    if x.shape != y.shape:
        raise ValueError("the operands differ in shape")
    return (x * y).sum(-1, x.dtype)


@kernel("dot", until="2.5")
def dot_with_last_axis(xp: Any, x: Array, y: Array) -> Array:
    return dot(xp, x, y)[..., None]


@kernel("kron", "pd_op.kron")
def kron(xp: Any, x: Array, y: Array) -> Array:
    rank = max(x.ndim, y.ndim)
    return xp.kron(*(a.reshape((1,) * (rank - a.ndim) + a.shape) for a in (x, y)))


@kernel("cross(axis=dim)", "pd_op.cross")
def cross(xp: Any, x: Array, y: Array, axis: int) -> Array:
    axis = x.shape.index(3) if axis == _FIRST_AXIS_OF_THREE else axis
    if x.shape != y.shape or x.shape[axis] != 3:
        raise ValueError("the operands must have one shape, with 3 elements along the axis")
    return xp.cross(x, y, axis=axis)


@kernel("einsum(x=Operands)", "pd_op.einsum", since="3.0")
def einsum(xp: Any, x: list[Array], equation: str) -> Array:
    if "..." in equation:
        raise ValueError("every axis needs a name")
    return xp.einsum(equation, *x, optimize=True)


@kernel("einsum(x=Operands)", until="3.0")
def einsum_with_ellipsis(xp: Any, x: list[Array], equation: str) -> Array:
    named = set()
    for subscripts, operand in zip(equation.partition("->")[0].split(","), x):
        before, _, after = subscripts.partition("...")
        named |= {*zip(before, operand.shape), *zip(after[::-1], operand.shape[::-1])}
    if len(dict(named)) < len(named):
        raise ValueError("only the axes under an ellipsis broadcast")
    return xp.einsum(equation, *x, optimize=True)


@kernel("trace(x=Input)", "pd_op.trace", since="3.1")
def trace(xp: Any, x: Array, offset: int, axis1: int, axis2: int) -> Array:
    return xp.diagonal(x, offset, axis1, axis2).sum(-1, x.dtype)


@kernel("trace(x=Input, axis1=dim1, axis2=dim2)", until="2.0")
@kernel("trace(x=Input)", "pd_op.trace", since="2.0", until="3.1")
def trace_of_sorted_axes(xp: Any, x: Array, offset: int, axis1: int, axis2: int) -> Array:
    return trace(xp, x, offset, *sorted([axis1 % x.ndim, axis2 % x.ndim]))


@kernel("bilinear_tensor_product", "pd_op.bilinear")
def bilinear(xp: Any, x: Array, y: Array, weight: Array, bias: Array | None) -> Array:
    forms = ((x @ weight) * y).sum(-1).T
    return forms if bias is None else forms + bias


@kernel("cos_sim -> Out, XNorm, YNorm")
def cosine_similarity(xp: Any, x: Array, y: Array) -> tuple[Array, Array, Array]:
    x, y = as_matrix(x, 1), as_matrix(y, 1)
    x_norm, y_norm = (xp.linalg.norm(rows, axis=1, keepdims=True) for rows in (x, y))
    return (x * y).sum(1, keepdims=True) / (x_norm * y_norm), x_norm, y_norm


@kernel("conv_shift")
def circular_correlation(xp: Any, x: Array, y: Array) -> Array:
    width, taps = x.shape[1], y.shape[1]
    positions = (xp.arange(width)[:, None] + xp.arange(taps) - taps // 2) % width
    return (x[:, positions] * y[:, None]).sum(-1)


@kernel("fsp")
def flow_of_solution(xp: Any, x: Array, y: Array) -> Array:
    return xp.einsum("nihw,njhw->nij", x, y) / math.prod(x.shape[2:])
