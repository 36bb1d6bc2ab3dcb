"""Runs what the manual shows.

Each page has a folder of its own, in which its code blocks run in order:
- in an `sh` block, each `migrate` command, which must exit with 0 unless its comment ends in `exits with N`;
- a `python` block that has the line `import migrate`;
- and a block whose first line is a comment with only a file name is saved under that name.
"""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import typer
import yaml

from migrate.catalog.releases import LATEST
from migrate.cli import app
from tests.interface import models
from tests.support.real_paddle import python_of

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WORKFLOW = ROOT / "examples/check-models.yml"


@pytest.fixture
def workplace():
    """The files that the examples name."""
    for program in ("model.pdmodel", "fluid_model/__model__", "models/det/model.pdmodel", "models/rec/__model__"):
        models.network(Path(program))
    np.savez("sample.npz", x=np.linspace(-2, 2, 12, dtype="float32").reshape(3, 4))
    for folder in ("fixtures", "examples"):
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("recorded", "upgraded", "converted"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, workplace, cli):
    for language, code in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL):
        if named := re.match(r"# ([\w-]+\.\w+)\n", code):
            Path(named[1]).write_text(code)
        elif language == "python" and "import migrate\n" in code:
            if "dask" in code:
                pytest.importorskip("distributed")
            exec(code, {"__name__": "__main__"})
        for line in code.replace("\\\n", "").splitlines() if language == "sh" else ():
            if command := re.match(r"(?:\./run )?migrate (.*?)(?:exits with (\d))?$", line):
                arguments = shlex.split(command[1], comments=True)
                run = cli(*(python_of(LATEST) if each == ".venv/bin/python" else each for each in arguments))
                assert run.status == int(command[2] or 0), f"{line}\n{run.out}{run.err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    assert not [link for link in links if not (page.parent / link).exists()]


def test_every_option_is_documented():
    documented = set(re.findall(r"`(--?[\w-]+)", (ROOT / "docs/commands.md").read_text("utf-8")))
    commands = typer.main.get_command(app).commands.values()
    options = {name for command in commands for option in command.params for name in option.opts if name[0] == "-"}
    assert "--shard" in options
    assert options <= documented


def test_the_pre_commit_hook_gates_a_repository(workplace, cli):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    _, *arguments = shlex.split(hook["entry"])
    assert all(re.search(hook["files"], name) for name in ("a/model.json", "b.pdmodel", "c/__model__"))
    assert cli(*arguments, "models").status == 3
    cli("upgrade", "models", "-o", "out")
    assert cli(*arguments, "out").status == 0


def test_the_workflows_command_annotates_and_writes_its_summary(workplace, cli):
    steps = yaml.safe_load(WORKFLOW.read_text())["jobs"]["check"]["steps"]
    (command,) = (step["run"] for step in steps if step.get("run", "").startswith("migrate"))
    run = cli(*shlex.split(command.replace("$SHARD", "2/4"))[1:])
    assert (run.status, run.out.count("::error ")) == (3, 1)
    assert "would change" in Path("report.md").read_text()
    assert cli(*shlex.split(command.replace("$SHARD", "4/4"))[1:]).status == 0, "a shard may be empty"


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflow_passes_actionlint():
    done = subprocess.run(["actionlint", WORKFLOW], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
