"""Results that had shape [1] before tensors could be 0-D.

A checkpoint names `scalar_as_one_element` for an op whose result is always a scalar. Where that depends on the op's
arguments, a rewrite with a `when` of its own returns `as_one_element(b)`.
"""

from typing import Any

from migrate.rewriting import Builder, OpView, Value, rewrite, tensor


def is_declared_one_element(op: OpView) -> bool:
    return op.output().shape == (1,)


def as_one_element(b: Builder, **changes: Any) -> Value:
    """The op again, with its 0-D result reshaped to [1]."""
    return b.reshape(b.again(like=tensor(b.op.output().dtype), **changes), [1])


@rewrite(when=is_declared_one_element, by_form=True, keeps_gradient=True)
def scalar_as_one_element(b: Builder) -> Value:
    return as_one_element(b)


def reduces_every_axis(op: OpView) -> bool:
    axes = op.attr("axis")
    return bool(op.attr("reduce_all")) or not axes or len(axes) >= op.input("x").rank


def _reduces_to_scalar(op: OpView) -> bool:
    return reduces_every_axis(op) and not (op.attr("keepdim") or op.attr("keep_dim")) and is_declared_one_element(op)


@rewrite(when=_reduces_to_scalar, by_form=True, keeps_gradient=True)
def total_as_one_element(b: Builder) -> Value:
    return as_one_element(b)


def _leaves_no_axis(op: OpView) -> bool:
    is_total = op.attr("flatten") or op.attr("asvector") or op.input("x").rank == 1
    return is_total and not (op.attr("keepdim") or op.attr("keepdims")) and is_declared_one_element(op)


@rewrite(when=_leaves_no_axis, by_form=True, keeps_gradient=True)
def reduced_vector_as_one_element(b: Builder) -> Value:
    return as_one_element(b)
