"""One function per verb."""

from collections.abc import Sequence
from pathlib import Path

from migrate import pipeline
from migrate.catalog.targets import find_target
from migrate.formats import locate
from migrate.report.record import Report, report_of


def convert(
    path: str | Path,
    to: str,
    output: str | Path | None = None,
    *,
    format: str | None = None,
    writer: str | None = None,
    params: Path | None = None,
    rules: Sequence[Path] = (),
    allow: Sequence[str] = (),
    skip: Sequence[str] = (),
    validate: bool = True,
    strict: bool = False,
    dry_run: bool = False,
    force: bool = False,
) -> Report:
    files = locate(Path(path), params)
    target = find_target(to, format, tuple(skip))
    options = pipeline.Options(target, writer, rules, allow, validate, strict, dry_run=dry_run, force=force)
    return report_of(pipeline.run(files, Path(output or files.program.parent / "converted"), options))
