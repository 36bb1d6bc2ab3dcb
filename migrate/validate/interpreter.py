"""Runs ops on the kernels, with the meaning that they have in one release."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from migrate.catalog.signatures import nearest_signature
from migrate.graph import Model, Op, Record, Value
from migrate.kernels import NoKernel, Ragged
from migrate.kernels.arguments import dense, storage_dtype
from migrate.kernels.collectives import Ranks
from migrate.kernels.registry import binding_for
from migrate.release import FIRST_WITH_SCALARS, Release
from migrate.rewriting.constants import is_in_place
from migrate.translate.interface import INTERFACE_OPS
from migrate.validate.control_flow import Course, handler_for
from migrate.validate.feeds import bind_inputs
from migrate.validate.shapes import check_size


class Memory(dict[Value, Any]):
    """What each variable holds. A weight is mapped from disk when it is first read."""

    def __init__(self, xp: Any, weights: Mapping[str, Record]) -> None:
        self.xp, self.weights = xp, weights

    def __missing__(self, value: Value) -> Any:
        if value.kind == "array":
            return []
        if not value.persistable or value.name not in self.weights:
            raise NoKernel(f"no kernel has computed {value.name}")
        self[value] = self.xp.asarray(map_weight(self.weights[value.name]))
        return self[value]


class Interpreter:
    def __init__(self, release: Release, xp: Any = np, weights: Mapping[str, Record] | None = None) -> None:
        self.release, self.xp = release, xp
        self.memory = Memory(xp, weights or {})
        self.supplied: dict[Any, Any] = {Release: release, Ranks: Ranks()}
        """Arguments that a kernel asks for by annotation."""
        self.executed: set[Op] = set()
        self.with_own_lod: set[Value] = set()
        """Results whose LoD a kernel made, rather than handed on."""
        self.course = Course()

    def put(self, value: Value, held: Any) -> None:
        """Gives a variable a value from the host."""
        self.store(value, to_device(self.xp, held))

    def run(self, ops: Iterable[Op]) -> None:
        for op in ops:
            self.executed.add(op)
            if handler := handler_for(op):
                handler(self, op)
            elif op.type not in INTERFACE_OPS:
                self.call(op)

    def call(self, op: Op) -> None:
        binding = binding_for(op, self.release)
        arguments = binding.arguments(op, self.memory, self.supplied)
        if isinstance(shape := arguments.get("shape"), list):
            check_size(shape)
        with np.errstate(all="ignore"):
            returned = binding.kernel.function(self.xp, **arguments)
        results = returned if type(returned) is tuple else (returned,)
        sequences = [held for value in op.operands if isinstance(held := self.memory.get(value), Ragged)]
        for slot, result in zip(binding.outputs, results):
            if result is not None and op.outputs.get(slot):
                items = result if slot in binding.lists and isinstance(result, list) else [result]
                for value, item in zip(op.outputs[slot], items, strict=True):
                    if isinstance(item, Ragged) and item.lod:
                        self.with_own_lod.add(value)
                    self.store(value, self._with_lod(item, sequences))
        if is_in_place(op) and (known := nearest_signature(op.type, self.release)):
            for result, operand in known.inplace.items():
                for new, old in zip(op.outputs.get(result, ()), op.inputs.get(operand, ())):
                    if new in self.memory:
                        self.memory[old] = self.memory[new]

    def store(self, value: Value, held: Any) -> None:
        if isinstance(held, Ragged) and not held.lod:
            held = held.data
        if not isinstance(held, list | Ragged):
            if held.ndim == 0 and self._has_no_scalar(value):
                held = held.reshape(1)
            if value.dtype == "bfloat16" and held.dtype == np.float32:
                held = _round_to_bfloat16(self.xp, held)
        self.memory[value] = held

    def _has_no_scalar(self, value: Value) -> bool:
        """Up to 2.5 only some ops gave 0-D results, and those declared them so."""
        return self.release <= FIRST_WITH_SCALARS and value.dims != ()

    def _with_lod(self, result: Any, sequences: list[Ragged]) -> Any:
        """A result with as many rows as an input keeps that input's sequences, unless its kernel says otherwise."""
        if isinstance(result, list | Ragged):
            return result
        result = self.xp.asarray(result)
        shared = (held.lod for held in sequences if held.data.shape[:1] == result.shape[:1])
        return Ragged(result, next(shared, ()))


def run_model(
    model: Model, feeds: Mapping[str, Any], xp: Any = np, observe: Callable[[Op, Interpreter], None] | None = None
) -> tuple[list[Any], Interpreter]:
    """The outputs in order, on the host, and the interpreter. `observe` is called after each op of the main block."""
    assert model.release
    interpreter = Interpreter(model.release, xp, model.weights)
    for value, held in bind_inputs(model, feeds).items():
        interpreter.put(value, held)
    kept = {value for _, value in model.outputs}
    last_mention = {value: op for op in model.main.ops for value in _mentioned(op)}
    for op in model.main.ops:
        interpreter.run([op])
        if observe:
            observe(op, interpreter)
        for value in _mentioned(op):
            if last_mention[value] is op and value not in kept:
                interpreter.memory.pop(value, None)  # so that memory follows the widest layer, not the whole model
    return [to_host(interpreter.memory[value]) for _, value in model.outputs], interpreter


def _mentioned(op: Op) -> list[Value]:
    ops = (op, *(inner for block in op.blocks for inner in block.walk()))
    return [value for each in ops for value in (*each.operands, *each.results)]


def to_device(xp: Any, held: Any) -> Any:
    if isinstance(held, list):
        return [to_device(xp, item) for item in held]
    return Ragged(xp.asarray(held.data), held.lod) if isinstance(held, Ragged) else xp.asarray(held)


def to_host(held: Any) -> Any:
    if isinstance(held, list):
        return list(map(to_host, held))
    array = dense(held)
    array = array if isinstance(array, np.ndarray) else array.get()
    return Ragged(array, held.lod) if isinstance(held, Ragged) else array


def map_weight(record: Record) -> Any:
    if record.end == record.data_start:
        return np.zeros(record.shape, storage_dtype(record.dtype))
    dtype = "uint16" if record.dtype == "bfloat16" else record.dtype
    flat = np.memmap(record.file, np.uint8, "r", record.data_start, record.end - record.data_start)
    array = np.asarray(flat).view(dtype).reshape(record.shape)
    if record.dtype == "bfloat16":
        return (array.astype(np.uint32) << 16).view(np.float32)
    return np.require(array, requirements="A")  # records start at any byte, and BLAS needs aligned data


def _round_to_bfloat16(xp: Any, array: Any) -> Any:
    bits = xp.ascontiguousarray(array).view(np.uint32)
    return ((bits + 0x7FFF + ((bits >> 16) & 1)) & 0xFFFF0000).view(np.float32).reshape(array.shape)
