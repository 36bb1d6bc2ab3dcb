"""Each action, up and back, on a custom op whose only rules are the test's."""

from itertools import pairwise

import pytest

from migrate import pipeline
from migrate.catalog.releases import RELEASES, op_versions
from migrate.catalog.signatures import signature
from migrate.checkpoints import actions
from migrate.checkpoints.rule_file import built_in_checkpoints
from migrate.formats import locate
from migrate.graph import Block
from migrate.release import Release
from tests.support.graphs import checkpoint, convert, only, op, program, tensor, unary, written
from tests.support.unrecorded import OLDER_RMS_NORM, UNEVEN_GROUPS


def custom(release, **attrs):
    x, extra, y, side = (tensor(name, 2, 3) for name in ("x", "extra", "y", "side"))
    return program(release, [op("mine", {"X": x, "Extra": extra}, {"Out": y, "Side": side}, **attrs)], [x, extra], [y])


def carried(model, tmp_path, *actions, to="3.3", type="mine"):
    outcome = convert(model, tmp_path, to, "pdmodel", checkpoint("mine", *actions))
    assert not outcome.blocked
    return only(written(tmp_path), type)


@pytest.mark.parametrize(
    ("action", "old", "new"),
    [
        ({"add_attr": "mode", "default": "fast"}, {}, {"mode": "fast"}),
        ({"delete_attr": "cache", "default": True}, {"cache": True}, {}),
        ({"rename_attr": "dims", "to": "axis"}, {"dims": [1]}, {"axis": [1]}),
        ({"modify_attr": "kind", "values": {-1: 3}}, {"kind": -1}, {"kind": 3}),
        ({"remap_enum": "way", "from": "auto_parallel_reduce_type", "to": "reduce_type"}, {"way": 1}, {"way": 4}),
        ({"remap_enum": "way", "from": ["a", "b"], "to": ["b", "a"]}, {"way": 0}, {"way": 1}),
    ],
)
def test_an_attribute_action_and_its_inverse(action, old, new, tmp_path):
    assert carried(custom("2.6", **old), tmp_path / "up", action).attrs == new
    assert carried(custom("3.3", **new), tmp_path / "down", action, to="2.6").attrs == old


def test_a_changed_default_is_written_out(tmp_path):
    action = {"modify_attr": "seed", "was": -1, "default": 0}
    assert carried(custom("2.6"), tmp_path / "up", action).attrs == {"seed": -1}
    assert carried(custom("3.3"), tmp_path / "down", action, to="2.6").attrs == {"seed": 0}
    assert carried(custom("2.6", seed=7), tmp_path / "set", action).attrs == {"seed": 7}


def test_slot_actions(tmp_path):
    actions = [{"add_input": "Mask"}, {"delete_input": "Extra"}, {"add_output": "Count"}, {"delete_output": "Side"}]
    moved = carried(custom("2.6"), tmp_path, *actions)
    assert (list(moved.inputs), list(moved.outputs)) == (["X", "Mask"], ["Out", "Count"])


def test_renaming_the_op_and_its_slots(tmp_path):
    actions = [{"rename_op": "ours"}, {"rename_input": "X", "to": "x"}, {"rename_output": "Out", "to": "out"}]
    moved = carried(custom("2.6"), tmp_path / "up", *actions, type="ours")
    assert (moved.input("x").name, moved.output("out").name) == ("x", "y")
    back = carried(tmp_path / "up/new/model.pdmodel", tmp_path / "down", *actions, to="2.6")
    assert (back.input("X").name, back.output("Out").name) == ("x", "y")


def test_fix_bug_reports_the_op_and_changes_nothing(tmp_path):
    outcome = convert(custom("2.6", a=1), tmp_path, format="pdmodel", rules=checkpoint("mine", {"fix_bug": "overflow"}))
    assert [step.detail for steps in outcome.steps.values() for step in steps] == ["overflow"]
    assert [evidence.status for evidence in outcome.evidence.values()] == ["unchecked"]
    assert only(written(tmp_path), "mine").attrs == {"a": 1}


