"""Every recorded case, on the GPU back end."""

from migrate import pipeline
from migrate.validate.interpreter import run_model
from tests.support.recorded import assert_same


def test_kernels_give_the_recorded_outputs(case, xp, tmp_path):
    model, _ = pipeline.read(case.unpack(tmp_path))
    for feeds, expected in case.runs():
        assert_same(run_model(model, feeds, xp)[0], expected)
