"""Small ProgramDesc models built by hand."""

import struct
from pathlib import Path

import yaml

from migrate import pipeline
from migrate.catalog.signatures import Signature, forward_type, nearest_signature
from migrate.catalog.targets import find_target
from migrate.formats import encode_program, locate
from migrate.formats.messages import TensorDesc
from migrate.graph import DTYPE_CODES, Model, Op, Value
from migrate.release import OLDEST, Release
from migrate.translate.interface import standalone_model

_KINDS = {bool: "bool", int: "i32", float: "f32", str: "str"}


def tensor(name, *dims, dtype="float32", **more):
    return Value(name, dtype, dims, **more)


def op(type, inputs, outputs, **attrs):
    """Each slot holds a value or a list of them."""
    known = (nearest_signature(forward_type(type), OLDEST) or Signature()).attrs
    guessed = {
        n: _KINDS[a[0].__class__] + "[]" if isinstance(a, list) else _KINDS[a.__class__] for n, a in attrs.items()
    }
    slots = [
        {slot: held if isinstance(held, list) else [held] for slot, held in side.items()} for side in (inputs, outputs)
    ]
    return Op(type, *slots, attrs, {name: known.get(name, kind) for name, kind in guessed.items()})


def program(release, ops, inputs, outputs):
    return standalone_model(ops, inputs, outputs, Release.parse(release))


def unary(release, type, dims=(-1, 4), out_dims=None, slots=("X", "Out"), dtype="float32", **attrs):
    """A model of one op from x to y."""
    x, y = tensor("x", *dims, dtype=dtype), tensor("y", *(out_dims or dims), dtype=dtype)
    return program(release, [op(type, {slots[0]: x}, {slots[1]: y}, **attrs)], [x], [y])


def with_weights(release="2.6", **arrays):
    """A model that adds its weights, all of one shape, to x."""
    (shape,) = {array.shape for array in arrays.values()}
    x, y = tensor("x", *shape), tensor("y", *shape)
    weights = [tensor(name, *shape, persistable=True) for name in arrays]
    return program(release, [op("sum", {"X": [x, *weights]}, {"Out": y})], [x], [y])


def record_bytes(array, lod=None, rows=None):
    if rows is not None:
        prefix = struct.pack(f"<IQ{len(rows)}qq", 0, len(rows), *rows, 4)
    else:
        prefix = struct.pack(f"<IQQ{len(lod)}Q", 0, 1, 8 * len(lod), *lod) if lod else struct.pack("<IQ", 0, 0)
    desc = TensorDesc(dtype=DTYPE_CODES[array.dtype.name], dims=array.shape).SerializeToString()
    return prefix + struct.pack("<Ii", 0, len(desc)) + desc + array.tobytes()


def save(model, folder, **arrays):
    folder.mkdir(parents=True, exist_ok=True)
    if arrays:
        (folder / "model.pdiparams").write_bytes(b"".join(record_bytes(arrays[name]) for name in sorted(arrays)))
    path = folder / ("model.json" if model.dialect == "pir" else "model.pdmodel")
    path.write_bytes(encode_program(model))
    return path


def convert(model, folder, to="3.3", format=None, rules=None, **options):
    """Runs the pipeline on a model or a path, into `folder/new`. `rules` is a file, or what one would hold."""
    path = save(model, folder / "old") if isinstance(model, Model) else model
    if rules is not None and not isinstance(rules, Path):
        folder.mkdir(exist_ok=True)
        (folder / "rules.yaml").write_text(rules if isinstance(rules, str) else yaml.safe_dump(rules))
        rules = folder / "rules.yaml"
    chosen = pipeline.Options(find_target(to, format), rules=[rules] if rules else [], **{"device": "cpu"} | options)
    return pipeline.run(locate(path), folder / "new", chosen)


def written(folder):
    """The model that `convert` wrote, read back."""
    return pipeline.read(locate(folder / "new"))[0]


def only(model, type):
    (found,) = [each for each in model.walk() if each.type == type]
    return found


def checkpoint(op, *actions, since="3.0"):
    """The contents of a rule file with one checkpoint."""
    dated = {"since": since} if since else {}
    return [{"op": op, "version": [{"checkpoint": "A test.", **dated, "action": list(actions)}]}]
