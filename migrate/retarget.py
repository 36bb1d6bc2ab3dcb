"""Takes a whole model to the target: each op, then the program's structure, then its stamps."""

from dataclasses import replace
from typing import NamedTuple

from migrate.catalog.releases import RELEASES, op_versions, version_number
from migrate.checkpoints.ladder import Ladder
from migrate.engine import Engine
from migrate.errors import Blocked
from migrate.graph import PIR, Block, Model, Op
from migrate.release import FIRST_WITH_SCALARS, Release
from migrate.rewriting.context import Context
from migrate.translate.interface import desc_interface, pir_interface
from migrate.translate.leftovers import without_empty_weights, without_unread_constants
from migrate.translate.shared_buffers import with_private_copies
from migrate.translate.to_ssa import to_ssa


class Retargeted(NamedTuple):
    model: Model | None
    """None if anything is blocked."""
    blocked: list[tuple[Op | None, Blocked]]
    unknown: list[Op]
    """Custom ops, which were passed through."""


def retarget(context: Context, ladder: Ladder, newest_writer: Release) -> Retargeted:
    """`newest_writer` is the latest release that may have written the source; `context.writer` is the earliest."""
    source, target = context.source, context.target
    engine = Engine(context, ladder, newest_writer)
    main = engine.block(source.main)
    engine.check_scalars()
    if engine.blocked:
        return Retargeted(None, engine.blocked, engine.unknown)
    try:
        main = _restructured(main, context)
    except Blocked as blocked:
        return Retargeted(None, [(None, blocked)], engine.unknown)
    model = without_empty_weights(replace(source, dialect=target.dialect, main=main, release=target.release), context)
    model.widens_scalars = target.release < FIRST_WITH_SCALARS <= newest_writer
    counts = source.op_versions | {checkpoint.op: checkpoint.ordinal or 0 for checkpoint in ladder.pending}
    custom = {op.type: counts[op.type] for op in engine.unknown if op.type in counts}
    return Retargeted(_stamped(model, context, custom), [], engine.unknown)


def survey(context: Context, ladder: Ladder, newest_writer: Release, ops: list[Op]) -> Retargeted:
    """The blockers of just these ops of the source, with their steps left in the context. No model is made."""
    engine = Engine(context, ladder, newest_writer)
    engine.block(Block(ops))
    engine.check_scalars()
    return Retargeted(None, engine.blocked, engine.unknown)


def _restructured(main: Block, context: Context) -> Block:
    if context.steps:
        main = without_unread_constants(main, context)
    if context.source.dialect != context.target.dialect:
        is_to_pir = context.target.dialect == PIR
        main = to_ssa(pir_interface(main, context), context) if is_to_pir else desc_interface(main, context)
    return with_private_copies(main, context)


def _stamped(model: Model, context: Context, custom_versions: dict[str, int]) -> Model:
    """With the version and the op version map that the target itself would write."""
    release = context.target.release
    if model.dialect == PIR:
        return replace(model, version=RELEASES[release].pir or 0, op_versions={}, detached=[], stored=None)
    if context.writer != release or model.version // 1000 != version_number(release) // 1000:
        model = replace(model, version=version_number(release), op_versions=op_versions(release))
    return replace(model, op_versions=model.op_versions | custom_versions)
