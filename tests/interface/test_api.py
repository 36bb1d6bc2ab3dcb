from pathlib import Path

import pytest

import migrate
from tests.interface import models


def test_every_verb_returns_its_record_and_prints_nothing(model, capfd):
    report = migrate.upgrade(model, "new")
    assert (report.ok, report.status, Path(report.written[-1])) == (True, "changed", Path("new/model.json"))
    assert Path(migrate.convert("new", "2.6").written[-1]) == Path("new/converted/model.pdmodel")
    assert migrate.repack(model, format="fluid", weights="separate").ok
    assert Path("old/repacked/bias").is_file()
    assert migrate.inspect(model).source.release == "Paddle 1.8"
    assert not migrate.diff(model, "new").same
    assert migrate.verify(model, "new").status == "same"
    assert migrate.rules("c_split")[0].since == "3.0"
    assert migrate.convert_all(model, check=True).exit_status == 3
    assert capfd.readouterr() == ("", "")


def test_a_refusal_is_a_report():
    report = migrate.upgrade(models.blocked(Path("model.pdmodel")))
    assert (report.ok, report.written) == (False, [])
    assert [(found.id, found.op) for found in report.findings] == [("unknown-op", "my_custom_op")]


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (migrate.ReadError, lambda: migrate.upgrade("nowhere")),
        (migrate.UsageError, lambda: migrate.convert("old", "tensorflow")),
        (migrate.UsageError, lambda: migrate.upgrade("old", dryrun=True)),
        (migrate.UsageError, lambda: migrate.upgrade("old", weights="apart")),
        (migrate.UsageError, lambda: migrate.render(migrate.Batch([]), "pdf")),
        (migrate.RuleError, lambda: migrate.upgrade("old", rules=["absent.yaml"])),
        (migrate.RuleError, lambda: migrate.convert_all("old", rules=["absent.yaml"])),
        (migrate.WriteError, lambda: migrate.upgrade("old", "old/model.pdiparams/below")),
    ],
)
def test_documented_errors(model, error, call):
    with pytest.raises(error):
        call()
