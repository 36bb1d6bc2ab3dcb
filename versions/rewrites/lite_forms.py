"""Ops that Paddle-Lite has, in the forms that it gets right."""

from typing import Any

from migrate.rewriting import Blocked, Builder, OpView, Value, is_integer, rewrite, tensor
from migrate.rewriting.broadcasting import aligned_operands, excess_axes, with_plain_operands
from migrate.rewriting.literals import fill_value, fits_single
from migrate.rewriting.sizes import positions

from .nans import is_models_own
from .plain_functions import prelu_by_halves
from .plain_layers import instance_norm_by_formula
from .recurrent import rnn_as_loops

_LONGEST = 2**30
_WEIGHTS = ("scale", "bias")

rewrite()(prelu_by_halves)
rewrite(ignoring="input_size hidden_size seed dropout_state_in")(rnn_as_loops)
rewrite()(instance_norm_by_formula)


@rewrite(when=lambda op: op.has("ScaleTensor"))
def scale_as_product(b: Builder, x: Value, scale_tensor: Value, *, bias: float, bias_after_scale: bool) -> Value:
    """The tensor multiplies."""
    factor = b.cast(scale_tensor, x.dtype)
    if bias_after_scale:
        return b.scale(b.multiply(x, factor), 1.0, bias)
    return b.multiply(b.scale(x, 1.0, bias), factor)


@rewrite(when=lambda op: op.dtype("out_dtype") == "bool" and is_integer(op.input("x").dtype))
def truth_by_comparison(b: Builder, x: Value) -> Value:
    """A number is true where it is not 0."""
    return b.cast(b.cast(x, "float32"), "bool")


def _needs_axis(op: OpView) -> bool:
    x, y = op.input("x"), op.input("y")
    return excess_axes(op) > 0 or (excess_axes(op) < 0 and (y.rank > 1 or "elementwise" not in op.type or x.rank < 2))


@rewrite(when=_needs_axis)
def spell_out_alignment(b: Builder) -> Value:
    """The operands are reshaped so that they broadcast without `axis`."""
    return with_plain_operands(b)


def _compares_other_shapes(op: OpView) -> bool:
    x, y = op.input("x"), op.input("y")
    return x.shape != y.shape and not (set(y.shape) <= {1} and y.rank <= max(x.rank, 1))


@rewrite(when=_compares_other_shapes)
def compare_in_one_shape(b: Builder) -> Value:
    """Adding zeros broadcasts both operands."""
    x, y = aligned_operands(b)
    return b.again(x=b.add(x, b.full_like(y, 0)), y=b.add(y, b.full_like(x, 0)), axis=-1)


@rewrite(when=lambda op: op.is_used("Out") and op.input("x").dtype != op.output().dtype)
def cast_before_reducing(b: Builder, x: Value) -> Value:
    """The input is given the dtype of the result."""
    return b.again(x=b.cast(x, b.op.output().dtype), in_dtype=-1, out_dtype=-1)


def _short_lists(op: OpView) -> list[str]:
    return [
        name for name in ("infer_flags", "starts", "ends") if len(op.op.attrs.get(name, ())) != len(op.attr("axes"))
    ]


@rewrite(when=_short_lists)
def list_every_axis(b: Builder, *, axes: list[int]) -> Value:
    """Each list gets an entry for each axis: -1 where a tensor gives the bounds."""
    is_computed = any(values for slot, values in b.op.op.inputs.items() if "Tensor" in slot)
    result = b.again()
    assert b.repeated
    b.repeated.attrs |= dict.fromkeys(_short_lists(b.op), [-1 if is_computed else 1] * len(axes))
    return result


_INDEX_SLOTS = """StartsTensor EndsTensor StartsTensorList EndsTensorList ShapeTensor Shape
    expand_shapes_tensor RepeatTimes repeat_times_tensor SizeTensor OutSize SectionsTensorList K depth_tensor"""


def _wide_slots(op: OpView) -> list[str]:
    return [slot for slot in _INDEX_SLOTS.split() if any(v.dtype == "int64" for v in op.op.inputs.get(slot, ()))]


