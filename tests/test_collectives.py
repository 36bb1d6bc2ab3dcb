import json
import os
import socket
import subprocess
from pathlib import Path

import numpy as np
import pytest

from migrate.catalog.releases import LATEST
from migrate.kernels.collectives import Ranks
from migrate.validate.interpreter import Interpreter
from tests.support.graphs import convert, only, op, program, tensor, unary, written
from tests.support.real_paddle import python_of
from tests.support.unrecorded import COLLECTIVES

NUMBERS = {"sum": 0, "max": 1, "min": 2, "prod": 3}


def passed(outcome):
    return not outcome.blocked and {"passed"} == {found.status for found in outcome.evidence.values()} - {"signature"}


@pytest.mark.parametrize("writer", ["2.6", "3.0"])
def test_c_split_loses_its_stream_whatever_the_stamp_and_keeps_its_ring(writer, tmp_path):
    attrs = {"rank": 1, "nranks": 2, "ring_id": 5}
    model = unary(writer, "c_split", out_dims=(-1, 2), use_calc_stream=True, **attrs)
    assert passed(convert(model, tmp_path, format="pdmodel"))
    assert only(written(tmp_path), "c_split").attrs.items() >= attrs.items()
    assert "use_calc_stream" not in only(written(tmp_path), "c_split").attrs


@pytest.mark.parametrize(("width", "declared", "gathered"), [(4, 12, 12), (4, 4, 12), (-1, -1, -1)])
def test_c_concat_in_pir(width, declared, gathered, tmp_path):
    model = unary("2.6", "c_concat", (2, width), (2, declared), rank=1, nranks=3, use_calc_stream=False)
    assert passed(convert(model, tmp_path))
    concat = only(written(tmp_path), "pd_op.c_concat")
    assert (concat.input("x").shape, concat.output("out").shape) == ((2, width), (2, gathered))
    assert concat.attrs["use_calc_stream"] is False


@pytest.mark.parametrize("format", ["pir", "pdmodel"])
@pytest.mark.parametrize("reduction", NUMBERS)
@pytest.mark.parametrize(("old", "new"), [("c_allreduce", "all_reduce"), ("c_reduce", "reduce")])
def test_the_ops_for_each_reduction_become_one(old, new, reduction, format, tmp_path):
    attrs = {"ring_id": 2} | ({"root_id": 1} if new == "reduce" else {})
    assert passed(convert(unary("2.6", f"{old}_{reduction}", use_calc_stream=True, **attrs), tmp_path, format=format))
    merged = only(written(tmp_path), f"pd_op.{new}" if format == "pir" else new)
    assert merged.attrs == attrs | {"reduce_type": NUMBERS[reduction]}


def test_they_stay_where_the_target_still_has_them(tmp_path):
    convert(unary("2.6", "c_allreduce_sum"), tmp_path, "3.0", "pdmodel")
    assert only(written(tmp_path), "c_allreduce_sum")


def test_c_allreduce_sum_in_json_has_no_kernel_after_3_0(tmp_path):
    x, y = tensor("x", 2, 3), tensor("y", 2, 3)
    attrs = {"ring_id": 1, "use_calc_stream": True, "use_model_parallel": False}
    model = program("3.0", [op("pd_op.c_allreduce_sum", {"x": x}, {"out": y}, **attrs)], [x], [y])
    assert passed(convert(model, tmp_path))
    assert only(written(tmp_path), "pd_op.all_reduce").attrs == {"ring_id": 1, "reduce_type": 0}


@pytest.mark.parametrize(("number", "reduction"), list(enumerate(["sum", "prod", "max", "min"])))
def test_the_allreduce_of_1_8_is_renumbered(number, reduction, tmp_path):
    assert passed(convert(unary("1.8", "allreduce", reduce_type=number), tmp_path))
    assert only(written(tmp_path), "pd_op.all_reduce").attrs["reduce_type"] == NUMBERS[reduction]


@pytest.mark.parametrize("number", range(7))
@pytest.mark.parametrize("type", ["all_reduce", "reduce"])
def test_the_new_numbers_are_not_remapped(type, number, tmp_path):
    assert passed(convert(unary("2.6", type, slots=("x", "out"), reduce_type=number), tmp_path))
    assert only(written(tmp_path), f"pd_op.{type}").attrs["reduce_type"] == number


@pytest.mark.parametrize("format", ["pir", "pdmodel"])
@pytest.mark.parametrize(
    "model",
    [unary("1.8", "allreduce", reduce_type=4), unary("2.6", "all_reduce", slots=("x", "out"), reduce_type=7)],
)
def test_a_reduce_type_out_of_range_is_an_error(model, format, tmp_path):
    assert [blocked.id for _, blocked in convert(model, tmp_path, format=format).blocked] == ["bad-enum"]


@pytest.mark.parametrize("reduction", NUMBERS)
def test_all_reduce_goes_back_to_1_8(reduction, tmp_path):
    model = unary("3.3", "all_reduce", slots=("x", "out"), ring_id=3, reduce_type=NUMBERS[reduction])
    assert passed(convert(model, tmp_path, "1.8"))
    assert only(written(tmp_path), f"c_allreduce_{reduction}").attrs["ring_id"] == 3


