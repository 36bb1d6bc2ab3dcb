"""Loops and branches for rewrites. They reach every target, like any op that a builder emits."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from migrate.catalog.releases import LATEST
from migrate.graph import Block, Op, Value
from migrate.rewriting.builder import Builder
from migrate.rewriting.dataflow import outer_reads


def while_loop(
    b: Builder,
    condition: Callable[..., Value],
    body: Callable[..., Sequence[Value]],
    initial: Sequence[Value],
    like: Sequence[Value] = (),
) -> list[Value]:
    """Replaces the values by `body(*values)` for as long as `condition(*values)`, one bool, is true.

    The values keep their types. `like` gives them where a size changes on the way, with -1 for that size.
    """
    first, types = condition(*initial), like or initial
    block = Block(arguments=list(map(b.context.fresh, types)))
    with inside(b, block):
        returned = body(*block.arguments)
        # Paddle frees what a body yields, so that must not be another of its arguments, or an outer value.
        made = {value for op in block.ops for value in op.results}
        following = [new if new in made or new is old else b.assign(new) for old, new in zip(block.arguments, returned)]
        for old, new in zip(block.arguments, following, strict=True):
            if _common_type(old, new).dims != old.dims and -1 not in new.shape:
                raise TypeError(f"a loop turns {old.describe()} into {new.describe()}: pass like=")
        emit_yield(b, [condition(*following), *following])
    results = list(map(b.context.fresh, types))
    emit(b, "pd_op.while", by_position([first, *initial]), by_position(results), [block])
    return results


def cond(
    b: Builder, condition: Value, then: Callable[[], Sequence[Value]], otherwise: Callable[[], Sequence[Value]]
) -> list[Value]:
    """The values of one of two functions, which agree in dtypes and ranks. The other's ops do not run."""
    blocks, yielded = [Block(), Block()], []
    for block, branch in zip(blocks, (then, otherwise)):
        with inside(b, block):
            yielded.append(branch())
            emit_yield(b, yielded[-1])
    results = [b.context.fresh(_common_type(*pair)) for pair in zip(*yielded, strict=True)]
    emit(b, "pd_op.if", by_position([condition]), by_position(results), blocks)
    return results


@contextmanager
def inside(b: Builder, block: Block) -> Iterator[None]:
    """Meanwhile the builder emits into this block."""
    outer, b.ops = b.ops, block.ops
    yield
    b.ops = outer


def emit(
    b: Builder, type: str, inputs: dict[str, list[Value]], outputs: dict[str, list[Value]], blocks: Sequence[Block] = ()
) -> Op:
    """An op that writes the given variables, where the builder's own methods would make new ones."""
    op = Op(type, inputs, outputs, blocks=list(blocks), origin=b.op.op.origin or b.op.op, release=LATEST)
    b.ops.append(op)
    return op


def emit_yield(b: Builder, values: Sequence[Value]) -> None:
    emit(b, "cf.yield", by_position(values), {})


def assign_to(b: Builder, variable: Value, x: Value) -> Value:
    """Overwrites a variable. This and the next two are for models that come from or go to a ProgramDesc."""
    emit(b, "assign", {"X": [x]}, {"Out": [variable]})
    return variable


def write_item(b: Builder, array: Value, index: Value, x: Value) -> Value:
    emit(b, "write_to_array", {"X": [x], "I": [index]}, {"Out": [array]})
    return array


def run_block(b: Builder, type: str, condition: Value, block: Block, results: Sequence[Value]) -> None:
    """Emits `while` or `conditional_block`. Both must list the outer variables that they use, or those are freed."""
    used = outer_reads(block)
    written = {value for op in block.walk() for value in op.results}
    changed = list(dict.fromkeys([*results, *(value for value in used if value in written)]))
    scopes = [b.context.fresh(Value("", kind="scopes"))]
    if type == "while":
        inputs = {"Condition": [condition], "X": list(dict.fromkeys([*used, *changed]))}
        outputs, attrs = {"Out": list(dict.fromkeys([*changed, condition])), "StepScopes": scopes}, {"is_test": True}
    else:
        inputs = {"Cond": [condition], "Input": used}
        outputs, attrs = {"Out": changed, "Scope": scopes}, {"is_scalar_condition": True}
    op = emit(b, type, inputs, outputs, [block])
    op.attrs, op.kinds = {**attrs, "sub_block": 0}, {"sub_block": "block"}


def by_position(values: Sequence[Value]) -> dict[str, list[Value]]:
    """The slots of an op that has no signature."""
    return {str(position): [value] for position, value in enumerate(values)}


def split_yield(block: Block) -> tuple[list[Op], list[Value]]:
    """The ops of a PIR region, and the values with which it ends."""
    if block.ops and block.ops[-1].type == "cf.yield":
        return block.ops[:-1], block.ops[-1].operands
    return list(block.ops), []


def _common_type(first: Value, second: Value) -> Value:
    if (first.kind, first.dtype, first.rank) != (second.kind, second.dtype, second.rank):
        raise TypeError(f"one value cannot be both {first.describe()} and {second.describe()}")
    return first.copy(dims=tuple(m if m == n else -1 for m, n in zip(first.shape, second.shape)))