@rewrite(when=_wide_slots)
def sizes_and_bounds_as_int32(b: Builder) -> None:
    """They are cast, after clamping those that stand for the end of an axis."""

    def narrowed(value: Value) -> Value:
        is_bound = "slice" in b.op.type and value.dtype == "int64"
        return b.cast(b.maximum(b.minimum(value, _LONGEST), -_LONGEST) if is_bound else value, "int32")

    changes: dict[str, Any] = {slot: list(map(narrowed, b.op.op.inputs[slot])) for slot in _wide_slots(b.op)}
    b.again(**changes)


@rewrite(when=lambda op: op.input("x").shape[2:] != op.input("grid").shape[1:3] or -1 in op.input("x").shape[2:])
def refuse_resizing_grid(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked(f"{b.target.title} samples only a grid that is declared with the size of the image")


def _broadcasts_batches(op: OpView) -> bool:
    x, y = op.input("x").shape[:-2], op.input("y").shape[:-2]
    return bool(x and y) and (len(x) != len(y) or any(1 in pair and pair != (1, 1) for pair in zip(x, y)))


@rewrite(when=_broadcasts_batches)
def product_of_equal_batches(b: Builder, x: Value, y: Value) -> Value:
    """Adding zeros gives each operand the batch axes of the other."""

    def zeros(peer: Value) -> Value:
        return b.full_like(b.slice(peer, [0, 0], [1, 1], axes=[peer.rank - 2, peer.rank - 1]), 0)

    return b.again(x=b.add(x, zeros(y)), y=b.add(y, zeros(x)))


@rewrite(when=lambda op: op.input("x").rank > 4)
def reduce_axis_by_axis(b: Builder, x: Value, *, dim: list[int], keep_dim: bool, reduce_all: bool) -> Value:
    """Each axis is reduced as the middle one of three."""
    axes = sorted({axis % x.rank for axis in (range(x.rank) if reduce_all or not dim else dim)})
    sizes = [b.dim(x, axis) for axis in range(x.rank)]
    for axis in axes:
        rows = b.flatten(x, axis + 1, x.rank - 1) if axis + 1 < x.rank else b.unsqueeze(x, [x.rank])
        rows = b.flatten(rows, 0, axis - 1) if axis else b.unsqueeze(rows, [0])
        like = tensor(x.dtype, rows.shape[0], rows.shape[2])
        sizes[axis] = 1
        x = b.reshape(b.again(x=rows, dim=[1], keep_dim=False, reduce_all=False, like=like), sizes)
    return x if keep_dim else b.squeeze(x, axes)


def _passes_input_on(op: OpView) -> bool:
    if op.type == "dropout":
        is_identity = op.attr("dropout_implementation") == "upscale_in_train"
    else:
        is_identity = op.attr("scale") == 1 and not op.attr("bias")
    return is_identity and op.input("x") in op.context.source.inputs.values()


@rewrite(when=_passes_input_on, ignoring="scale bias bias_after_scale dropout_prob dropout_implementation is_test seed")
def copy_input(b: Builder, x: Value) -> Value:
    """A copy takes its place."""
    return b.assign(x)


def _gives_many_bools(op: OpView) -> bool:
    masks = [value for value in op.op.results if value.dtype == "bool" and not set(value.shape) <= {1}]
    return bool(masks) and any(value in masks for _, value in op.context.source.outputs)


@rewrite(when=_gives_many_bools)
def concede_bool_output(b: Builder) -> None:
    """The op stays if the user reads the output in another way."""
    b.concede("bool-output", f"the Python API of {b.target.title} garbles an output that holds several bools")
    b.again()


@rewrite(when=lambda op: op.attr("begin_norm_axis") < op.input("x").rank - 1 and not all(map(op.has, _WEIGHTS)))
def layer_norm_of_last_axis(b: Builder, x: Value, *, begin_norm_axis: int) -> Value:
    """The axes that it normalises are flattened into one."""
    rows = b.flatten(x, begin_norm_axis, x.rank - 1)
    return b.reshape(b.again(x=rows, like=rows), b.shape(x), like=x)


@rewrite(when=lambda op: is_integer(op.input("x").dtype) and not is_models_own(op))
def expand_positions_as_floats(b: Builder, x: Value) -> Value:
    """Positions within a batch are small enough to be exact as floats."""
    return b.cast(b.again(x=b.cast(x, "float32"), like=b.op.output().copy(dtype="float32")), x.dtype)


@rewrite(when=lambda op: is_integer(op.output().dtype) and not fits_single(fill_value(op) or 0))
def refuse_rounded_fill(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked(f"{b.target.title} would round its value to a float32")


@rewrite(when=lambda op: not -op.attr("contextLength") < op.attr("contextStart") <= 0)
def refuse_distant_window(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked(f"its window does not hold the current step, which {b.target.title} demands")


@rewrite(when=lambda op: op.op.origin not in op.context.source.main.ops)
def refuse_sequences_in_block(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked(f"it reads a LoD within a loop or branch, into which {b.target.title} does not carry one")


@rewrite(when=lambda op: op.input("x").rank == 1)
def scatter_into_column(b: Builder, x: Value, updates: Value) -> Value:
    """The vector is made a column."""
    column = b.unsqueeze(x, [1])
    return b.squeeze(b.again(x=column, updates=b.unsqueeze(updates, [updates.rank]), like=column), [1])


@rewrite(when=lambda op: not op.attr("largest"))
def smallest_by_negating(b: Builder, x: Value) -> Value:
    """The smallest elements are the largest of the negated ones."""
    return b.scale(b.again(x=b.scale(x, -1.0), largest=True), -1.0)


def _may_tie(op: OpView) -> bool:
    """Not if it reads the scores that `first_of_the_largest` makes."""
    x = op.input("x")
    for type in ("elementwise_mul", "cast", "greater_equal"):
        maker = op.context.made_by.get(x)
        if maker is None or maker.type != type:
            return op.input("x").rank > 0
        x = maker.input("X")
    return False


@rewrite(when=_may_tie)
def first_of_the_largest(b: Builder, x: Value, *, axis: int, flatten: bool) -> Value:
    """The largest elements are given scores that fall with their position, so that none tie."""
    x, axis = (b.reshape(x, [-1]), 0) if flatten else (x, axis % x.rank)
    is_largest = b.cast(b.greater_equal(x, b.max(x, [axis], keepdim=True)), "float32")
    size = b.dim(x, axis)
    falling = b.cast(b.subtract(size, positions(b, size)), "float32")
    scores = b.multiply(is_largest, b.reshape(falling, [-1, *[1] * (x.rank - axis - 1)]))
    return b.again(x=scores, axis=axis, flatten=False)


def _may_normalise_inner_axis(op: OpView) -> bool:
    """The optimiser folds a transpose on each side of the op into its axis."""
    maker = op.context.made_by.get(op.input("x"))
    return op.attr("axis") not in (-1, op.input("x").rank - 1) or (maker is not None and "transpose" in maker.type)


@rewrite(when=_may_normalise_inner_axis)
def softmax_of_last_axis(b: Builder, x: Value, *, axis: int) -> Value:
    """The axis changes places with the last, and a copy keeps the optimiser from undoing that."""
    if axis in (-1, x.rank - 1):
        return b.again(x=b.assign(x))
    order = list(range(x.rank))
    order[axis], order[-1] = order[-1], order[axis]
    rows = b.assign(b.transpose(x, perm=order))
    return b.transpose(b.again(x=rows, axis=-1, like=rows), perm=order)


def _follows_computed_filter(op: OpView) -> bool:
    maker = op.context.made_by.get(op.input("x"))
    if maker and maker.type == "elementwise_add":  # a bias, which is folded in first
        maker = op.context.made_by.get(maker.input("X"))
    return maker is not None and "conv2d" in maker.type and not maker.input("Filter").persistable


@rewrite(when=_follows_computed_filter)
def apart_from_computed_filter(b: Builder, x: Value) -> Value:
    """A copy stands between the two."""
    return b.again(x=b.assign(x))
