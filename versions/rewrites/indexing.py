"""Ops that read the elements that another tensor picks."""

from migrate.release import OLDEST
from migrate.rewriting import Blocked, Builder, Number, OpView, Value, is_integer, rewrite, stand_in
from migrate.rewriting.constants import elements_of
from migrate.rewriting.sizes import Size, dims_of, entries, positions, product, shape_of

from .nans import is_models_own
from .repeating import broadcast_together


def numbered(b: Builder, x: Value) -> Value:
    """For each element, its position in the flattened tensor."""
    sizes = dims_of(b, x)
    return b.reshape(positions(b, product(b, sizes)), sizes, like=x.copy(dtype="int64"))


def wrapped(b: Builder, index: Value, size: Size) -> Value:
    """With negative positions counted from the end."""
    if isinstance(size, Value):
        size = b.cast(size if index.rank else b.reshape(size, []), index.dtype)
    return b.remainder(index, size)


def flat_positions(b: Builder, x: Value, index: Value, axis: int) -> Value:
    """Where in the flattened tensor the elements lie that an index picks along one axis."""
    sizes = [size if isinstance(size, int) else b.cast(size, "int64") for size in dims_of(b, x)]
    total = b.multiply(wrapped(b, b.cast(index, "int64"), sizes[axis]), product(b, sizes[axis % x.rank + 1 :]))
    for other in range(x.rank):
        if other != axis % x.rank and index.shape[other] != 1:
            steps = b.multiply(positions(b, b.dim(index, other)), product(b, sizes[other + 1 :]))
            total = b.add(total, b.reshape(steps, [-1 if at == other else 1 for at in range(x.rank)]))
    return total


@stand_in("take_along_axis")
def take_by_gather(b: Builder, arr: Value, indices: Value, *, axis: int) -> Value:
    """The index is turned into flat positions for `gather`."""
    places = b.reshape(flat_positions(b, arr, indices, axis), [-1])
    return b.reshape(b.gather(b.reshape(arr, [-1]), places, 0), shape_of(b, indices), like=b.op.output())


def _is_along_another_axis(op: OpView) -> bool:
    return op.dynamic("axis") not in (None, 0)


@rewrite(when=_is_along_another_axis)
def gather_by_transposing(b: Builder, x: Value, index: Value, *, axis: Number) -> Value:
    if isinstance(axis, Value) and not b.op.constant(axis):
        raise Blocked(f"its axis is computed at run time, which {b.target.title} cannot express")
    along = int((b.op.constant(axis) or [0])[0] if isinstance(axis, Value) else axis) % x.rank
    if along == 0:
        return b.gather(x, index, 0)
    swap = [{0: along, along: 0}.get(at, at) for at in range(x.rank)]
    return b.transpose(b.gather(b.transpose(x, perm=swap), index, 0), perm=swap)


@rewrite(when=lambda op: "." not in op.type and op.attr("axis") and op.target.release > OLDEST, keeps_gradient=True)
def gather_axis_as_tensor(b: Builder, *, axis: int) -> Value:
    return b.again(axis=None) if b.op.op.has("Axis") else b.again(axis=None, Axis=b.full([1], axis, "int32"))


@stand_in("masked_select")
def select_by_positions(b: Builder, x: Value, mask: Value) -> Value:
    """`where_index` finds the elements, and `gather_nd` reads them."""
    x, mask = broadcast_together(b, x, mask)
    return b.gather_nd(x, b.nonzero(mask))


@rewrite(when=lambda op: op.input("Index").rank == 1)
def gather_by_one_coordinate_row(b: Builder, x: Value, index: Value) -> Value:
    rows = b.gather_nd(x, b.unsqueeze(index, [0]))
    return b.squeeze(rows, [0]) if rows.rank > 1 else rows


@rewrite(when=lambda op: op.target.has("take_along_axis"), keeps_gradient=True)
def indices_from_the_start(b: Builder, arr: Value, indices: Value, *, axis: int) -> Value:
    return b.again(indices=wrapped(b, indices, b.dim(arr, axis)))


def _may_be_negative(op: OpView) -> bool:
    """Whether the index comes from an input, a weight or a negative constant.

    Positions that the program searches for are not negative. There may be none, which old arithmetic cannot take.
    """
    waiting, seen, is_possible = [op.input("index")], set(), False
    while waiting:
        seen.add(value := waiting.pop())
        producer = op.context.made_by.get(value)
        if elements := op.constant(value) or (producer and elements_of(producer)):
            is_possible |= min(elements) < 0
        elif producer is None:
            is_possible = True
        elif producer.type in ("where_index", "masked_select"):
            return False
        elif producer.type != "shape":
            waiting += [earlier for earlier in producer.operands if is_integer(earlier.dtype) and earlier not in seen]
    return is_possible and is_models_own(op)


@rewrite(when=_may_be_negative, keeps_gradient=True)
def rows_from_the_start(b: Builder, x: Value, index: Value, *, axis: Number = 0) -> Value:
    size = b.gather(b.shape(x), entries(b, [axis])[0], 0) if isinstance(axis, Value) else b.dim(x, int(axis))
    return b.again(index=wrapped(b, index, size))


@rewrite(when=lambda op: op.input("index").shape[-1] > 0 and _may_be_negative(op), keeps_gradient=True)
def coordinates_from_the_start(b: Builder, x: Value, index: Value) -> Value:
    return b.again(index=wrapped(b, index, b.slice(b.shape(x), [0], [index.shape[-1]], axes=[0])))


@rewrite(when=lambda op: isinstance(axis := op.dynamic("axis"), int) and axis < 0, keeps_gradient=True)
def axis_from_the_start(b: Builder, x: Value, *, axis: Number) -> Value:
    return b.again(Axis=None, axis=int(axis) + x.rank)  # type: ignore[arg-type]
