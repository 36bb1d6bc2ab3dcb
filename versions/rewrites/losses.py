"""Losses and metrics, most of which were removed in favour of plain arithmetic."""

from migrate.rewriting import Builder, OpView, Value, rewrite, stand_in, tensor

from .products import as_rows, row_sums
from .scalars import as_one_element, is_declared_one_element


def _is_reduced(op: OpView) -> bool:
    return op.attr("reduction") not in ("none", 2) and is_declared_one_element(op)


@rewrite(when=_is_reduced, by_form=True, keeps_gradient=True)
def reduced_loss_as_one_element(b: Builder) -> Value:
    return as_one_element(b)


@rewrite(when=is_declared_one_element, by_form=True)
def metrics_as_one_element(b: Builder) -> dict[str, Value]:
    scores = {slot: tensor(b.op.output(slot).dtype) for slot in b.op.output_slots if b.op.output(slot).shape == (1,)}
    b.again(like=scores)
    assert b.repeated
    return {slot: b.reshape(b.repeated.output(slot), [1]) for slot in scores if b.op.is_used(slot)}


def _softplus(b: Builder, x: Value) -> Value:
    return b.scale(b.logsigmoid(b.scale(x, -1.0)), -1.0)


def _one_for_each(x: Value) -> Value:
    """The type of a loss over the last axis."""
    return tensor(x.dtype, *x.shape[:-1], 1)


@stand_in("cross_entropy cross_entropy2")
def cross_entropy_without_softmax(
    b: Builder, x: Value, label: Value, *, ignore_index: int, soft_label: bool = False
) -> Value:
    """`cross_entropy_with_softmax` does the same with its softmax turned off."""
    column = label if label.rank == x.rank else b.unsqueeze(label, [label.rank])
    options = {"soft_label": soft_label, "use_softmax": False, "ignore_index": ignore_index}
    _, loss = b.cross_entropy_with_softmax(x, column, **options, like=(x, _one_for_each(x)))
    return loss if column is label else b.squeeze(loss, [label.rank])


@rewrite(when=lambda op: not op.attr("use_softmax"), ignoring="use_softmax numeric_stable_mode")
def cross_entropy_of_probabilities(
    b: Builder, logits: Value, label: Value, *, soft_label: bool, ignore_index: int, axis: int
) -> dict[str, Value]:
    def swapped(x: Value) -> Value:
        order = list(range(x.rank))
        order[axis], order[-1] = order[-1], order[axis]
        return x if order == sorted(order) else b.transpose(x, order)

    x = swapped(logits)
    options = {"soft_label": soft_label, "ignore_index": ignore_index}
    loss = b.desc("cross_entropy", X=x, Label=swapped(label), **options, like=_one_for_each(x))
    return {"Softmax": logits, "Loss": swapped(loss)}


def _with_weighted_term(b: Builder, argument: Value) -> Value:
    """The unweighted loss holds the term -log(sigmoid(argument)) once. This makes it `pos_weight` times."""
    label = b.op.input("label")
    counts = b.cast(b.not_equal(b.cast(label, "int32"), b.op.attr("ignore_index")), label.dtype)
    if b.op.attr("normalize"):
        counts = b.divide(counts, b.maximum(b.sum(counts, keepdim=True), 1))
    extra = b.multiply(b.scale(b.op.input("pos_weight"), -1.0, bias=1.0), b.logsigmoid(argument))
    return b.add(b.again(pos_weight=None), b.multiply(extra, counts))


@rewrite(when=lambda op: op.has("pos_weight"))
def sigmoid_loss_weighted_by_magnitude(b: Builder, x: Value) -> Value:
    return _with_weighted_term(b, b.abs(x))


@rewrite(when=lambda op: op.has("pos_weight"))
def sigmoid_loss_weighted_by_logit(b: Builder, x: Value) -> Value:
    return _with_weighted_term(b, x)


@rewrite(when=lambda op: op.attr("log_target"))
def kldiv_with_plain_target(b: Builder, target: Value) -> Value:
    return b.again(target=b.exp(target), log_target=False)


@stand_in("identity_loss")
def identity_loss_as_reduction(b: Builder, x: Value, *, reduction: int) -> Value:
    """It is a sum, a mean or its input."""
    return x if reduction == 2 else b.mean(x) if reduction == 1 else b.sum(x)


@stand_in("smooth_l1_loss")
def smooth_l1_by_arithmetic(
    b: Builder, x: Value, y: Value, inside_weight: Value | None, outside_weight: Value | None, *, sigma: float
) -> tuple[Value, Value]:
    """The loss is quadratic up to 1 / sigma², and linear beyond."""
    is_weighted = inside_weight and outside_weight
    difference = b.multiply(b.subtract(x, y), inside_weight) if is_weighted else b.subtract(x, y)
    distance = b.abs(difference)
    near = b.minimum(distance, sigma**-2)
    losses = b.add(b.scale(b.square(near), sigma**2 / 2), b.subtract(distance, near))
    return row_sums(b, as_rows(b, b.multiply(losses, outside_weight) if is_weighted else losses)), difference


