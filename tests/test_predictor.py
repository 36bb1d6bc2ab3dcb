"""The workarounds for the default predictor, which the plain executor cannot tell from the original."""

import pytest

from migrate import pipeline
from migrate.catalog.targets import find_target
from migrate.formats import locate
from tests.support.real_paddle import run_on_paddle
from tests.support.recorded import assert_same, find_case

FAULTS = [
    ("activation-fusion", "everyday/3.3/activation_after_joined_convolutions"),
    ("activation-fusion", "everyday/3.3/two_activations_after_linear"),
    ("bare-batch-norm-under-onednn", "normalization/3.3/batch_norm_functional"),
    ("ceil-mode-under-onednn", "pooling/1.8/pool2d.max"),
    ("channels-last-under-onednn", "normalization/1.8/group_norm"),
    ("flatten-under-onednn", "shaping/3.3/scalars"),
    ("interpolation-under-onednn", "interpolation/3.3/resized"),
    ("layer-norm-under-onednn", "normalization/1.8/layer_norm.two_axes"),
    ("leaky-relu-fusion", "convolution/3.3/conv_leaky_relu"),
    ("leaky-relu-fusion", "detection/1.8/heads"),
    ("onednn-fuses-any-dtype", "shaping/3.3/integer_pairs"),
    ("pool-divisor-under-onednn", "pooling/2.6/pool2d.inclusive_uneven"),
    ("reshape-fusion", "detection/1.8/heads"),
    ("shared-buffer-under-onednn", "normalization/3.3/read_again"),
    ("slice-under-onednn", "indexing/3.3/slices"),
    ("split-under-onednn", "shaping/1.8/split"),
]
DIVIDING = [("division-under-onednn", "3.3", "pdmodel"), ("pir-division-under-onednn", "3.2", "pir")]


def check_in_predictor(case, folder, release="3.3", format=None, skip=()):
    target = find_target(release, format, skip)
    outcome = pipeline.run(case.unpack(folder / "old"), folder / "new", pipeline.Options(target, device="cpu"))
    if outcome.blocked:
        raise RuntimeError(outcome.blocked)
    for feeds, expected in case.runs():
        assert_same(run_on_paddle(target.release, locate(folder / "new"), feeds, "predictor"), expected)


@pytest.mark.parametrize(("quirk", "name"), FAULTS)
def test_predictor_is_right_with_the_workaround_and_only_with_it(quirk, name, tmp_path):
    case = find_case(name)
    check_in_predictor(case, tmp_path / "with")
    with pytest.raises((AssertionError, pytest.fail.Exception)):
        check_in_predictor(case, tmp_path / "without", skip=(quirk,))


@pytest.mark.parametrize(("quirk", "release", "format"), DIVIDING)
def test_predictor_divides_rightly_only_with_the_workaround(quirk, release, format, tmp_path):
    case = find_case("elementwise/3.3/arithmetic")
    check_in_predictor(case, tmp_path / "with", release, format)
    with pytest.raises(AssertionError):
        check_in_predictor(case, tmp_path / "without", release, format, skip=(quirk,))


def test_a_shuffle_of_channels_is_left_for_the_predictor_to_fuse(tmp_path):
    check_in_predictor(find_case("everyday/2.6/shuffled_channels"), tmp_path)
    assert b"1.assign" not in (tmp_path / "new/model.json").read_bytes()


@pytest.mark.parametrize("name", ["multiclass_nms", "multiclass_nms.nothing", "generate_proposals.offsets"])
def test_predictor_gives_the_recorded_detections(name, tmp_path):
    check_in_predictor(find_case(f"detection/1.8/{name}"), tmp_path)
