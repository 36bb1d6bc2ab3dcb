"""Validation catches real mistakes, and never claims more than it ran."""

import shlex

import numpy as np
import pytest

from migrate import pipeline
from migrate.checkpoints.ladder import Ladder
from migrate.errors import UsageError
from migrate.formats import locate
from migrate.kernels.registry import KERNELS, load
from migrate.validate import one_op, shapes
from migrate.validate.compare import compare, is_vacuous
from migrate.validate.devices import find_devices
from migrate.validate.verify import verify
from tests.support.graphs import checkpoint, convert, op, program, tensor, unary

LOSE_BIAS = checkpoint("scale", {"delete_attr": "bias"})


def statuses(outcome):
    return {each.type: found.status for each, found in outcome.evidence.items()}


def test_each_change_has_its_evidence(tmp_path):
    outcome = convert(unary("1.8", "relu"), tmp_path)
    assert statuses(outcome) == {"feed": "signature", "relu": "passed", "fetch": "signature"}
    assert {found.devices for found in outcome.evidence.values()} == {(), ("cpu",)}


def test_without_a_kernel_a_change_is_unchecked_and_strict_refuses_it(tmp_path):
    rules = checkpoint("mine", {"add_attr": "a", "default": 1})
    assert statuses(convert(unary("2.6", "mine"), tmp_path, format="pdmodel", rules=rules)) == {"mine": "unchecked"}
    outcome = convert(unary("2.6", "mine"), tmp_path / "strict", format="pdmodel", rules=rules, strict=True)
    assert [blocked.id for _, blocked in outcome.blocked] == ["unchecked"]
    assert not outcome.written


def test_with_validation_off_nothing_has_passed(tmp_path):
    assert set(statuses(convert(unary("1.8", "relu"), tmp_path, validate=False)).values()) == {"unchecked"}


def test_an_empty_result_is_no_pass(tmp_path):
    assert statuses(convert(unary("2.6", "relu", (0, 4)), tmp_path))["relu"] == "unchecked"
    assert is_vacuous(np.full(3, np.nan))


def test_the_after_is_taken_from_the_bytes(tmp_path, monkeypatch):
    encode = pipeline.encode_program
    monkeypatch.setattr(pipeline, "encode_program", lambda model: encode(model).replace(b"1.relu", b"1.tanh"))
    assert statuses(convert(unary("2.6", "relu"), tmp_path))["relu"] == "failed"


def test_a_missing_rule_is_a_refusal(tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "ladder_for", lambda *_: (Ladder([]), []))
    ((_, blocked),) = convert(unary("1.8", "leaky_relu", alpha=2.0), tmp_path, "2.6").blocked
    assert "no rule covers" in blocked.reason


def test_identical_ops_run_once(tmp_path, monkeypatch):
    values = [tensor(f"v{number}", -1, 4) for number in range(7)]
    ops = [op("scale", {"X": a}, {"Out": b}, bias=float(a.name > "v3")) for a, b in zip(values, values[1:])]  # noqa: RUF007
    runs, run = [], one_op.OpCheck.run
    monkeypatch.setattr(one_op.OpCheck, "run", lambda check: runs.append(check.op.attrs["bias"]) or run(check))
    outcome = convert(program("2.6", ops, values[:1], values[-1:]), tmp_path)
    assert runs == [0.0, 1.0]
    assert [outcome.evidence[each].status for each in outcome.source.main.ops[1:-1]] == ["passed"] * 6


def test_dynamic_dimensions_get_distinct_sizes_above_one():
    declared = [(-1, -1, -1, -1)] * 2
    first, second = next(shapes.trials(declared, []))
    assert first == second
    assert len(set(first)) == 4
    assert min(first) > 1


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64"])
def test_every_float_type_passes_a_right_rule_and_fails_a_wrong_one(dtype, tmp_path):
    model = unary("2.6", "scale", dtype=dtype, scale=1.5, bias=0.25)
    assert statuses(convert(model, tmp_path))["scale"] == "passed"
    assert statuses(convert(model, tmp_path / "wrong", rules=LOSE_BIAS))["scale"] == "failed"


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        (np.ones(1, "float32"), np.ones((), "float32"), "float32[1] and is now float32[]"),
        (np.ones(2, "int32"), np.ones(2, "int64"), "int32[2] and is now int64[2]"),
        (np.array([2**60]), np.array([2**60 + 1]), "1 of 1 elements"),
        (np.array([[1, 2], [3, 4]], "float32"), np.array([[1, 2], [3.01, 4]], "float32"), "most at [1, 0]"),
        (np.array([1, np.nan]), np.array([1.0, 0]), "it was nan"),
        (np.array([1, np.inf]), np.array([1, -np.inf]), "it was inf"),
    ],
)
def test_what_counts_as_a_mismatch(before, after, said):
    assert said in compare(before, after).mismatch
    assert compare(before, before.copy()).mismatch is None


def test_the_reproducer_shows_the_mismatch(tmp_path):
    outcome = convert(unary("2.6", "scale", bias=0.5), tmp_path, rules=LOSE_BIAS, reproducer=tmp_path / "a case")
    *_, old, new, _, inputs = shlex.split(outcome.blocked[0][1].advice.partition("migrate verify")[2])
    found = verify(locate(tmp_path / old), locate(tmp_path / new), inputs=tmp_path / inputs, device="cpu")
    assert (found.status, found.largest_error) == ("different", pytest.approx(0.5, abs=1e-5))


@pytest.mark.skipif(len(find_devices("auto")) > 1, reason="there is a GPU")
def test_the_gpu_is_never_silently_swapped_for_the_cpu(tmp_path):
    with pytest.raises(UsageError, match="needs CuPy"):
        convert(unary("2.6", "relu"), tmp_path, device="gpu")


def test_no_two_kernels_claim_one_op_in_one_release():
    load()
    spans = {name: sorted((kernel.since, kernel.until) for kernel in kernels) for name, kernels in KERNELS.items()}
    assert [name for name, each in spans.items() if any(a[1] > b[0] for a, b in zip(each, each[1:]))] == []  # noqa: RUF007
