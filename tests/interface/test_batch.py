import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import migrate
from migrate.batch.job import run_job
from migrate.batch.workers import on_processes
from tests.interface import models


def statuses(batch):
    return {Path(report.model).parts[1]: report.status for report in batch.reports}


def redone(**options):
    batch = migrate.convert_all("tree", output="out", jobs=1, **options)
    return [Path(report.model).parts[1] for report in batch.reports if not report.reused and report.ok]


def test_a_tree_is_mirrored_and_failures_do_not_stop_it(cli, mixed_tree):
    run = cli("upgrade", "tree", "-o", "out", "-j", "2")
    assert run.status == 2
    assert "4 models: 2 written, 1 refused, 1 failed." in run.out
    assert "[4/4]" in run.err
    assert "my_custom_op at block 0, op 4" in run.err
    assert sorted(Path("out").rglob("*.json")) == [Path("out/a/model.json"), Path("out/b/deep/model.json")]
    assert cli("upgrade", "out", "--check").status == 0


def test_exit_status_2_outranks_1_which_outranks_3(cli, mixed_tree):
    for status, worst in ((2, "d"), (1, "c"), (3, "b")):
        assert cli("upgrade", "tree", "--check", "-j", "1").status == status
        shutil.rmtree(mixed_tree / worst)


def test_several_paths_are_mirrored_from_their_common_folder(mixed_tree):
    batch = migrate.convert_all(["tree/a", "tree/b/deep/__model__", "tree/a/model.pdiparams"], output="out", jobs=1)
    assert [Path(report.written[-1]) for report in batch.reports] == [
        Path("out/a/model.json"),
        Path("out/b/deep/model.json"),
    ]


def test_one_file_name_cannot_serve_many_models(mixed_tree):
    with pytest.raises(migrate.UsageError, match="only one"):
        migrate.convert_all("tree", output="model.json")


def test_a_search_passes_over_its_own_output_but_not_the_users(mixed_tree):
    migrate.convert_all("tree", jobs=1)
    migrate.convert_all("tree", "2.6", "tree/elsewhere", jobs=1)
    migrate.upgrade("tree/a")
    models.network(Path("tree/converted/model.pdmodel"))
    found = migrate.convert_all("tree", check=True, jobs=1).reports
    assert [Path(report.model).parts[1] for report in found] == ["a", "b", "c", "converted", "d"]


def test_links_are_followed_but_not_in_circles(mixed_tree):
    Path("tree/latest").symlink_to("a", target_is_directory=True)
    Path("tree/b/up").symlink_to("..", target_is_directory=True)
    assert list(statuses(migrate.convert_all("tree", check=True, jobs=1))) == ["a", "b", "c", "d", "latest"]


def test_models_that_would_share_a_name_get_a_folder_each():
    models.network(Path("tree/det.pdmodel"), bias=1)
    models.network(Path("tree/rec.pdmodel"), bias=2)
    assert migrate.convert_all("tree", "1.8", "out", jobs=1).exit_status == 0
    for name in ("det", "rec"):
        assert migrate.diff(f"tree/{name}", f"out/{name}-pdmodel").same


def test_a_rerun_does_only_what_has_changed(mixed_tree):
    assert redone() == ["a", "b"]
    assert redone() == []
    models.network(Path("tree/a/model.pdmodel"), bias=9)
    assert redone() == ["a"], "its own earlier output needs no --force"
    assert migrate.verify("tree/a/model", "out/a").status == "same"
    Path("out/b/deep/model.pdiparams").unlink()
    assert redone() == ["b"]
    Path("tree/a/inference.yml").write_text("new: companion")
    assert redone() == ["a"]
    assert redone(force=True) == ["a", "b"]
    assert redone(validate=False) == ["a", "b"]


def test_a_rerun_reports_the_same(cli, mixed_tree):
    first, second = (json.loads(cli("upgrade", "tree", "-j", "1", "--report", "json").out) for _ in range(2))
    assert [report.pop("reused") for report in second["models"]] == [True, True, True, False]
    assert not any([report.pop("reused") for report in first["models"]])  # noqa: C419
    assert first == second


def test_output_that_somebody_edited_is_not_replaced(mixed_tree):
    redone()
    Path("out/a/model.json").write_text("edited")
    assert statuses(migrate.convert_all("tree", output="out", jobs=1))["a"] == "error"
    assert Path("out/a/model.json").read_text() == "edited"


def test_an_interrupted_run_resumes(mixed_tree):
    def interrupt(report, done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        redone(progress=interrupt)
    assert redone() == ["b"]


def test_damaged_or_unwritable_state_costs_only_time(mixed_tree, monkeypatch):
    redone()
    for file in Path(os.environ["XDG_CACHE_HOME"]).rglob("*.json"):
        file.write_text("[1")
    assert redone() == ["a", "b"]
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("tree/a/settings.json").absolute()))
    assert redone() == ["a", "b"]


