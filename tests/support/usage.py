"""Which rules and mapping rows each recorded case goes through."""

import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from unittest.mock import patch

from migrate import pipeline, retarget
from migrate.catalog.targets import find_target
from migrate.checkpoints import ladder
from migrate.formats import ModelFiles, decode_program
from migrate.rewriting.apply import apply
from migrate.translate import rows
from tests.support.recorded import Case, cases

TARGETS = ("3.3", "3.3-pdmodel", "3.0", "2.6", "1.8")
_scratch = tempfile.TemporaryDirectory()


def target_named(name):
    """As in `3.3` or `3.3-pdmodel`."""
    release = name.removesuffix("-pdmodel")
    return find_target(release, None if release == name else "pdmodel")


def targets_of(case):
    usual = [name for name in TARGETS if name != str(case.release) or name == "3.3"]
    return case.about.get("only", "").split() or usual


@dataclass
class Trip:
    """One case on its way to one target."""

    case: Case
    files: ModelFiles
    target: str
    is_refused: bool = False
    op_types: set = field(default_factory=set)

    def __str__(self):
        return f"{self.case}-to-{self.target}"

    def convert(self, validate):
        chosen = target_named(self.target)
        options = pipeline.Options(chosen, allow=["scalar-output"], validate=validate, device="cpu", dry_run=True)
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
    """By Rewrite, the trips on which it ran. Likewise by the row's op, and by the rule's id."""
    rows: dict = field(default_factory=lambda: defaultdict(list))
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

    noting_apply = noting(found.rewrites, lambda rule, *_: rule, apply)
    by_row = {name: noting(found.rows, lambda _, row: row.desc, getattr(rows, name)) for name in ("to_pir", "to_desc")}
    with (
        patch.object(retarget, "apply", noting_apply),
        patch.object(ladder, "apply", noting_apply),
        patch.multiple(rows, **by_row),
    ):
        for number, case in enumerate(cases()):
            files = case.unpack(Path(_scratch.name, str(number)))
            for target in targets_of(case):
                found.trips.append(trip := Trip(case, files, target))
                outcome = trip.convert(validate=False)
                trip.is_refused, trip.op_types = bool(outcome.blocked), {op.type for op in outcome.source.walk()}
                for rule in {step.rule.id for steps in outcome.steps.values() for step in steps}:
                    found.rules[rule].append(trip)
    return found
