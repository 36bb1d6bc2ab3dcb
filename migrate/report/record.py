"""The record of one migration, as plain data."""

from collections import Counter
from dataclasses import dataclass, field

from migrate.graph import Model, Op
from migrate.pipeline import Outcome


@dataclass
class Change:
    """One rule, and every op that it changed."""

    id: str
    kind: str
    why: str
    since: str | None
    count: int = 0
    details: Counter[str] = field(default_factory=Counter)
    evidence: Counter[str] = field(default_factory=Counter)


@dataclass
class Finding:
    id: str
    severity: str
    op: str | None
    place: str | None
    message: str
    advice: str = ""


@dataclass
class Report:
    model: str
    writer: str
    target: str
    format: str
    status: str
    changes: list[Change]
    findings: list[Finding]
    written: list[str]


def report_of(outcome: Outcome) -> Report:
    places = _places(outcome.source)
    changes: dict[str, Change] = {}
    for op, steps in outcome.steps.items():
        for rule in dict.fromkeys(step.rule for step in steps):
            change = changes.setdefault(rule.id, Change(rule.id, rule.kind, rule.why, rule.since and str(rule.since)))
            change.count += 1
            change.details.update(step.detail or op.type for step in steps if step.rule is rule or step.rule == rule)
            change.evidence[outcome.evidence[op].status if op in outcome.evidence else "unchecked"] += 1
    findings = [
        Finding(blocked.id, "blocker", op.type if op else None, places.get(op), blocked.reason, blocked.advice)
        for op, blocked in outcome.blocked
    ]
    findings += [
        Finding("custom-op", "note", op.type, places.get(op), "no known release has it, so it is passed through")
        for op in outcome.unknown
    ]
    findings += [
        Finding("unchecked", "note", op.type, places.get(op), evidence.note)
        for op, evidence in outcome.evidence.items()
        if evidence.status == "unchecked" and evidence.note != "validation is off"
    ]
    status = "refused" if outcome.blocked else "changed" if outcome.is_changed else "unchanged"
    target, written = outcome.target, list(map(str, outcome.written))
    model = str(outcome.files.program)
    return Report(
        model, str(outcome.writer), target.title, target.format, status, [*changes.values()], findings, written
    )


def _places(model: Model) -> dict[Op | None, str]:
    return {op: f"block {b}, op {i}" for b, block in enumerate(model.blocks()) for i, op in enumerate(block.ops)}
