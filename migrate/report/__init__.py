"""One record of changes and findings, and its renderers."""

from typing import Literal

from migrate.errors import UsageError
from migrate.report.record import Batch, Report

Kind = Literal["text", "json", "markdown", "html", "junit", "github"]


def render(result: Report | Batch, kind: Kind = "text", *, verbose: bool = False) -> str:
    """A report in any of its forms. With `verbose`, text and Markdown leave nothing out."""
    batch = result if isinstance(result, Batch) else Batch([result])
    # A run imports only the renderer that it uses.
    if kind == "text":
        from migrate.report.text import text_page

        return str(text_page(batch, verbose))
    if kind == "json":
        from migrate.report.as_json import render_json

        return render_json(batch)
    if kind == "markdown":
        from migrate.report.markdown import render_markdown

        return render_markdown(batch, verbose)
    if kind == "html":
        from migrate.report.html import render_html

        return render_html(batch)
    if kind in ("junit", "github"):
        from migrate.report.ci import render_github, render_junit

        return render_junit(batch) if kind == "junit" else render_github(batch)
    raise UsageError(f"{kind!r} is not a kind of report")
