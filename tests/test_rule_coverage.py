"""Every rule has a case, the case needs the rule, and validation would notice if the rule were wrong."""

import itertools

import pytest

from migrate import pipeline
from migrate.catalog import data
from migrate.catalog.targets import all_quirks
from migrate.checkpoints.rule_file import built_in_checkpoints
from migrate.formats import locate
from migrate.rewriting import registry
from tests.support import mutants
from tests.support.real_paddle import run_on_paddle, run_on_target
from tests.support.recorded import assert_same
from tests.support.usage import usage, widens_scalars
from tests.test_rows_without_kernels import ops_without_kernels

pytestmark = pytest.mark.xdist_group("usage")


def built_in_rewrites():
    built_in_checkpoints()
    listed = [
        rule for table in (registry.STAND_INS, registry.TRANSLATIONS) for rules in table.values() for rule in rules
    ]
    rules = dict.fromkeys([*registry.REWRITES.values(), *listed])
    return [rule for rule in rules if rule.function.__module__.startswith("migrate.")]


def test_every_rewrite_has_a_case():
    ran = {rule.function for rule in usage().rewrites}
    assert [rule.name for rule in built_in_rewrites() if rule.function not in ran] == []


def test_every_mapping_row_has_a_case():
    assert (
        sorted(
            data.schema("op_mapping").keys()
            - usage().rows.keys()
            - usage().rewritten.keys()
            - set(ops_without_kernels())
        )
        == []
    )


def test_every_checkpoint_and_workaround_has_a_case():
    ids = {checkpoint.rule.id for checkpoint in built_in_checkpoints()}
    ids |= {quirk.id for quirk in all_quirks() if quirk.rewrite}
    assert sorted(ids - usage().rules.keys()) == []


# Skipping one of these changes no output. They give the form that predictors fuse, or that other readers know.
FOR_FORM_ALONE = {"batch_norm_in_place", "leave_scales_alone", "mul_as_matmul"}


def fails_on_the_real_target(trip, folder):
    """Or cannot be tried, because the target is not installed."""
    outcome = trip.convert(validate=False)
    pipeline.write(outcome, folder, pipeline.Options(outcome.target, force=True))
    target, files = outcome.target, locate(folder)
    more_loaders = ("predictor", "jit") if target.supported is None and target.release.major > 1 else ()
    try:
        for feeds, expected in trip.case.runs():
            assert_same(run_on_target(target, files, feeds), expected, widens_scalars(trip.target))
            for loader in more_loaders:
                assert_same(run_on_paddle(target.release, files, feeds, loader), expected, widens_scalars(trip.target))
    except (AssertionError, pytest.fail.Exception, pytest.skip.Exception):
        return True
    return False


def test_each_rewrite_has_a_case_that_fails_without_it(tmp_path):
    folders = (tmp_path / str(number) for number in itertools.count())
    needed = set()
    for rule, reaching in list(usage().rewrites.items()):
        trips = [trip for trip in reaching if trip.case]
        with mutants.skipping(rule):
            if (
                not trips
                or any(trip.is_refused or mutants.fate(trip) != "harmless" for trip in trips)
                or any(trip.convert(validate=True).blocked for trip in trips)
                or (rule.name not in FOR_FORM_ALONE and any(map(fails_on_the_real_target, trips, folders)))
            ):
                needed.add(rule.name)
    assert {rule.name for rule in usage().rewrites} - needed <= FOR_FORM_ALONE


def test_validation_catches_nearly_every_mutant():
    counts, missed = mutants.hunt()
    assert counts["caught"] > 100
    assert counts["caught"] >= 0.98 * (counts["caught"] + counts["missed"]), missed
