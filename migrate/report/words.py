"""The wording that all renderers share."""

import os
from collections import Counter
from itertools import groupby, takewhile
from pathlib import Path
from typing import get_args

from migrate.report.record import Batch, Change, Edit, Finding, Proof, Report, Side, Validation

FORMAT_NAMES = {"pir": "PIR json", "pdmodel": ".pdmodel", "fluid": "__model__"}


def printable(text: str) -> str:
    """Control characters, and those that reorder or hide text, are spelt out as Python would."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def short_name(text: str) -> str:
    return text.replace("pd_op.", "")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def size(bytes: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB"):
        if bytes < 1000 or unit == "GB":
            break
        bytes /= 1000
    return f"{bytes:,.{unit != 'bytes':d}f} {unit}"


def sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def side(about: Side) -> str:
    ops = "" if about.ops is None else f", {count(about.ops, 'op')}"
    return f"{about.release} ({FORMAT_NAMES[about.format]}{ops})"


def route(report: Report) -> str:
    return f"{side(report.source)} -> {side(report.target)}" if report.source and report.target else ""


def evidence(total: Validation) -> str:
    """`re-run on cpu`, or with counts where the ops do not all have the same."""
    kinds = {
        "FAILED": total.failed,
        f"re-run on {' and '.join(total.devices)}" if total.devices else "re-run": total.passed,
        "signature only": total.signature,
        "unchecked": total.unchecked,
    }
    present = {kind: number for kind, number in kinds.items() if number}
    return ", ".join(kind if len(present) == 1 else f"{number:,} {kind}" for kind, number in present.items())


def proof(edit: Edit) -> str:
    return evidence(edit.validation) + (f": {edit.note}" if edit.note else "")


def validation(total: Validation) -> str:
    """One sentence on all the changed ops of a model."""
    changed = total.passed + total.signature + total.unchecked + total.failed
    if not changed:
        return "No op changes."
    error = f" Largest error {total.largest_error:.2g}." if total.passed else ""
    return f"{count(changed, 'op')} changed: {evidence(total)}.{error}"


def details(change: Change) -> list[str]:
    """What a rule did, most frequent first. Ops that only keep their name in the other dialect come last."""
    counts: Counter[str] = Counter()
    kept: Counter[str] = Counter()
    for edit in change.edits:
        name = short_name(edit.op)
        for detail in edit.details:
            if detail == f"{name} -> {name}":
                kept[name] += len(edit.places)
            else:
                is_named = detail.startswith(f"{name} ") or change.id.startswith((f"{name}@", "signature"))
                counts[detail if is_named else f"{name}: {detail}"] += len(edit.places)
    first, *others = times(kept) or [""]
    return times(counts) + ([f"same name: {first}", *others] if kept else [])


def times(counts: Counter[str]) -> list[str]:
    return [text if number == 1 else f"{text} x{number:,}" for text, number in counts.most_common()]


def where(finding: Finding, most: int | None = 3) -> str:
    """`pad2d at block 0, op 3, 9, 12 and 4 more`."""
    shown = finding.places[:most]
    more = f" and {len(finding.places) - len(shown):,} more" if shown != finding.places else ""
    return f"{finding.op or ''}{' at ' if shown else ''}{all_places(shown)}{more}"


def all_places(places: list[str]) -> str:
    """`block 0, op 3, 9; block 1, op 2`."""
    blocks = groupby((place.rpartition(" ") for place in places), key=lambda parts: parts[0])
    return "; ".join(f"{block} {', '.join(number for *_, number in ops)}".strip() for block, ops in blocks)


def explanation(finding: Finding, under: Report | None = None) -> str:
    """A finding on one line. Under the model's name, its folder is not repeated."""
    subject = f"{where(finding)}: " if finding.op else ""
    folder = os.path.dirname(under.model) if under else ""
    message = finding.message.removeprefix(folder + os.sep) if folder else finding.message
    return f"{subject}{sentence(message)} {finding.advice}".strip()


def verdict(report: Report) -> str:
    """One word or two."""
    if report.status == "changed":
        return "written" if report.written else "would change"
    return "failed" if report.status == "error" else report.status


def conclusion(report: Report) -> str:
    if report.status == "refused":
        blockers = sum(len(finding.places) or 1 for finding in report.findings if finding.stops)
        return f"Refused, with {count(blockers, 'blocker')}. Nothing was written."
    if report.status == "error":
        return "Nothing was written."
    if not report.written and report.status == "changed":
        return f"{'It' if report.changes else 'Its version stamp or debugging data'} would change. Nothing was written."
    if not report.written:
        return "It needs no change."
    others = f" and {count(len(report.written) - 1, 'more file')}" if report.written[1:] else ""
    verb = "Wrote" if report.status == "changed" else "The program needs no change. Wrote"
    return f"{verb} {report.written[-1]}{others}."


def batch_validation(batch: Batch) -> str:
    """The evidence for all the models that passed."""
    total = Validation()
    for each in (report.validation for report in batch.reports if report.ok):
        for kind in get_args(Proof):
            if number := getattr(each, kind):
                total.add(kind, number, each.devices, each.largest_error)
    return validation(total)


def destination(batch: Batch) -> str:
    folders = [Path(report.written[-1]).parent.parts for report in batch.reports if report.written]
    shared = [names[0] for names in takewhile(lambda names: len(set(names)) == 1, zip(*folders))]
    return f"The output is in {os.path.join(*shared, '')}" if shared else ""


def tally(batch: Batch) -> str:
    """`12 models: 9 written, 2 refused, 1 failed.`"""
    order = ("written", "would change", "unchanged", "refused", "failed")
    verdicts = [verdict(report) for report in batch.reports]
    parts = ", ".join(f"{verdicts.count(word):,} {word}" for word in order if word in verdicts)
    reused = sum(report.reused for report in batch.reports)
    earlier = f" {reused:,} skipped, as done before." if reused else ""
    return f"{count(len(verdicts), 'model')}{parts and ': '}{parts}.{earlier}"


def brief(value: object) -> str:
    """An attribute's value, without the digits that float32 adds or the tail of a long list."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(brief, value[:8]))}{', ...' if value[8:] else ''}]"
    text = f"{value:.7g}" if isinstance(value, float) else repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
