"""What each op takes and gives in each release."""

from functools import cache
from typing import Any, NamedTuple

from migrate.catalog import data
from migrate.catalog.releases import LATEST, RELEASES
from migrate.release import FIRST_WITH_PIR, Release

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
    table = f"pir-{max(release, FIRST_WITH_PIR)}" if "." in op_type else f"desc-{release}"
    entry = data.schema(f"signatures/{table}").get(op_type)
    return None if entry is None else Signature(**entry)


@cache
def nearest_signature(op_type: str, release: Release = LATEST) -> Signature | None:
    """The signature in this release or else in the closest that has the op. None for an op that no release knows."""
    earlier = [other for other in reversed(RELEASES) if other < release]
    order = [release, *earlier, *(other for other in RELEASES if other > release)]
    return next((found for other in order if (found := signature(op_type, other)) is not None), None)


def first_release(op_type: str) -> Release | None:
    return next((release for release in RELEASES if signature(op_type, release) is not None), None)


def forward_type(op_type: str) -> str:
    """The op whose gradient this one computes, or itself. That of `cross_entropy_grad2` is `cross_entropy2`."""
    return op_type.replace("_grad", "") if op_type.endswith(("_grad", "_grad2")) else op_type


def is_custom(op_type: str) -> bool:
    """Whether no release knows the op. Backward ops and PIR's structure have no signatures, but are Paddle's."""
    return op_type not in _PIR_STRUCTURE and nearest_signature(forward_type(op_type)) is None
