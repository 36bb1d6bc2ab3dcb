"""Matches the parameters of rewrites and kernels with the slots and attributes of an op."""

from collections.abc import Collection
from functools import cache, lru_cache


@cache
def plain(name: str) -> str:
    """`RoisNum`, `rois_num` and `lambda_` lose their case and underscores."""
    return name.replace("_", "").lower()


def match(name: str, candidates: Collection[str]) -> str | None:
    return name if name in candidates else _by_plain_name(tuple(candidates)).get(plain(name))


@lru_cache(maxsize=4096)
def _by_plain_name(candidates: tuple[str, ...]) -> dict[str, str]:
    return {plain(candidate): candidate for candidate in reversed(candidates)}


def tensor_forms(name: str) -> list[str]:
    """The slots that by convention override an attribute, strongest first."""
    return [f"{name}TensorList", f"{name}Tensor", name]
