"""Times the pages in Chromium."""

import statistics
import time
from collections.abc import Iterator

from playwright.sync_api import Browser, Locator

from .driving import Lab, Server, open_browser, serve
from .uploads import messy_csv

# Each page, and a slider of its own.
SLIDERS = {
    "": "Learning rate",
    "threshold": "Cost of a miss",
    "normalization": "Steps",
    "regularization": "Polynomial degree",
    "tree": "Maximum depth",
    "forest": "Maximum depth",
    "overfitting": "Folds",
}
ANIMATED = tuple(SLIDERS)
VISITS = 3  # to each page; one alone is at the mercy of the machine's other work

# Holds a slider and moves it to each notch in turn. Gives the milliseconds from each input until
# a frame with a new scene has been painted.
TIME_SCENES = """async (slider, notches) => {
  const scene = () => document.querySelector("[data-scene]").dataset.scene;
  const frame = () => new Promise(requestAnimationFrame);
  const times = [];
  slider.dispatchEvent(new PointerEvent("pointerdown"));
  for (const notch of notches.filter((each) => each <= slider.max && each != slider.value)) {
    const [start, old] = [performance.now(), scene()];
    slider.value = notch;
    slider.dispatchEvent(new Event("input"));
    while (scene() === old && performance.now() - start < 5000) await frame();
    await new Promise((painted) => setTimeout(painted));
    if (scene() !== old) times.push(performance.now() - start);
    await new Promise((rested) => setTimeout(rested, 80));
  }
  slider.dispatchEvent(new PointerEvent("pointerup", { bubbles: true }));
  return times;
}"""
# A value not seen before, for the Noise slider.
NEW_NOISE = """(slider, move) => {
  const change = { name: "noise", text: `${0.3 + move / 997}` };
  document.dispatchEvent(new CustomEvent("lab-change", { detail: { change, held: true } }));
}"""
COUNT_SCENES = """async (slider) => {
  let scenes = 0;
  const watcher = new MutationObserver((changes) => {
    scenes += changes.some((each) => each.oldValue !== each.target.dataset.scene);
  });
  const options = { attributeFilter: ["data-scene"], attributeOldValue: true };
  watcher.observe(document.querySelector("[data-scene]"), options);
  slider.dispatchEvent(new PointerEvent("pointerdown"));
  const start = performance.now();
  for (let move = 1; performance.now() - start < 2000; move++) {
    (MOVE)(slider, move);
    await new Promise(requestAnimationFrame);
  }
  const rate = (1000 * scenes) / (performance.now() - start);
  slider.dispatchEvent(new PointerEvent("pointerup", { bubbles: true }));
  return rate;
}"""
COUNT_FRAMES = """async (seconds) => {
  const start = await new Promise(requestAnimationFrame);
  for (let frames = 1; ; frames++) {
    const now = await new Promise(requestAnimationFrame);
    if (now - start >= 1000 * seconds) return (1000 * frames) / (now - start);
  }
}"""


def report(quick: bool) -> Iterator[str]:
    with open_browser() as browser, serve() as server:
        yield from _default_data(browser, server.address, 1 if quick else VISITS)


def report_uploads(quick: bool) -> Iterator[str]:
    tables = {"10,000 x 20": messy_csv(10_000), "100 classes": messy_csv(10_000, classes=100)}
    if not quick:
        tables["100,000 x 20"] = messy_csv(100_000)
    yield f"| First picture | {' | '.join(tables)} |"
    yield "|---|" + "--:|" * len(tables)
    with open_browser() as browser, serve() as server:
        for page in (*ANIMATED, "compare"):
            cells = (
                _first_picture(browser, server, page, data, name != "100 classes")
                for name, data in tables.items()
            )
            yield f"| `/{page}` | {' | '.join(cells)} |"


def _default_data(browser: Browser, address: str, visits: int) -> Iterator[str]:
    figures: dict[str, list[tuple[float, ...]]] = {page: [] for page in SLIDERS}
    for seed, page in enumerate(ANIMATED * visits, start=1):
        figures[page].append(_visit(Lab(browser, address, moving=True), page, seed))
    yield "| Page | Its own slider | Noise | Scenes a second, Noise held | Playing |"
    yield "|---|--:|--:|--:|--:|"
    for page, found in figures.items():
        own, noise, scenes, frames = map(statistics.median, zip(*found, strict=True))
        yield f"| `/{page}` | {own:.0f} ms | {noise:.0f} ms | {scenes:.0f} | {frames:.0f} fps |"


def _visit(lab: Lab, page: str, seed: int) -> tuple[float, ...]:
    lab.open(f"/{page}?seed={seed}")
    lab.player().get_by_label("Restart").click()
    frames = lab.page.evaluate(COUNT_FRAMES, 2)
    noise = _median_time(lab, "Noise", range(1, 14))
    scenes = scenes_a_second(lab.slider("Noise"), NEW_NOISE)
    lab.settle()
    own = _median_time(lab, SLIDERS[page], range(9))  # last, as it changes the size of the model
    lab.close()
    return own, noise, scenes, frames


def scenes_a_second(slider: Locator, move: str) -> float:
    """While the slider is held, and the script `move` moves it in every frame."""
    return float(slider.evaluate(COUNT_SCENES.replace("MOVE", move)))


def _median_time(lab: Lab, label: str, notches: range) -> float:
    times: list[float] = lab.slider(label).evaluate(TIME_SCENES, list(notches))
    lab.settle()
    return statistics.median(times)


def _first_picture(
    browser: Browser, server: Server, page: str, data: bytes, to_the_end: bool
) -> str:
    """From the start of the upload. Some pages show results in stages, and then the last."""
    server.wait_until_idle()  # the visitor before may have left work behind
    lab = Lab(browser, server.address)
    lab.open(f"/{page}?data=upload")
    lab.page.wait_for_timeout(1500)  # choosing a file
    lab.page.set_default_timeout(300_000)
    file = {"name": "table.csv", "mimeType": "text/csv", "buffer": data}
    with lab.page.expect_request(lambda request: "upload_file" in request.url):
        lab.page.locator("input[type=file]").first.set_input_files(file)  # type: ignore[arg-type]
    start, times = time.perf_counter(), []
    # This looks in every frame; `wait_for_selector` would back off to twice a second.
    lab.page.wait_for_function("() => !!document.querySelector('[data-scene]')")
    times.append(time.perf_counter() - start)
    if page in ("compare", "overfitting") and to_the_end:
        lab.page.wait_for_function("() => !document.body.textContent.includes('Being fitted')")
        times.append(time.perf_counter() - start)
    lab.close()
    return ", ".join(f"{each:.1f} s" for each in times)
