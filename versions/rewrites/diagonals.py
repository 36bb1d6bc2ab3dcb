"""Ops on the diagonals and triangles of matrices."""

from migrate.rewriting import Builder, Value, stand_in
from migrate.rewriting.sizes import Size, dims_of, minus, positions, product


@stand_in("diag")
def diag_as_v2(b: Builder, diagonal: Value) -> Value:
    """`diag_v2` makes the same matrix from a vector."""
    return b.diag(diagonal, offset=0, padding_value=0.0)


def _diagonal_of_last_axes(b: Builder, x: Value, offset: int) -> Value:
    *leading, rows, columns = dims_of(b, x)
    flat = b.reshape(x, [*[0] * len(leading), product(b, [rows, columns])])
    # Rows past this one would wrap round to the left of the diagonal.
    end = product(b, [minus(b, columns, offset), columns])
    first = offset if offset >= 0 else product(b, [-offset, columns])
    return b.strided_slice(flat, [first], [end], [minus(b, columns, -1)], axes=[len(leading)])


@stand_in("diagonal")
def diagonal_by_strides(b: Builder, x: Value, *, offset: int, axis1: int, axis2: int) -> Value:
    """In a flattened matrix the elements of a diagonal are evenly spaced."""
    pair = [axis1 % x.rank, axis2 % x.rank]
    others = [axis for axis in range(x.rank) if axis not in pair]
    return _diagonal_of_last_axes(b, b.transpose(x, perm=others + pair), offset)


def _is_on_diagonal(b: Builder, rows: Size, columns: Size, offset: int) -> Value:
    return b.equal(b.unsqueeze(b.add(positions(b, rows), offset), [1]), positions(b, columns))


@stand_in("diag_v2")
def diag_by_embedding(b: Builder, x: Value, *, offset: int, padding_value: float) -> Value:
    """`diag_embed` makes a matrix from a vector, and a strided slice reads a matrix's diagonal."""
    if x.rank == 2:
        return _diagonal_of_last_axes(b, x, offset)
    matrix = b.diag_embed(x, offset=offset, like=b.op.output())
    if not padding_value:
        return matrix
    size = minus(b, b.dim(x, 0), -abs(offset))
    return b.where(_is_on_diagonal(b, size, size, offset), matrix, padding_value)


@stand_in("fill_diagonal", when=lambda op: op.input("x").rank == 2 and not op.attr("wrap"))
def fill_diagonal_by_mask(b: Builder, x: Value, *, value: float, offset: int) -> Value:
    """The diagonal is where the row and the column differ by the offset."""
    return b.where(_is_on_diagonal(b, b.dim(x, 0), b.dim(x, 1), offset), value, x)


@stand_in("tril_indices triu_indices")
def triangle_indices(b: Builder, *, offset: int) -> Value:
    """They are the positions of the ones in a triangular matrix."""
    is_lower = "tril" in b.op.type
    shape = [b.op.attr(name) for name in (("rows", "cols") if is_lower else ("row", "col"))]
    triangle = b.pir("tril" if is_lower else "triu", b.full(shape, 1, "int32"), diagonal=offset)
    return b.cast(b.transpose(b.nonzero(triangle), perm=[1, 0]), b.op.dtype() or "int64")
