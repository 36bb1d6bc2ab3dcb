"""The simulation refuses what CuPy does, or the tests that run on it would show nothing. It also counts copies."""

import numpy as np
import pytest

pytest.importorskip("cupy", exc_type=ModuleNotFoundError)

from migrate import pipeline
from migrate.validate.interpreter import run_model
from tests.gpu.host_build import RawModule
from tests.gpu.simulated import SIMULATED
from tests.gpu.strict_array import DOWNLOADS
from tests.support.recorded import find_case

REFUSED = {
    "conversion": lambda xp, x: np.asarray(x),
    "host operand": lambda xp, x: x + np.ones(3),
    "host operand first": lambda xp, x: np.ones(3) + x,
    "list operand": lambda xp, x: xp.maximum(x, [1, 2, 3]),
    "host argument": lambda xp, x: xp.concatenate([x, np.ones(3)]),
    "list argument": lambda xp, x: xp.clip([1, 2], 0, 1),
    "array as a count": lambda xp, x: range(x.argmax()),
    "missing function": lambda xp, x: xp.ma.masked_invalid(x),
    "missing method": lambda xp, x: x.getfield("int32"),
    "missing keyword": lambda xp, x: x.max(initial=0),
    "missing dtype": lambda xp, x: x.astype(object),
    "missing loop": lambda xp, x: xp.logical_and(x * 1j, x),
    "missing atomic": lambda xp, x: xp.multiply.at(x, 0, 2),
}


@pytest.mark.parametrize("mistake", REFUSED.values(), ids=REFUSED)
def test_what_only_numpy_allows_is_refused(xp, mistake):
    mistake(np, np.ones(3))
    with pytest.raises((TypeError, AttributeError, NotImplementedError)):
        mistake(xp, xp.ones(3))


@pytest.mark.parametrize(("dtype", "at", "symptom"), [("float32", 4, "out of bounds"), ("float64", 0, "for float")])
def test_a_bad_launch_is_caught(dtype, at, symptom):
    code = "__global__ void poke(float* x, long long at) { x[at] = 1; }"
    poke = RawModule(code=code, options=(), name_expressions=["poke"]).get_function("poke")
    with pytest.raises(AssertionError, match=symptom):
        poke((1,), (1,), (SIMULATED.zeros(4, dtype), at))


@pytest.mark.parametrize("name", ["examples/1.8/classifier", "convolution/3.3/convolutions", "pooling/3.3/pools"])
def test_only_sizes_and_the_outputs_are_copied_to_the_host(name, tmp_path):
    case = find_case(name)
    feeds, expected = next(case.runs())
    DOWNLOADS.clear()
    run_model(pipeline.read(case.unpack(tmp_path))[0], feeds, SIMULATED)
    between_ops = list(DOWNLOADS)[: -len(expected)]
    assert [array.shape for array in DOWNLOADS][len(between_ops) :] == [output.shape for output in expected]
    assert all(array.dtype.kind == "i" and array.size <= 4 for array in between_ops)
