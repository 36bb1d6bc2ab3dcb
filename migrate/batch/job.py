"""What a worker does with one job. Everything that goes in or comes out can be pickled."""

import os
import time
import traceback
from dataclasses import replace
from pathlib import Path

from migrate import pipeline
from migrate.batch.discovery import Job
from migrate.batch.results import Done, failure
from migrate.batch.state import Stamps, stamps
from migrate.errors import MigrateError
from migrate.report.outcome import report_of
from migrate.report.record import Finding, Report
from migrate.request import Request


def run_job(job: Job, request: Request, replaceable: list[Path]) -> Done:
    """No member of a set is written unless all can be."""
    started = time.time_ns()
    spelt = [output / os.path.relpath(path, output) for _, output in job for path in replaceable]
    options = replace(request.for_pipeline(), replaceable=spelt)
    is_set = len(job) > 1
    reports: list[Report] = []
    outcomes: dict[int, pipeline.Outcome] = {}
    for position, (files, output) in enumerate(job):
        try:
            outcomes[position] = pipeline.run(files, output, replace(options, dry_run=options.dry_run or is_set))
            reports.append(report_of(outcomes[position]))
        except Exception as error:
            reports.append(_failed(files.program, error))
    for position, (files, output) in enumerate(job if is_set else ()):
        if culprit := next((report for report in reports if not report.ok), None):
            _hold_back(reports[position:], culprit)
            break
        try:
            if not options.dry_run:
                pipeline.write(outcomes[position], output, options)
                reports[position].written = list(map(str, outcomes[position].written))
        except Exception as error:
            reports[position] = _failed(files.program, error)
    if any(report.status == "error" for report in reports):
        return Done(reports, None)
    inputs = stamps(path for outcome in outcomes.values() for path in outcome.inputs)
    return Done(reports, None if _changed_since(started, inputs) else inputs)


def _hold_back(reports: list[Report], culprit: Report) -> None:
    message = f"it is one of a set with {culprit.model}, which cannot be written"
    for report in reports:
        if report.ok:
            report.status = "refused"
            report.findings.insert(0, Finding("incomplete-set", "blocker", message, "Name its file to move it alone."))


def _failed(program: Path, error: Exception) -> Report:
    report = failure(program, error)
    if not isinstance(error, MigrateError | OSError | MemoryError):
        report.traceback = traceback.format_exc()
    return report


def _changed_since(moment: int, files: Stamps) -> bool:
    now = time.time_ns()
    return any(stamp is None or any(moment <= when <= now for when in stamp[1:]) for stamp in files.values())
