"""The answers of `inspect`, `diff`, `verify` and `rules`, for a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from migrate.report import words
from migrate.report.page import Page, Span
from migrate.report.text import write_findings

if TYPE_CHECKING:
    from migrate.explain.difference import Difference
    from migrate.explain.inspection import Inspection, Outlook
    from migrate.explain.rules import RuleEntry
    from migrate.validate.verify import Verification

_Item = TypeVar("_Item")
_MARGIN = 11
_SIGNS = {"removed": Span("-", "red"), "added": Span("+", "green"), "changed": Span("~", "yellow")}
_RULE_KINDS = {
    "checkpoint": "Checkpoints: what changed in an op, and in which release",
    "workaround": "Workarounds for faults of a runtime (--skip ID leaves one out)",
    "stand-in": "Stand-ins, for an op that the target lacks",
    "translation": "Translations between ProgramDesc and PIR",
}


def inspection_page(found: Inspection, verbose: bool = False, width: int = 80) -> Page:
    page, most = Page(width), None if verbose else 4
    page.line(Span(found.model, "bold"))
    page.gap()
    page.paragraph(f"{found.source.release} ({found.writer_evidence})", _MARGIN, label="Writer")
    dialect = "" if found.source.format == "pir" else " (ProgramDesc)"
    page.paragraph(words.FORMAT_NAMES[found.source.format] + dialect, _MARGIN, label="Format")
    for label, tensors in (("Inputs", found.inputs), ("Outputs", found.outputs)):
        page.items([f"{name}: {type}" for name, type in tensors] or ["none"], _MARGIN, most=most, label=label)
    page.paragraph(_weights(found), _MARGIN, label="Weights")
    if found.companions:
        page.items(found.companions, _MARGIN, most=most, label="With it")
    blocks = f", in {found.blocks:,} blocks" if found.blocks > 1 else ""
    page.paragraph(f"{found.source.ops:,} of {words.count(len(found.ops), 'type')}{blocks}", _MARGIN, label="Ops")
    page.items([words.short_name(text) for text in words.times(Counter(found.ops))], _MARGIN, "dim", most)
    if found.custom_ops:
        page.items(found.custom_ops, _MARGIN, "yellow", label="Custom")
    page.heading("Where it can go")
    for outlook in found.targets:
        _write_outlook(page, outlook, verbose)
    first = found.targets[0]
    if first.changes and not verbose:
        page.heading(f"Pending changes for {first.target}")
        page.items(words.times(Counter({change.id: change.ops for change in first.changes})), 2, most=most)
    _write_hazards(page, found.targets)
    page.gap()
    page.paragraph("Nothing was validated. `migrate convert --to TARGET --dry-run` does that.", style="dim")
    return page


def _weights(found: Inspection) -> str:
    if not found.weights:
        return "none"
    total, dtypes = sum(found.weights.values()), ", ".join(words.times(Counter(found.weights)))
    dtypes = dtypes if len(found.weights) > 1 else next(iter(found.weights))
    where = "one file" if found.weights_file else "one file each"
    return f"{words.size(found.weight_bytes)} in {words.count(total, 'tensor')} ({dtypes}), {where}"


def _write_outlook(page: Page, outlook: Outlook, verbose: bool) -> None:
    name = f"  {outlook.target:<15}{words.FORMAT_NAMES[outlook.format]:<11}"
    if outlook.blockers:
        ops = list(dict.fromkeys(words.short_name(finding.op or finding.id) for finding in outlook.blockers))
        page.line(name, Span("no", "bold red"), "   blocked by ", ", ".join(ops[:2]), " and more" * bool(ops[2:]))
    else:
        rules = f"  with {words.count(len(outlook.changes), 'rule')}" if outlook.changes else "  with no op changed"
        page.line(name, Span("yes", "bold green"), rules)
    if verbose:
        write_findings(page, outlook.blockers)
        for change in outlook.changes if outlook.ok else ():
            page.ends(Span(change.id, "cyan"), Span(words.count(change.ops, "op")), indent=4)
            page.paragraph(change.why, 6, "dim")


def _write_hazards(page: Page, outlooks: list[Outlook]) -> None:
    hazards: dict[tuple[str, str], dict[str, int]] = {}
    for outlook in outlooks:
        for change in outlook.changes:
            if change.silent:
                hazards.setdefault((change.id, change.why), {})[outlook.target.removeprefix("Paddle ")] = change.ops
    if hazards:
        page.heading("May be silently wrong, if run there as it is")
    for (id, why), targets in hazards.items():
        page.ends(Span(id, "yellow"), Span(words.count(max(targets.values()), "op")), indent=2)
        page.paragraph(f"On {', '.join(targets)}. {why}", 4, "dim")


def difference_page(found: Difference, verbose: bool = False, width: int = 80) -> Page:
    page = Page(width)
    for sign, path, side in (("removed", found.old_model, found.old), ("added", found.new_model, found.new)):
        page.line(Span(f"{_SIGNS[sign].text * 3} ", _SIGNS[sign].style), Span(path, "bold"))
        page.line("    ", Span(words.side(side), "dim"))
    if found.interface:
        page.heading("Inputs and outputs")
        for text in found.interface:
            page.paragraph(text, 2)
    if found.renames:
        page.heading("Renamed ops")
        page.items(words.times(Counter(found.renames)), 2, most=None if verbose else 6)
    for group in _first(page, "Ops", found.ops, None if verbose else 14):
        number = f" x{len(group.places):,}" if group.places[1:] else ""
        place = group.places[0] + ", ..." * bool(group.places[1:]) if group.places else ""
        name = Span(f"{_SIGNS[group.kind].text} {words.short_name(group.op)}{number}", _SIGNS[group.kind].style)
        page.ends(name, Span(place, "dim"), indent=2)
        page.items(group.details, 4, most=None if verbose else 2)
        if verbose and group.places[1:]:
            page.paragraph(f"at {words.all_places(group.places)}", 4, "dim")
    for weight in _first(page, "Weights", found.weights, None if verbose else 8):
        page.ends(Span(f"{_SIGNS[weight.kind].text} {weight.name}", _SIGNS[weight.kind].style), Span(weight.detail), 2)
    page.gap()
    alike = f"{words.count(found.same_ops, 'op')} and {words.count(found.same_weights, 'weight')}"
    if found.same:
        page.paragraph(f"They are the same: {alike}.", style="bold green")
    else:
        page.paragraph(f"{alike} match. `migrate verify` tells whether the outputs do.", style="bold")
    return page


def _first(page: Page, title: str, items: Sequence[_Item], most: int | None) -> Sequence[_Item]:
    if items:
        page.heading(title + (f" (the first {most} of {len(items):,}; -v lists all)" if most and items[most:] else ""))
    return items[:most]


def verification_page(found: Verification, width: int = 80) -> Page:
    page = Page(width)
    if found.inputs:
        page.items([f"{name}: {type}" for name, type in found.inputs.items()], _MARGIN, label="Inputs")
    if found.devices:
        page.paragraph(f"the reference kernels, on {' and '.join(found.devices)}", _MARGIN, label="Run with")
    for run in found.runtime:
        error = f", largest error {run.largest_error:.2g}" if run.status == "same" else ""
        text = f"{run.loader}: {run.status}{error}{run.note and ': '}{run.note}"
        page.paragraph(text, _MARGIN, "" if run.status in ("same", "ran") else "yellow", label="Paddle")
    if found.old_op or found.new_op:
        page.heading("They first part at")
    for label, parting in (("  old", found.old_op), ("  new", found.new_op)):
        if parting:
            page.paragraph(f"{parting.op} at {parting.place}, which gives {parting.result}", _MARGIN, label=label)
    page.gap()
    if found.status == "same":
        if found.note:
            page.paragraph(words.sentence(found.note), style="yellow")
        page.paragraph(f"The outputs are the same. Largest error {found.largest_error:.2g}.", style="bold green")
    elif found.status == "different":
        page.paragraph(words.sentence(f"They differ: {found.note}"), style="bold red")
    else:
        page.paragraph(words.sentence(f"Unchecked: {found.note}"), style="bold yellow")
    return page


def rules_page(entries: list[RuleEntry], verbose: bool = False, width: int = 80) -> Page:
    page = Page(width)
    for kind, title in _RULE_KINDS.items():
        for position, entry in enumerate(entry for entry in entries if entry.kind == kind):
            if position == 0:
                page.heading(title)
            when = f"since {entry.since}" if entry.since else f"on {', '.join(entry.targets)}" if entry.targets else ""
            page.ends(Span(entry.id, "cyan"), Span(when, "dim"), indent=2)
            page.paragraph(entry.why, 4)
            if entry.id.split("@")[:1] != entry.ops and entry.id != "op-names":
                page.items(entry.ops, 8, "dim", None if verbose else 1, label="    for")
            for action in entry.actions if verbose else ():
                page.paragraph(action, 6, "dim", label="    -")
    if not entries:
        page.line("No rule is needed for this op.")
    return page
