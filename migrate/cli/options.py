"""The arguments and options of the commands, each declared once."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from migrate import report, request


def _targets() -> list[str]:
    from migrate.catalog.releases import RELEASES
    from migrate.catalog.targets import consumers

    return [*map(str, RELEASES), *consumers()]


def _option(*names: str, help: str, metavar: str | None = None, **settings: Any) -> Any:
    return Option(*names, help=help, metavar=metavar, show_default=False, **settings)


def parse_shard(text: str | None) -> tuple[int, int]:
    index, _, count = (text or "1/1").partition("/")
    if not (index.isdecimal() and count.isdecimal()):
        raise typer.BadParameter("it is written I/N, as in 2/4", param_hint="--shard")
    return int(index), int(count)


_MODEL = "A program file, its weights file, a path prefix or a model's folder."
_TARGETS = "A release from 1.8 to 3.3, or openvino, paddle-lite or paddle2onnx."

Model = Annotated[Path, Argument(metavar="PATH", help=_MODEL)]
Old = Annotated[Path, Argument(metavar="OLD", help=_MODEL)]
New = Annotated[Path, Argument(metavar="NEW", help="The same, for the other model.")]
Paths = Annotated[
    list[Path],
    Argument(metavar="PATH...", help="A program file, its weights file, a path prefix, a model's folder or a tree."),
]
To = Annotated[str, _option("--to", metavar="TARGET", help=_TARGETS, autocompletion=_targets)]
OnlyTo = Annotated[
    list[str] | None,
    _option("--to", metavar="TARGET", help=f"Look at this target alone, in full. {_TARGETS}", autocompletion=_targets),
]
Output = Annotated[
    Path | None, _option("-o", "--output", metavar="OUT", help="A folder, or a name ending in .json or .pdmodel.")
]
Format = Annotated[request.Format | None, _option("--format", help="By default, what the target loads by default.")]
Writer = Annotated[
    str | None, _option("--from", metavar="RELEASE", help="The release that wrote it, if the file does not say.")
]
Params = Annotated[Path | None, _option("--params", metavar="FILE", help="The weights, if they have an unusual name.")]
Weights = Annotated[request.Weights, _option("--weights", help="One weights file (the default), or one per variable.")]
StripDebug = Annotated[bool, _option("--strip-debug", help="Drop the call stacks that are stored with each op.")]
DryRun = Annotated[bool, _option("--dry-run", help="Do everything, validation included, but write nothing.")]
Check = Annotated[bool, _option("--check", help="A dry run that exits with 3 if any model would change.")]
Force = Annotated[bool, _option("--force", help="Replace existing output, and skip nothing that was done before.")]
NoValidate = Annotated[bool, _option("--no-validate", help="Do not re-run the changed ops.")]
Strict = Annotated[bool, _option("--strict", help="Refuse a model that has any unchecked change.")]
Device = Annotated[request.Device, _option("--device", help="auto (the default) adds the GPU where CuPy finds one.")]
Runtime = Annotated[
    Path | None, _option("--runtime", metavar="PYTHON", help="Also run the result on the Paddle that this Python has.")
]
Reproducer = Annotated[
    Path | None, _option("--reproducer", metavar="FOLDER", help="If validation fails, save the op and its inputs here.")
]
Inputs = Annotated[
    Path | None, _option("--inputs", metavar="FILE", help="An .npz file of arrays by input name. Default: seeded ones.")
]
Rules = Annotated[
    list[Path] | None, _option("--rules", metavar="FILE", help="More checkpoints, in the format of op_version.yaml.")
]
Allow = Annotated[list[str] | None, _option("--allow", metavar="ID", help="Accept a difference that a blocker names.")]
Skip = Annotated[
    list[str] | None, _option("--skip", metavar="ID", help="Leave out a workaround for a runtime's fault.")
]
Report = Annotated[
    report.Kind | None, _option("--report", help="By default text, or what the name of the report file implies.")
]
PlainReport = Annotated[Literal["text", "json"], _option("--report", help="By default text.")]
ReportFile = Annotated[Path | None, _option("--report-file", metavar="FILE", help="Write the report here.")]
Verbose = Annotated[bool, _option("-v", "--verbose", help="Leave nothing out of the report.")]
Jobs = Annotated[
    int | None, _option("-j", "--jobs", metavar="N", min=1, help="Worker processes. By default, one for each core.")
]
Shard = Annotated[str | None, _option("--shard", metavar="I/N", help="Do only the I-th of N shares of the models.")]
