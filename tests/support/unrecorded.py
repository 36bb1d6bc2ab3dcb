"""Models with no recorded outputs, because no single CPU process runs them soundly. Other tests judge them."""

from pathlib import Path

from tests.support.graphs import op, program, tensor, unary

TRAINING = Path(__file__).parents[2] / "fixtures/training"
_STREAMED = ("c_split", "mp_allreduce_sum", "c_allreduce_sum", "c_allreduce_max", "c_reduce_sum", "c_broadcast")
_x, _y, _ids = tensor("x", 2, 3), tensor("y", 2, 3), tensor("ids", 2, dtype="int64")

COLLECTIVES = [
    *(unary("2.6", type, use_calc_stream=True) for type in _STREAMED),
    *(unary("1.8", type) for type in ("allreduce", "broadcast")),
    *(unary("2.6", type) for type in ("c_identity", "c_sync_calc_stream")),
    unary("2.6", "c_concat", nranks=2),
    unary("2.6", "c_allgather", nranks=2),
    program("2.6", [op("c_embedding", {"W": _x, "Ids": _ids}, {"Out": _y}, start_index=1)], [_x, _ids], [_y]),
]
UNEVEN_GROUPS = unary("1.8", "group_norm", dims=(2, 3, 2, 2), slots=("X", "Y"), groups=2)
_NORMING = {"begin_norm_axis": 1, "epsilon": 1e-6, "quant_scale": -1.0, "quant_round_type": 0}
_BOUNDS = {"quant_max_bound": 0.0, "quant_min_bound": 0.0}
_w = tensor("w", 3)
OLDER_RMS_NORM = program(
    "3.2", [op("rms_norm", {"x": _x, "norm_weight": _w}, {"out": _y}, **_NORMING, **_BOUNDS)], [_x, _w], [_y]
)
UNRECORDED = [
    (OLDER_RMS_NORM, "3.3"),
    (UNEVEN_GROUPS, "3.3"),
    *((model, "3.3") for model in COLLECTIVES),
    (unary("2.6", "c_allreduce_sum"), "3.0"),
    *((path, "3.3-pdmodel") for path in sorted(TRAINING.glob("*/*.pdmodel"))),
]
