"""Loops and branches. A ProgramDesc block overwrites outer variables; a PIR region takes values and yields them.

On the way to PIR a block becomes a region that still overwrites variables, which to_ssa.py then threads through it.
"""

from functools import partial, reduce

from migrate.graph import Block, Value
from migrate.rewriting import Builder, translation
from migrate.rewriting.control_flow import (
    assign_to,
    by_position,
    emit,
    emit_yield,
    inside,
    run_block,
    split_yield,
)


@translation("while", ignoring="X sub_block")
def while_as_region(b: Builder, condition: Value) -> list[Value]:
    """A PIR loop carries the variables that its body changes as values."""
    (body,) = b.op.op.blocks
    emit(b, "pd_op.while", by_position([condition]), {}, [_as_region(b, body, [condition])])
    return b.op.outputs("Out")


@translation("pd_op.while")
def while_as_block(b: Builder) -> dict[str, Value]:
    """A ProgramDesc loop keeps its values in variables, which its body overwrites."""
    (body,) = b.op.op.blocks
    first, *initial = _operands(b)
    variables = [b.context.fresh(first), *body.arguments]
    for variable, value in zip(variables, [first, *initial], strict=True):
        assign_to(b, variable, value)
    ops, following = split_yield(body)
    with inside(b, block := Block(ops, variables=body.variables)):
        _assign_at_once(b, variables, following)
    run_block(b, "while", variables[0], block, variables)
    results = zip(b.op.op.outputs.items(), body.arguments, strict=True)
    return {slot: assign_to(b, result, last) for (slot, (result,)), last in results if b.op.is_used(slot)}


@translation("conditional_block conditional_block_infer", ignoring="sub_block")
def conditional_block_as_if(
    b: Builder, cond: list[Value], input: list[Value], is_scalar_condition: bool
) -> list[Value]:
    """A PIR branch yields the variables that it changes, and their old values where it is not taken."""
    if is_scalar_condition:
        condition = cond[0]
    else:
        tests = [b.greater_than(b.numel(value), 0) for value in input]
        condition = reduce(b.logical_and, tests) if tests else b.full([1], 1, "bool")
    _only_if(b, condition, b.op.op.blocks[0])
    return b.op.outputs("Out")


@translation("pd_op.if")
def if_as_conditional_blocks(b: Builder) -> dict[str, Value]:
    """A ProgramDesc runs each branch under a condition of its own, and then selects the results."""
    (condition,), results = _operands(b), b.op.op.outputs
    conditions = condition, b.logical_not(condition)
    mask = b.cast(condition, "int32") if results else condition
    candidates = []
    for test, region in zip(conditions, b.op.op.blocks):
        ops, yielded = split_yield(region)
        with inside(b, block := Block(ops, variables=region.variables)):
            candidates.append([assign_to(b, b.context.fresh(value), value) for value in yielded])
        if block.ops:
            run_block(b, "conditional_block", test, block, candidates[-1])
    return {
        slot: b.desc("select_input", X=[if_false, if_true], Mask=mask, like=results[slot][0])
        for slot, if_true, if_false in zip(results, *candidates)
    }


@translation("select_input")
def select_input_as_if(b: Builder, x: list[Value], mask: Value) -> Value:
    """PIR selects a value with a branch."""
    result = b.op.output()

    def select(position: int) -> Value:
        if position == len(x) - 1:
            return as_result(x[position])
        regions, chosen = [Block(), Block()], b.context.fresh(result)
        for region, pick in zip(regions, (partial(as_result, x[position]), partial(select, position + 1))):
            with inside(b, region):
                emit_yield(b, [pick()])
        emit(b, "pd_op.if", by_position([b.equal(mask, position)]), by_position([chosen]), regions)
        return chosen

    def as_result(value: Value) -> Value:
        """A branch that leaves a Python variable undefined gives it a dummy of any type."""
        if value.kind != result.kind:
            return b.create_array(result.dtype, like=result) if result.kind == "array" else b.full([1], 0, result.dtype)
        return b.cast(value, result.dtype) if value.kind == "tensor" else value

    return select(0)


@translation("select_output")
def select_output_as_ifs(b: Builder, x: Value, mask: Value) -> list[Value]:
    """PIR writes one of several variables with a branch for each."""
    for position, variable in enumerate(b.op.outputs()):
        with inside(b, block := Block()):
            assign_to(b, variable, x)
        _only_if(b, b.equal(mask, position), block)
    return b.op.outputs()


@translation("pd_op.pylayer")
def pylayer_region_inlined(b: Builder) -> dict[str, Value]:
    """Without a backward pass, a PyLayer is just the ops of its region."""
    _operands(b)
    ops, yielded = split_yield(b.op.op.blocks[0])
    b.ops += ops
    return {slot: b.assign(value) for slot, value in zip(b.op.op.outputs, yielded, strict=True)}


def _operands(b: Builder) -> list[Value]:
    return [b.op.input(slot) for slot in b.op.op.inputs]


def _as_region(b: Builder, block: Block, yielded: list[Value]) -> Block:
    with inside(b, region := Block(list(block.ops), variables=block.variables)):
        emit_yield(b, yielded)
    return region


def _only_if(b: Builder, condition: Value, block: Block) -> None:
    emit(b, "pd_op.if", by_position([condition]), {}, [_as_region(b, block, []), _as_region(b, Block(), [])])


def _assign_at_once(b: Builder, variables: list[Value], values: list[Value]) -> None:
    """A body may swap its values, so any that is about to be overwritten is copied first."""
    changes = {variable: value for variable, value in zip(variables, values, strict=True) if variable is not value}
    sources = [assign_to(b, b.context.fresh(value), value) if value in changes else value for value in changes.values()]
    for variable, source in zip(changes, sources):
        assign_to(b, variable, source)
