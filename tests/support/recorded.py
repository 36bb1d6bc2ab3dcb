"""The cases under fixtures/recorded."""

import io
import itertools
import json
import zipfile
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import yaml

from migrate.formats import locate
from migrate.kernels import Ragged
from migrate.kernels.arguments import dense
from migrate.release import Release

RECORDED = Path(__file__).parents[2] / "fixtures/recorded"


@dataclass
class Case:
    family: str
    release: Release
    name: str
    files: dict

    def __str__(self):
        return f"{self.family}/{self.release}/{self.name}"

    @cached_property
    def about(self):
        return json.loads(self.files["case.json"])

    def expects(self, what, target):
        return target in self.about[what].split() or (what == "refused" and self.consumers.get(target) == what)

    @cached_property
    def consumers(self):
        """Those that it is also converted for, each with `converted` or `refused`."""
        lists = [(name, fate, names) for name, fates in consumer_cases().items() for fate, names in fates.items()]
        return {name: fate for name, fate, names in lists if str(self) in names}

    def unpack(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            if not name.startswith(("run", "case")):
                (folder / name).write_bytes(content)
        return locate(folder / self.about["program"])

    def runs(self):
        """The feeds and the outputs of each recorded run."""
        for run in ("run0", "run1"):
            if outputs := self._arrays(f"{run}.out"):
                inputs = zip(self.about["inputs"].items(), self._arrays(f"{run}.in"), strict=True)
                yield {name: Ragged(a, tuple(map(tuple, lod))) if lod else a for (name, lod), a in inputs}, outputs

    def _arrays(self, prefix):
        names = itertools.takewhile(self.files.__contains__, (f"{prefix}{i}.npy" for i in itertools.count()))
        return [np.load(io.BytesIO(self.files[name])) for name in names]


@cache
def consumer_cases():
    return {file.stem: yaml.safe_load(file.read_text()) for file in sorted(RECORDED.with_name("consumers").iterdir())}


@cache
def cases(family="*"):
    found = []
    for path in sorted(RECORDED.glob(f"{family}-*.zip")):
        own_family, release = path.stem.rsplit("-", 1)
        with zipfile.ZipFile(path) as archive:
            for name, members in itertools.groupby(archive.namelist(), lambda member: member.split("/")[0]):
                files = {member.split("/")[1]: archive.read(member) for member in members}
                found.append(Case(own_family, Release.parse(release), name, files))
    return found


def find_case(name):
    """By its name in test ids, such as `activations/1.8/leaky_relu.alpha2`."""
    return next(case for case in cases(name.split("/")[0]) if str(case) == name)


def assert_same(outputs, expected, scalar_as_one=False):
    assert len(outputs) == len(expected)
    for got, want in zip(map(dense, outputs), expected):
        want = want.reshape(1) if scalar_as_one and want.ndim == 0 else want
        assert (got.dtype, got.shape) == (want.dtype, want.shape)
        if want.dtype.kind in "fc":
            rtol, atol = (1e-2, 1e-3) if want.dtype == np.float16 else (1e-4, 1e-5)
            np.testing.assert_allclose(got, want, rtol, atol)
        else:
            np.testing.assert_array_equal(got, want)
