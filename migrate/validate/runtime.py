"""Runs a model on a real installed Paddle, in a child process."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from migrate.errors import UsageError
from migrate.formats import ModelFiles
from migrate.graph import Model
from migrate.kernels.arguments import dense
from migrate.release import FIRST_WITH_SCALARS
from migrate.validate.compare import compare_outputs

TIME_LIMIT_S = 300
LOADERS = {"static": "plain executor", "predictor": "default predictor"}


class RuntimeRun(NamedTuple):
    loader: str
    """`plain executor` or `default predictor`. A fault that only the predictor shows is the runtime's."""
    status: str
    """`same`, `different`, `failed`, or `ran` where there was nothing to compare with."""
    note: str = ""
    largest_error: float = 0.0


def run_on_runtime(
    python: Path, files: ModelFiles, model: Model, feeds: Mapping[str, Any], expected: Sequence[Any] | None
) -> list[RuntimeRun]:
    with tempfile.TemporaryDirectory() as folder:
        lods = {name: getattr(held, "lod", ()) for name, held in feeds.items()}
        Path(folder, "feeds.json").write_text(json.dumps(lods))
        np.savez(Path(folder, "feeds.npz"), *map(dense, feeds.values()))
        return [_run(python, loader, files, model, Path(folder), expected) for loader in LOADERS]


def _run(
    python: Path, loader: str, files: ModelFiles, model: Model, folder: Path, expected: Sequence[Any] | None
) -> RuntimeRun:
    assert model.release
    name, script = LOADERS[loader], Path(__file__).with_name("on_paddle.py")
    # Through runpy, so that this package's modules do not shadow any that Paddle imports.
    start = "import runpy, sys; runpy.run_path(sys.argv[1])['main'](*sys.argv[2:])"
    arguments = [script, loader, files.program.absolute(), files.params.absolute() if files.params else "", folder]
    command = [os.path.abspath(python) if python.parent.parts else python, "-c", start, *arguments]
    try:
        done = subprocess.run(
            list(map(str, command)), capture_output=True, text=True, errors="replace", timeout=TIME_LIMIT_S, cwd=folder
        )
    except subprocess.TimeoutExpired:
        return RuntimeRun(name, "failed", f"it did not finish in {TIME_LIMIT_S} seconds")
    except OSError as error:
        raise UsageError(f"--runtime {python}: {error.strerror}") from None
    if "No module named" in done.stderr and done.returncode:
        raise UsageError(f"--runtime {python}: {_cause(done.stderr)}")
    if done.returncode:
        return RuntimeRun(name, "failed", _cause(done.stderr) if done.returncode == 1 else "Paddle crashed")
    if expected is None:
        return RuntimeRun(name, "ran")
    with np.load(folder / "outputs.npz") as archive:
        outputs = list(archive.values())
    scalar_as_one = model.release < FIRST_WITH_SCALARS
    mismatch, largest = compare_outputs(model, expected, outputs, scalar_as_one=scalar_as_one, is_other_library=True)
    return RuntimeRun(name, "different" if mismatch else "same", mismatch or "", largest)


def _cause(log: str) -> str:
    lines = [line.strip() for line in log.splitlines() if line.strip()] or ["it failed and said nothing"]
    return ([line for line in lines if re.search(r"\w*Error:", line)] or lines)[-1][:300]
