"""Programs saved with their backward pass and optimizer go on training as they would have."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import migrate
from migrate.catalog.releases import LATEST
from tests.support.graphs import convert, op, program, tensor
from tests.support.real_paddle import python_of

TRAINING = Path(__file__).parents[1] / "fixtures/training"


@pytest.mark.parametrize("release", ["1.8", "2.6"])
def test_training_resumes_with_the_same_losses(release, tmp_path):
    recorded = json.loads((TRAINING / release / "losses.json").read_text())
    for name in recorded:
        migrate.upgrade(TRAINING / release / f"{name}.pdmodel", output=tmp_path, format="pdmodel")
        for suffix in (".pdparams", ".pdopt"):
            assert (tmp_path / f"{name}{suffix}").read_bytes() == (TRAINING / release / f"{name}{suffix}").read_bytes()
    command = [python_of(LATEST), "-B", TRAINING / "train.py", "resume", recorded["SGD"]["loss"]]
    old_ir = dict(os.environ, FLAGS_enable_pir_api="0")
    done = subprocess.run([*command, *(tmp_path / name for name in recorded)], env=old_ir, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()[-1500:]
    for name, line in zip(recorded, done.stdout.splitlines(), strict=True):
        np.testing.assert_allclose(json.loads(line), recorded[name]["values"], rtol=1e-4, err_msg=name, strict=True)


def test_a_training_program_does_not_become_json(tmp_path):
    outcome = convert(TRAINING / "1.8/SGD.pdmodel", tmp_path)
    assert "backward-pass" in {blocked.id for _, blocked in outcome.blocked}


def with_gradient(type, **attrs):
    x, y, dy, dx = (tensor(name, 2, 3) for name in ("x", "y", "dy", "dx"))
    backward = op(f"{type}_grad", {"X": x, "Out@GRAD": dy}, {"X@GRAD": dx}, **attrs)
    return program("1.8", [op(type, {"X": x}, {"Out": y}, **attrs), backward], [x, dy], [y, dx])


def test_a_checkpoint_reaches_the_gradient_op(tmp_path):
    outcome = convert(with_gradient("roll", shifts=[1], dims=[1]), tmp_path, format="pdmodel")
    backward = next(each for each in outcome.result.walk() if each.type == "roll_grad")
    assert backward.attrs["axis"] == [1]
    assert "dims" not in backward.attrs


def test_a_rewrite_that_would_falsify_the_gradient_is_a_blocker(tmp_path):
    outcome = convert(with_gradient("leaky_relu", alpha=2.0), tmp_path, format="pdmodel")
    assert [(each.type, blocked.id) for each, blocked in outcome.blocked] == [("leaky_relu", "backward-pass")]
