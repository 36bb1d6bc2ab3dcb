import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from migrate.cli import main
from tests.interface import models


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def own_folders(tmp_path, tmp_path_factory, monkeypatch):
    """Each test works in an empty folder, and has a cache of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def cli(capsys, monkeypatch):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["migrate", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return Run(exit.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def model():
    return models.network(Path("old/model.pdmodel"))


@pytest.fixture
def mixed_tree():
    """Two models that can be written, one that is refused and one that cannot be read."""
    models.network(Path("tree/a/model.pdmodel"))
    models.network(Path("tree/b/deep/__model__"))
    models.blocked(Path("tree/c/model.pdmodel"))
    models.unreadable(Path("tree/d/model.pdmodel"))
    Path("tree/a/settings.json").write_text('{"not": "a model"}')
    return Path("tree")
