"""From 2.0 on, `squeeze` leaves alone an axis whose size is not 1, so its rank can depend on the input."""

from migrate.rewriting import Builder, OpView, Value, rewrite, tensor

from .consumer_flow import reaches_caller


def _axes(op: OpView) -> list[int]:
    x, axes = op.input("x"), op.attr("axes", op.attr("axis"))
    return [axis % x.rank for axis in axes or ()] if x.rank else []


def _may_keep_an_axis(op: OpView) -> bool:
    """Any op that reads the result was built for the declared rank. The caller may count on another."""
    x, origin = op.input("x"), op.op.origin or op.op
    is_dynamic = -1 in ([x.shape[axis] for axis in _axes(op)] or x.shape)
    is_models_own = "squeeze" in origin.type and "unsq" not in origin.type
    return is_dynamic and is_models_own and any(reaches_caller(value, op) for value in origin.results)


@rewrite(when=_may_keep_an_axis)
def assume_squeezed_size(b: Builder) -> Value:
    """The op stays if the user vouches for the sizes."""
    b.concede("squeezed-size", f"Paddle keeps an axis whose size turns out not to be 1, and {b.target.title} cannot")
    return b.again()


@rewrite(when=lambda op: any(op.input("x").shape[axis] > 1 for axis in _axes(op)))
def squeeze_only_ones(b: Builder, x: Value) -> Value:
    ones = [axis for axis in _axes(b.op) if x.shape[axis] <= 1]
    return b.again(**{"axes" if "axes" in b.op.signature.attrs else "axis": ones}) if ones else x


@rewrite(when=lambda op: _axes(op) and _may_keep_an_axis(op), ignoring="axes")
def squeeze_by_reshaping(b: Builder, x: Value) -> Value:
    """The new shape is picked from the old one at run time."""
    axes = _axes(b.op)
    if len(set(axes)) == x.rank:
        return assume_squeezed_size(b)  # no size might be left to reshape to
    sizes = b.shape(x)
    stays = b.greater_than(sizes, b.constant([int(axis in axes) for axis in range(x.rank)], "int32"))
    kept = b.gather(sizes, b.reshape(b.nonzero(stays), [-1]), 0, like=tensor("int32", -1))
    return b.reshape(x, kept, like=b.op.output())