@stand_in("modified_huber_loss")
def modified_huber_by_arithmetic(b: Builder, x: Value, y: Value) -> tuple[Value, Value]:
    """The loss is a squared hinge that turns linear below a margin of -1."""
    margin = b.multiply(x, b.scale(y, 2.0, bias=-1.0))
    hinge = b.relu(b.scale(margin, -1.0, bias=1.0))
    return b.where(b.less_than(margin, -1), b.scale(margin, -4.0), b.square(hinge)), margin


@stand_in("rank_loss")
def rank_loss_by_arithmetic(b: Builder, label: Value, left: Value, right: Value) -> Value:
    """It is the logistic loss of the difference between two scores."""
    lead = b.subtract(left, right)
    return b.subtract(_softplus(b, lead), b.multiply(label, lead))


@stand_in("margin_rank_loss")
def margin_rank_loss_by_arithmetic(
    b: Builder, x1: Value, x2: Value, label: Value, *, margin: float
) -> tuple[Value, Value]:
    """It is a hinge on the difference between two scores."""
    loss = b.relu(b.scale(b.multiply(label, b.subtract(x1, x2)), -1.0, bias=margin))
    return loss, b.sign(loss)


@stand_in("bpr_loss")
def bpr_loss_by_arithmetic(b: Builder, x: Value, label: Value) -> Value:
    """It is the mean logistic loss of the labelled class against each other one."""
    is_labelled = b.cast(b.one_hot(b.squeeze(label, [x.rank - 1]), b.dim(x, -1)), x.dtype)
    others = b.scale(is_labelled, -1.0, bias=1.0)

    def total(values: Value) -> Value:
        return b.sum(values, [x.rank - 1], keepdim=True)

    losses = _softplus(b, b.subtract(x, total(b.multiply(x, is_labelled))))
    return b.divide(total(b.multiply(losses, others)), total(others))


@stand_in("sigmoid_focal_loss")
def focal_loss_by_arithmetic(b: Builder, x: Value, label: Value, fg_num: Value, *, gamma: float, alpha: float) -> Value:
    """It is a logistic loss for each class, damped where the prediction is already good."""
    classes = b.cumsum(b.full_like(x, 1), 1)
    label = b.cast(label, x.dtype)

    def damped(logits: Value, share: float) -> Value:
        return b.scale(b.multiply(b.pow(b.sigmoid(logits), y=gamma), _softplus(b, logits)), share)

    as_negative = b.multiply(damped(x, 1 - alpha), b.cast(b.not_equal(label, -1), x.dtype))
    losses = b.where(b.equal(classes, label), damped(b.scale(x, -1.0), alpha), as_negative)
    return b.divide(losses, b.maximum(b.cast(fg_num, x.dtype), 1))


@stand_in("teacher_student_sigmoid_loss", ignoring="soft_max_up_bound soft_max_lower_bound")
def teacher_student_loss_by_arithmetic(b: Builder, x: Value, label: Value) -> Value:
    """It is the logistic loss of a click, plus that of a teacher's score where the label holds one."""
    base = _softplus(b, x)
    click_only = b.subtract(base, b.multiply(x, b.cast(b.greater_equal(label, -1), x.dtype)))
    return b.where(b.less_than(label, 0), click_only, b.subtract(b.scale(base, 2.0), b.multiply(x, label)))


@stand_in("squared_l2_distance")
def squared_distance_by_arithmetic(b: Builder, x: Value, y: Value) -> tuple[Value, Value]:
    """It sums the squared differences of each row."""
    difference = b.subtract(as_rows(b, x), as_rows(b, y))
    return row_sums(b, b.square(difference)), difference


@stand_in(
    "center_loss", when=lambda op: not op.attr("need_update"), ignoring="CenterUpdateRate cluster_num need_update"
)
def center_loss_by_arithmetic(b: Builder, x: Value, label: Value, centers: Value) -> dict[str, Value]:
    """It is half the squared distance of each row from the centre of its class."""
    distances, difference = squared_distance_by_arithmetic(b, x, b.gather(centers, b.reshape(label, [-1]), 0))
    return {"Loss": b.scale(distances, 0.5), "SampleCenterDiff": difference}


@stand_in("mean_iou")
def mean_iou_by_counting(b: Builder, predictions: Value, labels: Value, *, num_classes: int) -> tuple[Value, ...]:
    """One-hot rows count the hits and misses of each class."""
    predicted, labelled = (b.cast(b.one_hot(b.reshape(x, [-1]), num_classes), "int64") for x in (predictions, labels))
    mentions = b.add(b.sum(predicted, [0]), b.sum(labelled, [0]))
    correct = b.sum(b.multiply(predicted, labelled), [0])
    union = b.subtract(mentions, correct)
    overlaps = b.divide(b.cast(correct, "float32"), b.cast(b.maximum(union, 1), "float32"))
    present = b.cast(b.greater_than(union, 0), "float32")
    mean = b.divide(b.sum(overlaps, keepdim=True), b.sum(present, keepdim=True))
    return mean, b.cast(b.subtract(union, correct), "int32"), b.cast(correct, "int32")