def test_shards_together_write_the_same_bytes_as_one_run(mixed_tree):
    migrate.convert_all("tree", output="whole", jobs=2)
    shares = [migrate.convert_all("tree", output="shared", jobs=1, shard=(index, 3)) for index in (3, 1, 2)]
    assert sorted(name for share in shares for name in statuses(share)) == ["a", "b", "c", "d"]
    assert models.contents(Path("whole")) == models.contents(Path("shared"))


@pytest.mark.parametrize(
    "names",
    [("rank_0/model", "rank_1/model"), ("auto_dist0", "auto_dist1"), ("net", "net.decode")],
    ids=["rank folders", "rank files", "methods"],
)
def test_a_set_is_written_whole_or_not_at_all(names):
    first, second = (Path(f"tree/{name}.pdmodel") for name in names)
    models.network(first)
    models.blocked(second)
    batch = migrate.convert_all("tree", output="out", shard=(1, 2))
    assert sorted(report.findings[0].id for report in batch.reports) == ["incomplete-set", "unknown-op"]
    assert not Path("out").exists()
    models.network(second)
    assert migrate.convert_all("tree", output="out").exit_status == 0
    assert all(Path(f"out/{name}.json").is_file() for name in names)


def test_a_prefix_stands_for_all_its_methods():
    for name in ("net", "net.decode", "network", "net.2"):
        models.network(Path(f"{name}.pdmodel"))
    assert [report.model for report in migrate.convert_all("net").reports] == ["net.decode.pdmodel", "net.pdmodel"]


def square_or_die(number):
    return os._exit(1) if number in (3, 4) else number * number


def test_a_dead_worker_costs_only_its_own_task():
    results = dict(on_processes(2, square_or_die, [(number,) for number in range(12)]))
    assert all(isinstance(results.pop((number,)), Exception) for number in (3, 4))
    assert results == {(number,): number * number for number in range(12) if number not in (3, 4)}


def run_job_or_die(job, *arguments):
    return os._exit(1) if "a" in job[0].files.program.parts else run_job(job, *arguments)


def test_a_model_that_kills_its_worker_is_reported(mixed_tree, monkeypatch):
    monkeypatch.setattr("migrate.batch.job.run_job", run_job_or_die)
    batch = migrate.convert_all("tree", jobs=2)
    assert statuses(batch) == {"a": "error", "b": "changed", "c": "refused", "d": "error"}
    assert batch.reports[0].findings[0].id == "worker-lost"


def assert_same_as_in_process(executor):
    batch = migrate.convert_all(Path("tree").absolute(), output=Path("far").absolute(), executor=executor)
    assert [report.status for report in batch.reports] == ["changed", "changed", "refused", "error"]
    migrate.convert_all("tree", output="near", jobs=1)
    assert models.contents(Path("far")) == models.contents(Path("near"))


def test_on_threads(mixed_tree):
    with ThreadPoolExecutor(2) as executor:
        assert_same_as_in_process(executor)


def test_on_a_dask_cluster(mixed_tree):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=1, **local) as cluster, distributed.Client(cluster) as client:
        assert_same_as_in_process(client.get_executor(pure=False))


def test_each_model_that_fails_validation_gets_its_own_reproducer(mixed_tree):
    wrong = {"checkpoint": "Wrong.", "since": "2.6", "action": [{"rename_op": "sigmoid"}]}
    Path("rules.yaml").write_text(json.dumps([{"op": "tanh", "version": [wrong]}]))
    batch = migrate.convert_all(["tree/a", "tree/b"], rules=["rules.yaml"], reproducer="cases", jobs=1)
    assert [(report.findings[0].id, report.validation.failed) for report in batch.reports] == [("mismatch", 1)] * 2
    assert len(list(Path("cases").glob("*/inputs.npz"))) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize("how", ["Ctrl-C", "kill"])
def test_a_stopped_run_leaves_no_worker_behind(how):
    for number in range(40):
        models.chain(Path(f"tree/{number}/model.pdmodel"), 100)
    command = [sys.executable, "-m", "migrate", "upgrade", "tree", "-j", "2", "--no-validate"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        assert run.stderr.readline().startswith("[ 1/40]")
        os.killpg(run.pid, signal.SIGINT) if how == "Ctrl-C" else run.kill()
        _, said = run.communicate(timeout=60)  # stderr ends only once every worker has
    assert run.returncode == (130 if how == "Ctrl-C" else -signal.SIGKILL)
    assert "Traceback" not in said