@pytest.mark.parametrize(
    ("release", "to", "action", "attrs", "said"),
    [
        ("3.3", "2.6", {"add_attr": "mode", "default": "fast"}, {"mode": "exact"}, "knows only 'fast'"),
        ("3.3", "2.6", {"add_input": "Extra"}, {}, "Extra does not exist"),
        ("2.6", "3.3", {"delete_output": "Out"}, {}, "Out is used"),
        ("2.6", "3.3", {"remap_enum": "way", "from": ["a"], "to": ["a"]}, {"way": 1}, "only 0 to 0"),
    ],
)
def test_an_action_that_would_lose_something_blocks(release, to, action, attrs, said, tmp_path):
    outcome = convert(custom(release, **attrs), tmp_path, to, "pdmodel", checkpoint("mine", action))
    ((_, blocked),) = outcome.blocked
    assert said in blocked.reason
    assert not (tmp_path / "new").exists()


def test_only_checkpoints_between_the_writer_and_the_target_apply(tmp_path):
    rules = [checkpoint("mine", {"add_attr": f"at{r}", "default": 1}, since=r)[0] for r in ("2.3", "2.6", "3.0", "3.1")]
    convert(custom("2.3"), tmp_path, "3.0", "pdmodel", rules)
    assert only(written(tmp_path), "mine").attrs == {"at2.6": 1, "at3.0": 1}


def test_checkpoints_apply_in_sub_blocks(tmp_path):
    x, y, go = tensor("x", 2, 4), tensor("y", 2, 2), tensor("go", 1, dtype="bool")
    inner = op("c_split", {"X": x}, {"Out": y}, nranks=2, use_calc_stream=True)
    slots = {"Cond": go, "Input": x}, {"Out": y, "Scope": tensor("scope", kind="scopes")}
    branch = op("conditional_block", *slots, sub_block=0, is_scalar_condition=True)
    branch.blocks = [Block([inner])]
    convert(program("2.6", [branch], [x, go], [y]), tmp_path, format="pdmodel")
    assert only(written(tmp_path), "c_split").attrs["nranks"] == 2
    assert "use_calc_stream" not in only(written(tmp_path), "c_split").attrs


@pytest.mark.parametrize(("to", "number"), [("2.3", 2003002), ("2.6", 2006002), ("3.0", 3000000), ("3.3", 3003001)])
def test_the_stamps_are_the_targets_own(to, number, tmp_path):
    convert(unary("1.8", "relu"), tmp_path, to, "pdmodel")
    model = written(tmp_path)
    assert (model.version, model.op_versions) == (number, op_versions(Release.parse(to)))
    assert model.op_versions["leaky_relu"] == 1


@pytest.mark.parametrize("format", ["pir", "pdmodel"])
def test_upgrading_our_own_output_changes_nothing(format, tmp_path):
    first = convert(unary("1.8", "leaky_relu", alpha=2.0), tmp_path, format=format)
    second = convert(first.written[-1], tmp_path / "again", format=format)
    assert (first.is_changed, second.is_changed) == (True, False)
    assert second.written[-1].read_bytes() == first.written[-1].read_bytes()


def test_every_blocker_is_listed_at_once(tmp_path):
    x, a, b, c = (tensor(name, 2) for name in "xabc")
    ops = [op("mine", {"X": x}, {"Out": a}), op("relu", {"X": a}, {"Out": b})]
    ops.append(op("cinn_launch", {"X": b}, {"Out": c}, compilation_key="key"))
    outcome = convert(program("2.6", ops, [x], [c]), tmp_path)
    assert [(each.type, blocked.id) for each, blocked in outcome.blocked] == [
        ("mine", "unknown-op"),
        ("cinn_launch", "cinn-launch"),
    ]
    assert all(blocked.advice for _, blocked in outcome.blocked)
    assert not (tmp_path / "new").exists()


