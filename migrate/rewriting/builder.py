"""Emits the ops that replace one op.

A rewrite always speaks the newest release: `b.maximum(x, y)` is that release's `pd_op.maximum`, with its operands
and attributes under their PIR names. The engine then carries each emitted op to the target's dialect and release.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from migrate.catalog.defaults import pir_defaults
from migrate.catalog.releases import LATEST
from migrate.catalog.signatures import Signature, nearest_signature, signature
from migrate.errors import Blocked
from migrate.graph import PIR, Op, Value, Vector
from migrate.rewriting import result_types
from migrate.rewriting.context import Rule
from migrate.rewriting.view import Ints, OpView


class Builder:
    def __init__(self, op: OpView) -> None:
        self.op, self.context, self.target = op, op.context, op.target
        self.ops: list[Op] = []
        self.repeated: Op | None = None
        """The last op that `again` made."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if signature(f"pd_op.{name}") is None:
            raise AttributeError(f"PIR has no op {name}")
        return partial(self.pir, name)

    def pir(self, name: str, /, *operands: Any, like: Any = None, **named: Any) -> Any:
        """Emits a PIR op, and returns its result or a tuple of them.

        Operands may be given by position. A Python number stands for a tensor of the other operands' dtype.
        `like` gives the results' types where result_types.py cannot; a result that the rewrite returns needs none.
        """
        op = self._new(f"pd_op.{name}")
        known = signature(op.type) or Signature()
        given = pir_defaults(op.type) | dict(zip([*known.inputs, *known.attrs], operands)) | named
        if unknown := given.keys() - known.inputs.keys() - known.attrs.keys():
            raise TypeError(f"{op.type} takes {[*known.inputs, *known.attrs]}, not {unknown}")
        for slot, flags in known.inputs.items():
            if flags in ("", "optional") and isinstance(given.get(slot), int | float):
                peer = next(item for item in reversed(given.values()) if isinstance(item, Value))
                given[slot] = self.full([1][: peer.rank], given[slot], peer.dtype)
        for key, item in given.items():
            self._set(op, key, item)
        if untyped := [value for value in op.operands if value.dims is None and value.name in self._untyped()]:
            raise TypeError(f"{op.type} reads {untyped[0].name}, which has no type: pass like= where it is made")
        if like is None and op.type in result_types.RULES:
            like = result_types.RULES[op.type](**given)
        types = like if isinstance(like, tuple) else (like,)
        for position, (slot, flags) in enumerate(known.outputs.items()):
            chosen = types[position] if position < len(types) else None
            is_omitted = chosen is None and "optional" in flags
            op.outputs[slot] = [] if is_omitted else self._results(op, chosen)
        return self._emit(op)

    def desc(self, type: str, /, *, like: Any = None, **named: Any) -> Any:
        """Emits a ProgramDesc op that has no PIR twin. `like` is the main result's type, or a dict of them by slot."""
        op = self._new(type)
        for key, item in named.items():
            self._set(op, key, item)
        outputs = (nearest_signature(type) or Signature()).outputs
        main = next((slot for slot, flags in outputs.items() if "side" not in flags), "Out")
        types = like if isinstance(like, dict) else {main: like}
        op.outputs = {slot: self._results(op, chosen) for slot, chosen in types.items()}
        return self._emit(op)

    def again(self, *, like: Any = None, **changes: Any) -> Any:
        """Emits the op itself once more, as it is past this rule, and returns its main result.

        A change of None removes an input or attribute. `like` is the main result's type, or a dict of them by slot.
        Outputs that the rewrite does not return are taken from here; `b.repeated.outputs` has them all.
        """
        view = self.op
        op = self.repeated = view.op.copy()
        for name, item in changes.items():
            held = dict.fromkeys([*view.signature.inputs, *view.signature.attrs, *op.inputs, *op.attrs])
            self._set(op, view.find(name, held, "inputs") or view.find(name, held, "attrs") or name, item)
        types = like if isinstance(like, dict) else {view.main_output: like}
        for slot, values in view.op.outputs.items():
            chosen = types.get(slot)
            op.outputs[slot] = self._results(op, chosen) if chosen else type(values)(map(self.context.fresh, values))
        op.outputs |= {slot: self._results(op, chosen) for slot, chosen in types.items() if slot not in op.outputs}
        self.ops.append(op)
        main = op.outputs[view.main_output]
        return main if "list" in view.signature.outputs.get(view.main_output, "") else main[0]

    def redeclare(self, value: Value, *, dtype: str | None = None, dims: Sequence[int] | None = None) -> None:
        """Corrects a type that the source declares wrongly. A ProgramDesc's runtime did not care, but PIR's does."""
        alike = [value]
        for op in self.context.source.walk():  # exporters put a copy before each fetch
            if op.type.removeprefix("pd_op.") in ("scale", "assign") and op.operands and op.operands[0] in alike:
                alike += op.results
        for each in alike:
            each.dtype, each.dims, each.stored = dtype or each.dtype, each.dims if dims is None else tuple(dims), None

    def concede(self, id: str, reason: str) -> None:
        """Blocks the op on a difference that a user may accept, unless they have."""
        if id not in self.context.allow:
            raise Blocked(reason, f"If that is acceptable, pass --allow {id}.", id=id)
        self.context.record(self.op.op, Rule(id, "accepted", reason))

    def full(self, shape: Ints, value: float, dtype: str) -> Value:
        if isinstance(shape, Value) or any(isinstance(size, Value) for size in shape):
            return self.pir("full_with_tensor", self.full([1], value, dtype), shape, dtype=dtype)
        return self.pir("full", shape=list(shape), value=value, dtype=dtype)

    def constant(self, values: Sequence[float], dtype: str, shape: Sequence[int] | None = None) -> Value:
        dims = [len(values)] if shape is None else list(shape)
        return self.pir("assign_value", shape=dims, dtype=dtype, values=list(values))

    def cast(self, x: Value, dtype: str) -> Value:
        return x if x.dtype == dtype else self.pir("cast", x, dtype=dtype)

    def where(self, condition: Value, x: Value | float, y: Value | float) -> Value:
        """Paddle's `where` does not broadcast: the tensors must have one shape. Either branch may be a number."""
        peer = x if isinstance(x, Value) else y
        branches = [item if isinstance(item, Value) else self.full_like(peer, item) for item in (x, y)]
        return self.pir("where", condition, *branches)

    def dim(self, x: Value, axis: int) -> int | Value:
        """The size of one axis: a number where it is declared, else an int32 tensor of shape [1]."""
        if x.shape[axis] >= 0:
            return x.shape[axis]
        return self.slice(self.shape(x), [axis % x.rank], [axis % x.rank + 1], axes=[0])

    def _new(self, type: str) -> Op:
        return Op(type, origin=self.op.op.origin or self.op.op, release=LATEST)

    def _set(self, op: Op, name: str, item: Any) -> None:
        for held in (op.inputs, op.attrs, op.kinds):
            held.pop(name, None)
        if isinstance(item, Value):
            op.inputs[name] = [item]
        elif isinstance(item, list | tuple) and any(isinstance(part, Value) for part in item):
            dtype = next(part.dtype for part in item if isinstance(part, Value))
            values = [part if isinstance(part, Value) else self.full([1], part, dtype) for part in item]
            op.inputs[name] = Vector(values) if op.dialect == PIR else values
        elif item is not None or (op.dialect == PIR and name == "dtype"):
            op.attrs[name] = list(item) if isinstance(item, tuple | range) else item

    def _results(self, op: Op, like: Value | list[Value] | None) -> list[Value]:
        if isinstance(like, list):
            return (Vector if op.dialect == PIR else list)(map(self.context.fresh, like))
        dtype = next((value.dtype for value in op.operands), "float32")
        return [self.context.fresh(like or Value("", dtype))]

    def _untyped(self) -> set[str]:
        return {value.name for op in self.ops for value in op.results if value.dims is None}

    def _emit(self, op: Op) -> Any:
        self.ops.append(op)
        flags = (nearest_signature(op.type) or Signature()).outputs
        results = [
            list(values) if "list" in flags.get(slot, "") else values[0] if values else None
            for slot, values in op.outputs.items()
        ]
        return results[0] if len(results) == 1 else tuple(results)
