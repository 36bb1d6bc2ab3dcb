"""An op as a rule sees it: defaults filled in, constants folded, and either dialect's names understood."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from migrate.catalog import attributes
from migrate.catalog.mapping import rows
from migrate.catalog.names import match, tensor_forms
from migrate.catalog.signatures import Signature, nearest_signature
from migrate.graph import DESC, DTYPE_NAMES, Op, Value, Vector
from migrate.rewriting.constants import folded
from migrate.rewriting.context import Context

Ints: TypeAlias = Sequence[int | Value] | Value
"""A list of integers that may be known only at run time: as one tensor, or element by element."""
Number: TypeAlias = float | Value


class OpView:
    def __init__(self, op: Op, context: Context) -> None:
        self.op = folded(op, context.constants)
        self.context, self.target = context, context.target
        self.type, self.release = op.type, op.release or context.writer
        self.signature = nearest_signature(op.type, self.release) or Signature()
        self.read: set[str] = set()
        """What the rule has looked at. Anything else that matters blocks the op."""

    def attr(self, name: str, default: Any = None) -> Any:
        held = attributes.defaults(self.type, self.release) | self.op.attrs
        found = self.find(name, held, "attrs")
        if found is None or self.op.has(found):
            return default
        self.read.add(found)
        return held[found]

    def dtype(self, name: str = "dtype") -> str | None:
        """An attribute that holds an element type, by name. None where it is unset."""
        held = self.attr(name)
        return DTYPE_NAMES.get(held) if isinstance(held, int) else held

    def inputs(self, slot: str) -> list[Value]:
        found = self.find(slot, self.op.inputs, "inputs")
        if found is None:
            return []
        self.read.add(found)
        return self.op.inputs[found]

    def input(self, slot: str) -> Value:
        return self.inputs(slot)[0]

    def has(self, slot: str) -> bool:
        """Whether this input is filled."""
        return self.op.has(self.find(slot, self.op.inputs, "inputs") or "")

    def outputs(self, slot: str | None = None) -> list[Value]:
        """Those of the main output, unless another is named."""
        return self.op.outputs.get(self.find(slot or self.main_output, self.op.outputs, "outputs") or "", [])

    def output(self, slot: str | None = None) -> Value:
        return self.outputs(slot)[0]

    def is_used(self, slot: str) -> bool:
        """Whether anything reads this output."""
        return not self.context.used.isdisjoint(self.outputs(slot))

    def dynamic(self, name: str) -> Any:
        """An attribute, or else the tensor or list of tensors that overrides it."""
        row = rows().get(self.type)
        overrides = row.tensors if row else {}
        twin = self.find(name, overrides, "attrs", row_names=True)
        slots = [*overrides.get(twin or "", ()), *tensor_forms(name), *self._twins(name, "attrs")]
        filled = [(found, self.inputs(found)) for slot in slots if (found := match(slot, self.op.inputs))]
        static = self.attr(name)
        for slot, values in filled:
            if values:
                is_list = "list" in self.signature.inputs.get(slot, "") or self.op.kinds.get(slot) == "var[]"
                return list(values) if is_list or isinstance(values, Vector) or len(values) > 1 else values[0]
        return static

    def constant(self, value: Value) -> list[Any] | None:
        """The elements of a small tensor that the program fixes."""
        return self.context.constants.get(value)

    @property
    def output_slots(self) -> list[str]:
        """In the order of the signature, those kept only for the backward pass last."""
        slots = list(dict.fromkeys([*self.signature.outputs, *self.op.outputs]))
        return sorted(slots, key=lambda slot: "side" in self.signature.outputs.get(slot, ""))

    @property
    def main_output(self) -> str:
        return next((slot for slot in self.output_slots if self.op.outputs.get(slot)), "")

    def unread(self) -> list[str]:
        releases = {self.release, self.context.writer}
        return sorted({name for release in releases for name in attributes.unread(self.op, release, self.read)})

    def find(self, name: str, among: dict[str, Any], part: str, row_names: bool = False) -> str | None:
        """The op's own spelling of a name from either dialect."""
        if found := match(name, among):
            return found
        return next((match(twin, among) for twin in self._twins(name, part, to_pir=row_names)), None)

    def _twins(self, name: str, part: str, to_pir: bool = False) -> list[str]:
        row = rows().get(self.type)
        pairs: dict[str, str] = getattr(row, part, {})
        if to_pir or self.op.dialect != DESC:
            pairs = {old: new for new, old in pairs.items()}
        found = match(name, pairs)
        return [pairs[found]] if found else []
