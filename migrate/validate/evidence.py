"""What is known about one changed op. This module is light: it is imported even when nothing is validated."""

from typing import Any, Literal, NamedTuple

Status = Literal["passed", "failed", "signature", "unchecked"]


class Evidence(NamedTuple):
    status: Status
    """`signature` is for ops that compute nothing, such as `feed`."""
    note: str = ""
    """Why it is unchecked, how it failed, or why a device is missing."""
    devices: tuple[str, ...] = ()
    largest_error: float = 0.0
    inputs: dict[str, Any] | None = None
    """By variable name, those on which it failed."""
