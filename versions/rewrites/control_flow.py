"""Paddle 1's StaticRNN and IfElse, and other ops around blocks that a target may lack."""

from migrate.graph import Block
from migrate.rewriting import Blocked, Builder, OpView, Value, rewrite, stand_in
from migrate.rewriting.arrays import stacked
from migrate.rewriting.control_flow import assign_to, cond, inside, run_block, write_item


@stand_in("recurrent", ignoring="sub_block has_states is_train parameters")
def recurrent_as_while(
    b: Builder, inputs: list[Value], initial_states: list[Value], ex_states: list[str], states: list[str], reverse: bool
) -> list[Value]:
    """A `while` loop runs the same block once for each step, and collects its outputs in arrays."""
    (step,), outputs = b.op.op.blocks, b.op.outputs("outputs")
    # The block has variables of its own under the names of the inputs and outputs, which hide the outer ones.
    inner = {value.name: value for value in step.variables}
    sequences = {inner[value.name]: b.assign(value) for value in inputs if value.name in inner}
    memories = [b.assign(value) for value in initial_states]
    arrays = [b.create_array(value.dtype, like=inner[value.name].copy(kind="array")) for value in outputs]
    length = b.cast(b.slice(b.shape(inputs[0]), [0], [1], axes=[0]), "int64")
    done = b.full([1], 0, "int64")
    goes_on = b.less_than(done, length)
    with inside(b, body := Block(variables=step.variables)):
        following = b.scale(done, 1.0, bias=1.0)
        position = b.subtract(length, following) if reverse else done
        for variable, sequence in sequences.items():
            item = b.gather(sequence, position, 0)
            assign_to(b, variable, b.squeeze(item, [0]) if sequence.rank > 1 else item)
        for name, memory in zip(ex_states, memories, strict=True):
            if name in inner:
                assign_to(b, inner[name], memory)
        b.ops += step.ops
        for name, memory in zip(states, memories, strict=True):
            assign_to(b, memory, inner[name])
        for value, array in zip(outputs, arrays):
            write_item(b, array, position, inner[value.name])
        assign_to(b, goes_on, b.less_than(assign_to(b, done, following), length))
    run_block(b, "while", goes_on, body, [])
    return [stacked(b, array, value) for value, array in zip(outputs, arrays)]


@stand_in("rnn_memory_helper", ignoring="dtype")
def memory_helper_as_assign(b: Builder, x: Value) -> Value:
    """It only ever copied its input."""
    return b.assign(x)


@stand_in("split_lod_tensor", ignoring="level")
def split_rows_as_gather(b: Builder, x: Value, mask: Value) -> dict[str, Value]:
    """Each branch of an IfElse gets the rows that the mask picks for it."""
    if x.lod_level:
        raise Blocked("it deals whole sequences to the branches, which is not rewritten", "Convert to 2.6.")
    return dict(zip(("OutTrue", "OutFalse"), (b.gather(x, rows, 0) for rows in _rows_by_branch(b, mask))))


@stand_in("merge_lod_tensor merge_lod_tensor_infer", ignoring="level X")
def merge_rows_as_gather(b: Builder, mask: Value, in_true: Value, in_false: Value) -> Value:
    """The rows from the branches of an IfElse are joined and put back in order. A branch with none has not run."""

    def merged() -> list[Value]:
        _, order = b.argsort(b.concat(_rows_by_branch(b, mask), 0), axis=0)
        return [b.gather(b.concat([in_true, in_false], 0), order, 0)]

    def at_least_one_false() -> list[Value]:
        return cond(b, b.any(flags, axis=[0], keepdim=True), merged, lambda: [in_false])

    flags = b.reshape(mask, [-1])
    return cond(b, b.all(flags, axis=[0], keepdim=True), lambda: [in_true], at_least_one_false)[0]


def _rows_by_branch(b: Builder, mask: Value) -> list[Value]:
    flags = b.reshape(mask, [-1])
    return [b.flatten(b.nonzero(picked), 0, 1) for picked in (flags, b.logical_not(flags))]


@stand_in("pylayer", ignoring="Input blocks")
def pylayer_inlined(b: Builder) -> list[Value]:
    """Without a backward pass, a PyLayer is just the ops of its forward block."""
    b.ops += b.op.op.blocks[0].ops
    return b.op.outputs("Out")


@stand_in("assert", ignoring="Cond Data summarize")
def assert_dropped(b: Builder) -> None:
    """The target cannot check assertions. Inputs that met this one give the same outputs without it."""


def _overwritten_constants(op: OpView) -> list[Value]:
    if not op.attr("is_scalar_condition") or "conditional_block_grad" in op.context.op_types:
        return []
    unlisted = [value for value in op.outputs("Out") if value not in op.inputs("Input")]
    fills = (other for other in op.context.source.main.ops if other.type == "fill_constant")
    return [other.results[0] for other in fills if other.results[0] in unlisted]


@rewrite(when=_overwritten_constants)
def list_overwritten_constants(b: Builder, input: list[Value]) -> None:
    b.again(Input=[*input, *_overwritten_constants(b.op)])


@stand_in("increment")
def increment_as_scale(b: Builder, x: Value, step: float) -> Value:
    """`scale` adds the same step."""
    return b.scale(x, 1.0, bias=step)
