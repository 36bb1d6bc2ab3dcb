"""Tensor arrays. A ProgramDesc declares one and uses its tensor ops on it; PIR creates it and has ops of its own."""

from migrate.rewriting import Blocked, Builder, Ints, Number, OpView, Value, tensor, translation
from migrate.rewriting.control_flow import assign_to, while_loop, write_item


def _is_on_array(op: OpView) -> bool:
    return any(value.kind == "array" for value in op.op.operands)


@translation("pd_op.create_array", ignoring="dtype")
def array_as_declaration(b: Builder) -> Value:
    """A ProgramDesc only declares an array."""
    return b.op.output()


@translation("write_to_array")
def write_as_array_write(b: Builder, x: Value, i: Value) -> Value:
    """PIR takes the array that it writes to as an operand."""
    return b.array_write_(b.op.output(), x, i, like=b.op.output())


@translation("pd_op.array_write_")
def array_write_as_write(b: Builder, array: Value, x: Value, i: Number) -> Value:
    """A ProgramDesc names the array that it writes to as the output."""
    return write_item(b, array, _index(b, i), x)


@translation("read_from_array")
def read_as_array_read(b: Builder, x: Value, i: Value) -> Value:
    """PIR has its own name for reading from an array."""
    return b.array_read(x, i)


@translation("pd_op.array_read")
def array_read_as_read(b: Builder, array: Value, i: Number) -> Value:
    """A ProgramDesc takes the index as a tensor."""
    return _item(b, array, _index(b, i))


@translation("lod_array_length")
def length_as_array_length(b: Builder, x: Value) -> Value:
    """PIR has its own name for the length of an array."""
    return b.array_length(x)


@translation("pd_op.array_length")
def array_length_as_length(b: Builder, x: Value) -> Value:
    """A ProgramDesc has its own name for the length of an array."""
    return _length(b, x)


@translation("assign", when=_is_on_array)
def assign_as_assign_array(b: Builder, x: Value) -> Value:
    """PIR has a separate op for copying an array."""
    return b.assign_array(x, like=x)


@translation("pd_op.assign_array")
def assign_array_as_assign(b: Builder, x: Value) -> Value:
    """A ProgramDesc copies arrays and tensors with the same op."""
    return assign_to(b, b.op.output(), x)


@translation("slice", when=_is_on_array, ignoring="axes decrease_axis")
def slice_as_array_slice(b: Builder, input: Value, starts: Ints, ends: Ints) -> Value:
    """PIR has separate ops for an item and for a part of an array."""
    if b.op.output().kind == "array":
        return b.slice_array(input, starts, ends, like=input)
    return b.array_read(input, _position(b, input, starts))


@translation("strided_slice", when=_is_on_array, ignoring="axes")
def strided_slice_as_loop(
    b: Builder, input: Value, starts: Ints, ends: Ints, strides: Ints, decrease_axis: list[int]
) -> Value:
    """PIR cannot step through an array, so a loop copies the items."""
    if decrease_axis:
        raise Blocked("it takes one item of a tensor array with a stride")
    positions = b.strided_slice(_positions(b, input), starts, ends, strides, axes=[0])
    return assign_to(b, b.op.output(), _items(b, input, positions))


@translation("pd_op.slice_array_dense")
def slice_array_dense_as_read(b: Builder, input: Value, starts: Ints) -> Value:
    """A ProgramDesc reads an item by its position from the start."""
    return _item(b, input, _position(b, input, starts))


@translation("pd_op.slice_array")
def slice_array_as_loop(b: Builder, input: Value, starts: Ints, ends: Ints) -> Value:
    """Not every release can slice an array, so a loop copies the items."""
    positions = b.slice(_positions(b, input), starts, ends, axes=[0])
    return assign_to(b, b.op.output(), _items(b, input, positions))


@translation("pd_op.array_pop")
def array_pop_as_loop(b: Builder, array: Value, index: int) -> dict[str, Value]:
    """A ProgramDesc cannot remove an item from an array, so a loop copies the others."""
    position = _position(b, array, [index])
    item = _item(b, array, position)
    others = b.slice(_positions(b, array), [0], [-1], axes=[0])
    rest = _items(b, array, b.add(others, b.cast(b.greater_equal(others, position), "int64")))
    return {"array_out": assign_to(b, array, rest), "out": item}


@translation("pd_op.assign_out_")
def assign_out_as_assign(b: Builder, x: Value) -> Value:
    """A ProgramDesc names the variable that it overwrites as the output."""
    b.op.inputs("output")
    return assign_to(b, b.op.output(), x)


def _index(b: Builder, i: Number) -> Value:
    return b.cast(i, "int64") if isinstance(i, Value) else b.full([1], i, "int64")


def _position(b: Builder, array: Value, bounds: Ints) -> Value:
    """The first of the bounds, which may count from the end, as a position from the start."""
    bound = bounds if isinstance(bounds, Value) else bounds[0]
    index = _index(b, bound)
    if not isinstance(bound, Value) and bound >= 0:
        return index
    index = b.reshape(index, [1])
    return b.add(index, b.multiply(b.cast(b.less_than(index, 0), "int64"), _length(b, array)))


def _length(b: Builder, array: Value) -> Value:
    return b.desc("lod_array_length", X=array, like=tensor("int64", 1))


def _item(b: Builder, array: Value, position: Value) -> Value:
    return b.desc("read_from_array", X=array, I=position, like=array.copy(kind="tensor"))


def _positions(b: Builder, array: Value) -> Value:
    return b.arange(b.full([1], 0, "int64"), _length(b, array), b.full([1], 1, "int64"), dtype="int64")


def _items(b: Builder, array: Value, positions: Value) -> Value:
    """A new array of the items at these positions."""
    chosen, count = b.create_array(array.dtype, like=array), b.cast(b.shape(positions), "int64")

    def copy_one(i: Value) -> list[Value]:
        write_item(b, chosen, i, _item(b, array, b.gather(positions, i, 0)))
        return [b.scale(i, 1.0, bias=1.0)]

    while_loop(b, lambda i: b.less_than(i, count), copy_one, [b.full([1], 0, "int64")])
    return chosen
