"""Tensor arrays. A ProgramDesc declares one and uses its tensor ops on it; PIR creates it and has ops of its own."""

from migrate.rewriting import Builder, Ints, Number, OpView, Value, arrays, translation
from migrate.rewriting.control_flow import assign_to, write_item


@translation("pd_op.create_array", ignoring="dtype")
def array_as_declaration(b: Builder) -> Value:
    """A ProgramDesc only declares an array. Paddle keeps its length from run to run, so an empty one is copied in."""
    array = b.op.output()
    return assign_to(b, array, b.context.fresh(array)) if b.target.supported is None else array


@translation("write_to_array")
def write_as_array_write(b: Builder, x: Value, i: Value) -> Value:
    """PIR takes the array that it writes to as an operand."""
    return b.array_write_(b.op.output(), x, i, like=b.op.output())


@translation("pd_op.array_write_")
def array_write_as_write(b: Builder, array: Value, x: Value, i: Number) -> Value:
    """A ProgramDesc names the array that it writes to as the output."""
    return write_item(b, array, arrays.index(b, i), x)


@translation("read_from_array")
def read_as_array_read(b: Builder, x: Value, i: Value) -> Value:
    """PIR has its own name for reading from an array."""
    return b.array_read(x, i)


@translation("pd_op.array_read")
def array_read_as_read(b: Builder, array: Value, i: Number) -> Value:
    """A ProgramDesc takes the index as a tensor."""
    return arrays.item(b, array, arrays.index(b, i))


@translation("lod_array_length")
def length_as_array_length(b: Builder, x: Value) -> Value:
    """PIR has its own name for the length of an array."""
    return b.array_length(x)


@translation("pd_op.array_length")
def array_length_as_length(b: Builder, x: Value) -> Value:
    """A ProgramDesc has its own name for the length of an array."""
    return arrays.length(b, x)


@translation("assign", when=arrays.is_on_array)
def assign_as_assign_array(b: Builder, x: Value) -> Value:
    """PIR has a separate op for copying an array."""
    return b.assign_array(x, like=x)


@translation("pd_op.assign_array")
def assign_array_as_assign(b: Builder, x: Value) -> Value:
    """A ProgramDesc copies arrays and tensors with the same op."""
    return assign_to(b, b.op.output(), x)


@translation("slice", when=arrays.is_on_array, ignoring="axes decrease_axis")
def slice_as_array_slice(b: Builder, input: Value, starts: Ints, ends: Ints) -> Value:
    """PIR has separate ops for an item and for a part of an array."""
    if b.op.output().kind == "array":
        return b.slice_array(input, starts, ends, like=input)
    return b.array_read(input, arrays.position(b, input, starts))


@translation("strided_slice", when=arrays.is_on_array, ignoring="axes decrease_axis")
def strided_slice_by_items(b: Builder, input: Value, starts: Ints, ends: Ints, strides: Ints) -> Value:
    """PIR cannot step through an array, so the items are read one by one."""
    return arrays.sliced(b, input, starts, ends, strides)


@translation("pd_op.slice_array pd_op.slice_array_dense")
def slice_array_by_items(b: Builder, input: Value, starts: Ints, ends: Ints) -> Value:
    """Not every reader of a ProgramDesc can slice an array, so the items are read one by one."""
    return arrays.sliced(b, input, starts, ends)


def _may_join_unequal_items(op: OpView) -> bool:
    if op.attr("use_stack"):
        return False
    array = op.input("X")
    writers = [other for other in op.context.source.walk() if array in other.results and not other.blocks]
    shapes = {other.input("X").shape if other.type == "write_to_array" else () for other in writers}
    return len(shapes) != 1 or not min(shapes) or min(shapes)[op.attr("axis")] == -1


@translation("tensor_array_to_tensor", when=_may_join_unequal_items, ignoring="use_stack")
def join_by_loop(b: Builder, x: Value, axis: int) -> dict[str, Value | None]:
    """PIR joins only items of one size, so a loop appends each in turn."""
    result = b.op.output()
    like = result.copy(dims=tuple(-1 if a == axis % result.rank else size for a, size in enumerate(result.shape)))
    first = b.assign(arrays.item(b, x, arrays.index(b, 0)), like=like)

    def append(i: Value, joined: Value) -> list[Value]:
        return [b.concat([joined, arrays.item(b, x, i)], axis, like=like)]

    (joined,) = arrays.counting(b, 1, arrays.length(b, x), append, [first])
    return {"Out": joined, "OutIndex": arrays.sizes_along(b, x, axis) if b.op.is_used("OutIndex") else None}


@translation("pd_op.array_pop")
def array_pop_as_loop(b: Builder, array: Value, index: int) -> dict[str, Value]:
    """A ProgramDesc cannot remove an item from an array, so a loop copies the others."""
    position = arrays.position(b, array, [index])
    item = arrays.item(b, array, position)
    others = b.slice(arrays.positions(b, array), [0], [-1], axes=[0])
    kept = b.add(others, b.cast(b.greater_equal(others, position), "int64"))
    return {"array_out": arrays.copy_items(b, array, array, kept), "out": item}


@translation("pd_op.assign_out_")
def assign_out_as_assign(b: Builder, x: Value) -> Value:
    """A ProgramDesc names the variable that it overwrites as the output."""
    b.op.inputs("output")
    return assign_to(b, b.op.output(), x)
