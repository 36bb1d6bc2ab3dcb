"""Runs one op of the source, and the ops that replaced it, on the same inputs."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from migrate.graph import PIR, Block, Op, Shape, Value
from migrate.kernels import NoKernel
from migrate.kernels.arguments import dense, storage_dtype
from migrate.kernels.registry import binding_for
from migrate.release import FIRST_WITH_SCALARS, Release
from migrate.validate import shapes
from migrate.validate.compare import Difference, compare, is_vacuous, worst
from migrate.validate.constants import Constants
from migrate.validate.devices import CPU, Device, confirm
from migrate.validate.evidence import Evidence
from migrate.validate.inputs import draw_inputs
from migrate.validate.interpreter import Interpreter, to_host
from migrate.validate.sizing import Sizing, sizings

_ENOUGH_ELEMENTS = 96
"""Small inputs are drawn again until about this many numbers have been tried, so that the edges turn up."""
_MOST_ROUNDS = 8
_LARGEST_INPUT = 1 << 22


class _Invalid(Exception):
    """The original op does not accept these inputs, or gives nothing for them."""


@dataclass
class Side:
    release: Release
    constants: Constants
    used: set[Value]


class OpChecks:
    """Runs each distinct op once."""

    def __init__(self, before: Side, after: Side, devices: Sequence[Device], has_lod: bool = True) -> None:
        self.has_lod = has_lod
        """Whether the target has LoD. If not, none is fed or expected."""
        self.before, self.after, self.devices = before, after, devices
        self.seen: dict[Hashable, Evidence] = {}

    def check(self, op: Op, replacement: Sequence[Op]) -> Evidence:
        operands = dict.fromkeys(op.operands)
        if any(value.kind != "tensor" for value in operands):
            return Evidence("unchecked", "its inputs are not plain tensors")
        constants = {value: held for value in operands if (held := self.before.constants.get(value)) is not None}
        free = [value for value in operands if value not in constants]
        context = *(dense(held).tobytes() for held in constants.values()), *(v in self.before.used for v in op.results)
        for sizing in sizings([op, *replacement], [value.shape for value in free], constants):
            key = sizing.identity(), sizing.is_shrunk, context
            if key not in self.seen:
                self.seen[key] = OpCheck(self, sizing, free, constants).run()
            if self.seen[key].status == "passed":
                break
        return self.seen[key]


class OpCheck:
    """Variables are matched by name, which rewrites and translations keep."""

    def __init__(self, checks: OpChecks, sizing: Sizing, free: list[Value], constants: dict[Value, Any]) -> None:
        self.before, self.after, self.devices = checks.before, checks.after, checks.devices
        self.has_lod = checks.has_lod
        self.op, *self.replacement = sizing.ops
        self.sizing, self.free, self.constants = sizing, free, constants

    def run(self) -> Evidence:
        """On the first shapes that the original op accepts."""
        problem = "its inputs are too large"
        for trial in shapes.trials(self.sizing.shapes, [value.shape for value in self.op.results]):
            sizes = list(map(math.prod, trial))
            if sum(sizes) > _LARGEST_INPUT:
                continue
            try:
                for value in () if self.sizing.is_shrunk else self.op.results:
                    shapes.check_size(value.shape)
                return self._try(trial, min(_MOST_ROUNDS, math.ceil(_ENOUGH_ELEMENTS / max(*sizes, 1))) if sizes else 1)
            except NoKernel as missing:
                return Evidence("unchecked", str(missing))
            except _Invalid as invalid:
                problem = f"no valid inputs were found ({invalid})"
        return Evidence("unchecked", problem)

    def _try(self, sizes: list[Shape], rounds: int) -> Evidence:
        rng = np.random.default_rng(0)
        runs, errors, invalid = [], [], _Invalid()
        for _ in range(rounds):
            try:
                inputs, expected = self._run_original(sizes, rng)
            except _Invalid as error:
                invalid = error
                continue
            mismatch, largest = self._run(self.replacement, self.after, CPU, inputs, expected)
            if mismatch:
                return Evidence("failed", mismatch, (CPU.name,), largest, inputs)
            runs.append((inputs, expected))
            errors.append(largest)
        if not errors:
            raise invalid

        def rerun(device: Device) -> Difference:
            """Both sides, against what the original gave on the CPU."""
            sides = ([self.op], self.before), (self.replacement, self.after)
            return worst(self._run(ops, side, device, *run) for run in runs for ops, side in sides)

        return Evidence("passed", *confirm(self.devices, self.op.type, max(errors), rerun))

    def _run_original(self, sizes: list[Shape], rng: np.random.Generator) -> tuple[dict[str, Any], dict[Value, Any]]:
        interpreter = Interpreter(self.before.release)
        binding = binding_for(self.op, self.before.release)
        try:
            inputs = draw_inputs(self.op, binding, dict(zip(self.free, sizes)), self.constants, rng)
            for value, held in inputs.items():
                interpreter.put(value, held if self.has_lod else dense(held))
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
            value: held if self.has_lod and value in interpreter.with_own_lod else dense(held)
            for value, held in expected.items()
        }
        if all(map(is_vacuous, expected.values())):
            raise _Invalid("the result is empty or all NaN")
        return {value.name: held for value, held in inputs.items()}, expected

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
