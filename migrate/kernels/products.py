"""Matrix products, and other sums of products."""

import math
from typing import Any

from migrate.kernels import Array, kernel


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
