"""Convolutions, pooling, resizing and normalisation, in the forms that consumers get right."""

import operator
from typing import Any

from migrate.graph import PIR
from migrate.rewriting import Blocked, Builder, Ints, Number, OpView, Value, rewrite, tensor
from migrate.rewriting.sizes import Size, entries

from .images import channels_first, in_layout, is_channels_last, pairs, resized, spatial_axes
from .interpolation import Resize, first_layers, sample_by_gathering
from .padding import pad3d_from_older_ops
from .plain_layers import averaged_in_bins
from .recurrent import rnn_as_loops

rewrite()(pad3d_from_older_ops)


@rewrite()
def in_default_layout(b: Builder) -> Value:
    """The op runs with its channels first."""
    name = "data_format" if "data_format" in b.op.signature.attrs else "data_layout"
    slot = next(slot for slot in ("x", "input") if b.op.has(slot))
    x, layout, result = b.op.input(slot), b.op.attr(name), b.op.output()
    default = "NCDHW" if "3d" in b.op.type else "NCHW"
    if not is_channels_last(layout):
        return b.again(**{name: default})
    like = tensor(result.dtype, result.shape[0], result.shape[-1], *result.shape[1:-1])
    changes: dict[str, Any] = {slot: channels_first(b, x, layout), name: default}
    return in_layout(b, b.again(**changes, like=like), layout)


@rewrite(when=lambda op: op.attr("padding_algorithm") == "SAME" and set(op.attr("dilations")) != {1})
def same_padding_without_dilation(b: Builder, *, dilations: list[int]) -> Value:
    """Paddle ignores the dilation there."""
    return b.again(dilations=[1] * len(dilations))


@rewrite(when=lambda op: op.dynamic("output_size"))
def crop_to_output_size(b: Builder, *, output_size: Ints, strides: list[int], data_format: str) -> Value:
    """The largest result that the strides allow is cut to size."""
    axes = list(spatial_axes(b.op.output(), data_format))
    like = resized(b.op.output(), axes, [-1] * len(axes))
    no_size: list[int] | None = [] if "." in b.op.type else None
    largest = b.again(output_size=no_size, output_padding=[stride - 1 for stride in strides], like=like)
    return b.slice(largest, [0] * len(axes), entries(b, output_size), axes=axes, like=b.op.output())


def _has_uneven_bins(op: OpView) -> bool:
    counts, sizes = op.attr("kernel_size"), op.input("x").shape[2:]
    if not op.attr("adaptive") or op.attr("global_pooling") or set(counts) == {1}:
        return False
    is_declared = op.output().shape[2:] == tuple(counts)
    return not is_declared or any(size < 0 or size % count for size, count in zip(sizes, counts))


@rewrite(when=_has_uneven_bins, ignoring="adaptive strides paddings ceil_mode exclusive padding_algorithm data_format")
def adaptive_pool_as_products(b: Builder, x: Value, *, kernel_size: list[int]) -> Value:
    """Each axis is multiplied by a matrix that averages its bins."""
    if b.op.attr("pooling_type") != "avg" or x.rank != 4:
        raise Blocked(f"its bins are uneven or depend on the image, which {b.target.title} can do only for 2-D means")
    return averaged_in_bins(b, averaged_in_bins(b, x, 3, kernel_size[1]), 2, kernel_size[0])


def _may_pool_nothing(op: OpView) -> bool:
    if op.attr("adaptive") or op.attr("global_pooling"):
        return False
    window, strides, rounding = op.attr("kernel_size"), op.attr("strides"), op.attr("ceil_mode")
    if op.attr("padding_algorithm", "EXPLICIT") != "EXPLICIT":
        return op.attr("padding_algorithm") == "SAME" and any(map(operator.lt, window, strides))
    axes = zip(op.input("x").shape[2:], window, strides, pairs(op.attr("paddings"), len(window)))
    return any(
        before >= length or (n + before + after - length + (stride - 1) * rounding) // stride * stride >= n + before
        for size, length, stride, (before, after) in axes
        for n in ([size] if size >= 0 else range(length, length + stride))
    )


