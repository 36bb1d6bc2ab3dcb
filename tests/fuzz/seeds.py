"""Valid inputs for each reader, to be damaged."""

from functools import cache

import numpy as np
import yaml

from migrate.catalog import data
from tests.support.graphs import record_bytes
from tests.support.recorded import cases


@cache
def seeds(reader):
    if reader == "weights":
        dense = record_bytes(np.ones((2, 3), "float32"), lod=[0, 2]) + record_bytes(np.arange(3))
        return [dense + record_bytes(np.ones((2, 2), "float32"), rows=[0, 3])]
    if reader == "rules":
        entries = yaml.safe_load((data.folder("versions") / "op_version.yaml").read_bytes())
        by_verbs = {frozenset(key for a in entry["version"][0]["action"] for key in a): entry for entry in entries}
        return [yaml.safe_dump([entry]).encode() for entry in by_verbs.values()]
    programs = [case.files[case.about["program"]] for case in cases()]
    programs = sorted((p for p in programs if p.startswith(b"{") == (reader == "pir") and len(p) < 9000), key=len)
    return programs[:: max(len(programs) // 40, 1)]
