"""The record of a migration, as plain data. schemas/report.schema.json describes its JSON form."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

Status = Literal["changed", "unchanged", "refused", "error"]
Severity = Literal["error", "blocker", "warning", "note"]
Proof = Literal["passed", "signature", "unchecked", "failed"]
_KINDS = ("accepted", "checkpoint", "stand-in", "workaround", "translation", "signature")


@dataclass
class Edit:
    """The ops of one type that a rule changed in the same way, with the same evidence."""

    op: str
    details: list[str]
    places: list[str]
    evidence: Proof
    note: str = ""
    """Why they are unchecked, or how they failed."""
    devices: list[str] = field(default_factory=list)
    largest_error: float = 0.0

    @property
    def validation(self) -> Validation:
        return Validation().add(self.evidence, len(self.places), self.devices, self.largest_error)


@dataclass
class Node:
    """An op in an example. Its inputs and outputs are positions in the example's `values`."""

    op: str
    inputs: list[int]
    outputs: list[int]
    attributes: list[str]


@dataclass
class Example:
    """One changed op, and everything that it became."""

    place: str
    values: list[str]
    before: list[Node]
    after: list[Node]


@dataclass
class Change:
    """One rule, and every op that it changed."""

    id: str
    kind: str
    why: str
    since: str | None
    edits: list[Edit]
    example: Example | None = None

    @property
    def rank(self) -> tuple[int, int, str]:
        """Changes of meaning come before mere changes of form, and then the most frequent first."""
        return _KINDS.index(self.kind) if self.kind in _KINDS else 1, -self.count, self.id

    @property
    def count(self) -> int:
        return sum(len(edit.places) for edit in self.edits)

    @property
    def validation(self) -> Validation:
        total = Validation()
        for edit in self.edits:
            total.add(edit.evidence, len(edit.places), edit.devices, edit.largest_error)
        return total


@dataclass
class Validation:
    """How many changed ops have each kind of evidence."""

    passed: int = 0
    signature: int = 0
    unchecked: int = 0
    failed: int = 0
    devices: list[str] = field(default_factory=list)
    """Those on which every op that passed was run."""
    largest_error: float = 0.0

    def add(self, evidence: Proof, count: int, devices: list[str], error: float) -> Validation:
        if evidence == "passed":
            self.devices = [device for device in devices if not self.passed or device in self.devices]
            self.largest_error = max(self.largest_error, error)
        setattr(self, evidence, getattr(self, evidence) + count)
        return self


@dataclass
class Finding:
    id: str
    severity: Severity
    message: str
    advice: str = ""
    op: str | None = None
    places: list[str] = field(default_factory=list)

    @property
    def stops(self) -> bool:
        """Whether it is why nothing was written."""
        return self.severity in ("error", "blocker")


@dataclass
class Side:
    """The model before or after."""

    release: str
    format: str
    ops: int | None
    """None where there is no such model, because it was refused."""


@dataclass
class Report:
    """What became of one model."""

    model: str
    status: Status
    source: Side | None = None
    target: Side | None = None
    changes: list[Change] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    validation: Validation = field(default_factory=Validation)
    written: list[str] = field(default_factory=list)
    """The program comes last. Empty after a dry run."""
    reused: bool = False
    """Whether this is the result of an earlier run, since which nothing has changed."""
    traceback: str | None = None
    """Of a fault in the tool itself."""

    @property
    def ok(self) -> bool:
        return self.status in ("changed", "unchanged")


@dataclass
class Batch:
    """What became of every model of one command."""

    reports: list[Report]
    check: bool = False
    """Whether a model that would change counts as a failure."""

    @property
    def counts(self) -> Counter[Status]:
        return Counter(report.status for report in self.reports)

    def fails(self, report: Report) -> bool:
        return not report.ok or (self.check and report.status == "changed")

    @property
    def exit_status(self) -> int:
        counts = self.counts
        return 2 if counts["error"] else 1 if counts["refused"] else 3 if self.check and counts["changed"] else 0
