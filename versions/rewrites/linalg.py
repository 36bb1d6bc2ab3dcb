"""Linear algebra and signal ops, where other ops can do their work."""

from migrate.rewriting import Blocked, Builder, OpView, Value, rewrite, stand_in, tensor


def _cast_rank(b: Builder, computed: str, wanted: str) -> Value:
    b.redeclare(b.op.output(), dtype=wanted)
    return b.cast(b.again(like=b.op.output().copy(dtype=computed)), wanted)


@rewrite()
def rank_as_int32(b: Builder) -> Value:
    return _cast_rank(b, "int64", "int32")


@rewrite()
def rank_as_int64(b: Builder) -> Value:
    return _cast_rank(b, "int32", "int64")


@stand_in("matrix_rank_atol_rtol")
def rank_by_one_tolerance(b: Builder, x: Value, atol: Value, rtol: Value | None, *, hermitian: bool) -> Value:
    """The two tolerances come down to one, once the largest singular value is known."""
    if hermitian or rtol is None:
        raise Blocked(f"{b.target.title} can stand in for it only given rtol, and a matrix not marked Hermitian")
    largest = b.max(singular_values_by_svd(b, x), [x.rank - 2])
    bound = b.maximum(atol, b.multiply(rtol, largest))
    b.redeclare(b.op.output(), dtype="int64")  # Paddle declares the dtype of the matrix
    return b.matrix_rank_tol(x, bound, False, False, like=b.op.output())


def _reads_status_of_one_matrix(op: OpView) -> bool:
    return op.input("x").rank == 2 and op.is_used("Infos")


@rewrite(when=_reads_status_of_one_matrix)
def lu_status_as_one_element(b: Builder) -> dict[str, Value]:
    b.again(like={"Infos": tensor("int32")})
    assert b.repeated
    return {"Infos": b.reshape(b.repeated.output("Infos"), [1])}


@stand_in("matrix_power", when=lambda op: op.attr("n") > 0)
def power_by_squaring(b: Builder, x: Value, *, n: int) -> Value:
    """A positive power is a chain of products."""
    power = x
    for bit in f"{n:b}"[1:]:
        power = b.matmul(power, power)
        power = b.matmul(power, x) if bit == "1" else power
    return power


@stand_in("svdvals")
def singular_values_by_svd(b: Builder, x: Value) -> Value:
    """The full decomposition has them too."""
    *batch, rows, columns = x.shape
    count = min(rows, columns)
    shapes = (rows, count), (count,), (count, columns)
    return b.svd(x, like=tuple(tensor(x.dtype, *batch, *shape) for shape in shapes))[1]


@stand_in("slogdet_v2")
def slogdet_unstacked(b: Builder, x: Value) -> tuple[Value, ...]:
    """The older op gives both results in one tensor."""
    both = b.slogdet(x, like=tensor(x.dtype, 2, *x.shape[:-2]))
    return tuple(b.slice(both, [part], [part + 1], axes=[0], decrease_axis=[0]) for part in (0, 1))


@stand_in("frame")
def frame_by_gather(b: Builder, x: Value, *, frame_length: int, hop_length: int, axis: int) -> Value:
    """Each frame gathers a run of samples."""
    signal = x if axis == 0 or x.rank == 1 else b.transpose(x, range(x.rank)[::-1])
    length = b.dim(signal, 0)
    end = b.subtract(length, frame_length - 1) if isinstance(length, Value) else length - frame_length + 1
    starts = b.unsqueeze(b.arange(0, end, hop_length, dtype="int32"), [1])
    positions = b.add(starts, b.constant(range(frame_length), "int32", [1, frame_length]))
    frames = b.gather_nd(signal, b.unsqueeze(positions, [2]))
    return frames if axis == 0 else b.transpose(frames, range(frames.rank)[::-1])
