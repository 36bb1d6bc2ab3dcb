"""Reductions."""

from migrate.rewriting import Builder, Value, translation


@translation("reduce_sum reduce_mean reduce_max reduce_min", when=lambda op: op.attr("reduce_all"))
def reduce_every_axis(b: Builder) -> Value:
    """PIR says `reduce_all` with an empty list of axes."""
    return b.again(reduce_all=False, dim=[])
