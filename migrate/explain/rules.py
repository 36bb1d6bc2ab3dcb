"""The rules that the tool knows, as plain data."""

import difflib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from migrate.catalog.mapping import rows
from migrate.catalog.signatures import nearest_signature
from migrate.catalog.targets import all_quirks
from migrate.checkpoints import actions
from migrate.checkpoints.rule_file import built_in_checkpoints
from migrate.checkpoints.user_file import read_rules
from migrate.checkpoints.user_rules import load_plugins
from migrate.errors import UsageError
from migrate.report.words import brief, short_name
from migrate.rewriting import registry


class RuleEntry(NamedTuple):
    id: str
    kind: str
    """`checkpoint`, `workaround`, `stand-in` or `translation`."""
    ops: list[str]
    why: str
    since: str | None = None
    targets: list[str] = []
    """Those that a workaround is for."""
    actions: list[str] = []


def list_rules(wanted: str | None, files: list[Path]) -> list[RuleEntry]:
    if files:
        load_plugins()
    entries = [*_checkpoints(files), *_workarounds(), *_functions()]
    if wanted is None:
        return entries
    own = {wanted, f"pd_op.{short_name(wanted)}"}
    twins = dict.fromkeys((row.desc, row.op) for name in sorted(own) if (row := rows().get(name)))
    names = own.union(*twins)
    found = [entry for entry in entries if entry.id == wanted or not names.isdisjoint(entry.ops)]
    for desc, pir in twins:
        found.append(RuleEntry("op-names", "translation", [desc, pir], f"A ProgramDesc's {desc} is PIR's {pir}."))
    if not found and not any(map(nearest_signature, own)):
        known = {*map(short_name, rows()), *(name for entry in entries for name in (entry.id, *entry.ops))}
        close = "".join(f". Did you mean {name}?" for name in difflib.get_close_matches(wanted, sorted(known), n=1))
        raise UsageError(f"no op or rule is called {wanted}{close}")
    return found


def _checkpoints(files: list[Path]) -> list[RuleEntry]:
    entries: dict[object, RuleEntry] = {}
    for checkpoint in [*built_in_checkpoints(), *(each for file in files for each in read_rules(file))]:
        rule, done = checkpoint.rule, [text for action in checkpoint.actions for text in _described(action)]
        entry = RuleEntry(rule.id, "checkpoint", [], rule.why, rule.since and str(rule.since), [], done)
        entries.setdefault((rule.id, rule.why, *done), entry).ops.append(checkpoint.op)
    return sorted(entries.values(), key=lambda entry: entry.id)


def _described(action: actions.Action) -> Iterator[str]:
    name = action.name
    match action:
        case actions.Rewritten(back=back):
            yield from (f"going {way}: {_rewrite(used)}" for way, used in (("up", name), ("down", back)) if used)
        case actions.AddAttr(default=default):
            yield f"adds the attribute {name}; {brief(default)} gives the old behaviour"
        case actions.DeleteAttr():
            yield f"removes the attribute {name}"
        case actions.ModifyAttr(default=default, was=was, values=values):
            if was is not None:
                yield f"the default of {name} goes from {brief(was)} to {brief(default)}"
            yield from (f"{name} spells {old!r} as {new!r}" for old, new in (values or {}).items())
        case actions.RemapEnum(old=old, new=new):
            yield f"renumbers {name} from ({', '.join(old)}) to ({', '.join(new)})"
        case actions.Rename(to=to, part=part):
            yield f"renames the {'attribute' if part == 'attrs' else part.removesuffix('s')} {name} to {to}"
        case actions.RenameOp():
            yield f"renames the op to {name}"
        case actions.AddInput() | actions.AddOutput():
            yield f"adds the {'input' if isinstance(action, actions.AddInput) else 'output'} {name}"
        case actions.DeleteInput() | actions.DeleteOutput():
            yield f"removes the {'input' if isinstance(action, actions.DeleteInput) else 'output'} {name}"
        case _:
            yield f"changes nothing, but has the op validated: {name}"


def _rewrite(name: str) -> str:
    return f"{name}. {registry.REWRITES[name].why}".strip()


def _workarounds() -> Iterator[RuleEntry]:
    for quirk in sorted(all_quirks(), key=lambda quirk: quirk.id):
        done = _rewrite(quirk.rewrite) if quirk.rewrite else "the op counts as missing there, so its stand-in is used"
        if quirk.accepts:
            forms = "; ".join(f"{name}: {', '.join(map(str, held)) or 'none'}" for name, held in quirk.accepts.items())
            done = f"unless it keeps to ({forms}), {done if quirk.rewrite else 'the op is refused'}"
        yield RuleEntry(quirk.id, "workaround", quirk.op, quirk.why, None, quirk.targets, [done])


def _functions() -> Iterator[RuleEntry]:
    for kind, table in (("stand-in", registry.STAND_INS), ("translation", registry.TRANSLATIONS)):
        entries: dict[str, RuleEntry] = {}
        for op_type, rules in table.items():
            for rule in rules:
                entries.setdefault(rule.name, RuleEntry(rule.name, kind, [], rule.why)).ops.append(op_type)
        yield from (entries[name] for name in sorted(entries))
