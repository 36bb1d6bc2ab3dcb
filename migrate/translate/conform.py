"""Checks an op against the target's signature, and gives it the exact form that the signature asks for."""

from typing import Any

from migrate.catalog import attributes, data
from migrate.catalog.defaults import CPU_PLACE, pir_defaults
from migrate.catalog.releases import LATEST
from migrate.catalog.signatures import Signature, forward_type, nearest_signature, signature
from migrate.errors import Blocked
from migrate.graph import DTYPE_CODES, PIR, Op, Value, Vector
from migrate.rewriting.context import Context, Rule

_RULE = Rule("signature", "signature", "The target's definition of the op asks for it.")
_FIRST_READ_BY = {"f64[]": (2, 0), "var": (2, 4), "var[]": (2, 4), "f64": (2, 4), "scalar": (2, 5), "scalar[]": (2, 5)}
_FIRST_WITH_DTYPE = {
    **dict.fromkeys(("bfloat16", "complex64", "complex128"), (2, 0)),
    **dict.fromkeys(("float8_e4m3fn", "float8_e5m2"), (3, 0)),
}
_CONVERTERS: dict[str, Any] = {"bool": bool, "i32": int, "i64": int, "f32": float, "f64": float, "str": str}


def conform(op: Op, context: Context) -> list[Op]:
    """The op, after any constants that it needs. One that was read and already fits keeps its stored form."""
    known = signature(op.type, context.target.release)
    if context.target.release < context.writer:
        _refuse_newer_dtypes(op, context)
    new = op.copy()
    constants: list[Op] = []
    if known is None:
        forward = signature(forward_type(op.type), context.target.release) or Signature()
        if context.writer != context.target.release:
            # The runtime fills in a forward op's defaults, but a backward op has no definition to take them from.
            new.attrs = {n: held for n, held in forward.defaults.items() if n not in attributes.HINTS} | op.attrs
        _set_kinds(new, forward._replace(inputs=dict.fromkeys(op.inputs, "")), context, op.stored is not None)
    else:
        _refuse_unknown(op, known, context)
        if op.dialect == PIR:
            constants = _shape_pir(new, known, context)
        else:
            _shape_desc(new, known, context, is_thorough=op.stored is None or _is_strict(context))
        _set_kinds(new, known, context, is_reported=op.stored is not None)
    if op.stored is not None:
        if (op.attrs, op.kinds, op.inputs, op.outputs) == (new.attrs, new.kinds, new.inputs, new.outputs):
            return [op]
        for name in sorted(new.attrs.keys() ^ op.attrs.keys()):
            sign, held = ("+", new.attrs) if name in new.attrs else ("-", op.attrs)
            context.record(op, _RULE, f"{sign} {name} = {held[name]!r}")
        for part, old, slots in (("input", op.inputs, new.inputs), ("output", op.outputs, new.outputs)):
            for slot in sorted({*old, *slots}):
                if bool(old.get(slot)) != bool(slots.get(slot)):
                    context.record(op, _RULE, f"{'+' if slots.get(slot) else '-'} {part} {slot}")
    return [*constants, new]


def _is_strict(context: Context) -> bool:
    """Older releases and other readers do not fill in defaults, or skip what they do not know."""
    return context.target.release < context.writer or context.target.supported is not None


def _refuse_newer_dtypes(op: Op, context: Context) -> None:
    """An older release cannot even parse a program that declares one."""
    for value in (*op.operands, *op.results):
        if context.target.release < _FIRST_WITH_DTYPE.get(value.dtype, (0, 0)):
            raise Blocked(f"{value.name} is {value.dtype}, which {context.target.title} does not have")


