"""What a model is, and where it can go. Nothing is validated, so NumPy is never loaded."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

from migrate.catalog.attributes import HINTS
from migrate.catalog.releases import LATEST
from migrate.catalog.signatures import is_custom, signature
from migrate.catalog.targets import Target, consumers, find_target
from migrate.checkpoints import actions
from migrate.checkpoints.ladder import Ladder
from migrate.checkpoints.user_rules import ladder_for
from migrate.checkpoints.writer import Writer
from migrate.formats import ModelFiles
from migrate.graph import DESC, PIR, Model, Op, Value
from migrate.release import FIRST_WITH_PIR
from migrate.report.findings import grouped, places_in, side_of
from migrate.report.record import Finding, Side
from migrate.retarget import survey
from migrate.rewriting.constants import find_constants
from migrate.rewriting.context import Context, Step
from migrate.source import read
from migrate.translate.aliases import with_aliases_resolved
from migrate.translate.interface import INTERFACE_OPS

_USUAL_TARGETS = (str(LATEST), "3.0", "2.6", "1.8")
_CHANGES_OF_MEANING = (actions.Rewritten, actions.RemapEnum, actions.FixBug)


class Tensor(NamedTuple):
    name: str
    type: str
    """Such as `float32[-1, 3]`."""


class Pending(NamedTuple):
    """A rule that would change the model."""

    id: str
    kind: str
    why: str
    ops: int
    silent: bool
    """Whether the target has these ops and may run them with another meaning, if given the model as it is."""


class Outlook(NamedTuple):
    """How the model would fare on its way to one target."""

    target: str
    format: str
    changes: list[Pending]
    blockers: list[Finding]

    @property
    def ok(self) -> bool:
        return not self.blockers


class Inspection(NamedTuple):
    model: str
    source: Side
    writer_evidence: str
    inputs: list[Tensor]
    outputs: list[Tensor]
    ops: dict[str, int]
    custom_ops: list[str]
    blocks: int
    weights: dict[str, int]
    """How many tensors there are of each dtype."""
    weight_bytes: int
    weights_file: str | None
    """None where there are none, or one for each variable."""
    companions: list[str]
    targets: list[Outlook]


def inspect_model(files: ModelFiles, to: Sequence[str], stated_writer: str | None, rules: list[Path]) -> Inspection:
    targets = list(map(find_target, to or (*_USUAL_TARGETS, *consumers())))
    model, writer = read(files, stated_writer)
    sources = {PIR: model, DESC: with_aliases_resolved(model) if model.dialect == PIR else model}
    alike = {source: _alike(source) for source in set(sources.values())}
    ops = Counter(op.type for op in model.walk())
    return Inspection(
        str(files.program),
        side_of(model, writer, files),
        writer.evidence,
        [Tensor(name, value.describe()) for name, value in model.inputs.items()],
        [Tensor(name, value.describe()) for name, value in model.outputs],
        dict(ops.most_common()),
        sorted(op_type for op_type in ops if is_custom(op_type) and op_type not in INTERFACE_OPS),
        len(model.blocks()),
        dict(Counter(record.dtype for record in model.weights.values()).most_common()),
        sum(record.end - record.data_start for record in model.weights.values()),
        str(files.params) if files.params else None,
        [file.name for file in files.companions()],
        [_outlook(source := sources[each.dialect], alike[source], writer, each, rules) for each in targets],
    )


def _alike(model: Model) -> dict[Op, list[Op]]:
    """The ops of the main block, grouped so that trying one of a group tells about the rest."""
    used, constants = {value for op in model.walk() for value in op.operands}, find_constants(model)

    def form(value: Value) -> Hashable:
        return value.dtype, value.kind, value.lod_level, value in used, *(min(dim, 2) for dim in value.shape)

    groups: dict[Hashable, list[Op]] = defaultdict(list)
    for op in model.main.ops:
        attrs = [item for item in op.attrs.items() if item[0] not in HINTS]
        slots = [(slot, *map(form, values)) for part in (op.inputs, op.outputs) for slot, values in part.items()]
        key = op.type, repr([attrs, *map(constants.get, op.operands)]), *slots
        groups[op if op.blocks else key].append(op)
    return {group[0]: group for group in groups.values()}


def _outlook(model: Model, alike: dict[Op, list[Op]], writer: Writer, target: Target, rules: list[Path]) -> Outlook:
    context, ladder = Context(model, target), ladder_for(model, target, rules)[0]
    blocked = survey(context, ladder, writer.latest, list(alike)).blocked
    is_loadable = model.dialect == DESC or target.release >= FIRST_WITH_PIR
    changes: dict[str, Pending] = {}
    for op, steps in context.steps.items():
        for id, step in {step.rule.id: step for step in steps}.items():
            earlier = changes.get(id) or Pending(id, step.rule.kind, step.rule.why, 0, False)
            is_silent = is_loadable and any(_alters_meaning(op, s, ladder, target) for s in steps if s.rule.id == id)
            changes[id] = earlier._replace(
                ops=earlier.ops + len(alike.get(op, [op])), silent=earlier.silent or is_silent
            )
    found = [
        (each, why.id, "blocker", why.reason, why.advice)
        for op, why in blocked
        for each in (alike.get(op, [op]) if op else [None])
    ]
    blockers = grouped(found, places_in(model) if found else {})  # type: ignore[arg-type]
    return Outlook(target.title, target.format, sorted(changes.values(), key=lambda change: -change.ops), blockers)


def _alters_meaning(op: Op, step: Step, ladder: Ladder, target: Target) -> bool:
    """An op that the target lacks fails loudly, and a rule that only adds or drops an attribute alters no result."""
    if step.rule.kind != "checkpoint" or step.detail.startswith(("+", "-")) or not signature(op.type, target.release):
        return False
    own = (checkpoint for checkpoint in ladder.checkpoints(op.type) if checkpoint.rule == step.rule)
    return any(isinstance(action, _CHANGES_OF_MEANING) for checkpoint in own for action in checkpoint.actions)
