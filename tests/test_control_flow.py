"""What the recorded cases cannot show: state between runs, endless loops, and how control flow is validated."""

import numpy as np
import pytest

from migrate import pipeline
from migrate.graph import Block, Value
from migrate.translate import to_ssa
from migrate.translate.irregular import control_flow as translations
from migrate.validate import changes, control_flow, excerpt
from migrate.validate.interpreter import Interpreter, run_model
from tests.support.graphs import convert, only, op, program, save, tensor, written
from tests.support.recorded import find_case


def loop(body, condition, changed):
    scopes = Value("scopes", kind="scopes")
    made = op("while", {"Condition": condition, "X": changed}, {"Out": changed, "StepScopes": scopes})
    made.attrs["sub_block"], made.kinds["sub_block"], made.blocks = 0, "block", [Block(body)]
    return made


def endless_model(weight=None):
    """Halves a tensor for ever, after multiplying it by a weight if there is one."""
    x, product, y = (tensor(name, -1, 4) for name in ("x", "product", "y"))
    always = tensor("always", 1, dtype="bool")
    first = op("elementwise_mul", {"X": x, "Y": weight or x}, {"Out": product})
    ops = [
        first,
        op("assign", {"X": product}, {"Out": y}),
        op("fill_constant", {}, {"Out": always}, shape=[1], value=1.0, dtype=0),
        loop([op("scale", {"X": y}, {"Out": y}, scale=0.5)], always, [y]),
    ]
    return program("2.6", ops, [x], [y])


def evidence_for(outcome, type):
    return outcome.evidence[only(outcome.source, type)]


def test_a_long_loop_is_cut_off_and_the_evidence_says_so(tmp_path):
    found = evidence_for(convert(endless_model(), tmp_path), "while")
    assert found.status == "passed"
    assert f"cut off after {excerpt.CUT_OFF} iterations" in found.note


def test_an_endless_loop_in_a_whole_model_is_unchecked(tmp_path, monkeypatch):
    monkeypatch.setattr(changes, "check_control_flow", lambda *_: {})
    monkeypatch.setattr(control_flow, "MOST_ITERATIONS", 20)
    found = evidence_for(convert(endless_model(), tmp_path), "while")
    assert found.status == "unchecked"
    assert "had not ended after 20 iterations" in found.note


def test_weights_before_a_loop_are_not_needed_to_check_it(tmp_path, monkeypatch):
    monkeypatch.setattr(excerpt, "_LARGEST_WEIGHTS", 0)
    path = save(endless_model(tensor("w", 4, persistable=True)), tmp_path / "old", w=np.ones(4, "float32"))
    assert evidence_for(convert(path, tmp_path), "while").status == "passed"


@pytest.mark.parametrize("name", ["1.8/while.fibonacci", "2.6/while.nested", "2.6/cond.overwrite_true"])
def test_a_variable_that_is_not_carried_is_caught(name, tmp_path, monkeypatch):
    written_by = to_ssa.outer_writes
    monkeypatch.setattr(
        to_ssa, "outer_writes", lambda block: [value for value in written_by(block) if value.dtype != "float32"]
    )
    outcome = convert(find_case(f"control_flow/{name}").unpack(tmp_path / "old").program, tmp_path)
    assert [blocked.id for _, blocked in outcome.blocked] == ["mismatch"]


@pytest.mark.parametrize("is_broken", [False, True])
def test_values_that_a_body_swaps_are_assigned_at_once(is_broken, tmp_path, monkeypatch):
    def in_turn(b, variables, values):
        for variable, value in zip(variables, values):
            translations.assign_to(b, variable, value)

    model, _ = pipeline.read(find_case("control_flow/3.3/while.fibonacci").unpack(tmp_path / "recorded"))
    (body,) = only(model, "pd_op.while").blocks
    body.ops[-1].inputs |= {"2": [body.arguments[2]], "3": [body.arguments[1]]}
    if is_broken:
        monkeypatch.setattr(translations, "_assign_at_once", in_turn)
    outcome = convert(model, tmp_path, to="2.6")
    assert evidence_for(outcome, "pd_op.while").status == ("failed" if is_broken else "passed")


def test_a_branch_that_no_input_takes_is_named_in_the_evidence(tmp_path):
    outcome = convert(find_case("fluid_flow/1.8/switch.second").unpack(tmp_path / "old").program, tmp_path)
    notes = [found.note for each, found in outcome.evidence.items() if each.type == "conditional_block"]
    assert ["no input led into" in note for note in notes] == [True, False]


def test_an_overwritten_weight_is_state_that_lasts_between_runs(tmp_path):
    case = find_case("fluid_flow/1.8/step_counter")
    convert(case.unpack(tmp_path / "old").program, tmp_path)
    model, ((feeds, _),) = written(tmp_path), case.runs()
    interpreter, counts = Interpreter(model.release, weights=model.weights), []
    for _ in range(3):
        interpreter.put(model.inputs["x0"], np.ones_like(feeds["x0"]))
        interpreter.run(model.main.ops)
        counts.append(interpreter.memory[model.outputs[0][1]][0, 0])
    assert np.diff(counts).tolist() == [2, 2]


def test_batch_norm_in_test_mode_leaves_its_statistics_alone(tmp_path):
    x, y, z = (tensor(name, -1, 2) for name in "xyz")
    weights = {slot: tensor(slot.lower(), 2, persistable=True) for slot in ("Scale", "Bias", "Mean", "Variance")}
    passed_through = {"MeanOut": weights["Mean"], "VarianceOut": weights["Variance"]}
    ops = [
        op("batch_norm", {"X": old, **weights}, {"Y": new, **passed_through}, is_test=True)
        for old, new in ((x, y), (y, z))
    ]
    arrays = {value.name: np.array([1, 2], "float32") for value in weights.values()}
    outcome = convert(save(program("2.6", ops, [x], [z]), tmp_path / "old", **arrays), tmp_path)
    model = written(tmp_path)
    norms = [each for each in model.walk() if "batch_norm" in each.type]
    assert [each.input("mean") for each in norms] == 2 * [model.parameters["mean"]]
    assert "pd_op.assign_out_" not in {each.type for each in model.walk()}
    feeds = {"x": np.array([[3, 4]], "float32")}
    np.testing.assert_allclose(run_model(model, feeds)[0], run_model(outcome.source, feeds)[0], 1e-6)
