"""read -> apply checkpoints -> translate -> check signatures -> validate -> write. A dry run omits the last step."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from migrate.catalog.targets import Target
from migrate.checkpoints.ladder import Ladder
from migrate.checkpoints.rule_file import built_in_checkpoints, read_rules
from migrate.checkpoints.writer import Writer, tell_writer
from migrate.errors import Blocked, ReadError
from migrate.formats import ModelFiles, encode_program, read_model
from migrate.formats.output import destination, plan_files, write_files
from migrate.graph import DESC, PIR, Model, Op
from migrate.retarget import retarget
from migrate.rewriting.context import Context, Step
from migrate.translate.aliases import with_aliases_resolved
from migrate.validate.evidence import Evidence


@dataclass(frozen=True)
class Options:
    target: Target
    writer: str | None = None
    rules: Sequence[Path] = ()
    allow: Sequence[str] = ()
    validate: bool = True
    strict: bool = False
    device: str = "auto"
    dry_run: bool = False
    force: bool = False


@dataclass
class Outcome:
    """What became of one model."""

    files: ModelFiles
    source: Model
    writer: Writer
    target: Target
    result: Model | None = None
    content: bytes = b""
    """The new program, as it is or would be written."""
    steps: dict[Op, list[Step]] = field(default_factory=dict)
    """By source op, for those that changed."""
    evidence: dict[Op, Evidence] = field(default_factory=dict)
    blocked: list[tuple[Op | None, Blocked]] = field(default_factory=list)
    unknown: list[Op] = field(default_factory=list)
    """Custom ops, which were passed through."""
    written: list[Path] = field(default_factory=list)

    @property
    def is_changed(self) -> bool:
        result, source = self.result, self.source
        return (
            result is None or bool(self.steps) or (result.dialect, result.version) != (source.dialect, source.version)
        )

    def replacements(self) -> dict[Op, list[Op]]:
        """The ops of the result that stand for each source op."""
        found = defaultdict(list)
        for op in self.result.walk() if self.result else ():
            found[op.origin or op].append(op)
        return found


def run(files: ModelFiles, output: Path, options: Options) -> Outcome:
    outcome = _convert(files, options)
    if outcome.result is not None:
        _validate(outcome, outcome.result, options)
    if outcome.result is not None and not outcome.blocked and not options.dry_run:
        to = destination(files, output, options.target.format)
        plan = plan_files(files, outcome.result, outcome.content, to)
        inputs = [files.program, *{record.file for record in outcome.source.weights.values()}, *files.companions()]
        write_files(plan, inputs, options.force)
        outcome.written = list(plan)
    return outcome


def read(files: ModelFiles, stated_writer: str | None = None) -> tuple[Model, Writer]:
    """The model, with the meaning that the earliest of its possible writers gave it."""
    model = read_model(files)
    try:
        writer = tell_writer(model, stated_writer)
    except ReadError as error:
        raise ReadError(f"{files.program}: {error}") from None
    model.release = writer.earliest
    return model, writer


def _convert(files: ModelFiles, options: Options) -> Outcome:
    ladder = Ladder([*built_in_checkpoints(), *(rule for path in options.rules for rule in read_rules(path))])
    source, writer = read(files, options.writer)
    if (source.dialect, options.target.dialect) == (PIR, DESC):
        source = with_aliases_resolved(source)
    context = Context(source, options.target, options.allow)
    result, blocked, unknown = retarget(context, ladder, writer.latest)
    outcome = Outcome(files, source, writer, options.target, result, b"", dict(context.steps), {}, blocked, unknown)
    if result is not None:
        outcome.content = encode_program(result) if outcome.is_changed else files.program.read_bytes()
    return outcome


def _validate(outcome: Outcome, result: Model, options: Options) -> None:
    if options.validate and outcome.steps:
        from migrate.validate.changes import validate_changes  # NumPy is slow to import

        outcome.evidence = validate_changes(outcome.source, result, outcome.content, outcome.steps)
    else:
        outcome.evidence = dict.fromkeys(outcome.steps, Evidence("unchecked", "validation is off"))
    for op, evidence in outcome.evidence.items():
        if evidence.status == "failed":
            rules = ", ".join(dict.fromkeys(step.rule.id for step in outcome.steps[op]))
            reason = f"after {rules} it gives other results: {evidence.note}"
            advice = "If the rule is yours, correct it. If it is built in, please report this."
            outcome.blocked.append((op, Blocked(reason, advice, id="mismatch")))
        elif evidence.status == "unchecked" and options.strict:
            reason = f"its change is unchecked: {evidence.note}"
            outcome.blocked.append((op, Blocked(reason, "Leave out --strict to accept that.", id="unchecked")))
