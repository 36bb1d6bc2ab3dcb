"""What a checkpoint can do to an op, and how each action is undone.

`up` and `down` edit the op that they are given and say what they did, or return None where there was nothing to do.
"""

import struct
from dataclasses import dataclass
from typing import Any

from migrate.catalog.signatures import signature
from migrate.errors import Blocked
from migrate.graph import Op
from migrate.rewriting.context import Context


@dataclass(eq=False)
class Action:
    name: str

    def up(self, op: Op, context: Context) -> str | None:
        return None

    def down(self, op: Op, context: Context) -> str | None:
        return None


@dataclass(eq=False)
class AddAttr(Action):
    default: Any
    """The value that gives the old behaviour."""

    def up(self, op: Op, context: Context) -> str | None:
        if _is_stray(op, self.name, context) and not same(op.attrs[self.name], self.default):
            _drop(op, self.name)
        return _put(op, self.name, self.default)

    def down(self, op: Op, context: Context) -> str | None:
        if op.has(self.name) or not same(op.attrs.get(self.name, self.default), self.default):
            held = "a tensor" if op.has(self.name) else repr(op.attrs[self.name])
            raise Blocked(f"{self.name} is {held}, and {context.target.title} knows only {self.default!r}")
        return _drop(op, self.name)


@dataclass(eq=False)
class DeleteAttr(Action):
    default: Any = None
    """What older readers are given, where they demand the attribute."""

    def up(self, op: Op, context: Context) -> str | None:
        return _drop(op, self.name)

    def down(self, op: Op, context: Context) -> str | None:
        # A leftover value that the newer release ignored would come back to life.
        if self.default is not None and same(op.attrs.get(self.name), self.default):
            return None
        dropped = _drop(op, self.name)
        return _put(op, self.name, self.default) or dropped


@dataclass(eq=False)
class ModifyAttr(Action):
    default: Any = None
    was: Any = None
    """The old default, which is written out so that an absent attribute keeps its meaning."""
    values: dict[Any, Any] | None = None
    """Old spellings, each with the new one."""

    def up(self, op: Op, context: Context) -> str | None:
        return self._carry(op, self.was, self.values or {})

    def down(self, op: Op, context: Context) -> str | None:
        return self._carry(op, self.default, {new: old for old, new in (self.values or {}).items()})

    def _carry(self, op: Op, implied: Any, spellings: dict[Any, Any]) -> str | None:
        pinned = _put(op, self.name, implied)
        held = op.attrs.get(self.name)
        if isinstance(held, list) or held not in spellings:
            return pinned
        op.attrs[self.name] = spellings[held]
        return f"{self.name}: {held!r} -> {spellings[held]!r}"


@dataclass(eq=False)
class RemapEnum(Action):
    old: list[str]
    new: list[str]

    def up(self, op: Op, context: Context) -> str | None:
        return self._remap(op, self.old, self.new)

    def down(self, op: Op, context: Context) -> str | None:
        return self._remap(op, self.new, self.old)

    def _remap(self, op: Op, source: list[str], destination: list[str]) -> str | None:
        if self.name not in op.attrs:
            return None
        number = op.attrs[self.name]
        if not isinstance(number, int) or not 0 <= number < len(source):
            raise Blocked(f"{self.name} is {number!r}, but only 0 to {len(source) - 1} are defined", id="bad-enum")
        if source[number] not in destination:
            raise Blocked(f"{self.name} is {source[number]}, which the target does not have")
        op.attrs[self.name] = destination.index(source[number])
        return f"{self.name}: {number} -> {op.attrs[self.name]} ({source[number]})"


class AddInput(Action):
    def up(self, op: Op, context: Context) -> str | None:
        return _open(op.inputs, "input", self.name)

    def down(self, op: Op, context: Context) -> str | None:
        if op.has(self.name):
            raise Blocked(f"its input {self.name} does not exist on {context.target.title}")
        return _close(op.inputs, "input", self.name)


