"""Paddle releases, as points on one line. Patch releases do not change what an op means."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple


class Release(NamedTuple):
    major: int
    minor: int

    @classmethod
    @cache
    def parse(cls, text: str) -> Release:
        match = re.fullmatch(r"v?(\d{1,3})\.(\d{1,3})(\.\d+)?", text.strip())
        if not match:
            raise ValueError(f"{text!r} is not a release, such as 2.6 or 3.3.1")
        return cls(int(match[1]), int(match[2]))

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"


OLDEST = Release(1, 8)
FIRST_WITH_PIR = Release(3, 0)
FIRST_WITH_SCALARS = Release(2, 5)
"""Before it there are no 0-D tensors: a scalar has shape [1]."""
