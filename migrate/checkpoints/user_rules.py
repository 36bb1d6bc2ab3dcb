"""Joins a user's rule files and plug-ins to the built-in checkpoints."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from migrate.catalog.mapping import rows
from migrate.catalog.releases import op_versions
from migrate.catalog.signatures import Signature, is_custom, signature
from migrate.catalog.targets import Target
from migrate.checkpoints import actions
from migrate.checkpoints.actions import Action
from migrate.checkpoints.ladder import Ladder
from migrate.checkpoints.rule_file import Checkpoint, built_in_checkpoints
from migrate.errors import RuleError
from migrate.graph import DESC, Model

PLUGIN_GROUP = "paddle_migrate.plugins"


@cache
def built_in_ladder() -> Ladder:
    return Ladder(built_in_checkpoints())


@cache
def load_plugins() -> None:
    """Imports the installed modules that register rewrites, stand-ins and kernels for custom ops."""
    from importlib.metadata import entry_points  # slow, so only models that may need plug-ins pay for it

    for entry in entry_points(group=PLUGIN_GROUP):
        try:
            entry.load()
        except Exception as error:
            raise RuleError(f"the plug-in {entry.name} ({entry.value}) could not be loaded: {error}") from error


def ladder_for(model: Model, target: Target, paths: Sequence[Path]) -> tuple[Ladder, list[tuple[str, str]]]:
    """The checkpoints for this model, and a note on each of the user's that was left out."""
    assert model.release
    op_types = {op.type for op in model.walk()}
    if paths or any(map(is_custom, op_types)):
        load_plugins()
    if not paths:
        return built_in_ladder(), []
    from migrate.checkpoints.user_file import read_rules  # and with it the YAML parser

    dated, pending, notes = list(built_in_checkpoints()), [], []
    for checkpoint in (checkpoint for path in paths for checkpoint in read_rules(path)):
        if checkpoint.ordinal is None:
            dated.append(checkpoint)
            continue
        # Paddle's own file calls ops by their PIR names, and only a ProgramDesc has the map that it counts by.
        op = row.desc if (row := rows().get(f"pd_op.{checkpoint.op}")) else checkpoint.op
        is_going_up = model.dialect == DESC and target.release >= model.release
        if is_going_up and op in op_types and model.op_versions.get(op, 0) < checkpoint.ordinal:
            checkpoint = checkpoint._replace(op=op)
            if reason := next(_contradictions(checkpoint, target), None):
                notes.append(("rule-left-out", f"the checkpoint {checkpoint.rule.id} is left out: {reason}"))
            else:
                ours = {action.name for action in _built_in_actions(op)}
                pending.append(checkpoint._replace(actions=[new for new in checkpoint.actions if new.name not in ours]))
    return Ladder(dated, pending), notes


def _built_in_actions(op_type: str) -> list[Action]:
    return [action for checkpoint in built_in_ladder().checkpoints(op_type) for action in checkpoint.actions]


def _contradictions(checkpoint: Checkpoint, target: Target) -> Iterator[str]:
    if is_custom(checkpoint.op):
        return
    known = signature(checkpoint.op, target.release)
    if known is None:
        yield f"{target.title} has no {checkpoint.op}"
        return
    built_in = _built_in_actions(checkpoint.op)
    for action in checkpoint.actions:
        ours = [other for other in built_in if action.name in (other.name, getattr(other, "to", None))]
        if isinstance(action, actions.FixBug):
            if (checkpoint.ordinal or 0) > op_versions(target.release).get(checkpoint.op, 0):
                yield f"{target.title} does not count it"
        elif not all(_agree(action, other) for other in ours):
            yield f"a built-in rule treats {action.name} differently"
        elif not _fits(action, known, has_built_in=bool(ours)):
            yield f"it does not fit what {target.title} defines for {action.name}"
        elif isinstance(action, actions.DeleteAttr | actions.DeleteInput) and any(
            isinstance(other, actions.Rewritten) for other in built_in
        ):
            yield f"a built-in rewrite may still need {action.name}"


def _agree(action: Action, ours: Action) -> bool:
    if isinstance(action, actions.AddAttr) and isinstance(ours, actions.AddAttr):
        return type(action.default) is type(ours.default) and actions.same(ours.default, action.default)
    return type(action) is type(ours)


def _fits(action: Action, known: Signature, has_built_in: bool) -> bool:
    match action:
        case actions.AddAttr(name=name, default=default):
            return has_built_in or (name in known.defaults and actions.same(known.defaults[name], default))
        case actions.ModifyAttr(name=name):
            return name in known.attrs
        case actions.DeleteAttr(name=name):
            return name not in known.attrs
        case actions.AddInput(name=name) | actions.DeleteInput(name=name):
            return (name in known.inputs) == isinstance(action, actions.AddInput)
        case actions.AddOutput(name=name) | actions.DeleteOutput(name=name):
            return (name in known.outputs) == isinstance(action, actions.AddOutput)
    return False  # anything that changes meaning needs a `since`
