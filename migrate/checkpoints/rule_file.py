"""The format of `op_version.yaml`: from its parsed entries to checkpoints."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

from migrate.catalog import data
from migrate.catalog.releases import known_release
from migrate.checkpoints import actions
from migrate.checkpoints.actions import Action
from migrate.checkpoints.cpp_literals import literal
from migrate.errors import UsageError
from migrate.release import OLDEST, Release
from migrate.rewriting import registry
from migrate.rewriting.context import Rule


class Checkpoint(NamedTuple):
    op: str
    since: Release
    rule: Rule
    actions: list[Action]
    ordinal: int | None = None
    """Set where the entry has no `since`: it is pending while a model's op version map holds a lower number."""


Entry = dict[Any, Any]


class Mistake(Exception):
    def __init__(self, entry: Entry | None, message: str) -> None:
        super().__init__(f"{getattr(entry, 'line', 1)}: {message}")


@cache
def built_in_checkpoints() -> list[Checkpoint]:
    return checkpoints_in(data.versions("op_version"))


def checkpoints_in(document: Any) -> list[Checkpoint]:
    registry.load()
    return [checkpoint for entry in _entries(document, None, "the file") for checkpoint in _checkpoints(entry)]


def _checkpoints(entry: Entry) -> Iterable[Checkpoint]:
    _expect(entry, required=("op", "version"))
    ops = entry["op"] if isinstance(entry["op"], list) else [entry["op"]]
    for position, step in enumerate(_entries(entry["version"], entry, "`version`"), start=1):
        _expect(step, required=("checkpoint", "action"), optional=("since", "id", "evidence"))
        try:
            since = known_release(str(step["since"])) if "since" in step else None
        except UsageError as error:
            raise Mistake(step, str(error)) from None
        for op in (_name(item, entry, "op") for item in ops):
            default_id = f"{op}@{since}" if since else f"{op}#{position}"
            rule = Rule(str(step.get("id", default_id)), "checkpoint", " ".join(str(step["checkpoint"]).split()), since)
            listed = [_action(item, op) for item in _entries(step["action"], step, "`action`")]
            yield Checkpoint(op, since or OLDEST, rule, listed, None if since else position)


def _action(entry: Entry, op: str) -> Action:
    verb = next((key for key in entry if key in _VERBS), None)
    if verb is None:
        raise Mistake(entry, _unknown("action", next(iter(entry), ""), _VERBS))
    required, optional, make = _VERBS[verb]
    _expect(entry, (verb, *required), (*optional, "comment"))
    return make(_name(entry[verb], entry, verb), entry, op)


def _name(held: Any, entry: Entry, key: str) -> str:
    if not isinstance(held, str) or not held.strip():
        raise Mistake(entry, f"`{key}` needs a name, not {held!r}. Put it in quotes if YAML reads it as something else")
    return held.strip()


def _value(entry: Entry, key: str) -> Any:
    held = literal(entry.get(key))
    items = held if isinstance(held, list) else [] if held is None else [held]
    if not all(isinstance(item, bool | int | float | str) for item in items):
        raise Mistake(entry, f"`{key}` must be a number, a boolean, a string or a list of them")
    return held


def _spellings(entry: Entry) -> dict[Any, Any]:
    held = entry.get("values", {})
    if not isinstance(held, dict) or not all(isinstance(new, bool | int | float | str) for new in held.values()):
        raise Mistake(entry, "`values` must map each old value to its new one, as in {-1: 3}")
    return held


def _enum(entry: Entry, key: str) -> list[str]:
    named = data.versions("enums")
    if isinstance(entry[key], list):
        return list(map(str, entry[key]))
    if str(entry[key]) not in named:
        raise Mistake(entry, _unknown("enum", entry[key], named))
    return named[entry[key]]


def _rewritten(name: str, entry: Entry, op: str) -> Action:
    up, back = (str(entry.get(key, "")) for key in ("rewrite", "back"))
    for function in filter(None, (up, back)):
        if function not in registry.REWRITES:
            raise Mistake(entry, _unknown("rewrite", function, registry.REWRITES))
    return actions.Rewritten(up, back)


def _renaming(part: str) -> "_Verb":
    return ("to",), (), lambda name, entry, op: actions.Rename(name, _name(entry["to"], entry, "to"), part)


_Verb = tuple[tuple[str, ...], tuple[str, ...], Callable[[str, Entry, str], Action]]
"""The keys that an action needs, those that it may have, and how it is made."""
_VERBS: dict[str, _Verb] = {
    "add_attr": (("default",), (), lambda name, e, op: actions.AddAttr(name, _value(e, "default"))),
    "delete_attr": ((), ("default",), lambda name, e, op: actions.DeleteAttr(name, _value(e, "default"))),
    "modify_attr": (
        (),
        ("default", "was", "values"),
        lambda name, e, op: actions.ModifyAttr(name, _value(e, "default"), _value(e, "was"), _spellings(e)),
    ),
    "add_input": ((), (), lambda name, e, op: actions.AddInput(name)),
    "delete_input": ((), (), lambda name, e, op: actions.DeleteInput(name)),
    "add_output": ((), (), lambda name, e, op: actions.AddOutput(name)),
    "delete_output": ((), (), lambda name, e, op: actions.DeleteOutput(name)),
    "fix_bug": ((), (), lambda name, e, op: actions.FixBug(name)),
    "rename_attr": _renaming("attrs"),
    "rename_input": _renaming("inputs"),
    "rename_output": _renaming("outputs"),
    "rename_op": ((), (), lambda name, e, op: actions.RenameOp(name, op)),
    "remap_enum": (("from", "to"), (), lambda name, e, op: actions.RemapEnum(name, _enum(e, "from"), _enum(e, "to"))),
    "rewrite": ((), ("back",), _rewritten),
    "back": ((), ("rewrite",), _rewritten),
}


def _entries(items: Any, parent: Entry | None, what: str) -> list[Entry]:
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise Mistake(parent, f"{what} must be a list, each item of which starts with `- name: value`")
    return items


def _expect(entry: Entry, required: tuple[str, ...], optional: tuple[str, ...] = ()) -> None:
    for key in entry:
        if key not in required and key not in optional:
            raise Mistake(entry, _unknown("key", key, required + optional))
    for key in required:
        if key not in entry:
            raise Mistake(entry, f"`{key}` is missing")


def _unknown(what: str, name: Any, known: Iterable[str]) -> str:
    import difflib

    choices = list(known)
    close = difflib.get_close_matches(str(name), choices, n=1)
    hint = f"Did you mean `{close[0]}`?" if close else f"Choose from {', '.join(choices)}" * (len(choices) < 20)
    return f"unknown {what} `{name}`. {hint}".strip()
