"""Replaces a set of files in one folder so that a reader finds the old model, the new one, or no program at all.

New files are completed in a staging folder. A journal then lists them, the program last. The old program leaves
first and the new one arrives last, which is the commit. Until then every move can be undone, by this run or the next.
"""

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from migrate.formats.locking import locked

STAGE = ".migrate-stage"
LOCK = ".migrate-lock"


class Transaction:
    def __init__(self, folder: Path) -> None:
        self.folder, self.stage = folder, folder / STAGE
        self.new, self.old, self.journal = self.stage / "new", self.stage / "old", self.stage / "journal"

    def replace(self, writers: dict[str, Callable[[Path], object]], obsolete: Sequence[str]) -> None:
        """Each writer makes one file, by its name in the folder. The last is the program."""
        try:
            for name, write in writers.items():
                (self.new / name).parent.mkdir(parents=True, exist_ok=True)
                write(self.new / name)
            (self.stage / "draft").write_text(json.dumps({"new": list(writers), "obsolete": list(obsolete)}))
            (self.stage / "draft").replace(self.journal)
            for name in (*reversed(writers), *obsolete):
                _move(self.folder / name, self.old / name)
            for name in writers:
                _move(self.new / name, self.folder / name)
        finally:
            self.recover()

    def recover(self) -> None:
        """Undoes an unfinished replacement, and clears the staging folder. It may itself be interrupted."""
        if self.journal.exists():
            names = json.loads(self.journal.read_bytes())
            if all(map(is_inside, names["new"] + names["obsolete"])) and _exists(self.new / names["new"][-1]):
                for name in names["new"]:
                    if not _exists(self.new / name):
                        _move(self.folder / name, self.new / name)
                for name in (*names["obsolete"], *names["new"]):
                    _move(self.old / name, self.folder / name)
            self.journal.unlink()
        if self.stage.exists():
            shutil.rmtree(self.stage)


@contextmanager
def transaction(folder: Path) -> Iterator[Transaction]:
    """Holds the folder against other runs, once whatever an interrupted one left has been put right."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / LOCK):
        opened = Transaction(folder)
        opened.recover()
        yield opened


def is_inside(name: str) -> bool:
    """Whether a name from a file stays within the folder that it is joined to, on any system."""
    parts = name.replace("\\", "/").split("/")
    return not {"", ".", "..", STAGE, LOCK} & set(parts) and "\0" not in name and name[1:2] != ":"


def _exists(path: Path) -> bool:
    return path.is_symlink() or path.exists()


def _move(source: Path, destination: Path) -> None:
    if _exists(source):
        destination.parent.mkdir(parents=True, exist_ok=True)
        source.replace(destination)
