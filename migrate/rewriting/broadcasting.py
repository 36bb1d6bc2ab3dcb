"""The operands of a binary op. A ProgramDesc aligns the one of lower rank at `axis`; PIR always at the end."""

from migrate.graph import Value, is_float
from migrate.rewriting.builder import Builder
from migrate.rewriting.view import OpView

_NARROW_TO_WIDE = ("bfloat16", "float16", "float32", "float64", "complex64", "complex128")


def excess_axes(op: OpView) -> int:
    """How far the operand of lower rank hangs over the end of the other. Negative where it stops short."""
    axis, (low, high) = op.attr("axis", -1), sorted(op.input(slot).rank for slot in "xy")
    return axis + low - high if axis >= 0 and low else 0


def aligned_operands(b: Builder) -> tuple[Value, Value]:
    """The op's X and Y, in shapes that broadcast as in NumPy."""
    x, y, axis = b.op.input("x"), b.op.input("y"), b.op.attr("axis", -1)
    if not excess_axes(b.op):
        return x, y
    return (x, placed(b, y, axis, x.rank)) if x.rank >= y.rank else (placed(b, x, axis, y.rank), y)


def placed(b: Builder, operand: Value, axis: int, rank: int) -> Value:
    """The operand with `rank` axes, its own starting at `axis`. Any that hang over the end are dropped."""
    kept = operand.shape[: rank - axis]
    if any(size > 1 for size in operand.shape[len(kept) :]):
        return operand  # Paddle ignores `axis` between operands of one shape
    if operand.persistable and -1 not in kept:
        # The form in which Paddle exports a bias, and which its fusion passes look for.
        return b.reshape(operand, [*[1] * axis, *kept, *[1] * (rank - axis - len(kept))])
    if len(kept) < operand.rank:
        operand = b.squeeze(operand, list(range(len(kept), operand.rank)))
    added = [*range(axis), *range(axis + len(kept), rank)]
    return b.unsqueeze(operand, added) if added else operand


def common_dtype(op: OpView) -> str | None:
    """What Paddle promotes X and Y to, if they are of different floating types."""
    dtypes = {op.input(slot).dtype for slot in "xy"}
    if len(dtypes) == 1 or not all(is_float(dtype) or "complex" in dtype for dtype in dtypes):
        return None
    if dtypes == {"bfloat16", "float16"}:
        return "float32"
    return "complex128" if dtypes == {"float64", "complex64"} else max(dtypes, key=_NARROW_TO_WIDE.index)


def with_plain_operands(b: Builder) -> Value:
    """The op again, on operands of one dtype that need no `axis`."""
    x, y = (b.cast(operand, common_dtype(b.op) or operand.dtype) for operand in aligned_operands(b))
    return b.again(x=x, y=y, axis=-1 if "axis" in b.op.signature.attrs else None)
