"""One function for each verb. None of them prints, and each imports only what it needs, when it is called.

They raise `UsageError`, `ReadError`, `RuleError` and `WriteError`, all of which are a `MigrateError`.
A refusal is no error: it is a report whose `ok` is false, and whose findings say why.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from migrate.report.record import Batch, Report
from migrate.request import NEWEST, AnyPath, Device, Options, Request, optional_path

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from typing_extensions import Unpack

    from migrate.batch.run import Progress
    from migrate.explain.difference import Difference
    from migrate.explain.inspection import Inspection
    from migrate.explain.rules import RuleEntry
    from migrate.validate.verify import Verification


def upgrade(path: AnyPath, output: AnyPath | None = None, **options: Unpack[Options]) -> Report:
    """Moves one model to the newest known release. The output goes to `upgraded/` beside it unless told otherwise."""
    return _one(path, NEWEST, output, options)


def convert(path: AnyPath, to: str, output: AnyPath | None = None, **options: Unpack[Options]) -> Report:
    """Moves one model to a release, such as `2.6`, or to a consumer, such as `openvino`."""
    return _one(path, to, output, options)


def repack(path: AnyPath, output: AnyPath | None = None, **options: Unpack[Options]) -> Report:
    """Changes how one model lies on disk, and leaves it on its own release."""
    return _one(path, None, output, options)


def convert_all(
    paths: AnyPath | Iterable[AnyPath],
    to: str | None = NEWEST,
    output: AnyPath | None = None,
    *,
    check: bool = False,
    jobs: int | None = None,
    executor: Executor | None = None,
    shard: tuple[int, int] = (1, 1),
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Batch:
    """Upgrades, converts or (with `to=None`) repacks every model under `paths`, and mirrors the tree under `output`.

    A model that cannot be read or written becomes a report with the status `error`, and the rest go on.
    The work is done by `executor`, whose workers must see the same files, or else by `jobs` processes.
    `progress` is called with each report, the number of models finished and their total.
    """
    from migrate.batch.run import run_batch

    if check:
        options["dry_run"] = True
    folder = optional_path(output)
    listed = list(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths))
    return Batch(run_batch(listed, folder, Request.of(to, folder, options), executor or jobs, shard, progress), check)


def inspect(
    path: AnyPath,
    *,
    to: Sequence[str] = (),
    writer: str | None = None,
    params: AnyPath | None = None,
    rules: Sequence[AnyPath] = (),
) -> Inspection:
    """What a model is, and whether it can go to each target in `to`: by default, to each release line and consumer."""
    from migrate.explain.inspection import inspect_model
    from migrate.formats import locate

    return inspect_model(locate(Path(path), optional_path(params)), to, writer, list(map(Path, rules)))


def diff(old: AnyPath, new: AnyPath) -> Difference:
    """What differs between two models, in any two formats: their interface, their ops and their weights."""
    from migrate.explain.difference import compare_models
    from migrate.formats import locate

    return compare_models(locate(Path(old)), locate(Path(new)))


def verify(
    old: AnyPath,
    new: AnyPath,
    *,
    inputs: AnyPath | None = None,
    device: Device = "auto",
    runtime: AnyPath | None = None,
    writer: str | None = None,
    params: AnyPath | None = None,
) -> Verification:
    """Runs both models whole, and names the first op at which they part. `writer` and `params` are the old one's."""
    from migrate.formats import locate
    from migrate.validate.verify import verify

    models = locate(Path(old), optional_path(params)), locate(Path(new))
    return verify(*models, inputs=optional_path(inputs), device=device, runtime=optional_path(runtime), writer=writer)


def rules(op: str | None = None, *, files: Sequence[AnyPath] = ()) -> list[RuleEntry]:
    """Every rule, those in `files` among them, or only those for one op or with one id."""
    from migrate.explain.rules import list_rules

    return list_rules(op, list(map(Path, files)))


def _one(path: AnyPath, to: str | None, output: AnyPath | None, options: Options) -> Report:
    from migrate import pipeline
    from migrate.formats import locate
    from migrate.report.outcome import report_of

    request = Request.of(to, optional_path(output), options)
    files = locate(Path(path), request.params)
    folder = Path(output or files.program.parent / request.default_folder)
    return report_of(pipeline.run(files, folder, request.for_pipeline()))
