"""No CPU build runs sync_batch_norm, so its model is a recorded batch norm under that name."""

from migrate import pipeline
from migrate.catalog.targets import find_target
from migrate.formats import locate
from migrate.formats.messages import Program
from tests.support.real_paddle import run_on_paddle
from tests.support.recorded import assert_same, find_case


def test_sync_batch_norm_becomes_the_plain_op(tmp_path):
    case, target = find_case("normalization/2.6/batch_norm"), find_target("3.3")
    files = case.unpack(tmp_path / "old")
    program = Program.FromString(files.program.read_bytes())
    (op,) = (op for op in program.blocks[0].ops if op.type == "batch_norm")
    op.type = "sync_batch_norm"
    files.program.write_bytes(program.SerializeToString())

    outcome = pipeline.run(files, tmp_path / "new", pipeline.Options(target, device="cpu"))

    assert not outcome.blocked
    for feeds, expected in case.runs():
        assert_same(run_on_paddle(target.release, locate(tmp_path / "new"), feeds), expected)
