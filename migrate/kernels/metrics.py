"""Scores of predictions against labels."""

from typing import Any

from migrate.kernels import Array, kernel
from migrate.kernels.domains import between, indices, positive

_FEW_CLASSES = indices(lambda draw: 3)
_CLASSES = indices(lambda draw: draw["num_classes"])


@kernel("accuracy", "pd_op.accuracy", ignoring="Out x", domain={"indices": _FEW_CLASSES, "label": _FEW_CLASSES})
def accuracy(xp: Any, indices: Array, label: Array) -> tuple[Array, Array, Array]:
    is_hit = (indices == label.reshape(len(indices), 1)).any(1)
    return is_hit.mean(dtype="float32"), is_hit.sum(dtype="int32"), xp.asarray(len(indices), "int32")


def _counted(xp: Any, stored: Array, counts: Array, slide_steps: int) -> tuple[Array, Array]:
    """The totals and the new state. A sliding window stores each step's counts, then their total, then the step."""
    if not slide_steps:
        totals = stored.ravel() + counts
        return totals, totals.reshape(stored.shape)
    step = stored.ravel()[-1:]
    window, oldest = stored.ravel()[:-1].reshape(slide_steps + 1, -1).copy(), step.item() % slide_steps
    window[-1] += counts - window[oldest]
    window[oldest] = counts
    return window[-1], xp.concatenate([window.ravel(), step + 1]).reshape(stored.shape)


@kernel(
    "auc(x=Predict)",
    "pd_op.auc",
    ignoring="curve",
    domain={"x": between(0, 1), "label": indices(lambda draw: 2), "stat_pos": positive, "stat_neg": positive},
)
def area_under_curve(
    xp: Any, x: Array, label: Array, stat_pos: Array, stat_neg: Array, num_thresholds: int, slide_steps: int
) -> tuple[Array, Array, Array]:
    bins = (x[:, -1] * num_thresholds).astype("int64")
    (positives, stat_pos), (negatives, stat_neg) = (
        _counted(xp, stored, xp.bincount(bins[chosen.ravel()], minlength=num_thresholds + 1), slide_steps)
        for stored, chosen in ((stat_pos, label > 0), (stat_neg, label == 0))
    )
    pairs = positives.sum() * negatives.sum()
    in_order = (positives * (negatives.cumsum() - negatives / 2)).sum()
    return in_order / xp.maximum(pairs, 1), stat_pos, stat_neg


@kernel("mean_iou", domain={"predictions": _CLASSES, "labels": _CLASSES})
def mean_iou(xp: Any, predictions: Array, labels: Array, num_classes: int) -> tuple[Array, Array, Array]:
    def counts(classes: Array) -> Array:
        return xp.bincount(classes, minlength=num_classes).astype("int32")

    is_right = predictions == labels
    correct, wrong = counts(labels[is_right]), counts(labels[~is_right]) + counts(predictions[~is_right])
    union = correct + wrong
    return (correct / union)[union > 0].mean(dtype="float32"), wrong, correct