@pytest.mark.parametrize(
    ("writer", "old", "new", "attrs"),
    [
        ("1.8", "c_allgather", "all_gather", {"nranks": 2}),
        ("1.8", "c_broadcast", "broadcast", {"root": 1}),
        ("1.8", "broadcast", "broadcast", {"root": 2}),
        ("2.6", "mp_allreduce_sum", "mp_allreduce_sum", {"ring_id": 1}),
        ("2.6", "c_identity", "c_identity", {"ring_id": 1}),
    ],
)
def test_other_collectives(writer, old, new, attrs, tmp_path):
    assert passed(convert(unary(writer, old, **attrs), tmp_path))
    assert only(written(tmp_path), f"pd_op.{new}").attrs.items() >= attrs.items()


class Given(Ranks):
    def __init__(self, tensors):
        self.tensors, self.count = tensors, len(tensors)

    def peer(self, rank, like):
        return self.tensors[rank]


def simulate(model, tensors, rank=0):
    interpreter = Interpreter(model.release)
    interpreter.supplied[Ranks] = Given(tensors)
    interpreter.put(model.inputs["x"], tensors[rank])
    interpreter.run(model.main.ops)
    return interpreter.memory[model.outputs[0][1]]


def test_split_then_concat_over_all_ranks_is_the_identity():
    x = np.arange(12, dtype="float32").reshape(2, 6)
    shares = [simulate(unary("2.6", "c_split", rank=rank, nranks=3), [x] * 3, rank) for rank in range(3)]
    assert shares[1].tolist() == [[2, 3], [8, 9]]
    assert (simulate(unary("2.6", "c_concat", rank=2, nranks=3), shares, 2) == x).all()


def test_avg_any_and_all_which_gloo_cannot_show():
    def reduced(number, rows):
        return simulate(unary("3.3", "all_reduce", slots=("x", "out"), reduce_type=number), np.array(rows)).tolist()

    assert reduced(4, [[1.0, 2.0], [2.0, 6.0]]) == [1.5, 4.0]
    assert reduced(5, [[True, False, False], [True, True, False]]) == [True, True, False]
    assert reduced(6, [[True, False, False], [True, True, False]]) == [True, False, False]


def test_the_simulation_agrees_with_two_gloo_ranks(tmp_path):
    slots = {"slots": ("x", "out"), "dims": (2, 3)}
    models = [unary("2.6", "all_reduce", reduce_type=number, **slots) for number in (0, 1, 2, 3, 5, 6)]
    models += [unary("2.6", "reduce", reduce_type=number, root_id=0, **slots) for number in range(4)]
    models += [unary("2.6", f"c_allreduce_{reduction}", (2, 3)) for reduction in NUMBERS]
    models += [unary("1.8", "allreduce", (2, 3), reduce_type=1), unary("2.6", "mp_allreduce_sum", (2, 3))]
    models += [unary("1.8", "c_allgather", (2, 3), (4, 3), nranks=2), unary("1.8", "c_broadcast", (2, 3), root=1)]
    x, ids, y = tensor("x", 2, 3), tensor("ids", 4, dtype="int64"), tensor("y", 4, 3)
    lookup = [op("assign_value", {}, {"Out": ids}, shape=[4], dtype=3, int64_values=[1, 2, 3, 4])]
    lookup.append(op("c_embedding", {"W": x, "Ids": ids}, {"Out": y}, start_index=2))
    models.append(program("2.6", lookup, [x], [y]))
    programs = [convert(model, tmp_path / str(number)).written[-1] for number, model in enumerate(models)]
    tensors = np.random.default_rng(1).uniform(-2, 2, (2, 2, 3)).astype("float32")
    np.save(tmp_path / "x.npy", tensors)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        master = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [python_of(LATEST), "-B", Path(__file__).parent / "support/gloo_rank.py", tmp_path / "x.npy", *programs]
    cluster = {"PADDLE_TRAINERS_NUM": "2", "PADDLE_MASTER": master, "GLOO_SOCKET_IFNAME": "lo"}
    cluster["PADDLE_TRAINER_ENDPOINTS"] = f"{master},{master}"
    ranks = [
        subprocess.Popen(command, env=os.environ | cluster | {"PADDLE_TRAINER_ID": rank}, stdout=subprocess.PIPE)
        for rank in "01"
    ]
    try:
        root = [rank.communicate(timeout=180)[0] for rank in ranks][0]  # noqa: RUF015
    finally:
        for rank in ranks:
            rank.kill()
    for model, real in zip(models, json.loads(root.splitlines()[-1]), strict=True):
        np.testing.assert_allclose(simulate(model, tensors), real, rtol=1e-6)


@pytest.mark.parametrize("model", COLLECTIVES, ids=lambda model: model.main.ops[-2].type)
def test_every_collective_is_validated_on_its_way_to_json(model, tmp_path):
    assert passed(convert(model, tmp_path))
