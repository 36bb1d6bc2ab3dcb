"""The devices that validation runs on."""

import importlib
import importlib.util
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from migrate.errors import UsageError


class Device(NamedTuple):
    name: str
    xp: Any


CPU = Device("cpu", np)


@cache
def find_devices(choice: str) -> tuple[Device, ...]:
    """The CPU, and after it the GPU where `choice` allows one. `gpu` never falls back."""
    if choice not in ("auto", "cpu", "gpu"):
        raise UsageError(f"{choice!r} is not a device: choose from auto, cpu, gpu")
    if choice == "cpu":
        return (CPU,)
    try:
        return CPU, Device("gpu", _gpu_namespace())
    except Exception as error:  # a missing driver or library surfaces as any of several types
        if choice == "gpu":
            raise UsageError(f"--device gpu needs CuPy and a CUDA device: {error}") from None
        return (CPU,)


def _gpu_namespace() -> Any:
    if importlib.util.find_spec("cupy") is None:
        raise RuntimeError("CuPy is not installed. Install the extra `cuda12` or `cuda13`")
    return importlib.import_module("migrate.cupy_kernels").namespace()
