"""A graph to PIR json. Slots must already be in the order of their signature."""

import itertools
import json
from functools import lru_cache

from migrate.formats.pir_codec import Json, encode_attribute, encode_name, encode_type
from migrate.graph import Block, Model, Op, Value, Vector, is_float


def write_pir(model: Model) -> bytes:
    # `trainable` stays true: without it paddle2onnx and jit's train mode fail.
    header = {"magic": "pir", "trainable": True, "version": model.version}
    document = {"base_code": header, "program": {"regions": [_Writer().region(model.main)]}}
    return dump_json(document)


def dump_json(document: Json, sort_keys: bool = False) -> bytes:
    text = json.dumps(document, separators=(",", ":"), ensure_ascii=False, check_circular=False, sort_keys=sort_keys)
    return text.encode(errors="backslashreplace")


class _Writer:
    def __init__(self) -> None:
        self.numbers: dict[Value, int] = {}
        self.result_numbers = itertools.count(1)
        self.argument_numbers = itertools.count(-1, -1)
        self.region_numbers = itertools.count()

    def region(self, block: Block) -> Json:
        label = next(self.region_numbers)
        self.numbers.update(zip(block.arguments, self.argument_numbers))
        arguments = [{"#": self.numbers[value], "TT": encode_type(value)} for value in block.arguments]
        ops: list[Json] = []
        for op in block.ops:
            if op.type == "builtin.parameter":
                ops.append(self.parameter(op))
            else:
                self.op(op, ops)
        return {"#": f"region_{label}", "blocks": [{"#": f"block_{label}", "args": arguments, "ops": ops}]}

    def parameter(self, op: Op) -> Json:
        (value,) = op.results
        names = [0, int(value.is_parameter), 1, value.name]
        flags = [int(value.persistable), int(value.stop_gradient), int(not value.stop_gradient)]
        encoded = {"#": "p", "A": names, "DA": [], "O": None, "OA": flags, "QA": []}
        return encoded | (op.stored or {}) | {"O": self.result([value])}

    def op(self, op: Op, ops: list[Json]) -> None:
        operands = [self.operand(values, ops) for values in op.inputs.values()]
        attributes = [{"AT": encode_attribute(op.kinds[name], item), "N": name} for name, item in op.attrs.items()]
        results = [self.result(values) for values in op.outputs.values()]
        flags = op.stored.get("OA", []) if op.stored else _flags(list(op.outputs.values()), op.type == "pd_op.fetch")
        encoded = {"#": encode_name(op.type), "A": attributes, "I": operands, "O": results, "OA": flags}
        if op.blocks:
            encoded["regions"] = [self.region(block) for block in op.blocks]
        ops.append(encoded)
        for values, result in zip(op.outputs.values(), results):
            if isinstance(values, Vector):
                parts = [[value] for value in values]
                ops.append(_wiring("0.split", [{"%": result["%"]}], list(map(self.result, parts)), parts))

    def operand(self, values: list[Value], ops: list[Json]) -> Json:
        if not isinstance(values, Vector):
            return {"%": self.numbers[values[0]] if values else 0}
        packed = self.result(values)
        ops.append(_wiring("0.combine", [{"%": self.numbers[value]} for value in values], [packed], [values]))
        return {"%": packed["%"]}

    def result(self, values: list[Value]) -> Json:
        number = next(self.result_numbers)
        if isinstance(values, Vector):
            return {"%": number, "TT": {"#": "0.t_vec", "D": [encode_type(value) for value in values]}}
        if not values:
            return {"%": number, "TT": {"#": "NULL"}}
        self.numbers[values[0]] = number
        return {"%": number, "TT": encode_type(values[0])}


def _wiring(tag: str, operands: list[Json], results: list[Json], values: list[list[Value]]) -> Json:
    return {"#": tag, "A": [], "I": operands, "O": results, "OA": _flags(values)}


def _flags(results: list[list[Value]], persistable: bool = False) -> list[Json]:
    if not results:
        return []
    stops = [all(value.stop_gradient or not is_float(value.dtype) for value in values) for values in results]
    return _encoded_flags(tuple(stops), persistable)


@lru_cache(maxsize=256)
def _encoded_flags(stops: tuple[bool, ...], persistable: bool) -> list[Json]:
    flags = {"persistable": (True,), "stop_gradient": stops} if persistable else {"stop_gradient": stops}
    return [{"AT": encode_attribute("bool[]", items), "N": name} for name, items in flags.items()]
