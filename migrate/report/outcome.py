"""Turns the pipeline's outcome into the record."""

import math
from collections.abc import Iterator

from migrate.graph import Op
from migrate.pipeline import Outcome
from migrate.report.examples import example_of
from migrate.report.findings import Found, grouped, places_in, side_of
from migrate.report.record import Change, Edit, Report, Side, Validation
from migrate.report.words import short_name
from migrate.rewriting.constants import CONSTANT_OPS
from migrate.rewriting.context import Rule
from migrate.rewriting.registry import REWRITES
from migrate.validate.evidence import Evidence

_NOT_REACHED = Evidence("unchecked", "the model was refused before validation")


def report_of(outcome: Outcome) -> Report:
    places, result, target = places_in(outcome.source), outcome.result, outcome.target
    is_refused = bool(outcome.blocked)
    report = Report(
        str(outcome.files.program),
        "refused" if is_refused else "changed" if outcome.is_changed else "unchanged",
        side_of(outcome.source, outcome.writer, outcome.files),
        Side(target.title, target.format, None if result is None or is_refused else sum(1 for _ in result.walk())),
        _changes(outcome, places),
        grouped(_findings(outcome), places),
        Validation(),
        list(map(str, outcome.written)),
    )
    for op in outcome.steps:
        found = outcome.evidence.get(op, _NOT_REACHED)
        report.validation.add(found.status, 1, list(found.devices), _error(found))
    return report


def _changes(outcome: Outcome, places: dict[Op, str]) -> list[Change]:
    replacements = outcome.replacements()
    used = {value for op in outcome.source.walk() for value in op.operands}
    changes: dict[str, Change] = {}
    edits: dict[object, Edit] = {}
    for op, steps in outcome.steps.items():
        found, place = outcome.evidence.get(op, _NOT_REACHED), places.get(op, "added")
        by_rule: dict[Rule, dict[str, None]] = {}
        for rule, detail in steps:
            is_rewrite = not detail or detail in REWRITES
            said = _becomes(op, outcome, replacements) if is_rewrite else short_name(detail)
            by_rule.setdefault(rule, {})[said] = None
        for rule, details in by_rule.items():
            if (change := changes.get(rule.id)) is None:
                change = changes[rule.id] = Change(rule.id, rule.kind, rule.why, rule.since and str(rule.since), [])
                if outcome.result is not None and rule.kind != "signature":
                    change.example = example_of(op, replacements[op], place, used, " ".join(details))
            key = rule.id, op.type, *details, found.status, found.note, found.devices
            if (edit := edits.get(key)) is None:
                edit = edits[key] = Edit(op.type, list(details), [], found.status, found.note, list(found.devices))
                change.edits.append(edit)
            edit.places.append(place)
            edit.largest_error = max(edit.largest_error, _error(found))
    return sorted(changes.values(), key=lambda change: change.rank)


def _error(evidence: Evidence) -> float:
    """JSON has no infinity. Such a mismatch is told by its note."""
    return float(evidence.largest_error) if math.isfinite(evidence.largest_error) else 0.0


def _becomes(op: Op, outcome: Outcome, replacements: dict[Op, list[Op]]) -> str:
    if outcome.result is None:
        return f"{short_name(op.type)} is rewritten"
    types = list(dict.fromkeys(new.type for new in replacements[op]))
    telling = [type for type in types if type not in CONSTANT_OPS] or types
    name, made = short_name(op.type), short_name(" + ".join(telling))
    if made == name:
        return f"{name} with other arguments"
    return f"{name} -> {made}" if made else f"{name} is removed"


def _findings(outcome: Outcome) -> Iterator[Found]:
    for op, blocked in outcome.blocked:
        yield op, blocked.id, "blocker", blocked.reason, blocked.advice
    blocked_ops = {op for op, _ in outcome.blocked}
    for op, found in outcome.evidence.items():
        if found.status == "unchecked" and found.note != "validation is off" and op not in blocked_ops:
            yield op, "unchecked", "warning", f"its change is unchecked: {found.note}", ""
    for op in outcome.unknown:
        message = "no known release of Paddle has this custom op, so it is passed through untouched"
        yield op, "custom-op", "warning", message, "Load its library on the target before the model."
    for id, message in outcome.notes:
        yield None, id, "warning" if id == "runtime-fault" else "note", message, ""
