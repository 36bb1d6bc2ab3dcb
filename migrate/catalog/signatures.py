"""What each op takes and gives in each release."""

from functools import cache
from typing import Any, NamedTuple

from migrate.catalog import data, history
from migrate.catalog.releases import LATEST, RELEASES
from migrate.release import FIRST_WITH_PIR, OLDEST, Release

_MEASURED = [release for release, facts in RELEASES.items() if facts.wheel]
_PIR_STRUCTURE = ("builtin.parameter", "cf.yield", "pd_op.if", "pd_op.pylayer", "pd_op.while")


class Signature(NamedTuple):
    inputs: dict[str, str] = {}
    """Slot: its flags, among `list` and `optional`, or `ints` or `number` for a PIR operand that is often constant."""
    outputs: dict[str, str] = {}
    """Slot: its flags, among `list`, `optional` and `side` (kept for the backward pass)."""
    attrs: dict[str, str] = {}
    """Name: wire type."""
    defaults: dict[str, Any] = {}
    extras: dict[str, Any] = {}
    """Attributes that the op accepts outside its definition, with their defaults."""
    tensor_attrs: list[str] = []
    """Attributes that may name a variable."""
    inplace: dict[str, str] = {}
    """Result: the operand that it overwrites."""
    gradient: list[str] = []
    """The inputs and outputs that its `_grad` twin reads."""


@cache
def signature(op_type: str, release: Release = LATEST) -> Signature | None:
    """None where the release has no such op."""
    if "." in op_type:
        entry = data.schema(f"signatures/pir-{max(release, FIRST_WITH_PIR)}").get(op_type)
    elif RELEASES[release].wheel:
        entry = data.schema(f"signatures/desc-{release}").get(op_type)
    else:
        return _inferred(op_type, release)
    return None if entry is None else Signature(**entry)


@cache
def nearest_signature(op_type: str, release: Release = LATEST) -> Signature | None:
    """The signature in this release or else in the closest that has the op. None for an op that no release knows."""
    earlier = [other for other in reversed(_MEASURED) if other < release]
    later = [other for other in _MEASURED if other > release]
    order = [release, *earlier, *later] if RELEASES[release].wheel else [release, later[0], *earlier, *later[1:]]
    return next((found for other in order if (found := signature(op_type, other)) is not None), None)


def first_release(op_type: str) -> Release | None:
    return next((release for release in RELEASES if signature(op_type, release) is not None), None)


def forward_type(op_type: str) -> str:
    """The op whose gradient this one computes, or itself. That of `cross_entropy_grad2` is `cross_entropy2`."""
    return op_type.replace("_grad", "") if op_type.endswith(("_grad", "_grad2")) else op_type


def is_custom(op_type: str) -> bool:
    """Whether no release knows the op. Backward ops and PIR's structure have no signatures, but are Paddle's."""
    return op_type not in _PIR_STRUCTURE and nearest_signature(forward_type(op_type)) is None


def _inferred(op_type: str, release: Release) -> Signature | None:
    """A release with no wheel has what its neighbours share, and what history.yaml dates to it or earlier."""
    older = signature(op_type, OLDEST)
    newer = signature(op_type, next(other for other in _MEASURED if other > release))
    if older is not None and newer is not None:
        kinds = {name: older.attrs.get(name, kind) for name, kind in newer.attrs.items()}  # later readers widen them
        inputs = newer.inputs | {slot: flags for slot, flags in older.inputs.items() if slot not in newer.inputs and flags}
        return newer._replace(inputs=inputs, attrs=kinds, extras=older.defaults | newer.extras)
    if older is not None:
        return older if release < history.dates("removed").get(op_type, OLDEST) else None
    return newer if release >= history.dates("added").get(op_type, LATEST) else None