def test_cinn_launch_is_no_custom_op_to_pass_through(tmp_path):
    outcome = convert(unary("2.4", "cinn_launch", compilation_key=7), tmp_path, format="pdmodel")
    assert "process that has ended" in outcome.blocked[0][1].reason


def test_a_custom_op_passes_through_byte_for_byte(tmp_path):
    model = custom("1.8", a=1.5)
    model.op_versions = {"mine": 2}
    outcome = convert(model, tmp_path, format="pdmodel")
    assert [each.type for each in outcome.unknown] == ["mine"]
    before = only(pipeline.read(locate(tmp_path / "old"))[0], "mine").stored
    assert only(written(tmp_path), "mine").stored.SerializeToString() == before.SerializeToString()
    assert written(tmp_path).op_versions["mine"] == 2


RENAMES = {
    "reshape2": ("reshape", {"shape": [4, 4]}),
    "fill_any_like": ("full_like", {"value": 2.0}),
    "flatten_contiguous_range": ("flatten", {"start_axis": 1, "stop_axis": 1}),
    "reduce_mean": ("mean", {"dim": [1], "keep_dim": True}),
    "reduce_sum": ("sum", {"dim": [1], "keep_dim": True}),
    "matmul_v2": ("matmul", {}),
    "elementwise_add": ("add", {}),
    "elementwise_sub": ("subtract", {}),
    "elementwise_mul": ("multiply", {}),
    "elementwise_div": ("divide", {}),
}


@pytest.mark.parametrize("old", RENAMES)
def test_kernel_renames_take_effect_only_in_pir(old, tmp_path):
    new, attrs = RENAMES[old]
    x, other, y = tensor("x", 4, 4), tensor("other", 4, 4), tensor("y", 4, 1 if "reduce" in old else 4)
    slots = {"X": x} if attrs else {"X": x, "Y": other}
    model = program("2.6", [op(old, slots, {"Out": y}, **attrs)], [x, other], [y])
    outcome = convert(model, tmp_path / "pir")
    assert f"{old} -> pd_op.{new}" in [step.detail for steps in outcome.steps.values() for step in steps]
    assert only(written(tmp_path / "pir"), f"pd_op.{new}")
    convert(model, tmp_path / "desc", format="pdmodel")
    assert only(written(tmp_path / "desc"), old)


def test_what_a_checkpoint_adds_is_new_in_its_release():
    def names(op_type, release):
        known = signature(op_type, release)
        return known and {*known.inputs, *known.outputs, *known.attrs, *known.extras}

    before = {new: old for old, new in pairwise(RELEASES)}
    misdated = [
        f"{found.op}.{action.name}"
        for found in built_in_checkpoints()
        if not any(isinstance(action, actions.RenameOp) for action in found.actions)
        for action in found.actions
        if isinstance(action, actions.AddAttr | actions.AddInput | actions.AddOutput)
        and (old := names(found.op, before[found.since]))
        and (new := names(found.op, found.since))
        and action.name not in new - old
    ]
    assert misdated == []


def test_groups_that_the_writer_misread_are_refused(tmp_path):
    ((_, blocked),) = convert(UNEVEN_GROUPS, tmp_path).blocked
    assert "equal groups" in blocked.reason


@pytest.mark.parametrize("format", ["pir", "pdmodel"])
def test_an_op_whose_name_went_to_another_keeps_its_meaning_both_ways(format, tmp_path):
    path = OLDER_RMS_NORM
    for to, name in (("3.3", "fused_rms_norm_quant"), ("3.2", "rms_norm"), ("3.3", "fused_rms_norm_quant")):
        outcome = convert(path, tmp_path / to, to=to, format=format)
        assert not outcome.blocked
        assert [each.type.removeprefix("pd_op.") for each in outcome.result.walk() if "rms" in each.type] == [name]
        path = outcome.written[-1]
