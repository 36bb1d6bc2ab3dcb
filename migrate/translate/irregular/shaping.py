"""Ops that one dialect has as two, or under an older name."""

from migrate.rewriting import Builder, Ints, Number, Value, tensor, translation
from migrate.rewriting.sizes import as_tensor, entries


@translation("split", when=lambda op: op.attr("num") > 0, ignoring="sections")
def even_split_to_pir(b: Builder, x: Value, *, axis: Number, num: int) -> list[Value]:
    """PIR has an op of its own for a split into equal parts."""
    return b.split_with_num(x, axis, num=num, like=list(b.op.outputs()))


@translation("pd_op.split_with_num")
def even_split_to_desc(b: Builder, x: Value, *, axis: Number, num: int) -> list[Value]:
    """A ProgramDesc's `split` also makes equal parts."""
    along = {"AxisTensor": b.cast(axis, "int32")} if isinstance(axis, Value) else {"axis": int(axis)}
    return b.desc("split", X=x, num=num, **along, like=list(b.op.outputs()))


@translation("tril_triu")
def triangle_to_pir(b: Builder, x: Value, *, diagonal: int, lower: bool) -> Value:
    """PIR has one op for each triangle."""
    return b.pir("tril" if lower else "triu", x, diagonal=diagonal)


@translation("pd_op.tril pd_op.triu")
def triangle_to_desc(b: Builder, x: Value, *, diagonal: int) -> Value:
    """A ProgramDesc has one op for both triangles."""
    return b.desc("tril_triu", X=x, diagonal=diagonal, lower="tril" in b.op.type)


@translation("reshape")
def reshape_v1_to_pir(b: Builder, x: Value, *, shape: Ints) -> Value:
    """The first `reshape` computes what `reshape2` does."""
    return b.reshape(x, shape, like=b.op.output())


@translation("repeat_interleave", when=lambda op: op.has("RepeatsTensor"), ignoring="Repeats")
def repeat_each_to_pir(b: Builder, x: Value, repeats_tensor: Value, *, dim: int, output_size: int) -> Value:
    """PIR has an op of its own for a count per element."""
    return b.repeat_interleave_with_tensor_index(x, repeats_tensor, axis=dim, output_size=output_size)


@translation("pd_op.repeat_interleave_with_tensor_index", ignoring="output_size")
def repeat_each_to_desc(b: Builder, x: Value, repeats: Value, *, axis: int) -> Value:
    """A ProgramDesc's `repeat_interleave` also takes a count per element."""
    return b.desc("repeat_interleave", X=x, RepeatsTensor=repeats, dim=axis)


@translation("pd_op.unsqueeze", when=lambda op: op.has("axis"))
def computed_axes_to_desc(b: Builder, x: Value, *, axis: Ints) -> Value:
    """Older releases read the axes from tensors only where the attribute is empty."""
    return b.desc("unsqueeze2", X=x, AxesTensorList=[as_tensor(b, entry) for entry in entries(b, axis)])


@translation("unique", when=lambda op: not op.attr("is_sorted"), ignoring="return_index return_inverse return_counts")
def unsorted_unique_to_pir(b: Builder, x: Value) -> dict[str, Value]:
    """PIR's `unique` always sorts, so its elements are put back in order of appearance."""
    count = tensor("int64", -1)
    wanted = {"return_index": True, "return_inverse": True, "is_sorted": True}
    values, first, inverse, _ = b.unique(x, **wanted, dtype="int64", like=(tensor(x.dtype, -1), count, count, count))
    _, order = b.argsort(first, axis=0)
    _, ranks = b.argsort(order, axis=0)
    return {"Out": b.gather(values, order, 0), "Index": b.cast(b.gather(ranks, inverse, 0), b.op.dtype() or "int64")}
