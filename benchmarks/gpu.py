"""Times the interpreter on NumPy and on CuPy, on a generated ResNet-50.

    python benchmarks/gpu.py [--batch 32]

A run includes copying the weights and the input to the device, and the output back.
"""

import argparse
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
from networks import resnet50

from migrate.errors import UsageError
from migrate.formats import locate
from migrate.source import read
from migrate.validate.compare import compare_outputs
from migrate.validate.devices import find_devices
from migrate.validate.interpreter import run_model


def measure(devices, batch, repeats):
    feeds = {"x": np.random.default_rng(0).standard_normal((batch, 3, 224, 224), np.float32)}
    outputs, seconds = [], []
    with tempfile.TemporaryDirectory() as folder:
        model, _ = read(locate(resnet50(Path(folder))))
        for device in devices:
            run = partial(run_model, model, feeds, device.xp)
            outputs.append(run()[0])  # which also compiles the kernels
            seconds.append(min(timeit.repeat(run, number=1, repeat=repeats)))
            print(f"{device.name}: {seconds[-1]:.3f} s")
    mismatch, largest = compare_outputs(model, *outputs, scalar_as_one=False, is_other_library=True)
    if mismatch:
        sys.exit(f"The devices disagree: {mismatch}")
    print(f"The GPU is {seconds[0] / seconds[1]:.1f} times as fast. Largest error {largest:.2g}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--batch", type=int, default=32)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    try:
        devices = find_devices("gpu")
    except UsageError as error:
        sys.exit(f"Nothing was measured. {error}")
    print(devices[-1].xp.cuda.runtime.getDeviceProperties(0)["name"].decode())
    measure(devices, arguments.batch, arguments.repeats)


if __name__ == "__main__":
    main()
