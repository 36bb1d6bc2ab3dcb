"""Reads checkpoints from files in the format of `op_version.yaml`."""

import difflib
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from migrate.catalog import data
from migrate.checkpoints import actions
from migrate.checkpoints.actions import Action
from migrate.errors import RuleError
from migrate.release import Release
from migrate.rewriting import registry
from migrate.rewriting.context import Rule


class Checkpoint(NamedTuple):
    op: str
    since: Release
    rule: Rule
    actions: list[Action]


class _Entry(dict[str, Any]):
    """A YAML mapping that remembers its line."""

    line = 0


class _Loader(data.YamlLoader):  # type: ignore[misc]
    def construct_entry(self, node: yaml.MappingNode) -> _Entry:
        entry = _Entry(self.construct_mapping(node, deep=True))
        entry.line = node.start_mark.line + 1
        return entry


_Loader.add_constructor("tag:yaml.org,2002:map", _Loader.construct_entry)


class _Mistake(Exception):
    def __init__(self, entry: Any, message: str) -> None:
        super().__init__(f"{getattr(entry, 'line', 1)}: {message}")


@cache
def built_in_checkpoints() -> list[Checkpoint]:
    files = sorted(data.folder("versions").glob("op_version*.yaml"))
    return [checkpoint for file in files for checkpoint in read_rules(file)]


def read_rules(path: Path) -> list[Checkpoint]:
    registry.load()
    try:
        entries = yaml.load(path.read_bytes(), _Loader) or []
        return [checkpoint for entry in _entries(entries, None, "the file") for checkpoint in _checkpoints(entry)]
    except OSError as error:
        raise RuleError(f"{path}: {error.strerror}") from None
    except yaml.YAMLError as error:
        raise RuleError(f"{path}: it is not valid YAML: {error}") from None
    except _Mistake as mistake:
        raise RuleError(f"{path}:{mistake}") from None


def _checkpoints(entry: _Entry) -> Iterable[Checkpoint]:
    _expect(entry, required=("op", "version"))
    ops = entry["op"] if isinstance(entry["op"], list) else [entry["op"]]
    for step in _entries(entry["version"], entry, "`version`"):
        _expect(step, required=("checkpoint", "since", "action"), optional=("id", "evidence"))
        try:
            since = Release.parse(str(step["since"]))
        except ValueError as error:
            raise _Mistake(step, str(error)) from None
        for op in map(str, ops):
            rule = Rule(step.get("id", f"{op}@{since}"), "checkpoint", str(step["checkpoint"]), since)
            yield Checkpoint(
                op, since, rule, [_action(item, op) for item in _entries(step["action"], step, "`action`")]
            )


def _action(entry: _Entry, op: str) -> Action:
    verb = next((key for key in entry if key in _VERBS), None)
    if verb is None:
        raise _Mistake(entry, _unknown("action", next(iter(entry), ""), _VERBS))
    required, optional, make = _VERBS[verb]
    _expect(entry, (verb, *required), (*optional, "comment"))
    return make(str(entry[verb]), entry, op)


def _enum(entry: _Entry, key: str) -> list[str]:
    named = data.versions("enums")
    if isinstance(entry[key], list):
        return list(map(str, entry[key]))
    if str(entry[key]) not in named:
        raise _Mistake(entry, _unknown("enum", entry[key], named))
    return named[entry[key]]


def _rewrite(entry: _Entry, key: str) -> str:
    name = str(entry.get(key, ""))
    if name and name not in registry.REWRITES:
        raise _Mistake(entry, _unknown("rewrite", name, registry.REWRITES))
    return name


_Maker = Callable[[str, _Entry, str], Action]
_VERBS: dict[str, tuple[tuple[str, ...], tuple[str, ...], _Maker]] = {
    "add_attr": (("default",), (), lambda name, e, op: actions.AddAttr(name, e["default"])),
    "delete_attr": ((), ("default",), lambda name, e, op: actions.DeleteAttr(name, e.get("default"))),
    "modify_attr": (
        (),
        ("default", "was", "values"),
        lambda name, e, op: actions.ModifyAttr(name, e.get("default"), e.get("was"), e.get("values")),
    ),
    "add_input": ((), (), lambda name, e, op: actions.AddInput(name)),
    "delete_input": ((), (), lambda name, e, op: actions.DeleteInput(name)),
    "add_output": ((), (), lambda name, e, op: actions.AddOutput(name)),
    "delete_output": ((), (), lambda name, e, op: actions.DeleteOutput(name)),
    "fix_bug": ((), (), lambda name, e, op: actions.FixBug(name)),
    "rename_attr": (("to",), (), lambda name, e, op: actions.Rename(name, str(e["to"]), "attrs")),
    "rename_input": (("to",), (), lambda name, e, op: actions.Rename(name, str(e["to"]), "inputs")),
    "rename_output": (("to",), (), lambda name, e, op: actions.Rename(name, str(e["to"]), "outputs")),
    "rename_op": ((), (), lambda name, e, op: actions.RenameOp(name, op)),
    "remap_enum": (("from", "to"), (), lambda name, e, op: actions.RemapEnum(name, _enum(e, "from"), _enum(e, "to"))),
    "rewrite": ((), ("back",), lambda name, e, op: actions.Rewritten(_rewrite(e, "rewrite"), _rewrite(e, "back"))),
    "back": ((), ("rewrite",), lambda name, e, op: actions.Rewritten(_rewrite(e, "rewrite"), _rewrite(e, "back"))),
}


def _entries(items: Any, parent: _Entry | None, what: str) -> list[_Entry]:
    if not isinstance(items, list) or not all(isinstance(item, _Entry) for item in items):
        raise _Mistake(parent, f"{what} must be a list, each item of which starts with `- name: value`")
    return items


def _expect(entry: _Entry, required: tuple[str, ...], optional: tuple[str, ...] = ()) -> None:
    for key in entry:
        if key not in required and key not in optional:
            raise _Mistake(entry, _unknown("key", key, required + optional))
    for key in required:
        if key not in entry:
            raise _Mistake(entry, f"`{key}` is missing")


def _unknown(what: str, name: Any, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(str(name), list(known), n=1)
    return f"unknown {what} `{name}`" + (f". Did you mean `{close[0]}`?" if close else "")
