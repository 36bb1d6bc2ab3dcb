"""Reductions and scans whose meaning changed, or that some targets lack."""

import math

from migrate.graph import DTYPE_CODES
from migrate.rewriting import Builder, Number, OpView, Value, is_float, rewrite, stand_in, tensor

from .nans import only_nans
from .scalars import reduces_every_axis

_HIGHEST_RANK_ON_1_8 = 4


def _axes(x: Value, axis: list[int], reduce_all: bool = False) -> list[int]:
    return list(range(x.rank)) if reduce_all or not axis else sorted(each % max(x.rank, 1) for each in axis)


def _as_rows(b: Builder, x: Value, axes: list[int]) -> Value:
    """A matrix with one row for each result of reducing these axes."""
    kept = [axis for axis in range(x.rank) if axis not in axes]
    if not kept:
        return b.reshape(x, [1, -1])
    return b.flatten(b.flatten(b.transpose(x, kept + axes), len(kept), x.rank - 1), 0, len(kept) - 1)


def _from_rows(b: Builder, results: Value, x: Value, axes: list[int], keepdim: bool) -> Value:
    sizes = [1 if axis in axes else b.dim(x, axis) for axis in range(x.rank) if keepdim or axis not in axes]
    return b.reshape(results, sizes)


@rewrite(when=lambda op: op.input("x").dtype == "int32" and op.dtype() is None, keeps_gradient=True)
def sum_in_int32(b: Builder) -> Value:
    int32 = DTYPE_CODES["int32"]
    return b.again(in_dtype=int32, out_dtype=int32)


@rewrite(when=lambda op: op.input("x").dtype == "bool" or (op.input("x").dtype == "int32" and op.dtype() is None))
def widen_before_sum(b: Builder, x: Value) -> Value:
    return b.again(x=b.cast(x, b.op.dtype() or "int64"), in_dtype=-1, out_dtype=-1)


def _leaves_total_unsaid(op: OpView) -> bool:
    return op.attr("axis") is not None and reduces_every_axis(op) and not (op.attr("reduce_all") and op.attr("axis"))


@rewrite(when=_leaves_total_unsaid, keeps_gradient=True)
def say_reduce_all(b: Builder) -> Value:
    return b.again(reduce_all=True, axis=list(range(b.op.input("x").rank)) or [0])


@rewrite(when=lambda op: op.attr("reduce_all") and len(op.attr("axis")) < op.input("x").rank, keeps_gradient=True)
def extreme_over_listed_axes(b: Builder, x: Value) -> Value:
    return b.again(axis=list(range(x.rank)))


@rewrite(when=lambda op: op.input("x").rank > _HIGHEST_RANK_ON_1_8 and not reduces_every_axis(op))
def reduce_as_matrix(b: Builder, x: Value, *, dim: list[int], keep_dim: bool) -> Value:
    axes = _axes(x, dim)
    results = b.again(x=_as_rows(b, x, axes), dim=[1], keep_dim=False, like=tensor(b.op.output().dtype, -1))
    return _from_rows(b, results, x, axes, keep_dim)


@rewrite(when=lambda op: op.input("x").dtype != "bool")
def reduce_truth_values(b: Builder, x: Value) -> Value:
    return b.again(x=b.cast(x, "bool"))


@rewrite(when=lambda op: op.attr("flatten") or (op.input("x").rank <= 1 and not op.attr("keepdims")))
def position_in_vector(b: Builder, x: Value, *, keepdims: bool) -> Value:
    found = b.again(x=b.reshape(x, [-1]), axis=0, flatten=False, keepdims=True, like=tensor(b.op.output().dtype, 1))
    return b.reshape(found, [1] * x.rank) if keepdims and x.rank > 1 else found


@rewrite(when=lambda op: op.attr("flatten"))
def flatten_before_scan(b: Builder, x: Value) -> Value:
    return b.again(x=b.reshape(x, [-1]), axis=0, flatten=False)


@rewrite(when=lambda op: op.attr("exclusive") and not op.attr("reverse"))
def cumsum_from_other_end(b: Builder, x: Value, axis: Number, *, flatten: bool) -> Value:
    if flatten:
        x, axis = b.reshape(x, [-1]), 0
    if isinstance(axis, Value):
        return b.subtract(b.again(exclusive=False), x)
    axes = [int(axis)]
    return b.flip(b.again(x=b.flip(x, axes), axis=int(axis), flatten=False, reverse=True), axes)


