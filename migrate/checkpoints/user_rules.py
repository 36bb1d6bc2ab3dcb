"""Joins a user's rule files to the built-in checkpoints."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from migrate.catalog.targets import Target
from migrate.checkpoints.ladder import Ladder
from migrate.checkpoints.rule_file import built_in_checkpoints, read_rules
from migrate.graph import Model


@cache
def built_in_ladder() -> Ladder:
    return Ladder(built_in_checkpoints())


def ladder_for(model: Model, target: Target, paths: Sequence[Path]) -> tuple[Ladder, list[tuple[str, str]]]:
    if not paths:
        return built_in_ladder(), []
    return Ladder([*built_in_checkpoints(), *(rule for path in paths for rule in read_rules(path))]), []
