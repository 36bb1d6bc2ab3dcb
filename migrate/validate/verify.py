"""Runs two models whole, with their real weights, and compares them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from migrate.errors import MigrateError
from migrate.formats import ModelFiles
from migrate.graph import Model
from migrate.kernels import NoKernel
from migrate.kernels.arguments import dense
from migrate.release import FIRST_WITH_SCALARS
from migrate.source import read
from migrate.validate.compare import Difference, compare_outputs, is_vacuous
from migrate.validate.devices import Device, confirm, find_devices
from migrate.validate.feeds import load_feeds
from migrate.validate.interpreter import run_model
from migrate.validate.parting import Parting, first_partings
from migrate.validate.runtime import RuntimeRun, run_on_runtime
from migrate.validate.whole_model import seeded_feeds


class Verification(NamedTuple):
    status: str
    """`same`, `different`, or `unchecked` where the kernels could not run the models."""
    note: str = ""
    """How they differ, why they are unchecked, or why a device is missing."""
    inputs: dict[str, str] = {}
    """The dtype and shape of each input that was used."""
    devices: tuple[str, ...] = ()
    largest_error: float = 0.0
    old_op: Parting | None = None
    new_op: Parting | None = None
    """The first op of each model at which they part."""
    runtime: Sequence[RuntimeRun] = ()


def verify(
    old: ModelFiles,
    new: ModelFiles,
    *,
    inputs: Path | None = None,
    device: str = "auto",
    runtime: Path | None = None,
    writer: str | None = None,
) -> Verification:
    """`writer` is the release that wrote `old`, where its file does not say."""
    devices, models = find_devices(device), (read(old, writer)[0], read(new)[0])
    if device == "gpu" and (found := verify_models(*models, new, inputs, devices[1:], runtime)).status == "same":
        return found  # anything else could be the GPU's own fault, and so is left to the CPU
    return verify_models(*models, new, inputs, devices, runtime)


def verify_models(
    old: Model, new: Model, files: ModelFiles, inputs: Path | None, devices: Sequence[Device], runtime: Path | None
) -> Verification:
    """`files` are those of the new model."""
    for what, before, after in (
        ("inputs", list(old.inputs), list(new.inputs)),
        ("outputs", [name for name, _ in old.outputs], [name for name, _ in new.outputs]),
    ):
        if before != after:
            return Verification("different", f"the {what} were {before} and are now {after}")
    feeds, expected, problem = _run_original(old, [load_feeds(inputs)] if inputs else seeded_feeds(old), devices[0])
    found = Verification("unchecked", problem) if expected is None else _run_new(old, new, feeds, expected, devices)
    feeds = {name: feeds[name] for name in old.inputs if name in feeds}
    runs = run_on_runtime(runtime, files, new, feeds, expected) if runtime else []
    if runs and runs[0].status in ("different", "failed") and found.status != "different":
        found = found._replace(status="different" if expected else "unchecked", note=f"on real Paddle: {runs[0].note}")
    described = {name: f"{dense(held).dtype}{list(dense(held).shape)}" for name, held in feeds.items()}
    return found._replace(inputs=described, runtime=runs)


def _run_original(model: Model, candidates: Any, device: Device) -> tuple[Mapping[str, Any], list[Any] | None, str]:
    """The first inputs on which it gives something, and its outputs. Failing that, why."""
    first, problem = None, ""
    for feeds in candidates:
        first = feeds if first is None else first
        try:
            outputs, _ = run_model(model, feeds, device.xp)
        except MigrateError:
            raise
        except NoKernel as missing:
            return feeds, None, str(missing)
        except Exception as error:
            problem = problem or f"the old model does not run on the inputs ({type(error).__name__}: {error})"
            continue
        if not all(map(is_vacuous, outputs)):
            return feeds, outputs, ""
        problem = problem or "the old model's outputs are empty or all NaN"
    return first or {}, None, f"{problem or 'no inputs could be made up'}. Give real ones with --inputs"


def _run_new(
    old: Model, new: Model, feeds: Mapping[str, Any], expected: list[Any], devices: Sequence[Device]
) -> Verification:
    assert new.release
    first, scalar_as_one = devices[0], new.release < FIRST_WITH_SCALARS

    def run(device: Device) -> Difference:
        outputs, _ = run_model(new, feeds, device.xp)
        return compare_outputs(old, expected, outputs, scalar_as_one=scalar_as_one, is_other_library=device != first)

    try:
        mismatch, largest = run(first)
    except NoKernel as missing:
        return Verification("unchecked", str(missing))
    except Exception as error:
        return Verification("different", f"the new model does not run ({error})", devices=(first.name,))
    if mismatch:
        return Verification("different", mismatch, {}, (first.name,), largest, *first_partings(old, new, feeds))
    note, agreeing, largest = confirm(devices, "the new model", largest, run)
    return Verification("same", note, {}, agreeing, largest)
