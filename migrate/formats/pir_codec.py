"""How PIR json spells op names, types and attributes, in both directions."""

import math
from typing import Any

from migrate.graph import Value

Json = dict[str, Any]

_DIALECTS = {"0": "builtin", "1": "pd_op", "2": "cf", "3": "custom_op", "4": "dist_op"}
_DIALECT_IDS = {name: number for number, name in _DIALECTS.items()}

_DTYPES = {
    "0.t_bool": "bool",
    "0.t_i8": "int8",
    "0.t_ui8": "uint8",
    "0.t_i16": "int16",
    "0.t_i32": "int32",
    "0.t_i64": "int64",
    "0.t_f16": "float16",
    "0.t_bf16": "bfloat16",
    "0.t_f32": "float32",
    "0.t_f64": "float64",
    "0.t_c64": "complex64",
    "0.t_c128": "complex128",
    "0.t_f8e4m3fn": "float8_e4m3fn",
    "0.t_f8e5m2": "float8_e5m2",
}
_DTYPE_TAGS = {dtype: tag for tag, dtype in _DTYPES.items()}
_VALUE_KINDS = {"0.t_dtensor": "tensor", "1.t_dense_tensor_array": "array", "1.t_selected_rows": "selected_rows"}
_VALUE_TAGS = {kind: tag for tag, kind in _VALUE_KINDS.items()}

_KINDS = {f"0.a_{kind}": kind for kind in ("bool", "i32", "i64", "f32", "f64", "str")}
_KINDS |= {"1.a_intarray": "int_array", "1.a_dtype": "dtype", "1.a_place": "place"}
_KIND_TAGS = {kind: tag for tag, kind in _KINDS.items()}
_NO_DTYPE = "Undefined(ALL_DTYPE)"


def decode_name(tag: str) -> str:
    dialect, _, name = tag.partition(".")
    return f"{_DIALECTS.get(dialect, dialect)}.{name}"


def encode_name(op_type: str) -> str:
    dialect, _, name = op_type.partition(".")
    return f"{_DIALECT_IDS.get(dialect, dialect)}.{name}"


def decode_type(name: str, encoded: Json) -> Value:
    kind = _VALUE_KINDS.get(encoded["#"], "other")
    if kind == "other":
        return Value(name, kind=kind, stored=encoded)
    element, dims = encoded["D"][:2]
    return Value(name, _DTYPES.get(element["#"], element["#"]), tuple(map(int, dims)), kind, stored=encoded)


def encode_type(value: Value) -> Json:
    if isinstance(value.stored, dict):
        return value.stored
    fields = [{"#": _DTYPE_TAGS[value.dtype]}, [-1] if value.dims is None else value.dims, "NCHW"]
    return {"#": _VALUE_TAGS[value.kind], "D": fields if value.kind == "array" else [*fields, [], 0]}


def decode_attribute(encoded: Json) -> tuple[str, Any]:
    """The kind and the value. Kinds that no rule reads stay encoded, as kind `opaque`."""
    tag = encoded["#"]
    if tag == "0.a_array":
        items = [decode_attribute(item) for item in encoded["D"]]
        kinds = {kind for kind, _ in items}
        if len(kinds) <= 1 and "opaque" not in kinds:
            return "".join(kinds) + "[]", [content for _, content in items]
    elif kind := _KINDS.get(tag):
        content = float(encoded["VD"]) if "VD" in encoded else encoded["D"]
        return kind, None if kind == "dtype" and content == _NO_DTYPE else content
    return "opaque", encoded


def encode_attribute(kind: str, content: Any) -> Json:
    if kind == "opaque":
        return content
    if kind.endswith("[]"):
        return {"#": "0.a_array", "D": [encode_attribute(kind[:-2], item) for item in content]}
    if isinstance(content, float) and not math.isfinite(content):
        # Paddle writes "NaN" but reads only "NAN".
        return {"#": _KIND_TAGS[kind], "VD": str(content).upper()}
    return {"#": _KIND_TAGS[kind], "D": _NO_DTYPE if content is None else content}
