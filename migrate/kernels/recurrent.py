"""Recurrent layers: those over LoD sequences, their single steps, and `rnn` over a padded batch."""

from collections.abc import Callable
from typing import Any

import numpy as np

from migrate.kernels import Array, NoKernel, Ragged, kernel
from migrate.kernels.domains import Domain, Draw
from migrate.kernels.sequences import lengths_within, one_sequence_per_row, split

State = tuple[Array, ...]

_ACTIVATIONS: dict[str, Callable[[Any, Array], Array]] = {
    "identity": lambda xp, x: x,
    "sigmoid": lambda xp, x: 1 / (1 + xp.exp(-x)),
    "tanh": lambda xp, x: xp.tanh(x),
    "relu": lambda xp, x: xp.maximum(x, 0),
}
"""In the order in which `gru_unit` numbers them."""
_sigmoid = _ACTIVATIONS["sigmoid"]
_FUSION_HINTS = "use_seq scale_data shift_data scale_weights Scale_data Shift_data"


def _small(draw: Draw) -> Any:
    """Large weights would saturate the gates, and amplify rounding from step to step."""
    return [draw.rng.uniform(-1, 1, np.shape(held)) / max(np.shape(held)) ** 0.5 for held in draw.tensors]


def _scan(xp: Any, x: Ragged, step: Callable[..., State], state: State, is_reverse: bool) -> tuple[Ragged, ...]:
    """Steps through all sequences together, and returns every part of the state after each row."""
    lengths = np.array(list(map(len, split(x))))
    order = np.argsort(-lengths, kind="stable")
    first = (np.array(x.lod[-1][1:]) - 1 if is_reverse else np.array(x.lod[-1][:-1]))[order]
    state = tuple(part[xp.asarray(order)] for part in state)
    history = [xp.empty((len(x.data), part.shape[1]), part.dtype) for part in state]
    for time in range(lengths.max()):
        rows = xp.asarray(first[: (lengths > time).sum()] + (-time if is_reverse else time))
        state = step(x.data[rows], *(part[: len(rows)] for part in state))
        for kept, part in zip(history, state):
            kept[rows] = part
    return tuple(Ragged(kept, x.lod) for kept in history)


def _initial(xp: Any, given: Array | None, x: Ragged, width: int) -> Array:
    return xp.zeros((len(x.spans), width), x.data.dtype) if given is None else given


def _lstm_cell(xp: Any, gates: Array, c: Array, peepholes: Array, activations: list[str], clip: float = 0) -> State:
    """The gates are in the order candidate, input, forget, output."""
    gate, candidate, cell = (_ACTIVATIONS[name] for name in activations)
    new, i, f, o = xp.split(gates, 4, 1)
    c = candidate(xp, new) * gate(xp, i + c * peepholes[0]) + c * gate(xp, f + c * peepholes[1])
    c = xp.clip(c, -clip, clip) if clip > 0 else c
    return gate(xp, o + c * peepholes[2]) * cell(xp, c), c


def _bias_and_peepholes(xp: Any, bias: Array, width: int, use_peepholes: bool) -> tuple[Array, Array]:
    rows = bias.reshape(7 if use_peepholes else 4, width)
    return rows[:4].ravel(), rows[4:] if use_peepholes else xp.zeros_like(rows[:3])


_OVER_SEQUENCES: dict[str, Domain] = {"input": one_sequence_per_row("h0"), "weight": _small}


@kernel("lstm -> Hidden, Cell", "pd_op.lstm", domain=_OVER_SEQUENCES)
def lstm(
    xp: Any,
    input: Ragged,
    h0: Array | None,
    c0: Array | None,
    weight: Array,
    bias: Array,
    use_peepholes: bool,
    is_reverse: bool,
    gate_activation: str,
    cell_activation: str,
    candidate_activation: str,
) -> tuple[Ragged, ...]:
    bias, peepholes = _bias_and_peepholes(xp, bias, len(weight), use_peepholes)
    activations = [gate_activation, candidate_activation, cell_activation]

    def step(x: Array, h: Array, c: Array) -> State:
        return _lstm_cell(xp, x + bias + h @ weight, c, peepholes, activations)

    return _scan(xp, input, step, tuple(_initial(xp, part, input, len(weight)) for part in (h0, c0)), is_reverse)


