"""What the recorded cases alone do not show about detection models."""

import pytest

from migrate.catalog.declarations import correct_declarations
from migrate.catalog.targets import find_target
from migrate.graph import DESC, Block, Model, Op, Value
from tests.support.recorded import find_case
from tests.test_onednn_workarounds import check_on_predictor


@pytest.mark.parametrize("quirk", ["leaky-relu-fusion-crashes", "reshape-fusion-before-concat"])
def test_heads_run_in_the_predictor_only_with_the_workaround(quirk, tmp_path):
    case = find_case("detection/1.8/heads")
    check_on_predictor(case, find_target("3.3"), tmp_path / "with")
    with pytest.raises(pytest.fail.Exception):
        check_on_predictor(case, find_target("3.3", None, (quirk,)), tmp_path / "without")


@pytest.mark.parametrize("name", ["multiclass_nms", "multiclass_nms.nothing", "generate_proposals.offsets"])
def test_the_predictor_gives_the_recorded_detections(name, tmp_path):
    check_on_predictor(find_case(f"detection/1.8/{name}"), find_target("3.3"), tmp_path)


def test_false_declarations_are_corrected_downstream():
    rows, index = Value("rows", dims=(8, 6)), Value("index", "int64", (8, 1))
    flat, copy, shape = Value("flat", dims=(48,)), Value("copy", "int64", (8, 1)), Value("shape", "int32", (2,))
    ops = [
        Op("multiclass_nms2", {}, {"Out": [rows], "Index": [index]}),
        Op("reshape2", {"X": [rows]}, {"Out": [flat]}),
        Op("scale", {"X": [index]}, {"Out": [copy]}),
        Op("shape", {"Input": [rows]}, {"Out": [shape]}),
    ]
    correct_declarations(Model(DESC, Block(ops)))
    described = [value.describe() for value in (rows, flat, copy, shape)]
    assert described == ["float32[-1, 6]", "float32[-1]", "int32[-1, 1]", "int32[2]"]
