"""Finds the models under the paths given, and says where each one's output goes."""

import contextlib
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from migrate.errors import MigrateError, ReadError, UsageError
from migrate.formats import ModelFiles, locate
from migrate.formats.layout import programs_in
from migrate.request import DEFAULT_FOLDERS, Request, implied_format

MARKER = ".migrate-output"
"""A file in the top folder of a batch's output. A search passes over such a folder unless it starts there."""

_RANK = re.compile(r"(?<![a-z])(rank|dist|mp|pp|tp)[_-]?\d+(?![a-z\d])")


class Member(NamedTuple):
    files: ModelFiles
    output: Path


Job = tuple[Member, ...]
"""One model, or a set that is of use only whole: the ranks of a parallel model, or the methods of one `jit.save`."""


@dataclass
class Search:
    jobs: list[Job] = field(default_factory=list)
    failures: list[tuple[Path, MigrateError]] = field(default_factory=list)
    roots: set[Path] = field(default_factory=set)
    """The top folders of the output. There is none when one model is asked for."""


def search(paths: Sequence[Path], output: Path | None, request: Request) -> Search:
    found = Search()
    models: dict[Path, tuple[ModelFiles, Path]] = {}
    for path in paths:
        for files in _models_at(path, output, request.params, found.failures):
            models.setdefault(_absolute(files.program), (files, path if os.path.isdir(path) else files.program.parent))
    if len(models) > 1 and (request.params or implied_format(output)):
        raise UsageError(f"there are {len(models)} models, and {request.params or output} can serve only one")
    common = _common_folder(paths) if output else None
    members = []
    for program, (files, top) in sorted(models.items()):
        root = output or top / request.default_folder
        below = program.parent.relative_to(common or _absolute(top))
        members.append(Member(files, root / below))
        if len(models) > 1 or below.parts:
            found.roots.add(root)
    sets: dict[object, list[Member]] = defaultdict(list)
    for member in _kept_apart(members, request):
        sets[_set_name(member.files)].append(member)
    found.jobs = list(map(tuple, sets.values()))
    return found


def _models_at(
    path: Path, output: Path | None, params: Path | None, failures: list[tuple[Path, MigrateError]]
) -> Iterator[ModelFiles]:
    programs = []
    if os.path.isdir(path):
        programs = list(_programs_under(path, output and output.resolve(), frozenset(), failures))
    elif not os.path.exists(path):
        with contextlib.suppress(OSError):  # a prefix stands for every method that `jit.load` would find under it
            programs = [
                file for file in programs_in(path.parent) if path.name in (file.stem, _without_method(file.stem))
            ]
    for program in programs or [path]:
        try:
            yield locate(program, params)
        except MigrateError as error:
            failures.append((program, error))
        except OSError as error:
            failures.append((program, ReadError(f"{program}: {error.strerror}")))


def _programs_under(
    folder: Path, output: Path | None, above: frozenset[Path], failures: list[tuple[Path, MigrateError]]
) -> Iterator[Path]:
    """Links are followed, but not back into a folder that holds them."""
    real = folder.resolve()
    if above and (real in above or real == output or os.path.exists(folder / MARKER)):
        return
    try:
        programs = programs_in(folder)
        with os.scandir(folder) as entries:
            names = sorted(entry.name for entry in entries if entry.is_dir() and not entry.name.startswith("."))
    except OSError as error:
        failures.append((folder, ReadError(f"{error.filename}: {error.strerror}")))
        return
    yield from programs
    for name in names:
        if not (programs and name in DEFAULT_FOLDERS):
            yield from _programs_under(folder / name, output, above | {real}, failures)


def _common_folder(paths: Sequence[Path]) -> Path:
    try:
        return Path(os.path.commonpath([_absolute(path if os.path.isdir(path) else path.parent) for path in paths]))
    except ValueError:
        raise UsageError("paths on different drives cannot be mirrored under one -o") from None


def _kept_apart(members: list[Member], request: Request) -> Iterator[Member]:
    """Models that would be written under one name, such as a.pdmodel and a.json, get a folder each."""

    def name(member: Member) -> object:
        return member.output, "" if request.writes_fixed_names else member.files.stem.casefold()

    uses = Counter(map(name, members))
    for member in members:
        own_folder = member.output / member.files.program.name.replace(".", "-")
        yield member if uses[name(member)] == 1 else member._replace(output=own_folder)


def _set_name(files: ModelFiles) -> tuple[str, str]:
    prefix = _absolute(files.program).with_name(_without_method(files.stem) or files.stem)
    near = _RANK.sub(r"\1", f"{prefix.parent.name}/{prefix.name}")
    return f"{prefix.parent.parent}/{near}", files.program.suffix


def _without_method(stem: str) -> str:
    prefix, _, method = stem.rpartition(".")
    return prefix if prefix and method.isidentifier() else stem


def _absolute(path: Path) -> Path:
    """Links stay as they are, since the output mirrors what the user sees."""
    return Path(os.path.abspath(path))
