"""Ops that span ranks, with every rank simulated in this process."""

from typing import Any

import numpy as np

from migrate.kernels import Array, kernel
from migrate.kernels.domains import Draw
from migrate.kernels.replaceable import replaceable

_STREAMS = "ring_id use_calc_stream use_model_parallel sync_mode"
REDUCTIONS = ("sum", "max", "min", "prod", "avg", "any", "all")


class Ranks:
    """The other ranks. A saved model is one rank's program, so its peers hold seeded tensors like its own."""

    count = 3

    def gather(self, xp: Any, x: Array, rank: int = 0, count: int | None = None) -> Array:
        """Every rank's tensor, stacked in rank order."""
        count = count or self.count
        if not 0 <= rank < count:
            raise ValueError(f"there is no rank {rank} among {count}")
        return xp.stack([x if other == rank else xp.asarray(self.peer(other, x)) for other in range(count)])

    def peer(self, rank: int, like: Array) -> Array:
        drawn = np.random.default_rng(rank).uniform(-4, 4, like.shape)
        return (
            drawn > 0 if like.dtype == bool else (np.abs(drawn) if like.dtype.kind == "u" else drawn).astype(like.dtype)
        )


@replaceable
def reduce_ranks(xp: Any, stacked: Array, reduction: str) -> Array:
    """On numbers, `any` and `all` are the maximum and the minimum."""
    if reduction == "avg":
        return (stacked.sum(0) / len(stacked)).astype(stacked.dtype)
    method = {"any": "max", "all": "min"}.get(reduction, reduction)
    return getattr(stacked, method)(0).astype(stacked.dtype)


@replaceable
def split_last_axis(xp: Any, x: Array, rank: int, nranks: int) -> Array:
    width = x.shape[-1] // nranks
    return x[..., rank * width : (rank + 1) * width]


@replaceable
def concat_last_axis(xp: Any, stacked: Array) -> Array:
    return xp.concatenate(list(stacked), axis=-1)


def _reduction(number: int, order: tuple[str, ...] = REDUCTIONS) -> str:
    if not 0 <= number < len(order):
        raise ValueError(f"reduce_type {number} is out of range")
    return order[number]


def _divisible(draw: Draw) -> Array:
    *leading, width = draw.shape
    return np.resize(draw.value, (*leading, width + -width % draw["nranks"]))


@kernel("c_split", "pd_op.c_split", ignoring=_STREAMS, domain={"x": _divisible})
def c_split(xp: Any, x: Array, rank: int, nranks: int) -> Array:
    if not 0 <= rank < nranks or x.shape[-1] % nranks:
        raise ValueError(f"{x.shape[-1]} columns have no share {rank} of {nranks}")
    return split_last_axis(xp, x, rank, nranks)


@kernel("c_concat", "pd_op.c_concat", ignoring=_STREAMS)
def c_concat(xp: Any, x: Array, rank: int, nranks: int, ranks: Ranks) -> Array:
    return concat_last_axis(xp, ranks.gather(xp, x, rank, nranks))


@kernel("c_identity", "pd_op.c_identity", "c_sync_calc_stream", "pd_op.sync_calc_stream", ignoring=_STREAMS)
def c_identity(xp: Any, x: Array) -> Array:
    return x


def _ids_round_the_shard(draw: Draw) -> Array:
    return draw.integers(max(draw["start_index"] - 2, 0), draw["start_index"] + len(draw["weight"]) + 2)


@kernel("c_embedding(weight=W, x=Ids)", "pd_op.c_embedding", ignoring="vocab_size", domain={"x": _ids_round_the_shard})
def c_embedding(xp: Any, weight: Array, x: Array, start_index: int) -> Array:
    rows = x - start_index
    is_local = (rows >= 0) & (rows < len(weight))
    return weight[xp.where(is_local, rows, 0)] * is_local[..., None]


@kernel("all_reduce", "pd_op.all_reduce", ignoring=_STREAMS)
def all_reduce(xp: Any, x: Array, reduce_type: int, ranks: Ranks) -> Array:
    return reduce_ranks(xp, ranks.gather(xp, x), _reduction(reduce_type))


@kernel("reduce", "pd_op.reduce", ignoring=_STREAMS)
def reduce(xp: Any, x: Array, reduce_type: int, root_id: int, ranks: Ranks) -> Array:
    """As the root sees it. What the other ranks get is undefined."""
    return reduce_ranks(xp, ranks.gather(xp, x, root_id, max(ranks.count, root_id + 1)), _reduction(reduce_type))


@kernel("allreduce", ignoring=_STREAMS)
def allreduce(xp: Any, x: Array, reduce_type: int, ranks: Ranks) -> Array:
    return reduce_ranks(xp, ranks.gather(xp, x), _reduction(reduce_type, ("sum", "prod", "max", "min")))


def _named_reduction(reduction: str, *more: str) -> None:
    @kernel(f"c_allreduce_{reduction}", f"c_reduce_{reduction}", *more, ignoring=_STREAMS)
    def named(xp: Any, x: Array, ranks: Ranks, root_id: int = 0) -> Array:
        return reduce_ranks(xp, ranks.gather(xp, x, root_id, max(ranks.count, root_id + 1)), reduction)


_named_reduction("sum", "pd_op.c_allreduce_sum", "mp_allreduce_sum", "pd_op.mp_allreduce_sum")
_named_reduction("max")
_named_reduction("min")
_named_reduction("prod")


@kernel("c_allgather", "all_gather", "pd_op.all_gather", ignoring=_STREAMS)
def all_gather(xp: Any, x: Array, nranks: int, ranks: Ranks) -> Array:
    return xp.concatenate(list(ranks.gather(xp, x, 0, nranks)))


@kernel("c_broadcast", "broadcast", "pd_op.broadcast", ignoring=_STREAMS)
def broadcast(xp: Any, x: Array, root: int, ranks: Ranks) -> Array:
    return ranks.gather(xp, x, 0, max(ranks.count, root + 1))[root]
