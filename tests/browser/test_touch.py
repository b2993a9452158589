"""A finger on a phone: taps, a slider and the zoom buttons."""

import pytest

import boundarylab
from tests.browser.test_tree_page import in_link, open_tree, painted, place_of

# Where the first row of the first panel is, once its hover trace has been plotted.
FIRST_ROW = """(plot) => {
    const { xaxis, yaxis } = plot._fullLayout, { x, y } = plot.data.at(-1);
    const { left, top } = plot.getBoundingClientRect();
    return [left + xaxis._offset + xaxis.l2p(x[0]), top + yaxis._offset + yaxis.l2p(y[0])];
}"""


@pytest.fixture
def phone(visitor):
    return visitor(size=(390, 844), touch=True)


def show_diagram(lab):
    lab.page.locator(".lab-tree").first.evaluate("(tree) => tree.scrollIntoView({block: 'center'})")


def test_a_tap_reads_a_point(phone):
    phone.open("/tree?rows=20&depth=1")
    plot = phone.page.locator(".lab-plot").first
    plot.dispatch_event("pointerenter")
    place = plot.evaluate(FIRST_ROW)
    phone.open("/tree?rows=20&depth=1")  # so that the tap is the first that the map hears of
    phone.page.touchscreen.tap(*place)
    phone.page.locator(".hovertext", has_text="row 1").wait_for(timeout=5000)


def test_a_tap_reads_and_selects_a_node(phone):
    open_tree(phone, "/tree?data=weather&algorithm=id3")
    show_diagram(phone)
    with phone.new_scene():
        phone.page.touchscreen.tap(*place_of(phone, "wind?"))
    phone.settle()
    assert "5 rows, entropy 0.971" in phone.page.locator(".lab-reading").first.inner_text()
    assert in_link(phone, "node") == "3"


def test_a_finger_moves_a_slider(phone):
    phone.open("/tree")
    box = phone.slider("Maximum depth").bounding_box()
    session, y = phone.page.context.new_cdp_session(phone.page), box["y"] + box["height"] / 2
    with phone.new_scene():
        for kind, share in ("Start", 0.95), ("Move", 0.7), ("Move", 0.3), ("Move", 0), ("End", 0):
            points = [{"x": box["x"] + share * box["width"], "y": y}] * (kind != "End")
            session.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )
    phone.page.wait_for_url("**depth=1&*")


def test_the_zoom_buttons_answer_a_tap(phone):
    open_tree(phone, "/tree")
    show_diagram(phone)
    before = painted(phone)
    phone.page.get_by_role("button", name="Zoom in").tap()
    assert len(painted(phone)) > len(before)
    phone.page.get_by_role("button", name="Zoom out").tap()
    assert [text for text, *_place in painted(phone)] == [text for text, *_place in before]


def test_a_lesson_without_controls_has_its_picture_before_its_explanation(phone):
    phone.open("/tree?lesson=pruning")
    explanation = phone.page.get_by_text("Explanation", exact=True)
    assert phone.player().bounding_box()["y"] < explanation.bounding_box()["y"]


def test_only_a_page_that_answers_clicks_invites_them(phone, tmp_path):
    hint, link = phone.page.get_by_text("A click selects a node."), "/tree?data=weather"
    open_tree(phone, link)
    assert hint.is_visible() and "−" in [text for text, *_place in painted(phone)]
    boundarylab.view(link).save(tmp_path / "tree.html")
    phone.page.goto((tmp_path / "tree.html").as_uri())
    phone.page.wait_for_selector(".lab-player[data-scene]")
    assert not hint.is_visible() and "−" not in [text for text, *_place in painted(phone)]