@kernel("lstmp -> Projection, Cell", domain=_OVER_SEQUENCES | {"proj_weight": _small})
def lstmp(
    xp: Any,
    input: Ragged,
    h0: Array | None,
    c0: Array | None,
    weight: Array,
    proj_weight: Array,
    bias: Array,
    use_peepholes: bool,
    is_reverse: bool,
    cell_clip: float,
    proj_clip: float,
    gate_activation: str,
    cell_activation: str,
    candidate_activation: str,
    proj_activation: str,
) -> tuple[Ragged, ...]:
    bias, peepholes = _bias_and_peepholes(xp, bias, len(proj_weight), use_peepholes)
    activations = [gate_activation, candidate_activation, cell_activation]
    # Any activation but the identity is taken to mean the cell's.
    project = _ACTIVATIONS[proj_activation if proj_activation == "identity" else cell_activation]

    def step(x: Array, projection: Array, c: Array) -> State:
        h, c = _lstm_cell(xp, x + bias + projection @ weight, c, peepholes, activations, cell_clip)
        projection = project(xp, h @ proj_weight)
        return xp.clip(projection, -proj_clip, proj_clip) if proj_clip > 0 else projection, c

    state = _initial(xp, h0, input, len(weight)), _initial(xp, c0, input, len(proj_weight))
    return _scan(xp, input, step, state, is_reverse)


@kernel("lstm_unit -> C, H")
def lstm_unit(xp: Any, x: Array, c_prev: Array, forget_bias: float) -> State:
    i, f, o, new = xp.split(x, 4, 1)
    c = _sigmoid(xp, f + forget_bias) * c_prev + _sigmoid(xp, i) * xp.tanh(new)
    return c, _sigmoid(xp, o) * xp.tanh(c)


def _gru_cell(xp: Any, x: Array, h: Array, weight: Array, activations: list[str], origin_mode: bool) -> State:
    """The new state, the reset old one, and the gates. The weight is two matrices end to end, not side by side."""
    gate, candidate = (_ACTIVATIONS[name] for name in activations)
    width = h.shape[1]
    to_gates, to_candidate = (part.reshape(width, -1) for part in xp.split(weight.ravel(), [2 * width * width]))
    update, reset = xp.split(gate(xp, x[:, : 2 * width] + h @ to_gates), 2, 1)
    new = candidate(xp, x[:, 2 * width :] + (reset * h) @ to_candidate)
    mixed = new + update * (h - new) if origin_mode else h + update * (new - h)
    return mixed, reset * h, xp.concatenate([update, reset, new], 1)


@kernel("gru -> Hidden", "pd_op.gru -> hidden", domain=_OVER_SEQUENCES)
def gru(
    xp: Any,
    input: Ragged,
    h0: Array | None,
    weight: Array,
    bias: Array | None,
    activation: str,
    gate_activation: str,
    is_reverse: bool,
    origin_mode: bool,
) -> Ragged:
    def step(x: Array, h: Array) -> State:
        return _gru_cell(xp, x if bias is None else x + bias, h, weight, [gate_activation, activation], origin_mode)[:1]

    return _scan(xp, input, step, (_initial(xp, h0, input, len(weight)),), is_reverse)[0]


@kernel(
    "gru_unit -> Hidden, ResetHiddenPrev, Gate",
    "pd_op.gru_unit -> hidden, reset_hidden_prev, gate",
    domain={"weight": _small},
)
def gru_unit(
    xp: Any,
    input: Array,
    hidden_prev: Array,
    weight: Array,
    bias: Array | None,
    activation: int,
    gate_activation: int,
    origin_mode: bool,
) -> State:
    activations = [list(_ACTIVATIONS)[number] for number in (gate_activation, activation)]
    return _gru_cell(xp, input if bias is None else input + bias, hidden_prev, weight, activations, origin_mode)


_FUSED: dict[str, Domain] = {"x": one_sequence_per_row("h0"), "weight_x": _small, "weight_h": _small}


