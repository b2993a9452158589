"""The app as a class meets it: on a projector, on a slide, on a phone, by keyboard."""

import html
import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from boundarylab.topics import FIRST_PAGE, PAGES

PATHS = ["/" if page == FIRST_PAGE else f"/{page}" for page in PAGES]
SPILLS = """() => [...document.querySelectorAll('[data-testid="stMain"], .lab-panel')]
    .filter((box) => box.scrollWidth > box.clientWidth + 1 ||
        (box.matches('.lab-panel') && box.scrollHeight > box.clientHeight + 1))
    .map((box) => box.innerText.slice(0, 60))"""


def bottom(locator):
    box = locator.bounding_box()
    return box["y"] + box["height"]


def test_the_projector_switch_enlarges_type_and_hides_the_sidebar(lab):
    def type_size():
        return lab.player().evaluate("(player) => parseFloat(getComputedStyle(player).fontSize)")

    lab.open()
    usual = type_size()
    lab.page.get_by_text("Projector").click()
    lab.settle()
    expect(lab.page.get_by_test_id("stSidebar")).to_be_hidden()
    assert type_size() > 1.2 * usual
    assert bottom(lab.player().locator(".lab-bar")) <= 768


def test_on_a_phone_controls_and_their_picture_share_the_screen(visitor):
    lab = visitor(size=(390, 844))
    for path in [*PATHS, "/?lesson=rate"]:
        lab.open(path)
        assert lab.page.evaluate(SPILLS) == [], path
        for chart in lab.page.locator(".lab-body[role=img]").all():
            assert len(chart.get_attribute("aria-label")) > 10, path
        controls = lab.page.locator(".st-key-controls-main, .st-key-controls-lesson")
        if controls.count() and lab.player().count():
            panel = lab.player().locator(".lab-panel").last
            panel.evaluate("(panel) => panel.scrollIntoView({ block: 'end' })")
            expect(controls).to_be_in_viewport(ratio=0.99)
            assert bottom(controls) <= panel.bounding_box()["y"], path
    assert lab.player().locator("input[type=range]").bounding_box()["width"] > 360


def test_a_panel_fills_the_stage_while_playing_and_the_link_keeps_it(visitor):
    lab = visitor(moving=True)
    lab.open("/?step=0")
    shown = lab.player().locator(".lab-panel:visible")
    lab.player().get_by_label("Speed").select_option("0.25")
    lab.player().get_by_role("button", name="Play", exact=True).click()
    lab.page.keyboard.press("2")
    lab.page.wait_for_url("**panel=step.2*")
    assert lab.player().get_attribute("data-playing") == "true"
    lab.open(lab.page.url)
    expect(shown).to_contain_text(["Loss"])
    assert shown.bounding_box()["width"] == lab.player().bounding_box()["width"]
    shown.get_by_role("button", name="Show all panels").click()
    expect(shown).to_have_count(5)
    lab.page.wait_for_url(lambda address: "panel=" not in address)


def test_share_follows_the_address_and_its_frame_fits_a_slide(visitor):
    lab = visitor()
    lab.page.add_init_script("delete Navigator.prototype.clipboard")  # as on plain http
    lab.open()
    lab.nudge("Polynomial degree")
    lab.page.wait_for_url("**degree=2*")
    with lab.page.expect_response("**/lab-qr?*") as code:
        lab.page.get_by_role("button", name="Share").click()
    assert parse_qs(urlsplit(code.value.url).query) == {"link": [lab.page.url]}
    assert code.value.text().count("<svg") == 1
    expect(lab.page.get_by_label("Link to this")).to_have_value(lab.page.url)
    lab.page.get_by_role("button", name="Copy").first.click()
    expect(lab.page.get_by_role("button", name="Copied")).to_be_visible()
    snippet = lab.page.get_by_label("Frame for a slide").input_value()

    slide = visitor(size=(960, 540))
    slide.page.goto(html.unescape(re.search('src="(.*?)"', snippet)[1]))
    slide.nudge("Polynomial degree")
    slide.page.wait_for_url("**degree=3*embed=true")
    slide.choose("Solver", "Stochastic descent")  # a rerun
    assert slide.page.url.endswith("&embed=true")
    expect(slide.page.locator(".lab-title, [role=tab]")).to_have_count(0)
    assert 500 < bottom(slide.player()) <= 540


def test_tabbing_reaches_the_controls_and_the_play_bar(lab):
    lab.open()
    reached = set()
    for _ in range(70):
        lab.page.keyboard.press("Tab")
        reached.add(lab.page.evaluate("document.activeElement.ariaLabel"))
    assert {"Dataset", "Solver", "Learning rate", "Play", "Training step", "Speed"} <= reached


def test_a_painted_curve_gives_its_numbers_to_the_pointer(lab):
    lab.open("/?steps=20&start=zeros&step=0")
    panel = lab.page.locator(".lab-panel", has=lab.page.get_by_text("Loss", exact=True))
    x, y = panel.locator(".lab-plot").evaluate(
        """({ _fullLayout: { xaxis: x, yaxis: y } }) =>
            [x._offset + x.d2p(0), y._offset + y.d2p(Math.LN2)]"""
    )
    panel.locator(".lab-body").hover(position={"x": x + 2, "y": y})
    expect(panel.locator(".lab-tip")).to_contain_text("0.6931")  # zero weights give ln 2
    lab.page.mouse.move(0, 0)
    expect(panel.locator(".lab-tip")).to_be_hidden()


def test_on_a_phone_the_next_lesson_opens_at_its_top(visitor):
    lab = visitor(size=(390, 844))
    lab.open("/?lesson=sigmoid")
    lab.page.get_by_role("link", name="Next").click()
    expect(lab.page.get_by_text("Lesson 2 of")).to_be_in_viewport()
