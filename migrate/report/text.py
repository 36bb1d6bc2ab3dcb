"""The report for a terminal."""

from collections import Counter
from collections.abc import Iterable

from migrate.report import words
from migrate.report.page import Page, Span
from migrate.report.record import Batch, Change, Finding, Report, Validation

_SCREEN = 48
_ROOMS = ((None, 4), (2, 2), (1, 1), (1, 0), (0, 0))
"""Lines for a change's reason and for its details, tried in turn until the report fits a screen."""
_MOST_LISTED = 5
_STYLES = {"error": "red", "blocker": "red", "refused": "red", "warning": "yellow", "changed": "green"}


def text_page(batch: Batch, verbose: bool = False, width: int = 80) -> Page:
    if len(batch.reports) == 1 and not verbose:
        pages = (_write_model(Page(width), batch.reports[0], *room) for room in _ROOMS)
        return next(page for page, room in zip(pages, _ROOMS) if len(page.lines) <= _SCREEN or room == _ROOMS[-1])
    page = Page(width)
    for report in batch.reports if verbose else ():
        page.gap()
        _write_model(page, report, None, None, verbose=True)
    if len(batch.reports) != 1:
        _write_summary(page, batch, None if verbose else _MOST_LISTED)
    return page


def blockers_page(report: Report, width: int = 80) -> Page:
    """Why one model was not written."""
    page = Page(width)
    page.line(Span(f"{report.model}: {words.verdict(report)}", "bold red"))
    write_findings(page, (finding for finding in report.findings if finding.stops))
    return page


def write_findings(page: Page, findings: Iterable[Finding], verbose: bool = False) -> None:
    for finding in findings:
        style = _STYLES.get(finding.severity, "cyan")
        label = f"{finding.severity} [{finding.id}]"
        places = words.where(finding, None if verbose else 1)
        if len(label + places) + 3 <= page.width:
            page.line("  ", Span(label, style), " ", Span(places, "bold"))
        else:
            page.line("  ", Span(label, style))
            page.paragraph(places, 4, "bold")
        page.paragraph(words.sentence(finding.message), 4)
        if finding.advice:
            page.paragraph(finding.advice, 4, "cyan")


def _write_model(page: Page, report: Report, why: int | None, details: int | None, verbose: bool = False) -> Page:
    page.line(Span(report.model, "bold"))
    if route := words.route(report):
        page.paragraph(route, style="dim")
    if report.changes and (report.ok or verbose):
        page.heading("Changes")
        for change in report.changes:
            _write_change(page, change, why, details, verbose)
    if report.findings:
        page.heading("Findings")
        write_findings(page, report.findings, verbose)
    page.gap()
    if report.status == "changed":
        page.paragraph(words.validation(report.validation))
    page.paragraph(words.conclusion(report), style=f"bold {_STYLES.get(report.status, '')}")
    return page


def _write_change(page: Page, change: Change, why: int | None, details: int | None, verbose: bool) -> None:
    total = change.validation
    summary = f"{words.count(change.count, 'op')}, {words.evidence(total)}"
    page.ends(Span(change.id, "cyan"), Span(summary, _evidence_style(total)), indent=2)
    if why != 0:
        page.paragraph(change.why, 4, "dim", why)
    if verbose:
        for edit in change.edits:
            page.items(edit.details, 4)
            page.paragraph(f"{words.proof(edit)}; {edit.op} at {words.all_places(edit.places)}", 6, "dim")
    elif change.id == "op-names":
        page.items(words.details(change), 4, most=(details or 0) + 3)
    elif details:
        page.items(words.details(change), 4, most=details)


def _evidence_style(total: Validation) -> str:
    return "red" if total.failed else "yellow" if total.unchecked else "green" if total.passed else "dim"


def _write_summary(page: Page, batch: Batch, most: int | None) -> None:
    def findings(severity: str) -> Counter[str]:
        about = ([found for found in report.findings if found.severity == severity] for report in batch.reports)
        return Counter(name for each in about for name in dict.fromkeys(map(_subject, each)))

    rules = Counter(change.id for report in batch.reports if report.ok for change in report.changes)
    for title, counts in (("Changes", rules), ("Warnings", findings("warning")), ("Blockers", findings("blocker"))):
        if counts:
            page.heading(f"{title}, by the number of models")
            page.items(words.times(counts), 2, most=most and 3)
    for status, title in (("changed", "Would change"), ("refused", "Refused"), ("error", "Failed")):
        if listed := [report for report in batch.reports if report.status == status and batch.fails(report)]:
            page.heading(title)
            for report in listed[:most]:
                page.line("  ", Span(report.model, _STYLES[status] if not report.ok else "yellow"))
                if reasons := [finding for finding in report.findings if finding.stops]:
                    more = f" ({len(reasons) - 1} more)" if reasons[1:] else ""
                    page.paragraph(words.explanation(reasons[0], report) + more, 4, most=most and 2)
            if most and listed[most:]:
                page.line(f"  and {len(listed) - most:,} more, which -v lists")
    page.gap()
    for text in filter(None, (words.batch_validation(batch) if rules else "", words.destination(batch))):
        page.paragraph(text)
    page.paragraph(words.tally(batch), style="bold red" if batch.exit_status else "bold green")


def _subject(finding: Finding) -> str:
    return f"{words.short_name(finding.op)} [{finding.id}]" if finding.op else finding.id
