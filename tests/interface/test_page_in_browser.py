"""The HTML report, as chromium lays it out."""

import html
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import migrate
from tests.interface import models

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")

# The report allows no script, so a page of our own holds it in frames and measures it from outside.
_PROBE = """<script>
function measure(page) {
  page.querySelectorAll("details").forEach(folded => folded.open = true);
  const all = selector => [...page.querySelectorAll(selector)], box = element => element.getBoundingClientRect();
  const holds = (a, b) => a.left <= b.left && b.right <= a.right && a.top <= b.top && b.bottom <= a.bottom;
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return {
    text: page.body.innerText,
    active: all("script, img, link, iframe, [src], [onerror]").length,
    styled: getComputedStyle(page.querySelector("main")).maxWidth != "none",
    too_wide: page.documentElement.scrollWidth > page.documentElement.clientWidth,
    dead_links: all("a").filter(link => !page.querySelector(link.getAttribute("href"))).length,
    drawings: all("svg").map(drawing => drawing.getAttribute("aria-label")),
    spilt: all("svg text").filter(text => !holds(box(text.parentNode.querySelector("rect")), box(text))).length
      + all("svg rect").filter(rect => !holds(box(rect.closest("svg")), box(rect))).length,
    overlaps: all("svg rect").filter(a => all("svg rect").some(b => a != b && meet(box(a), box(b)))).length,
  };
}
onload = () => document.body.textContent = JSON.stringify([...Array(frames.length).keys()].map(
  number => measure(frames[number].document)));
</script>"""


def measured(pages):
    """Each page at the width of a phone and of a desktop."""
    frames = [
        f'<iframe width={width} srcdoc="{html.escape(page)}"></iframe>' for page in pages for width in (380, 1200)
    ]
    probe = Path("probe.html").absolute()
    probe.write_text(f"<!doctype html>{_PROBE}<body>{''.join(frames)}")
    offline = ["--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={probe.parent / 'profile'}", *offline]
    done = subprocess.run(
        [CHROMIUM, *flags, "--dump-dom", probe.as_uri()], capture_output=True, check=True, timeout=120
    )
    return json.loads(html.unescape(re.search("<body>(.*)</body>", done.stdout.decode(), re.DOTALL)[1]))


def test_pages_are_laid_out_well_and_names_stay_text(mixed_tree):
    hostile = models.blocked(Path("tree/c/model.pdmodel"), models.HOSTILE)
    one = migrate.upgrade(hostile, dry_run=True, format="pdmodel")
    one.changes[0].example.after[0].attributes.append(models.HOSTILE)
    results = measured(migrate.render(each, "html") for each in (one, migrate.convert_all("tree", jobs=1)))
    assert len(results) == 4
    for page in results:
        assert page["styled"]
        assert not any(page[fault] for fault in ("active", "too_wide", "dead_links", "spilt", "overlaps")), page
        assert "<script>alert(1)</script>" in page["text"]
        assert "largest error" in page["text"]
        assert "leaky_relu" in page["drawings"]
        assert any(drawing.startswith("scale, then") or ", then scale" in drawing for drawing in page["drawings"])
