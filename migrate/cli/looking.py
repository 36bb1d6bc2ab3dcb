"""The commands that write no model: `inspect`, `diff`, `verify` and `rules`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import migrate
from migrate.cli import options as o
from migrate.cli import streams
from migrate.report.page import Page


def inspect(
    path: o.Model,
    to: o.OnlyTo = None,
    writer: o.Writer = None,
    params: o.Params = None,
    rules: o.Rules = None,
    report: o.PlainReport = "text",
    report_file: o.ReportFile = None,
    verbose: o.Verbose = False,
) -> None:
    """Show what a model is, and where it can go.

    \b
    Examples:
      migrate inspect model.pdmodel
      migrate inspect model.json --to 2.4
    """
    from migrate.explain.text import inspection_page

    found = migrate.inspect(path, to=to or (), writer=writer, params=params, rules=rules or ())
    _present(inspection_page(found, verbose or bool(to), streams.width()), found, report, report_file)


def diff(
    old: o.Old,
    new: o.New,
    report: o.PlainReport = "text",
    report_file: o.ReportFile = None,
    verbose: o.Verbose = False,
    check: Annotated[bool, typer.Option("--check", help="Exit with 3 if they differ.")] = False,
) -> None:
    """Show what differs between two models, in any formats.

    Ops are matched by structure and not by the names of their temporaries. Weights are compared too.

    \b
    Example:
      migrate diff model.pdmodel upgraded/model.json
    """
    from migrate.explain.text import difference_page

    found = migrate.diff(old, new)
    _present(difference_page(found, verbose, streams.width()), found, report, report_file)
    raise typer.Exit(3 if check and not found.same else 0)


def verify(
    old: o.Old,
    new: o.New,
    inputs: o.Inputs = None,
    device: o.Device = "auto",
    runtime: o.Runtime = None,
    writer: o.Writer = None,
    params: o.Params = None,
    report: o.PlainReport = "text",
    report_file: o.ReportFile = None,
) -> None:
    """Run two models whole, and name the op where they part.

    The exit status is 0 only if both ran and gave the same outputs. --from and --params are about OLD.

    \b
    Examples:
      migrate verify model.pdmodel upgraded/model.json
      migrate verify model.pdmodel upgraded/ --inputs sample.npz
      migrate verify model.pdmodel upgraded/ --runtime .venv/bin/python
    """
    from migrate.explain.text import verification_page

    found = migrate.verify(old, new, inputs=inputs, device=device, runtime=runtime, writer=writer, params=params)
    _present(verification_page(found, streams.width()), found, report, report_file)
    raise typer.Exit(0 if found.status == "same" else 1)


def rules(
    op: Annotated[str | None, typer.Argument(metavar="[OP]", help="An op in either dialect, or a rule's id.")] = None,
    rules: o.Rules = None,
    report: o.PlainReport = "text",
    report_file: o.ReportFile = None,
    verbose: o.Verbose = False,
) -> None:
    """List the rules, and why each exists.

    \b
    Examples:
      migrate rules
      migrate rules leaky_relu
    """
    from migrate.explain.text import rules_page

    found = migrate.rules(op, files=rules or ())
    _present(rules_page(found, verbose or bool(op), streams.width()), {"rules": found}, report, report_file)


def _present(page: Page, record: Any, kind: str, file: Path | None) -> None:
    """When the report goes to a file, stdout has the text."""
    text = str(page)
    if kind == "json" or (file and file.suffix.lower() == ".json"):
        from migrate.report.as_json import dumps, plain

        text = dumps(plain(record))
    if file:
        streams.refuse_to_overwrite_a_model(file)
        streams.save(text, file)
    if kind == "json" and not file:
        sys.stdout.write(text)
    else:
        streams.show(page)
