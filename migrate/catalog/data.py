"""The data files that ship in `schemas/` and `versions/`."""

import importlib
import json
from functools import cache
from pathlib import Path
from typing import Any

import yaml

YamlLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def folder(name: str) -> Path:
    return Path(importlib.import_module(f"migrate.{name}").__path__[0])


@cache
def schema(name: str) -> Any:
    return json.loads((folder("schemas") / f"{name}.json").read_bytes())


@cache
def versions(name: str) -> Any:
    return yaml.load((folder("versions") / f"{name}.yaml").read_bytes(), YamlLoader)


def import_modules(package: str) -> None:
    """Imports every module of a package, for the functions that they register."""
    for file in sorted(Path(importlib.import_module(package).__path__[0]).glob("[!_]*.py")):
        importlib.import_module(f"{package}.{file.stem}")
