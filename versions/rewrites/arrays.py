"""Tensor array ops that a release has, but cannot run in full."""

from migrate.rewriting import Builder, Ints, Value, arrays, rewrite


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