def _refuse_unknown(op: Op, known: Signature, context: Context) -> None:
    accepted = {*known.inputs, *known.attrs, *known.extras}
    # What the writer itself did not define, it did not read either.
    own = nearest_signature(op.type, context.writer) or Signature()
    stray = {slot for slot in op.inputs if op.stored is not None and slot not in own.inputs and slot not in own.attrs}
    lost = attributes.unread(op, context.writer, accepted | stray)
    if op.stored is None:
        lost += [name for name in attributes.unread(op, LATEST, accepted) if name not in lost]
    if op.type.removeprefix("pd_op.").removesuffix("_") in ("all_reduce", "reduce"):
        _check_enum(op, "reduce_type")
    lost += [
        f"output {slot}"
        for slot, values in op.outputs.items()
        if slot not in known.outputs and any(value in context.used and value not in op.operands for value in values)
    ]
    if lost:
        raise Blocked(f"it uses {', '.join(lost)}, which {op.type} does not have on {context.target.title}")


def _check_enum(op: Op, name: str) -> None:
    count = len(data.versions("enums")[name])
    if not 0 <= op.attrs.get(name, 0) < count:
        raise Blocked(f"{name} is {op.attrs[name]}, but only 0 to {count - 1} are defined", id="bad-enum")


def _shape_pir(op: Op, known: Signature, context: Context) -> list[Op]:
    constants = []
    inputs: dict[str, list[Value]] = {}
    for slot, flags in known.inputs.items():
        if slot in op.attrs and slot not in known.attrs:
            constants.append(_constant(op, op.attrs.pop(slot), context))
            op.inputs[slot] = constants[-1].results
        inputs[slot] = op.inputs.get(slot, [])
        if not inputs[slot] and "optional" not in flags and not isinstance(inputs[slot], Vector):
            raise Blocked(f"{op.type} needs the input {slot} on {context.target.title}", id="missing-argument")
    op.inputs = inputs
    op.outputs = {
        slot: op.outputs.get(slot) or ([] if "optional" in flags else _unused_result(op, slot, flags, context))
        for slot, flags in known.outputs.items()
    }
    for name in known.attrs.keys() - op.attrs.keys():
        if name not in pir_defaults(op.type):
            raise Blocked(f"{op.type} needs the attribute {name} on {context.target.title}", id="missing-argument")
    held = pir_defaults(op.type) | op.attrs
    op.attrs = {name: held[name] for name in known.attrs} | {
        name: op.attrs[name] for name in op.attrs if name in op.kinds
    }
    return constants


def _constant(op: Op, held: Any, context: Context) -> Op:
    """The op that supplies a constant operand, in the form that the predictor's passes look for."""
    if isinstance(held, list):
        name, dtype, dims = "pd_op.full_int_array", "int64", (len(held),)
        attrs, kinds = {"value": list(map(int, held))}, {"value": "i64[]"}
    else:
        held = float(held) if isinstance(held, str) else held
        is_wide = any(value.dtype in ("float64", "int64") for value in op.operands[:1] + op.results[:1])
        if isinstance(held, float):
            dtype = "float64" if is_wide else "float32"
        else:
            dtype = "int32" if abs(held) < 2**31 else "int64"
        name, dims = "pd_op.full", (1,)
        attrs, kinds = {"shape": [1], "value": float(held)}, {"shape": "int_array", "value": "f64"}  # type: ignore[dict-item]
    value = context.fresh(Value("", dtype, dims))
    value.stop_gradient = True
    more, more_kinds = {"dtype": dtype, "place": CPU_PLACE}, {"dtype": "dtype", "place": "place"}
    return Op(name, {}, {"out": [value]}, attrs | more, kinds | more_kinds, origin=op.origin)


