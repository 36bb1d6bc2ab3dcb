"""Matrix products."""

from migrate.rewriting import Builder, OpView, Value, is_integer, rewrite, stand_in, tensor
from migrate.rewriting.result_types import broadcast


def scaled(b: Builder, x: Value, factor: float) -> Value:
    return x if factor == 1 else b.scale(x, factor)


def sizes(b: Builder, x: Value, start: int = 0, stop: int | None = None) -> list[int | Value]:
    return [b.dim(x, axis) for axis in range(x.rank)[start:stop]]


def _pairs_batches_in_storage_order(op: OpView) -> bool:
    x, y = op.input("X"), op.input("Y")
    differ = x.rank != y.rank or any(-1 != m != n != -1 for m, n in zip(x.shape[:-2], y.shape[:-2]))
    return min(x.rank, y.rank) > 2 and differ


@rewrite(when=_pairs_batches_in_storage_order)
def matmul_with_equal_batch_axes(b: Builder, x: Value, y: Value) -> Value:
    return b.again(y=b.reshape(y, [*sizes(b, x, stop=-2), *sizes(b, y, start=-2)]))


def _transposes_vector(op: OpView) -> bool:
    return any(op.input(name).rank == 1 and op.attr(f"transpose_{name}") for name in "XY")


@rewrite(when=_transposes_vector)
def matmul_with_vectors_as_matrices(
    b: Builder, x: Value, y: Value, *, transpose_x: bool, transpose_y: bool, alpha: float
) -> Value:
    left, right = b.unsqueeze(x, [0]) if x.rank == 1 else x, b.unsqueeze(y, [1]) if y.rank == 1 else y
    product = scaled(b, b.matmul(left, right, transpose_x, transpose_y), alpha)
    lost = [axis for axis, operand in ((-2, x), (-1, y)) if operand.rank == 1 and product.shape[axis] == 1]
    return b.squeeze(product, lost[: product.rank - 1]) if lost else product


@stand_in("mul")
def mul_as_matmul(b: Builder, x: Value, y: Value, *, x_num_col_dims: int, y_num_col_dims: int) -> Value:
    """`mul` is a matrix product of flattened operands, and the predictor fuses it only in that form."""
    left = x if x.rank == x_num_col_dims + 1 else b.flatten(x, x_num_col_dims, x.rank - 1)
    right = y if y_num_col_dims == 1 else b.flatten(y, 0, y_num_col_dims - 1)
    if right.rank == 2:
        return b.matmul(left, right)
    product = b.matmul(left, b.flatten(right, 1, right.rank - 1))
    return b.reshape(product, [0] * x_num_col_dims + sizes(b, y, start=y_num_col_dims))


@stand_in("matmul")
def matmul_then_scale(b: Builder, x: Value, y: Value, *, transpose_x: bool, transpose_y: bool, alpha: float) -> Value:
    """The newer `matmul`, which the predictor fuses, has no `alpha`."""
    return scaled(b, b.matmul(x, y, transpose_x, transpose_y), alpha)


@stand_in("matmul_v2")
def matmul_v2_as_matmul(b: Builder, x: Value, y: Value, *, trans_x: bool, trans_y: bool) -> Value:
    """The older `matmul` does the same for floats, once their batch axes are equal."""
    dtype = x.dtype
    if is_integer(dtype):
        x, y = b.cast(x, "float64"), b.cast(y, "float64")
    if min(x.rank, y.rank) > 2:
        x, y = _with_batch_of(b, x, y), _with_batch_of(b, y, x)
    like = tensor(x.dtype, *b.op.output().shape)
    return b.cast(b.legacy_matmul(x, y, trans_x and x.rank > 1, trans_y and y.rank > 1, like=like), dtype)


def _with_batch_of(b: Builder, x: Value, other: Value) -> Value:
    """`x`, repeated along the batch axes that it lacks or that are declared 1."""
    if x.rank < other.rank:
        x = b.unsqueeze(x, list(range(other.rank - x.rank)))
    batch = broadcast(x.shape[:-2], other.shape[:-2])
    grown = [axis for axis, size in enumerate(batch) if x.shape[axis] == 1 != size]
    if not grown:
        return x
    return b.tile(x, [b.dim(other, axis - x.rank) if axis in grown else 1 for axis in range(x.rank)])
