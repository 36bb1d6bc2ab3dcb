"""The types of the results of the ops that rewrites use most. For any other, a rewrite passes `like=`."""

import math
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any

from migrate.graph import Shape, Value, is_float

RULES: dict[str, Callable[..., Value | list[Any] | tuple[Any, ...]]] = {}
"""By PIR op. Each takes the op's operands and attributes by name."""


def tensor(dtype: str, *dims: int) -> Value:
    """A type, for `like=`."""
    return Value("", dtype, dims)


def _rule(names: str) -> Callable[[Callable[..., Any]], None]:
    return lambda function: RULES.update((f"pd_op.{name}", function) for name in names.split())


def _static(items: Any) -> list[int]:
    """A list of integers, with -1 for those known only at run time."""
    if isinstance(items, Value):
        return [-1] * (items.shape[0] if items.rank else 1)
    return [-1 if isinstance(item, Value) else item for item in items]


def _product(dims: Sequence[int]) -> int:
    return -1 if -1 in dims else math.prod(dims)


def _with(x: Value, axis: int, *dims: int) -> Value:
    axis %= x.rank
    return tensor(x.dtype, *x.shape[:axis], *dims, *x.shape[axis + 1 :])


def broadcast(*shapes: Shape) -> Shape:
    columns = zip_longest(*map(reversed, shapes), fillvalue=1)
    return tuple(reversed([next((n for n in sizes if n not in (1, -1)), min(sizes)) for sizes in columns]))


@_rule("""abs acos asin assign atan bitwise_not ceil clip cos cosh cumprod elu erf exp expm1 flip floor gelu hardsigmoid
    hardswish hardtanh increment index_put leaky_relu log log1p log2 log_softmax logical_not logsigmoid pow reciprocal
    relu relu6 roll round rsqrt scale scatter scatter_nd_add sigmoid sign silu sin sinh softmax softplus softsign sqrt
    square swish tan tanh tril triu""")
def _same(x: Value, **_: Any) -> Value:
    return x


@_rule("trunc")
def _same_as_input(input: Value, **_: Any) -> Value:
    return input


@_rule("cumsum")
def _cumsum(x: Value, flatten: bool, **_: Any) -> Value:
    return tensor(x.dtype, _product(x.shape)) if flatten else x


@_rule("""add subtract multiply divide floor_divide remainder maximum minimum fmax fmin elementwise_pow atan2
    bitwise_and bitwise_or bitwise_xor logical_and logical_or logical_xor where""")
def _broadcast(x: Value, y: Value, **_: Any) -> Value:
    return Value("", x.dtype, broadcast(x.shape, y.shape), lod_level=x.lod_level)


@_rule("equal not_equal less_than less_equal greater_than greater_equal")
def _comparison(x: Value, y: Value) -> Value:
    return tensor("bool", *broadcast(x.shape, y.shape))


@_rule("isnan isinf isfinite")
def _predicate(x: Value) -> Value:
    return tensor("bool", *x.shape)


@_rule("cast full_like")
def _cast(x: Value, dtype: str | None, **_: Any) -> Value:
    return x.copy(dtype=dtype or x.dtype)


@_rule("add_n")
def _add_n(inputs: list[Value]) -> Value:
    return inputs[0]


@_rule("full full_with_tensor assign_value")
def _filled(shape: Any, dtype: str, **_: Any) -> Value:
    return tensor(dtype, *_static(shape))


@_rule("arange")
def _arange(start: Any, end: Any, step: Any, dtype: str, **_: Any) -> Value:
    is_static = not any(isinstance(bound, Value) for bound in (start, end, step))
    return tensor(dtype, max(0, math.ceil((end - start) / step)) if is_static else -1)


@_rule("shape")
def _shape(input: Value) -> Value:
    return tensor("int32", input.rank)


@_rule("numel")
def _numel(x: Value) -> Value:
    return tensor("int64")


def _reduced(x: Value, axis: Sequence[int], keepdim: bool) -> Shape:
    axes = {a % x.rank for a in axis} if axis and x.rank else set(range(x.rank))
    return tuple(1 if a in axes else n for a, n in enumerate(x.shape) if keepdim or a not in axes)


@_rule("mean max min prod all any logsumexp")
def _reduction(x: Value, axis: Sequence[int], keepdim: bool, **_: Any) -> Value:
    return tensor(x.dtype, *_reduced(x, axis, keepdim))


@_rule("sum")
def _sum(x: Value, axis: Sequence[int], keepdim: bool, dtype: str | None) -> Value:
    widened = x.dtype if is_float(x.dtype) or "complex" in x.dtype else "int64"
    return tensor(dtype or widened, *_reduced(x, axis, keepdim))


@_rule("argmax argmin")
def _arg_reduction(x: Value, axis: int, keepdims: bool, flatten: bool, dtype: str, **_: Any) -> Value:
    return tensor(dtype, *_reduced(x, [] if flatten else [axis], keepdims))


@_rule("argsort")
def _argsort(x: Value, **_: Any) -> tuple[Value, Value]:
    return x, x.copy(dtype="int64")


