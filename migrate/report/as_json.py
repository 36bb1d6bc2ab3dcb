"""The report for programs. Within one `schema_version`, keys are added but never removed or changed in meaning."""

import json
from typing import Any

from migrate import __version__
from migrate.report.record import Batch, Change, Edit, Example, Finding, Node, Report, Side, Validation

SCHEMA_VERSION = 1


def render_json(batch: Batch) -> str:
    counts = {status: batch.counts[status] for status in ("changed", "unchanged", "refused", "error")}
    return dumps({"exit_status": batch.exit_status, "counts": counts, "models": batch.reports})


def dumps(content: dict[str, Any]) -> str:
    """Records become objects. The text is ASCII, so it survives any terminal and encoding."""
    stamp = {"schema_version": SCHEMA_VERSION, "tool_version": __version__}
    return json.dumps(stamp | content, default=vars, indent=1) + "\n"


def report_from(stored: dict[str, Any]) -> Report:
    """The inverse of `json.dumps(report, default=vars)`."""
    nested: dict[str, Any] = {
        "source": stored["source"] and Side(**stored["source"]),
        "target": stored["target"] and Side(**stored["target"]),
        "changes": list(map(_change_from, stored["changes"])),
        "findings": [Finding(**finding) for finding in stored["findings"]],
        "validation": Validation(**stored["validation"]),
    }
    return Report(**stored | nested)


def _change_from(stored: dict[str, Any]) -> Change:
    if example := stored["example"]:
        example = Example(**example | {side: [Node(**node) for node in example[side]] for side in ("before", "after")})
    nested: dict[str, Any] = {"edits": [Edit(**edit) for edit in stored["edits"]], "example": example}
    return Change(**stored | nested)


def plain(record: Any) -> Any:
    """With every named tuple as a dictionary, which `json` would write as a list."""
    if hasattr(record, "_asdict"):
        record = record._asdict()
    if isinstance(record, dict):
        return {key: plain(value) for key, value in record.items()}
    return list(map(plain, record)) if isinstance(record, list | tuple) else record
