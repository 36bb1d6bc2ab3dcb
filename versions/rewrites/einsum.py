"""`einsum`, whose equations changed, and which old targets lack."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

from migrate.rewriting import Blocked, Builder, OpView, Value, rewrite, stand_in


class _Term(NamedTuple):
    value: Value
    labels: list[str]

    def arranged(self, b: Builder, labels: Sequence[str]) -> Value:
        """With these axes in this order. Its other axes are summed, and those that it lacks have size 1."""
        value, own = self.value, [label for label in self.labels if label in labels]
        if summed := [axis for axis, label in enumerate(self.labels) if label not in own]:
            value = b.sum(value, summed, keepdim=not own)
        if not own:
            return b.reshape(value, [1] * len(labels))
        order = [own.index(label) for label in labels if label in own]
        if order != sorted(order):
            value = b.transpose(value, order)
        lacking = [axis for axis, label in enumerate(labels) if label not in own]
        return b.unsqueeze(value, lacking) if lacking else value


def _labels(subscripts: str, rank: int) -> list[str]:
    """The axes under an ellipsis are numbered from its end, which is how they broadcast."""
    before, _, after = subscripts.partition("...")
    return [*before, *map(str, range(rank - len(before) - len(after), 0, -1)), *after]


def _product(b: Builder, left: _Term, right: _Term, wanted: list[str]) -> _Term:
    """The last free axis of each operand joins the matrix product. The others broadcast as batch axes."""
    inner = [label for label in left.labels if label in right.labels and label not in wanted]
    if not inner:
        return _Term(b.multiply(left.arranged(b, wanted), right.arranged(b, wanted)), wanted)
    row = next((label for label in reversed(wanted) if label not in right.labels), "row")
    column = next((label for label in reversed(wanted) if label not in left.labels), "column")
    batch = [label for label in wanted if label not in (row, column)]
    x, y = left.arranged(b, [*batch, row, *inner]), right.arranged(b, [*batch, column, *inner])
    if len(inner) > 1:
        x, y = (b.flatten(value, len(batch) + 1, value.rank - 1) for value in (x, y))
    return _Term(b.matmul(x, y, False, True), [*batch, row, column])


def _parsed(op: OpView) -> tuple[list[_Term], list[str]]:
    """The operands, and the labels of the result. Paddle's Python API always spells the result out."""
    operands, _, result = op.attr("equation").replace(" ", "").partition("->")
    terms = [_Term(x, _labels(subscripts, x.rank)) for x, subscripts in zip(op.inputs("x"), operands.split(","))]
    unnamed = max(sum(map(str.isdigit, term.labels)) for term in terms) if "..." in result else 0
    return terms, _labels(result, len(result.replace("...", "")) + unnamed)


@rewrite(when=lambda op: "..." in op.attr("equation"), by_form=True)
def einsum_with_every_axis_named(b: Builder, *, equation: str) -> Value:
    spare = [letter for letter in ascii_lowercase if letter not in equation]

    def spelled(labels: list[str]) -> str:
        return "".join(spare[int(label)] if label.isdigit() else label for label in labels)

    terms, wanted = _parsed(b.op)
    return b.again(equation=f"{','.join(spelled(term.labels) for term in terms)}->{spelled(wanted)}")


def _broadcasts_named_axis(op: OpView) -> bool:
    axes = {(label, size == 1) for x, labels in _parsed(op)[0] for label, size in zip(labels, x.shape)}
    return any((label, not is_one) in axes for label, is_one in axes)


@stand_in("einsum")
@rewrite(when=_broadcasts_named_axis)
def einsum_as_matmul(b: Builder, *, equation: str) -> Value:
    """A contraction of two operands is a matrix product, once their axes are in order."""
    terms, wanted = _parsed(b.op)
    if len(terms) > 2 or any(len(set(term.labels)) < len(term.labels) for term in terms):
        raise Blocked(f"its equation {equation!r} is not a plain contraction, and {b.target.title} cannot run it")
    return (_product(b, terms[0], terms[1], wanted) if len(terms) == 2 else terms[0]).arranged(b, wanted)
