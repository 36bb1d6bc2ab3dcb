"""Argument parsing only."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from migrate.errors import MigrateError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command("upgrade")
@app.command()
def convert(
    path: Path,
    to: str = "3.3",
    output: Annotated[Path | None, typer.Option("-o")] = None,
    format: str | None = None,
    writer: Annotated[str | None, typer.Option("--from")] = None,
    allow: list[str] | None = None,
    skip: list[str] | None = None,
    validate: bool = True,
    strict: bool = False,
    dry_run: bool = False,
    force: bool = False,
) -> None:
    from migrate import api
    from migrate.report.text import render_text

    report = api.convert(
        path, to, output, format=format, writer=writer, allow=allow or (), skip=skip or (),
        validate=validate, strict=strict, dry_run=dry_run, force=force,
    )  # fmt: skip
    print(render_text(report))
    for finding in report.findings:
        if finding.severity == "blocker":
            print(f"{finding.op}: {finding.message}", file=sys.stderr)
    raise typer.Exit(report.status == "refused")


def main() -> None:
    try:
        app()
    except MigrateError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
