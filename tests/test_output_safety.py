"""Whatever happens during a write, no input changes and no partial or mixed model is left."""

import errno
import io
import itertools
import multiprocessing
import os
import random
import time
from pathlib import Path

import numpy as np
import pytest

from migrate import pipeline
from migrate.catalog.targets import find_target
from migrate.errors import UsageError, WriteError
from migrate.formats import locate
from tests.support.graphs import save, unary, with_weights

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="the runs are started by fork, to be quick")


def model_of(folder, number, size=4):
    arrays = {f"w{number}": np.full(size + number, number, "float32")}
    path = save(with_weights(**arrays), folder, **arrays)
    path.with_name("inference.yml").write_text(f"model: {number}")
    return path


def upgrade(path, output, format=None, **options):
    return pipeline.run(locate(path), output, pipeline.Options(find_target("3.3", format), validate=False, **options))


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def visible(folder):
    return {name: content for name, content in contents(folder).items() if not name.startswith(".")}


class Scene:
    """Two models, what each becomes, and an output folder that holds the first."""

    def __init__(self, root, size=4):
        self.root, self.out = root, root / "out"
        self.paths = [model_of(root / "in" / str(number), number, size) for number in (0, 1)]
        self.inputs = contents(root / "in")
        self.whole = []
        for number, path in enumerate(self.paths):
            upgrade(path, root / f"whole{number}")
            self.whole.append(contents(root / f"whole{number}"))
        upgrade(self.paths[0], self.out)

    def assert_safe(self):
        left = visible(self.out)
        assert all(content in (whole[name] for whole in self.whole) for name, content in left.items())
        assert "model.json" not in left or left in self.whole
        assert contents(self.root / "in") == self.inputs

    def assert_next_run_restores(self):
        """A run that is refused still puts the folder right."""
        with pytest.raises(UsageError, match="--force"):
            upgrade(model_of(self.root / "third", 2), self.out)
        assert contents(self.out) in self.whole
        assert sorted(os.listdir(self.out)) == sorted(self.whole[0])


def fail_at(monkeypatch, step, failure):
    """Makes the `step`th write, flush, rename or removal fail. Returns a list that is filled if it does."""
    calls, fired = itertools.count(), []

    def failing(function):
        def wrapper(*args, **named):
            if next(calls) == step:
                fired.append(function)
                failure()
            return function(*args, **named)

        return wrapper

    class File(io.BufferedWriter):
        write, flush = failing(io.BufferedWriter.write), failing(io.BufferedWriter.flush)

    real_open = Path.open
    monkeypatch.setattr(
        Path,
        "open",
        lambda p, mode="r", *a, **k: File(io.FileIO(p, "x")) if mode == "xb" else real_open(p, mode, *a, **k),
    )
    for name in ("replace", "write_text", "mkdir", "unlink"):
        monkeypatch.setattr(Path, name, failing(getattr(Path, name)))
    return fired


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_at_every_step(error, tmp_path, monkeypatch):
    def failure():
        raise error

    for step in itertools.count():
        scene = Scene(tmp_path / str(step))
        with monkeypatch.context() as patch:
            fired = fail_at(patch, step, failure)
            try:
                upgrade(scene.paths[1], scene.out, force=True)
            except (WriteError, KeyboardInterrupt):
                assert fired
        if not fired:
            break
        assert visible(scene.out) in scene.whole
        scene.assert_safe()
        scene.assert_next_run_restores()
    assert step > 15
    assert contents(scene.out) == scene.whole[1]


def in_child(function, *args):
    child = multiprocessing.get_context("fork").Process(target=function, args=args)
    child.start()
    return child


@needs_fork
def test_sudden_death_at_every_step(tmp_path, monkeypatch):
    def run(scene, step):
        fail_at(monkeypatch, step, lambda: os._exit(9))
        upgrade(scene.paths[1], scene.out, force=True)

    for step in itertools.count():
        scene = Scene(tmp_path / str(step))
        child = in_child(run, scene, step)
        child.join()
        scene.assert_safe()
        scene.assert_next_run_restores()
        if child.exitcode == 0:
            break
    assert step > 15


def write_in_turn(scene, order):
    outcomes = [upgrade(path, scene.out, dry_run=True) for path in scene.paths]
    for number in order:
        pipeline.write(outcomes[number], scene.out, pipeline.Options(outcomes[number].target, force=True))


@needs_fork
def test_kills_at_200_random_moments(tmp_path):
    scene, rng, caught_writing = Scene(tmp_path, size=50_000), random.Random(0), 0
    for _ in range(200):
        child = in_child(write_in_turn, scene, itertools.cycle((1, 0)))
        while not (scene.out / ".migrate-lock").exists():
            assert child.is_alive()
        time.sleep(rng.uniform(0, 0.01))
        child.kill()
        child.join()
        caught_writing += (scene.out / ".migrate-stage").exists()
        scene.assert_safe()
        scene.assert_next_run_restores()
    assert caught_writing > 50


@needs_fork
def test_two_runs_to_one_output_do_not_mix(tmp_path):
    scene = Scene(tmp_path, size=50_000)
    children = [in_child(write_in_turn, scene, order * 40) for order in ((0, 1), (1, 0))]
    for child in children:
        child.join()
    assert [child.exitcode for child in children] == [0, 0]
    assert contents(scene.out) in scene.whole


def test_other_output_needs_force_and_the_same_output_does_not(tmp_path):
    scene = Scene(tmp_path)
    upgrade(scene.paths[0], scene.out)
    with pytest.raises(UsageError, match="--force"):
        upgrade(scene.paths[1], scene.out)
    assert contents(scene.out) == scene.whole[0]
    upgrade(scene.paths[1], scene.out, force=True)
    assert contents(scene.out) == scene.whole[1]


@pytest.mark.parametrize("way", ["folder", "file", "linked folder", "symbolic link", "hard link"])
def test_an_input_is_never_overwritten_even_by_force(way, tmp_path):
    path = model_of(tmp_path / "in", 0)
    before, output = contents(path.parent), {"folder": path.parent, "file": path}.get(way, tmp_path / "out")
    if way == "linked folder":
        output.symlink_to(path.parent)
    elif way.endswith("link"):
        output.mkdir()
        (os.link if way == "hard link" else os.symlink)(path, output / path.name)
    with pytest.raises(UsageError, match="part of the input"):
        upgrade(path, output, "pdmodel", force=True)
    assert contents(path.parent) == before


def test_a_json_can_go_beside_its_source_and_share_its_weights(tmp_path):
    path = model_of(tmp_path, 0)
    before = contents(tmp_path)
    upgrade(path, tmp_path)
    assert contents(tmp_path).items() > before.items()


def test_no_program_is_left_beside_foreign_weights(tmp_path):
    scene = Scene(tmp_path)
    with pytest.raises(UsageError, match="not its own"):
        upgrade(scene.paths[1], scene.out, "pdmodel", force=True)
    upgrade(save(unary("2.6", "relu"), tmp_path / "weightless"), scene.out, force=True)
    assert not (scene.out / "model.pdiparams").exists()
