"""Weight records: where each lies, and whether it fits the program. Their data is never read here."""

import math
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from google.protobuf.message import DecodeError

from migrate.errors import ReadError
from migrate.formats.messages import TensorDesc
from migrate.formats.transaction import is_inside
from migrate.graph import DTYPE_NAMES, DTYPE_SIZES, Record, Value


def in_file_order(names: Iterable[str]) -> list[str]:
    """A combined file holds no names: its records follow the bytewise order of them."""
    return sorted(names, key=lambda name: name.encode(errors="surrogatepass"))


def index_combined(path: Path, parameters: dict[str, Value]) -> dict[str, Record]:
    size = path.stat().st_size
    with path.open("rb") as file:
        records = {name: _read_record(file, path, size, parameters[name]) for name in in_file_order(parameters)}
        if extra := size - file.tell():
            raise ReadError(f"{extra} bytes are left after the program's {len(records)} tensors")
    return records


def separate_files(folder: Path, parameters: Iterable[str]) -> dict[str, Path]:
    """The file of each weight, where they have one each."""
    if outside := [name for name in parameters if not is_inside(name)]:
        raise ReadError(
            f"it has no combined weights, and the variable {outside[0]!r} would be read from outside its folder"
        )
    return {name: folder / name for name in in_file_order(parameters)}


def _read_record(file: BinaryIO, path: Path, size: int, value: Value) -> Record:
    start = file.tell()
    try:
        dtype, shape = _read_header(file, size, value.kind)
    except (struct.error, DecodeError, KeyError, ValueError):
        raise ReadError(f"there is no tensor where {value.name} ({value.describe()}) should be") from None
    # An empty tensor that was never written is saved as float32, whatever it is declared to be.
    if (dtype != value.dtype and 0 not in shape) or not _fits(shape, value):
        raise ReadError(f"{value.name} is {value.describe()} in the program, but {dtype}{list(shape)} in the weights")
    data_start = file.tell()
    end = data_start + math.prod(shape) * DTYPE_SIZES[dtype]
    if end > size:
        raise ReadError(f"it was cut short, {end - size} bytes before the end of {value.name}")
    file.seek(end)
    return Record(path, start, data_start, end, dtype, shape)


def _read_header(file: BinaryIO, size: int, kind: str) -> tuple[str, tuple[int, ...]]:
    def skip(count: int) -> None:
        if file.tell() + count > size:
            raise ValueError
        file.seek(count, 1)

    version, count = struct.unpack("<IQ", file.read(12))
    if version:
        raise ValueError
    if kind == "selected_rows":
        skip(8 * count + 8)  # the row ids and the height
    else:
        for _ in range(count):  # LoD levels
            skip(*struct.unpack("<Q", file.read(8)))
    version, length = struct.unpack("<II", file.read(8))
    desc = TensorDesc.FromString(file.read(min(length, 1024)))
    if version or not desc.IsInitialized() or min(desc.dims, default=0) < 0:
        raise ValueError
    return DTYPE_NAMES[desc.dtype], tuple(desc.dims)


def _fits(shape: tuple[int, ...], value: Value) -> bool:
    if value.kind == "selected_rows" or {shape, value.shape} == {(), (1,)}:
        return True
    return len(shape) == value.rank and all(want in (-1, got) for got, want in zip(shape, value.shape))
