"""PIR json to a graph.

The graph has slots that hold lists, so `builtin.combine`, `split` and `slice` are read as wiring, not as ops.
Values have no names in the file. Inputs, outputs and parameters take those of their ops; the rest are numbered.
"""

import json
from collections.abc import Iterable
from typing import Any

from migrate.catalog.releases import PIR_RELEASES
from migrate.catalog.signatures import Signature, signature
from migrate.errors import ReadError
from migrate.formats import limits
from migrate.formats.integrity import check_interface
from migrate.formats.pir_codec import Json, decode_attribute, decode_name, decode_type
from migrate.graph import PIR, Block, Model, Op, Value, Vector


def read_pir(content: bytes) -> Model:
    limits.check_op_count(content.count(b'"O"'))
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ReadError(f"it is json that is damaged or cut short ({error}). Copy or download it again") from None
    header = document.get("base_code") if isinstance(document, dict) else None
    if not isinstance(header, dict) or header.get("magic") != "pir":
        raise ReadError("it is json, but not a Paddle program. Give the one that lies beside the .pdiparams")
    version = header.get("version")
    if not isinstance(version, int):
        raise ReadError(f"its PIR version is {version!r}, not a whole number. Use the file as Paddle saved it")
    if version not in PIR_RELEASES:
        raise ReadError(
            f"it has PIR version {version}, and the known ones are 1 to {max(PIR_RELEASES)}. Update migrate"
        )
    try:
        (region,) = document["program"]["regions"]
        main = _Reader(version).region(region)
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        raise ReadError(f"it does not have the structure of a PIR program ({error!r})") from None
    model = Model(PIR, main, version, release=PIR_RELEASES[version])
    check_interface(model)
    _name_values(model)
    return model


class _Reader:
    def __init__(self, version: int) -> None:
        self.release = PIR_RELEASES[version]
        self.values: dict[int, list[Value]] = {0: []}
        self.depth = 0

    def region(self, region: Json) -> Block:
        (encoded,) = region["blocks"]
        limits.check_nesting(self.depth)
        self.depth += 1
        block = Block(arguments=[value for argument in encoded["args"] for value in self.define(argument, "#")])
        for op in encoded["ops"]:
            if op["#"] == "p":
                block.ops.append(self.parameter(op))
            elif op["#"] in ("0.combine", "0.split", "0.slice"):
                self.wiring(op)
            else:
                block.ops.append(self.op(op))
        self.depth -= 1
        return block

    def define(self, result: Json, key: str = "%") -> list[Value]:
        number, encoded = result[key], result["TT"]
        values: list[Value] = []
        if encoded["#"] == "0.t_vec":
            values = Vector(decode_type(f"pir_{number}_{i}.tmp", item) for i, item in enumerate(encoded["D"]))
        elif encoded["#"] != "NULL":
            values = [decode_type(f"pir_{number}.tmp".replace("-", "arg"), encoded)]
        self.values[number] = values
        return values

    def operands(self, encoded: Json) -> list[list[Value]]:
        numbers = [operand["%"] for operand in encoded["I"]]
        try:
            return [self.values[number] for number in numbers]
        except KeyError as error:
            raise ReadError(f"{decode_name(encoded['#'])} reads value {error}, which nothing defines") from None

    def parameter(self, encoded: Json) -> Op:
        (value,) = self.define(encoded["O"])
        _, is_parameter, _, value.name = encoded["A"]
        if not isinstance(value.name, str):
            raise ReadError("a parameter has no name")
        persistable, stop_gradient, _ = encoded.get("OA", (1, 1, 0))
        value.is_parameter, value.persistable = bool(is_parameter), bool(persistable)
        value.stop_gradient = bool(stop_gradient)
        return Op("builtin.parameter", outputs={"out": [value]}, stored=encoded)

    def wiring(self, encoded: Json) -> None:
        values = [value for operand in self.operands(encoded) for value in operand]
        numbers = [result["%"] for result in encoded["O"]]
        if encoded["#"] == "0.combine":
            self.values[numbers[0]] = Vector(values)
        elif encoded["#"] == "0.split":
            self.values.update((number, [value]) for number, value in zip(numbers, values, strict=True))
        else:
            self.values[numbers[0]] = [values[_attributes(encoded["A"])["index"][1]]]

    def op(self, encoded: Json) -> Op:
        op = Op(decode_name(encoded["#"]), stored=encoded)
        known = signature(op.type, self.release) or Signature()
        op.inputs = _named(known.inputs, self.operands(encoded))
        op.blocks = [self.region(region) for region in encoded.get("regions", ())]
        op.outputs = _named(known.outputs, [self.define(result) for result in encoded["O"]])
        for name, (kind, content) in _attributes(encoded["A"]).items():
            op.kinds[name], op.attrs[name] = kind, content
        for flag in encoded.get("OA", ()):
            if flag["N"] in ("stop_gradient", "persistable") and op.type != "pd_op.fetch":
                for values, item in zip(op.outputs.values(), flag["AT"]["D"]):
                    for value in values:
                        setattr(value, flag["N"], item["D"] is True)
        return op


def _attributes(encoded: list[Json]) -> dict[str, tuple[str, Any]]:
    return {attribute["N"]: decode_attribute(attribute["AT"]) for attribute in encoded}


def _named(names: Iterable[str], values: list[list[Value]]) -> dict[str, list[Value]]:
    """Slots by the signature's names, and by position past its end."""
    return dict(zip([*names, *map(str, range(len(values)))], values))


def _name_values(model: Model) -> None:
    named = {op.results[0] for op in model.main.ops if op.type == "builtin.parameter"}
    taken = {value.name for value in named}
    for op in model.main.ops:
        if op.type in ("pd_op.data", "pd_op.feed", "pd_op.fetch"):
            values, name = op.operands or op.results, op.attrs["name"]
            if values[0] not in named and name not in taken:
                values[0].name = name
                named.add(values[0])
                taken.add(name)
    # A model that has been through a ProgramDesc and back may have outputs named like our numbered values.
    for op in model.walk():
        for value in op.results:
            while value.name in taken and value not in named:
                value.name += "_"
