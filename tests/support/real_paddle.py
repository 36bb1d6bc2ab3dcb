"""Real Paddle releases: 3.3.1 from the development dependencies, and any others under $PADDLE_RUNTIMES."""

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
def _server(release):
    command = [python_of(release), "-B", Path(__file__).with_name("fork_server.py"), SCRIPT]
    quiet = dict(os.environ, GLOG_minloglevel="2", PYTHONWARNINGS="ignore", OMP_NUM_THREADS="1")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(command, env=quiet, text=True, **pipes)


def run_on_paddle(release, files, feeds, loader="static"):
    """The outputs of the model in `files`, a ModelFiles."""
    server = _server(release)
    with tempfile.TemporaryDirectory() as folder:
        lods = {name: held.lod if isinstance(held, Ragged) else [] for name, held in feeds.items()}
        Path(folder, "feeds.json").write_text(json.dumps(lods))
        np.savez(Path(folder, "feeds.npz"), *map(dense, feeds.values()))
        print(json.dumps([loader, str(files.program), str(files.params or ""), folder]), file=server.stdin, flush=True)
        status = next(line for line in server.stdout if line.startswith("status")).split()[1]
        if status != "0":
            log = Path(folder, "log").read_text(errors="replace").strip()
            pytest.fail(f"Paddle {release} ({loader}) ended with status {status}: {log[-700:]}", pytrace=False)
        with np.load(Path(folder, "outputs.npz")) as outputs:
            return list(outputs.values())
