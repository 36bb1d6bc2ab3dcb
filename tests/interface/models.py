"""Small models, built op by op and saved as a release would have saved them."""

import struct

import numpy as np

from migrate.formats import encode_program
from migrate.formats.messages import TensorDesc
from migrate.graph import DTYPE_CODES, Op, Value
from migrate.release import Release
from migrate.translate.interface import standalone_model

HOSTILE = "[red]<script>alert(1)</script>|`x`&\x1b[2J\n::error::\u202e"


def tensor(name, dims=(-1, 4)):
    return Value(name, "float32", dims)


def op(type, x, out, y=None, **attrs):
    kinds = {
        name: {float: "f32", int: "i32", bool: "bool", list: "i32[]"}[held.__class__] for name, held in attrs.items()
    }
    return Op(type, {"X": [x]} | ({"Y": [y]} if y else {}), {"Out": [out]}, attrs, kinds)


def save(program, ops, inputs, outputs, release="1.8", weights=None):
    """`weights` is by value. Returns the path of the program."""
    model = standalone_model(ops, inputs, outputs, Release.parse(release))
    program.parent.mkdir(parents=True, exist_ok=True)
    program.write_bytes(encode_program(model))
    if weights:
        params = program.with_suffix(".pdiparams") if program.suffix else program.with_name("__params__")
        params.write_bytes(b"".join(_record(weights[value]) for value in sorted(weights, key=lambda each: each.name)))
    return program


def network(program, *, alpha=2.0, bias=0.5, weight="bias", temporary="t", last="tanh", release="1.8"):
    """x + bias, leaky_relu, reshape2 and one more op. With alpha above 1, leaky_relu changed its meaning in 2.0."""
    x, out, held = tensor("x"), tensor("out", (-1, 2)), Value(weight, "float32", (4,), persistable=True)
    total, rectified, pairs = tensor(f"{temporary}0"), tensor(f"{temporary}1"), tensor(f"{temporary}2", (-1, 2))
    ops = [
        op("elementwise_add", x, total, held, axis=-1),
        op("leaky_relu", total, rectified, alpha=alpha),
        op("reshape2", rectified, pairs, shape=[-1, 2]),
        op(last, pairs, out),
    ]
    ops[2].outputs["XShape"] = [tensor(f"{temporary}3", (0, -1, 4))]
    return save(program, ops, [x], [out], release, {held: np.array([0, 1, -1, bias], "float32")})


def blocked(program, name="my_custom_op"):
    """It has an op that no release knows, which cannot go to PIR."""
    return network(program, last=name)


def unreadable(program):
    program.parent.mkdir(parents=True, exist_ok=True)
    program.write_bytes(b"")
    return program


def chain(program, length, odd_one=None):
    """Many ops of several types, each of which some rule changes. The one at `odd_one` is a sigmoid."""
    steps = [("leaky_relu", {"alpha": 2.0}), ("relu6", {"threshold": 3.0}), ("scale", {"scale": 0.5}), ("relu", {})]
    values = [tensor(f"v{i}") for i in range(length + 1)]
    chosen = [("sigmoid", {}) if i == odd_one else steps[i % len(steps)] for i in range(length)]
    ops = [op(type, values[i], values[i + 1], **attrs) for i, (type, attrs) in enumerate(chosen)]
    return save(program, ops, values[:1], values[-1:])


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def _record(array):
    desc = TensorDesc(dtype=DTYPE_CODES[array.dtype.name], dims=array.shape).SerializeToString()
    return struct.pack("<IQIi", 0, 0, 0, len(desc)) + desc + array.tobytes()
