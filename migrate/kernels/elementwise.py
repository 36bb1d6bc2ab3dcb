"""Functions of two tensors, element by element."""

from collections.abc import Callable
from typing import Any

from migrate.kernels import Array, kernel


def aligned(x: Array, y: Array, axis: int) -> tuple[Array, Array]:
    """The smaller operand's axes start at `axis` of the larger one."""
    if axis == -1 or x.ndim == y.ndim:
        return x, y
    rank = max(x.ndim, y.ndim)
    x, y = (a if a.ndim == rank else a.reshape(a.shape + (1,) * (rank - axis - a.ndim)) for a in (x, y))
    return x, y


def _binary(desc: str, pir: str, compute: Callable[[Any, Array, Array], Array], **options: Any) -> None:
    @kernel(desc, f"pd_op.{pir}", **options)
    def binary(xp: Any, x: Array, y: Array, axis: int = -1) -> Array:
        return compute(xp, *aligned(x, y, axis))


_binary("elementwise_add", "add", lambda xp, x, y: x + y)
_binary("elementwise_sub", "subtract", lambda xp, x, y: x - y)
_binary("elementwise_mul", "multiply", lambda xp, x, y: x * y)
_binary("elementwise_max", "maximum", lambda xp, x, y: xp.maximum(x, y))
