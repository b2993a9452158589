"""How the player reaches a browser: from our server, or inside an offline page."""

import re
from gettext import NullTranslations

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.driving import APP, STREAMLIT, Lab, serve
from boundarylab.figures import axes, offline
from boundarylab.figures.marks import Points
from boundarylab.figures.messages import pad_messages, player_messages
from boundarylab.figures.scene import Axis, Chart, Scene
from boundarylab.figures.web_files import WEB, web_file
from boundarylab.locale import translating
from boundarylab.server.assets import folder_address

MARKUP = "</script></title><img src=x onerror=alert(1)>"
FIGURE = axes.figure(axes.axis("x", (0, 5)), axes.axis("y", (0, 5)))
SCENE = Scene(
    [Chart("1", FIGURE, [Points(np.arange(5.0)[:, None], 1)], "2")],
    Axis("3", np.arange(5.0), list("01234"), home=3, seconds=1),
    caption=MARKUP,
)


@pytest.fixture
def open_offline(browser, tmp_path):
    lab = Lab(browser, (tmp_path / "page.html").as_uri(), moving=True)
    lab.page.context.set_offline(True)

    def opened(html):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        lab.page.goto(lab.address)
        lab.wait_for_new_scene(None)
        return lab

    yield opened
    assert lab.faults() == []
    lab.close()


def test_an_offline_page_holds_scenes_and_html_in_order(open_offline):
    lab = open_offline(offline.page(MARKUP, [(SCENE, 1), "<h2>Zweite ≥</h2>", (SCENE, None)]))
    expect(lab.player(1)).to_have_attribute("data-frame", "3", timeout=30_000)
    expect(lab.player(1)).to_have_attribute("data-playing", "false")
    assert (lab.frame(0), lab.frame(1)) == (1, 3)
    assert lab.page.title() == MARKUP
    assert lab.page.locator(".lab-caption, h2").all_inner_texts() == [MARKUP, "Zweite ≥", MARKUP]
    assert lab.page.locator("img").count() == 0
    lab.player().get_by_text("Save").click()
    expect(lab.player().get_by_text("Animation (HTML)")).to_be_hidden()
    with lab.page.expect_download() as download:
        lab.player().get_by_text("Picture (PNG)").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_an_offline_page_plays_in_a_sandboxed_frame(open_offline):
    lab = open_offline(offline.page("", [(SCENE, 0)]))
    lab.page.evaluate(
        """(srcdoc) => document.body.append(Object.assign(document.createElement("iframe"),
            { sandbox: "allow-scripts", srcdoc, width: 900, height: 600 }))""",
        offline.page("", [(SCENE, 2)]),
    )
    player = lab.page.frame_locator("iframe").locator(".lab-player[data-scene]")
    expect(player).to_have_attribute("data-frame", "2", timeout=30_000)


def test_every_word_of_the_player_comes_from_the_catalogue(open_offline):
    class Chinese(NullTranslations):
        def gettext(self, message):
            return "zh" if message == "en" else "字"

    with translating(Chinese()):
        lab = open_offline(offline.page("", [(SCENE, 1)]))
    bar = lab.player().locator(".lab-bar")
    labels = bar.locator("[title], [aria-label]").evaluate_all(
        "(all) => all.map((each) => each.title + (each.ariaLabel ?? ''))"
    )
    assert labels == [*["字字"] * 4, "3", "字", "字字", "字字"]
    assert not re.search("[A-Za-z]", bar.text_content())
    assert lab.page.locator("html").get_attribute("lang") == "zh"


@pytest.mark.parametrize(
    ("folder", "messages"), [("player", player_messages), ("pad", pad_messages)]
)
def test_every_message_that_a_module_asks_for_exists(folder, messages):
    source = "".join(web_file(f"{folder}/{path.name}") for path in (WEB / folder).iterdir())
    asked = set(re.findall(r"messages\.(\w+)", source))
    assert asked and asked <= set(messages())


def test_only_the_modules_are_served_and_only_this_version_is_cached(lab):
    def get(path):
        return lab.page.request.get(f"{lab.address}/{path}")

    current = get(f"{folder_address()}/0/geometry/grids.js")
    assert current.text() == web_file("geometry/grids.js")
    assert "immutable" in current.headers["cache-control"]
    assert get("lab-web/old/0/dom.js").headers["cache-control"] == "no-store"
    for name in ("app.css", "plotly.d.ts", "..%2Fpaths.py", "geometry"):
        assert get(f"{folder_address()}/0/{name}").status in (400, 404)


@pytest.mark.parametrize("name", ["plotly.js", "geometry/borders.js"])
def test_a_failed_request_for_a_module_is_made_again(lab, name):
    lab.page.route(f"**/{name}", lambda route: route.abort(), times=1)
    lab.open()
    assert len({url for url in lab.requests if url.endswith(name)}) == 2
    assert lab.frame() > 0


def test_a_failed_save_says_so(lab):
    lab.open()
    lab.page.route("**/offline.html", lambda route: route.abort())
    lab.player().get_by_text("Save", exact=True).click()
    lab.player().get_by_text("Animation (HTML)").click()
    expect(lab.player().get_by_role("alert")).to_contain_text("could not be made")


def test_the_player_loads_under_a_path_prefix(browser):
    with serve((*STREAMLIT, str(APP), "--server.baseUrlPath=class/lab")) as server:
        lab = Lab(browser, f"{server.address}/class/lab")
        lab.open("/tree")
        assert lab.frame() > 0
        assert lab.faults() == []
        lab.close()


def test_plotly_starts_only_the_kinds_of_trace_that_are_drawn(lab):
    lab.open()
    assert sorted(lab.page.evaluate("Object.keys(Plotly.PlotSchema.get().traces)")) == [
        "bar",
        "scatter",
    ]