@rewrite(when=lambda op: op.attr("exclusive") or op.attr("reverse"))
def cumprod_by_shifting(b: Builder, x: Value, *, dim: int, exclusive: bool, reverse: bool) -> Value:
    axis = dim % x.rank
    rows = b.flip(x, [axis]) if reverse else x
    if exclusive:
        ones = b.full_like(b.slice(rows, [0], [1], axes=[axis]), 1)
        rows = b.slice(b.concat([ones, rows], axis), [0], [-1], axes=[axis])
    products = b.again(x=rows, exclusive=False, reverse=False)
    return b.flip(products, [axis]) if reverse else products


def _is_new_norm(op: OpView) -> bool:
    return op.attr("asvector") or op.input("x").rank <= 1 or not 0 < op.attr("porder") < math.inf


@rewrite(when=_is_new_norm, ignoring="epsilon")
def p_norm_by_formula(b: Builder, x: Value, *, porder: float, axis: int, keepdim: bool, asvector: bool) -> Value:
    sizes, axes = b.abs(x), _axes(x, [axis], asvector)
    if math.isinf(porder):
        return (b.max if porder > 0 else b.min)(sizes, axes, keepdim=keepdim)
    if porder == 0:
        return b.sum(b.sign(sizes), axes, keepdim=keepdim)
    return b.pow(b.sum(b.pow(sizes, porder), axes, keepdim=keepdim), 1 / porder)


@stand_in("reduce_amax reduce_amin")
def amax_as_max(b: Builder, x: Value, *, axis: list[int], keepdim: bool, reduce_all: bool = False) -> Value:
    """It differs from max or min only in its gradient."""
    axes = _axes(x, axis, reduce_all)
    extreme = (b.max if "max" in b.op.type else b.min)(x, axes, keepdim=keepdim)
    return b.add(extreme, b.sum(only_nans(b, x), axes, keepdim=keepdim)) if is_float(x.dtype) else extreme


@stand_in("logsumexp")
def logsumexp_by_formula(b: Builder, x: Value, *, axis: list[int], keepdim: bool, reduce_all: bool) -> Value:
    """It is the logarithm of a sum of exponentials, taken relative to the largest."""
    axes = _axes(x, axis, reduce_all)
    total = b.sum(b.exp(b.subtract(x, b.max(x, axes, keepdim=True))), axes, keepdim=keepdim)
    return b.add(b.log(total), b.max(x, axes, keepdim=keepdim))


@stand_in("nansum")
def nansum_as_sum(b: Builder, x: Value, *, axis: list[int], keepdim: bool) -> Value:
    """It is a sum in which NaN counts as 0."""
    return b.sum(b.where(b.less_equal(x, x), x, 0), axis, dtype=b.op.dtype(), keepdim=keepdim)


@stand_in("var std variance", ignoring="unbiased")
def variance_by_formula(b: Builder, x: Value, *, axis: list[int], keepdim: bool, correction: float = 0.0) -> Value:
    """It is made from the squared distances to the mean."""
    squares = b.sum(b.square(b.subtract(x, b.mean(x, axis, keepdim=True))), axis, keepdim=keepdim)
    count = b.sum(b.full_like(x, 1), axis, keepdim=keepdim)
    variance = b.divide(squares, b.relu(b.scale(count, 1.0, -correction)))
    return b.sqrt(variance) if b.op.type.endswith("std") else variance


@stand_in("median", when=lambda op: not op.is_used("medians"))
def median_by_sorting(b: Builder, x: Value, *, axis: list[int], keepdim: bool, mode: str) -> Value:
    """It is the middle of the sorted elements."""
    axes = _axes(x, axis)
    rows = _as_rows(b, x, axes)
    ordered, _ = b.argsort(rows, axis=1)
    size = b.slice(b.shape(rows), [1], [2], axes=[0])
    lower, upper = b.divide(b.scale(size, 1.0, -1.0), 2), b.divide(size, 2)
    middle = b.index_select(ordered, b.concat([lower, upper], 0) if mode == "avg" else lower, axis=1)
    result = b.mean(b.cast(middle, b.op.output().dtype), [1])
    if is_float(x.dtype):
        result = b.add(result, b.sum(only_nans(b, rows), [1]))
    return _from_rows(b, result, x, axes, keepdim)


@stand_in("reduce_as", when=lambda op: -1 not in op.input("target").shape)
def reduce_as_sum(b: Builder, x: Value, target: Value) -> Value:
    """It sums over the axes along which the target would broadcast."""
    sizes = (1,) * (x.rank - target.rank) + target.shape
    axes = [axis for axis, size in enumerate(sizes) if size == 1]
    return b.reshape(b.sum(x, axes) if axes else x, target.shape)
