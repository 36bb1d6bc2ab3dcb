"""How many conformance cases the kernels alone reproduce, from the original and from the converted model.

usage: python benchmarks/interpreter.py CONFORMANCE/ops CONFORMANCE/models [--to 2.6] [--ops REGEX]

No Paddle is needed. It also lists the conversions that were refused, and the changes that were left unchecked.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from migrate import pipeline
from migrate.catalog.targets import find_target
from migrate.formats import locate
from migrate.kernels import Ragged
from migrate.kernels.arguments import dense
from migrate.validate.interpreter import run_model


def fault_of(files, case):
    """How the kernels' outputs differ from the recorded ones, or None."""
    try:
        model, _ = pipeline.read(files)
        for sample in case.samples():
            feeds = {name: Ragged(a, tuple(map(tuple, lod))) if lod else a for name, a, lod in sample.feeds()}
            if mismatch := sample.mismatch(list(map(dense, run_model(model, feeds)[0]))):
                return mismatch
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return None


def faults_of(case, target):
    files = locate(case.program)
    faults = {"original": fault_of(files, case)}
    with tempfile.TemporaryDirectory() as scratch:
        outcome = pipeline.run(files, Path(scratch), pipeline.Options(target, device="cpu"))
        blockers = {f"{op and op.type}: {blocked.reason}" for op, blocked in outcome.blocked}
        unchecked = {f"{op.type}: {e.note}" for op, e in outcome.evidence.items() if e.status == "unchecked"}
        faults["converted"] = "refused: " + "; ".join(blockers) if blockers else fault_of(locate(Path(scratch)), case)
        faults["checked"] = "; ".join(unchecked)
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--to", default="3.3")
    parser.add_argument("--format")
    parser.add_argument("--ops", default="", help="only cases with an op that matches")
    args = parser.parse_args()
    sys.path.insert(0, str(next(up for up in args.paths[0].resolve().parents if (up / "cases.py").exists())))
    from cases import Case, find_cases

    right, totals = Counter(), Counter()
    for folder in find_cases(args.paths):
        case = Case(folder) if not args.ops or re.search(args.ops, (folder / "case.json").read_text()) else None
        if case is None:
            continue
        group = "sensitive" if case.meta.get("sensitive") else "models" if "models" in folder.parts else "ops"
        totals[group] += 1
        try:
            faults = faults_of(case, find_target(args.to, args.format))
        except Exception as error:
            faults = {"crashed": repr(error)}
        for stage, fault in faults.items():
            right[group, stage] += not fault
            if fault:
                print(f"{case.name} [{stage}] {fault[:400]}", flush=True)
    for group, total in totals.items():
        print(
            f"{group}: of {total},", ", ".join(f"{right[group, s]} {s}" for s in ("original", "converted", "checked"))
        )


if __name__ == "__main__":
    main()
