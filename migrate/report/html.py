"""The report as one page that needs no script and no other file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from migrate import __version__
from migrate.report import words
from migrate.report.drawing import draw
from migrate.report.markup import Markup, tag
from migrate.report.record import Batch, Change, Edit, Example, Finding, Report, Validation

_HEAD = """<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
_TONES = {"changed": "good", "refused": "bad", "error": "bad", "blocker": "bad", "warning": "warn"}
_MOST_EDITS, _MOST_PLACES = 200, 6


def render_html(batch: Batch) -> str:
    changes = _merged(batch.reports)
    anchors = {change.id: f"change-{number}" for number, change in enumerate(changes)}
    if len(batch.reports) == 1:
        (report,) = batch.reports
        title, parts = f"{report.model}: {words.verdict(report)}", list(_one_model(report))
    else:
        title, parts = words.tally(batch), list(_many_models(batch, anchors))
    if changes:
        parts += [tag("h2", "Changes"), *(_change(each, anchors[each.id], len(batch.reports) == 1) for each in changes)]
    style = Markup(Path(__file__).with_name("page.css").read_text("utf-8"))
    head = tag("head", Markup(_HEAD), tag("title", title), tag("style", style))
    page = tag("html", head, tag("body", tag("main", *parts, tag("footer", f"migrate {__version__}"))), lang="en")
    return f"<!doctype html>\n{page.encode('ascii', 'xmlcharrefreplace').decode()}\n"


def _one_model(report: Report) -> Iterator[Markup]:
    heading = tag("h1", tag("code", report.model), " ", _badge(words.verdict(report), _TONES.get(report.status)))
    yield tag("header", heading, tag("p", _arrows(words.route(report))), tag("p", words.conclusion(report)))
    if (total := report.validation).passed or (report.ok and report.changes):
        yield _tiles(
            (f"{total.passed:,}", f"re-run on {' and '.join(total.devices)}" if total.passed else "re-run", "good"),
            (f"{total.signature:,}", "signature only", None),
            (f"{total.unchecked:,}", "unchecked", "warn"),
            (f"{total.failed:,}", "failed", "bad"),
            (f"{total.largest_error:.2g}" if total.passed else "-", "largest error", None),
        )
    if report.findings:
        yield tag("h2", "Findings")
        yield from map(_finding, report.findings)


def _many_models(batch: Batch, anchors: dict[str, str]) -> Iterator[Markup]:
    yield tag(
        "header",
        tag("h1", words.count(len(batch.reports), "model")),
        tag("p", words.batch_validation(batch), " ", words.destination(batch)),
    )
    counts, is_written = batch.counts, any(report.written for report in batch.reports)
    yield _tiles(
        (f"{counts['changed']:,}", "written" if is_written else "would change", "warn" if batch.check else "good"),
        (f"{counts['unchanged']:,}", "unchanged", None),
        (f"{counts['refused']:,}", "refused", "bad"),
        (f"{counts['error']:,}", "failed", "bad"),
    )
    yield tag("h2", "Models")
    ranked = sorted(batch.reports, key=lambda report: (report.ok, not report.findings))
    yield tag("div", *(_folded(report, anchors, batch) for report in ranked), class_="card models")


def _folded(report: Report, anchors: dict[str, str], batch: Batch) -> Markup:
    tone = "warn" if report.ok and batch.fails(report) else _TONES.get(report.status)
    proof = words.evidence(report.validation) if report.ok else ", ".join({f.id: f for f in report.findings if f.stops})
    summary = tag("summary", _badge(words.verdict(report), tone), tag("code", report.model), tag("small", proof))
    links = (tag("a", f"{each.id} ({each.count:,})", href=f"#{anchors[each.id]}") for each in _shown(report))
    about = tag("p", f"{_arrows(words.route(report))}{'. ' if report.source else ''}{words.conclusion(report)}")
    return tag("details", summary, about, *map(_finding, report.findings), tag("nav", *links))


def _finding(finding: Finding) -> Markup:
    tone = _TONES.get(finding.severity)
    heading = tag("h3", _badge(finding.severity, tone), tag("code", finding.id), tag("small", words.where(finding)))
    advice = _prose(finding.advice, "advice") if finding.advice else None
    return tag("section", heading, _prose(words.sentence(finding.message)), advice, class_=f"finding {tone or ''}")