class DeleteInput(Action):
    def up(self, op: Op, context: Context) -> str | None:
        return _close(op.inputs, "input", self.name)

    def down(self, op: Op, context: Context) -> str | None:
        return _open(op.inputs, "input", self.name)


class AddOutput(Action):
    def up(self, op: Op, context: Context) -> str | None:
        return _open(op.outputs, "output", self.name)

    def down(self, op: Op, context: Context) -> str | None:
        return _close_output(op, self.name, context)


class DeleteOutput(Action):
    def up(self, op: Op, context: Context) -> str | None:
        return _close_output(op, self.name, context)

    def down(self, op: Op, context: Context) -> str | None:
        return _open(op.outputs, "output", self.name)


@dataclass(eq=False)
class Rename(Action):
    to: str
    part: str
    """`attrs`, `inputs` or `outputs`."""

    def up(self, op: Op, context: Context) -> str | None:
        return self._move(op, self.name, self.to)

    def down(self, op: Op, context: Context) -> str | None:
        return self._move(op, self.to, self.name)

    def _move(self, op: Op, old: str, new: str) -> str | None:
        held = getattr(op, self.part)
        if old not in held:
            return None
        held[new] = held.pop(old)
        if self.part == "attrs" and old in op.kinds:
            op.kinds[new] = op.kinds.pop(old)
        return f"{old} -> {new}"


@dataclass(eq=False)
class RenameOp(Action):
    was: str

    def up(self, op: Op, context: Context) -> str | None:
        return self._become(op, self.name)

    def down(self, op: Op, context: Context) -> str | None:
        return self._become(op, self.was)

    @staticmethod
    def _become(op: Op, name: str) -> str:
        suffix = next((suffix for suffix in ("_grad", "_") if op.type.endswith(suffix)), "")
        old, op.type = op.type, name + suffix
        return f"{old} -> {op.type}"


class FixBug(Action):
    """Changes nothing, but has the op validated and reported."""

    def up(self, op: Op, context: Context) -> str | None:
        return self.name

    down = up


@dataclass(eq=False)
class Rewritten(Action):
    """Names the functions that replace the op on the way up and on the way back. The ladder runs them."""

    back: str = ""


def same(held: Any, expected: Any) -> bool:
    """Equality, where a rule file's 0.1 is the float32 that a model stores."""
    if isinstance(held, float) and isinstance(expected, float) and abs(expected) < 1e38:
        return held in (expected, *struct.unpack("f", struct.pack("f", expected)))
    return bool(held == expected)


def _is_stray(op: Op, name: str, context: Context) -> bool:
    """Whether the writer's Python set an attribute that its own kernel did not know, and so ignored."""
    source = op.origin or op
    known = signature(source.type, context.writer)
    is_as_saved = name in op.attrs and name in source.attrs and op.attrs[name] == source.attrs[name]
    return known is not None and source.type == op.type and is_as_saved and name not in known.attrs | known.extras


def _put(op: Op, name: str, value: Any) -> str | None:
    if value is None or name in op.attrs or op.has(name):
        return None
    op.attrs[name] = value
    return f"+ {name} = {value!r}"


def _drop(op: Op, name: str) -> str | None:
    if name not in op.attrs:
        return None
    op.kinds.pop(name, None)
    return f"- {name} = {op.attrs.pop(name)!r}"


def _open(slots: dict[str, Any], part: str, name: str) -> str | None:
    if name in slots:
        return None
    slots[name] = []
    return f"+ {part} {name}"


def _close(slots: dict[str, Any], part: str, name: str) -> str | None:
    return None if slots.pop(name, None) is None else f"- {part} {name}"


def _close_output(op: Op, name: str, context: Context) -> str | None:
    if any(value in context.used and value not in op.operands for value in op.outputs.get(name, ())):
        raise Blocked(f"its output {name} is used, and does not exist on {context.target.title}")
    return _close(op.outputs, "output", name)
