"""Regenerates this folder from real Paddle wheels.

usage: python schemas/regenerate.py PYTHON...

Each PYTHON has one release of Paddle installed. The op mapping is rebuilt from the newest, so name them all.
Needs g++ and grpcio-tools.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml
from google.protobuf.descriptor_pb2 import FileDescriptorSet

HERE = Path(__file__).parent
NOT_FOR_SAVED_MODELS = re.compile(r"_grad|_sp_?$|_sr_?$|^(pd_op\.)?sparse_(?!attention)|_xpu_?$|_p$")
# Row translation supplies these where a ProgramDesc op has no such attribute.
IMPLIED_ATTRS = {"place", "dtype"}

Table = dict[str, Any]


def dump_of(python: str) -> Table:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([python, HERE / "dump_signatures.py", f"{scratch}/dump.json"], check=True)
        return json.loads(Path(scratch, "dump.json").read_text())


def write_table(path: Path, table: Table) -> None:
    """One entry a line, sorted, so that a new release gives a readable diff."""
    lines = (f"{json.dumps(key)}:{json.dumps(table[key], separators=(',', ':'))}" for key in sorted(table))
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def signatures(ops: Table) -> Table:
    return {
        op: {part: entries for part, entries in signature.items() if entries}
        for op, signature in ops.items()
        if not NOT_FOR_SAVED_MODELS.search(op)
    }


def mapping_row(op: str, desc: Table, dump: Table, overrides: Table) -> Table | None:
    """The row of a ProgramDesc op, if everything that its PIR twin demands can be found on it."""
    legacy = dump["legacy_names"].get(op, {})
    name = "pd_op." + legacy.get("op", op).removesuffix("_")
    name = name if name in dump["pir"] else name + "_"
    if name not in dump["pir"] or op in overrides["no_row"]:
        return None
    pir = dump["pir"][name]
    renamed = legacy.get("args", {}) | overrides["names"].get(op, {})
    tensors = legacy.get("tensors", {}) | overrides["tensors"].get(op, {})
    attrs = desc["attrs"] | desc["extras"]
    row: Table = {"op": name, "inputs": {}, "attrs": {}, "tensors": {}, "outputs": {}}
    for operand, flags in pir["inputs"].items():
        old = renamed.get(operand, operand)
        if old in desc["inputs"]:
            row["inputs"][operand] = old
        elif old in attrs and flags in ("ints", "number"):
            row["attrs"][operand] = old
            camel = old.title().replace("_", "")
            slots = tensors.get(operand) or [f"{camel}TensorList", f"{camel}Tensor"]
            if found := [slot for slot in slots if slot in desc["inputs"]]:
                row["tensors"][operand] = found
        elif "optional" not in flags:
            return None
    for attr in pir["attrs"]:
        if renamed.get(attr, attr) in attrs:
            row["attrs"][attr] = renamed.get(attr, attr)
        elif attr not in IMPLIED_ATTRS:
            return None
    for result, flags in pir["outputs"].items():
        if renamed.get(result, result) in desc["outputs"]:
            row["outputs"][result] = renamed.get(result, result)
        elif "optional" not in flags:
            return None
    return row


def mapping(dump: Table) -> Table:
    overrides = yaml.safe_load((HERE / "op_mapping_overrides.yaml").read_bytes())
    rows = {op: mapping_row(op, desc, dump, overrides) for op, desc in dump["desc"].items()}
    return signatures({op: row for op, row in rows.items() if row})


def compile_proto() -> None:
    """Keeps the one file's descriptor, which loads without the classes for a set of them."""
    compiled = HERE / "program.binpb"
    subprocess.run(
        [sys.executable, "-m", "grpc_tools.protoc", f"-I{HERE}", f"-o{compiled}", "program.proto"], check=True
    )
    compiled.write_bytes(FileDescriptorSet.FromString(compiled.read_bytes()).file[0].SerializeToString())


def write_tables(dumps: list[Table]) -> None:
    """Some releases are published only as GPU builds. The ops that just those have are left out, as for the rest."""
    portable = {op for dump in dumps if not dump["is_gpu_build"] for op in dump["desc"]}
    for dump in dumps:
        release = "{}.{}".format(*dump["release"])
        ops = {op: signature for op, signature in dump["desc"].items() if op in portable}
        write_table(HERE / f"signatures/desc-{release}.json", signatures(ops))
        if dump["op_versions"]:
            write_table(HERE / f"signatures/op-versions-{release}.json", dump["op_versions"])
        if "pir" in dump:
            write_table(HERE / f"signatures/pir-{release}.json", signatures(dump["pir"]))


def main(pythons: list[str]) -> None:
    compile_proto()
    dumps = sorted(map(dump_of, pythons), key=lambda dump: dump["release"])
    write_tables(dumps)
    write_table(HERE / "op_mapping.json", mapping(dumps[-1]))


if __name__ == "__main__":
    main(sys.argv[1:])