def _shape_desc(op: Op, known: Signature, context: Context, is_thorough: bool) -> None:
    own = nearest_signature(op.type, context.writer) or Signature()
    for name in [name for name in known.attrs if name not in op.attrs and not op.has(name)]:
        if name in known.defaults:
            if is_thorough or context.writer != context.target.release:  # jit.load and the passes fill in none
                op.attrs[name] = known.defaults[name]
        elif name == "in_dtype":
            op.attrs[name] = DTYPE_CODES[op.operands[0].dtype]
        elif name in own.defaults:
            op.attrs[name] = own.defaults[name]
        elif op.origin is None or op.origin.type != op.type or name not in own.attrs:
            raise Blocked(f"{op.type} needs the attribute {name} on {context.target.title}", id="missing-argument")
    for slot, flags in known.inputs.items():
        is_new = op.origin is None or op.origin.type != op.type or "optional" in own.inputs.get(slot, "optional")
        if flags == "" and not op.has(slot) and is_new:
            raise Blocked(f"{op.type} needs the input {slot} on {context.target.title}", id="missing-argument")
    for slot, flags in known.outputs.items() if is_thorough or context.writer != context.target.release else ():
        if "optional" not in flags and "list" not in flags and not op.outputs.get(slot):
            op.outputs[slot] = _unused_result(op, slot, flags, context)
    if not is_thorough:
        return
    # Even an empty slot has to be listed: Paddle 2's jit.load looks each up to build the backward pass.
    held: dict[str, list[Value]] = {slot: [] for slot in known.inputs} | op.inputs
    op.inputs = {slot: values for slot, values in held.items() if slot in known.inputs or slot in known.attrs}
    op.outputs = {slot: values for slot, values in op.outputs.items() if slot in known.outputs}


def _unused_result(op: Op, slot: str, flags: str, context: Context) -> list[Value]:
    if "list" in flags:
        return Vector()
    like = next(iter(op.operands or op.results), Value(""))
    dims = (0, *like.shape) if slot.lower() == "xshape" else (-1,)
    return [context.fresh(Value("", "uint8" if slot.lower() == "mask" else like.dtype, dims))]


def _set_kinds(op: Op, known: Signature, context: Context, is_reported: bool) -> None:
    release = context.target.release
    for name in list(op.attrs):
        old = op.kinds.get(name)
        kind = known.attrs.get(name) or old or _guess_kind(op.attrs[name])
        if release < _FIRST_READ_BY.get(kind, release):
            if name not in known.attrs:
                del op.attrs[name], op.kinds[name]
                continue
            kind = kind.replace("f64", "f32").replace("scalar", "f32")
        if kind != old and not _is_same_kind(old, kind):
            op.attrs[name], op.kinds[name] = _converted(op, name, kind), kind
            if is_reported and old:
                context.record(op, _RULE, f"{name}: {old} -> {kind}")
    for name in op.inputs:
        is_attribute = name in known.attrs and name not in known.inputs and op.has(name)
        if is_attribute and (name not in known.tensor_attrs or release < _FIRST_READ_BY["var"]):
            raise Blocked(f"its {name} is computed at run time, which {context.target.title} cannot express")
        if is_attribute and name not in op.kinds:
            op.kinds[name] = "var[]" if len(op.inputs[name]) > 1 else "var"


def _is_same_kind(old: str | None, kind: str) -> bool:
    """An empty PIR array has no element kind, some signatures name none, and opaque content is left as it is."""
    return old == "opaque" or (old is not None and "[]" in (old, kind) and old.endswith("[]") == kind.endswith("[]"))


def _converted(op: Op, name: str, kind: str) -> Any:
    held, element = op.attrs[name], kind.removesuffix("[]")
    convert = _CONVERTERS.get("i64" if kind == "int_array" else element)
    if convert is None:
        return held
    is_list = kind.endswith("[]") or kind == "int_array"
    items = held if isinstance(held, list) else [held]
    try:
        converted = [convert(item) for item in items]
        fits = element != "i32" or all(-(2**31) <= item < 2**31 for item in converted)
        is_whole = convert is not int or all(isinstance(a, str) or a == b for a, b in zip(items, converted))
        if fits and is_whole and (is_list or len(converted) == 1):
            return converted if is_list else converted[0]
    except (TypeError, ValueError, OverflowError):
        pass
    raise Blocked(f"its {name} is {held!r}, which does not fit the target's type for it ({kind})")


def _guess_kind(held: Any) -> str:
    if isinstance(held, list):
        return (_guess_kind(held[0]) if held else "i32") + "[]"
    if isinstance(held, int) and not isinstance(held, bool):
        return "i32" if -(2**31) <= held < 2**31 else "i64"
    return {bool: "bool", float: "f32"}.get(type(held), "str")
