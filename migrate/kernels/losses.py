"""Losses. Exported models keep them where the loss was among the outputs."""

from typing import Any

from migrate.kernels import Array, NoKernel, kernel
from migrate.kernels.domains import Domain, Draw, between, indices, positive
from migrate.kernels.products import as_matrix

_LARGEST_LOSS = 1e20
_CENTRES = indices(lambda draw: len(draw["centers"]))
_PROBABILITIES = between(0.02, 0.98)


def _binary(draw: Draw) -> Any:
    return draw.integers(0, 2)


def _labels(axis: int | None = None) -> Domain:
    """Classes along an axis of `x`, some of them the one that is ignored. Soft labels are probabilities."""

    def draw_labels(draw: Draw) -> Any:
        if draw.value.dtype.kind == "f":
            return _PROBABILITIES(draw)
        classes = draw.integers(0, draw["x"].shape[draw["axis"] if axis is None else axis])
        classes.flat[1::3] = draw.arguments.get("ignore_index", 0)
        return classes

    return draw_labels


def _softplus(xp: Any, x: Array) -> Array:
    return xp.maximum(x, 0) + xp.log1p(xp.exp(-xp.abs(x)))


def _picked(xp: Any, x: Array, label: Array, axis: int, ignore_index: int | None) -> Array:
    """The element of each label's class, with `axis` kept, and 0 where the label is ignored."""
    shape = list(x.shape)
    shape[axis] = 1
    label = label.reshape(shape).astype("int64")
    counts = xp.ones(shape, bool) if ignore_index is None else label != ignore_index
    return xp.where(counts, xp.take_along_axis(x, label * counts, axis), 0)


def _entropy(xp: Any, logarithms: Array, label: Array, soft_label: bool, axis: int, ignore_index: int) -> Array:
    losses = xp.minimum(-logarithms, _LARGEST_LOSS)
    return (label * losses).sum(axis, keepdims=True) if soft_label else _picked(xp, losses, label, axis, ignore_index)


@kernel("cross_entropy", "cross_entropy2", domain={"x": _PROBABILITIES, "label": _labels(-1)})
def cross_entropy(xp: Any, x: Array, label: Array, ignore_index: int, soft_label: bool = False) -> Array:
    loss = _entropy(xp, xp.log(x), label, soft_label, -1, ignore_index)
    return loss if label.ndim == x.ndim else loss[..., 0]


@kernel(
    "softmax_with_cross_entropy(x=Logits) -> Softmax, Loss",
    "pd_op.cross_entropy_with_softmax(x=input)",
    ignoring="numeric_stable_mode",
    domain={"x": lambda draw: draw.value if draw["use_softmax"] else _PROBABILITIES(draw), "label": _labels()},
)
def softmax_with_cross_entropy(
    xp: Any, x: Array, label: Array, soft_label: bool, ignore_index: int, axis: int, use_softmax: bool = True
) -> tuple[Array, Array]:
    if use_softmax:
        powers = xp.exp(xp.maximum(x - x.max(axis, keepdims=True), -64))
        x = powers / powers.sum(axis, keepdims=True)
    return x, _entropy(xp, xp.log(x), label, soft_label, axis, ignore_index)


@kernel("nll_loss", "pd_op.nll_loss(x=input)", domain={"label": _labels(1), "weight": positive})
def nll_loss(
    xp: Any, x: Array, label: Array, weight: Array | None, ignore_index: int, reduction: str
) -> tuple[Array, Array]:
    counts = label != ignore_index
    weights = (counts if weight is None else counts * weight[label * counts]).astype(x.dtype)
    losses = -_picked(xp, x, label, 1, ignore_index)[:, 0] * weights
    total = weights.sum()
    if reduction == "none":
        return losses, xp.zeros_like(total)
    return losses.sum() / total if reduction == "mean" and total else losses.sum(), total


@kernel("bpr_loss", domain={"label": _labels(-1)})
def bayesian_ranking_loss(xp: Any, x: Array, label: Array) -> Array:
    others = xp.arange(x.shape[-1]) != label
    losses = _softplus(xp, x - _picked(xp, x, label, -1, None))
    return (losses * others).sum(-1, keepdims=True) / (x.shape[-1] - 1)


