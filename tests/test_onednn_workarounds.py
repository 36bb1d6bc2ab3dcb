"""Each workaround for a tensor op mends a real fault of the default predictor."""

import pytest

from migrate import pipeline
from migrate.catalog.targets import find_target
from migrate.formats import locate
from tests.support.real_paddle import run_on_paddle
from tests.support.recorded import assert_same, find_case

CASES = {
    "onednn-fuses-any-dtype": "shaping/3.3/integer_pairs",
    "slice-under-onednn": "indexing/3.3/slices",
    "split-under-onednn": "shaping/1.8/split",
    "flatten-under-onednn": "shaping/3.3/scalars",
}


def check_on_predictor(case, target, folder):
    outcome = pipeline.run(case.unpack(folder / "old"), folder / "new", pipeline.Options(target, validate=False))
    if outcome.blocked:
        raise RuntimeError(outcome.blocked)
    feeds, expected = next(case.runs())
    assert_same(run_on_paddle(target.release, locate(folder / "new"), feeds, "predictor"), expected)


@pytest.mark.parametrize("quirk", CASES)
def test_the_predictor_is_right_only_with_the_workaround(quirk, tmp_path):
    case = find_case(CASES[quirk])
    check_on_predictor(case, find_target("3.3"), tmp_path / "with")
    with pytest.raises((AssertionError, pytest.fail.Exception)):
        check_on_predictor(case, find_target("3.3", None, (quirk,)), tmp_path / "without")
