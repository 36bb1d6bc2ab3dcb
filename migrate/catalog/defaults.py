"""PIR has no defaults. Those of an op's ProgramDesc twin stand in for them."""

from functools import cache
from typing import Any

from migrate.catalog import attributes
from migrate.catalog.mapping import rows
from migrate.catalog.releases import LATEST
from migrate.catalog.signatures import Signature, nearest_signature
from migrate.graph import DTYPE_NAMES

ANY_PLACE = [0, 0, ""]
CPU_PLACE = [1, 0, ""]


@cache
def pir_defaults(op_type: str) -> dict[str, Any]:
    known, row = nearest_signature(op_type) or Signature(), rows().get(op_type)
    twin = attributes.defaults(row.desc, LATEST) if row else {}
    found = {new: twin[old] for new, old in (row.attrs.items() if row else ()) if old in twin}
    for name, kind in known.attrs.items():
        if kind == "place":
            found[name] = ANY_PLACE
        elif kind == "dtype":
            found[name] = DTYPE_NAMES.get(found.get(name, -1))
    # A reduction given no axis reduces them all, whatever the twin's default.
    if row and "reduce_all" in twin and "axis" in found:
        found["axis"] = []
    return found
