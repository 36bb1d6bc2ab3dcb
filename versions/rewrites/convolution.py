"""Convolutions."""

from migrate.release import OLDEST
from migrate.rewriting import Blocked, Builder, OpView, Value, rewrite, stand_in

from .images import padded, pairs, resized, spatial_axes

_FUSED = ("Bias", "ResidualData", "fuse_residual_connection", "fuse_activation", "fuse_alpha", "fuse_beta")


def _is_fused(op: OpView) -> bool:
    return op.has("Bias") or op.has("ResidualData") or bool(op.attr("fuse_activation"))


@rewrite(when=_is_fused, by_form=True)
def unfuse_convolution(
    b: Builder,
    input: Value,
    bias: Value | None,
    residual_data: Value | None,
    *,
    use_mkldnn: bool,
    fuse_residual_connection: bool,
    fuse_activation: str,
    fuse_alpha: float,
) -> Value:
    """Only the oneDNN kernel ever looked at what was fused into the op."""
    if input.dtype != "float32":
        raise Blocked(f"it is a fused oneDNN convolution on {input.dtype}", "Export the model without oneDNN passes.")
    out = b.again(**dict.fromkeys(_FUSED))
    if not use_mkldnn:
        return out
    if bias and b.context.writer > OLDEST:
        reason = "a bias is fused into it, which Paddle adds only up to 2.4 and only in builds with oneDNN"
        b.concede("fused-bias", f"{reason}; allowing this keeps the bias")
    if bias:
        out = b.add(out, b.reshape(bias, [1, -1, 1, 1]))
    if fuse_residual_connection:
        out = b.add(out, residual_data)
    return _activated(b, out, fuse_activation, fuse_alpha) if fuse_activation else out


def _activated(b: Builder, x: Value, activation: str, alpha: float) -> Value:
    if activation in ("relu", "leaky_relu"):
        return b.leaky_relu(x, alpha) if alpha else b.relu(x)
    if activation == "relu6":
        return b.clip(x, 0.0, alpha)
    if activation == "swish":
        return b.multiply(x, b.sigmoid(b.scale(x, alpha)))
    raise Blocked(f"{activation} is fused into it", "Export the model without oneDNN passes.")


@rewrite(when=lambda op: op.attr("output_padding"))
def without_output_padding(
    b: Builder, *, output_padding: list[int], paddings: list[int], padding_algorithm: str, data_format: str
) -> Value:
    """A transposed convolution crops its result by `paddings`. Crop less at the end, and add zeros for the rest."""
    if not any(output_padding) or b.op.dynamic("output_size"):
        return b.again(output_padding=None)
    if padding_algorithm == "SAME":
        raise Blocked(f"it has both output_padding and SAME padding, which {b.target.title} cannot express")
    crops = pairs(paddings if padding_algorithm == "EXPLICIT" else [0] * len(output_padding), len(output_padding))
    missing = [max(more - end, 0) for (_, end), more in zip(crops, output_padding)]
    fewer = [n for (start, end), more in zip(crops, output_padding) for n in (start, max(end - more, 0))]
    result, axes = b.op.output(), spatial_axes(b.op.output(), data_format)
    like = resized(result, axes, [max(result.shape[axis] - n, -1) for axis, n in zip(axes, missing)])
    out = b.again(output_padding=None, paddings=fewer, padding_algorithm="EXPLICIT", like=like)
    return padded(b, out, [(0, n) for n in missing], data_format)


@stand_in("deformable_conv_v1")
def deformable_conv_without_mask(b: Builder, input: Value, offset: Value, filter: Value) -> Value:
    """PIR has one deformable convolution, whose mask is optional."""
    return b.deformable_conv(input, offset, filter, **{name: b.op.attr(name) for name in b.op.signature.attrs})
