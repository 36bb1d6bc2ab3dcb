"""Normalisation, dropout and embeddings."""

from migrate.rewriting import Blocked, Builder, Number, OpView, Value, rewrite, stand_in
from migrate.rewriting.sizes import shape_of

from .images import is_channels_last


def _uses_running_statistics(op: OpView) -> bool:
    return bool(op.attr("use_global_stats") or (op.attr("is_test") and not op.attr("trainable_statistics")))


@stand_in(
    "inplace_abn sync_batch_norm pd_op.sync_batch_norm_",
    when=_uses_running_statistics,
    ignoring="momentum use_sync_bn is_test use_global_stats trainable_statistics",
)
def plain_batch_norm(
    b: Builder, x: Value, *, epsilon: float, activation: str = "", alpha: float = 0.0
) -> dict[str, Value]:
    """With running statistics, it is a plain batch norm, and then its activation if it has one."""
    vectors = [b.op.input(slot) for slot in ("Mean", "Variance", "Scale", "Bias")]
    layout = b.op.attr("data_layout") or b.op.attr("data_format")
    y, *_ = b.batch_norm(x, *vectors, is_test=True, epsilon=epsilon, data_format=layout, like=(x, *vectors))
    if activation == "elu":
        y = b.add(b.relu(y), b.minimum(b.scale(b.exp(y), alpha, -alpha), 0.0))
    elif activation == "leaky_relu":
        y = b.maximum(y, b.scale(y, alpha))
    return {"Y" if "Y" in b.op.op.outputs else "out": y}


@rewrite(when=lambda op: not op.has("Scale") or not op.has("Bias"))
def with_neutral_scale_and_bias(b: Builder, x: Value, scale: Value | None, bias: Value | None) -> Value:
    channels = [b.dim(x, -1 if is_channels_last(b.op.attr("data_layout", "NCHW")) else 1)]
    return b.again(Scale=scale or b.full(channels, 1.0, x.dtype), Bias=bias or b.full(channels, 0.0, x.dtype))


@rewrite(when=lambda op: op.input("X").rank != 4)
def group_norm_of_image(b: Builder, x: Value, *, data_layout: str) -> Value:
    is_last = is_channels_last(data_layout)
    image = b.reshape(x, [0, -1, 1, b.dim(x, -1)] if is_last else [0, 0, -1, 1])
    return b.reshape(b.again(X=image, like=image), shape_of(b, x))


def _is_irregular(op: OpView) -> bool:
    x = op.input("X")
    channels = x.shape[-1 if is_channels_last(op.attr("data_layout", "NCHW")) else 1]
    return x.rank != 4 or max(channels, 0) % op.attr("groups") != 0


@rewrite(when=_is_irregular)
def group_norm_of_irregular_input(b: Builder) -> Value:
    raise Blocked(
        "its input is not an image whose channels make equal groups, and Paddle misread such inputs before 2.2",
        "Reshape the input to four axes, or choose a number of groups that divides the channels.",
    )


@rewrite(when=lambda op: op.attr("begin_norm_axis") < op.input("x").rank - 1)
def layer_norm_of_rows(b: Builder, x: Value, *, begin_norm_axis: int) -> Value:
    rows = b.flatten(x, begin_norm_axis, x.rank - 1)
    sizes = [*[0] * begin_norm_axis, *(b.dim(x, axis) for axis in range(begin_norm_axis, x.rank))]
    return b.reshape(b.again(x=rows, like=rows), sizes)


@stand_in("data_norm", ignoring="epsilon summary_decay_rate sync_stats data_layout")
def data_norm_as_arithmetic(
    b: Builder,
    x: Value,
    batch_size: Value,
    batch_sum: Value,
    batch_square_sum: Value,
    scale_w: Value | None,
    bias: Value | None,
    *,
    enable_scale_and_shift: bool,
    slot_dim: int,
) -> tuple[Value, Value, Value]:
    """The mean and the scale follow from the stored sums."""
    means, scales = b.divide(batch_sum, batch_size), b.sqrt(b.divide(batch_size, batch_square_sum))
    y = b.multiply(b.subtract(x, means), scales)
    if enable_scale_and_shift:
        y = b.add(b.multiply(y, scale_w), bias)
    if slot_dim > 0:  # a slot that starts with a zero gives zeros
        starts = b.constant([at - at % slot_dim for at in range(batch_size.shape[0])], "int32")
        y = b.multiply(y, b.cast(b.greater_equal(b.abs(b.index_select(x, starts, 1)), 1e-7), x.dtype))
    return y, means, scales


@stand_in("dropout_nd", when=lambda op: op.attr("is_test"), ignoring="axis Seed seed fix_seed")
def dropout_of_elements(b: Builder, x: Value, *, dropout_prob: Number, dropout_implementation: str) -> Value:
    """Outside training nothing is dropped, so the axes make no difference."""
    return b.dropout(x, p=dropout_prob, is_test=True, mode=dropout_implementation, like=x)[0]


@rewrite(when=lambda op: op.op.has("dropout_prob") or "fix_seed" not in op.op.attrs)
def dropout_with_fixed_attributes(b: Builder, x: Value, *, dropout_prob: Number, is_test: bool) -> Value:
    if not isinstance(dropout_prob, Value):
        return b.again(fix_seed=False, seed=0)
    if not is_test:
        raise Blocked(f"its probability is computed at run time, which {b.target.title} cannot express")
    for name in ("Seed", "seed", "fix_seed"):
        b.op.dynamic(name)
    is_upscaled = b.op.attr("dropout_implementation") == "upscale_in_train"
    return x if is_upscaled else b.multiply(x, b.cast(b.subtract(1.0, dropout_prob), x.dtype))


@stand_in("lookup_table pd_op.lookup_table", ignoring="entry entry_config table_class")
def embedding_of_column(b: Builder, w: Value, ids: Value, *, padding_idx: int) -> Value:
    """`embedding` takes its ids without the trailing axis of size 1."""
    return b.embedding(b.squeeze(ids, [ids.rank - 1]), w, padding_idx=padding_idx, sparse=False)


@rewrite(when=lambda op: op.input("Ids").dtype != "int64")
def ids_as_int64(b: Builder, ids: Value) -> Value:
    return b.again(Ids=b.cast(ids, "int64"))
