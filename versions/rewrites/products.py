"""Matrix products, and other sums of products."""

from functools import reduce

from migrate.rewriting import Blocked, Builder, OpView, Value, is_integer, rewrite, stand_in, tensor, translation
from migrate.rewriting.result_types import broadcast

from .scalars import as_one_element, is_declared_one_element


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


def _is_beyond_onednn(op: OpView) -> bool:
    x, y = op.input("x"), op.input("y")
    return x.dtype == "float64" or (x.dtype == "float32" and (x.rank == y.rank == 1 or _transposes_vector(op)))


@rewrite(when=_is_beyond_onednn)
def matmul_that_no_pass_knows(b: Builder, x: Value, y: Value, *, transpose_x: bool, transpose_y: bool) -> Value:
    return b.legacy_matmul(x, y, transpose_x and x.rank > 1, transpose_y and y.rank > 1, like=b.op.output())


@stand_in("mul")
@translation("mul")
def mul_as_matmul(b: Builder, x: Value, y: Value, *, x_num_col_dims: int, y_num_col_dims: int) -> Value:
    """`mul` is a matrix product of flattened operands, and the predictor fuses it only in that form."""
    left = x if x.rank == x_num_col_dims + 1 else b.flatten(x, x_num_col_dims, x.rank - 1)
    right = y if y_num_col_dims == 1 else b.flatten(y, 0, y_num_col_dims - 1)
    if right.rank == 2:
        return b.matmul(left, right)
    product = b.matmul(left, b.flatten(right, 1, right.rank - 1))
    return b.reshape(product, [0] * x_num_col_dims + sizes(b, y, start=y_num_col_dims))


@stand_in("matmul")
@translation("matmul")
def matmul_then_scale(b: Builder, x: Value, y: Value, *, transpose_x: bool, transpose_y: bool, alpha: float) -> Value:
    """The newer `matmul`, which the predictor fuses, has no `alpha`."""
    return scaled(b, b.matmul(x, y, transpose_x, transpose_y), alpha)


@stand_in("matmul_v2")
def matmul_v2_as_matmul(b: Builder, x: Value, y: Value, *, trans_x: bool, trans_y: bool) -> Value:
    """The older `matmul` does the same for floats, once their batch axes are equal."""
    trans_x, trans_y = trans_x and x.rank > 1, trans_y and y.rank > 1
    if is_integer(x.dtype):
        return _integer_product(b, _transposed(b, x, trans_x), _transposed(b, y, trans_y))
    if min(x.rank, y.rank) > 2:
        x, y = _with_batch_of(b, x, y), _with_batch_of(b, y, x)
    return b.legacy_matmul(x, y, trans_x, trans_y, like=b.op.output())


def _transposed(b: Builder, x: Value, is_wanted: bool) -> Value:
    return b.transpose(x, [*range(x.rank - 2), x.rank - 1, x.rank - 2]) if is_wanted else x


def _integer_product(b: Builder, x: Value, y: Value) -> Value:
    """Every term is spelled out, since floats would round large sums."""
    if y.rank == 1:
        return dot_as_sum(b, x, y)
    terms = b.multiply(b.unsqueeze(x, [x.rank]), b.unsqueeze(y, [y.rank - 2]) if x.rank > 1 else y)
    return b.cast(b.sum(terms, [terms.rank - 2]), x.dtype)


def _with_batch_of(b: Builder, x: Value, other: Value) -> Value:
    """`x`, repeated along the batch axes that it lacks or that are declared 1."""
    if x.rank < other.rank:
        x = b.unsqueeze(x, list(range(other.rank - x.rank)))
    batch = broadcast(x.shape[:-2], other.shape[:-2])
    grown = [axis for axis, size in enumerate(batch) if x.shape[axis] == 1 != size]
    if not grown:
        return x
    return b.tile(x, [b.dim(other, axis - x.rank) if axis in grown else 1 for axis in range(x.rank)])


def _multiplies_vectors(op: OpView) -> bool:
    factors = [*op.inputs("X"), *op.inputs("Y")]
    return factors[0].rank == factors[-1].rank == 1 and is_declared_one_element(op)


@rewrite(when=_multiplies_vectors, by_form=True, keeps_gradient=True)
def vector_product_as_one_element(b: Builder) -> Value:
    return as_one_element(b)


@rewrite(when=lambda op: op.input("x").rank == 2 and is_declared_one_element(op), by_form=True, keeps_gradient=True)
def matrix_measure_as_one_element(b: Builder) -> Value:
    return as_one_element(b)


