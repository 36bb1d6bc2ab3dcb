"""Runs one op of the source, and the ops that replaced it, on the same inputs."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from migrate.catalog.attributes import HINTS
from migrate.graph import PIR, Block, Op, Shape, Value
from migrate.kernels import NoKernel
from migrate.kernels.arguments import dense, storage_dtype
from migrate.kernels.registry import binding_for
from migrate.release import FIRST_WITH_SCALARS, Release
from migrate.validate import shapes
from migrate.validate.compare import Difference, compare, is_vacuous, worst
from migrate.validate.constants import Constants
from migrate.validate.devices import CPU, Device
from migrate.validate.evidence import Evidence
from migrate.validate.inputs import draw_inputs
from migrate.validate.interpreter import Interpreter, to_host

_ENOUGH_ELEMENTS = 96
"""Small inputs are drawn again until about this many numbers have been tried, so that the edges turn up."""
_MOST_ROUNDS = 8
_LARGEST_INPUT = 1 << 24


class _Invalid(Exception):
    """The original op does not accept these inputs, or gives nothing for them."""


@dataclass
class Side:
    release: Release
    constants: Constants
    used: set[Value]


class OpCheck:
    """Variables are matched by name, which rewrites and translations keep."""

    def __init__(self, op: Op, replacement: Sequence[Op], before: Side, after: Side, devices: Sequence[Device]) -> None:
        self.op, self.replacement, self.before, self.after, self.devices = op, replacement, before, after, devices
        operands = dict.fromkeys(op.operands)
        self.constants = {value: held for value in operands if (held := before.constants.get(value)) is not None}
        self.free = [value for value in operands if value not in self.constants]
        self.declared = [value.shape for value in self.free]
        self.small = shapes.shrunk(self.declared, self._mentioned_sizes())

    def identity(self, is_shrunk: bool) -> Hashable:
        """Equal for checks that would do the same arithmetic."""
        numbers: dict[str, int] = {}

        def wiring(slots: dict[str, list[Value]]) -> list[Any]:
            return [
                (slot, numbers.setdefault(value.name, len(numbers)), value.dtype, value.rank, value.lod_level)
                for slot, values in slots.items()
                for value in values
            ]

        ops = [
            (
                op.type,
                wiring(op.inputs),
                wiring(op.outputs),
                [item for item in op.attrs.items() if item[0] not in HINTS],
            )
            for op in (self.op, *self.replacement)
        ]
        constants = [dense(held).tobytes() for held in self.constants.values()]
        used = [value in self.before.used for value in self.op.results]
        return repr(ops), *constants, *used, *(self.small if is_shrunk else self.declared)

    def run(self) -> tuple[Evidence, bool]:
        """The evidence, and whether it came from shrunk shapes."""
        if any(value.kind != "tensor" for value in self.op.operands):
            return Evidence("unchecked", "its inputs are not plain tensors"), False
        problem = "its inputs are too large"
        for trial in shapes.trials(self.declared, self.small, [value.shape for value in self.op.results]):
            sizes = [math.prod(shape) for shape in trial.shapes]
            if sum(sizes) > _LARGEST_INPUT:
                continue
            rounds = min(_MOST_ROUNDS, math.ceil(_ENOUGH_ELEMENTS / max(*sizes, 1))) if sizes else 1
            try:
                for value in () if trial.is_shrunk else self.op.results:
                    shapes.check_size(value.shape)
                evidence = self._try(trial.shapes, rounds)
            except NoKernel as missing:
                return Evidence("unchecked", str(missing)), False
            except _Invalid as invalid:
                problem = f"no valid inputs were found ({invalid})"
                continue
            if evidence.status == "passed" or not trial.is_shrunk:
                return evidence, trial.is_shrunk
        return Evidence("unchecked", problem), False

    def _try(self, sizes: list[Shape], rounds: int) -> Evidence:
        rng = np.random.default_rng(0)
        errors, invalid = [], _Invalid()
        for _ in range(rounds):
            try:
                inputs, expected = self._run_original(sizes, rng)
            except _Invalid as error:
                invalid = error
                continue
            for device in self.devices:
                mismatch, largest = self._run_on(device, inputs, expected)
                if mismatch:
                    return Evidence("failed", mismatch, (device.name,), largest, inputs)
                errors.append(largest)
        if not errors:
            raise invalid
        return Evidence("passed", "", tuple(device.name for device in self.devices), max(errors))

    def _run_original(self, sizes: list[Shape], rng: np.random.Generator) -> tuple[dict[str, Any], dict[Value, Any]]:
        interpreter = Interpreter(self.before.release)
        binding = binding_for(self.op, self.before.release)
        try:
            inputs = draw_inputs(self.op, binding, dict(zip(self.free, sizes)), self.constants, rng)
            for value, held in inputs.items():
                interpreter.put(value, held)
            inputs = dict(interpreter.memory)
            interpreter.run([self.op])
        except NoKernel:
            raise
        except Exception as error:
            raise _Invalid(f"{type(error).__name__}: {error}") from error
        computed = [value for value in self.op.results if value in interpreter.memory]
        wanted = [value for value in self.op.results if value in self.before.used and not value.persistable]
        expected = {value: to_host(interpreter.memory[value]) for value in wanted or computed[:1]}
        expected = {
            value: held if value in interpreter.with_own_lod else dense(held) for value, held in expected.items()
        }
        if all(map(is_vacuous, expected.values())):
            raise _Invalid("the result is empty or all NaN")
        return {value.name: held for value, held in inputs.items()}, expected

    def _run_on(self, device: Device, inputs: dict[str, Any], expected: dict[Value, Any]) -> Difference:
        """The replacement, and on a GPU the original too, against what the original gave on the CPU."""
        difference = self._run(self.replacement, self.after, device, inputs, expected)
        if device is CPU or difference.mismatch:
            return difference
        return worst([difference, self._run([self.op], self.before, device, inputs, expected)])

    def _run(
        self, ops: Sequence[Op], side: Side, device: Device, inputs: dict[str, Any], expected: dict[Value, Any]
    ) -> Difference:
        interpreter = Interpreter(side.release, device.xp)
        for value in free_operands(ops):
            held = inputs[value.name] if value.name in inputs else side.constants.get(value)
            if held is None:
                raise NoKernel(f"its replacement also reads {value.name}")
            interpreter.put(value, held)
        try:
            interpreter.run(ops)
        except NoKernel:
            raise
        except Exception as error:
            return Difference(f"it does not run ({type(error).__name__}: {error})")
        results = {value.name: value for op in ops for value in op.results}
        differences = [Difference(fault) for fault in self._misdeclared(interpreter)]
        for value, old in expected.items():
            if value.name not in results:
                return Difference(f"nothing computes {value.name} any more")
            new = to_host(interpreter.memory[results[value.name]])
            mismatch, largest = compare(old, new, value.dtype, scalar_as_one=side.release < FIRST_WITH_SCALARS)
            mismatch = mismatch or _lost_sequences(old, new)
            differences.append(Difference(mismatch and f"in {value.name}, {mismatch}", largest))
        return worst(differences)

    def _misdeclared(self, interpreter: Interpreter) -> Iterator[str]:
        """PIR picks kernels by the declared types, so they have to be true."""
        for op in self.replacement:
            for value in op.results:
                held = dense(interpreter.memory.get(value))
                matters = op.dialect == PIR and value in self.after.used and hasattr(held, "dtype")
                if matters and held.dtype != storage_dtype(value.dtype):
                    yield f"{op.type} gives {held.dtype} for {value.name}, which is declared {value.dtype}"

    def _mentioned_sizes(self) -> set[int]:
        held = [item for op in (self.op, *self.replacement) for name, item in op.attrs.items() if name not in HINTS]
        held += [array.ravel().tolist() for array in map(dense, self.constants.values()) if array.size <= 8]
        return {n for item in held for n in (item if isinstance(item, list) else [item]) if isinstance(n, int)}


def free_operands(ops: Sequence[Op]) -> list[Value]:
    """What the ops read before any of them has written it."""
    free: dict[Value, None] = {}
    written: set[Value] = set()
    for op in Block(list(ops)).walk():
        free |= {value: None for value in op.operands if value not in written}
        written.update(op.results, *(block.arguments for block in op.blocks))
    return list(free)


def _lost_sequences(old: Any, new: Any) -> str | None:
    before, after = (getattr(held, "lod", ()) for held in (old, new))
    return f"its LoD was {before} and is now {after}" if before and before != after else None
