"""The app as a class meets it: lessons in order, on a projector, on a phone, by keyboard."""

import pytest
from playwright.sync_api import expect

from boundarylab.lessons import LESSONS
from boundarylab.topics import FIRST_PAGE, PAGES

PATHS = ["/" if page == FIRST_PAGE else f"/{page}" for page in PAGES]
SPILLS = """() => [...document.querySelectorAll('[data-testid="stMain"], .lab-panel')]
    .filter((box) => box.scrollWidth > box.clientWidth + 1 ||
        (box.matches('.lab-panel') && box.scrollHeight > box.clientHeight + 1))
    .map((box) => box.innerText.slice(0, 60))"""


def bottom(locator):
    box = locator.bounding_box()
    return box["y"] + box["height"]


@pytest.mark.parametrize("dark", [False, True])
def test_all_lessons_play_through_in_order_with_nothing_clipped(visitor, dark):
    lab = visitor(dark=dark)
    lab.open("/lessons")
    lessons = list(LESSONS.values())
    assert len(lessons) >= 14
    lab.page.get_by_role("link", name=lessons[0].title).click()
    card = lab.page.locator(".st-key-lesson")
    for lesson in lessons:
        lab.page.wait_for_url(f"**lesson={lesson.name}&*")
        lab.settle()
        expect(card).to_contain_text(lesson.title)
        expect(card.get_by_text(lesson.explanation)).to_be_hidden()
        # One is the projector switch, and a control may appear only once another is moved.
        controls = card.get_by_label("Help for").count() + card.get_by_role("slider").count() - 1
        assert bool(lesson.controls) <= controls <= len(lesson.controls), lesson.name
        card.get_by_text("Explanation", exact=True).click()
        expect(card.get_by_text(lesson.explanation)).to_be_visible()
        lab.page.wait_for_timeout(600)
        assert max(bottom(card), bottom(lab.player())) <= 768, lesson.name
        assert lab.page.evaluate(SPILLS) == [], lesson.name
        assert "The link says" not in lab.text()
        assert lab.faults() == []
        if lesson is not lessons[-1]:
            card.get_by_role("link", name="Next").click()
    expect(card.locator("a", has_text="Next")).to_have_attribute("disabled", "")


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


def test_every_page_fits_a_phone_and_describes_its_charts(visitor):
    lab = visitor(size=(390, 844))
    for path in PATHS:
        lab.open(path)
        assert lab.page.evaluate(SPILLS) == [], path
        for chart in lab.page.locator(".lab-body[role=img]").all():
            assert len(chart.get_attribute("aria-label")) > 10, path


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