def _has_offset_along_reversed_axes(op: OpView) -> bool:
    rank = op.input("x").rank
    return op.attr("offset") != 0 and op.attr("axis1") % rank > op.attr("axis2") % rank


@rewrite(when=_has_offset_along_reversed_axes, keeps_gradient=True)
def trace_with_opposite_offset(b: Builder, *, offset: int) -> Value:
    return b.again(offset=-offset)


@rewrite(when=lambda op: op.output().rank == op.input("X").rank, by_form=True)
def dot_keeping_last_axis(b: Builder, x: Value) -> Value:
    return b.reshape(b.again(like=tensor(x.dtype, *x.shape[:-1])), [-1, 1][2 - x.rank :])


@rewrite(when=lambda op: op.input("X").rank > 1)
def dot_dropping_last_axis(b: Builder, x: Value) -> Value:
    return b.reshape(b.again(like=tensor(x.dtype, x.shape[0], 1)), [-1])


@rewrite(when=lambda op: op.input("Input").rank == 1)
def addmm_with_matrix_addend(b: Builder, input: Value) -> Value:
    return b.again(input=b.unsqueeze(input, [0]))


@stand_in("addmm baddbmm")
def product_then_add(b: Builder, input: Value, x: Value, y: Value, *, alpha: float, beta: float) -> Value:
    """It is a scaled product plus a scaled addend."""
    return b.add(scaled(b, b.matmul(x, y), alpha), scaled(b, input, beta))


@stand_in("linear_v2")
def linear_as_matmul(b: Builder, input: Value, weight: Value, bias: Value, *, transpose_weight: bool) -> Value:
    """It is a product plus a bias."""
    return b.add(b.matmul(input, weight, False, transpose_weight), bias)


@stand_in("bmm mv multi_dot")
def chain_of_matmuls(b: Builder) -> Value:
    """`matmul` covers batches and vectors too."""
    return reduce(b.matmul, [value for slot in b.op.signature.inputs for value in b.op.inputs(slot)])


@stand_in("dot")
def dot_as_sum(b: Builder, x: Value, y: Value) -> Value:
    """It sums products along the last axis."""
    return b.cast(b.sum(b.multiply(x, y), [x.rank - 1]), x.dtype)


@stand_in("bilinear_tensor_product")
def bilinear_as_matmul(b: Builder, x: Value, y: Value, weight: Value, bias: Value | None) -> Value:
    """Each output is a quadratic form of the two inputs."""
    forms = b.transpose(b.sum(b.multiply(b.matmul(x, weight), y), [2]), [1, 0])
    return b.add(forms, bias) if bias else forms


def as_rows(b: Builder, x: Value) -> Value:
    """A matrix with one row for each example."""
    return x if x.rank == 2 else b.flatten(x, 1, x.rank - 1) if x.rank > 2 else b.unsqueeze(x, [1])


def row_sums(b: Builder, rows: Value) -> Value:
    return b.sum(rows, [1], keepdim=True)


@stand_in("cos_sim")
def cosine_by_arithmetic(b: Builder, x: Value, y: Value) -> tuple[Value, Value, Value]:
    """The cosine is the product of two rows over that of their lengths."""
    x, y = as_rows(b, x), as_rows(b, y)
    x_norm, y_norm = (b.sqrt(row_sums(b, b.multiply(rows, rows))) for rows in (x, y))
    return b.divide(row_sums(b, b.multiply(x, y)), b.multiply(x_norm, y_norm)), x_norm, y_norm


@stand_in("conv_shift")
def conv_shift_by_rolling(b: Builder, x: Value, y: Value) -> Value:
    """A circular correlation is a weighted sum of rotations."""
    taps = y.shape[1]
    if taps == -1:
        raise Blocked("the width of its filter is known only at run time")
    weights = [b.slice(y, [tap], [tap + 1], axes=[1]) for tap in range(taps)]
    return b.add_n([b.multiply(b.roll(x, [taps // 2 - tap], axis=[1]), weights[tap]) for tap in range(taps)])


@stand_in("fsp")
def fsp_as_matmul(b: Builder, x: Value, y: Value) -> Value:
    """It is the mean, over the pixels, of the products of two maps' channels."""
    x, y = b.flatten(x, 2, 3), b.flatten(y, 2, 3)
    pixels = b.dim(x, 2)
    return b.divide(b.matmul(x, y, False, True), b.cast(pixels, x.dtype) if isinstance(pixels, Value) else pixels)
