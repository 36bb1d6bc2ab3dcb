"""Solvers and decompositions. Each works on the last two axes."""

from typing import Any

import numpy as np

from migrate.kernels import Array, NoKernel, kernel
from migrate.kernels.domains import Draw, positive
from migrate.release import Release


def _adjoint(x: Any) -> Any:
    return x.swapaxes(-1, -2).conj()


def _well_conditioned(draw: Draw) -> Any:
    return draw.value / 4 + (draw.shape[-1] + 2) * np.eye(draw.shape[-2], draw.shape[-1])


def _positive_definite(draw: Draw) -> Any:
    return draw.value @ _adjoint(draw.value) + np.eye(draw.shape[-1])


def _triangle(xp: Any, x: Array, upper: bool) -> Array:
    return xp.triu(x) if upper else xp.tril(x)


def _solved(xp: Any, matrices: Array, sides: Array) -> Array:
    batch = np.broadcast_shapes(matrices.shape[:-2], sides.shape[:-2])
    return xp.linalg.solve(*(xp.broadcast_to(a, batch + a.shape[-2:]) for a in (matrices, sides)))


@kernel("inverse(x=Input)", "pd_op.inverse", domain={"x": _well_conditioned})
def inverse(xp: Any, x: Array) -> Array:
    return xp.linalg.inv(x)


@kernel("matrix_power", "pd_op.matrix_power", domain={"x": _well_conditioned})
def matrix_power(xp: Any, x: Array, n: int) -> Array:
    return xp.linalg.matrix_power(x, n)


@kernel("cholesky", "pd_op.cholesky", domain={"x": _positive_definite})
def cholesky(xp: Any, x: Array, upper: bool) -> Array:
    lower = xp.linalg.cholesky(x)
    return _adjoint(lower) if upper else lower


@kernel("solve", "pd_op.solve", domain={"x": _well_conditioned})
def solve(xp: Any, x: Array, y: Array) -> Array:
    is_vector = y.ndim == 1 or y.shape == x.shape[:-1]
    return _solved(xp, x, y[..., None])[..., 0] if is_vector else _solved(xp, x, y)


@kernel("triangular_solve", "pd_op.triangular_solve", domain={"x": _well_conditioned})
def triangular_solve(xp: Any, x: Array, y: Array, upper: bool, transpose: bool, unitriangular: bool) -> Array:
    matrices = _triangle(xp, x, upper)
    if unitriangular:
        matrices = xp.where(xp.eye(x.shape[-1], dtype=bool), 1, matrices)
    return _solved(xp, matrices.swapaxes(-1, -2) if transpose else matrices, y)


@kernel("cholesky_solve", "pd_op.cholesky_solve", domain={"y": _well_conditioned})
def cholesky_solve(xp: Any, x: Array, y: Array, upper: bool) -> Array:
    lower = _adjoint(xp.triu(y)) if upper else xp.tril(y)
    return _solved(xp, lower @ _adjoint(lower), x)


@kernel(
    "lstsq -> Solution, Residuals, Rank, SingularValues",
    "pd_op.lstsq",
    domain={"x": _well_conditioned, "rcond": lambda draw: 1e-6},
)
def least_squares(xp: Any, x: Array, y: Array, rcond: float, driver: str) -> tuple[Array, Array, Array, Array]:
    """The driver decides which of the other results are computed. The rest are empty."""
    values = xp.linalg.svd(x, compute_uv=False)
    cutoff = 0 if driver == "gels" else rcond
    solution = xp.linalg.pinv(x, cutoff) @ y
    rank = (values > cutoff * values[..., :1]).sum(-1, "int32")
    has_residuals = driver != "gelsy" and x.shape[-2] > x.shape[-1] and bool((rank == x.shape[-1]).all())
    residuals = ((x @ solution - y) ** 2).sum(-2) if has_residuals else xp.empty(0, x.dtype)
    return solution, residuals, rank, values


@kernel("determinant(x=Input)", "pd_op.det", domain={"x": _well_conditioned})
def determinant(xp: Any, x: Array) -> Array:
    return xp.linalg.det(x)


@kernel("slogdet_v2", "pd_op.slogdet_v2")
def sign_and_log_determinant(xp: Any, x: Array) -> tuple[Array, Array]:
    sign, logarithm = xp.linalg.slogdet(x)
    return sign, logarithm


@kernel("slogdeterminant(x=Input)", "pd_op.slogdet")
def stacked_sign_and_log_determinant(xp: Any, x: Array) -> Array:
    return xp.stack(sign_and_log_determinant(xp, x))


@kernel("svd", "pd_op.svd")
def svd(xp: Any, x: Array, full_matrices: bool) -> tuple[Array, ...]:
    return tuple(xp.linalg.svd(x, full_matrices))


@kernel("svdvals", "pd_op.svdvals")
def singular_values(xp: Any, x: Array) -> Array:
    return xp.linalg.svd(x, compute_uv=False)


