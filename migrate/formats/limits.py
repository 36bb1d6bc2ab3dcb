"""Sizes past which a program is refused. They are far above any real model's."""

from migrate.errors import ReadError

LARGEST_PROGRAM = 512 << 20
MOST_OPS = 1_000_000
DEEPEST_NESTING = 32


def check_op_count(count: int) -> None:
    if count > MOST_OPS:
        raise ReadError(f"it has {count:,} ops, and the limit is {MOST_OPS:,}")


def check_nesting(depth: int) -> None:
    if depth > DEEPEST_NESTING:
        raise ReadError(f"its blocks are nested deeper than the limit of {DEEPEST_NESTING}")
