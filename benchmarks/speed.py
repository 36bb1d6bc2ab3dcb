"""Times whole processes side by side, and prints the table of docs/speed.md.

usage: python benchmarks/speed.py SHARED [--paddle PYTHON] [--only PART...]

SHARED holds conformance/models and bench/paddle_route.py, the baseline. PYTHON has Paddle 3.3.1.
Each figure is the median of several runs that alternate with their baseline, after one run to warm the caches.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

import networks
import numpy as np

MIGRATE = Path(sys.executable).with_name("migrate")
ON_PADDLE = Path(__file__).parents[1] / "migrate/validate/on_paddle.py"
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
# A child's peak memory starts from its parent's, so a small process of its own does the measuring.
STOPWATCH = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, used = os.wait4(child.pid, 0)
print(time.perf_counter() - start, used.ru_maxrss / 1024, os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    status: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB" + (" (FAILED)" if self.status else "")


class Bench:
    def __init__(self, shared, paddle, scratch, runs):
        self.shared, self.paddle, self.scratch, self.runs = shared, paddle, scratch, runs
        self.out = scratch / "out"
        self.baseline = [paddle, shared / "bench/paddle_route.py", "upgrade"]

    def race(self, *commands, runs=None, is_warm=False, keeps_output=False):
        costs = [[] for _ in commands]
        for _ in range((runs or self.runs) + (not is_warm)):
            for command, found in zip(commands, costs):
                if not keeps_output:
                    shutil.rmtree(self.out, ignore_errors=True)
                timed = [sys.executable, "-S", "-c", STOPWATCH, *map(str, command)]
                environment = ENVIRONMENT | {"XDG_CACHE_HOME": str(self.scratch / "cache")}
                found.append(Cost(*map(float, subprocess.check_output(timed, env=environment).split())))
        return [Cost(*map(median, zip(*found[not is_warm :]))) for found in costs]

    def upgrade(self, *arguments):
        return [MIGRATE, "upgrade", *arguments, "-o", self.out]

    def public_models(self):
        sys.path.insert(0, str(self.shared / "conformance"))
        from cases import Case, find_cases

        programs = (Case(folder).program for folder in find_cases([self.shared / "conformance/models"]))
        return [program for program in programs if program.suffix != ".json"]


def row(work, target, measured):
    print(f"| {work} | {target} | {measured} |", flush=True)


def faster(ours, theirs):
    return f"**{theirs.seconds / ours.seconds:.1f}x** ({ours}; against {theirs})"


def models(bench):
    found = {}
    for program in bench.public_models():
        api = f"import migrate; raise SystemExit(not migrate.upgrade({str(program)!r}, {str(bench.out)!r}).ok)"
        commands = [bench.upgrade(program), bench.upgrade(program, "--no-validate"), [sys.executable, "-c", api]]
        costs = bench.race([*bench.baseline, program, "-o", bench.out], *commands)
        if not any(cost.status for cost in costs):
            found[program] = costs
    theirs, *ours = (Cost(*map(geometric_mean, list(zip(*side))[:2]), 0) for side in zip(*found.values()))
    most = max(costs[1].mebibytes / costs[0].mebibytes for costs in found.values())
    memory = f"; {ours[0].mebibytes / theirs.mebibytes:.2f} of its memory, at most {most:.2f}"
    work = f"`upgrade`, geometric mean over the {len(found)} models that both convert"
    row(work, "2x, a third of the memory", faster(ours[0], theirs) + memory)
    row("the same with `--no-validate`", "4x", faster(ours[1], theirs))
    row("the same through the API, validation on", "2x", faster(ours[2], theirs))
    for number, program in enumerate(found):
        shutil.copytree(program.parent, bench.scratch / "tree" / str(number))
    batch = bench.upgrade(bench.scratch / "tree", "--no-validate")
    loop, first = bench.race([*bench.baseline, *found, "-o", bench.out], batch)
    row("all of them in one batch, `--no-validate`", "2x", faster(first, loop))
    row("that batch again, with nothing changed", "10x", faster(*bench.race(batch, keeps_output=True), loop))


def weights(bench):
    for separate in (False, True):
        folder = bench.scratch / "heavy"
        program = networks.heavy(folder, 8, separate)
        commands = {"up": bench.upgrade(program), "down": [MIGRATE, "convert", program, "--to", "1.8", "-o", bench.out]}
        copy, *costs = bench.race(["cp", "-r", folder, bench.out], *commands.values())
        said = (f"{way} **{cost.seconds / copy.seconds:.2f}x** ({cost})" for way, cost in zip(commands, costs))
        work = f"8 GiB of weights, {'per variable' if separate else 'combined'}"
        row(work, "1.2x the time of `cp`, 150 MiB", f"{', '.join(said)}; `cp` {copy.seconds:.2f} s")
        shutil.rmtree(folder)


def scaling(bench):
    programs = [networks.long(bench.scratch / f"long{ops}", ops) for ops in (1_000, 10_000, 100_000)]
    costs = [bench.race(bench.upgrade(program), runs=1, is_warm=True)[0] for program in programs]
    row("1,000, 10,000 and 100,000 ops", "linear", "; ".join(map(str, costs)))
    small, costs = networks.long(bench.scratch / "small", 12).parent, []
    for count in (500, 5_000):
        for number in range(count):
            shutil.copytree(small, bench.scratch / f"forest{count}" / str(number // 100) / str(number))
        costs += bench.race(bench.upgrade(bench.scratch / f"forest{count}"), runs=1, is_warm=True)
    row("trees of 500 and 5,000 small models", "linear", "; ".join(map(str, costs)))


def start(bench):
    resnet = networks.resnet50(bench.scratch / "inspected")
    theirs, *ours = bench.race([bench.paddle, "-c", "import paddle"], [MIGRATE, "--help"], [MIGRATE, "inspect", resnet])
    row("`--help`, against `import paddle`", "5x", faster(ours[0], theirs))
    row("`inspect` of a ResNet-50, against `import paddle`", "5x", faster(ours[1], theirs))


def verify(bench):
    old = networks.resnet50(bench.scratch / "resnet")
    subprocess.run([MIGRATE, "upgrade", old], check=True, capture_output=True)
    new, image = old.parent / "upgraded/model.json", np.random.default_rng(0).random((1, 3, 224, 224), np.float32)
    np.savez(bench.scratch / "feeds.npz", image)
    np.savez(bench.scratch / "x.npz", x=image)
    (bench.scratch / "feeds.json").write_text(json.dumps({"x": []}))
    runs = [("static", str(path), str(path.with_suffix(".pdiparams")), str(bench.scratch)) for path in (new, old)]
    both = f"import runpy; main = runpy.run_path({str(ON_PADDLE)!r})['main']; [main(*run) for run in {runs}]"
    ours, theirs = bench.race(
        [MIGRATE, "verify", old, new, "--inputs", bench.scratch / "x.npz"], [bench.paddle, "-c", both]
    )
    row("`verify` of a ResNet-50, against running both in one Paddle process", "1x", faster(ours, theirs))


def features(bench):
    olds = [networks.long(bench.scratch / f"feature{ops}", ops) for ops in (100, 10_000)]
    for old in olds:
        subprocess.run([MIGRATE, "upgrade", old], check=True, capture_output=True)
    commands = {
        "json to `.pdmodel`": lambda old, new: ["convert", new, "--to", "2.6", "-o", bench.out],
        "`inspect`": lambda old, new: ["inspect", old],
        "`diff`": lambda old, new: ["diff", old, new],
        "`verify`": lambda old, new: ["verify", old, new],
    }
    for kind in ("text", "json", "markdown", "html", "junit", "github"):
        commands[f"`--dry-run --report {kind}`"] = lambda old, new, kind=kind: [
            "upgrade",
            old,
            "--dry-run",
            "--report",
            kind,
        ]
    for name, command in commands.items():
        pairs = ([MIGRATE, *command(old, old.parent / "upgraded/model.json")] for old in olds)
        row(f"{name}, 100 and 10,000 ops", "", "; ".join(map(str, bench.race(*pairs, runs=1, is_warm=True))))


PARTS = {part.__name__: part for part in (models, weights, scaling, start, verify, features)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--paddle", default=sys.executable)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    print("| Work | Target | Measured |\n|---|---|---|")
    for name in args.only:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name](Bench(args.shared.resolve(), args.paddle, Path(scratch), args.runs))


if __name__ == "__main__":
    main()
