"""Layers and shape ops that every release has, but a consumer may not."""

import functools

from migrate.rewriting import Blocked, Builder, Ints, Number, Value, rewrite, stand_in, tensor
from migrate.rewriting.literals import exact_fill, fill_value
from migrate.rewriting.sizes import FAR, Size, dims_of, entries, minus, positions, product, shape_of

from .images import channels_first, in_layout, is_channels_last, resized
from .shaping import roll_by_gather


def _per_channel(b: Builder, vector: Value, x: Value) -> Value:
    return b.reshape(vector, [-1, *[1] * (x.rank - 2)])


def _widened(b: Builder, x: Value, axis: int, before: int, after: int, value: Number = 0.0) -> Value:
    def border(size: int) -> list[Value]:
        if not size:
            return []
        sizes = [size if at == axis else b.dim(x, at) for at in range(x.rank)]
        if isinstance(value, Value):
            return [b.add(b.full(sizes, 0, x.dtype), b.cast(value, x.dtype))]
        return [b.full(sizes, value, x.dtype)]

    return b.concat([*border(before), x, *border(after)], axis) if before or after else x


@stand_in("pad")
def pad_by_joining(b: Builder, x: Value, *, paddings: list[int], pad_value: Number) -> Value:
    """The tensor is joined with its borders, axis by axis."""
    for axis in range(x.rank):
        x = _widened(b, x, axis, paddings[2 * axis], paddings[2 * axis + 1], pad_value)
    return x


@stand_in("instance_norm")
def instance_norm_by_formula(b: Builder, x: Value, scale: Value | None, bias: Value | None, *, epsilon: float) -> Value:
    """Each channel of each sample is centred and divided by its deviation."""
    space = list(range(2, x.rank))

    def average(values: Value) -> Value:
        return b.mean(values, space, keepdim=True) if space else values

    centred = b.subtract(x, average(x))
    y = b.divide(centred, b.sqrt(b.scale(average(b.multiply(centred, centred)), 1.0, epsilon)))
    y = b.multiply(y, _per_channel(b, scale, x)) if scale else y
    return b.add(y, _per_channel(b, bias, x)) if bias else y


@stand_in("affine_channel")
def affine_channel_by_formula(b: Builder, x: Value, scale: Value, bias: Value, *, data_layout: str) -> Value:
    """It scales and shifts each channel."""
    if not is_channels_last(data_layout):
        scale, bias = _per_channel(b, scale, x), _per_channel(b, bias, x)
    return b.add(b.multiply(x, scale), bias)


