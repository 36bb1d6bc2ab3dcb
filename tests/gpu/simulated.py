"""CuPy without a GPU: its functions on strict arrays, and CUDA source built for the host."""

import inspect
from functools import partial

import cupy
import numpy as np
from migrate.cupy_kernels import Namespace

from tests.gpu.host_build import RawModule
from tests.gpu.strict_array import StrictArray, apply_ufunc, call, leaves, operand, parameters, unwrap, wrap

_ARRAY_PARAMETERS = {"a", "b", "x", "ar", "arr", "ary", "array", "a1", "a2", "tup", "condition", "element"}
"""CuPy calls array methods on these, where NumPy would convert a list or a number."""
_ATOMIC = {
    "add": ("int32", "uint32", "uint64", "float16", "float32", "float64"),
    "maximum": ("int32", "uint32", "uint64", "float32", "float64"),
    "minimum": ("int32", "uint32", "uint64", "float32", "float64"),
}
"""The ufuncs that have a working `at` in every release that is supported, and for which dtypes."""


class Module:
    def __init__(self, real, own):
        self._real, self._own = real, own

    def __getattr__(self, name):
        real, own = getattr(self._real, name), getattr(self._own, name)
        if inspect.ismodule(real):
            return Module(real, own)
        if isinstance(own, np.ufunc):
            return Ufunc(name)
        return own if real is own or not callable(own) else partial(_call_function, real, own)


def _call_function(real, own, *args, **kwargs):
    for name, argument in zip(parameters(real)[0], args):
        if name in _ARRAY_PARAMETERS and not all(isinstance(leaf, StrictArray) for leaf in leaves(argument)):
            raise TypeError(f"CuPy's {real.__name__} wants an array for {name}")
    return call(real, own, args, kwargs)


class Ufunc:
    def __init__(self, name):
        self.name = name

    def __call__(self, *operands, **kwargs):
        return apply_ufunc(self.name, *operands, **kwargs)

    def at(self, array, index, values):
        if array.dtype.name not in _ATOMIC.get(self.name, ()):
            raise TypeError(f"CuPy has no {self.name}.at for {array.dtype}")
        getattr(np, self.name).at(array.host, unwrap(index), operand(values))


class SimulatedCupy(Module):
    ndarray, RawModule = StrictArray, RawModule

    def __init__(self):
        super().__init__(cupy, np)

    def asarray(self, values, dtype=None):
        on_device = {isinstance(leaf, StrictArray) for leaf in leaves(values)}
        if len(on_device) > 1:
            raise TypeError("CuPy makes no array of a mixture of its own and the host's")
        return wrap(np.asarray(unwrap(values), dtype) if True in on_device else np.array(values, dtype))

    def empty(self, shape, dtype=float):
        """Device memory is reused, so this is not the zeros that NumPy often gives."""
        return self.full(shape, np.nan if np.dtype(dtype).kind in "fc" else 77, dtype)

    def where(self, condition, x, y):
        return wrap(np.where(condition.host, operand(x), operand(y)))

    def array_equal(self, a, b):
        return wrap(np.bool_(np.array_equal(a.host, b.host)))

    def apply_along_axis(self, function, axis, array):
        return wrap(np.apply_along_axis(lambda row: function(wrap(row)).host, axis, array.host))


SIMULATED = Namespace(SimulatedCupy())
