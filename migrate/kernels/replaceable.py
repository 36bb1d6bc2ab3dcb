"""Lets a back end compute an array function in its own way."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def replaceable(function: Function) -> Function:
    """Defers to the function of this name in `xp.handwritten`, unless there is none or it returns `NotImplemented`."""

    @wraps(function)
    def dispatch(xp: Any, *args: Any, **kwargs: Any) -> Any:
        replacement = getattr(xp, "handwritten", {}).get(function.__name__)
        result = replacement(xp, *args, **kwargs) if replacement else NotImplemented
        return function(xp, *args, **kwargs) if result is NotImplemented else result

    return cast(Function, dispatch)
