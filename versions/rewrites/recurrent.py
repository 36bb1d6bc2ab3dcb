"""Recurrent layers as loops, for the releases that lack them."""

from collections.abc import Callable, Sequence

from migrate.rewriting import Blocked, Builder, Value, rewrite, stand_in
from migrate.rewriting.control_flow import while_loop

from .lod import Sequences
from .sequences import padded, unpadded

State = Sequence[Value]


def scan(
    b: Builder,
    x: Value,
    step: Callable[..., State],
    initial: State,
    *,
    lengths: Value | None,
    is_reverse: bool = False,
    kept: int = 1,
) -> tuple[State, State]:
    """Runs `step(input, *state)` along `x`, which is [step, sequence, feature]. Each part of the state is a matrix.

    Returns the first `kept` parts of the state after every step, with zeros past each length, and the last state.
    """
    steps, one = b.slice(b.shape(x), [0], [1], axes=[0]), b.full([1], 1, "int32")
    limits = lengths and b.reshape(b.cast(lengths, "int32"), [-1, 1])

    def body(done: Value, *carried: Value) -> State:
        histories, state = carried[:kept], carried[kept:]
        following = b.add(done, one)
        time = b.subtract(steps, following) if is_reverse else done
        new = shown = step(b.squeeze(b.gather(x, time, 0), [0]), *state)
        if limits:
            is_running = b.cast(b.greater_than(limits, time), x.dtype)
            has_ended = b.scale(is_running, -1.0, bias=1.0)
            shown = [b.multiply(part, is_running) for part in new]
            new = [b.add(part, b.multiply(old, has_ended)) for part, old in zip(shown, state)]
        pairs = zip(histories, shown)
        return [following, *(b.scatter(history, time, b.unsqueeze(part, [0])) for history, part in pairs), *new]

    blank = [b.full([steps, b.dim(part, 0), b.dim(part, 1)], 0, x.dtype) for part in initial[:kept]]
    _, *results = while_loop(
        b, lambda done, *_: b.less_than(done, steps), body, [b.full([1], 0, "int32"), *blank, *initial]
    )
    return results[:kept], results[kept:]


def _activated(b: Builder, x: Value, activation: str) -> Value:
    return x if activation == "identity" else b.pir(activation, x)


def _lstm_state(b: Builder, c: Value, i: Value, f: Value, o: Value, new: Value) -> State:
    c = b.add(b.multiply(b.sigmoid(f), c), b.multiply(b.sigmoid(i), b.tanh(new)))
    return b.multiply(b.sigmoid(o), b.tanh(c)), c


@stand_in("lstm_unit")
def lstm_unit_as_arithmetic(b: Builder, x: Value, c_prev: Value, *, forget_bias: float) -> dict[str, Value]:
    """The step is written out gate by gate."""
    i, f, o, new = b.split_with_num(x, 1, num=4)
    return dict(zip(["H", "C"], _lstm_state(b, c_prev, i, b.scale(f, 1.0, bias=forget_bias), o, new)))


@stand_in("lstm lstmp", ignoring="is_test")
def lstmp_as_loop(
    b: Builder,
    input: Value,
    h0: Value | None,
    c0: Value | None,
    weight: Value,
    proj_weight: Value | None,
    bias: Value,
    *,
    use_peepholes: bool,
    is_reverse: bool,
    cell_clip: float = 0.0,
    proj_clip: float = 0.0,
    gate_activation: str,
    cell_activation: str,
    candidate_activation: str,
    proj_activation: str = "identity",
) -> dict[str, Value]:
    """The sequences are padded, and a loop runs the cell over their steps."""
    width = weight.shape[1] // 4
    gate_bias, *peepholes = b.split(bias, [4 * width, width, width, width], 1) if use_peepholes else [bias]

    def gate(x: Value, c: Value, number: int) -> Value:
        return _activated(b, b.add(x, b.multiply(c, peepholes[number])) if peepholes else x, gate_activation)

    def clipped(x: Value, limit: float) -> Value:
        return b.clip(x, -limit, limit) if limit > 0 else x

    def step(x: Value, projection: Value, c: Value) -> State:
        new, i, f, o = b.split_with_num(b.add(x, b.matmul(projection, weight)), 1, num=4)
        written = b.multiply(_activated(b, new, candidate_activation), gate(i, c, 0))
        c = clipped(b.add(written, b.multiply(c, gate(f, c, 1))), cell_clip)
        hidden = b.multiply(gate(o, c, 2), _activated(b, c, cell_activation))
        projection = b.matmul(hidden, proj_weight) if proj_weight else hidden
        # Paddle used the cell's activation here, whichever one the attribute named.
        return clipped(
            _activated(b, projection, cell_activation) if proj_activation != "identity" else projection, proj_clip
        ), c

    sequences = Sequences(b, input)
    initial = [
        given or b.full([sequences.count, size], 0, input.dtype) for given, size in ((h0, weight.shape[0]), (c0, width))
    ]
    x = steps_of(b, b.add(input, gate_bias), sequences)
    kept = 2 if b.op.is_used("Cell") else 1
    histories, _ = scan(b, x, step, initial, lengths=sequences.lengths, is_reverse=is_reverse, kept=kept)
    return {
        slot: unpadded(b, b.transpose(history, perm=[1, 0, 2]), sequences)
        for slot, history in zip(["Projection" if proj_weight else "Hidden", "Cell"], histories)
    }


