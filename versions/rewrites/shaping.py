"""Ops that rearrange the elements of a tensor, or only move it."""

from migrate.rewriting import Builder, Ints, OpView, Value, rewrite, stand_in
from migrate.rewriting.sizes import Size, dims_of, entries, minus, narrowed, positions, product

_PLACEMENT = "dst_place_type blocking format dep Dep output"


@stand_in("share_data memcpy memcpy_d2h memcpy_h2d depend npu_identity pd_op.copy_to", ignoring=_PLACEMENT)
def move_as_assign(b: Builder, x: Value) -> Value:
    """It only decides where or when a tensor is held, which the runtime does by itself."""
    return b.assign(x)


@stand_in("transfer_dtype")
def transfer_as_cast(b: Builder, x: Value) -> Value:
    """It is `cast` under another name."""
    return b.cast(x, b.op.dtype("out_dtype") or x.dtype)


@stand_in("shape64")
def shape_as_int64(b: Builder, input: Value) -> Value:
    """The older `shape` gives the same sizes as int32."""
    return b.cast(b.shape(input), "int64")


@stand_in("squeeze")
def squeeze_v1(b: Builder, x: Value, *, axes: list[int]) -> Value:
    """`squeeze2` computes the same."""
    return b.squeeze(x, axes, like=b.op.output())


@stand_in("unsqueeze")
def unsqueeze_v1(b: Builder, x: Value, *, axes: Ints) -> Value:
    """`unsqueeze2` computes the same."""
    return b.unsqueeze(x, axes, like=b.op.output())


@stand_in("transpose pd_op.trans_layout")
def transpose_v1(b: Builder, x: Value) -> Value:
    """`transpose2` computes the same."""
    return b.transpose(x, perm=b.op.attr("axis") or b.op.attr("perm"))


@stand_in("flatten flatten2")
def flatten_to_matrix(b: Builder, x: Value, *, axis: int) -> Value:
    """A reshape merges the axes before `axis`, and those from it on."""
    leading, trailing = x.shape[:axis], x.shape[axis:]
    if -1 not in trailing:
        return b.reshape(x, [-1, product(b, trailing)])
    if -1 not in leading or axis == 1:
        return b.reshape(x, [0 if axis == 1 else product(b, leading), -1])
    return b.flatten(b.flatten(x, start_axis=axis, stop_axis=-1), start_axis=0, stop_axis=axis - 1)


@stand_in("flatten_contiguous_range")
def flatten_as_reshape(b: Builder, x: Value, *, start_axis: int, stop_axis: int) -> Value:
    """A reshape merges the same axes."""
    start, stop = start_axis % max(x.rank, 1), stop_axis % max(x.rank, 1) + 1
    return b.reshape(x, [*[0] * start, -1, *(b.dim(x, axis) for axis in range(stop, x.rank))], like=b.op.output())


def _has_tensor_shifts(op: OpView) -> bool:
    return op.has("ShiftsTensor") or op.has("shifts")


@rewrite(when=_has_tensor_shifts)
def roll_by_gather(b: Builder, x: Value, *, shifts: Ints, axis: list[int]) -> Value:
    rolled = x if axis else b.reshape(x, [-1])
    for along, shift in zip(axis or [0], entries(b, shifts)):
        size: Size = b.dim(rolled, along)
        back = minus(b, size, b.remainder(shift, size) if isinstance(shift, Value) else shift)
        rolled = b.gather(rolled, b.remainder(b.add(positions(b, size, "int32"), back), size), along % rolled.rank)
    return rolled if axis else b.reshape(rolled, dims_of(b, x))


@rewrite(when=lambda op: not op.attr("axis"))
def roll_flattened(b: Builder, x: Value, *, shifts: Ints) -> Value:
    return b.reshape(b.roll(b.reshape(x, [-1]), shifts, axis=[0]), dims_of(b, x))


def _data_slots(op: OpView) -> list[str]:
    return [slot for slot in ("X", "Input", "Y", "Updates") if op.op.has(slot)]


def _through(b: Builder, dtype: str) -> Value | list[Value]:
    """The op again on elements of another type, and its results cast back."""
    op = b.op
    original = op.input(_data_slots(op)[0]).dtype
    inputs = {slot: [b.cast(value, dtype) for value in op.inputs(slot)] for slot in _data_slots(op)}
    if op.type in ("shape", "size"):
        return b.again(**inputs)
    moved = b.again(**inputs, like=[value.copy(dtype=dtype) for value in op.outputs()])
    return [b.cast(value, original) for value in moved] if isinstance(moved, list) else b.cast(moved, original)


@rewrite(when=lambda op: _holds(op, "bool"))
def move_bools_as_integers(b: Builder) -> Value | list[Value]:
    return _through(b, "int32")


@rewrite(when=lambda op: _holds(op, "int64"))
def count_as_floats(b: Builder) -> Value | list[Value]:
    return _through(b, "float32")


def _holds(op: OpView, dtype: str) -> bool:
    return any((value.kind, value.dtype) == ("tensor", dtype) for slot in _data_slots(op) for value in op.inputs(slot))


@rewrite(when=lambda op: "print_tensor_layout" in op.op.attrs, keeps_gradient=True)
def print_without_layout(b: Builder) -> Value:
    return b.again(print_tensor_layout=None)


_SIZE_SLOTS = """StartsTensor StartsTensorList EndsTensor EndsTensorList StridesTensor StridesTensorList Shape
    ShapeTensor AxisTensor SectionsTensorList AxesTensor AxesTensorList Offsets OffsetsTensor"""


def _wide_slots(op: OpView) -> list[str]:
    return [slot for slot in _SIZE_SLOTS.split() if any(v.dtype == "int64" for v in op.op.inputs.get(slot, ()))]


@rewrite(when=_wide_slots, keeps_gradient=True)
def bounds_as_int32(b: Builder) -> Value | list[Value]:
    return b.again(**{slot: [narrowed(b, value) for value in b.op.op.inputs[slot]] for slot in _wide_slots(b.op)})
