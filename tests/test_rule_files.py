"""A user's own rules, and Paddle's."""

import sys

import pytest

from migrate.catalog import data
from migrate.checkpoints import user_rules
from migrate.checkpoints.cpp_literals import literal
from migrate.checkpoints.rule_file import built_in_checkpoints
from migrate.checkpoints.user_file import read_rules
from migrate.errors import RuleError
from tests.support.graphs import checkpoint, convert, only, unary, written

RULES = """\
- op: mine
  version:
    - checkpoint: Tolérance.
      since: 3.0
      action:
        - add_attr: epsilon
          default: 1e-5
"""


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_file_reads_the_same_however_it_was_saved(encoding, newline, tmp_path):
    (tmp_path / "rules.yaml").write_text(RULES, encoding, newline=newline)
    (found,) = read_rules(tmp_path / "rules.yaml")
    assert (found.rule.why, found.since, found.actions[0].default) == ("Tolérance.", (3, 0), 1e-5)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("add_attr", "add_atr", r"rules.yaml:6: .*Did you mean `add_attr`"),
        ("default", "defualt", r"rules.yaml:6: .*Did you mean `default`"),
        ("1e-5", "1\n          default: 2", r"rules.yaml:8: `default` is given twice"),
        ("1e-5", "{a: 1}", r"rules.yaml:6: `default` must be"),
        ("3.0", "3.9", r"rules.yaml:3: .*not a known release"),
        ("add_attr: epsilon\n          default: 1e-5", "rewrite: os.system", r"rules.yaml:6: unknown rewrite"),
        ("1e-5", "!!python/object/apply:os.getcwd []", r"rules.yaml:7: it is not valid YAML"),
        ("      since", "\tsince", r"rules.yaml:\d: it is not valid YAML.*not tabs"),
        ("op: ", "op:\N{NO-BREAK SPACE}", r"not valid YAML.*no-break spaces"),
        ("1e-5", "[" * 5000, r"rules.yaml"),
        ("1e-5", "&a [*a]", r"aliases"),
        ("1e-5", "2020-13-45", r"not valid YAML"),
        ("- op", "op", r"rules.yaml:\d"),
    ],
    ids=range(13),
)
def test_a_mistake_gets_its_file_and_line(old, new, said, tmp_path):
    (tmp_path / "rules.yaml").write_text(RULES.replace(old, new), "utf-8")
    with pytest.raises(RuleError, match=said):
        read_rules(tmp_path / "rules.yaml")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("false", False),
        ('std::string("1e-5")', "1e-5"),
        ('std::string("")', ""),
        ('"float32"', "float32"),
        ("std::vector<int>{}", []),
        ("std::vector<float>{1.0f, 2}", [1.0, 2]),
        ("std::vector<paddle::experimental::Scalar>()", []),
        ("paddle::none", None),
        ("0.5f", 0.5),
        ("half", "half"),
    ],
)
def test_defaults_may_be_cpp(text, value):
    assert literal(text) == value


@pytest.mark.parametrize(("count", "attrs"), [(0, {"a": 1, "b": 2}), (1, {"b": 2}), (2, {})])
def test_without_since_the_op_version_map_decides(count, attrs, tmp_path):
    rules = checkpoint("mine", {"add_attr": "a", "default": 1}, since=None)
    rules[0]["version"] += checkpoint("mine", {"add_attr": "b", "default": 2}, since=None)[0]["version"]
    model = unary("3.3", "mine")
    model.op_versions = model.op_versions | {"mine": count}
    convert(model, tmp_path, format="pdmodel", rules=rules)
    assert (only(written(tmp_path), "mine").attrs, written(tmp_path).op_versions["mine"]) == (attrs, 2)


@pytest.mark.parametrize(
    ("model", "actions"),
    [
        (unary("1.8", "roll", shifts=[1], dims=[1]), [{"add_attr": "axis", "default": []}, {"delete_attr": "dims"}]),
        (unary("1.8", "cumsum"), [{"add_attr": "exlucsive", "default": "false"}]),
        (unary("1.8", "scale", bias=1.0), [{"delete_attr": "bias"}]),
    ],
)
def test_without_since_a_contradiction_is_noted_and_left_out(model, actions, tmp_path):
    plain = convert(model, tmp_path / "plain")
    outcome = convert(model, tmp_path, rules=checkpoint(model.main.ops[1].type, *actions, since=None))
    assert [id for id, _ in outcome.notes] == ["rule-left-out"]
    assert outcome.content == plain.content


@pytest.mark.parametrize("format", ["pir", "pdmodel"])
@pytest.mark.parametrize(("type", "name", "value"), [("leaky_relu", "alpha", 0.3), ("scale", "bias", 0.5)])
def test_with_since_a_wrong_rule_is_applied_and_caught(type, name, value, format, tmp_path):
    rules = checkpoint(type, {"delete_attr": name})
    ((_, blocked),) = convert(unary("2.6", type, **{name: value}), tmp_path, format=format, rules=rules).blocked
    assert blocked.id == "mismatch"
    assert f"{type}@3.0" in blocked.reason
    assert not (tmp_path / "new").exists()


def test_the_built_in_file_means_the_same_under_the_strict_reader():
    assert repr(read_rules(data.folder("versions") / "op_version.yaml")) == repr(built_in_checkpoints())


def test_a_damaged_cache_of_the_built_in_rules_is_ignored(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    parsed = data.versions.__wrapped__("enums")
    (kept,) = (path for path in tmp_path.rglob("*") if path.is_file())
    kept.write_bytes(kept.read_bytes()[:-9])
    assert data.versions.__wrapped__("enums") == parsed


PLUGIN = '''
from migrate.kernels import Array, kernel
from migrate.rewriting import Builder, Value, stand_in

@kernel("plugged")
def plugged(xp, x: Array, gain: float) -> Array:
    return gain * xp.tanh(x)

@stand_in("plugged")
def plugged_by_hand(b: Builder, x: Value, *, gain: float) -> Value:
    """Paddle has no such op."""
    return b.scale(b.tanh(x), gain)
'''


def test_a_plug_in_brings_a_custom_op_to_json(tmp_path, monkeypatch):
    (tmp_path / "our_ops.py").write_text(PLUGIN)
    (tmp_path / "our_ops-1.dist-info").mkdir()
    (tmp_path / "our_ops-1.dist-info/METADATA").write_text("Name: our-ops\nVersion: 1\n")
    (tmp_path / "our_ops-1.dist-info/entry_points.txt").write_text("[paddle_migrate.plugins]\nours = our_ops\n")
    monkeypatch.syspath_prepend(tmp_path)
    user_rules.load_plugins.cache_clear()
    outcome = convert(unary("2.6", "plugged", gain=3.0), tmp_path, strict=True)
    assert "our_ops" in sys.modules
    assert not outcome.blocked
    assert only(written(tmp_path), "pd_op.tanh")
