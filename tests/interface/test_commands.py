"""`upgrade`, `convert` and `repack` on one model: names, defaults, exit statuses and streams."""

import contextlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

import migrate
from migrate.report import Kind
from tests.interface import models


@pytest.mark.parametrize(
    ("arguments", "program"),
    [
        (["upgrade"], "old/upgraded/model.json"),
        (["upgrade", "--format", "pdmodel"], "old/upgraded/model.pdmodel"),
        (["upgrade", "-o", "new/net.pdmodel"], "new/net.pdmodel"),
        (["convert", "--to", "2.6.2"], "old/converted/model.pdmodel"),
        (["convert", "--to", "1.8", "-o", "new"], "new/__model__"),
        (["repack", "--format", "fluid"], "old/repacked/__model__"),
    ],
)
def test_output_has_the_documented_name_and_the_same_outputs(cli, model, arguments, program):
    run = cli(*arguments, model)
    assert (run.status, run.err) == (0, "")
    assert str(Path(program)) in run.out
    assert migrate.verify(model, program).status == "same"


@pytest.mark.parametrize("path", ["old", "old/model", "old/model.pdiparams"])
def test_a_model_is_named_by_its_folder_prefix_or_weights(cli, model, path):
    assert cli("upgrade", path).status == 0
    assert cli("upgrade", path).status == 0, "its own output is no second model"
    assert sorted(models.contents(Path("old/upgraded"))) == ["model.json", "model.pdiparams"]


def test_dry_run_shows_reasons_renames_and_evidence_and_writes_nothing(cli, model):
    before = models.contents(Path())
    run = cli("upgrade", model, "--dry-run", "--device", "cpu")
    assert run.status == 0
    for expected in ("leaky_relu@2.0", "max(x, alpha * x)", "reshape2 -> reshape", "re-run on cpu", "signature only"):
        assert expected in run.out
    assert models.contents(Path()) == before


def test_nothing_is_claimed_without_validation(cli, model):
    out = cli("upgrade", model, "--dry-run", "--no-validate").out
    assert "unchecked" in out
    assert "re-run" not in out
    assert cli("upgrade", model, "--no-validate", "--strict").status == 1


def test_check_exits_with_3_until_the_model_is_upgraded(cli, model):
    assert cli("upgrade", model, "--check").status == 3
    assert not Path("old/upgraded").exists()
    cli("upgrade", model)
    assert cli("upgrade", "old/upgraded", "--check").status == 0


def test_blockers_go_to_stderr_and_leave_stdout_parseable(cli):
    run = cli("upgrade", models.blocked(Path("model.pdmodel")), "--report", "json")
    assert run.status == json.loads(run.out)["exit_status"] == 1
    for expected in ("my_custom_op", "block 0, op 4", "--format pdmodel"):
        assert expected in run.err
    assert not Path("upgraded").exists()


def test_a_custom_op_that_passes_through_is_reported(cli):
    run = cli("upgrade", models.blocked(Path("model.pdmodel")), "--format", "pdmodel")
    assert run.status == 0
    assert "[custom-op] my_custom_op" in run.out


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["upgrade", "nowhere"], "nowhere"),
        (["convert", "old"], "--to"),
        (["convert", "old", "--to", "9.9"], "9.9"),
        (["upgrade", "old", "--to", "2.6"], "--to"),
        (["upgrade", "old", "-o", "a.json", "--format", "pdmodel"], "implies"),
        (["upgrade", "old", "--skip", "no-such-id"], "no-such-id"),
        (["upgrade", "old", "--rules", "absent.yaml"], "absent.yaml"),
        (["upgrade", "old", "--shard", "3/2"], "3/2"),
        (["upgrade", "old", "--shard", "half"], "I/N"),
        (["upgrade", "old", "--report-file", "old/model.pdmodel"], "part of a model"),
        (["inspect", "old", "--report-file", "old/model.pdiparams"], "part of a model"),
    ],
)
def test_wrong_usage_exits_with_2_and_changes_nothing(cli, model, arguments, named):
    before = models.contents(Path())
    run = cli(*arguments)
    assert (run.status, run.out) == (2, "")
    assert named in run.err
    assert "Traceback" not in run.err
    assert models.contents(Path()) == before


