"""Binds arguments to a model's inputs."""

import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from migrate.errors import ReadError, UsageError
from migrate.graph import Model, Value
from migrate.kernels.arguments import Ragged, dense, storage_dtype


def bind_inputs(model: Model, feeds: Mapping[str, Any]) -> dict[Value, Any]:
    """Every declared input needs an argument of its dtype and shape, even one that no op reads."""
    for name, value in model.inputs.items():
        if name not in feeds:
            given = ", ".join(feeds) or "none"
            raise UsageError(f"the input {name} ({value.describe()}) has no argument; those given are: {given}")
        array = dense(feeds[name])
        if array.dtype != storage_dtype(value.dtype) or not _fits(array.shape, value):
            found = f"{array.dtype}{list(array.shape)}"
            raise UsageError(f"the input {name} is declared {value.describe()}, but its argument is {found}")
    return {value: feeds[name] for name, value in model.inputs.items()}


def load_feeds(path: Path) -> dict[str, Any]:
    """An .npz with an array under each input's name, and the offsets of any LoD under `NAME.lod0`, `NAME.lod1`."""
    try:
        with np.load(path, allow_pickle=False) as archive:
            arrays = dict(archive)
    except (OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise ReadError(f"{path}: it cannot be read as an .npz of plain arrays ({error})") from None
    lods: dict[str, list[tuple[int, ...]]] = {}
    for key in sorted(arrays):
        name, separator, level = key.rpartition(".lod")
        if separator and level.isdigit() and name in arrays:
            lods.setdefault(name, []).append(tuple(arrays.pop(key).ravel().tolist()))
    return {name: Ragged(array, tuple(lods[name])) if name in lods else array for name, array in arrays.items()}


def save_feeds(path: Path, feeds: Mapping[str, Any]) -> None:
    arrays = {name: dense(held) for name, held in feeds.items()}
    for name, held in feeds.items():
        arrays |= {f"{name}.lod{level}": offsets for level, offsets in enumerate(getattr(held, "lod", ()))}
    with zipfile.ZipFile(path, "w") as archive:  # np.savez would take a variable called `file` for its own argument
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array)


def _fits(shape: tuple[int, ...], value: Value) -> bool:
    if {shape, value.shape} == {(), (1,)}:
        return True
    return len(shape) == value.rank and all(declared in (-1, size) for size, declared in zip(shape, value.shape))
