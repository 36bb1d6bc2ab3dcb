"""How fast upgraded models run in Paddle's default predictor, against their originals: CPU time on one thread.

usage: python benchmarks/predictor.py CONFORMANCE/models/NAME... [--runs 10]

It needs Paddle 3.3.1, and exits with 1 if any model became more than 10% slower.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from paddle import inference

from migrate import pipeline
from migrate.catalog.targets import find_target
from migrate.formats import locate

SLOWEST = 1.1


def loaded(files, feeds):
    """A predictor that has run once, which is when oneDNN compiles its kernels."""
    config = (
        inference.Config(str(files.program), str(files.params))
        if files.params
        else inference.Config(str(files.program.parent))
    )
    config.disable_glog_info()
    config.set_cpu_math_library_num_threads(1)
    predictor = inference.create_predictor(config)
    seconds(predictor, feeds)
    return predictor


def seconds(predictor, feeds):
    for name, array, lod in feeds:
        handle = predictor.get_input_handle(name)
        handle.copy_from_cpu(array)
        if lod:
            handle.set_lod(lod)
    start = time.process_time()
    predictor.run()
    return time.process_time() - start


def best_times(case, runs):
    """Of the original and the upgraded model. They take turns, so that both meet the same load."""
    original, feeds = locate(case.program), list(next(iter(case.samples())).feeds())
    with tempfile.TemporaryDirectory() as scratch:
        outcome = pipeline.run(original, Path(scratch), pipeline.Options(find_target("3.3"), validate=False))
        if outcome.blocked:
            raise RuntimeError("the upgrade was refused")
        predictors = loaded(original, feeds), loaded(locate(Path(scratch)), feeds)
    return map(min, zip(*([seconds(predictor, feeds) for predictor in predictors] for _ in range(runs))))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=10)
    args = parser.parse_args()
    sys.path.insert(0, str(next(up for up in args.paths[0].resolve().parents if (up / "cases.py").exists())))
    from cases import Case, find_cases

    ratios = []
    for case in map(Case, find_cases(args.paths)):
        try:
            before, after = best_times(case, args.runs)
        except Exception as error:
            print(f"{case.name}: not measured ({str(error).strip().splitlines()[-1][:200]})", flush=True)
            continue
        ratios.append(after / before)
        print(f"{case.name}: {before * 1e3:.1f} ms -> {after * 1e3:.1f} ms ({ratios[-1]:.2f}x)", flush=True)
    return not ratios or max(ratios) > SLOWEST


if __name__ == "__main__":
    sys.exit(main())
