"""`upgrade`, `convert` and `repack`, which are one command with different targets."""

import inspect
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

import typer

import migrate
from migrate.cli import options as o
from migrate.cli import streams
from migrate.report import Kind
from migrate.report.record import Batch
from migrate.report.text import blockers_page, text_page
from migrate.request import NEWEST

_UPGRADE = """Move models to the newest known release, Paddle 3.3.1.

The output goes to upgraded/ beside the model, unless -o says otherwise. A tree is mirrored.

\b
Examples:
  migrate upgrade model.pdmodel
  migrate upgrade model.pdmodel --dry-run -v
  migrate upgrade models/ -o out/ --report-file report.html
  migrate upgrade models/ --check --report github
"""
_CONVERT = """Move models to any release or consumer, up or down.

The output goes to converted/ beside the model, unless -o says otherwise. A tree is mirrored.

\b
Examples:
  migrate convert model.json --to 2.6
  migrate convert model.json --to openvino -o out/
  migrate convert old_model/ --to 3.0 -o new/model.pdmodel
"""
_REPACK = """Change how models lie on disk, but not their release.

The output goes to repacked/ beside the model, unless -o says otherwise. A tree is mirrored.

\b
Examples:
  migrate repack fluid_model/ --format pdmodel
  migrate repack model.pdmodel --strip-debug -o small/
  migrate repack model.pdmodel --format fluid --weights separate
"""
_ABOUT_OPS = ("to", "rules", "allow", "skip", "no_validate", "strict", "device", "runtime", "reproducer")
_KIND_OF_SUFFIX: dict[str, Kind] = {".json": "json", ".md": "markdown", ".html": "html", ".xml": "junit"}


def add_commands(app: typer.Typer) -> None:
    _add(app, "upgrade", _UPGRADE, without=["to"], to=NEWEST)
    _add(app, "convert", _CONVERT, without=[])
    _add(app, "repack", _REPACK, without=_ABOUT_OPS, to=None)


def _add(app: typer.Typer, name: str, help: str, without: Collection[str], **fixed: Any) -> None:
    def command(**given: Any) -> None:
        _move(**given, **fixed)

    offered = [parameter for key, parameter in inspect.signature(_move).parameters.items() if key not in without]
    command.__signature__ = inspect.Signature(offered)  # type: ignore[attr-defined]
    app.command(name, help=help)(command)


def _move(
    paths: o.Paths,
    to: o.To,
    output: o.Output = None,
    format: o.Format = None,
    writer: o.Writer = None,
    params: o.Params = None,
    weights: o.Weights = "combined",
    strip_debug: o.StripDebug = False,
    dry_run: o.DryRun = False,
    check: o.Check = False,
    force: o.Force = False,
    no_validate: o.NoValidate = False,
    strict: o.Strict = False,
    device: o.Device = "auto",
    runtime: o.Runtime = None,
    reproducer: o.Reproducer = None,
    rules: o.Rules = None,
    allow: o.Allow = None,
    skip: o.Skip = None,
    report: o.Report = None,
    report_file: o.ReportFile = None,
    verbose: o.Verbose = False,
    jobs: o.Jobs = None,
    shard: o.Shard = None,
) -> None:
    streams.refuse_to_overwrite_a_model(report_file)
    with streams.progress_on_stderr() as progress:
        batch = migrate.convert_all(
            paths, to, output, check=check, jobs=jobs, shard=o.parse_shard(shard), progress=progress,
            format=format, writer=writer, params=params, weights=weights, strip_debug=strip_debug,
            dry_run=dry_run, force=force, validate=not no_validate, strict=strict, device=device,
            runtime=runtime, reproducer=reproducer, rules=rules or (), allow=allow or (), skip=skip or (),
        )  # fmt: skip
    shown, saved = _kinds(report, report_file)
    _present(batch, shown, verbose)
    if report_file:
        streams.save(migrate.render(batch, saved, verbose=verbose), report_file)
    raise typer.Exit(batch.exit_status)


def _kinds(asked: Kind | None, file: Path | None) -> tuple[Kind, Kind]:
    """For stdout and for the file. GitHub reads its annotations from stdout alone, so they stay there."""
    implied = _KIND_OF_SUFFIX.get(file.suffix.lower()) if file else None
    if asked == "github" and implied:
        return asked, implied
    return "text" if file else asked or "text", asked or implied or "text"


def _present(batch: Batch, kind: Kind, verbose: bool) -> None:
    is_text = kind == "text"
    only = batch.reports[0] if len(batch.reports) == 1 else None
    sys.stderr.writelines(each.traceback for each in batch.reports if each.traceback and (only or verbose))
    if only and only.status == "error":
        streams.complain(" ".join(f"{finding.message} {finding.advice}".strip() for finding in only.findings))
    elif only and not only.ok and not (is_text and streams.are_one()):
        streams.show(blockers_page(only, streams.width()), sys.stderr)
    if not is_text:
        sys.stdout.write(migrate.render(batch, kind, verbose=verbose))
    elif not (only and only.status == "error"):
        streams.show(text_page(batch, verbose, streams.width()))
