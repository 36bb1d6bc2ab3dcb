"""`cupy.RawModule` for a machine without a GPU: g++ builds the same source, and the same launches run it."""

import ctypes
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from tests.gpu.strict_array import StrictArray

_SHIM = Path(__file__).with_name("cuda_on_host.h")
_DTYPES = {
    "bool": "bool",
    "signed char": "int8",
    "unsigned char": "uint8",
    "int": "int32",
    "long long int": "int64",
    "long long unsigned int": "uint64",
    "float": "float32",
    "double": "float64",
}
_MARGIN = np.full(256, 0xFF, np.uint8)
"""On either side of every array. It reads as NaN or -1, and must not be written."""


class RawModule:
    def __init__(self, *, code, options, name_expressions):
        self.code, self.options, self.name_expressions = code, options, name_expressions

    def get_function(self, name):
        assert name in self.name_expressions
        flags = [{"--fmad=false": "-ffp-contract=off"}.get(option, option) for option in self.options]
        with tempfile.TemporaryDirectory() as folder:
            command = ["g++", *flags, "-shared", "-fPIC", "-nostdlib", "-include", _SHIM, "-xc++"]
            source = f"{self.code}\nEXPORT({name})"
            subprocess.run([*command, "-", "-lm", "-o", f"{folder}/kernel.so"], input=source, text=True, check=True)
            return _Kernel(ctypes.CDLL(f"{folder}/kernel.so"))


class _Kernel:
    def __init__(self, library):
        self.library = library
        library.parameters.restype = ctypes.c_char_p
        self.parameters = re.search(r"Parameters = \{(.*)\}", library.parameters().decode())[1].split(", ")

    def __call__(self, grid, block, arguments):
        (blocks,), (threads,) = grid, block
        assert 0 < blocks < 1 << 31 and 0 < threads <= 1024
        passed = [
            _Pointer(type, argument) if type.endswith("*") else _Number(type, argument)
            for type, argument in zip(self.parameters, arguments, strict=True)
        ]
        addresses = (ctypes.c_void_p * len(passed))(*(ctypes.addressof(each.value) for each in passed))
        self.library.launch(blocks, threads, addresses)
        for each in passed:
            each.finish()


class _Number:
    """CuPy goes by the Python type, and never sees the parameter's."""

    def __init__(self, parameter, number):
        expected, c_type = {int: ("long long int", ctypes.c_longlong), float: ("double", ctypes.c_double)}[type(number)]
        assert parameter == expected
        self.value = c_type(number)

    def finish(self):
        pass


class _Pointer:
    def __init__(self, parameter, array):
        assert isinstance(array, StrictArray) and array.flags.c_contiguous
        element = parameter.removeprefix("const ").removesuffix("*")
        assert array.dtype == _DTYPES.get(element, "int32"), f"{array.dtype} for {parameter}"  # structs are of int
        self.bytes, self.is_written = array.host.reshape(-1).view(np.uint8), not parameter.startswith("const ")
        self.guarded = np.concatenate([_MARGIN, self.bytes, _MARGIN])
        self.value = ctypes.c_void_p(self.guarded.ctypes.data + len(_MARGIN))

    def finish(self):
        before, inside, after = np.split(self.guarded, [len(_MARGIN), -len(_MARGIN)])
        assert (before == _MARGIN).all() and (after == _MARGIN).all(), "the kernel wrote out of bounds"
        if self.is_written:
            self.bytes[:] = inside
