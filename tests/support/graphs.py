"""Small ProgramDesc models built by hand."""

from pathlib import Path

import yaml

from migrate import pipeline
from migrate.catalog.signatures import Signature, forward_type, nearest_signature
from migrate.catalog.targets import find_target
from migrate.formats import encode_program, locate
from migrate.graph import Model, Op, Value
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


def save(model, folder):
    folder.mkdir(parents=True, exist_ok=True)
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
