"""Saves a failed check as two tiny models and their inputs, which `migrate verify` takes."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from migrate.formats import encode_program
from migrate.graph import PIR, Model, Op
from migrate.kernels.arguments import dense
from migrate.translate.interface import standalone_model
from migrate.validate.feeds import save_feeds
from migrate.validate.one_op import free_operands


def save_reproducer(
    folder: Path, op: Op, replacement: Sequence[Op], inputs: dict[str, Any], source: Model, result: Model
) -> str:
    """Returns the command that shows the mismatch."""
    folder.mkdir(parents=True, exist_ok=True)
    used = {value for other in source.walk() for value in other.operands}
    outputs = [value.name for value in op.results if value in used and not value.persistable]
    paths = []
    for stem, ops, model in (("old", [op], source), ("new", list(replacement), result)):
        assert model.release
        known = {value.name: value for value in (*op.operands, *free_operands(ops))}
        fed = {
            known[name]: known[name].copy(dims=dense(held).shape, persistable=False) for name, held in inputs.items()
        }
        ops = [each.substituted(fed) for each in ops]
        results = {value.name: value for each in ops for value in each.results}
        fetched = [results[name] for name in outputs if name in results]
        paths.append(folder / f"{stem}.{'json' if model.dialect == PIR else 'pdmodel'}")
        paths[-1].write_bytes(encode_program(standalone_model(ops, list(fed.values()), fetched, model.release)))
    save_feeds(folder / "inputs.npz", inputs)
    return shlex.join(map(str, ["migrate", "verify", *paths, "--inputs", folder / "inputs.npz"]))
