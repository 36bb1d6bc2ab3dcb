"""An array that computes with NumPy and allows only what `cupy.ndarray` does.

Names, keywords and the dtypes of ufuncs are looked up in the installed CuPy, which imports without a device.
"""

import inspect
import re
from collections import deque
from functools import cache

import cupy
import numpy as np

DOWNLOADS = deque(maxlen=10_000)
"""The arrays that were last copied to the host."""

_TO_HOST = ("get", "item", "tolist", "tobytes", "__bool__", "__int__", "__float__", "__complex__")
_SCALARS = (bool, int, float, complex, np.generic)
_OPERATORS = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "truediv": "divide",
    "floordiv": "floor_divide",
    "mod": "remainder",
    "divmod": "divmod",
    "pow": "power",
    "lshift": "left_shift",
    "rshift": "right_shift",
    "and": "bitwise_and",
    "or": "bitwise_or",
    "xor": "bitwise_xor",
    "matmul": "matmul",
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
    "neg": "negative",
    "pos": "positive",
    "abs": "absolute",
    "invert": "invert",
}


class StrictArray:
    __array_ufunc__ = None  # so that a NumPy scalar on the left defers to it
    __hash__ = None

    def __init__(self, host):
        self.host = np.asarray(host)
        if self.host.dtype.char not in "?bhilqBHILQefdFD":
            raise TypeError(f"CuPy has no {self.host.dtype}")

    def __array__(self, *args, **kwargs):
        raise TypeError("CuPy does not convert to NumPy implicitly")

    def __repr__(self):
        return f"StrictArray({self.host!r})"

    def __len__(self):
        return len(self.host)

    def __iter__(self):
        return (self[row] for row in range(len(self)))

    def __getitem__(self, index):
        return wrap(self.host[_index(index)])

    def __setitem__(self, index, value):
        """Of several writes to one place CuPy keeps any. This keeps the first, where NumPy keeps the last."""
        index, value = _index(index), operand(value)
        places = np.arange(self.size).reshape(self.shape)[index]
        values = np.empty(np.shape(places), self.dtype)
        values[...] = value
        np.put(self.host, np.ravel(places)[::-1], values.ravel()[::-1])

    def __getattr__(self, name):
        real, own = getattr(cupy.ndarray, name), getattr(self.host, name)
        return (lambda *args, **kwargs: call(real, own, args, kwargs)) if callable(own) else wrap(own, scalars=False)


def wrap(result, scalars=True):
    """Where NumPy gives a scalar, CuPy gives a 0-D array."""
    if isinstance(result, list | tuple):
        return (list if isinstance(result, list) else tuple)(wrap(item, scalars) for item in result)
    return StrictArray(result) if isinstance(result, (np.ndarray, np.generic) if scalars else np.ndarray) else result


def unwrap(argument):
    if isinstance(argument, np.ndarray):
        raise TypeError("CuPy takes no NumPy arrays")
    if isinstance(argument, list | tuple):
        return (list if isinstance(argument, list) else tuple)(map(unwrap, argument))
    return argument.host if isinstance(argument, StrictArray) else argument


def operand(value):
    if not isinstance(value, (StrictArray, *_SCALARS)):
        raise TypeError(f"an operand must be a CuPy array or a scalar, not {type(value).__name__}")
    return unwrap(value)


def call(real, own, args, kwargs):
    """Calls a NumPy function or method, with the arguments under the names that they have in CuPy."""
    positional, keywords = parameters(real)
    if unknown := kwargs.keys() - keywords:
        raise TypeError(f"CuPy's {real.__name__} has no {unknown}")
    for name, argument in (*zip(positional, args), *kwargs.items()):
        is_array = any(isinstance(item, StrictArray) for item in leaves(argument))
        if is_array and name in ("shape", "axis", "axes", "repeats", "reps", "pad_width", "indices_or_sections"):
            raise TypeError(f"CuPy wants {name} on the host")
    return wrap(own(*unwrap(args), **{name: unwrap(value) for name, value in kwargs.items()}))


def leaves(argument):
    return [leaf for item in argument for leaf in leaves(item)] if isinstance(argument, list | tuple) else [argument]


@cache
def parameters(real):
    """The names in order, and those allowed as keywords. Compiled methods give theirs in their docstring."""
    try:
        names = list(inspect.signature(real).parameters)
    except (TypeError, ValueError):
        names = re.findall(r"(\w+)(?:=[^,)]*)?[,)]", (real.__doc__ or "").partition("\n")[0])
    more = {"constant_values", "optimize", "indexing"} if "kwargs" in names else set()  # of pad, einsum and meshgrid
    return [name for name in names if name != "self"], {*names, *more}


def apply_ufunc(name, *operands, **kwargs):
    arrays, real = list(map(operand, operands)), getattr(cupy, name)
    if not kwargs.keys() <= {"out", "dtype", "casting"}:
        raise TypeError(f"CuPy's ufuncs take none of {set(kwargs)}")
    result = getattr(np, name)(*arrays, **{key: unwrap(value) for key, value in kwargs.items()})
    dtypes = [array.dtype for array in arrays if isinstance(array, np.ndarray)]
    if isinstance(real, cupy.ufunc) and not any(_fits(dtypes, loop) for loop in real.types):
        raise TypeError(f"CuPy's {name} has no loop for {dtypes}")
    return wrap(result)


def _fits(dtypes, loop):
    return all(any(np.can_cast(dtype, char) for char in loop.partition("->")[0]) for dtype in dtypes)


def _index(index):
    """CuPy uploads host arrays that are used as indices."""
    parts = [part if isinstance(part, np.ndarray) else unwrap(part) for part in _as_tuple(index)]
    if sum(getattr(part, "dtype", None) == np.bool_ for part in parts) > 1:
        raise IndexError("CuPy supports one mask in an index")
    return (*parts, ...) if not any(part is ... for part in parts) else tuple(parts)  # so that 0-D results are views


def _as_tuple(index):
    return index if isinstance(index, tuple) else (index,)


def _define_download(name):
    def download(self):
        DOWNLOADS.append(self.host)
        return self.host.copy() if name == "get" else getattr(self.host, name)()

    setattr(StrictArray, name, download)


def _define_operator(name, ufunc):
    forms = {
        f"__{name}__": lambda self, *other: apply_ufunc(ufunc, self, *other),
        f"__r{name}__": lambda self, other: apply_ufunc(ufunc, other, self),
        f"__i{name}__": lambda self, other: apply_ufunc(ufunc, self, other, out=self),
    }
    for method, function in forms.items():
        if hasattr(cupy.ndarray, method):
            setattr(StrictArray, method, function)


for _name in _TO_HOST:
    _define_download(_name)
for _name, _ufunc in _OPERATORS.items():
    _define_operator(_name, _ufunc)
