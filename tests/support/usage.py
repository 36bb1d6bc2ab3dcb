"""Which rules and mapping rows each recorded case goes through."""

import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from unittest.mock import patch

from migrate import engine, pipeline
from migrate.catalog.mapping import desc_name
from migrate.catalog.targets import find_target
from migrate.checkpoints import ladder
from migrate.formats import ModelFiles, decode_program, locate
from migrate.release import FIRST_WITH_SCALARS
from migrate.rewriting.apply import apply
from migrate.translate import rows
from tests.support.graphs import save
from tests.support.recorded import Case, cases
from tests.support.unrecorded import UNRECORDED

TARGETS = ("3.3", "3.3-pdmodel", "3.0", "2.6", "1.8")
ALLOWED = ("scalar-input", "scalar-output")
_scratch = tempfile.TemporaryDirectory()


def target_named(name):
    """As in `3.3` or `3.3-pdmodel`. `2.4>3.3` goes by way of a release on which the case is not recorded."""
    release = name.rpartition(">")[2].removesuffix("-pdmodel")
    return find_target(release, "pdmodel" if name.endswith("-pdmodel") else None)


def setting_out(case, target, folder):
    """The case's files, at the release from which they go to the target."""
    files = case.unpack(folder)
    if stop := target.rpartition(">")[0]:
        outcome = pipeline.run(files, folder / stop, pipeline.Options(find_target(stop), allow=ALLOWED, device="cpu"))
        assert not outcome.blocked, outcome.blocked
        return locate(folder / stop)
    return files


def widens_scalars(target):
    return any(target_named(stop).release < FIRST_WITH_SCALARS for stop in target.split(">"))


def targets_of(case):
    usual = [name for name in TARGETS if name != str(case.release) or name == "3.3"]
    return list(dict.fromkeys([*(case.about.get("only", "").split() or usual), *case.consumers]))


@dataclass
class Trip:
    """One case on its way to one target."""

    case: Case | None
    """None where there are no recorded outputs to judge the trip by."""
    files: ModelFiles
    target: str
    is_refused: bool = False
    op_types: set = field(default_factory=set)

    def __str__(self):
        return f"{self.case}-to-{self.target}"

    def convert(self, validate):
        chosen = target_named(self.target)
        options = pipeline.Options(chosen, allow=ALLOWED, validate=validate, device="cpu", dry_run=True)
        return pipeline.run(self.files, Path(), options)

    def result(self, outcome):
        """The model as the target would read it."""
        model = decode_program(outcome.content)
        model.release, model.weights = outcome.result.release, outcome.result.weights
        return model


@dataclass
class Usage:
    trips: list = field(default_factory=list)
    rewrites: dict = field(default_factory=lambda: defaultdict(list))
    """By Rewrite, the trips on which it ran. Likewise by the op of a row, the op of a rewrite, and a rule's id."""
    rows: dict = field(default_factory=lambda: defaultdict(list))
    rewritten: dict = field(default_factory=lambda: defaultdict(list))
    rules: dict = field(default_factory=lambda: defaultdict(list))


@cache
def usage():
    found = Usage()

    def noting(table, key_of, function):
        def wrapper(*args):
            trips = table[key_of(*args)]
            trips += [found.trips[-1]] * (found.trips[-1] not in trips[-1:])
            return function(*args)

        return wrapper

    def travel(trip):
        found.trips.append(trip)
        outcome = trip.convert(validate=False)
        trip.is_refused, trip.op_types = bool(outcome.blocked), {op.type for op in outcome.source.walk()}
        for rule in {step.rule.id for steps in outcome.steps.values() for step in steps}:
            found.rules[rule].append(trip)

    noting_apply = noting(found.rewrites, lambda rule, *_: rule, apply)
    noting_apply = noting(found.rewritten, lambda _, op, mark: desc_name(op.type), noting_apply)
    by_row = {name: noting(found.rows, lambda _, row: row.desc, getattr(rows, name)) for name in ("to_pir", "to_desc")}
    with (
        patch.object(engine, "apply", noting_apply),
        patch.object(ladder, "apply", noting_apply),
        patch.multiple(rows, **by_row),
    ):
        for number, case in enumerate(cases()):
            for target in targets_of(case):
                found.trips.append(Trip(None, None, target))  # for the rules on the way to where it sets out
                travel(Trip(case, setting_out(case, target, Path(_scratch.name, str(number))), target))
        for number, (model, target) in enumerate(UNRECORDED):
            path = model if isinstance(model, Path) else save(model, Path(_scratch.name, f"unrecorded{number}"))
            travel(Trip(None, locate(path), target))
    return found
