"""What `versions/history.yaml` records about the releases that have no wheel to measure."""

from functools import cache

from migrate.catalog import data
from migrate.release import Release


@cache
def dates(event: str) -> dict[str, Release]:
    """By op, the release in which it was `added` or `removed`."""
    listed = data.versions("history")[event]
    return {op: Release.parse(release) for release, ops in listed.items() for op in ops.split()}


@cache
def recorded_op_versions(release: Release) -> dict[str, int]:
    versions: dict[str, int] = {}
    for name, changes in data.versions("history")["op_versions"].items():
        if Release.parse(name) <= release:
            versions |= changes
    return {op: version for op, version in versions.items() if version}
