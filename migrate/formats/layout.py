"""Finds the files of a model from whichever path the user gave."""

import os
import re
from dataclasses import dataclass
from fnmatch import translate
from pathlib import Path

from migrate.errors import ReadError
from migrate.graph import Model

SIBLING_SUFFIXES = (".pdparams", ".pdopt", ".meta", ".pdiparams.info")
"""Pickles and other files that share the program's stem and go along unread."""
_PROGRAM_SUFFIXES = (".pdmodel", ".json")
_FLUID_PROGRAMS = ("__model__", "model", "__model__.json")
_FLUID_WEIGHTS = ("__params__", "params", "weights", "model.pdiparams")
_COMPANIONS = (
    *("inference.y*ml", "infer_cfg.y*ml", "deploy.y*ml", "model.y*ml", "pipeline.y*ml", "*config.json"),
    *("*dict*.txt", "*.dict", "*.dic", "*vocab*", "*label*.txt", "*keys*.txt", "merges.txt"),
    *("tokenizer*", "special_tokens_map.json", "added_tokens.json", "sentencepiece*.model", "spiece.model"),
)


@dataclass(frozen=True)
class ModelFiles:
    program: Path
    params: Path | None
    """The combined weights. Without them the weights, if any, are one file each beside the program."""

    @property
    def stem(self) -> str:
        has_suffix = self.program.suffix.lower() in _PROGRAM_SUFFIXES
        stem = self.program.stem if has_suffix else self.program.name
        return "model" if stem == "__model__" else stem

    def sibling(self, suffix: str) -> Path | None:
        """The file that has the program's stem and this suffix, in any case."""
        return _with_suffix(self.program.parent / self.stem, suffix)

    def all(self, model: Model) -> set[Path]:
        """Every file of the model."""
        siblings = filter(None, (self.params, *map(self.sibling, SIBLING_SUFFIXES)))
        return {self.program, *siblings, *self.companions(), *(record.file for record in model.weights.values())}

    def companions(self) -> list[Path]:
        """Configuration and dictionaries that belong with the model."""
        pattern = re.compile("|".join(map(translate, _COMPANIONS)), re.IGNORECASE)
        files = (self.program.parent / name for name in sorted(filter(pattern.match, os.listdir(self.program.parent))))
        return [file for file in files if file not in (self.program, self.params) and file.is_file()]


def locate(path: Path, params: Path | None = None) -> ModelFiles:
    """`path` is a program file, its weights file, a path prefix or a model's folder."""
    program = _find_program(path)
    if params is not None and not params.is_file():
        raise ReadError(f"{params}: there is no such weights file")
    is_weights = path.is_file() and path != program and path.suffix.lower() != ".pdparams"
    files = ModelFiles(program, params or (path if is_weights else None))
    if files.params:
        return files
    named = (program.with_name(name) for name in _FLUID_WEIGHTS if program.name in _FLUID_PROGRAMS)
    return ModelFiles(program, files.sibling(".pdiparams") or next(filter(Path.is_file, named), None))


def programs_in(folder: Path) -> list[Path]:
    names = (name for name in os.listdir(folder) if name in _FLUID_PROGRAMS or name.lower().endswith(_PROGRAM_SUFFIXES))
    return [file for name in sorted(names) if (file := folder / name).is_file() and _is_program(file)]


def _is_program(file: Path) -> bool:
    if file.suffix.lower() == ".json":
        with file.open("rb") as content:
            return b"base_code" in content.read(256).replace(b"\0", b"") or bool(
                _with_suffix(file.with_suffix(""), ".pdiparams")
            )
    return file.suffix.lower() == ".pdmodel" or file.name in _FLUID_PROGRAMS


def _find_program(path: Path) -> Path:
    if path.is_dir():
        found = programs_in(path)
    elif path.is_file() and path.name in _FLUID_WEIGHTS[:-1]:
        found = [file for name in _FLUID_PROGRAMS if (file := path.with_name(name)).is_file()]
    elif path.is_file() and path.suffix.lower() not in (".pdiparams", ".pdparams"):
        return path
    else:
        prefix = path.with_suffix("") if path.is_file() else path
        found = [twin for suffix in _PROGRAM_SUFFIXES if (twin := _with_suffix(prefix, suffix))]
    if not found and path.is_file() and path.suffix.lower() == ".pdparams":
        return path  # for the reader to diagnose
    if not found:
        raise ReadError(f"{path}: no Paddle program found" if path.exists() else f"{path}: there is no such file")
    if len(found) > 1:
        raise ReadError(f"{path}: it could mean {' or '.join(file.name for file in found)}; name one")
    return found[0]


def _with_suffix(prefix: Path, suffix: str) -> Path | None:
    candidates = (prefix.with_name(prefix.name + spelling) for spelling in (suffix, suffix.upper()))
    return next(filter(Path.is_file, candidates), None)