def test_other_output_is_replaced_only_with_force(cli, model):
    cli("upgrade", model)
    models.network(model, bias=7)
    assert "--force" in cli("upgrade", model).err
    assert cli("upgrade", model, "--force").status == 0
    assert migrate.verify(model, "old/upgraded").status == "same"


def test_report_file_takes_its_kind_from_its_name(cli, model):
    assert "Changes" in cli("upgrade", model, "--report-file", "reports/run.json").out
    assert json.loads(Path("reports/run.json").read_text())["counts"]["changed"] == 1
    assert cli("upgrade", model, "--check", "--report", "github", "--report-file", "a.md").out.startswith("::error ")
    assert Path("a.md").read_text().startswith("## ")


def test_a_fault_in_the_tool_does_not_pass_for_a_refusal(cli, model, monkeypatch):
    monkeypatch.setattr("migrate.pipeline.run", lambda *_: 1 / 0)
    run = cli("upgrade", model)
    assert run.status == 2
    assert "Traceback" in run.err


def test_control_characters_in_an_error_stay_text(cli):
    assert cli("inspect", "no\x1b[2Jfile").err == "error: no\\x1b[2Jfile: there is no such file\n"


@pytest.mark.parametrize("verb", ["upgrade", "convert", "repack", "inspect", "diff", "verify", "rules"])
def test_help_has_an_example_and_fits_80_columns(cli, verb):
    out = cli(verb, "--help").out
    assert f"    migrate {verb}" in out
    assert max(map(len, (out + cli("--help").out).splitlines())) <= 80


def test_version(cli):
    assert cli("--version").out == f"migrate {migrate.__version__}\n"


def test_shell_completion_offers_targets(cli, monkeypatch):
    words = {"_MIGRATE_COMPLETE": "complete_bash", "COMP_WORDS": "migrate convert m --to 3.", "COMP_CWORD": "4"}
    for name, value in words.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys.modules["__main__"], "__package__", None)  # or the program is called `python -m pytest`
    assert {"3.0", "3.3"} <= set(cli().out.split())


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "rich", "yaml", "google"}),
        (["inspect", "old"], {"numpy", "rich"}),
        (["upgrade", "old", "--no-validate"], {"numpy", "rich", "multiprocessing"}),
    ],
)
def test_slow_imports_wait_until_they_are_needed(model, arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "migrate", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip().split(".")[0] for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & unwanted


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_colour_and_a_bar_but_no_markup_from_names(mixed_tree):
    models.blocked(Path("tree/c/model.pdmodel"), models.HOSTILE)
    ours, theirs = os.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm"}
    command = [sys.executable, "-m", "migrate", "upgrade", "tree", "--no-validate", "-j", "1"]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment), open(ours, "rb", 0) as terminal:
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):  # Linux ends a terminal with an error
            while piece := terminal.read(4096):
                shown += piece
    assert b"\x1b[1mRefused" in shown
    assert b"4/4" in shown
    assert b"[red]<script>" in shown
    assert b"\x1b[2J" not in shown


def test_a_lone_surrogate_in_a_name_can_be_printed(cli, model):
    program = Path(migrate.upgrade(model, "new").written[-1])
    program.write_text(program.read_text().replace("1.tanh", r"custom_op.\ud800").replace('"x"', r'"\udfff"'))
    runs = [cli("inspect", program), cli("diff", model, program), cli("verify", model, program)]
    runs += [cli("upgrade", program, "--dry-run", "--report", kind) for kind in get_args(Kind)]
    for run in runs:
        assert "Traceback" not in run.err
        assert re.search(r"ud800|udfff", run.out.encode().decode())
