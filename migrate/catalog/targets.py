"""Where a model is going: a release or a consumer, and a format."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, NamedTuple, get_args

from migrate.catalog import data
from migrate.catalog.releases import RELEASES, full_name, known_release
from migrate.catalog.signatures import signature
from migrate.errors import UsageError
from migrate.graph import DESC, PIR, Dialect
from migrate.release import FIRST_WITH_PIR, OLDEST, Release

Format = Literal["pir", "pdmodel", "fluid"]


class Quirk(NamedTuple):
    """A fault of one runtime, and the way round it."""

    id: str
    op: list[str]
    targets: list[str]
    why: str
    rewrite: str | None = None
    """Without one the op counts as missing there, so its stand-in is used."""
    accepts: dict[str, list[Any]] = {}
    """The forms of the op that are free of the fault (see rewriting/limits.py). Any other is rewritten or refused."""
    in_predictor: bool = False
    """Whether the plain executor is free of the fault."""


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    """`2.6` or `openvino`."""
    release: Release
    format: Format
    quirks: dict[str, list[Quirk]] = field(default_factory=dict)
    supported: frozenset[str] | None = None
    """The ops of a consumer, which has fewer than its release."""
    has_lod: bool = True

    @property
    def dialect(self) -> Dialect:
        return PIR if self.format == "pir" else DESC

    @property
    def title(self) -> str:
        return f"Paddle {full_name(self.release)}" if self.supported is None else self.name

    def has(self, op_type: str) -> bool:
        if self.supported is not None and op_type not in self.supported:
            return False
        is_broken = any(not (quirk.rewrite or quirk.accepts) for quirk in self.quirks.get(op_type, ()))
        return not is_broken and signature(op_type, self.release) is not None


def consumers() -> list[str]:
    return sorted(file.stem for file in (data.folder("versions") / "consumers").glob("*.yaml"))


def all_quirks() -> list[Quirk]:
    return [*_release_quirks(), *(quirk for name in consumers() for quirk in _consumer_quirks(name))]


@cache
def _consumer_quirks(name: str) -> list[Quirk]:
    facts = data.versions(f"consumers/{name}")
    return [Quirk(**entry | {"op": _op_types(entry["op"], facts), "targets": [name]}) for entry in facts["quirks"]]


def _op_types(names: str, facts: dict[str, Any]) -> list[str]:
    prefix = "pd_op." if facts["format"] == "pir" else ""
    return [name if "." in name else prefix + name for name in names.split()]


@cache
def _release_quirks() -> list[Quirk]:
    return [Quirk(**entry) for entry in data.versions("quirks")]


@cache
def find_target(name: str, format: str | None = None, skip: tuple[str, ...] = ()) -> Target:
    """The target that a user names, less the quirks whose ids are in `skip`."""
    if format is not None and format not in get_args(Format):
        raise UsageError(f"{format!r} is not a format: choose from {', '.join(get_args(Format))}")
    if skip and (unknown := set(skip) - {quirk.id for quirk in all_quirks()}):
        raise UsageError(f"no workaround has the id {min(unknown)!r}: `migrate rules` lists them")
    name = name.lower()
    if name in consumers():
        return _consumer(name, data.versions(f"consumers/{name}"), format, skip)
    if not name.lstrip("v")[:1].isdigit():
        raise UsageError(f"{name!r} is not a target: choose from {', '.join([*map(str, RELEASES), *consumers()])}")
    release = known_release(name)
    if Release.parse(name) < OLDEST:
        raise UsageError(f"Paddle {name} is not a target: the oldest is {OLDEST}")
    if format == "pir" and release < FIRST_WITH_PIR:
        raise UsageError(f"Paddle {release} cannot read PIR json: use --format pdmodel, or a 3.x target")
    chosen: Any = format or ("pir" if release >= FIRST_WITH_PIR else "fluid" if release == OLDEST else "pdmodel")
    quirks = [quirk for quirk in _release_quirks() if str(release) in quirk.targets]
    return Target(str(release), release, chosen, _by_op(quirks, skip))


def layout_target(release: Release, dialect: Dialect, format: Format | None, is_fluid: bool) -> Target:
    """For a model that stays on its own release and only has its files rearranged."""
    own: Format = "pir" if dialect == PIR else "fluid" if is_fluid else "pdmodel"
    if format and (format == "pir") != (own == "pir"):
        raise UsageError(f"going from {own} to {format} changes more than the layout: use `migrate convert`")
    return Target(str(release), release, format or own)


def _consumer(name: str, facts: dict[str, Any], format: str | None, skip: tuple[str, ...]) -> Target:
    if format not in (None, facts["format"]):
        raise UsageError(f"{name} is written as --format {facts['format']}, not {format}")
    release = Release.parse(facts["release"])
    ops, quirks = frozenset(_op_types(facts["ops"], facts)), _consumer_quirks(name)
    return Target(name, release, facts["format"], _by_op(quirks, skip), ops, facts["lod"])


def _by_op(quirks: list[Quirk], skip: tuple[str, ...]) -> dict[str, list[Quirk]]:
    by_op: dict[str, list[Quirk]] = {}
    for quirk in quirks:
        if quirk.id not in skip:
            for op_type in quirk.op:
                by_op.setdefault(op_type, []).append(quirk)
    return by_op
