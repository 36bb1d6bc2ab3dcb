"""Some ops cannot run on a CPU, or have no kernel here. Their rows are held to Paddle's own translator instead."""

import itertools
import subprocess
from pathlib import Path

from migrate.catalog import data
from migrate.catalog.mapping import rows
from migrate.catalog.releases import LATEST
from migrate.catalog.signatures import signature
from migrate.formats import decode_program
from migrate.graph import Op
from migrate.kernels import registry
from migrate.rewriting.constants import find_constants, folded
from migrate.validate.control_flow import handler_for
from tests.support.graphs import convert, program, save, tensor
from tests.support.real_paddle import python_of


def ops_without_kernels():
    registry.load()
    return [type for type in data.schema("op_mapping") if type not in registry.KERNELS and not handler_for(Op(type))]


def with_distinct_arguments(type):
    """A model of one op, in which any two arguments that were swapped could be told apart."""
    known, row, numbers = signature(type), rows()[type], itertools.count(2)

    def slots(declared, mapped, prefix):
        sizes = {slot: 1 + ("list" in declared[slot]) for slot in mapped.values()}
        return {slot: [tensor(f"{prefix}{slot}{i}", 2, next(numbers)) for i in range(n)] for slot, n in sizes.items()}

    def value(name, kind):
        if "dtype" in name or name == "out_type":
            return known.defaults.get(name, "float16" if kind == "str" else 5)
        single = {"bool": lambda n: n % 2 == 0, "str": str, "f32": float, "f64": float}.get(kind.rstrip("[]"), int)
        return [single(next(numbers))] if kind.endswith("[]") else single(next(numbers))

    attrs = {name: value(name, kind) for name, kind in known.attrs.items() if name in row.attrs.values()}
    op = Op(type, slots(known.inputs, row.inputs, "in"), slots(known.outputs, row.outputs, "out"), attrs, known.attrs)
    op.attrs = known.defaults | attrs
    return program("3.3", [op], op.operands, op.results)


def described(path, row):
    model = decode_program(path.read_bytes())
    op = folded(next((op for op in model.walk() if rows().get(op.type) is row), Op(path.name)), find_constants(model))
    shapes = [
        {slot: [v.shape for v in held] for slot, held in side.items() if held} for side in (op.inputs, op.outputs)
    ]
    return op.type.removesuffix("_"), shapes, {name: op.attrs[name] for name in row.attrs if name in op.attrs}


def test_they_agree_with_paddles_translator(tmp_path):
    paths = {type: save(with_distinct_arguments(type), tmp_path / type) for type in ops_without_kernels()}
    script = Path(__file__).parent / "support/paddle_translator.py"
    subprocess.run([python_of(LATEST), "-B", script, *paths.values()], check=True)
    disagreeing = []
    for type, path in paths.items():
        ours, theirs = convert(path, path.parent, validate=False).written, path.with_name("paddle.json")
        if not (ours and theirs.exists() and described(ours[-1], rows()[type]) == described(theirs, rows()[type])):
            disagreeing.append(type)
    assert paths
    assert not disagreeing, " ".join(disagreeing)
