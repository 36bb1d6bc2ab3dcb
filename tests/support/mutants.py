"""Breaks the built-in rules one at a time, to see whether default validation notices.

usage: python -m tests.support.mutants    prints the count, and each mutant that got through

Whether a mutant changes meaning is not for validation to say: the model that it writes is run on the case's recorded
inputs, and compared with the outputs that real Paddle gave.
"""

import functools
import itertools
from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

from migrate.catalog.attributes import HINTS
from migrate.catalog.mapping import rows
from migrate.catalog.signatures import nearest_signature
from migrate.checkpoints import actions
from migrate.checkpoints.rule_file import built_in_checkpoints
from migrate.checkpoints.user_rules import built_in_ladder
from migrate.kernels import NoKernel
from migrate.validate.interpreter import run_model
from tests.support.recorded import assert_same
from tests.support.usage import usage, widens_scalars

TRIPS_PER_MUTANT = 3
PERTURBATIONS_PER_REWRITE = 4


def perturbed(held):
    if isinstance(held, bool):
        return not held
    if isinstance(held, list):
        return [*held[:-1], perturbed(held[-1])]
    return held + 1 if isinstance(held, int) else held * 1.25 + 0.25


def is_numeric(held):
    return isinstance(held[-1] if isinstance(held, list) and held else held, int | float)


def skipping(rule):
    return patch.object(rule, "when", lambda op: False)


def perturbing(rule, share):
    """Changes one constant or axis, `share` of the way through those that the rewrite itself chose."""
    original = rule.function

    @functools.wraps(original)
    def mutated(b, **arguments):
        returned = original(b, **arguments)
        sites = [
            (op, name)
            for op in b.ops
            for name, held in op.attrs.items()
            if is_numeric(held) and name not in HINTS and (op is not b.repeated or b.op.op.attrs.get(name) != held)
        ]
        if sites:
            op, name = sites[int(share * len(sites))]
            op.attrs[name] = perturbed(op.attrs[name])
        return returned

    return patch.object(rule, "function", mutated)


@contextmanager
def altering(action, **fields):
    with patch.multiple(action, **fields):
        built_in_ladder.cache_clear()  # it holds copies of the actions for PIR ops
        yield
    built_in_ladder.cache_clear()


def swapping(names, first, second):
    return patch.dict(names, {first: names[second], second: names[first]})


def mutants():
    """Each a name, a function that gives the context in which it lives, and the trips that reach it."""
    used = usage()
    for rule, trips in list(used.rewrites.items()):
        yield f"skip {rule.name}", functools.partial(skipping, rule), trips
        for number in range(PERTURBATIONS_PER_REWRITE):
            share = number / PERTURBATIONS_PER_REWRITE
            yield f"perturb {rule.name} at {share}", functools.partial(perturbing, rule, share), trips
    for checkpoint in built_in_checkpoints():
        trips = [trip for trip in used.rules.get(checkpoint.rule.id, ()) if checkpoint.op in trip.op_types]
        for action in checkpoint.actions:
            if fields := _broken_fields(action):
                yield f"break {checkpoint.rule.id} {action.name}", functools.partial(altering, action, **fields), trips
    for op_type, trips in list(used.rows.items()):
        row = rows()[op_type]
        known = nearest_signature(row.desc)
        for names, kinds in ((row.inputs, known.inputs), (row.attrs, known.attrs)):
            for first, second in itertools.combinations(names, 2):
                if kinds.get(names[first]) == kinds.get(names[second]):
                    yield f"swap {op_type} {first} {second}", functools.partial(swapping, names, first, second), trips


def _broken_fields(action):
    if isinstance(action, actions.AddAttr) and is_numeric(action.default):
        return {"default": perturbed(action.default)}
    if isinstance(action, actions.RemapEnum):
        return {"new": action.old}
    if isinstance(action, actions.Rename) and action.part == "attrs":
        return {"to": action.name}
    if isinstance(action, actions.ModifyAttr) and is_numeric(action.was):
        return {"was": perturbed(action.was)}
    return None


def fate(trip):
    """Under the mutant in force: `blocked` before validation, `harmless`, `caught` or `missed`."""
    outcome = trip.convert(validate=False)
    if outcome.blocked:
        return "blocked"
    try:
        model = trip.result(outcome)
        for feeds, expected in trip.case.runs():
            assert_same(run_model(model, feeds)[0], expected, widens_scalars(trip.target))
    except NoKernel:
        return "harmless"
    except Exception:
        return "caught" if trip.convert(validate=True).blocked else "missed"
    return "harmless"


def sample(trips):
    """Spread over the cases that are the rule's own before those that only pass through it."""
    converted = sorted(
        (trip for trip in trips if trip.case and not trip.is_refused), key=lambda trip: len(trip.op_types)
    )
    return list({trip.case.name: trip for trip in converted}.values())[:TRIPS_PER_MUTANT]


def hunt():
    """How many mutants met each fate, and the names of those that were missed."""
    counts, missed = Counter(), []
    for name, context, trips in mutants():
        with context():
            fates = {fate(trip): trip for trip in sample(trips)}
        worst = next((each for each in ("missed", "caught", "blocked") if each in fates), "harmless")
        counts[worst] += 1
        missed += [f"{name} on {fates[worst]}"] if worst == "missed" else []
    return counts, missed


if __name__ == "__main__":
    counts, missed = hunt()
    print(*missed, sep="\n")
    print(f"validation caught {counts['caught']} of {counts['caught'] + counts['missed']} mutants that change meaning;")
    print(f"{counts['blocked']} more were blocked before it, and {counts['harmless']} changed no recorded output")
