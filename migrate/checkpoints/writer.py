"""Tells which release wrote a model."""

from typing import NamedTuple

from migrate.catalog.releases import LATEST, RELEASES, known_release
from migrate.errors import ReadError
from migrate.graph import PIR, Model
from migrate.release import OLDEST, Release


class Writer(NamedTuple):
    """The releases that may have written a model, and how that is known."""

    earliest: Release
    latest: Release
    evidence: str

    def __str__(self) -> str:
        return str(self.earliest) if self.earliest == self.latest else f"{self.earliest} to {self.latest}"


def tell_writer(model: Model, stated: str | None = None) -> Writer:
    if stated:
        return _exactly(known_release(stated), "given with --from")
    if model.dialect == PIR:
        assert model.release
        return _exactly(model.release, f"PIR version {model.version}")
    major, minor, patch = model.version // 1_000_000, model.version // 1000 % 1000, model.version % 1000
    if major:
        release = max(Release(major, minor), OLDEST)
        if release not in RELEASES:
            raise ReadError(f"it was written by Paddle {major}.{minor}.{patch}, and the newest known is {LATEST}")
        return _exactly(release, f"version field {major}.{minor}.{patch}")
    if not model.op_versions:
        return _exactly(OLDEST, "no version field and no op version map")
    return Writer(Release(2, 0), LATEST, "an op version map, but no version field")


def _exactly(release: Release, evidence: str) -> Writer:
    return Writer(release, release, evidence)
