"""Running two models whole, on our kernels and on real Paddle."""

import sys

import numpy as np
import pytest

from migrate.catalog.releases import LATEST
from migrate.errors import ReadError, UsageError
from migrate.formats import locate
from migrate.validate import runtime
from migrate.validate.verify import verify
from tests.support.graphs import convert, op, program, save, tensor, unary
from tests.support.real_paddle import python_of

WEIGHTS = {"w": np.arange(4, dtype="float32")}


def network(bias=0.5):
    x, unused, a, b, c, y = (tensor(name, -1, 4) for name in ("x", "unused", "a", "b", "c", "y"))
    ops = [
        op("elementwise_add", {"X": x, "Y": tensor("w", 4, persistable=True)}, {"Out": a}),
        op("leaky_relu", {"X": a}, {"Out": b}, alpha=2.0),
        op("scale", {"X": b}, {"Out": c}, bias=bias),
        op("tanh", {"X": c}, {"Out": y}),
    ]
    return program("1.8", ops, [x, unused], [y])


@pytest.fixture
def old(tmp_path):
    return locate(save(network(), tmp_path / "old", **WEIGHTS))


def upgraded(model, folder, **weights):
    return locate(convert(save(model, folder / "source", **weights), folder).written[-1])


def test_an_upgrade_is_the_same_and_keeps_an_input_that_nothing_uses(old, tmp_path):
    found = verify(old, upgraded(network(), tmp_path, **WEIGHTS), device="cpu")
    assert (found.status, list(found.inputs)) == ("same", ["x", "unused"])


def test_the_first_op_at_which_they_part_is_named(old, tmp_path):
    found = verify(old, upgraded(network(bias=0.75), tmp_path, **WEIGHTS), device="cpu")
    assert (found.status, found.old_op.op, found.old_op.result) == ("different", "scale", "c")
    assert found.new_op.op == "pd_op.scale"


def test_the_real_weights_are_used(old, tmp_path):
    found = verify(old, upgraded(network(), tmp_path, w=-WEIGHTS["w"]), device="cpu")
    assert (found.status, found.old_op.op) == ("different", "elementwise_add")


def test_other_input_names_are_a_difference(old, tmp_path):
    assert "the inputs were" in verify(old, upgraded(unary("2.6", "relu"), tmp_path), device="cpu").note


def test_a_model_with_no_kernel_is_unchecked(tmp_path):
    files = locate(save(unary("2.6", "mine"), tmp_path))
    assert verify(files, files, device="cpu")[:2] == ("unchecked", "there is no kernel for mine")


@pytest.mark.parametrize(
    ("x", "said"),
    [
        (None, r"x \(float32\[-1, 4\]\) has no argument"),
        (np.ones((2, 5), "float32"), r"x is declared float32\[-1, 4\], but its argument is float32\[2, 5\]"),
        (np.ones((2, 4)), r"x is declared float32\[-1, 4\], but its argument is float64\[2, 4\]"),
    ],
)
def test_arguments_must_fit_their_variables(x, said, old, tmp_path):
    np.savez(tmp_path / "x.npz", unused=np.ones((1, 4), "float32"), **({} if x is None else {"x": x}))
    with pytest.raises(UsageError, match=said):
        verify(old, old, inputs=tmp_path / "x.npz", device="cpu")


def test_inputs_are_never_unpickled(old, tmp_path):
    np.savez(tmp_path / "x.npz", x=np.array([{}], dtype=object))
    with pytest.raises(ReadError, match=r"x\.npz"):
        verify(old, old, inputs=tmp_path / "x.npz", device="cpu")


def test_both_loaders_of_real_paddle_run_the_new_model(old, tmp_path):
    outcome = convert(old.program, tmp_path, runtime=python_of(LATEST))
    assert [message for id, message in outcome.notes if id == "runtime"] == [
        "Paddle's plain executor gives the original's outputs",
        "Paddle's default predictor gives the original's outputs",
    ]


def test_the_real_runtime_shows_a_model_that_was_never_converted(tmp_path):
    files = locate(save(unary("1.8", "leaky_relu", alpha=2.0), tmp_path))
    found = verify(files, files, device="cpu", runtime=python_of(LATEST))
    assert (found.status, found.runtime[0].status) == ("different", "different")


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for Python is a shell script")
def test_a_runtime_that_hangs_is_stopped_and_nothing_is_written(old, tmp_path, monkeypatch):
    (tmp_path / "python").write_text("#!/bin/sh\nexec sleep 60\n")
    (tmp_path / "python").chmod(0o755)
    monkeypatch.setattr(runtime, "TIME_LIMIT_S", 0.2)
    outcome = convert(old.program, tmp_path, runtime=tmp_path / "python")
    assert "did not finish" in outcome.blocked[0][1].reason
    assert not outcome.written


def test_a_runtime_that_does_not_exist(old, tmp_path):
    with pytest.raises(UsageError, match="--runtime"):
        verify(old, old, device="cpu", runtime=tmp_path / "nowhere")
