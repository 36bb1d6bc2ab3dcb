"""Default validation: evidence for every op that a migration changed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from migrate.formats import decode_program
from migrate.graph import Block, Model, Op
from migrate.kernels import NoKernel
from migrate.kernels.registry import binding_for
from migrate.release import FIRST_WITH_SCALARS, Release
from migrate.rewriting.context import Step
from migrate.translate.interface import INTERFACE_OPS
from migrate.validate.constants import Constants
from migrate.validate.control_flow import is_control_flow
from migrate.validate.devices import Device
from migrate.validate.evidence import Evidence
from migrate.validate.excerpt import check_control_flow
from migrate.validate.one_op import OpChecks, Side
from migrate.validate.whole_model import check_whole

_LARGEST_WHOLE_MODEL = 64 << 20
"""Bytes of weights. Running a model whole maps them all, and memory must not grow with them."""


def validate_changes(
    source: Model,
    result: Model,
    content: bytes,
    steps: Mapping[Op, list[Step]],
    devices: Sequence[Device],
    has_lod: bool = True,
) -> dict[Op, Evidence]:
    """`content` is `result` as it is about to be written. The "after" is read back from it."""
    written = _read_back(result, content)
    before, after = _side(source), _side(written)
    replacements = _by_origin(written.main)
    evidence: dict[Op, Evidence] = {}
    checks = OpChecks(before, after, devices, has_lod)
    for op, taken in steps.items():
        if op.type in INTERFACE_OPS:
            evidence[op] = Evidence("signature")
        elif not replacements[op] and not op.operands and before.constants.get(op.results[0]) is not None:
            evidence[op] = Evidence("signature", "it is checked with the op that now holds it")
        elif is_control_flow(op) or not replacements[op]:
            evidence[op] = Evidence("unchecked", "it can be run only as part of the whole model")
        else:
            evidence[op] = checks.check(op, replacements[op])
        is_accepted = any(step.rule.kind == "accepted" for step in taken)
        if is_accepted and evidence[op].status != "passed":
            evidence[op] = Evidence("unchecked", "it differs in a way that was accepted with --allow")
    for op in source.walk():
        if op not in steps and _may_have_drifted(op, before.release, after.release):
            found = checks.check(op, replacements[op])
            evidence |= {op: found} if found.status == "failed" else {}
    flow = [op for op, found in evidence.items() if is_control_flow(op) and _may_run_whole(found)]
    if flow and all(found.status != "failed" for found in evidence.values()):
        evidence |= check_control_flow(flow, source, written)
    if all(found.status != "failed" for found in evidence.values()):
        pending = [op for op, found in evidence.items() if found.status == "unchecked" and _may_run_whole(found)]
        evidence |= _from_whole_model(pending, evidence, source, written) if pending else {}
    return evidence


def _may_have_drifted(op: Op, writer: Release, target: Release) -> bool:
    """An op that no rule touched is run too if the two releases' kernels differ, in case a rule is missing."""
    if writer == target or is_control_flow(op) or op.type in INTERFACE_OPS:
        return False
    try:
        old, new = binding_for(op, writer), binding_for(op, target)
    except NoKernel:
        return False
    is_scalar = min(writer, target) <= FIRST_WITH_SCALARS and any(value.shape in ((), (1,)) for value in op.results)
    is_dated = any(parameter.annotation is Release for parameter in old.parameters)
    return is_scalar or is_dated or (old.kernel, old.parameters) != (new.kernel, new.parameters)


def _may_run_whole(evidence: Evidence) -> bool:
    return not evidence.note.startswith(("there is no kernel", "the kernel for", "it differs"))


def _from_whole_model(
    ops: list[Op], evidence: Mapping[Op, Evidence], source: Model, written: Model
) -> dict[Op, Evidence]:
    if sum(record.end - record.start for record in source.weights.values()) > _LARGEST_WHOLE_MODEL:
        return {
            op: Evidence("unchecked", f"{evidence[op].note}, which is too large: try `migrate verify`") for op in ops
        }
    whole, executed = check_whole(source, written)
    if whole.status == "failed":
        return {next((op for op in ops if op in executed), ops[0]): whole}
    if whole.status == "unchecked":
        return {op: Evidence("unchecked", f"{evidence[op].note}, and {whole.note}") for op in ops}
    return {op: whole for op in ops if op in executed}


def _read_back(result: Model, content: bytes) -> Model:
    """The written model, with the origins and the names that the file does not keep."""
    written = decode_program(content)
    written.release, written.weights = result.release, result.weights
    for meant, found in zip(result.walk(), written.walk(), strict=True):
        found.origin = meant.origin or meant
        if found.dialect == "pir":
            arguments = [(a, b) for x, y in zip(meant.blocks, found.blocks) for a, b in zip(x.arguments, y.arguments)]
            for old, new in (*zip(meant.results, found.results, strict=True), *arguments):
                new.name = old.name
    return written


def _by_origin(block: Block, outer: Op | None = None) -> dict[Op | None, list[Op]]:
    groups: dict[Op | None, list[Op]] = defaultdict(list)
    for op in block.ops:
        if op.origin is not outer:  # else it runs as part of the op that holds it
            groups[op.origin].append(op)
        for inner in op.blocks:
            for origin, ops in _by_origin(inner, op.origin).items():
                groups[origin] += ops
    return groups


def _side(model: Model) -> Side:
    assert model.release
    return Side(model.release, Constants(model), {value for op in model.walk() for value in op.operands})