def _shown(report: Report) -> list[Change]:
    """The changes of a model that was refused before validation came to nothing."""
    return report.changes if report.ok or report.validation.failed else []


def _merged(reports: list[Report]) -> list[Change]:
    """Each rule once, with its edits in all the models and the first example of it."""
    changes: dict[str, Change] = {}
    edits: dict[object, Edit] = {}
    for change in (change for report in reports for change in _shown(report)):
        merged = changes.setdefault(change.id, replace(change, edits=[]))
        merged.example = merged.example or change.example
        for edit in change.edits:
            key = change.id, edit.op, edit.evidence, edit.note, *edit.details, *edit.devices
            if key not in edits:
                edits[key] = replace(edit, places=[])
                merged.edits.append(edits[key])
            edits[key].places += edit.places
            edits[key].largest_error = max(edits[key].largest_error, edit.largest_error)
    return sorted(changes.values(), key=lambda change: change.rank)


def _change(change: Change, anchor: str, with_places: bool) -> Markup:
    total = change.validation
    kind = change.kind + (f", since {change.since}" if change.since else "")
    error = f", largest error {total.largest_error:.2g}" if total.passed else ""
    proof = _badge(f"{words.count(change.count, 'op')}: {words.evidence(total)}{error}", _tone(total))
    edits = sorted(change.edits, key=lambda edit: (edit.evidence != "failed", -len(edit.places)))
    titles = ["Op", "Edit", "Ops", "Evidence", "Largest error", *["Where"] * with_places]
    rows = (_cells("td", _edit(edit)[: len(titles)]) for edit in edits[:_MOST_EDITS])
    table = tag("div", tag("table", _cells("th", titles), *rows), class_="scroll")
    cut = f", the first {_MOST_EDITS} of {len(edits):,}" if edits[_MOST_EDITS:] else ""
    listing = tag("details", tag("summary", f"Each op{cut}"), table, open="" if total.failed else None)
    heading = tag("h3", tag("code", change.id), tag("small", kind if kind != change.id else None), proof)
    figures = _figures(change.example, with_places) if change.example else None
    return tag("section", heading, _prose(change.why), figures, listing, class_="card", id=anchor)


def _edit(edit: Edit) -> list[str]:
    more = f" and {len(edit.places) - _MOST_PLACES:,} more" if edit.places[_MOST_PLACES:] else ""
    return [
        tag("code", words.short_name(edit.op)),
        tag("code", _arrows(", ".join(edit.details))),
        f"{len(edit.places):,}",
        tag("span", words.proof(edit), class_=_tone(edit.validation)),
        f"{edit.largest_error:.2g}" if edit.evidence == "passed" or edit.largest_error else "",
        words.all_places(edit.places[:_MOST_PLACES]) + more,
    ]


def _figures(example: Example, with_place: bool) -> Markup:
    before = tag("figcaption", f"Before: {example.place}" if with_place else "Before"), draw(example, example.before)
    after = tag("figcaption", "After"), draw(example, example.after) if example.after else tag("p", "No op is needed.")
    return tag("div", tag("figure", *before), tag("figure", *after, class_="after"), class_="figures")


def _tiles(*tiles: tuple[str, str, str | None]) -> Markup:
    """Each a number, its label, and the tone that it has unless it is 0."""
    shown = (
        tag("div", tag("b", number, class_=None if number == "0" else tone), label) for number, label, tone in tiles
    )
    return tag("div", *shown, class_="tiles")


def _prose(text: str, style: str | None = None) -> Markup:
    """What stands between backticks is code."""
    parts = re.split("`([^`]+)`", text)
    return tag("p", *(tag("code", part) if position % 2 else part for position, part in enumerate(parts)), class_=style)


def _cells(kind: str, contents: Iterable[str]) -> Markup:
    return tag("tr", *(tag(kind, content) for content in contents))


def _badge(text: str, tone: str | None) -> Markup:
    return tag("span", text, class_=f"badge {tone or ''}")


def _tone(total: Validation) -> str | None:
    return "bad" if total.failed else "warn" if total.unchecked else "good" if total.passed else None


def _arrows(text: str) -> str:
    return text.replace(" -> ", " \N{RIGHTWARDS ARROW} ")
