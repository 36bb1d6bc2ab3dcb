"""Telling which release wrote a model."""

import pytest

from migrate.catalog.releases import op_versions
from migrate.checkpoints.writer import tell_writer
from migrate.errors import ReadError
from migrate.release import Release
from tests.support.graphs import convert, only, unary, written

MAP_2_4 = op_versions(Release(2, 4))
LEGACY_MAP = {op: count for op, count in MAP_2_4.items() if not op.startswith("fused_")}


def stamped(version=0, versions=None, type="relu", **attrs):
    model = unary("1.8", type, **attrs)
    model.version, model.op_versions = version, versions or {}
    return model


@pytest.mark.parametrize(
    ("model", "writer"),
    [
        (stamped(1006003), "1.8"),
        (stamped(2003002), "2.3"),
        (stamped(0, op_versions(Release(2, 1))), "2.1"),
        (stamped(0, op_versions(Release(3, 3))), "3.1 to 3.3"),
        (stamped(0, {"leaky_relu": 1, "conv2d": 1}), "2.0"),
        (stamped(0, op_versions(Release(2, 1)) | {"yolo_box": 1}), "2.1 to 2.2"),
        (stamped(), "1.8"),
        (stamped(mkldnn_data_type="float32"), "2.0 to 2.1"),
        (stamped(with_quant_attr=False), "2.2 to 3.3"),
        (stamped(2004002, MAP_2_4), "2.4"),
        (stamped(2004002, LEGACY_MAP), "2.4 to 2.6"),
        (stamped(2004002, LEGACY_MAP | {"assign_value": 0}), "3.0"),
    ],
)
def test_the_evidence_is_weighed_in_order(model, writer):
    assert str(tell_writer(model)) == writer


def test_call_stacks_tell_a_legacy_format_file_of_2_6():
    model = stamped(2004002, LEGACY_MAP)
    only(model, "relu").attrs["op_callstack"] = [b"paddle\\base\\framework.py"]
    assert str(tell_writer(model)) == "2.6"


def test_a_release_from_the_future_is_not_guessed_at():
    with pytest.raises(ReadError, match=r"4\.0\.1"):
        tell_writer(stamped(4000001))


def test_doubt_blocks_only_where_it_changes_the_result(tmp_path):
    assert not convert(stamped(with_quant_attr=False), tmp_path / "relu").blocked
    model = stamped(type="round", with_quant_attr=False)
    ((_, blocked),) = convert(model, tmp_path).blocked
    assert (blocked.id, "--from" in blocked.advice) == ("uncertain-writer", True)
    assert not convert(model, tmp_path, writer="3.3.1").blocked
    assert only(written(tmp_path), "pd_op.round")