@rewrite(when=_may_pool_nothing)
def refuse_empty_window(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked(f"its windows can miss the edge of the image, and {b.target.title} then pools other ones")


def _samples_elsewhere(op: OpView) -> bool:
    resize = Resize(op)
    sizes = [(resize.x.shape[axis], op.output().shape[axis]) for axis in resize.axes]
    if resize.is_scaled and (not resize.has_whole_scales or min(resize.fixed_sizes) > 0):
        return True
    if resize.size_tensor and op.op.dialect == PIR and resize.size_tensor not in (op.op.origin or op.op).operands:
        return True  # ONNX's shape inference takes sizes that we worked out from a scale for an empty list
    if resize.method != "nearest":
        return any(new == 1 != old for old, new in sizes)
    return resize.align_corners or not (resize.is_scaled or all(min(n, m) > 0 and m % n == 0 for n, m in sizes))


class _OlderResize(Resize):
    """As before 3.3, which worked out sizes in float32."""

    def sizes(self, b: Builder, precision: str = "float32") -> list[Size]:
        return super().sizes(b, "float32")


@rewrite(when=_samples_elsewhere)
def resize_by_gathering(b: Builder) -> Value:
    """The samples are gathered axis by axis."""
    resize = _OlderResize(b.op)
    if not resize.is_sized_by_scale:
        resize.x = first_layers(b, resize, resize.sizes(b))
    return sample_by_gathering(b, resize)


@rewrite(
    when=lambda op: not op.attr("use_global_stats") and (op.attr("trainable_statistics") or not op.attr("is_test"))
)
def refuse_batch_statistics(b: Builder) -> Value:
    """The op is refused."""
    raise Blocked("it normalises by the statistics of the batch, as in training", "Export the model for inference.")


@rewrite(when=lambda op: not op.has("scale") or not op.has("bias"))
def layer_norm_with_neutral_weights(b: Builder, x: Value, scale: Value | None, bias: Value | None) -> Value:
    """Ones and zeros take the place of what is missing."""
    size = [b.dim(x, -1)]
    return b.again(scale=scale or b.full(size, 1.0, x.dtype), bias=bias or b.full(size, 0.0, x.dtype))


@rewrite(when=lambda op: op.attr("is_test"), ignoring="is_test Seed seed fix_seed")
def dropout_as_scale(b: Builder, x: Value, *, dropout_prob: Number, dropout_implementation: str) -> Value:
    """Outside training it only scales."""
    if dropout_implementation == "upscale_in_train":
        return x
    if isinstance(dropout_prob, Value):
        return b.multiply(x, b.cast(b.subtract(1.0, dropout_prob), x.dtype))
    return b.scale(x, 1 - dropout_prob)


@rewrite(when=lambda op: min(op.input(slot).rank for slot in "xy") == 1)
def product_of_matrices(b: Builder, x: Value, y: Value, *, transpose_x: bool, transpose_y: bool) -> Value:
    """A vector is made a row or a column."""
    rows, columns = b.unsqueeze(x, [0]) if x.rank == 1 else x, b.unsqueeze(y, [1]) if y.rank == 1 else y
    out = b.matmul(rows, columns, transpose_x=transpose_x and x.rank > 1, transpose_y=transpose_y and y.rank > 1)
    return b.squeeze(out, [out.rank - back for back, vector in ((2, x), (1, y)) if vector.rank == 1])


def _is_beyond_plain_lstm(op: OpView) -> bool:
    loses_states = op.op.dialect == PIR and op.attr("num_layers") > 1 and op.is_used("state")
    return op.attr("mode") != "LSTM" or op.has("sequence_length") or loses_states


@rewrite(when=_is_beyond_plain_lstm, ignoring="input_size hidden_size seed dropout_state_in")
def rnn_step_by_step(
    b: Builder, pre_state: list[Value], weight_list: list[Value], sequence_length: Value | None
) -> dict[str, Any]:
    """Each layer and direction becomes a loop over the steps."""
    (x,) = b.op.inputs("x") or b.op.inputs("input")
    options = {name: b.op.attr(name) for name in ("mode", "num_layers", "is_bidirec", "is_test", "dropout_prob")}
    return rnn_as_loops(b, x, pre_state, weight_list, sequence_length, **options)


@rewrite(when=lambda op: not op.has("mask"))
def deform_with_full_mask(b: Builder, offset: Value) -> Value:
    """A mask of ones changes nothing."""
    return b.again(mask=b.full_like(b.split_with_num(offset, 1, num=2)[0], 1.0))
