"""The known releases, and the stamps that each writes."""

from typing import NamedTuple

from migrate.catalog import data
from migrate.errors import UsageError
from migrate.release import OLDEST, Release


class ReleaseFacts(NamedTuple):
    patch: int
    pir: int | None = None


RELEASES = {Release.parse(name): ReleaseFacts(**facts) for name, facts in data.versions("releases").items()}
LATEST = max(RELEASES)
PIR_RELEASES = {facts.pir: release for release, facts in RELEASES.items() if facts.pir}


def known_release(text: str) -> Release:
    """The release that a user names. All of 1.x counts as 1.8."""
    try:
        release = Release.parse(text)
    except ValueError as error:
        raise UsageError(str(error)) from None
    if release.major == 1 and release < OLDEST:
        return OLDEST
    if release not in RELEASES:
        raise UsageError(f"Paddle {text} is not a known release: choose from {', '.join(map(str, RELEASES))}")
    return release


def full_name(release: Release) -> str:
    return f"{release}.{RELEASES[release].patch}"


def version_number(release: Release) -> int:
    return release.major * 1_000_000 + release.minor * 1_000 + RELEASES[release].patch


def op_versions(release: Release) -> dict[str, int]:
    """The op version map that this release writes into every ProgramDesc."""
    return {} if release == OLDEST else data.schema(f"signatures/op-versions-{release}")