@stand_in("lrn")
def lrn_by_formula(b: Builder, x: Value, *, n: int, k: float, alpha: float, beta: float, data_format: str) -> Value:
    """Each element is divided by a power of the summed squares in the neighbouring channels."""
    axis = 3 if is_channels_last(data_format) else 1
    squares = _widened(b, b.multiply(x, x), axis, (n - 1) // 2, n // 2)
    shifted = [b.slice(squares, [start], [start - n + 1 or FAR], axes=[axis]) for start in range(n)]
    return b.multiply(x, b.pow(b.scale(functools.reduce(b.add, shifted), alpha, k), -beta))


@stand_in("norm")
def normalise_by_formula(b: Builder, x: Value, *, axis: int, epsilon: float) -> tuple[Value, Value]:
    """It divides by the Euclidean length."""
    length = b.sqrt(b.scale(b.sum(b.multiply(x, x), [axis], keepdim=True), 1.0, epsilon))
    return b.divide(x, length), length


def _in_groups(b: Builder, x: Value, axis: int, sizes: list[Size]) -> Value:
    return b.reshape(x, [*[0] * axis, *sizes, *(b.dim(x, later) for later in range(axis + 1, x.rank))])


@stand_in("pixel_shuffle")
def pixel_shuffle_by_transposing(b: Builder, x: Value, *, upscale_factor: int, data_format: str) -> Value:
    """Part of a pixel's channel becomes its place within a block."""
    x, factor = channels_first(b, x, data_format), upscale_factor
    blocks = b.transpose(_in_groups(b, x, 1, [-1, factor, factor]), perm=[0, 1, 4, 2, 5, 3])
    sizes = [product(b, [b.dim(x, axis), factor]) for axis in (2, 3)]
    return in_layout(b, b.reshape(blocks, [0, 0, *sizes]), data_format)


@stand_in("shuffle_channel")
def shuffle_by_transposing(b: Builder, x: Value, *, group: int) -> Value:
    """The channels form a matrix, which is transposed."""
    return b.flatten(b.transpose(_in_groups(b, x, 1, [group, -1]), perm=[0, 2, 1, 3, 4]), 1, 2)


@stand_in("maxout")
def maxout_as_reduction(b: Builder, x: Value, *, groups: int, axis: int) -> Value:
    """It takes the largest in each run of channels."""
    return b.max(_in_groups(b, x, axis % x.rank, [-1, groups]), [axis % x.rank + 1], keepdim=False)


@stand_in("crop_tensor")
def crop_as_slice(b: Builder, x: Value, *, shape: Ints, offsets: Ints) -> Value:
    """It is a slice, given by its start and size."""
    starts = entries(b, offsets or [0] * x.rank)
    ends = [FAR if size == -1 else minus(b, size, minus(b, 0, at)) for at, size in zip(starts, entries(b, shape))]
    return b.slice(x, starts, ends, axes=list(range(x.rank)), like=b.op.output())


@stand_in("index_sample")
def sample_along_rows(b: Builder, x: Value, index: Value) -> Value:
    """It takes elements along the second axis."""
    return b.take_along_axis(x, index, axis=1)


@stand_in("sequence_mask")
def mask_by_comparison(b: Builder, x: Value, *, maxlen: Number) -> Value:
    """It compares each position with the length."""
    (count,) = entries(b, [maxlen if isinstance(maxlen, Value) else int(maxlen)])
    if isinstance(count, int) and count < 0:
        count = b.max(b.reshape(x, [-1]), [0], keepdim=True)
    is_inside = b.less_than(b.cast(positions(b, count), x.dtype), b.unsqueeze(x, [x.rank]))
    return b.cast(is_inside, b.op.dtype("out_dtype") or "int64")


@stand_in("fill_constant_batch_size_like")
def fill_with_computed_shape(
    b: Builder, input: Value, *, shape: list[int], input_dim_idx: int, output_dim_idx: int
) -> Value:
    """One size of the result is read from the other tensor."""
    if input.lod_level and not input_dim_idx:
        raise Blocked(f"it counts the sequences in a LoD, which {b.target.title} does not have", id="needs-lod")
    sizes = [b.dim(input, input_dim_idx) if axis == output_dim_idx else size for axis, size in enumerate(shape)]
    return exact_fill(b, sizes, fill_value(b.op), b.op.dtype() or input.dtype)


@stand_in("mean")
def mean_of_every_axis(b: Builder, x: Value) -> Value:
    """It reduces every axis."""
    return b.mean(b.reshape(x, [-1]), [0], keepdim=False)


@stand_in("size")
def size_as_product(b: Builder, x: Value) -> Value:
    """It is the product of the sizes."""
    count = product(b, dims_of(b, x))
    return b.full([], count, "int64") if isinstance(count, int) else b.reshape(b.cast(count, "int64"), [])


@stand_in("reshape")
def reshape_v1(b: Builder, x: Value, *, shape: Ints) -> Value:
    """`reshape2` does the same."""
    return b.reshape(x, shape, like=b.op.output())


@stand_in("reverse")
def reverse_as_flip(b: Builder, x: Value, *, axis: list[int]) -> Value:
    """`flip` does the same."""
    return b.flip(x, axis=axis)


@stand_in("unbind unstack", ignoring="num")
def unstack_by_slices(b: Builder, *, axis: int) -> list[Value]:
    """Each result is one slice."""
    (x,) = b.op.inputs("x") or b.op.inputs("input")
    axis %= x.rank
    layers = [b.slice(x, [at], [at + 1], axes=[axis]) for at in range(len(b.op.outputs()))]
    return [b.squeeze(layer, [axis]) for layer in layers]


@stand_in("roll")
def roll_by_positions(b: Builder, x: Value, *, shifts: Ints, axis: list[int]) -> Value:
    """It gathers from shifted positions."""
    return roll_by_gather(b, x, shifts=shifts, axis=axis)


@stand_in("argsort", ignoring="stable")
def sort_by_top_k(b: Builder, x: Value, *, axis: int, descending: bool) -> tuple[Value, Value]:
    """`top_k` sorts, when it is asked for every element."""
    values, indices = b.topk(x, b.dim(x, axis), axis=axis % x.rank, largest=descending, sorted=True)
    return values, indices


@rewrite(when=lambda op: -1 in [op.input("x").shape[axis] for axis in op.attr("axis")])
def flip_by_gather(b: Builder, x: Value, *, axis: list[int]) -> Value:
    for along in axis:
        size = b.dim(x, along)
        x = b.gather(x, b.subtract(minus(b, size, 1), positions(b, size, "int32")), along % x.rank)
    return x


@rewrite()
def triangle_by_mask(b: Builder, x: Value) -> Value:
    mask = b.again(x=b.full(dims_of(b, x)[-2:], 1, "float32"), like=tensor("float32", *x.shape[-2:]))
    return b.where(b.expand(b.cast(mask, "bool"), shape_of(b, x), like=x.copy(dtype="bool")), x, 0)


def averaged_in_bins(b: Builder, x: Value, axis: int, count: int) -> Value:
    """Adaptive pooling of one of the last two axes, as a product with a matrix of weights."""
    size = b.dim(x, axis)
    cells = b.unsqueeze(b.multiply(positions(b, size, "int32"), count), [0])
    bins = b.unsqueeze(b.multiply(positions(b, count, "int32"), size), [1])
    overlaps = b.logical_and(b.less_than(cells, b.add(bins, size)), b.greater_than(b.add(cells, count), bins))
    ones = b.cast(overlaps, x.dtype)
    weights, like = b.divide(ones, b.sum(ones, [1], keepdim=True)), resized(x, [axis], [count])
    return b.matmul(x, weights, transpose_y=True, like=like) if axis == x.rank - 1 else b.matmul(weights, x, like=like)
