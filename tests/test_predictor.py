"""The workarounds for the default predictor of 3.3, which the plain executor cannot tell from the original."""

import pytest

from migrate import pipeline
from migrate.catalog.targets import find_target
from migrate.formats import locate
from tests.support.real_paddle import run_on_paddle
from tests.support.recorded import assert_same, find_case

CASES = {
    "interpolation-under-onednn": "interpolation/3.3/resized",
    "channels-last-under-onednn": "normalization/1.8/group_norm",
    "pool-divisor-under-onednn": "pooling/2.6/pool2d.inclusive_uneven",
    "ceil-mode-under-onednn": "pooling/1.8/pool2d.max",
    "layer-norm-under-onednn": "normalization/1.8/layer_norm.two_axes",
    "bare-batch-norm-under-onednn": "normalization/3.3/batch_norm_functional",
    "leaky-relu-fusion": "convolution/3.3/conv_leaky_relu",
    "shared-buffer-under-onednn": "normalization/3.3/read_again",
}


def check_in_predictor(case, folder, skip=()):
    target = find_target("3.3", skip=skip)
    outcome = pipeline.run(case.unpack(folder / "old"), folder / "new", pipeline.Options(target, device="cpu"))
    if outcome.blocked:
        raise RuntimeError(outcome.blocked)
    for feeds, expected in case.runs():
        assert_same(run_on_paddle(target.release, locate(folder / "new"), feeds, "predictor"), expected)


@pytest.mark.parametrize("quirk", CASES)
def test_predictor_is_right_with_the_workaround_and_only_with_it(quirk, tmp_path):
    case = find_case(CASES[quirk])
    check_in_predictor(case, tmp_path / "with")
    with pytest.raises((AssertionError, pytest.fail.Exception)):
        check_in_predictor(case, tmp_path / "without", skip=(quirk,))
