"""Activations whose formula changed."""

from migrate.rewriting import Builder, OpView, Value, rewrite, translation

_HARD_SWISH = {"threshold": 6.0, "scale": 6.0, "offset": 3.0}
_SOFTPLUS = {"beta": 1.0, "threshold": 20.0}
_NEGLIGIBLE_CUTOFF = 15
"""Beyond it, the branches of softplus agree to within float32 rounding."""


def _differs_from(op: OpView, usual: dict[str, float]) -> bool:
    return any(op.attr(name, value) != value for name, value in usual.items())


def _has_low_threshold(op: OpView) -> bool:
    return op.attr("threshold") < _NEGLIGIBLE_CUTOFF


def _negative_part(b: Builder, x: Value) -> Value:
    return b.subtract(x, b.relu(x))


@rewrite(when=lambda op: op.attr("alpha") > 1)
def leaky_relu_as_maximum(b: Builder, x: Value, *, alpha: float) -> Value:
    return b.maximum(x, b.scale(x, alpha))


@rewrite(when=lambda op: op.attr("alpha") > 1)
def leaky_relu_as_minimum(b: Builder, x: Value, *, alpha: float) -> Value:
    return b.minimum(x, b.scale(x, alpha))


@rewrite(when=lambda op: op.attr("threshold", 6) != 6)
def relu6_as_clip(b: Builder, x: Value, *, threshold: float) -> Value:
    return b.clip(x, 0.0, threshold)


@rewrite(when=lambda op: op.attr("beta", 1) != 1)
def swish_as_product(b: Builder, x: Value, *, beta: float) -> Value:
    return b.multiply(x, b.sigmoid(b.scale(x, beta)))


@rewrite(when=lambda op: _differs_from(op, _HARD_SWISH))
def hard_swish_as_product(b: Builder, x: Value, *, threshold: float, scale: float, offset: float) -> Value:
    return b.multiply(x, b.scale(b.clip(b.scale(x, 1.0, offset), 0.0, threshold), 1 / scale))


@translation("hard_swish", when=lambda op: _differs_from(op, _HARD_SWISH))
@rewrite(when=lambda op: _differs_from(op, _HARD_SWISH), keeps_gradient=True)
def hard_swish_with_usual_attributes(b: Builder) -> Value:
    """Its attributes are ignored, and PIR does not have them."""
    return b.again(**_HARD_SWISH)


@rewrite(when=_has_low_threshold)
def mish_with_lower_cutoff(b: Builder, x: Value, *, threshold: float) -> Value:
    if threshold <= 0:  # that turned both cutoffs off
        return b.again(threshold=_SOFTPLUS["threshold"])
    return b.where(b.less_than(x, -threshold), b.multiply(x, b.tanh(b.exp(x))), b.again())


@rewrite(when=_has_low_threshold)
def mish_as_product(b: Builder, x: Value, *, threshold: float) -> Value:
    return b.multiply(x, b.tanh(b.softplus(x, 1.0, threshold)))


@rewrite(when=lambda op: op.attr("alpha") < 0)
def elu_as_sum(b: Builder, x: Value, *, alpha: float) -> Value:
    return b.add(b.relu(x), b.scale(b.relu(b.scale(b.exp(x), 1.0, -1.0)), alpha))


@rewrite(when=lambda op: op.attr("alpha") < 0)
def elu_by_halves(b: Builder, x: Value, *, alpha: float) -> Value:
    return b.add(b.relu(x), b.scale(b.elu(_negative_part(b, x), 1.0), alpha))


@rewrite(when=lambda op: op.attr("threshold") < 0)
def hard_shrink_as_sum(b: Builder, x: Value, *, threshold: float) -> Value:
    return b.add(b.where(b.greater_equal(x, -threshold), 0.0, x), b.where(b.less_equal(x, threshold), 0.0, x))


@rewrite(when=lambda op: op.attr("threshold") < 0, ignoring="threshold")
def hard_shrink_as_identity(b: Builder, x: Value) -> Value:
    return x


@rewrite(when=lambda op: op.attr("threshold") > 0)
def hard_shrink_dropping_threshold(b: Builder, x: Value, *, threshold: float) -> Value:
    return b.where(b.less_equal(b.abs(x), threshold), 0.0, x)


@rewrite(when=lambda op: op.attr("threshold") > 0)
def hard_shrink_keeping_threshold(b: Builder, x: Value, *, threshold: float) -> Value:
    return b.where(b.less_than(b.abs(x), threshold), 0.0, x)


@rewrite(when=lambda op: _differs_from(op, _SOFTPLUS))
def softplus_from_usual_one(b: Builder, x: Value, *, beta: float, threshold: float) -> Value:
    scaled = b.scale(x, beta)
    return b.where(b.less_equal(scaled, threshold), b.scale(b.again(x=scaled, **_SOFTPLUS), 1 / beta), x)


@rewrite(when=_has_low_threshold)
def softplus_with_explicit_threshold(b: Builder, x: Value, *, beta: float, threshold: float) -> Value:
    return softplus_from_usual_one(b, x, beta=beta, threshold=threshold)


@rewrite(when=lambda op: op.attr("value", 0) != 0)
def thresholded_relu_as_choice(b: Builder, x: Value, *, threshold: float, value: float) -> Value:
    return b.where(b.less_equal(x, threshold), value, x)


@rewrite(when=lambda op: op.attr("data_format", "NCHW") != "NCHW")
def prelu_without_layout(b: Builder, x: Value, alpha: Value, *, mode: str, data_format: str) -> Value:
    if mode != "channel" or data_format.startswith("NC"):
        return b.again(data_format="NCHW")
    return b.add(b.relu(x), b.multiply(_negative_part(b, x), b.reshape(alpha, [-1])))


def _asks_library_for_inner_axis(op: OpView) -> bool:
    return op.attr("axis") not in (-1, op.input("x").rank - 1) and (op.attr("use_cudnn") or op.attr("use_mkldnn"))


@rewrite(when=_asks_library_for_inner_axis, keeps_gradient=True)
def softmax_without_hints(b: Builder) -> Value:
    return b.again(use_cudnn=False, use_mkldnn=False)
