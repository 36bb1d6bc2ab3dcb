"""Decides which files a model becomes, and writes them without harming anything that is already there."""

import os
from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from migrate.catalog.targets import Format
from migrate.errors import UsageError, WriteError
from migrate.formats.layout import SIBLING_SUFFIXES, ModelFiles
from migrate.formats.spans import Span, copy_spans, holds_spans, merged
from migrate.formats.transaction import STAGE, is_inside, transaction
from migrate.formats.weights import in_file_order
from migrate.graph import Model

Content = bytes | list[Span]
"""Of one file: its bytes, or the pieces of other files that make it up."""


class Plan(NamedTuple):
    folder: Path
    files: dict[str, Content]
    """By name within the folder, the program last."""
    params: str
    """The name that combined weights have beside this program, whether or not it has any."""

    @property
    def program(self) -> Path:
        return self.folder / next(reversed(self.files))

    @property
    def paths(self) -> list[Path]:
        return [self.folder / name for name in self.files]

    @property
    def foreign(self) -> list[Path]:
        """Where a loader would pick up files that are not this model's."""
        names = [self.params, f"{self.params}.info"] if self.program.suffix == ".pdmodel" else [self.params]
        return [self.folder / name for name in names if name not in self.files]


def output_folder(output: Path) -> Path:
    """`output` is a folder, or the program file itself."""
    return output.parent if output.suffix.lower() in (".json", ".pdmodel") else output


def plan_files(files: ModelFiles, model: Model, program: bytes, output: Path, format: Format, separate: bool) -> Plan:
    folder = output_folder(output)
    stem = files.stem if folder == output else output.stem
    name, params = f"{stem}.{'json' if format == 'pir' else 'pdmodel'}", f"{stem}.pdiparams"
    if folder != output:
        name = output.name
    elif format == "fluid":
        name, params = "__model__", "__params__"
    copies = {file.name: file for file in files.companions()}
    for suffix in SIBLING_SUFFIXES:
        if (file := files.sibling(suffix)) and (format == "pdmodel" or suffix != ".pdiparams.info"):
            copies[stem + suffix] = file
    contents: dict[str, Content] = {copy: [Span(file, 0, file.stat().st_size)] for copy, file in copies.items()}
    spans = {weight: Span(record.file, record.start, record.end) for weight, record in model.weights.items()}
    if separate:
        for weight, span in spans.items():
            if not is_inside(weight) or weight in (name, params, *copies):
                raise UsageError(f"{files.program}: the variable {weight!r} cannot have a file of its own name")
            contents[weight] = [span]
    elif spans:
        contents[params] = merged(spans[weight] for weight in in_file_order(spans))
    contents.pop(name, None)
    return Plan(folder, contents | {name: program}, params)


def restore_interrupted(folder: Path) -> None:
    """Puts back the earlier output that a killed run was replacing."""
    if (folder / STAGE).exists():
        try:
            with transaction(folder):
                pass
        except OSError as error:
            raise WriteError(f"{folder}: {error.strerror}") from None


def write_files(plan: Plan, inputs: Iterable[Path], replaceable: Collection[Path]) -> None:
    """Files that already hold the right bytes are left alone."""
    try:
        with transaction(plan.folder) as opened:
            pending = {name: held for name, held in plan.files.items() if not _holds(plan.folder / name, held)}
            obsolete = [path.name for path in plan.foreign if os.path.lexists(path)]
            _refuse_harm(plan, [*pending, *obsolete], inputs, replaceable)
            if pending or obsolete:
                program = plan.program.name
                pending[program] = pending.pop(program, plan.files[program])
                opened.replace({name: partial(_write, content) for name, content in pending.items()}, obsolete)
    except OSError as error:
        raise WriteError(f"{plan.program} could not be written: {error.strerror or error}") from None


def _refuse_harm(plan: Plan, names: list[str], inputs: Iterable[Path], replaceable: Collection[Path]) -> None:
    taken = [path for name in names if os.path.lexists(path := plan.folder / name)]
    protected = {_identity(path) for path in inputs} if taken or plan.program.exists() else set()
    for path in (*taken, *[plan.program] * bool(names)):
        if path.exists() and _identity(path) in protected:
            raise UsageError(f"{path} is part of the input, which is never changed: choose another -o")
    for path in taken:
        if path.is_dir():
            raise UsageError(f"{path} is a folder, where a file is to be written: choose another -o")
        if path not in replaceable:
            raise UsageError(f"{path} already exists and differs: pass --force to replace it, or choose another -o")
    for name in names:
        if plan.folder.resolve() not in (plan.folder / name).parent.resolve().joinpath("_").parents:
            raise UsageError(f"{plan.folder / name} lies behind a link that leaves the output folder")
    twins = (plan.program.with_suffix(suffix) for suffix in (".json", ".pdmodel"))
    for twin in twins if plan.params in names and plan.params.endswith(".pdiparams") else ():
        if twin.name.lower() != plan.program.name.lower() and twin.exists():
            raise UsageError(
                f"{twin} would be left beside weights that are not its own: remove it, or choose another -o"
            )


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def _holds(path: Path, content: Content) -> bool:
    if not path.is_file():
        return False
    if isinstance(content, bytes):
        return path.stat().st_size == len(content) and path.read_bytes() == content
    return holds_spans(path, content)


def _write(content: Content, path: Path) -> None:
    # Exclusive, so that two variables whose names differ only in case cannot share a file.
    with path.open("xb") as file:
        if isinstance(content, bytes):
            file.write(content)
        else:
            copy_spans(content, file)
