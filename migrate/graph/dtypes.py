"""Element types. The graph calls them by NumPy's names; ProgramDesc attributes hold Paddle's numbers."""

_DTYPES = {  # name: (Paddle's number, bytes)
    "bool": (0, 1),
    "int16": (1, 2),
    "int32": (2, 4),
    "int64": (3, 8),
    "float16": (4, 2),
    "float32": (5, 4),
    "float64": (6, 8),
    "uint8": (20, 1),
    "int8": (21, 1),
    "bfloat16": (22, 2),
    "complex64": (23, 8),
    "complex128": (24, 16),
    "float8_e4m3fn": (32, 1),
    "float8_e5m2": (33, 1),
    "uint16": (36, 2),
    "uint32": (37, 4),
    "uint64": (38, 8),
}
DTYPE_CODES = {name: code for name, (code, _) in _DTYPES.items()}
DTYPE_NAMES = {code: name for name, code in DTYPE_CODES.items()}
DTYPE_SIZES = {name: size for name, (_, size) in _DTYPES.items()}


def is_float(dtype: str) -> bool:
    return "float" in dtype


def is_integer(dtype: str) -> bool:
    return "int" in dtype