def steps_of(b: Builder, x: Value, sequences: Sequences) -> Value:
    """The rows of a matrix as [step, sequence, feature], padded with zeros."""
    return b.transpose(padded(b, x, sequences, sequences.longest, b.full([1, 1], 0, x.dtype)), perm=[1, 0, 2])


@stand_in("rnn", when=lambda op: not op.target.has("rnn"), ignoring="input_size hidden_size seed dropout_state_in")
def rnn_as_loops(
    b: Builder,
    input: Value,
    pre_state: list[Value],
    weight_list: list[Value],
    sequence_length: Value | None,
    *,
    mode: str,
    num_layers: int,
    is_bidirec: bool,
    dropout_prob: float,
    is_test: bool,
) -> dict[str, Value | list[Value]]:
    """Each layer and direction becomes a loop over the steps."""
    if dropout_prob and num_layers > 1 and not is_test:
        raise Blocked("it drops features at random, as in training", "Export the model in evaluation mode.")
    directions = 1 + is_bidirec
    matrices, biases = weight_list[: len(weight_list) // 2], weight_list[len(weight_list) // 2 :]
    last_states: list[State] = []

    def affine(x: Value, number: int) -> Value:
        return b.add(b.matmul(x, matrices[number], transpose_y=True), biases[number])

    def run(cell: int, x: Value) -> Value:
        def step(from_input: Value, *state: Value) -> State:
            return _rnn_state(b, mode, from_input, affine(state[0], 2 * cell + 1), state)

        initial = [b.slice(part, [cell], [cell + 1], axes=[0], decrease_axis=[0]) for part in pre_state]
        is_reverse = cell % directions == 1
        (out,), last = scan(b, affine(x, 2 * cell), step, initial, lengths=sequence_length, is_reverse=is_reverse)
        last_states.append(last)
        return out

    for layer in range(num_layers):
        outs = [run(layer * directions + direction, input) for direction in range(directions)]
        input = b.concat(outs, 2) if is_bidirec else outs[0]
    if not b.op.is_used("State"):
        return {"Out": input}
    return {"Out": input, "State": [b.stack(list(parts), axis=0) for parts in zip(*last_states)]}


def _rnn_state(b: Builder, mode: str, from_input: Value, from_state: Value, state: State) -> State:
    if mode == "LSTM":
        i, f, new, o = b.split_with_num(b.add(from_input, from_state), 1, num=4)
        return _lstm_state(b, state[1], i, f, o, new)
    if mode == "GRU":
        resets, updates, candidates = zip(*(b.split_with_num(part, 1, num=3) for part in (from_input, from_state)))
        new = b.tanh(b.add(candidates[0], b.multiply(b.sigmoid(b.add(*resets)), candidates[1])))
        return [b.add(new, b.multiply(b.sigmoid(b.add(*updates)), b.subtract(state[0], new)))]
    return [_activated(b, b.add(from_input, from_state), mode.removeprefix("RNN_").lower())]


@rewrite(when=lambda op: op.input("dropout_state_in").persistable and op.input("dropout_state_in").shape == (0,))
def dropout_state_as_constant(b: Builder) -> Value:
    return b.again(dropout_state_in=b.full([0], 0, "uint8"))