@kernel("fusion_gru -> Hidden", "pd_op.fusion_gru -> hidden", ignoring=_FUSION_HINTS, domain=_FUSED)
def fusion_gru(
    xp: Any,
    x: Ragged,
    h0: Array | None,
    weight_x: Array,
    weight_h: Array,
    bias: Array | None,
    activation: str,
    gate_activation: str,
    is_reverse: bool,
    origin_mode: bool = False,
) -> Ragged:
    projected = Ragged(x.data @ weight_x, x.lod)
    return gru(xp, projected, h0, weight_h, bias, activation, gate_activation, is_reverse, origin_mode)


@kernel("fusion_lstm -> Hidden, Cell", "pd_op.fusion_lstm", ignoring=_FUSION_HINTS, domain=_FUSED)
def fusion_lstm(
    xp: Any,
    x: Ragged,
    h0: Array | None,
    c0: Array | None,
    weight_x: Array,
    weight_h: Array,
    bias: Array,
    use_peepholes: bool,
    is_reverse: bool,
    gate_activation: str,
    cell_activation: str,
    candidate_activation: str,
) -> tuple[Ragged, ...]:
    activations = gate_activation, cell_activation, candidate_activation
    return lstm(xp, Ragged(x.data @ weight_x, x.lod), h0, c0, weight_h, bias, use_peepholes, is_reverse, *activations)


def _rnn_cell(xp: Any, mode: str, from_input: Array, from_state: Array, state: State) -> State:
    if mode == "LSTM":
        i, f, new, o = xp.split(from_input + from_state, 4, 1)
        c = _sigmoid(xp, f) * state[1] + _sigmoid(xp, i) * xp.tanh(new)
        return _sigmoid(xp, o) * xp.tanh(c), c
    if mode == "GRU":
        (x_reset, x_update, x_new), (h_reset, h_update, h_new) = xp.split(from_input, 3, 1), xp.split(from_state, 3, 1)
        new = xp.tanh(x_new + _sigmoid(xp, x_reset + h_reset) * h_new)
        return (new + _sigmoid(xp, x_update + h_update) * (state[0] - new),)
    return (_ACTIVATIONS[mode.removeprefix("RNN_").lower()](xp, from_input + from_state),)


def _states_for_batch(draw: Draw) -> list[Any]:
    return [np.resize(state, (len(state), draw["x"].shape[1], state.shape[2])) for state in draw.tensors]


@kernel(
    "rnn(x=Input) -> Out, State",
    "pd_op.rnn -> out, state",
    ignoring="input_size hidden_size seed dropout_state_in",
    domain={"pre_state": _states_for_batch, "weight_list": _small, "sequence_length": lengths_within("x", 1)},
)
def rnn(
    xp: Any,
    x: Array,
    pre_state: list[Array],
    weight_list: list[Array],
    sequence_length: Array | None,
    mode: str,
    num_layers: int,
    is_bidirec: bool,
    dropout_prob: float,
    is_test: bool,
) -> tuple[Array, list[Array]]:
    """`x` is [step, sequence, feature]. The weights are two matrices for each cell, and then two biases for each."""
    if dropout_prob and num_layers > 1 and not is_test:
        raise NoKernel("rnn drops features at random")
    directions = 1 + is_bidirec
    matrices, biases = weight_list[: len(weight_list) // 2], weight_list[len(weight_list) // 2 :]
    lengths = xp.full(x.shape[1], len(x)) if sequence_length is None else sequence_length
    last_states = []

    def run(cell: int, x: Array) -> Array:
        from_input, state = x @ matrices[2 * cell].T + biases[2 * cell], tuple(part[cell] for part in pre_state)
        out = xp.empty((len(x), *state[0].shape), x.dtype)
        for time in range(len(x))[:: -1 if cell % directions else 1]:
            from_state = state[0] @ matrices[2 * cell + 1].T + biases[2 * cell + 1]
            new, is_running = _rnn_cell(xp, mode, from_input[time], from_state, state), (time < lengths)[:, None]
            state = tuple(xp.where(is_running, *pair) for pair in zip(new, state))
            out[time] = new[0] * is_running
        last_states.append(state)
        return out

    for layer in range(num_layers):
        x = xp.concatenate([run(layer * directions + direction, x) for direction in range(directions)], 2)
    return x, [xp.stack(parts) for parts in zip(*last_states)]
