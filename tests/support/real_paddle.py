"""Real Paddle releases: 3.3.1 from the development dependencies, and any others under $PADDLE_RUNTIMES.

Consumers lie there too, each under its name as a target.
"""

import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import migrate
from migrate.catalog.releases import LATEST, full_name
from migrate.kernels import Ragged
from migrate.kernels.arguments import dense

SCRIPT = Path(migrate.__file__).parent / "validate/on_paddle.py"


def python_of(release):
    python = Path(os.environ.get("PADDLE_RUNTIMES", ""), full_name(release), "bin/python")
    if not python.exists() and release != LATEST:
        pytest.skip(f"Paddle {release} is not under $PADDLE_RUNTIMES")
    return python if python.exists() else Path(sys.executable)


@cache
def _server(python, script):
    command = [python, "-B", Path(__file__).with_name("fork_server.py"), script]
    quiet = dict(os.environ, GLOG_minloglevel="2", PYTHONWARNINGS="ignore", OMP_NUM_THREADS="1")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(command, env=quiet, text=True, **pipes)


def run_on_paddle(release, files, feeds, loader="static"):
    """The outputs of the model in `files`, a ModelFiles."""
    return _run(_server(python_of(release), SCRIPT), f"Paddle {release}", files, feeds, loader)


def run_on_target(target, files, feeds):
    """On a release's plain executor, or on a consumer."""
    if target.supported is None:
        return run_on_paddle(target.release, files, feeds)
    python = Path(os.environ.get("PADDLE_RUNTIMES", ""), target.name, "bin/python")
    if not python.exists():
        pytest.skip(f"{target.name} is not under $PADDLE_RUNTIMES")
    return _run(_server(python, Path(__file__).with_name("on_consumer.py")), "The consumer", files, feeds, target.name)


def _run(server, title, files, feeds, loader):
    with tempfile.TemporaryDirectory() as folder:
        lods = {name: held.lod if isinstance(held, Ragged) else [] for name, held in feeds.items()}
        Path(folder, "feeds.json").write_text(json.dumps(lods))
        np.savez(Path(folder, "feeds.npz"), *map(dense, feeds.values()))
        print(json.dumps([loader, str(files.program), str(files.params or ""), folder]), file=server.stdin, flush=True)
        status = next(line for line in server.stdout if line.startswith("status")).split()[1]
        if status != "0":
            log = Path(folder, "log").read_text(errors="replace").strip()
            pytest.fail(f"{title} ({loader}) ended with status {status}: {log[-1500:]}", pytrace=False)
        with np.load(Path(folder, "outputs.npz")) as outputs:
            return list(outputs.values())