@_rule("topk")
def _topk(x: Value, k: Any, axis: int, **_: Any) -> tuple[Value, Value]:
    values = _with(x, axis, *_static([k]))
    return values, values.copy(dtype="int64")


@_rule("reshape")
def _reshape(x: Value, shape: Any) -> Value:
    dims = [x.shape[axis] if n == 0 and axis < x.rank else n for axis, n in enumerate(_static(shape))]
    if dims.count(-1) == 1 and -1 not in x.shape and all(dims):
        dims[dims.index(-1)] = math.prod(x.shape) // -math.prod(dims)
    return tensor(x.dtype, *dims)


@_rule("flatten")
def _flatten(x: Value, start_axis: int, stop_axis: int) -> Value:
    start, stop = start_axis % max(x.rank, 1), stop_axis % max(x.rank, 1) + 1
    return tensor(x.dtype, *x.shape[:start], _product(x.shape[start:stop]), *x.shape[stop:])


@_rule("squeeze")
def _squeeze(x: Value, axis: Sequence[int]) -> Value:
    return tensor(x.dtype, *_reduced(x, axis, keepdim=False))


@_rule("unsqueeze")
def _unsqueeze(x: Value, axis: Sequence[int]) -> Value:
    dims = list(x.shape)
    for position in axis:
        dims.insert(position % (len(dims) + 1), 1)
    return tensor(x.dtype, *dims)


@_rule("transpose")
def _transpose(x: Value, perm: Sequence[int]) -> Value:
    return tensor(x.dtype, *(x.shape[axis] for axis in perm))


@_rule("concat")
def _concat(x: list[Value], axis: int) -> Value:
    sizes = [value.shape[axis] for value in x]
    common = tensor(x[0].dtype, *map(max, zip(*(value.shape for value in x))))
    return _with(common, axis, -1 if -1 in sizes else sum(sizes))


@_rule("stack")
def _stack(x: list[Value], axis: int) -> Value:
    axis %= x[0].rank + 1
    return tensor(x[0].dtype, *x[0].shape[:axis], len(x), *x[0].shape[axis:])


@_rule("split")
def _split(x: Value, sections: Any, axis: int) -> list[Value]:
    return [_with(x, axis, size) for size in _static(sections)]


@_rule("split_with_num")
def _split_with_num(x: Value, axis: int, num: int) -> list[Value]:
    return [_with(x, axis, max(-1, x.shape[axis] // num))] * num


@_rule("slice strided_slice")
def _slice(starts: Any, ends: Any, axes: Sequence[int], decrease_axis: Sequence[int] = (), **more: Any) -> Value:
    x = more.get("x") or more["input"]
    dims = list(x.shape)
    for position, axis in enumerate(axes):
        lists = starts, ends, more.get("strides", [1] * len(axes))
        bounds: list[Any] = [items if isinstance(items, Value) else items[position] for items in lists]
        is_static = dims[axis] != -1 and not any(isinstance(bound, Value) for bound in bounds)
        dims[axis] = len(range(dims[axis])[slice(*bounds)]) if is_static else -1
    return tensor(x.dtype, *(n for axis, n in enumerate(dims) if axis not in decrease_axis))


@_rule("gather index_select")
def _gather(x: Value, index: Value, axis: int) -> Value:
    return _with(x, axis, *index.shape[:1])


@_rule("gather_nd")
def _gather_nd(x: Value, index: Value) -> Value:
    return tensor(x.dtype, *index.shape[:-1], *x.shape[index.shape[-1] :])


@_rule("take_along_axis")
def _take_along_axis(arr: Value, indices: Value, **_: Any) -> Value:
    return tensor(arr.dtype, *indices.shape)


@_rule("nonzero")
def _nonzero(condition: Value) -> Value:
    return tensor("int64", -1, condition.rank)


@_rule("one_hot")
def _one_hot(x: Value, num_classes: Any) -> Value:
    return tensor("float32", *x.shape, *_static([num_classes]))


@_rule("tile")
def _tile(x: Value, repeat_times: Any) -> Value:
    pairs = zip_longest(reversed(x.shape), reversed(_static(repeat_times)), fillvalue=1)
    return tensor(x.dtype, *reversed(list(map(_product, pairs))))


@_rule("expand")
def _expand(x: Value, shape: Any) -> Value:
    pairs = zip_longest(reversed(x.shape), reversed(_static(shape)), fillvalue=1)
    return tensor(x.dtype, *reversed([old if new == -1 and old != 1 else new for old, new in pairs]))


@_rule("pad")
def _pad(x: Value, paddings: Sequence[int], **_: Any) -> Value:
    return tensor(x.dtype, *(n if n == -1 else n + sum(paddings[2 * a : 2 * a + 2]) for a, n in enumerate(x.shape)))


@_rule("matmul")
def _matmul(x: Value, y: Value, transpose_x: bool, transpose_y: bool) -> Value:
    rows = [x.shape[-1 if transpose_x else -2]] if x.rank > 1 else []
    columns = [y.shape[-2 if transpose_y else -1]] if y.rank > 1 else []
    return tensor(x.dtype, *broadcast(x.shape[:-2], y.shape[:-2]), *rows, *columns)
