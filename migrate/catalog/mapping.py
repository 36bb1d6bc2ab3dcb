"""Rows that pair a ProgramDesc op with its PIR twin. Translation reads them in both directions."""

from functools import cache
from typing import NamedTuple

from migrate.catalog import data


class Row(NamedTuple):
    """Each dictionary goes from a PIR name to the ProgramDesc's."""

    desc: str
    op: str
    inputs: dict[str, str] = {}
    attrs: dict[str, str] = {}
    """PIR attributes, and PIR operands that a ProgramDesc keeps as attributes."""
    tensors: dict[str, list[str]] = {}
    """The slots that override such an attribute, strongest first."""
    outputs: dict[str, str] = {}


@cache
def rows() -> dict[str, Row]:
    """By the op's name in either dialect. An in-place PIR op has the row of its plain twin."""
    by_desc = {desc: Row(desc, **row) for desc, row in data.schema("op_mapping").items()}
    by_pir = {row.op.removesuffix("_"): row for row in by_desc.values()}
    return by_desc | by_pir | {f"{name}_": row for name, row in by_pir.items()}


def desc_name(op_type: str) -> str:
    """The ProgramDesc name of an op, or its own where it has no twin."""
    row = rows().get(op_type)
    return row.desc if row else op_type
