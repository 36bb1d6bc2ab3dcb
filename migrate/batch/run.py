"""search -> take one shard -> skip what is done -> run the rest."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from migrate.batch.discovery import MARKER, Job, search
from migrate.batch.results import Done, failure, lost
from migrate.batch.state import State
from migrate.errors import UsageError
from migrate.report.record import Report
from migrate.request import Request

if TYPE_CHECKING:
    from concurrent.futures import Executor

Progress = Callable[[Report, int, int], None]
"""Called with each model's report, the number finished and the total."""
_Task = tuple[Job, Request, list[Path]]


def run_batch(
    paths: Sequence[Path],
    output: Path | None,
    request: Request,
    workers: int | Executor | None,
    shard: tuple[int, int],
    progress: Progress | None,
) -> list[Report]:
    index, shards = shard
    if not 1 <= index <= shards:
        raise UsageError(f"there is no shard {index}/{shards}: they count from 1")
    found = search(paths, output, request)
    jobs, failures = found.jobs[index - 1 :: shards], found.failures[index - 1 :: shards]
    total = sum(map(len, jobs)) + len(failures)
    roots = set() if request.options.get("dry_run") else found.roots
    state = State(request) if roots else None
    reports: list[Report] = []

    def finish(finished: list[Report]) -> None:
        for report in finished:
            reports.append(report)
            if progress:
                progress(report, len(reports), total)

    finish([failure(path, error) for path, error in failures])
    tasks: list[_Task] = []
    for job in jobs:
        earlier, ours = state.recall(job) if state else (None, [])
        if earlier and not request.options.get("force"):
            finish(earlier)
        else:
            tasks.append((job, _for_job(request, job) if found.roots else request, ours))
    if tasks:
        _check_rules(request)
        unmarked = list(filter(_is_fresh, roots))
        for (job, _, ours), done in _run(tasks, workers):
            if any(report.written for report in done.reports):
                unmarked = [root for root in unmarked if not _mark(root)]
            if state:
                state.remember(job, done.reports, done.inputs, ours)
            finish(done.reports)
    return sorted(reports, key=lambda report: Path(report.model).parts)


def _run(tasks: list[_Task], workers: int | Executor | None) -> Iterator[tuple[_Task, Done]]:
    from migrate.batch.job import run_job  # a rerun with nothing to do never loads the pipeline

    if workers is None:
        workers = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if isinstance(workers, int) and min(workers, len(tasks)) <= 1:
        yield from ((task, run_job(*task)) for task in tasks)
        return
    from migrate.batch.workers import on_executor, on_processes

    tasks = sorted(tasks, key=_size, reverse=True)  # so that no core is left alone with a large model at the end
    if isinstance(workers, int):
        results = on_processes(min(workers, len(tasks), 61), run_job, tasks)  # Windows can wait on no more
    else:
        results = on_executor(workers, run_job, tasks)
    for task, result in results:
        if isinstance(result, BaseException):
            result = Done([lost(files.program, type(result).__name__) for files, _ in task[0]], None)
        yield task, result


def _size(task: _Task) -> int:
    with contextlib.suppress(OSError):
        return sum(files.program.stat().st_size for files, _ in task[0])
    return 0


def _for_job(request: Request, job: Job) -> Request:
    """Among many models, each has a folder of its own for a reproducer."""
    if not (folder := request.options.get("reproducer")):
        return request
    name = re.sub(r"\W+", "-", str(job[0].files.program)).strip("-")
    return Request(request.to, {**request.options, "reproducer": Path(folder, name)})


def _check_rules(request: Request) -> None:
    """A mistake in a rule file is the command's, and not each model's."""
    for path in request.options.get("rules", ()):
        from migrate.checkpoints.user_file import read_rules  # and with it the YAML parser

        read_rules(Path(path))


def _is_fresh(root: Path) -> bool:
    """A folder that already holds something is never marked, since its models may be the user's own."""
    with contextlib.suppress(OSError):
        return not os.listdir(root)
    return True


def _mark(root: Path) -> bool:
    """False while nothing has been written there."""
    with contextlib.suppress(OSError):
        (root / MARKER).write_bytes(b"migrate wrote this folder, and passes over it when it searches for models.\n")
        return True
    return False
