"""Small tensors whose contents the program fixes, and the PIR operands that they can be folded into."""

import math
from collections import Counter
from typing import Any

from migrate.catalog.signatures import nearest_signature
from migrate.graph import PIR, Model, Op, Value, Vector, is_float

CONSTANT_OPS = ("pd_op.full", "pd_op.full_int_array", "fill_constant", "assign_value", "pd_op.assign_value")
_LONGEST = 16


def find_constants(model: Model) -> dict[Value, list[Any]]:
    """The elements of each such tensor, flat. One that any other op overwrites is no constant."""
    writes = Counter(value for op in model.walk() for value in written_by(op))
    found = {op.results[0]: elements_of(op) for op in model.walk() if op.type in CONSTANT_OPS}
    return {value: items for value, items in found.items() if items is not None and writes[value] == 1}


def is_in_place(op: Op) -> bool:
    return op.type.endswith("_") or op.type == "pd_op.array_pop"


def written_by(op: Op) -> list[Value]:
    """The results, and the operands that an in-place op overwrites."""
    known = nearest_signature(op.type) if is_in_place(op) else None
    overwritten = [value for slot in (known.inplace.values() if known else ()) for value in op.inputs.get(slot, ())]
    return op.results + overwritten


def elements_of(op: Op) -> list[Any] | None:
    """What the op writes, if that is a small constant."""
    if op.type not in CONSTANT_OPS or op.operands:
        return None
    if op.type == "pd_op.full_int_array":
        return list(op.attrs["value"])
    if op.type.endswith("assign_value"):
        items = next((held for name, held in op.attrs.items() if name.endswith("values") and held), None)
        convert = float if is_float(op.results[0].dtype) else int
        is_small = (
            items and len(items) <= _LONGEST and all(isinstance(n, int | float) and math.isfinite(n) for n in items)
        )
        return list(map(convert, items or ())) if is_small else None
    shape, value, dtype = op.attrs.get("shape", ()), op.attrs.get("value", 0.0), op.results[0].dtype
    if exact := op.attrs.get("str_value"):
        value = int(exact) if exact.lstrip("-").isdigit() else float(exact)
    if not isinstance(value, int | float) or not 0 <= math.prod(shape) <= _LONGEST:
        return None
    if not is_float(dtype) and not math.isfinite(value):
        return None
    return [float(value) if is_float(dtype) else int(value)] * math.prod(shape)


def folded(op: Op, constants: dict[Value, list[Any]]) -> Op:
    """A PIR op with its constant `ints` and `number` operands held as attributes, as the builder makes them."""
    known = nearest_signature(op.type) if op.dialect == PIR else None
    result = op
    for slot, flags in known.inputs.items() if known else ():
        values = op.inputs.get(slot)
        if flags in ("ints", "number") and (values or isinstance(values, Vector)):
            if not all(value in constants for value in values):
                continue
            items = [item for value in values for item in constants[value]]
            if flags == "ints" or len(items) == 1:
                result = op.copy() if result is op else result
                result.attrs[slot] = list(map(int, items)) if flags == "ints" else items[0]
                del result.inputs[slot]
    return result
