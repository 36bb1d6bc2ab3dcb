"""Runs tasks on other processes, and carries on when one of those dies."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    as_completed,
    wait,
)
from typing import Any, TypeVar

Result = TypeVar("Result")
Task = tuple[Any, ...]
"""The arguments of one call."""


def on_executor(
    executor: Executor, function: Callable[..., Result], tasks: Iterable[Task]
) -> Iterator[tuple[Task, Result | BaseException]]:
    """Each task with its result, as it finishes. The executor is the caller's, and so is any retrying."""
    running: dict[Future[Result], Task] = {}
    try:
        for task in tasks:
            try:
                running[executor.submit(function, *task)] = task
            except BrokenExecutor as error:
                yield task, error
        for future in as_completed(running):
            yield running[future], _result(future)
    finally:
        for future in running:
            future.cancel()


def on_processes(
    count: int, function: Callable[..., Result], tasks: Iterable[Task]
) -> Iterator[tuple[Task, Result | BaseException]]:
    """A dead worker breaks its whole pool, so each task that was in it is tried again alone, to find the cause."""
    waiting = deque(tasks)
    while waiting:
        running: dict[Future[Result], Task] = {}
        with ProcessPoolExecutor(count, initializer=_start_worker) as pool:
            yield from _until_broken(pool, function, waiting, running, 2 * count)
        for task in running.values():
            with ProcessPoolExecutor(1, initializer=_start_worker) as pool:
                yield from on_executor(pool, function, [task])


def _until_broken(
    pool: Executor,
    function: Callable[..., Result],
    waiting: deque[Task],
    running: dict[Future[Result], Task],
    most: int,
) -> Iterator[tuple[Task, Result | BaseException]]:
    """Leaves in `running` the tasks that a broken pool took with it."""
    while waiting or running:
        try:
            while waiting and len(running) < most:
                future = pool.submit(function, *waiting[0])
                running[future] = waiting.popleft()
        except BrokenExecutor:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            if isinstance(result := _result(future), BrokenExecutor):
                return
            yield running.pop(future), result


def _result(future: Future[Result]) -> Result | BaseException:
    try:
        return future.result()
    except Exception as error:
        return error


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the parent lets it finish the model in hand
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # there is already a worker for each core
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
