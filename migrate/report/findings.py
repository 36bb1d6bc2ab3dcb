"""How a model and its ops are named in a record."""

from collections.abc import Iterable

from migrate.checkpoints.writer import Writer
from migrate.formats import ModelFiles
from migrate.graph import PIR, Model, Op
from migrate.report.record import Finding, Severity, Side

Found = tuple[Op | None, str, Severity, str, str]
"""An op, or None for the whole model, with the id, severity, message and advice of a finding about it."""


def side_of(model: Model, writer: Writer, files: ModelFiles) -> Side:
    format = "pir" if model.dialect == PIR else "pdmodel" if files.program.suffix else "fluid"
    return Side(f"Paddle {writer}", format, sum(1 for _ in model.walk()))


def places_in(model: Model) -> dict[Op, str]:
    return {op: f"block {b}, op {i}" for b, block in enumerate(model.blocks()) for i, op in enumerate(block.ops)}


def grouped(found: Iterable[Found], places: dict[Op, str]) -> list[Finding]:
    """One finding for all the ops of a type about which the same is said."""
    findings: dict[object, Finding] = {}
    for op, id, severity, message, advice in found:
        op_type = op.type if op else None
        finding = findings.setdefault((op_type, id, message), Finding(id, severity, message, advice, op_type))
        if op in places:
            finding.places.append(places[op])
    return list(findings.values())
