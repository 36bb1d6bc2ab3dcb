"""What comes back from a job, or stands in for that when it fails."""

from pathlib import Path
from typing import NamedTuple

from migrate.batch.state import Stamps
from migrate.errors import MigrateError, ReadError, WriteError
from migrate.report.record import Finding, Report


class Done(NamedTuple):
    reports: list[Report]
    inputs: Stamps | None
    """The files that it read. None if a rerun must not rely on this one."""


def failure(model: Path, error: BaseException) -> Report:
    if isinstance(error, MigrateError):
        id = (
            "unreadable" if isinstance(error, ReadError) else "unwritable" if isinstance(error, WriteError) else "usage"
        )
        finding = Finding(id, "error", str(error))
    elif isinstance(error, OSError):
        finding = Finding("unreadable", "error", f"{error.filename or model}: {error.strerror}")
    elif isinstance(error, MemoryError):
        finding = Finding("out-of-memory", "error", f"{model}: there is not enough memory for it", "Try a lower -j.")
    else:
        message = f"{model}: {type(error).__name__}: {error}"
        finding = Finding("internal-error", "error", message, "This is a fault in migrate: please report it.")
    return Report(str(model), "error", findings=[finding])


def lost(model: Path, cause: str) -> Report:
    message = f"{model}: the worker that had it was lost ({cause})"
    advice = "If memory ran out, try a lower -j."
    return Report(str(model), "error", findings=[Finding("worker-lost", "error", message, advice)])
