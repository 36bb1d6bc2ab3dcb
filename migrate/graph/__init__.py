"""The model in memory. It knows no file format, no release's op set and no array library."""

from migrate.graph.dtypes import DTYPE_CODES, DTYPE_NAMES, DTYPE_SIZES, is_float, is_integer
from migrate.graph.model import DESC, PIR, Block, Dialect, Model, Op, Record, Shape, Value, Vector

__all__ = [
    "DESC",
    "DTYPE_CODES",
    "DTYPE_NAMES",
    "DTYPE_SIZES",
    "PIR",
    "Block",
    "Dialect",
    "Model",
    "Op",
    "Record",
    "Shape",
    "Value",
    "Vector",
    "is_float",
    "is_integer",
]
