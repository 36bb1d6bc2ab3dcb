"""Writes a model's files, each under its final name only once all are complete."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

from migrate.catalog.targets import Format
from migrate.errors import UsageError, WriteError
from migrate.formats.layout import ModelFiles
from migrate.formats.weights import copy_records, in_file_order
from migrate.graph import Model, Record

Content = bytes | Path | list[Record]
"""Of one file: the bytes themselves, a file to copy, or the weights to put end to end."""


class Destination(NamedTuple):
    program: Path
    params: Path


def destination(files: ModelFiles, output: Path, format: Format) -> Destination:
    """`output` is a folder, or the program file itself."""
    if output.suffix.lower() in (".json", ".pdmodel"):
        return Destination(output, output.with_suffix(".pdiparams"))
    if format == "fluid":
        return Destination(output / "__model__", output / "__params__")
    suffix = ".json" if format == "pir" else ".pdmodel"
    return Destination(output / f"{files.stem}{suffix}", output / f"{files.stem}.pdiparams")


def plan_files(files: ModelFiles, model: Model, program: bytes, to: Destination) -> dict[Path, Content]:
    """Everything to write, the program last."""
    plan: dict[Path, Content] = {to.program.with_name(file.name): file for file in files.companions()}
    suffixes = [".pdparams", ".pdopt", ".meta"] + [".pdiparams.info"] * (to.program.suffix == ".pdmodel")
    plan |= {to.program.with_suffix(suffix): file for suffix in suffixes if (file := files.sibling(suffix))}
    if model.weights:
        plan[to.params] = [model.weights[name] for name in in_file_order(model.parameters)]
    return plan | {to.program: program}


def write_files(plan: dict[Path, Content], inputs: list[Path], force: bool) -> None:
    for path in plan:
        if path.exists() and any(path.samefile(source) for source in inputs):
            raise UsageError(f"{path} is part of the input, which is never overwritten: choose another -o")
        if path.exists() and not force:
            raise UsageError(f"{path} already exists: pass --force to replace it")
    staged = {path: path.with_name(f".{path.name}.{os.getpid()}.partial") for path in plan}
    try:
        for path, content in plan.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            _write(staged[path], content)
        for path, partial in staged.items():
            partial.replace(path)
    except OSError as error:
        raise WriteError(f"{error.filename or next(iter(plan)).parent}: {error.strerror}") from None
    finally:
        for partial in filter(Path.exists, staged.values()):
            partial.unlink()


def _write(path: Path, content: Content) -> None:
    if isinstance(content, Path):
        shutil.copyfile(content, path)
    elif isinstance(content, bytes):
        path.write_bytes(content)
    else:
        with path.open("wb") as file:
            copy_records(content, file)
