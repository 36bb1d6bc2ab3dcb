"""Ops that run blocks or move whole variables, which the interpreter does itself."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from migrate.graph import Block, Op, Value
from migrate.kernels import NoKernel, Ragged
from migrate.kernels.arguments import dense
from migrate.kernels.arrays import array_write
from migrate.kernels.registry import binding_for

if TYPE_CHECKING:
    from migrate.validate.interpreter import Interpreter

    Handler = Callable[[Interpreter, Op], None]

MOST_ITERATIONS = 10_000
"""A loop that runs for longer may never end on these inputs. That leaves it unchecked."""

HANDLERS: dict[str, Handler] = {}

_LOOPS = ("while", "pd_op.while")
_TIED_TO_OTHERS = frozenset(
    """lod_rank_table max_sequence_len shrink_rnn_memory reorder_lod_tensor_by_rank split_lod_tensor
    assert pd_op.assert""".split()  # noqa: SIM905
)


@dataclass
class Course:
    """The way that one run takes through loops and branches."""

    cut_off: int | None = None
    """After this many iterations the source's loops, and those that stand for them, are left."""
    was_cut_off: bool = False
    entered: set[Block] = field(default_factory=set)


def handler_for(op: Op) -> Handler | None:
    if op.type in ("slice", "strided_slice") and op.input("Input").kind == "array":
        return _slice_of_array
    return HANDLERS.get(op.type)


def is_control_flow(op: Op) -> bool:
    """Whether the op means something only together with the ops around it."""
    on_arrays = any(value.kind == "array" for value in (*op.operands, *op.results))
    return on_arrays or bool(op.blocks) or op.type in HANDLERS or op.type in _TIED_TO_OTHERS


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
        held[:] = _run(interpreter, body)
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
    array, x, index = _held(interpreter, [op.output("Out"), op.input("X"), op.input("I")])
    interpreter.memory[op.output("Out")] = array_write(interpreter.xp, array, x, _element(index))


def _slice_of_array(interpreter: Interpreter, op: Op) -> None:
    given = binding_for(op, interpreter.release).arguments(op, interpreter.memory, {})
    array, start, (result,) = given["x"], given["starts"][0], op.results
    is_item = result.kind != "array"
    interpreter.memory[result] = array[start if is_item else slice(start, given["ends"][0], *given.get("strides", ()))]


@_handles("merge_lod_tensor merge_lod_tensor_infer")
def _merge_rows(interpreter: Interpreter, op: Op) -> None:
    """A side that has no rows may never have been computed."""
    xp, mask = interpreter.xp, dense(interpreter.memory[op.input("Mask")]).ravel()
    sides = {slot: rows for slot, rows in (("InTrue", mask), ("InFalse", ~mask)) if rows.any()}
    parts = _held(interpreter, [op.input(slot) for slot in sides])
    if any(isinstance(part, Ragged) for part in parts):
        raise NoKernel(f"the kernel for {op.type} does not cover sequences")
    merged = xp.empty((len(mask), *parts[0].shape[1:]), parts[0].dtype)
    for rows, part in zip(sides.values(), parts):
        merged[rows] = part
    interpreter.memory[op.output("Out")] = merged


@_handles("pylayer")
def _pylayer(interpreter: Interpreter, op: Op) -> None:
    _run(interpreter, op.blocks[0])


@_handles("pd_op.pylayer")
def _pir_pylayer(interpreter: Interpreter, op: Op) -> None:
    interpreter.memory.update(zip(op.results, _run(interpreter, op.blocks[0]), strict=True))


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
    interpreter.course.entered.add(block)
    interpreter.run(block.ops)
    return _held(interpreter, block.ops[-1].operands) if block.ops and block.ops[-1].type == "cf.yield" else []


def _iterations(interpreter: Interpreter, op: Op, condition: Callable[[], Any]) -> Iterator[int]:
    for count in itertools.count():
        if not _element(condition()):
            return
        if count == interpreter.course.cut_off and (op.origin or op).type in _LOOPS:
            interpreter.course.was_cut_off = True
            return
        if count == MOST_ITERATIONS:
            raise NoKernel(f"a loop had not ended after {MOST_ITERATIONS} iterations")
        yield count


def _held(interpreter: Interpreter, values: list[Value]) -> list[Any]:
    return [interpreter.memory[value] for value in values]


def _element(held: Any) -> Any:
    return dense(held).item()
