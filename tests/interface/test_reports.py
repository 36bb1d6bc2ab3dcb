import json
import re
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from markdown_it import MarkdownIt

import migrate
from migrate.catalog import data
from migrate.report import words
from migrate.report.page import Page
from migrate.report.record import Validation
from tests.interface import models


@pytest.fixture
def batch(mixed_tree):
    return migrate.convert_all("tree", check=True, jobs=1)


@pytest.fixture
def hostile():
    """Reports in which an op's name is a blocker's, a warning's and part of the path."""
    program = models.blocked(Path("[bold]&`_a_.pdmodel"), models.HOSTILE)
    return migrate.Batch([migrate.upgrade(program, dry_run=True, format=format) for format in ("pir", "pdmodel")])


def closed(schema):
    """The published schema leaves room for later keys. Today's must all be in it."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    return inner | {"additionalProperties": False} if "required" in schema else inner


def test_json_follows_the_published_schema(batch):
    document = json.loads(migrate.render(batch, "json"))
    jsonschema.validate(document, closed(data.schema("report.schema")))
    assert document["counts"] == {"changed": 2, "unchanged": 0, "refused": 1, "error": 1}
    change = next(each for each in document["models"][0]["changes"] if each["id"] == "leaky_relu@2.0")
    (edit,) = change["edits"]
    assert (edit["op"], edit["places"], edit["evidence"]) == ("leaky_relu", ["block 0, op 2"], "passed")
    assert "cpu" in edit["devices"]


def test_junit_has_a_case_for_each_model(batch):
    suite = ElementTree.fromstring(migrate.render(batch, "junit")).find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["4", "3", "1"]
    assert [(case[0].tag, case[0].get("type")) for case in suite] == [
        *[("failure", "would-change")] * 2,
        ("failure", "unknown-op"),
        ("error", "unreadable"),
    ]


def test_github_annotates_each_failing_model(batch):
    annotated = re.findall(r"^::error file=(.*?),title=migrate (.*?)::", migrate.render(batch, "github"), re.MULTILINE)
    assert [(Path(file).parts[1], id) for file, id in annotated] == [
        ("a", "would-change"),
        ("b", "would-change"),
        ("c", "unknown-op"),
        ("d", "unreadable"),
    ]


def test_markdown_of_a_large_batch_fits_in_a_comment(batch):
    text = migrate.render(migrate.Batch(batch.reports * 1000), "markdown")
    assert len(text) < 65_536
    assert "my_custom_op" in text, "failures come first"
    assert "more, which `-v` lists" in text


def test_text_for_1000_ops_fits_a_screen_and_verbose_names_each_op():
    report = migrate.upgrade(models.chain(Path("model.pdmodel"), 1000), dry_run=True)
    lines = migrate.render(report).splitlines()
    assert len(lines) <= 48
    assert max(map(len, lines)) <= 80
    numbers = set(re.findall(r"\d+", migrate.render(report, verbose=True)))
    assert numbers >= set(map(str, range(1002)))


@pytest.mark.parametrize("kind", ["text", "json", "markdown", "html", "junit", "github"])
@pytest.mark.parametrize("part", [slice(0, 1), slice(1, 2), slice(0, 2)], ids=["refused", "warned", "both"])
def test_no_control_character_survives(hostile, kind, part):
    text = migrate.render(migrate.Batch(hostile.reports[part]), kind, verbose=True)
    assert "alert(1)" in text
    assert text.replace("\n", "").isprintable()
    assert not re.search(r"^\s*::error::", text, re.MULTILINE)


def test_names_stay_text_in_markdown(hostile):
    hostile.reports[1].changes[0].edits[0].details = [models.HOSTILE]
    page = MarkdownIt("commonmark").enable("table").render(migrate.render(hostile, "markdown"))
    tags = {"h2", "table", "thead", "tbody", "tr", "th", "td", "code", "details", "summary", "p", "ul", "li", "strong"}
    assert set(re.findall(r"<(\w+)", page)) == tags
    assert page.count("[red]&lt;script&gt;alert(1)&lt;/script&gt;|`x`&amp;") == 3


def test_a_device_is_named_only_if_every_op_ran_on_it():
    total = Validation().add("passed", 2, ["cpu", "gpu"], 0.0)
    assert words.evidence(total) == "re-run on cpu and gpu"
    total.add("passed", 1, ["cpu"], 0.0).add("unchecked", 4, [], 0.0)
    assert words.evidence(total) == "3 re-run on cpu, 4 unchecked"


def test_a_list_that_is_cut_short_counts_what_it_leaves_out():
    page = Page(30)
    page.items([f"item{number}" for number in range(20)], 2, most=2)
    assert str(page) == "  item0, item1, item2, item3,\n  item4, item5, and 14 more\n"
