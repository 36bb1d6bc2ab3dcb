"""Remembers what each job read and wrote, so that a rerun can skip it or replace its output.

The state lies in the user's cache, because it holds file times and the output must be the same bytes on every
machine. Losing it costs only time.
"""

import contextlib
import hashlib
import json
import os
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import migrate
from migrate.batch.discovery import Job
from migrate.catalog import data
from migrate.formats.layout import programs_in
from migrate.report.as_json import report_from
from migrate.report.record import Report
from migrate.request import Request

STATE_VERSION = 1

Stamps = dict[str, list[int] | None]


def stamps(paths: Iterable[str | Path]) -> Stamps:
    """By absolute path: what changes whenever a file does, or None where there is no file."""
    found: Stamps = {}
    for path in map(os.path.abspath, paths):
        try:
            status = os.stat(path)
            found[path] = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        except OSError:
            found[path] = None
    return found


class State:
    def __init__(self, request: Request) -> None:
        self._folder = data.cache_folder() / f"batch-{STATE_VERSION}"
        options = {name: value for name, value in request.options.items() if name != "force"}
        self._settings = _digest([request.to, options, stamps(map(Path, request.options.get("rules", ()))), _tool()])
        self._neighbours = cache(_shared_files)

    def recall(self, job: Job) -> tuple[list[Report] | None, list[Path]]:
        """The job's reports if nothing has changed since, and those of its outputs that are still as it wrote them."""
        try:
            entry = json.loads(self._file(job).read_bytes())
            inputs, outputs = entry["inputs"], entry["outputs"]
            ours = [Path(path) for path, stamp in stamps(outputs).items() if stamp == outputs[path]]
            if entry["request"] != self._request(job) or len(ours) < len(outputs) or stamps(inputs) != inputs:
                return None, ours
            return [report_from(report | {"reused": True}) for report in entry["reports"]] or None, ours
        except (OSError, ValueError, KeyError, TypeError):
            return None, []

    def remember(self, job: Job, reports: list[Report], inputs: Stamps | None, ours: list[Path]) -> None:
        """Without `inputs` the job is to be done again, and only the claim to its outputs is kept."""
        outputs = stamps([*ours, *(path for report in reports for path in report.written)])
        entry = {"inputs": inputs or {}, "outputs": outputs, "reports": reports if inputs else []}
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._file(job).write_text(json.dumps(entry | {"request": self._request(job)}, default=vars))

    def _file(self, job: Job) -> Path:
        return self._folder / f"{_digest([os.path.abspath(job[0].output), job[0].files.stem])}.json"

    def _request(self, job: Job) -> str:
        members = [(vars(files), output, self._neighbours(files.program.parent)) for files, output in job]
        return _digest([self._settings, os.getcwd(), members])


def _shared_files(folder: Path) -> list[str]:
    """A dictionary or configuration that appears beside a model has to go along with it."""
    programs = {program.name for program in programs_in(folder)}
    with os.scandir(folder) as entries:
        names = {entry.name for entry in entries if entry.is_file() and ".pdiparams" not in entry.name}
    return sorted(names - programs)


def _tool() -> list[Any]:
    """Changes with the tool's own code and tables, and when a plug-in is installed."""
    folders = [Path(migrate.__path__[0]), data.folder("versions"), data.folder("schemas")]
    files = (Path(top, name) for folder in folders for top, _, names in os.walk(folder) for name in names)
    own = sorted(file for file in files if file.suffix != ".pyc")
    return [migrate.__version__, stamps([*own, *(path for path in sys.path if path.endswith("-packages"))])]


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, default=str, sort_keys=True).encode()).hexdigest()[:32]
