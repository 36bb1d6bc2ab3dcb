"""Moves saved PaddlePaddle models between releases, with the same outputs or not at all."""

from migrate.api import convert, convert_all, diff, inspect, repack, rules, upgrade, verify
from migrate.errors import MigrateError, ReadError, RuleError, UsageError, WriteError
from migrate.report import render
from migrate.report.record import Batch, Report

__version__ = "0.1.0"
__all__ = [
    "Batch",
    "MigrateError",
    "ReadError",
    "Report",
    "RuleError",
    "UsageError",
    "WriteError",
    "convert",
    "convert_all",
    "diff",
    "inspect",
    "render",
    "repack",
    "rules",
    "upgrade",
    "verify",
]
