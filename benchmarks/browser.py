"""Times the pages in Chromium, beside an empty Streamlit page served with the same options."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Locator

from .driving import APP, STREAMLIT, Lab, open_browser, serve
from .uploads import messy_csv

ANIMATED = ("", "threshold", "normalization", "regularization", "tree", "forest")
EMPTY_PAGE = Path(__file__).with_name("empty_page.py")
MOVES = 12

# Milliseconds from the release of the mouse until a frame with a new scene has been painted.
TIME_NEXT_SCENE = """() => {
  const scene = () => document.querySelector("[data-scene]")?.dataset.scene;
  window.answered = new Promise((resolve) => addEventListener("pointerup", () => {
    const [start, old] = [performance.now(), scene()];
    const look = () => {
      if (performance.now() - start > 20000) resolve(null);
      else if ((scene() ?? old) === old) requestAnimationFrame(look);
      else setTimeout(() => resolve(performance.now() - start));
    };
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""
COUNT_FRAMES = """(seconds) => { window.counted = new Promise((resolve) => {
  let [frames, start] = [0, null];
  const tick = (now) => {
    start ??= now;
    if (now - start < 1000 * seconds) { frames++; requestAnimationFrame(tick); }
    else resolve(1000 * frames / (now - start));
  };
  requestAnimationFrame(tick);
}); }"""


def report(quick: bool) -> Iterator[str]:
    with open_browser() as browser:
        with serve((*STREAMLIT, str(EMPTY_PAGE)), cwd=APP.parent) as server:
            lab = Lab(browser, server.address)
            lab.open()
            empty = statistics.median(_answers(lab, _slider(lab, "Noise"), MOVES))
            lab.close()
        yield f"An empty page answers its slider in {empty:.0f} ms.\n"
        with serve() as server:
            yield from _default_data(browser, server.address, empty)
            for rows in (10_000,) if quick else (10_000, 100_000):
                yield from _uploaded_data(browser, server.address, rows)


def _default_data(browser: Browser, address: str, empty: float) -> Iterator[str]:
    yield "| Page | Slider to new scene | Against empty (goal 2.5x) | Playing | Dragging |"
    yield "|---|--:|--:|--:|--:|"
    for page in ANIMATED:
        lab = Lab(browser, address, moving=True)
        lab.open(f"/{page}")
        took = statistics.median(_answers(lab, _slider(lab, "Noise"), MOVES))
        lab.player().get_by_label("Restart").click()
        lab.page.evaluate(COUNT_FRAMES, 2)
        playing = lab.page.evaluate("window.counted")
        rates = f"{playing:.0f} fps | {_dragging_rate(lab):.0f} fps"
        yield f"| `/{page}` | {took:.0f} ms | {took / empty:.1f}x | {rates} |"
        lab.close()


def _uploaded_data(browser: Browser, address: str, rows: int) -> Iterator[str]:
    yield f"\n| Page, {rows:,} x 20 | First sign of life | First picture | Slider to new scene |"
    yield "|---|--:|--:|--:|"
    data = messy_csv(rows)
    for page in (*ANIMATED, "compare"):
        lab = Lab(browser, address)
        lab.open(f"/{page}?data=upload")
        file = {"name": "table.csv", "mimeType": "text/csv", "buffer": data}
        with lab.page.expect_request(lambda request: "upload_file" in request.url):
            lab.page.locator("input[type=file]").first.set_input_files(file)  # type: ignore[arg-type]
        start = time.perf_counter()
        _wait_for(lab, "[data-scene], [data-testid=stProgress], [data-testid=stSpinner]")
        sign = time.perf_counter() - start
        _wait_for(lab, "[data-scene]")
        picture = time.perf_counter() - start
        lab.settle()
        answers = _answers(lab, _slider(lab, "Test rows"), 3) if rows <= 10_000 else []
        took = f"{statistics.median(answers) / 1000:.2f} s" if answers else ""
        yield f"| `/{page}` | {sign:.2f} s | {picture:.2f} s | {took} |"
        lab.close()


def _wait_for(lab: Lab, selector: str) -> None:
    """Looks in every frame; `wait_for_selector` would back off to twice a second."""
    lab.page.wait_for_function("(each) => !!document.querySelector(each)", arg=selector)


def _slider(lab: Lab, label: str) -> Locator:
    return lab.page.get_by_role("group", name=label, exact=True)


def _answers(lab: Lab, slider: Locator, moves: int) -> list[float]:
    """Each move goes to a value not seen before, and the first is not counted."""
    slider.scroll_into_view_if_needed()
    times = []
    for move in range(moves + 1):
        box = slider.bounding_box()
        assert box
        lab.page.evaluate(TIME_NEXT_SCENE)
        share = 0.1 + 0.85 * ((0.618 * move + 0.7) % 1)
        lab.page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        lab.page.mouse.down()
        lab.page.wait_for_timeout(80)
        lab.page.mouse.up()
        times.append(lab.page.evaluate("window.answered"))
        lab.settle()
    return [each for each in times[1:] if each is not None]


def _dragging_rate(lab: Lab) -> float:
    lab.drag_axis(0.05, release=False)
    box = lab.player().locator("input[type=range]").bounding_box()
    assert box
    lab.page.evaluate(COUNT_FRAMES, 1.5)
    for share in (0.95, 0.05):
        lab.page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=50)
    lab.page.mouse.up()
    return lab.page.evaluate("window.counted")
