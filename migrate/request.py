"""What the user asked for, as plain data that can go to another process."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict

from migrate.errors import UsageError

if TYPE_CHECKING:
    from migrate import pipeline
    from migrate.catalog.targets import Target

AnyPath = str | os.PathLike[str]
Format = Literal["pir", "pdmodel", "fluid"]
Device = Literal["auto", "cpu", "gpu"]
Weights = Literal["combined", "separate"]

NEWEST = "newest"
"""The target of `upgrade`."""
DEFAULT_FOLDERS = ("upgraded", "converted", "repacked")


class Options(TypedDict, total=False):
    """The keywords of `upgrade`, `convert`, `repack` and `convert_all`. docs/commands.md describes each."""

    format: Format | None
    writer: str | None
    params: AnyPath | None
    rules: Sequence[AnyPath]
    allow: Sequence[str]
    skip: Sequence[str]
    validate: bool
    strict: bool
    device: Device
    runtime: AnyPath | None
    reproducer: AnyPath | None
    weights: Weights
    strip_debug: bool
    dry_run: bool
    force: bool


@dataclass
class Request:
    to: str | None
    """None changes the layout alone."""
    options: Options

    @classmethod
    def of(cls, to: str | None, output: Path | None, options: Options) -> Request:
        """Raises UsageError for what can be seen to be wrong before any model is read."""
        if unknown := options.keys() - Options.__annotations__.keys():
            raise UsageError(f"there is no option called {min(unknown)}")
        if options.get("weights", "combined") not in ("combined", "separate"):
            raise UsageError(f"weights are combined or separate, not {options['weights']!r}")
        stated, implied = options.get("format"), implied_format(output)
        if stated and implied and stated != implied:
            raise UsageError(f"the name {output} implies --format {implied}, not {stated}")
        request = cls(to, {**options, "format": stated or implied})
        request.target()
        if writer := options.get("writer"):
            from migrate.catalog.releases import known_release

            known_release(writer)
        return request

    @property
    def params(self) -> Path | None:
        return optional_path(self.options.get("params"))

    @property
    def default_folder(self) -> str:
        return "repacked" if self.to is None else "upgraded" if self.to == NEWEST else "converted"

    @property
    def writes_fixed_names(self) -> bool:
        """Whether two models in one folder would be written under the same file names."""
        target = self.target()
        format = target.format if target else self.options.get("format")
        return format == "fluid" or self.options.get("weights") == "separate"

    def target(self) -> Target | None:
        from migrate.catalog.releases import LATEST
        from migrate.catalog.targets import find_target

        if self.to is None:
            return None
        name = str(LATEST) if self.to == NEWEST else self.to
        return find_target(name, self.options.get("format"), tuple(self.options.get("skip", ())))

    def for_pipeline(self) -> pipeline.Options:
        from migrate import pipeline

        given = self.options
        return pipeline.Options(
            self.target(),
            format=given.get("format"),
            writer=given.get("writer"),
            rules=list(map(Path, given.get("rules", ()))),
            allow=given.get("allow", ()),
            validate=given.get("validate", True),
            strict=given.get("strict", False),
            device=given.get("device", "auto"),
            runtime=optional_path(given.get("runtime")),
            reproducer=optional_path(given.get("reproducer")),
            separate_weights=given.get("weights") == "separate",
            strip_debug=given.get("strip_debug", False),
            dry_run=given.get("dry_run", False),
            force=given.get("force", False),
        )


def implied_format(output: Path | None) -> Format | None:
    """That of an output which names the program file rather than a folder."""
    suffix = output.suffix.lower() if output else ""
    return "pir" if suffix == ".json" else "pdmodel" if suffix == ".pdmodel" else None


def optional_path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path)
