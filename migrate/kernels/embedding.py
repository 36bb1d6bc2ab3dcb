"""Looking up rows of a table."""

from typing import Any

from migrate.kernels import Array, kernel
from migrate.kernels.domains import Draw


def _rows_with_padding(draw: Draw) -> Any:
    ids = draw.integers(0, len(draw["w"]))
    if 0 <= draw["padding_idx"] < len(draw["w"]):
        ids.flat[1::3] = draw["padding_idx"]
    return ids


@kernel("lookup_table_v2", "pd_op.embedding(w=weight, ids=x)", ignoring="sparse", domain={"ids": _rows_with_padding})
def embedding(xp: Any, w: Array, ids: Array, padding_idx: int) -> Array:
    is_padding = (ids == padding_idx) & (padding_idx != -1)
    rows = xp.where(is_padding, 0, ids)
    if ((rows < 0) | (rows >= len(w))).any().item():
        raise IndexError(f"an id lies outside the table's {len(w)} rows")
    return xp.where(is_padding[..., None], w.dtype.type(0), w[rows])


@kernel(
    "lookup_table", "pd_op.lookup_table", ignoring="entry entry_config table_class", domain={"ids": _rows_with_padding}
)
def embedding_of_column(xp: Any, w: Array, ids: Array, padding_idx: int) -> Array:
    return embedding(xp, w, ids.squeeze(-1), padding_idx)
