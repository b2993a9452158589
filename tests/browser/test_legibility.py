"""One pass over every page, tab and lesson: text sizes, the first screen, and axe-core."""

import pytest

from boundarylab.lessons import LESSONS
from boundarylab.paths import HOME
from boundarylab.topics import PAGES

AXE = HOME / "node_modules" / "axe-core" / "axe.min.js"
WATCH_CANVAS = """{
    const pen = CanvasRenderingContext2D.prototype, { fillText } = pen;
    window.painted = new Map();
    pen.fillText = function (text, ...place) {
        const { a, b } = this.getTransform();
        const size = parseFloat(this.font.match(/[\\d.]+px/)) * Math.hypot(a, b);
        painted.set(text, Math.min(size / devicePixelRatio, painted.get(text) ?? Infinity));
        fillText.call(this, text, ...place);
    };
}"""
SMALL_TEXT = """(least) => {
    const sizes = [...painted], walker = document.createTreeWalker(document.body, 4);
    painted.clear();
    while (walker.nextNode()) {
        const { data, parentElement: parent } = walker.currentNode;
        const isShown = parent.checkVisibility() && !parent.closest(".katex-mathml");
        if (isShown && /[^\\s\\u200b]/.test(data))
            sizes.push([data, parseFloat(getComputedStyle(parent).fontSize)]);
    }
    return sizes.filter(([, size]) => size > 0 && size < least - 0.01).slice(0, 3);
}"""
SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => [id, nodes[0].html.slice(0, 200), nodes[0].failureSummary])"""
SPILLS = """() => [...document.querySelectorAll('[data-testid="stMain"], .lab-panel')]
    .filter((box) => box.scrollWidth > box.clientWidth + 1 ||
        (box.matches('.lab-panel') && box.scrollHeight > box.clientHeight + 1))
    .map((box) => box.innerText.slice(0, 60))"""


def edges(locator):
    box = locator.bounding_box()
    return box["y"], box["y"] + box["height"]


@pytest.mark.parametrize(("present", "least", "dark"), [(0, 12, False), (1, 16, True)])
def test_every_page_tab_and_lesson_is_legible(visitor, present, least, dark):
    lab, faults = visitor(dark=dark), []
    page = lab.page
    page.add_init_script(WATCH_CANVAS)

    def check(place, *more, axe=not dark):
        found = [*page.evaluate(SMALL_TEXT, least), *page.evaluate(SPILLS), *filter(None, more)]
        found += page.evaluate(SERIOUS) if axe else []
        faults.extend(f"{place}: {each}" for each in found)

    lab.open(f"/?present={present}")
    page.evaluate(AXE.read_text(encoding="utf-8"))
    tabs = page.get_by_role("tab")
    for each in PAGES.values():
        page.get_by_role("link", name=each.menu, exact=True).click()
        page.get_by_role("heading", name=each.title, exact=True, level=1).wait_for()
        lab.settle()
        hidden = tabs.count() and edges(tabs.first)[1] > 768
        check(each.name, hidden and "the tabs are off the first screen", axe=True)
        for tab in tabs.all()[1:]:
            tab.click()
            lab.settle()
            check(f"{each.name}, {tab.inner_text()}", edges(tab)[0] > 768 / 2 and "is not shown")

    lessons = list(LESSONS.values())
    page.get_by_role("link", name="Lessons", exact=True).click()
    page.get_by_role("link", name=lessons[0].title).click()
    card = page.locator(".st-key-lesson")
    for lesson in lessons:
        page.wait_for_url(f"**lesson={lesson.name}&*")
        lab.settle()
        assert not card.get_by_text(lesson.explanation).is_visible()
        card.get_by_text("Explanation", exact=True).click()
        card.get_by_text(lesson.explanation).wait_for()
        # One is the projector switch, and a control may appear only once another is moved.
        controls = card.get_by_label("Help for").count() + card.locator(".lab-slider").count() - 1
        assert bool(lesson.controls) <= controls <= len(lesson.controls), lesson.name
        # In large type, an open explanation may push the card's links off the first screen.
        shown = page.locator(".lab-player, .lab-table").first  # a worksheet has no picture
        cut_off = edges(shown)[1] > 768 or (not present and edges(card)[1] > 768)
        check(lesson.name, cut_off and "is cut off", "The link says" in lab.text() and "bad link")
        if dark and lesson is lessons[0]:
            check(lesson.name, axe=True)
        if lesson is not lessons[-1]:
            card.get_by_text("Next", exact=True).click()

    page.get_by_role("link", name="Lessons", exact=True).click()
    page.locator(".lab-done").nth(len(lessons) - 1).wait_for()
    assert not faults, "\n".join(faults)
