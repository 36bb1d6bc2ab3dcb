"""What consumers need of a whole model. tests/test_cases.py runs the cases that fixtures/consumers lists for each."""

import numpy as np
import pytest

from migrate.catalog.signatures import signature
from migrate.catalog.targets import consumers, find_target
from migrate.formats import locate
from migrate.validate.interpreter import run_model
from tests.support import graphs, recorded
from tests.support.real_paddle import run_on_target

each_consumer = pytest.mark.parametrize("name", ["openvino", "paddle2onnx"])
X = np.linspace(-2, 2, 8, dtype="float32").reshape(2, 4)


def assert_gives(name, folder, feeds, expected):
    """On our kernels, and then on the consumer if it is installed."""
    recorded.assert_same(run_model(graphs.written(folder), feeds)[0], expected)
    recorded.assert_same(run_on_target(find_target(name), locate(folder / "new"), feeds), expected)


def blockers(outcome):
    return {blocked.id: blocked.reason for _, blocked in outcome.blocked}


@pytest.mark.parametrize("name", consumers())
def test_description_names_only_what_its_release_has(name):
    target = find_target(name)
    known = {op_type: signature(op_type, target.release) for op_type in target.supported}
    assert {op_type for op_type, found in known.items() if found is None} <= {"pd_op.if", "pd_op.while"}
    for quirk in {quirk.id: quirk for quirks in target.quirks.values() for quirk in quirks}.values():
        signatures = [found for op_type in quirk.op if (found := known.get(op_type))]
        names = {key for found in signatures for part in found[:3] for key in part} | {"rank", "operands", "results"}
        assert {key.removesuffix(".rank") for key in quirk.accepts} <= names, quirk.id


def test_every_listed_case_is_recorded():
    listed = {name for fates in recorded.consumer_cases().values() for names in fates.values() for name in names}
    assert listed - {str(case) for case in recorded.cases()} == set()


@each_consumer
def test_old_model_without_weights_keeps_names_and_order(name, tmp_path):
    z, a, second, first = (graphs.tensor(label, -1, 4) for label in ("z", "a", "second", "first"))
    ops = [
        graphs.op("elementwise_sub", {"X": z, "Y": a}, {"Out": first}, axis=-1),
        graphs.op("square", {"X": a}, {"Out": second}),
    ]
    assert not graphs.convert(graphs.program("1.8", ops, [z, a], [second, first]), tmp_path, to=name).blocked
    model = graphs.written(tmp_path)
    assert (list(model.inputs), [label for label, _ in model.outputs]) == (["z", "a"], ["second", "first"])
    assert_gives(name, tmp_path, {"z": X, "a": 3 * X}, [9 * X * X, -2 * X])


@each_consumer
def test_weights_arrive(name, tmp_path):
    weights = {"w_10": X + 1, "w_2": X * X}
    path = graphs.save(graphs.with_weights("1.8", **weights), tmp_path / "old", **weights)
    assert not graphs.convert(path, tmp_path, to=name).blocked
    assert_gives(name, tmp_path, {"x": X}, [X + sum(weights.values())])


@each_consumer
def test_op_that_reads_a_lod_is_refused_as_such(name, tmp_path):
    outcome = graphs.convert(graphs.unary("1.8", "sequence_softmax", dims=(-1, 1)), tmp_path, to=name)
    assert list(blockers(outcome)) == ["needs-lod"]
    assert not (tmp_path / "new").exists()


@each_consumer
def test_missing_op_is_refused_by_name(name, tmp_path):
    outcome = graphs.convert(graphs.unary("2.6", "digamma"), tmp_path, to=name)
    assert [(op.type, blocked.id) for op, blocked in outcome.blocked] == [("digamma", "missing-op")]


@pytest.mark.parametrize(("reverse", "reasons"), [(False, []), (True, ["reverse = True"])])
def test_limit_refuses_only_the_value_beyond_it(reverse, reasons, tmp_path):
    outcome = graphs.convert(graphs.unary("2.6", "cumsum", axis=1, reverse=reverse), tmp_path, to="paddle2onnx")
    assert [reason.partition(" with ")[2].partition(".")[0] for reason in blockers(outcome).values()] == reasons


@each_consumer
def test_squeezing_an_undeclared_size_for_the_caller_has_to_be_allowed(name, tmp_path):
    model = graphs.unary("2.6", "squeeze2", dims=(2, -1, 4), out_dims=(2, 4), axes=[1])
    assert list(blockers(graphs.convert(model, tmp_path / "refused", to=name))) == ["squeezed-size"]
    assert not graphs.convert(model, tmp_path, to=name, allow=["squeezed-size"]).blocked
    assert_gives(name, tmp_path, {"x": X[:, None]}, [X])
