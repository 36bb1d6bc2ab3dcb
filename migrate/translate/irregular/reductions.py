"""Reductions over every axis, which each dialect says in its own way."""

from migrate.rewriting import Builder, Value, translation

_KINDS = ("sum", "mean", "max", "min", "amax", "amin", "prod", "all", "any")


@translation(" ".join(f"reduce_{kind}" for kind in _KINDS), when=lambda op: op.attr("reduce_all"))
def reduce_every_axis(b: Builder) -> Value:
    """PIR says `reduce_all` with an empty list of axes."""
    return b.again(reduce_all=False, dim=[])


@translation(" ".join(f"pd_op.{kind}" for kind in _KINDS), when=lambda op: op.attr("axis") == [] and op.input("x").rank)
def list_every_axis(b: Builder, x: Value) -> Value:
    """To some readers of a ProgramDesc an empty list means no axis, so all of them are listed."""
    return b.again(axis=list(range(x.rank)))
