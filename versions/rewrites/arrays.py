"""Tensor array ops that a release has, but cannot run in full."""

from migrate.rewriting import Blocked, Builder, Ints, OpView, Value, arrays, rewrite, tensor


@rewrite(when=arrays.is_on_array, ignoring="axes decrease_axis")
def array_slice_by_items(b: Builder, input: Value, starts: Ints, ends: Ints, strides: Ints | None) -> Value:
    return arrays.sliced(b, input, starts, ends, strides)


@rewrite(when=lambda op: op.is_used("OutIndex"))
def item_sizes_by_loop(b: Builder, x: Value, axis: int) -> dict[str, Value]:
    return {"Out": b.again(), "OutIndex": arrays.sizes_along(b, x, axis)}


@rewrite(when=arrays.is_on_array)
def copy_array_by_selecting(b: Builder, x: Value) -> Value:
    return b.desc("select_input", X=[x], Mask=b.full([1], 0, "int32"), like=x)


@rewrite(when=lambda op: op.attr("use_stack") and op.output().rank == 1, by_form=True)
def stack_scalars_by_joining(b: Builder) -> Value:
    return b.again(use_stack=False)


@rewrite(when=lambda op: op.attr("use_stack"))
def stack_by_joining(b: Builder, axis: int) -> Value:
    item = b.op.output().shape[1:]
    if axis != 0 or -1 in item:
        raise Blocked(f"{b.target.title} can stack an array only on axis 0, and only if its items have a fixed shape")
    return b.reshape(b.again(use_stack=False, like=tensor(b.op.output().dtype, -1, *item[1:])), [-1, *item])


def _does_not_append(op: OpView) -> bool:
    index, array = op.input("I"), op.output()
    lengths = (other for other in op.context.source.walk() if other.type in ("lod_array_length", "pd_op.array_length"))
    return not any(other.operands == [array] and other.results == [index] for other in lengths)


@rewrite(when=_does_not_append)
def refuse_writes_by_position(b: Builder) -> Value:
    raise Blocked(f"{b.target.title} can only append to a tensor array, and this op writes to a given position")
