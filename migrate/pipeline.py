"""read -> apply checkpoints -> translate -> check signatures -> validate -> write. A dry run omits the last step."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from migrate.catalog.targets import Format, Target, layout_target
from migrate.checkpoints.user_rules import ladder_for
from migrate.checkpoints.writer import Writer
from migrate.errors import Blocked, blocking_on_failure
from migrate.formats import ModelFiles, as_paddle_saved_it, encode_program, locate
from migrate.formats.call_stacks import without_call_stacks
from migrate.formats.output import Plan, output_folder, plan_files, restore_interrupted, write_files
from migrate.graph import DESC, PIR, Model, Op
from migrate.retarget import retarget
from migrate.rewriting.context import Context, Step
from migrate.source import read
from migrate.translate.aliases import with_aliases_resolved
from migrate.validate.evidence import Evidence

__all__ = ["Options", "Outcome", "read", "run", "write"]


@dataclass(frozen=True)
class Options:
    target: Target | None
    """None changes only the layout, to `format`."""
    writer: str | None = None
    rules: Sequence[Path] = ()
    allow: Sequence[str] = ()
    validate: bool = True
    strict: bool = False
    device: str = "auto"
    dry_run: bool = False
    force: bool = False
    replaceable: Collection[Path] = ()
    """Existing files that may be replaced without `force`."""
    format: Format | None = None
    strip_debug: bool = False
    separate_weights: bool = False
    runtime: Path | None = None
    reproducer: Path | None = None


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
    is_changed: bool = True
    steps: dict[Op, list[Step]] = field(default_factory=dict)
    """By source op, for those that changed."""
    evidence: dict[Op, Evidence] = field(default_factory=dict)
    blocked: list[tuple[Op | None, Blocked]] = field(default_factory=list)
    unknown: list[Op] = field(default_factory=list)
    """Custom ops, which were passed through."""
    notes: list[tuple[str, str]] = field(default_factory=list)
    """Each an id and a message about the model as a whole."""
    written: list[Path] = field(default_factory=list)

    @property
    def inputs(self) -> list[Path]:
        return sorted(self.files.all(self.source))

    def replacements(self) -> dict[Op, list[Op]]:
        """The ops of the result that stand for each source op."""
        found = defaultdict(list)
        for op in self.result.walk() if self.result else ():
            found[op.origin or op].append(op)
        return found


def run(files: ModelFiles, output: Path, options: Options) -> Outcome:
    if not options.dry_run:
        restore_interrupted(output_folder(output))
    source, writer = read(files, options.writer)
    is_fluid = not files.program.suffix
    target = options.target or layout_target(writer.earliest, source.dialect, options.format, is_fluid)
    outcome = Outcome(files, source, writer, target)
    try:
        with blocking_on_failure():
            _convert(outcome, options)
            if not outcome.blocked:
                _validate(outcome, options)
            if options.runtime and not outcome.blocked:
                _try_on_runtime(outcome, options.runtime)
    except Blocked as blocked:
        outcome.blocked.append((None, blocked))
    if not outcome.blocked and not options.dry_run:
        write(outcome, output, options)
    return outcome


def write(outcome: Outcome, output: Path, options: Options) -> None:
    """The last step, which a set of models takes only once all of them have passed."""
    plan = _plan(outcome, output, options.separate_weights)
    write_files(plan, outcome.inputs, plan.paths + plan.foreign if options.force else options.replaceable)
    outcome.written = plan.paths


def _convert(outcome: Outcome, options: Options) -> None:
    source, target = outcome.source, outcome.target
    result: Model | None = source
    if options.target:
        ladder, outcome.notes = ladder_for(source, target, options.rules)
        if (source.dialect, target.dialect) == (PIR, DESC):
            source = outcome.source = with_aliases_resolved(source)
        context = Context(source, target, options.allow)
        result, outcome.blocked, outcome.unknown = retarget(context, ladder, outcome.writer.latest)
        outcome.steps = dict(context.steps)
    if result is None:
        return
    stamps = [(model.dialect, model.version, model.op_versions) for model in (source, result)]
    outcome.result = without_call_stacks(result) if options.strip_debug else result
    if outcome.result is not result:
        outcome.notes.append(("strip-debug", "the stored call stacks are dropped"))
    outcome.is_changed = bool(outcome.steps) or stamps[0] != stamps[1] or outcome.result is not result
    outcome.content = (
        encode_program(outcome.result) if outcome.is_changed else as_paddle_saved_it(outcome.files, source)
    )


def _validate(outcome: Outcome, options: Options) -> None:
    assert outcome.result
    if options.validate and (outcome.is_changed or options.device == "gpu"):
        # NumPy is slow to import, so these wait until they are needed.
        from migrate.validate.changes import validate_changes
        from migrate.validate.devices import find_devices

        devices = find_devices(options.device)
        outcome.evidence = validate_changes(
            outcome.source, outcome.result, outcome.content, outcome.steps, devices, outcome.target.has_lod
        )
    else:
        outcome.evidence = dict.fromkeys(outcome.steps, Evidence("unchecked", "validation is off"))
    for op, evidence in outcome.evidence.items():
        if evidence.status == "failed":
            rules = ", ".join(dict.fromkeys(step.rule.id for step in outcome.steps.get(op, ())))
            cause = f"after {rules}" if rules else "no rule covers a change in its meaning, so"
            reason = f"{cause} it gives other results: {evidence.note}"
            outcome.blocked.append((op, Blocked(reason, _mismatch_advice(outcome, op, options), id="mismatch")))
        elif evidence.status == "unchecked" and options.strict:
            reason = f"its change is unchecked: {evidence.note}"
            outcome.blocked.append((op, Blocked(reason, "Leave out --strict to accept that.", id="unchecked")))


def _mismatch_advice(outcome: Outcome, op: Op, options: Options) -> str:
    assert outcome.result
    inputs = outcome.evidence[op].inputs
    advice = "If the rule is yours, correct it; if it is built in, please report this."
    if inputs is None or outcome.blocked:
        return advice
    if options.reproducer is None:
        return f"{advice} --reproducer FOLDER saves a small case."
    from migrate.validate.reproducer import save_reproducer

    ops = outcome.replacements()[op]
    return (
        f"{advice} See it with: {save_reproducer(options.reproducer, op, ops, inputs, outcome.source, outcome.result)}"
    )


def _try_on_runtime(outcome: Outcome, python: Path) -> None:
    import tempfile

    from migrate.validate.devices import CPU
    from migrate.validate.verify import verify_models

    with tempfile.TemporaryDirectory() as scratch:
        plan = _plan(outcome, Path(scratch), separate_weights=False)
        write_files(plan, (), ())
        files = locate(plan.program)
        found = verify_models(outcome.source, read(files)[0], files, None, [CPU], python)
    if found.status == "different":
        advice = "Check that --runtime has the target's release. If it has, please report this."
        outcome.blocked.append((None, Blocked(f"run whole, it differs: {found.note}", advice, id="runtime-mismatch")))
    for run in found.runtime:
        is_runtime_fault = run.status in ("different", "failed") and found.runtime[0].status == "same"
        said = {"same": "gives the original's outputs", "ran": f"runs it, with nothing to compare: {found.note}"}
        message = f"Paddle's {run.loader} {said.get(run.status, f'does not get it right: {run.note}')}"
        if is_runtime_fault:
            message += ". The plain executor does, so the fault is the runtime's"
        outcome.notes.append(("runtime-fault" if is_runtime_fault else "runtime", message))


def _plan(outcome: Outcome, output: Path, separate_weights: bool) -> Plan:
    assert outcome.result
    return plan_files(outcome.files, outcome.result, outcome.content, output, outcome.target.format, separate_weights)
