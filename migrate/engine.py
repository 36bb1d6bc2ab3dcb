"""Takes one op at a time to the target's release and dialect.

Whatever replaces an op is settled in turn, until only ops that the target has are left.
"""

from migrate.catalog.mapping import rows
from migrate.catalog.releases import LATEST
from migrate.catalog.signatures import forward_type, is_custom, nearest_signature, signature
from migrate.checkpoints.ladder import Ladder
from migrate.errors import Blocked, blocking_on_failure
from migrate.graph import DESC, PIR, Block, Op
from migrate.release import FIRST_WITH_SCALARS, Release
from migrate.rewriting import limits, lod, registry
from migrate.rewriting.apply import apply
from migrate.rewriting.context import Context, Rule
from migrate.rewriting.registry import Rewrite
from migrate.rewriting.view import OpView
from migrate.translate import rows as by_row
from migrate.translate.conform import conform
from migrate.translate.gradients import with_forward_values
from migrate.translate.interface import INTERFACE_OPS

_ROLES = {"feed": "input", "pd_op.data": "input", "fetch": "output", "pd_op.fetch": "output"}
_MOST_STEPS = 40


class Engine:
    def __init__(self, context: Context, ladder: Ladder, newest_writer: Release) -> None:
        self.context, self.target, self.ladder, self.newest_writer = context, context.target, ladder, newest_writer
        self.blocked: list[tuple[Op | None, Blocked]] = []
        self.unknown: list[Op] = []
        is_at_home = (context.writer, context.source.dialect) == (self.target.release, self.target.dialect)
        self.carrying_lod = {} if is_at_home else lod.carrying_lod(context.source)

    def block(self, block: Block) -> Block:
        ops = []
        for op in block.ops:
            try:
                with blocking_on_failure():
                    ops += self.with_lod(op, self.settle(op, (), 0))
            except Blocked as blocked:
                self.blocked.append((op.origin or op, blocked))
                for inner in op.blocks:
                    self.block(inner)  # for their blockers
        return block.with_ops(ops)

    def with_lod(self, op: Op, settled: list[Op]) -> list[Op]:
        """Settles the op again, followed by a `lod_reset`, if a LoD that is needed would not get through."""
        if op not in self.carrying_lod or self.carrying_lod[op] <= lod.reached_by_lod(lod.carrier(op), settled):
            return settled
        rule = registry.REWRITES["restore_lod"]
        self.context.record(op, Rule("restore-lod", "workaround", rule.why))
        return [new for part in apply(rule, OpView(op, self.context), rule) for new in self.settle(part, (), 0)]

    def settle(self, op: Op, lineage: tuple[Rewrite, ...], depth: int) -> list[Op]:
        """`lineage` holds the stand-ins and translations that led here, none of which may be used again."""
        if op.type in INTERFACE_OPS:
            return [op]
        limits.check_lod(op, self.target)
        if depth > _MOST_STEPS:
            raise Blocked(f"the rules for {op.type} lead in a circle")
        ops, rule = self.advance(op, lineage)
        if ops is not None:
            lineage = (*lineage, rule) if rule else lineage
            return [settled for new in ops for settled in self.settle(new, lineage, depth + 1)]
        if op.blocks:
            stored, op = op.stored, op.copy()
            op.blocks, op.stored = [self.block(block) for block in op.blocks], stored
        settled = conform(with_forward_values(op, self.context), self.context)
        self.context.made_by.update((value, new) for new in settled for value in new.results)
        return settled

    def advance(self, op: Op, lineage: tuple[Rewrite, ...]) -> tuple[list[Op] | None, Rewrite | None]:
        """What the op becomes in one step, or None once it has arrived."""
        if op.release is None:
            return self.ladder.move(op, self.newest_writer, self.context, doubt=self.newest_writer), None
        if op.dialect != self.target.dialect:
            return self.cross(op, op.release, lineage)
        is_undefined = nearest_signature(op.type) is None
        if not is_undefined and not self.target.has(op.type):
            return self.replace_missing(op, op.release, lineage)
        if is_undefined and (former := self.ladder.former_self(op, self.context)):
            return [former], None
        if op.release != self.target.release:
            return self.ladder.move(op, self.target.release, self.context), None
        if is_undefined:
            self.pass_through(op)
        return self.work_around(op), None

    def cross(self, op: Op, release: Release, lineage: tuple[Rewrite, ...]) -> tuple[list[Op], Rewrite | None]:
        if op.dialect == DESC and release < self.target.release:
            return self.ladder.move(op, self.target.release, self.context), None
        view, row = OpView(op, self.context), rows().get(op.type)
        rule = next((rule for rule in registry.translations_for(op.type) if self.may_use(rule, view)), None)
        if rule is None and row and signature(row.op, release):
            if op.origin and op.type == op.origin.type:
                old, new = (row.desc, row.op) if op.dialect == DESC else (op.type, row.desc)
                self.context.record(op, _row_rule(self.target.dialect), f"{old} -> {new}")
            return (by_row.to_pir if op.dialect == DESC else by_row.to_desc)(view, row), None
        if rule is None:
            return self.replace_missing(op, release, lineage)
        if release != LATEST:
            return self.ladder.move(op, LATEST, self.context), None
        self.context.record(op, Rule(rule.name, "translation", rule.why))
        return apply(rule, view, rule), None

    def replace_missing(
        self, op: Op, release: Release, lineage: tuple[Rewrite, ...]
    ) -> tuple[list[Op], Rewrite | None]:
        if former := self.ladder.former_self(op, self.context):
            return [former], None
        if release != LATEST and nearest_signature(op.type):
            return self.ladder.move(op, LATEST, self.context), None
        view = OpView(op, self.context)
        for rule in registry.stand_ins_for(op.type):
            if rule not in lineage and self.may_use(rule, view):
                self.context.record(op, Rule(rule.name, "stand-in", rule.why))
                return apply(rule, view, rule), rule
        raise self.missing(op)

    def work_around(self, op: Op) -> list[Op] | None:
        for quirk in self.target.quirks.get(op.type, ()):
            if quirk.in_predictor and self.context.differentiated:
                continue
            rule = limits.remedy(quirk, view := OpView(op, self.context))
            if rule and self.may_use(rule, view):
                self.context.record(op, Rule(quirk.id, "workaround", quirk.why), rule.name)
                return apply(rule, view, rule)
        return None

    @staticmethod
    def may_use(rule: Rewrite, view: OpView) -> bool:
        return rule not in view.op.applied and rule.applies_to(view)

    def pass_through(self, op: Op) -> None:
        if not is_custom(op.type):
            return
        if op.type == "cinn_launch" or self.target.supported is not None or op.type.startswith("pd_op."):
            raise self.missing(op)
        self.unknown.append(op.origin or op)

    def missing(self, op: Op) -> Blocked:
        is_own = op.origin is None or op.origin.type == op.type
        subject = "it" if is_own else f"it needs {op.type}, which"
        if op.type == "cinn_launch":
            return Blocked(
                "it holds only a key to code that was compiled in a process that has ended",
                "Save the model again with CINN off (FLAGS_use_cinn=0).",
                id="cinn-launch",
            )
        if forward_type(op.type) != op.type:
            advice = "Use --format pdmodel for a training program, or export an inference model."
            return Blocked("it belongs to a backward pass, which is not translated", advice, id="backward-pass")
        if nearest_signature(op.type) is None:
            advice = "With --format pdmodel a custom op passes through untouched." if op.dialect == DESC else ""
            return Blocked("no known release of Paddle has this op", advice, id="unknown-op")
        in_pdmodel = self.target.dialect == PIR and op.dialect == DESC and signature(op.type, self.target.release)
        advice = "Try --format pdmodel." if in_pdmodel else "Try another target, or export the model without this op."
        return Blocked(f"{subject} does not exist on {self.target.title}", advice, id="missing-op")

    def check_scalars(self) -> None:
        if self.target.release >= FIRST_WITH_SCALARS or self.newest_writer < FIRST_WITH_SCALARS:
            return
        for op in self.context.source.main.ops:
            role = _ROLES.get(op.type)
            value = role and (op.operands if role == "output" else op.results)[0]
            if value and value.dims == () and value.kind == "tensor":
                id, reason = (
                    f"scalar-{role}",
                    f"this {role} is 0-D, and on {self.target.title} it has to have shape [1]",
                )
                if id in self.context.allow:
                    self.context.record(op, Rule(id, "accepted", reason))
                else:
                    self.blocked.append((op, Blocked(reason, f"If that is acceptable, pass --allow {id}.", id=id)))


def _row_rule(dialect: str) -> Rule:
    name = "PIR" if dialect == PIR else "A ProgramDesc"
    return Rule("op-names", "translation", f"{name} has its own names for ops, slots and attributes.")
