"""Every rule has a case, the case needs the rule, and validation would notice if the rule were wrong."""

import pytest

from migrate.catalog import data
from migrate.catalog.targets import all_quirks
from migrate.checkpoints.rule_file import built_in_checkpoints
from migrate.rewriting import registry
from tests.support import mutants
from tests.support.usage import usage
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


def test_each_rewrite_has_a_case_that_fails_without_it():
    workarounds = {quirk.rewrite for quirk in all_quirks()}
    needless = []
    for rule, trips in list(usage().rewrites.items()):
        with mutants.skipping(rule):
            if rule.name not in workarounds and all(mutants.fate(trip) == "harmless" for trip in trips):
                needless.append(rule.name)
    assert needless == []


def test_validation_catches_nearly_every_mutant():
    counts, missed = mutants.hunt()
    assert counts["caught"] > 100
    assert counts["caught"] >= 0.98 * (counts["caught"] + counts["missed"]), missed
