"""Matches the parameters of rewrites and kernels with the slots and attributes of an op."""

from collections.abc import Iterable
from functools import cache


@cache
def plain(name: str) -> str:
    """`RoisNum`, `rois_num` and `lambda_` lose their case and underscores."""
    return name.replace("_", "").lower()


def match(name: str, candidates: Iterable[str]) -> str | None:
    wanted = plain(name)
    found = [candidate for candidate in candidates if plain(candidate) == wanted]
    return name if name in found else found[0] if found else None


def tensor_forms(name: str) -> list[str]:
    """The slots that by convention override an attribute, strongest first."""
    return [f"{name}TensorList", f"{name}Tensor", name]
