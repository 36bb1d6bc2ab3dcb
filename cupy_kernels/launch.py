"""Compiles and launches the templates in the .cu files."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from migrate.kernels import Array

Function = TypeVar("Function", bound=Callable[..., Any])

C_TYPES = {
    "bool": "bool",
    "int8": "signed char",
    "uint8": "unsigned char",
    "int32": "int",
    "int64": "long long",
    "uint64": "unsigned long long",
    "float32": "float",
    "float64": "double",
}
FLOATS = ("float32", "float64")
OPTIONS = ("--std=c++17", "--fmad=false")
"""A fused multiply-add rounds otherwise than NumPy, which could move a value across a threshold."""
_BLOCK = 256

HANDWRITTEN: dict[str, Callable[..., Any]] = {}


def handwritten(function: Function) -> Function:
    """Replaces the `@replaceable` function of the same name, except where it returns `NotImplemented`."""
    HANDWRITTEN[function.__name__] = function
    return function


class CudaKernel(NamedTuple):
    """A `template <class T> __global__ void name(Index threads, const T* x, ...)`."""

    file: str
    name: str
    dtypes: tuple[str, ...] = FLOATS

    @property
    def code(self) -> str:
        return "\n".join(Path(__file__).with_name(file).read_text("utf-8") for file in ("common.cuh", self.file))

    def instance(self, dtype: str) -> str:
        return f"{self.name}<{C_TYPES[dtype]}>"

    def takes(self, x: Array, *others: Array) -> bool:
        return x.dtype.name in self.dtypes and all(other.dtype == x.dtype for other in others)

    def __call__(self, xp: Any, threads: int, x: Array, *more: Any) -> None:
        """CuPy passes an `int` as long long, a `float` as double, and an array as a pointer, ignoring its strides.

        So arrays are made contiguous, and those to be written must be so already.
        """
        if threads:
            passed = [xp.ascontiguousarray(each) if isinstance(each, xp.ndarray) else each for each in (x, *more)]
            _compiled(xp, self, x.dtype.name)((-(-threads // _BLOCK),), (_BLOCK,), (threads, *passed))


@cache
def _compiled(xp: Any, kernel: CudaKernel, dtype: str) -> Any:
    instance = kernel.instance(dtype)
    return xp.RawModule(code=kernel.code, options=OPTIONS, name_expressions=[instance]).get_function(instance)


def table(xp: Any, rows: Sequence[Any]) -> Array:
    """Numbers that a kernel reads as an array of `int`, or of structs of them."""
    return xp.asarray(rows, "int32")
