"""The data files that ship in `schemas/` and `versions/`."""

import importlib
import json
import marshal
import os
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any


def folder(name: str) -> Path:
    return Path(importlib.import_module(f"migrate.{name}").__path__[0])


def cache_folder() -> Path:
    """The user's. Nothing is lost if it is deleted or cannot be written."""
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    return Path(home, "paddle-migrate")


@cache
def schema(name: str) -> Any:
    return json.loads((folder("schemas") / f"{name}.json").read_bytes())


@cache
def versions(name: str) -> Any:
    """Parsing the YAML would be a fifth of a run, so the result is kept, like bytecode, for as long as its source."""
    source = (folder("versions") / f"{name}.yaml").read_bytes()
    kept = cache_folder() / "rules" / f"{zlib.crc32(source):08x}"
    with suppress(OSError, EOFError, ValueError, TypeError):
        its_source, parsed = marshal.loads(kept.read_bytes())
        if its_source == source:
            return parsed
    import yaml

    parsed = yaml.load(source, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(marshal.dumps((source, parsed)))
    return parsed


def import_modules(package: str) -> None:
    """Imports every module of a package, for the functions that they register."""
    for name in sorted(os.listdir(importlib.import_module(package).__path__[0])):
        if name.endswith(".py") and not name.startswith("_"):
            importlib.import_module(f"{package}.{name.removesuffix('.py')}")