@kernel("qr", "pd_op.qr")
def qr(xp: Any, x: Array, mode: str) -> tuple[Array, ...]:
    return (xp.empty(0, x.dtype), xp.linalg.qr(x, mode)) if mode == "r" else tuple(xp.linalg.qr(x, mode))


@kernel("eigh", "pd_op.eigh", "eigvalsh", "pd_op.eigvalsh")
def hermitian_eigen(xp: Any, x: Array, uplo: str) -> tuple[Array, ...]:
    return tuple(xp.linalg.eigh(x, uplo))


@kernel("eig", "pd_op.eig", "eigvals", "pd_op.eigvals")
def eigen(xp: Any, x: Array) -> tuple[Array, ...]:
    """On the host, since CuPy has no solver for general matrices."""
    parts = np.linalg.eig(np.array(x.tolist(), x.dtype))
    return tuple(xp.asarray(part, np.result_type(x.dtype, np.complex64)) for part in parts)


def _rank(xp: Any, release: Release, x: Array, hermitian: bool, atol: Any, rtol: Any) -> Array:
    values = xp.abs(xp.linalg.eigvalsh(x)) if hermitian else singular_values(xp, x)
    if rtol is None:
        rtol = np.finfo(x.dtype).eps * max(x.shape[-2:])
    return (values > xp.maximum(atol, rtol * values.max(-1))[..., None]).sum(
        -1, "int64" if release >= (3, 1) else "int32"
    )


@kernel("matrix_rank(bound=TolTensor)", "pd_op.matrix_rank", "pd_op.matrix_rank_tol(bound=atol_tensor)")
def matrix_rank(
    xp: Any, release: Release, x: Array, bound: Array | None, use_default_tol: bool, hermitian: bool, tol: Any = 0.0
) -> Array:
    if use_default_tol:
        return _rank(xp, release, x, hermitian, 0, None)
    return _rank(xp, release, x, hermitian, tol if bound is None else bound, 0)


@kernel("matrix_rank_atol_rtol", "pd_op.matrix_rank_atol_rtol", domain={"atol": positive})
def matrix_rank_by_tolerances(
    xp: Any, release: Release, x: Array, atol: Array, rtol: Array | None, hermitian: bool
) -> Array:
    return _rank(
        xp, release, x, hermitian, atol, None if rtol is None and not atol.any() else 0 if rtol is None else rtol
    )


def _swap_rows(xp: Any, matrices: Array, row: int, others: Array) -> None:
    each = xp.arange(len(matrices))
    matrices[each, row], matrices[each, others] = matrices[each, others], matrices[each, row]


@kernel("lu(pivot=pivots)", "pd_op.lu")
def lu(xp: Any, release: Release, x: Array, pivot: bool) -> tuple[Array, Array, Array]:
    """Both triangles in one matrix, and the row that each row was swapped with, counted from 1."""
    if not pivot:
        raise NoKernel("Paddle factorises without pivoting only on a GPU")
    work, swaps = x.reshape(-1, *x.shape[-2:]).copy(), []
    for row in range(min(x.shape[-2:])):
        swaps.append(row + xp.abs(work[:, row:, row]).argmax(1))
        _swap_rows(xp, work, row, swaps[-1])
        work[:, row + 1 :, row] /= work[:, row, row, None]
        work[:, row + 1 :, row + 1 :] -= work[:, row + 1 :, row, None] * work[:, None, row, row + 1 :]
    pivots = (xp.stack(swaps, -1) + 1).astype("int32").reshape(*x.shape[:-2], -1)
    return work.reshape(x.shape), pivots, xp.zeros(x.shape[:-2] or (() if release >= (3, 0) else 1), "int32")


def _row_numbers(draw: Draw) -> Any:
    return draw.integers(1, draw.shape[-1] + 1)


@kernel("lu_unpack(y=Pivots)", "pd_op.lu_unpack", ignoring="unpack_ludata unpack_pivots", domain={"y": _row_numbers})
def lu_unpack(xp: Any, x: Array, y: Array) -> tuple[Array, Array, Array]:
    rows, steps = x.shape[-2], min(x.shape[-2:])
    swaps = y.reshape(-1, steps) - 1
    order = xp.tile(xp.eye(rows, dtype=x.dtype), (len(swaps), 1, 1))
    for row in range(steps):
        _swap_rows(xp, order, row, swaps[:, row])
    lower = xp.tril(x[..., :steps], -1) + xp.eye(rows, steps, dtype=x.dtype)
    return _adjoint(order).reshape(*x.shape[:-1], rows), lower, xp.triu(x[..., :steps, :])


@kernel("lu_solve", "pd_op.lu_solve", domain={"lu": _well_conditioned, "pivots": _row_numbers})
def lu_solve(xp: Any, b: Array, lu: Array, pivots: Array, trans: str) -> Array:
    order, lower, upper = lu_unpack(xp, lu, pivots)
    matrices = order @ lower @ upper
    return _solved(xp, {"N": matrices, "T": matrices.swapaxes(-1, -2), "C": _adjoint(matrices)}[trans], b)