def _probabilities_or_ignored(draw: Draw) -> Any:
    labels = _PROBABILITIES(draw)
    labels.flat[1::3] = draw["ignore_index"]
    return labels


def _normalised(xp: Any, losses: Array, label: Array, ignore_index: int, normalize: bool) -> Array:
    counts = label.astype("int32") != ignore_index
    return xp.where(counts, losses, 0) / (max(int(counts.sum()), 1e-5) if normalize else 1)


_SIGMOID_ENTROPY = ("sigmoid_cross_entropy_with_logits", "pd_op.sigmoid_cross_entropy_with_logits")


@kernel(*_SIGMOID_ENTROPY, until="3.0", domain={"label": _probabilities_or_ignored})
def sigmoid_cross_entropy_weighing_remainder(
    xp: Any, x: Array, label: Array, pos_weight: Array | None, normalize: bool, ignore_index: int
) -> Array:
    remainder = _softplus(xp, -xp.abs(x))
    losses = xp.maximum(x, 0) - x * label + (remainder if pos_weight is None else pos_weight * remainder)
    return _normalised(xp, losses, label, ignore_index, normalize)


@kernel(*_SIGMOID_ENTROPY, since="3.0", domain={"label": _probabilities_or_ignored})
def sigmoid_cross_entropy(
    xp: Any, x: Array, label: Array, pos_weight: Array | None, normalize: bool, ignore_index: int
) -> Array:
    weights = 1 if pos_weight is None else pos_weight
    return _normalised(xp, (1 - label) * x + weights * _softplus(xp, -x), label, ignore_index, normalize)


@kernel("sigmoid_focal_loss", domain={"label": lambda draw: draw.integers(-1, draw["x"].shape[1] + 1)})
def focal_loss(xp: Any, x: Array, label: Array, fg_num: Array, gamma: float, alpha: float) -> Array:
    """Classes count from 1. Label 0 is the background, and -1 is ignored."""
    probability = 1 / (1 + xp.exp(-x))
    as_positive = alpha * (1 - probability) ** gamma * -xp.log(xp.maximum(probability, xp.finfo("float32").tiny))
    as_negative = (1 - alpha) * probability**gamma * _softplus(xp, x) * (label != -1)
    return xp.where(label == xp.arange(1, x.shape[1] + 1), as_positive, as_negative) / max(fg_num.item(), 1)


@kernel("teacher_student_sigmoid_loss", ignoring="soft_max_up_bound soft_max_lower_bound")
def teacher_student_loss(xp: Any, x: Array, label: Array) -> Array:
    """A label is -2 or -1 for no click or a click, or else the click plus a teacher's score."""
    is_click = ((label >= -1) & (label < 0)) | (label >= 1)
    loss = _softplus(xp, x) - x * is_click
    return xp.where(label < 0, loss, loss + _softplus(xp, x) - x * (label - is_click))


@kernel("bce_loss", "pd_op.bce_loss(x=input)", domain={"x": _PROBABILITIES})
def binary_cross_entropy(xp: Any, x: Array, label: Array) -> Array:
    return (label - 1) * xp.maximum(xp.log(1 - x), -100) - label * xp.maximum(xp.log(x), -100)


@kernel("log_loss(x=Predicted, label=Labels)", "pd_op.log_loss(x=input)", domain={"x": _PROBABILITIES})
def log_loss(xp: Any, x: Array, label: Array, epsilon: float) -> Array:
    return (label - 1) * xp.log(1 - x + epsilon) - label * xp.log(x + epsilon)


@kernel("kldiv_loss", "pd_op.kldiv_loss(target=label)")
def divergence(xp: Any, x: Array, target: Array, reduction: str, log_target: bool = False) -> Array:
    losses = xp.exp(target) * (target - x) if log_target else xp.where(target > 0, target * (xp.log(target) - x), 0)
    return losses if reduction == "none" else losses.sum() / {"sum": 1, "mean": x.size, "batchmean": len(x)}[reduction]


