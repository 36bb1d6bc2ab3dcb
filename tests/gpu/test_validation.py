"""Validation on both devices. A failure of the back end is neither a mismatch nor a pass."""

import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pytest

from migrate import cupy_kernels
from migrate.errors import UsageError
from migrate.explain.text import verification_page
from migrate.formats import locate
from migrate.validate import devices
from migrate.validate.verify import verify
from tests.support.graphs import checkpoint, convert, op, program, save, tensor, unary
from tests.support.recorded import find_case


@pytest.fixture
def plug_in(monkeypatch):
    def use(namespace):
        monkeypatch.setattr(devices, "_gpu_namespace", lambda: namespace)
        devices.find_devices.cache_clear()

    yield use
    devices.find_devices.cache_clear()


class Faulty:
    """NumPy, but for its `tanh`."""

    def __init__(self, tanh):
        self.tanh = tanh

    def __getattr__(self, name):
        return getattr(np, name)


def out_of_memory(x):
    raise MemoryError("out of memory")


faults = pytest.mark.parametrize(("tanh", "symptom"), [(out_of_memory, "out of memory"), (np.sin, "elements differ")])


def evidence_for(outcome, type):
    (found,) = [found for each, found in outcome.evidence.items() if each.type == type]
    return found


def test_a_network_is_validated_on_both_devices(xp, plug_in, tmp_path):
    plug_in(xp)
    old = find_case("examples/1.8/classifier").unpack(tmp_path / "old")
    outcome = convert(old.program, tmp_path, device="gpu")
    assert {found.devices for found in outcome.evidence.values() if found.status != "signature"} == {("cpu", "gpu")}
    for device, used in (("auto", ("cpu", "gpu")), ("gpu", ("gpu",))):
        found = verify(old, locate(tmp_path / "new"), device=device)
        assert (found.status, found.devices) == ("same", used)


@pytest.mark.parametrize(
    ("type", "shape", "attrs"),
    [
        ("c_split", (4, 2), {"rank": 1, "nranks": 3}),
        ("c_concat", (4, 18), {"rank": 1, "nranks": 3}),
        ("c_allgather", (8, 6), {"nranks": 2}),
        ("c_allreduce_sum", (4, 6), {}),
        ("c_broadcast", (4, 6), {"root": 1}),
    ],
)
def test_collectives_are_validated_on_both_devices(xp, plug_in, tmp_path, type, shape, attrs):
    plug_in(xp)
    x, y = tensor("x", 4, 6), tensor("y", *shape)
    model = program("2.6", [op(type, {"X": x}, {"Out": y}, **attrs)], [x], [y])
    assert evidence_for(convert(model, tmp_path, device="gpu"), type).devices == ("cpu", "gpu")


def test_a_wrong_rule_is_still_a_mismatch(xp, plug_in, tmp_path):
    plug_in(xp)
    model, rules = unary("2.6", "scale", bias=0.5), checkpoint("scale", {"delete_attr": "bias"})
    outcome = convert(model, tmp_path, rules=rules, device="gpu")
    assert [blocked.id for _, blocked in outcome.blocked] == ["mismatch"]
    found = verify(locate(tmp_path / "old"), locate(save(unary("2.6", "scale"), tmp_path / "other")), device="gpu")
    assert (found.status, found.devices) == ("different", ("cpu",))


@faults
def test_by_default_a_failing_gpu_is_left_out_of_the_evidence(plug_in, tmp_path, tanh, symptom):
    plug_in(Faulty(tanh))
    outcome = convert(unary("2.6", "tanh"), tmp_path, device="auto")
    changed, whole = evidence_for(outcome, "tanh"), verify(locate(tmp_path / "old"), locate(tmp_path / "new"))
    assert (changed.status, changed.devices, whole.status, whole.devices) == ("passed", ("cpu",), "same", ("cpu",))
    assert symptom in changed.note and symptom in whole.note
    assert "GPU back end failed" in str(verification_page(whole))


@faults
def test_a_failing_gpu_that_was_asked_for_is_an_error(plug_in, tmp_path, tanh, symptom):
    plug_in(Faulty(tanh))
    with pytest.raises(UsageError, match=f"tanh passed on the CPU, but the GPU back end failed: .*{symptom}"):
        convert(unary("2.6", "tanh"), tmp_path, device="gpu")
    assert not (tmp_path / "new").exists()


def test_verify_does_not_blame_the_models_for_a_failing_gpu(plug_in, tmp_path):
    plug_in(Faulty(out_of_memory))
    files = locate(save(unary("2.6", "tanh"), tmp_path))
    with pytest.raises(UsageError, match="the GPU back end failed: MemoryError"):
        verify(files, files, device="gpu")


def test_without_a_driver_cupy_is_not_even_imported():
    script = """if True:
        import ctypes, sys
        from migrate.validate.devices import find_devices
        ctypes.CDLL = lambda name: open("/no/such/" + name)
        assert len(find_devices("auto")) == 1 and "cupy" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_driver_without_a_device_is_not_enough(monkeypatch):
    cupy = pytest.importorskip("cupy", exc_type=ModuleNotFoundError)
    if len(devices.find_devices("auto")) > 1:
        pytest.skip("there is a GPU")
    monkeypatch.setattr(cupy_kernels, "ctypes", Mock())
    with pytest.raises(cupy.cuda.runtime.CUDARuntimeError):
        cupy_kernels.namespace()
