"""Activations whose formula changed."""

from migrate.rewriting import Builder, Value, rewrite


@rewrite(when=lambda op: op.attr("alpha") > 1)
def leaky_relu_as_maximum(b: Builder, x: Value, *, alpha: float) -> Value:
    return b.maximum(x, b.scale(x, alpha))


@rewrite(when=lambda op: op.attr("alpha") > 1)
def leaky_relu_by_halves(b: Builder, x: Value, *, alpha: float) -> Value:
    return b.add(b.relu(x), b.scale(b.relu(b.scale(x, -1.0)), -alpha))


@rewrite(when=lambda op: op.attr("threshold") != 6)
def relu6_as_clip(b: Builder, x: Value, *, threshold: float) -> Value:
    return b.clip(x, 0.0, threshold)
