"""The GPU back end: the kernels of `migrate.kernels` on CuPy arrays, with CUDA for what array code does badly."""

import ctypes
import sys
from typing import Any

from . import collectives, convolution, indexing, interpolation, pooling, regions, suppression  # noqa: F401
from .launch import HANDWRITTEN


class Namespace:
    """What kernels get as `xp`: CuPy, and the functions that replace those marked `@replaceable`."""

    handwritten = HANDWRITTEN

    def __init__(self, cupy: Any) -> None:
        self._cupy = cupy

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cupy, name)


def namespace() -> Namespace:
    """Raises if there is no device that CuPy can compute on."""
    try:  # before importing CuPy, which takes longer than most migrations
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        raise RuntimeError("no NVIDIA driver is installed") from None
    import cupy

    square = cupy.ones((2, 2), "float32")
    (square @ square + square).get()  # fails without a device, cuBLAS, NVRTC or the CUDA headers
    return Namespace(cupy)
