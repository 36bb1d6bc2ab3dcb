"""The reports that CI services read: JUnit XML and GitHub's workflow commands."""

from xml.etree import ElementTree

from migrate.report import words
from migrate.report.record import Batch, Report
from migrate.report.text import text_page

_LEVELS = {"error": "error", "blocker": "error", "warning": "warning", "note": "notice"}


def render_junit(batch: Batch) -> str:
    """One test case for each model. A refusal is a failure, and an unreadable model an error."""
    errors = batch.counts["error"]
    totals = {"tests": len(batch.reports), "failures": sum(map(batch.fails, batch.reports)) - errors, "errors": errors}
    counts = {name: str(number) for name, number in totals.items()}
    suites = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(suites, "testsuite", counts, name="migrate", skipped="0")
    for report in batch.reports:
        name = words.printable(report.model)
        case = ElementTree.SubElement(suite, "testcase", classname="migrate", name=name, file=name)
        if batch.fails(report):
            id, message = _reason(report)
            tag = "error" if report.status == "error" else "failure"
            body = ElementTree.SubElement(case, tag, type=id, message=words.printable(message))
        else:
            body = ElementTree.SubElement(case, "system-out")
        body.text = str(text_page(Batch([report])))
    ElementTree.indent(suites)
    return ElementTree.tostring(suites, "us-ascii", xml_declaration=True).decode() + "\n"


def render_github(batch: Batch) -> str:
    lines = []
    for report in batch.reports:
        for finding in report.findings:
            lines.append(_command(_LEVELS[finding.severity], report.model, finding.id, words.explanation(finding)))
        if report.ok and batch.fails(report):
            lines.append(_command("error", report.model, *_reason(report)))
    return "\n".join([*lines, words.tally(batch)]) + "\n"


def _reason(report: Report) -> tuple[str, str]:
    if finding := next((finding for finding in report.findings if finding.stops), None):
        return finding.id, words.explanation(finding)
    rules = ", ".join(change.id for change in report.changes) or "only its version stamp"
    return "would-change", f"It would change: {words.route(report)}; {rules}."


def _command(level: str, file: str, id: str, message: str) -> str:
    def data(text: str) -> str:
        return words.printable(text).replace("%", "%25")

    def field(text: str) -> str:
        return data(text).replace(":", "%3A").replace(",", "%2C")

    return f"::{level} file={field(file)},title={field(f'migrate {id}')}::{data(message)}"
