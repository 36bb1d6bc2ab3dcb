"""The report for a pull request or a job summary."""

import re
from collections.abc import Iterable, Iterator

from migrate.report import words
from migrate.report.record import Batch, Report

_MOST_DETAILS = 12
_MOST_CHARACTERS = 60_000
"""GitHub refuses a comment of more than 65,536."""


def render_markdown(batch: Batch, verbose: bool = False) -> str:
    if len(batch.reports) == 1:
        report = batch.reports[0]
        return "\n\n".join([f"## {_code(report.model)}: {words.verdict(report)}", *_model(report, verbose)]) + "\n"
    ranked = sorted(batch.reports, key=lambda report: (report.ok, not batch.fails(report)))
    room = None if verbose else _MOST_CHARACTERS // 2
    rows = [
        _row(_code(report.model), words.verdict(report), words.validation(report.validation) if report.ok else "")
        for report in ranked
    ]
    table = "\n".join([*_header("Model", "Result", "Validation"), *_within(rows, room)])
    folded = (_folded(report, verbose) for report in ranked if report.changes or report.findings)
    return "\n\n".join([f"## {words.tally(batch)}", table, *_within(list(folded), room)]) + "\n"


def _folded(report: Report, verbose: bool) -> str:
    opening = f"<details{'' if report.ok else ' open'}><summary>\n\n{_code(report.model)}: {words.verdict(report)}"
    return "\n\n".join([opening, "</summary>", *_model(report, verbose), "</details>"])


def _model(report: Report, verbose: bool) -> Iterator[str]:
    if route := words.route(report):
        yield _text(route)
    if report.findings:
        yield "\n".join(
            f"- **{finding.severity}** {_code(finding.id)} {_text(words.explanation(finding, report))}"
            for finding in report.findings
        )
    if report.changes and (report.ok or verbose):
        rows = list(_header("Change", "Ops", "Evidence", "Why", "What"))
        for change in report.changes:
            details = words.details(change)
            shown = details if verbose else details[:_MOST_DETAILS]
            more = f", and {len(details) - len(shown):,} more" if shown != details else ""
            proof, what = words.evidence(change.validation), ", ".join(map(_code, shown)) + more
            rows.append(_row(_code(change.id), f"{change.count:,}", proof, _text(change.why), what))
        yield "\n".join(rows)
    validation = words.validation(report.validation) if report.status == "changed" else ""
    yield f"{validation} {_text(words.conclusion(report))}".strip()


def _within(parts: list[str], room: int | None) -> Iterator[str]:
    for position, part in enumerate(parts):
        if room is not None and (room := room - len(part) - 2) < 0:
            yield f"\nAnd {len(parts) - position:,} more, which `-v` lists."
            return
        yield part


def _header(*titles: str) -> Iterable[str]:
    return _row(*titles), "|" + "---|" * len(titles)


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _text(text: str) -> str:
    """Prose that may hold names. Entities also keep links, mentions and emoji from forming."""
    special = r"[\\`*\[\]<&|~$@#!]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\."
    return re.sub(special, lambda found: f"&#{ord(found[0])};", words.printable(text))


def _code(text: str) -> str:
    text = words.printable(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
