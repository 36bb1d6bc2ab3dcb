"""The devices that validation runs on."""

import importlib
import importlib.util
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from migrate.errors import UsageError
from migrate.validate.compare import Difference


class Device(NamedTuple):
    name: str
    xp: Any
    is_required: bool = False


CPU = Device("cpu", np)


@cache
def find_devices(choice: str) -> tuple[Device, ...]:
    """The CPU, and after it the GPU where `choice` allows one. `gpu` never falls back."""
    if choice not in ("auto", "cpu", "gpu"):
        raise UsageError(f"{choice!r} is not a device: choose from auto, cpu, gpu")
    if choice == "cpu":
        return (CPU,)
    try:
        return CPU, Device("gpu", _gpu_namespace(), is_required=choice == "gpu")
    except Exception as error:  # a missing driver or library surfaces as any of several types
        if choice == "gpu":
            raise UsageError(f"--device gpu needs CuPy and a CUDA device: {error}") from None
        return (CPU,)


def confirm(
    devices: Sequence[Device], what: str, largest_error: float, rerun: Callable[[Device], Difference]
) -> tuple[str, tuple[str, ...], float]:
    """Repeats on the other devices what has passed on the first. Gives a note, those that agree, and the largest error.

    They run the same kernels, so a failure is the device's and says nothing about the model.
    """
    note, agreeing = "", [devices[0].name]
    for device in devices[1:]:
        try:
            fault, error_here = rerun(device)
        except Exception as error:
            fault, error_here = f"{type(error).__name__}: {error}", 0.0
        if not fault:
            agreeing.append(device.name)
            largest_error = max(largest_error, error_here)
        elif device.is_required:
            raise UsageError(f"{what} passed on the CPU, but the GPU back end failed: {fault}. Use --device cpu")
        else:
            note = f"the GPU back end failed: {fault}"
    return note, tuple(agreeing), largest_error


def _gpu_namespace() -> Any:
    if importlib.util.find_spec("cupy") is None:
        raise RuntimeError("CuPy is not installed. Install the extra `cuda12` or `cuda13`")
    return importlib.import_module("migrate.cupy_kernels").namespace()
