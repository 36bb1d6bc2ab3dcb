"""Ops on the diagonals and triangles of matrices."""

from typing import Any

from migrate.kernels import Array, DType, NoKernel, kernel


@kernel("tril_triu")
def triangle(xp: Any, x: Array, diagonal: int, lower: bool) -> Array:
    return xp.tril(x, diagonal) if lower else xp.triu(x, diagonal)


@kernel("pd_op.tril")
def tril(xp: Any, x: Array, diagonal: int) -> Array:
    return xp.tril(x, diagonal)


@kernel("pd_op.triu")
def triu(xp: Any, x: Array, diagonal: int) -> Array:
    return xp.triu(x, diagonal)


@kernel("tril_indices", "pd_op.tril_indices")
def tril_indices(xp: Any, rows: int, cols: int, offset: int, dtype: DType) -> Array:
    return xp.stack(xp.tril_indices(rows, offset, cols)).astype(dtype)


@kernel("triu_indices", "pd_op.triu_indices")
def triu_indices(xp: Any, row: int, col: int, offset: int, dtype: DType) -> Array:
    return xp.stack(xp.triu_indices(row, offset, col)).astype(dtype)


@kernel("diag(x=Diagonal)", "diag_v2", "pd_op.diag")
def diag(xp: Any, x: Array, offset: int = 0, padding_value: float = 0) -> Array:
    if x.ndim == 2:
        return xp.diagonal(x, offset)
    matrix = xp.diag(x.reshape(-1), offset)
    return xp.where(xp.eye(len(matrix), k=offset, dtype=bool), matrix, padding_value).astype(x.dtype)


@kernel("diagonal(x=Input)", "pd_op.diagonal")
def diagonal(xp: Any, x: Array, offset: int, axis1: int, axis2: int) -> Array:
    return xp.diagonal(x, offset, axis1, axis2)


def _with_diagonal(xp: Any, x: Array, values: Any, offset: int, axes: tuple[int, int]) -> Array:
    result = xp.moveaxis(x, axes, (-2, -1)).copy()
    rows, columns = xp.nonzero(xp.eye(*result.shape[-2:], k=offset))
    result[..., rows, columns] = values
    return xp.moveaxis(result, (-2, -1), axes)


@kernel("diag_embed", "pd_op.diag_embed")
def diag_embed(xp: Any, input: Array, offset: int, dim1: int, dim2: int) -> Array:
    size = input.shape[-1] + abs(offset)
    blank = xp.moveaxis(xp.zeros((*input.shape[:-1], size, size), input.dtype), (-2, -1), (dim1, dim2))
    return _with_diagonal(xp, blank, input, offset, (dim1, dim2))


@kernel("fill_diagonal_tensor", "pd_op.fill_diagonal_tensor")
def fill_diagonal_tensor(xp: Any, x: Array, y: Array, offset: int, dim1: int, dim2: int) -> Array:
    return _with_diagonal(xp, x, y, offset, (dim1, dim2))


@kernel("fill_diagonal", "pd_op.fill_diagonal")
def fill_diagonal(xp: Any, x: Array, value: float, offset: int, wrap: bool) -> Array:
    """It walks the flattened tensor, and shifts each element that it meets along its row."""
    width = x.shape[1]
    stride = sum(width**power for power in range(x.ndim))
    if len(set(x.shape[1:])) > 1:
        raise NoKernel("fill_diagonal is defined only where the axes after the first have one size")
    places = xp.arange(0, x.size if wrap else min(x.size, width**2), stride)
    columns = places % width + offset
    result = x.flatten()
    result[places[(columns >= 0) & (columns < width)] + offset] = value
    return result.reshape(x.shape)
