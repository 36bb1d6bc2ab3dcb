"""`inspect`, `diff`, `verify` and `rules`."""

import json
from pathlib import Path

import pytest

import migrate
from migrate.catalog.targets import all_quirks
from tests.interface import models
from tests.interface.models import op, tensor


def test_inspect_says_what_the_model_is(cli, model):
    found = json.loads(cli("inspect", model, "--report", "json").out)
    assert found["source"] == {"release": "Paddle 1.8", "format": "pdmodel", "ops": 6}
    assert "1.8.5" in found["writer_evidence"]
    assert found["inputs"] == [{"name": "x", "type": "float32[-1, 4]"}]
    assert found["outputs"] == [{"name": "out", "type": "float32[-1, 2]"}]
    assert (found["weights"], found["weight_bytes"], found["custom_ops"]) == ({"float32": 1}, 16, [])


@pytest.mark.parametrize(("alpha", "is_flagged"), [(2.0, True), (0.1, False)])
def test_inspect_flags_what_would_be_silently_wrong(cli, alpha, is_flagged):
    out = cli("inspect", models.network(Path("model.pdmodel"), alpha=alpha)).out
    assert ("leaky_relu@2.0" in out.partition("silently wrong")[2]) == is_flagged


def test_inspect_says_where_a_model_cannot_go(cli):
    program = models.blocked(Path("model.pdmodel"), models.HOSTILE)
    found = migrate.inspect(program, to=["3.3", "2.6"])
    assert [outlook.ok for outlook in found.targets] == [False, True]
    assert found.custom_ops == [models.HOSTILE]
    out = cli("inspect", program, "--to", "3.3").out
    assert "block 0, op 4" in out
    assert out.replace("\n", "").isprintable()


def test_inspect_counts_as_the_pipeline_does():
    program = models.chain(Path("model.pdmodel"), 41)
    (outlook,) = migrate.inspect(program, to=["2.6"]).targets
    changes = migrate.convert(program, "2.6", dry_run=True, validate=False).changes
    assert {change.id: change.ops for change in outlook.changes} == {change.id: change.count for change in changes}
    assert changes


def differences(old, new):
    found = migrate.diff(old, new)
    return [(each.kind, each.op, *each.details) for each in found.ops] + list(map(tuple, found.weights))


def test_diff_ignores_the_names_of_temporaries(cli, model):
    other = models.network(Path("other.pdmodel"), temporary="renamed")
    run = cli("diff", model, other, "--check")
    assert (run.status, run.out.splitlines()[-1]) == (0, "They are the same: 4 ops and 1 weight.")


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"alpha": 3.0}, [("changed", "leaky_relu", "alpha: 2 -> 3")]),
        ({"last": "relu"}, [("removed", "tanh"), ("added", "relu")]),
        ({"bias": 0.75}, [("changed", "bias", "1 of 4 values differ, by up to 0.25")]),
        ({"weight": "b"}, [("changed", "bias", "now b")]),
        ({"release": "2.6"}, []),
    ],
)
def test_diff_finds_exactly_what_was_edited(cli, model, edit, expected):
    other = models.network(Path("other.pdmodel"), **edit)
    assert differences(model, other) == expected
    assert [cli("diff", model, other, *check).status for check in ([], ["--check"])] == [0, 3]


def test_diff_across_formats_shows_renames_and_rewrites_alone(model):
    new = migrate.upgrade(model).written[-1]
    assert migrate.diff(model, new).renames == {"elementwise_add -> add": 1, "reshape2 -> reshape": 1}
    expected = {("removed", "leaky_relu"), ("added", "pd_op.scale"), ("added", "pd_op.maximum")}
    assert set(differences(model, new)) == expected


def test_diff_sees_wiring_but_not_the_order_of_independent_ops():
    def saved(name, order, swap):
        x, a, b, out = map(tensor, ("x", "a", "b", "out"))
        first, second = (b, a) if swap else (a, b)
        ops = [*[op("relu", x, a), op("tanh", x, b)][::order], op("elementwise_sub", first, out, second)]
        return models.save(Path(f"{name}.pdmodel"), ops, [x], [out])

    assert migrate.diff(saved("plain", 1, False), saved("reordered", -1, False)).same
    ((kind, op_type, *details),) = differences("plain", saved("swapped", 1, True))
    assert (kind, op_type) == ("changed", "elementwise_sub")
    assert details[0].startswith("X reads tanh")


def test_diff_finds_one_op_in_a_long_repetitive_chain():
    found = migrate.diff(models.chain(Path("a.pdmodel"), 400), models.chain(Path("b.pdmodel"), 400, odd_one=203))
    assert [(each.op, each.places) for each in found.ops] == [
        ("relu", ["block 0, op 204"]),
        ("sigmoid", ["block 0, op 204"]),
    ]
    assert found.same_ops == 399


def test_diff_names_a_changed_interface():
    found = migrate.diff(models.chain(Path("a.pdmodel"), 1), models.chain(Path("b.pdmodel"), 2))
    assert found.interface == ["output 0: v1 float32[-1, 4] -> v2 float32[-1, 4]"]


def test_verify_names_the_op_at_which_a_restamped_model_parts(cli, model):
    run = cli("verify", model, models.network(Path("restamped.pdmodel"), release="2.6"))
    assert run.status == 1
    assert "leaky_relu at block 0, op 2" in run.out


def test_verify_does_not_pass_what_it_could_not_run(cli):
    program = models.blocked(Path("model.pdmodel"))
    run = cli("verify", program, program, "--report", "json")
    assert (run.status, json.loads(run.out)["status"]) == (1, "unchecked")


def test_rules_finds_an_op_by_either_name_or_a_rule_by_its_id(cli):
    for name in ("c_split", "pd_op.c_split", "c_split@3.0"):
        assert "removes the attribute use_calc_stream" in cli("rules", name).out
    assert "pd_op.add" in cli("rules", "elementwise_add").out
    assert "Did you mean c_split?" in cli("rules", "c_splitt").err


def test_rules_lists_every_workaround_and_explains_every_rule(cli):
    listed = json.loads(cli("rules", "--report", "json").out)["rules"]
    assert {quirk.id for quirk in all_quirks()} <= {entry["id"] for entry in listed}
    assert not [entry["id"] for entry in listed if not entry["why"]]


def test_diff_does_not_take_an_added_op_for_an_old_one_of_its_type():
    old = models.chain(Path("model.pdmodel"), 12)
    found = differences(old, migrate.upgrade(old, validate=False).written[-1])
    assert ("added", "pd_op.scale") in found
    assert not [each for each in found if each[0] == "changed"]
