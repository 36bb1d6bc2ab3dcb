"""Ops that make a tensor from attributes."""

from migrate.rewriting import Builder, OpView, Value, is_float, rewrite

_TYPED_LISTS = {
    "bool": "bool_values",
    "int32": "int32_values",
    "int64": "int64_values",
    "float16": "fp16_values",
    "float32": "fp32_values",
    "float64": "fp64_values",
}


def _has_typed_lists(op: OpView) -> bool:
    return any(name in op.op.attrs for name in _TYPED_LISTS.values())


@rewrite(when=_has_typed_lists, by_form=True, keeps_gradient=True)
def merge_typed_values(b: Builder) -> Value:
    values = next(filter(None, map(b.op.attr, _TYPED_LISTS.values())), [])
    typed = list(map(bool, values)) if b.op.dtype() == "bool" else values
    return b.again(values=typed, **dict.fromkeys(_TYPED_LISTS.values()))


@rewrite(when=lambda op: "." not in op.type and "values" in op.op.attrs, keeps_gradient=True)
def split_values_by_type(b: Builder, *, values: list[float]) -> Value:
    dtype = b.op.dtype() or "float32"
    return b.again(values=None, **{_TYPED_LISTS[dtype]: list(map(float if is_float(dtype) else int, values))})
