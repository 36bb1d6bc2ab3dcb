"""`rnn`. The state of its dropout is an output in a ProgramDesc, and also an operand in PIR."""

from typing import Any

from migrate.rewriting import Builder, Value, tensor, translation

_ATTRIBUTES = ("dropout_prob", "is_bidirec", "input_size", "hidden_size", "num_layers", "mode", "seed", "is_test")
_SCRATCH = tensor("uint8", -1)


def _attributes(b: Builder) -> dict[str, Any]:
    return {name: b.op.attr(name) for name in _ATTRIBUTES}


@translation("rnn")
def rnn_to_pir(
    b: Builder, input: Value, pre_state: list[Value], weight_list: list[Value], sequence_length: Value | None
) -> dict[str, Any]:
    """PIR's rnn also takes the state of its dropout, which starts empty."""
    operands = input, pre_state, weight_list, sequence_length, b.full([0], 0, "uint8")
    out, _, state, _ = b.rnn(*operands, like=(b.op.output("Out"), _SCRATCH, pre_state, _SCRATCH), **_attributes(b))
    return {"Out": out, "State": state}


@translation("pd_op.rnn", ignoring="dropout_state_in")
def rnn_to_desc(
    b: Builder, x: Value, pre_state: list[Value], weight_list: list[Value], sequence_length: Value | None
) -> dict[str, Any]:
    """A ProgramDesc's rnn keeps the state of its dropout itself."""
    inputs = {"Input": x, "PreState": pre_state, "WeightList": weight_list, "SequenceLength": sequence_length}
    types = {"Out": b.op.output("out"), "State": pre_state, "DropoutState": _SCRATCH, "Reserve": _SCRATCH}
    out, state, *_ = b.desc("rnn", like=types, **inputs, **_attributes(b))
    return {"out": out, "state": state}
