"""Tells which release wrote a model: by its version field, else its op version map, else what it contains."""

from collections.abc import Iterator
from typing import NamedTuple

from migrate.catalog.releases import LATEST, RELEASES, known_release, op_versions
from migrate.catalog.signatures import first_release
from migrate.errors import ReadError, UsageError
from migrate.graph import PIR, Model
from migrate.release import FIRST_WITH_PIR, OLDEST, Release

_LEGACY_STAMP = 2_004_002
_BUILD_DEPENDENT = frozenset({"fused_attention", "fused_feedforward", "fused_multi_transformer", "send_and_recv"})
"""Entries that only GPU or distributed builds have."""
_FIRST_WITH_ATTRIBUTE = {
    "mkldnn_data_type": Release(2, 0),
    "use_addto": Release(2, 0),
    "with_quant_attr": Release(2, 2),
}
_FIRST_WITH_KIND = {"var": Release(2, 4), "var[]": Release(2, 4), "f64": Release(2, 4), "scalar[]": Release(2, 5)}


class Writer(NamedTuple):
    """The releases that may have written a model, and how that is known."""

    earliest: Release
    latest: Release
    evidence: str

    def __str__(self) -> str:
        return str(self.earliest) if self.earliest == self.latest else f"{self.earliest} to {self.latest}"


def tell_writer(model: Model, stated: str | None = None) -> Writer:
    if stated:
        release = known_release(stated)
        if model.dialect == PIR and release < FIRST_WITH_PIR:
            raise UsageError(f"--from {stated}: only Paddle 3 writes json")
        return _exactly(release, "given with --from")
    if model.dialect == PIR:
        assert model.release
        return _exactly(model.release, f"PIR version {model.version}")
    if model.version >= 1_000_000:
        return _by_version(model)
    return _by_map(model.op_versions) if model.op_versions else _by_content(model)


def _exactly(release: Release, evidence: str) -> Writer:
    return Writer(release, release, evidence)


def _by_version(model: Model) -> Writer:
    major, minor, patch = model.version // 1_000_000, model.version // 1000 % 1000, model.version % 1000
    release = max(Release(major, minor), OLDEST)
    if release not in RELEASES:
        raise ReadError(
            f"it was written by Paddle {major}.{minor}.{patch}, and the newest known is {LATEST}. Update migrate"
        )
    return (model.version == _LEGACY_STAMP and _legacy_format(model)) or _exactly(
        release, f"version field {major}.{minor}.{patch}"
    )


def _legacy_format(model: Model) -> Writer | None:
    """From 2.5 on, `legacy_format=True` writes the stamp and the map of a CPU build of 2.4.2."""
    evidence = "version field 2.4.2, which later releases also write with legacy_format=True"
    if "assign_value" in model.op_versions:
        is_first = "data_norm" in model.op_versions
        return Writer(
            Release(3, 0 if is_first else 1), FIRST_WITH_PIR if is_first else LATEST, f"{evidence}; a 3.x map"
        )
    frames = b"".join(frame for op in model.walk() for frame in op.attrs.get("op_callstack", ())).replace(b"\\", b"/")
    if b"paddle/base/" in frames:
        return _exactly(Release(2, 6), f"{evidence}; call stacks through paddle.base")
    if "fused_attention" in model.op_versions or not model.op_versions:
        return None
    return Writer(Release(2, 4), Release(2, 5 if b"paddle/fluid/" in frames else 6), evidence)


def _by_map(found: dict[str, int]) -> Writer:
    """Development builds have no version. Their map is a release's, or lies between two."""
    maps = {release: op_versions(release) for release in RELEASES if release > OLDEST}

    def gaps(release: Release) -> tuple[int, int]:
        """How many entries the file has that the release lacks, and the reverse."""
        own, theirs = (
            {e for e in entries.items() if e[0] not in _BUILD_DEPENDENT} for entries in (found, maps[release])
        )
        return len(own - theirs), len(theirs - own)

    if exact := [release for release in maps if gaps(release) == (0, 0)]:
        return Writer(exact[0], exact[-1], "no version field; its op version map is that release's")
    releases = list(maps)
    nearest = min(releases, key=lambda release: sum(gaps(release)))
    more, fewer = gaps(nearest)
    position = releases.index(nearest)
    is_before_first = position == 0 and all(count <= maps[nearest].get(op, 0) for op, count in found.items())
    earliest = releases[max(position - bool(fewer), 0)]
    latest = nearest if is_before_first else releases[min(position + bool(more or fewer), len(releases) - 1)]
    return Writer(earliest, latest, f"no version field; its op version map is nearest to that of {nearest}")


def _by_content(model: Model) -> Writer:
    earliest, sign = max(_signs_of_age(model), default=(OLDEST, ""))
    if earliest == OLDEST:
        return _exactly(OLDEST, "no version field or op version map, and nothing in it is newer than 1.8")
    # From 2.2 on, every op that Python appends has with_quant_attr. Without it the program is older, or made by hand.
    is_recent = any("with_quant_attr" in op.attrs for op in model.walk())
    latest = LATEST if is_recent else max(earliest, Release(2, 1))
    return Writer(earliest, latest, f"no version field or op version map; it has {sign}")


def _signs_of_age(model: Model) -> Iterator[tuple[Release, str]]:
    ops = list(model.walk())
    for op_type in {op.type for op in ops}:
        yield first_release(op_type) or OLDEST, f"the op {op_type}"
    for name, kind in {pair for op in ops for pair in op.kinds.items()}:
        yield _FIRST_WITH_ATTRIBUTE.get(name, OLDEST), f"the attribute {name}"
        yield _FIRST_WITH_KIND.get(kind, OLDEST), f"an attribute of type {kind}"
