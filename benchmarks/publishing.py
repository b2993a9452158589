"""Publishes the built-in course, and times the lessons that have a picture, opened from a disk."""

import gzip
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.request import url2pathname

from playwright.sync_api import Browser

from boundarylab.lessons import LESSONS
from boundarylab.publishing.pages import file_of

from .browser import scenes_a_second
from .driving import APP, Lab, open_browser

PAINTED = "() => document.querySelector('[data-scene]') && performance.now()"
# To and fro, a notch at a time.
SWEEP = """(slider, move) => {
  slider.value = Math.abs((move % (2 * slider.max)) - slider.max);
  slider.dispatchEvent(new Event("input"));
}"""


def report(quick: bool) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:
        out, start = Path(name), time.perf_counter()
        command = [sys.executable, "-m", "boundarylab", "publish", name]
        subprocess.run(command, cwd=APP.parent, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        size = sum(each.stat().st_size for each in out.rglob("*") if each.is_file())
        yield f"Publishing takes {seconds:.0f} s, and gives {size / 1e6:.0f} MB.\n"
        with open_browser() as browser:
            pages = [out / file_of(each) for each in LESSONS.values() if each.view != "worksheet"]
            pages = pages[:: 4 if quick else 1]
            columns = zip(*(_lesson(browser, page) for page in pages), strict=True)
    yield "| Of a lesson | Least | Median | Most |\n|---|--:|--:|--:|"
    measures = ("First picture, s", "Its files, compressed, MB", "Scenes a second, slider held")
    for measure, column in zip(measures, columns, strict=True):
        found = [each for each in column if each is not None]
        figures = (min(found), statistics.median(found), max(found))
        yield f"| {measure} | {' | '.join(f'{each:.3g}' for each in figures)} |"


def _lesson(browser: Browser, page: Path) -> tuple[float, float, float | None]:
    """In a fresh profile, so that nothing is cached."""
    lab = Lab(browser, "")
    lab.page.goto(page.as_uri())
    seconds = lab.page.wait_for_function(PAINTED).json_value() / 1000
    files = {Path(url2pathname(url[7:])) for url in lab.requests if url.startswith("file://")}
    size = sum(len(gzip.compress(each.read_bytes(), 6)) for each in files)
    sliders = lab.page.locator(".lab-controls [role=slider]")
    rate = scenes_a_second(sliders.first, SWEEP) if sliders.count() else None
    lab.close()
    return seconds, size / 1e6, rate