@kernel("identity_loss", "pd_op.identity_loss")
def identity_loss(xp: Any, x: Array, reduction: int) -> Array:
    return (x.sum(), x.mean(), x)[reduction]


@kernel("label_smooth", "pd_op.label_smooth(x=label)")
def label_smooth(xp: Any, x: Array, prior_dist: Array | None, epsilon: float) -> Array:
    return (1 - epsilon) * x + epsilon * (1 / x.shape[-1] if prior_dist is None else prior_dist.ravel())


@kernel("huber_loss -> Out, Residual", "pd_op.huber_loss(x=input, y=label)")
def huber_loss(xp: Any, x: Array, y: Array, delta: float) -> tuple[Array, Array]:
    distance = xp.abs(y - x)
    return xp.where(distance <= delta, distance**2 / 2, delta * (distance - delta / 2)), y - x


@kernel("smooth_l1_loss -> Out, Diff")
def smooth_l1_loss(
    xp: Any, x: Array, y: Array, inside_weight: Array | None, outside_weight: Array | None, sigma: float
) -> tuple[Array, Array]:
    is_weighted = inside_weight is not None and outside_weight is not None
    difference = (x - y) * inside_weight if is_weighted else x - y
    distance, sharpness = xp.abs(difference), sigma**2
    losses = xp.where(distance < 1 / sharpness, distance**2 * sharpness / 2, distance - 0.5 / sharpness)
    return as_matrix(losses * outside_weight if is_weighted else losses, 1).sum(1, keepdims=True), difference


@kernel("modified_huber_loss -> Out, IntermediateVal", domain={"y": _binary})
def modified_huber_loss(xp: Any, x: Array, y: Array) -> tuple[Array, Array]:
    margin = x * (2 * y - 1)
    return xp.where(margin < -1, -4 * margin, xp.maximum(1 - margin, 0) ** 2), margin


@kernel("hinge_loss", "pd_op.hinge_loss")
def hinge_loss(xp: Any, logits: Array, labels: Array) -> Array:
    return xp.maximum(1 - logits * (2 * labels - 1), 0)


@kernel("rank_loss")
def rank_loss(xp: Any, label: Array, left: Array, right: Array) -> Array:
    return xp.log(1 + xp.exp(left - right)) - label * (left - right)


@kernel("margin_rank_loss -> Out, Activated")
def margin_rank_loss(xp: Any, x1: Array, x2: Array, label: Array, margin: float) -> tuple[Array, Array]:
    loss = xp.maximum(margin - label * (x1 - x2), 0)
    return loss, (loss > 0).astype(loss.dtype)


@kernel("squared_l2_distance -> Out, sub_result")
def squared_distance(xp: Any, x: Array, y: Array) -> tuple[Array, Array]:
    difference = as_matrix(x, 1) - as_matrix(y, 1)
    return (difference**2).sum(1, keepdims=True), difference


@kernel("center_loss -> Loss, SampleCenterDiff", ignoring="CenterUpdateRate cluster_num", domain={"label": _CENTRES})
def center_loss(xp: Any, x: Array, label: Array, centers: Array, need_update: bool) -> tuple[Array, Array]:
    if need_update:
        raise NoKernel("it moves its centres, as in training")
    distances, difference = squared_distance(xp, x, centers[label.ravel()])
    return distances / 2, difference


@kernel(
    "hierarchical_sigmoid",
    "pd_op.hsigmoid_loss",
    domain={"label": indices(lambda draw: draw["num_classes"])},
)
def hierarchical_sigmoid(xp: Any, x: Array, label: Array, w: Array, bias: Array | None, num_classes: int) -> Array:
    """The classes are the leaves of a binary heap. Short paths are padded with logits of 0."""
    nodes = (label.reshape(-1, 1) + num_classes) >> xp.arange((num_classes - 1).bit_length())
    parents, is_on_path = xp.maximum(nodes // 2 - 1, 0), nodes > 1
    logits = (w[parents] * x[:, None]).sum(-1) + (0 if bias is None else bias.ravel()[parents])
    logits = xp.clip(logits, -40, 40) * is_on_path
    return (_softplus(xp, logits) - logits * (nodes % 2 == 1)).sum(1, keepdims=True)
