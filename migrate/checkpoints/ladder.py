"""Carries an op from one release to another: up through its checkpoints in order, or down through their inverses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from migrate.catalog.mapping import rows
from migrate.catalog.signatures import forward_type, nearest_signature
from migrate.checkpoints import actions
from migrate.checkpoints.actions import Action
from migrate.checkpoints.rule_file import Checkpoint
from migrate.errors import Blocked
from migrate.graph import Op
from migrate.release import Release
from migrate.rewriting import registry
from migrate.rewriting.apply import apply
from migrate.rewriting.context import Context
from migrate.rewriting.view import OpView

_ATTRIBUTE_ACTIONS = (actions.AddAttr, actions.DeleteAttr, actions.ModifyAttr, actions.RemapEnum)


class Ladder:
    def __init__(self, checkpoints: Iterable[Checkpoint], pending: Sequence[Checkpoint] = ()) -> None:
        """`pending` have no release: the model's op version map says that it has yet to pass them."""
        self.pending = pending
        self.by_op: dict[str, list[Checkpoint]] = defaultdict(list)
        self.by_new_name: dict[str, list[Checkpoint]] = defaultdict(list)
        for checkpoint in checkpoints:
            self.by_op[checkpoint.op].append(checkpoint)
            for action in checkpoint.actions:
                if isinstance(action, actions.RenameOp):
                    self.by_new_name[action.name].append(checkpoint)
        self._resolved: dict[str, list[Checkpoint]] = {}

    def checkpoints(self, op_type: str) -> list[Checkpoint]:
        """Oldest first. An op shares those of its ProgramDesc twin, and a `_grad` op those of its forward op."""
        if op_type not in self._resolved:
            self._resolved[op_type] = sorted(self._gather(op_type), key=lambda checkpoint: checkpoint.since)
        return self._resolved[op_type]

    def move(self, op: Op, destination: Release, context: Context, doubt: Release | None = None) -> list[Op]:
        """The op at `destination`, or what replaced it on the way, which may have further to go.

        `doubt` is the newest release that may have written the model: a change of meaning up to there is a blocker.
        """
        start = op.release or context.writer
        is_up = destination >= start
        moved, is_changed = op.copy(), False
        route = [(c, action) for c in self.pending if c.op == op.type and op.release is None for action in c.actions]
        for checkpoint, action in (*route, *self._route(op.type, start, destination)):
            if (action, is_up) in op.applied:
                continue
            is_in_doubt = doubt is not None and start < checkpoint.since <= doubt
            if isinstance(action, actions.Rewritten):
                rule = registry.REWRITES.get(action.name if is_up else action.back)
                if rule and rule.applies_to(view := OpView(moved, context)):
                    if is_in_doubt and not rule.by_form:
                        raise _uncertain(checkpoint)
                    context.record(op, checkpoint.rule, rule.name)
                    return apply(rule, view, (action, is_up))
            elif detail := (action.up if is_up else action.down)(moved, context):
                if is_in_doubt and isinstance(action, actions.RemapEnum):
                    raise _uncertain(checkpoint)
                context.record(op, checkpoint.rule, detail)
                moved.applied |= {(action, is_up)}
                is_changed = True
            if moved.type != op.type and action is checkpoint.actions[-1]:
                destination = max(checkpoint.since, start)  # from here on it has another op's checkpoints
                break
        moved.release = destination
        moved.stored = None if is_changed else op.stored
        return [moved]

    def former_self(self, op: Op, context: Context) -> Op | None:
        """The op under the name that it had on the target, if a checkpoint since then renamed one to it."""
        start = op.release or context.writer
        for checkpoint in self.by_new_name.get(op.type, ()):
            if not context.target.release < checkpoint.since <= start:
                continue
            (old,) = self.move(op, checkpoint.since, context)
            old = old.copy()
            try:
                details = [action.down(old, context) for action in reversed(checkpoint.actions)]
            except Blocked:
                continue  # several ops were merged into this one, and it stands for another of them
            if nearest_signature(old.type) is None or context.target.has(old.type):
                for detail in filter(None, details):
                    context.record(op, checkpoint.rule, detail)
                old.applied |= {(action, False) for action in checkpoint.actions}
                return old
        return None

    def _route(self, op_type: str, start: Release, destination: Release) -> Iterator[tuple[Checkpoint, Action]]:
        if destination < start:
            for checkpoint in reversed(self.checkpoints(op_type)):
                is_renaming = any(isinstance(action, actions.RenameOp) for action in checkpoint.actions)
                if destination < checkpoint.since <= start and not is_renaming:
                    yield from ((checkpoint, action) for action in reversed(checkpoint.actions))
            return
        for checkpoint in self.checkpoints(op_type):
            if start < checkpoint.since <= destination:
                yield from ((checkpoint, action) for action in checkpoint.actions)
            elif checkpoint.since <= start:
                # Many deletions are in no version map and not every stamp is true, so the op itself decides.
                yield from ((checkpoint, a) for a in checkpoint.actions if isinstance(a, actions.DeleteAttr))

    def _gather(self, op_type: str) -> Iterator[Checkpoint]:
        yield from self.by_op.get(op_type, ())
        if forward_type(op_type) != op_type:
            for checkpoint in self.by_op.get(forward_type(op_type), ()):
                yield checkpoint._replace(actions=list(filter(_reaches_gradient, checkpoint.actions)))
        elif "." in op_type:
            if op_type.endswith("_"):
                yield from self.by_op.get(op_type.removesuffix("_"), ())
            if row := rows().get(op_type):
                names = {old: new for new, old in row.attrs.items()}
                for checkpoint in self.by_op.get(row.desc, ()):
                    yield checkpoint._replace(actions=list(_for_pir(checkpoint.actions, names)))


def _reaches_gradient(action: Action) -> bool:
    return isinstance(action, _ATTRIBUTE_ACTIONS) or (isinstance(action, actions.Rename) and action.part == "attrs")


def _for_pir(written: list[Action], names: dict[str, str]) -> Iterator[Action]:
    """Of a ProgramDesc op's actions, those that say something about its PIR twin."""
    for action in written:
        if isinstance(action, actions.Rewritten | actions.FixBug):
            yield action
        elif isinstance(action, _ATTRIBUTE_ACTIONS) and action.name in names:
            yield replace(action, name=names[action.name])


def _uncertain(checkpoint: Checkpoint) -> Blocked:
    return Blocked(
        f"its meaning changed in {checkpoint.since}, and the file does not say on which side of that it was written",
        "Name the release that wrote it with --from.",
        id="uncertain-writer",
    )
