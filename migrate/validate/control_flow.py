"""Ops that run blocks or move whole variables, which the interpreter does itself."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from migrate.graph import Block, Op, Value
from migrate.kernels import NoKernel
from migrate.kernels.arguments import dense

if TYPE_CHECKING:
    from migrate.validate.interpreter import Interpreter

    Handler = Callable[[Interpreter, Op], None]

MOST_ITERATIONS = 10_000
"""A loop that runs for longer may never end on these inputs. That leaves it unchecked."""

HANDLERS: dict[str, Handler] = {}


def _handles(types: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(types.split(), handler))
        return handler

    return register


@_handles("while")
def _while(interpreter: Interpreter, op: Op) -> None:
    for _ in _iterations(interpreter, op, lambda: interpreter.memory[op.input("Condition")]):
        _run(interpreter, op.blocks[0])


@_handles("pd_op.while")
def _pir_while(interpreter: Interpreter, op: Op) -> None:
    (body,) = op.blocks
    held = _held(interpreter, op.operands)
    for _ in _iterations(interpreter, op, lambda: held[0]):
        interpreter.memory.update(zip(body.arguments, held[1:], strict=True))
        held = _run(interpreter, body)
    interpreter.memory.update(zip(op.results, held[1:], strict=True))


@_handles("conditional_block conditional_block_infer")
def _conditional_block(interpreter: Interpreter, op: Op) -> None:
    if op.attrs.get("is_scalar_condition"):
        is_taken = _element(interpreter.memory[op.input("Cond")])
    else:
        is_taken = all(dense(held).size for held in _held(interpreter, op.inputs["Input"]))
    if is_taken:
        _run(interpreter, op.blocks[0])


@_handles("pd_op.if")
def _if(interpreter: Interpreter, op: Op) -> None:
    branch = op.blocks[0 if _element(interpreter.memory[op.operands[0]]) else 1]
    interpreter.memory.update(zip(op.results, _run(interpreter, branch), strict=True))


@_handles("cf.yield")
def _yield(interpreter: Interpreter, op: Op) -> None:
    """The op that runs the region reads its operands."""


@_handles("select_input")
def _select_input(interpreter: Interpreter, op: Op) -> None:
    chosen = op.inputs["X"][_element(interpreter.memory[op.input("Mask")])]
    (interpreter.memory[op.output("Out")],) = _held(interpreter, [chosen])


@_handles("select_output")
def _select_output(interpreter: Interpreter, op: Op) -> None:
    chosen = op.outputs["Out"][_element(interpreter.memory[op.input("Mask")])]
    (interpreter.memory[chosen],) = _held(interpreter, [op.input("X")])


@_handles("write_to_array")
def _write_to_array(interpreter: Interpreter, op: Op) -> None:
    from migrate.kernels.arrays import array_write

    array, x, index = _held(interpreter, [op.output("Out"), op.input("X"), op.input("I")])
    interpreter.memory[op.output("Out")] = array_write(interpreter.xp, array, x, _element(index))


@_handles("recurrent")
def _recurrent(interpreter: Interpreter, op: Op) -> None:
    """Within the block, the name of each input and output stands for one step of it."""
    (block,), memory = op.blocks, interpreter.memory
    inner = {value.name: value for value in block.variables}
    sequences = {inner[value.name]: dense(memory[value]) for value in op.inputs["inputs"] if value.name in inner}
    states = _held(interpreter, op.inputs.get("initial_states", []))
    steps: dict[Value, list[Any]] = {value: [] for value in op.outputs["outputs"]}
    order = -1 if op.attrs.get("reverse") else 1
    for step in range(len(dense(memory[op.input("inputs")])))[::order]:
        for value, sequence in sequences.items():
            interpreter.store(value, sequence[step, ...])
        memory.update((inner[name], held) for name, held in zip(op.attrs["ex_states"], states) if name in inner)
        _run(interpreter, block)
        states = [memory[inner[name]] for name in op.attrs["states"]]
        for value, items in steps.items():
            items.append(dense(memory[inner[value.name]]))
    memory.update((value, interpreter.xp.stack(items[::order])) for value, items in steps.items())


def _run(interpreter: Interpreter, block: Block) -> list[Any]:
    """What the block yields. Its own arrays start empty each time."""
    interpreter.memory.update((value, []) for value in block.variables if value.kind == "array")
    interpreter.run(block.ops)
    return _held(interpreter, block.ops[-1].operands) if block.ops and block.ops[-1].type == "cf.yield" else []


def _iterations(interpreter: Interpreter, op: Op, condition: Callable[[], Any]) -> Iterator[int]:
    for count in itertools.count():
        if not _element(condition()):
            return
        if count == MOST_ITERATIONS:
            raise NoKernel(f"a loop had not ended after {MOST_ITERATIONS} iterations")
        yield count


def _held(interpreter: Interpreter, values: list[Value]) -> list[Any]:
    return [interpreter.memory[value] for value in values]


def _element(held: Any) -> Any:
    return dense(held).item()
