"""The report for a terminal."""

from migrate.report.record import Report


def render_text(report: Report) -> str:
    lines = [f"{report.model}: Paddle {report.writer} -> {report.target} ({report.format})"]
    for change in report.changes:
        evidence = ", ".join(f"{count} {status}" for status, count in change.evidence.items())
        lines.append(f"  {change.id} x{change.count} [{evidence}] {change.why}")
        lines += [f"      {detail} x{count}" for detail, count in change.details.items()]
    lines += [f"{f.severity}: {f.op} at {f.place}: {f.message}. {f.advice}" for f in report.findings]
    return "\n".join([*lines, report.status])
