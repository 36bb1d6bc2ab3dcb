"""Writes the op signatures of the installed Paddle to one JSON file. regenerate.py runs it under each release."""

from __future__ import annotations

import ctypes
import importlib
import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import paddle

RELEASE = [int(part) for part in paddle.__version__.split(".")[:2]]
base = importlib.import_module("paddle.fluid" if RELEASE < [2, 6] else "paddle.base")
core = base.core

DESC_KINDS = "i32 f32 str i32[] f32[] str[] bool bool[] block i64 block[] i64[] f64[] var var[] f64 scalar scalar[]"
PIR_KINDS = {"Bool": "bool", "Int32": "i32", "Int64": "i64", "Float": "f32", "Double": "f64", "Str": "str"}
PIR_KINDS.update(DataType="dtype", Place="place", IntArray="int_array", Array="[]")
SCALAR_KINDS = {"float": "f32", "int": "i32", "int64_t": "i64", "bool": "bool"}
BOOKKEEPING = {"op_role", "op_role_var", "op_namescope", "op_callstack", "op_device", "with_quant_attr"}
GLOG_STAND_IN = "#include <iostream>\n#define VLOG(level) if (false) std::cerr\n#define LOG(level) std::cerr\n"


def flags(**named: bool) -> str:
    return " ".join(name for name, holds in named.items() if holds)


def desc_signatures() -> dict[str, Any]:
    protos = base.framework.OpProtoHolder.instance().op_proto_map
    return {name: desc_signature(proto) for name, proto in protos.items()}


def desc_signature(proto: Any) -> dict[str, Any]:
    def slots(variables: Any) -> dict[str, str]:
        return {v.name: flags(list=v.duplicable, optional=v.dispensable, side=v.intermediate) for v in variables}

    attrs = [attr for attr in proto.attrs if attr.name not in BOOKKEEPING]
    defaults = core.get_op_attrs_default_value(proto.type.encode())
    plain = (bool, int, float, str, list)
    return {
        "inputs": slots(proto.inputs),
        "outputs": slots(proto.outputs),
        "attrs": {attr.name: DESC_KINDS.split()[attr.type] for attr in attrs},
        "defaults": {a.name: defaults[a.name] for a in attrs if isinstance(defaults.get(a.name), plain)},
        "extras": dict(sorted(core.get_op_extra_attrs(proto.type).items())) if RELEASE >= [2, 4] else {},
        "tensor_attrs": [attr.name for attr in attrs if getattr(attr, "support_tensor", False)],
        "gradient": read_by_gradient(proto, defaults),
    }


def read_by_gradient(proto: Any, defaults: dict[str, Any]) -> list[str]:
    """Backward ops have no definitions, so Paddle is asked to make one."""
    program = core.ProgramDesc()
    op = program.block(0).append_op()
    op.set_type(proto.type)
    slots = [slot.name for slot in (*proto.inputs, *proto.outputs) if not slot.dispensable]
    for declared, fill in ((proto.inputs, op.set_input), (proto.outputs, op.set_output)):
        for slot in declared:
            fill(slot.name, [slot.name] * (slot.name in slots))
            program.block(0).var(slot.name.encode())
    if any(attr.type == DESC_KINDS.split().index("block") for attr in proto.attrs):
        return []
    try:
        for name, value in defaults.items():
            op._set_attr(name, value)
        twins, _ = core.get_grad_op_desc(op, set(), [])
    except Exception:  # it has no gradient, or needs attributes that have no default
        return []
    return [slot for twin in twins[:1] if "_grad" in twin.type() for slot in slots if slot in twin.input_names()]


def pir_facts() -> list[list[str]]:
    wheel = Path(paddle.__file__).parent
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "glog").mkdir()
        Path(scratch, "glog/logging.h").write_text(GLOG_STAND_IN)
        includes = [f"-I{folder}" for folder in (scratch, wheel / "include", wheel / "include/third_party")]
        sources = [Path(__file__).with_name("dump_pir.cc"), wheel / "base/libpaddle.so", wheel / "libs/libcommon.so"]
        command = ["g++", "-std=c++17", "-shared", "-fPIC", "-w", *includes, *map(str, sources)]
        subprocess.run([*command, "-o", f"{scratch}/dump.so"], check=True)
        ctypes.CDLL(f"{scratch}/dump.so").print_facts(f"{scratch}/facts".encode())
        return [line.split("\t")[:-1] for line in Path(scratch, "facts").read_text().splitlines()]


def pir_kind(declared: str, stored_as: str) -> str:
    *outer, element = re.findall(r"(\w+)Attribute", declared)
    kind = SCALAR_KINDS.get(stored_as, "f64") if element == "Scalar" else PIR_KINDS[element]
    return kind + "[]" * len(outer)


def pir_tables() -> tuple[dict[str, Any], dict[str, Any]]:
    """The signature of each PIR op, and Paddle's names for the same things in a ProgramDesc."""
    ops: dict[str, Any] = defaultdict(lambda: {"inputs": {}, "outputs": {}, "attrs": {}, "inplace": {}})
    names: dict[str, Any] = defaultdict(lambda: {"args": {}, "tensors": {}})
    for fact, op, name, *rest in pir_facts():
        if fact in ("input", "output"):
            declared, optional = rest
            ops[op][fact + "s"][name] = flags(
                list="VectorType" in declared,
                optional=optional == "1",
                ints="IntArrayAttribute" in declared,
                number="ScalarAttribute" in declared,
            )
        elif fact == "attr":
            ops[op]["attrs"][name] = pir_kind(*rest)
        elif fact == "inplace":
            ops[op]["inplace"][name] = rest[0]
        elif fact == "op_name":
            names[op]["op"] = name
        elif fact == "arg_name":
            names[op]["args"][name] = rest[0]
        else:
            names[op]["tensors"].setdefault(name, []).append(rest[0])
    return {op: signature for op, signature in ops.items() if op.startswith("pd_op.")}, names


def main(destination: str) -> None:
    versions = core.get_op_version_map() if RELEASE >= [2, 0] else {}
    dump: dict[str, Any] = {"release": RELEASE, "is_gpu_build": core.is_compiled_with_cuda(), "desc": desc_signatures()}
    dump["op_versions"] = {op: version.version_id() for op, version in versions.items()}
    if paddle.__version__.startswith("3."):
        dump["pir"], dump["legacy_names"] = pir_tables()
    Path(destination).write_text(json.dumps(dump))


if __name__ == "__main__":
    main(sys.argv[1])
