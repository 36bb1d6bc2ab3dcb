"""The report goes to stdout. Progress and errors go to stderr. Only a terminal gets colour, and so loads rich."""

import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from migrate.errors import UsageError, WriteError
from migrate.report import words
from migrate.report.page import Page
from migrate.report.record import Report

if TYPE_CHECKING:
    from migrate.batch.run import Progress


def prepare_streams() -> None:
    """A name that the locale cannot spell is escaped, and does not end the run."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def width() -> int:
    return max(60, min(shutil.get_terminal_size().columns, 110)) if sys.stdout.isatty() else 80


def are_one() -> bool:
    """Whether stdout and stderr lead to the same place, where anything said on both would stand twice."""
    try:
        return os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    except (OSError, ValueError):
        return False


def show(page: Page, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    if not stream.isatty() or os.environ.get("NO_COLOR"):
        stream.write(str(page))
        return
    from rich.console import Console
    from rich.text import Text

    Console(file=stream, soft_wrap=True).print(Text("\n").join(Text.assemble(*line) for line in page.lines))


def complain(message: str) -> None:
    print(f"error: {words.printable(message)}", file=sys.stderr)


def refuse_to_overwrite_a_model(file: Path | None) -> None:
    """One slip, as in `--report-file model.json`, must not cost the user a model."""
    if file and file.is_file():
        from migrate.formats.layout import programs_in

        real = file.resolve()
        if (
            real.suffix.lower() in (".pdiparams", ".pdparams")
            or real.name == "__params__"
            or real in programs_in(real.parent)
        ):
            raise UsageError(f"{file} is part of a model: choose another --report-file")


def save(text: str, file: Path) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8", "backslashreplace", newline="\n")
    except OSError as error:
        raise WriteError(f"{file}: {error.strerror}") from None


@contextmanager
def progress_on_stderr() -> Iterator["Progress"]:
    """A bar on a terminal, and a line for each model in a log. One model alone needs neither."""
    with ExitStack() as stack:
        bar = None

        def tell(report: Report, done: int, total: int) -> None:
            nonlocal bar
            if total == 1:
                return
            if not sys.stderr.isatty():
                print(_progress_line(report, done, total), file=sys.stderr, flush=True)
                return
            from rich.console import Console
            from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

            if bar is None:
                # No refresh thread, because workers may be forked while the bar is shown.
                columns = BarColumn(), MofNCompleteColumn(), "models,", TimeRemainingColumn(), "left"
                bar = Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True)
                stack.enter_context(bar).add_task("", total=total)
            if not report.ok:
                bar.console.out(_progress_line(report, done, total), style="red", highlight=False)
            bar.update(bar.task_ids[0], completed=done, refresh=not report.reused)

        yield tell


def _progress_line(report: Report, done: int, total: int) -> str:
    verdict = "skipped" if report.reused and report.ok else words.verdict(report)
    reasons = "".join(
        f"\n    {words.printable(words.explanation(found, report))}" for found in report.findings if found.stops
    )
    return f"[{done:>{len(str(total))}}/{total}] {verdict:<12} {words.printable(report.model)}{reasons}"
