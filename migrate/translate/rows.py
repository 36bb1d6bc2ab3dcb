"""Translates a regular op by its row, in either direction."""

from typing import Any

from migrate.catalog.defaults import ANY_PLACE, CPU_PLACE, pir_defaults
from migrate.catalog.mapping import Row
from migrate.catalog.signatures import Signature, nearest_signature
from migrate.errors import Blocked
from migrate.graph import DTYPE_CODES, DTYPE_NAMES, Op, Value, Vector
from migrate.rewriting.builder import Builder
from migrate.rewriting.view import OpView

_INT32_MAX = 2**31 - 1


def to_pir(view: OpView, row: Row) -> list[Op]:
    old = view.op
    known = nearest_signature(row.op, view.release) or Signature()
    op = Op(row.op, origin=old.origin or old, release=view.release)
    for name, slot in row.inputs.items():
        values = view.inputs(slot)
        op.inputs[name] = Vector(values) if values and "list" in known.inputs.get(name, "") else values
    for name, attr in row.attrs.items():
        held = view.dynamic(attr) if name in known.inputs else view.attr(attr)
        if isinstance(held, Value):
            op.inputs[name] = [held]
        elif isinstance(held, list) and held and isinstance(held[0], Value):
            op.inputs[name] = Vector(held)
        elif known.attrs.get(name) == "dtype":
            op.attrs[name] = DTYPE_NAMES.get(held)
        elif held is not None:
            op.attrs[name] = held
        elif name in pir_defaults(row.op):
            op.attrs[name] = pir_defaults(row.op)[name]
    if "dtype" in known.attrs and "dtype" not in row.attrs:
        op.attrs["dtype"] = view.output().dtype
    if "place" in known.attrs:
        op.attrs["place"] = CPU_PLACE if old.attrs.get("force_cpu") else ANY_PLACE
    for name, slot in row.outputs.items():
        values = old.outputs.get(slot, [])
        op.outputs[name] = Vector(values) if values and "list" in known.outputs.get(name, "") else values
    _refuse_leftovers(view, set(row.outputs.values()))
    return [op]


def to_desc(view: OpView, row: Row) -> list[Op]:
    old, b = view.op, Builder(view)
    known = nearest_signature(row.desc, view.release) or Signature()
    op = Op(row.desc, origin=old.origin or old, release=view.release)
    for name, slot in row.inputs.items():
        if name in old.attrs:
            op.inputs[slot] = [_as_tensor(b, view.attr(name))]
        elif values := view.inputs(name):
            op.inputs[slot] = list(values)
    for name, attr in row.attrs.items():
        if old.has(name):
            _hold_tensor(b, op, known, attr, row.tensors.get(name, []), view.inputs(name))
        elif view.signature.attrs.get(name) == "dtype":
            op.attrs[attr] = DTYPE_CODES.get(view.attr(name), -1)
        elif name in old.attrs:
            op.attrs[attr] = _narrowed(view.attr(name), known.attrs.get(attr, ""))
    if "dtype" not in row.attrs:
        view.attr("dtype")  # the result's type says the same
    if "force_cpu" in known.attrs:
        op.attrs["force_cpu"] = old.attrs.get("place") == CPU_PLACE
    op.outputs = {slot: list(old.outputs[name]) for name, slot in row.outputs.items() if old.outputs.get(name)}
    _refuse_leftovers(view, set(row.outputs))
    view.context.used.update(value for new in (*b.ops, op) for value in new.operands)
    return [*b.ops, op]


def _as_tensor(b: Builder, constant: float | list[int]) -> Value:
    """For a constant PIR operand that a ProgramDesc takes only as a tensor."""
    if isinstance(constant, list):
        return b.constant(constant, "int64")
    source = b.op.op.origin or b.op.op
    dtypes = [value.dtype for value in source.operands if b.op.constant(value) == [constant]]
    if b.op.type == "pd_op.arange":
        dtypes = [b.op.output().dtype]
    return b.full([1], constant, dtypes[0] if dtypes else "int32" if isinstance(constant, int) else "float32")


def _hold_tensor(b: Builder, op: Op, known: Signature, attr: str, slots: list[str], values: list[Value]) -> None:
    """Puts a run-time operand where the ProgramDesc op looks for it: in a slot, or in an attribute that names it."""
    kind, is_list = known.attrs.get(attr, ""), isinstance(values, Vector)
    fitting = [slot for slot in slots if ("list" in known.inputs.get(slot, "")) == is_list]
    if not slots and attr not in known.tensor_attrs:
        raise Blocked(f"its {attr} is computed at run time, which a ProgramDesc cannot express")
    if slots and kind.startswith("i"):
        values = [_as_int32(b, value) for value in values]  # older kernels read these as int32, whatever they hold
    if slots and not fitting:
        values, fitting = _repacked(b, values, is_list), slots
    if not slots:
        op.inputs[attr], op.kinds[attr] = list(values), "var[]" if is_list else "var"
        return
    op.inputs[fitting[0]] = list(values)
    if fitting[0] == "ShapeTensor" and "list" not in known.inputs[fitting[0]]:
        op.attrs[attr] = []  # the ops that draw random numbers read the tensor only then
    elif kind.endswith("[]") and (is_list or values[0].shape[:1] != (-1,)):
        # Shape inference at load time reads the attribute, for its length.
        op.attrs[attr] = [-1] * (len(values) if "list" in known.inputs[fitting[0]] else (*values[0].shape, 1)[0])
    elif attr not in known.defaults:
        op.attrs[attr] = [] if kind.endswith("[]") else 0


def _as_int32(b: Builder, value: Value) -> Value:
    constant = b.op.constant(value)
    if constant and len(constant) == 1:
        return b.full([1], _narrowed(constant, "i32[]")[0], "int32")
    return b.cast(value, "int32")


def _repacked(b: Builder, values: list[Value], is_list: bool) -> list[Value]:
    if is_list:
        return [b.concat([b.reshape(value, [1]) if value.rank == 0 else value for value in values], 0)]
    (packed,) = values
    if packed.shape[:1] == (-1,):
        raise Blocked("one of its lists has a length that is known only at run time")
    return b.split_with_num(packed, 0, num=packed.shape[0]) if packed.rank else values


def _narrowed(held: Any, kind: str) -> Any:
    """Slice bounds say "to the end" with the largest int64."""
    if kind == "i32[]" and isinstance(held, list):
        return [max(-_INT32_MAX, min(_INT32_MAX, item)) for item in held]
    return held


def _refuse_leftovers(view: OpView, outputs: set[str]) -> None:
    old = view.op
    lost = [
        f"output {slot}"
        for slot, values in old.outputs.items()
        if slot not in outputs and any(value in view.context.used and value not in old.operands for value in values)
    ]
    if lost := view.unread() + lost:
        raise Blocked(f"it uses {', '.join(lost)}, which has no equivalent on {view.target.title}")
