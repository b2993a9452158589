"""Sliders redraw their picture while they are held."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.driving import APP, STREAMLIT, Lab, serve

X_RANGE = "(plot) => plot._fullLayout.xaxis.range"


def grab(lab, label):
    """Presses the slider's thumb, and gives a function that drags it to a share of its length."""
    slider = lab.slider(label)
    box, at = slider.bounding_box(), slider.evaluate("(each) => each.value / each.max")

    def drag(share):
        lab.page.mouse.move(
            box["x"] + 8 + share * (box["width"] - 16), box["y"] + box["height"] / 2
        )

    drag(at)
    lab.page.mouse.down()
    return drag


def test_a_held_slider_shows_resting_scenes_and_everything_agrees_after_release(visitor):
    lab = visitor(moving=True)
    lab.open("/?view=takeaway&steps=200")
    drag = grab(lab, "Steps")
    for share, steps in ((0.25, 10), (0.42, 50)):
        with lab.new_scene():
            drag(share)
        expect(lab.player().locator(".lab-where")).to_have_text(f"step {steps} of {steps}")
        assert lab.player().get_attribute("data-playing") == "false"
    lab.page.mouse.up()
    lab.settle()
    assert "steps=50&" in lab.page.url and "at step 50" in lab.text()
    with lab.page.expect_download() as started:
        lab.page.get_by_role("button", name="Script (Python)").click()
    shown = lab.player().locator(".lab-score b").first.inner_text()
    assert f"the page has {shown}" in started.value.path().read_text()


def test_tables_follow_without_a_rerun_and_survive_the_next_one(lab):
    lab.open("/?steps=200")
    first = latest_rerun(lab)
    lab.nudge("Steps", "Home")
    expect(lab.page.get_by_text("at step 1", exact=False).last).to_be_visible()
    lab.settle()
    assert latest_rerun(lab) == first
    lab.tab("Derivation")
    lab.tab("Results")
    assert "at step 200" not in lab.text() and lab.slider("Steps").input_value() == "0"


def test_the_axes_stay_still_while_a_sidebar_slider_is_held(lab):
    lab.open("/tree?noise=1")
    plots = lab.player().locator(".lab-plot").all()  # the map, and the accuracy by leaves
    before, drag = [plot.evaluate(X_RANGE) for plot in plots], grab(lab, "Noise")
    with lab.new_scene():
        drag(0.3)
    assert len(plots) == 2 and [plot.evaluate(X_RANGE) for plot in plots] == before
    lab.page.mouse.up()
    lab.settle()
    assert all(plot.evaluate(X_RANGE)[1] < was[1] for plot, was in zip(plots, before, strict=True))


def latest_rerun(lab):
    return lab.page.locator("[data-lab-text]").first.get_attribute("data-serial")


def test_the_list_of_nodes_follows_a_slider_without_a_rerun(lab):
    lab.open("/tree?depth=2")
    nodes, first = lab.page.get_by_role("combobox", name="Node", exact=True), latest_rerun(lab)
    expect(nodes.locator("option")).to_have_count(7)
    lab.nudge("Maximum depth", "ArrowLeft")
    expect(nodes.locator("option")).to_have_count(3)
    lab.settle()
    assert latest_rerun(lab) == first
    nodes.select_option("3")
    lab.settle()
    assert "node=3" in lab.page.url and "Node 3, where" in lab.text()


def test_a_column_chosen_from_the_list_splits_the_node_and_a_button_folds_it(lab):
    lab.open("/tree?data=weather&algorithm=id3")
    with lab.new_scene():
        lab.page.get_by_label("This node asks about").select_option(label="humidity (0.152)")
    lab.settle()
    assert "own=" in lab.page.url
    with lab.new_scene():
        lab.page.get_by_role("button", name="Fold or open").click()
    lab.page.wait_for_url("**toggle=1*")


def test_the_row_box_follows_the_closest_vote_and_refuses_a_row_that_is_not_there(lab):
    lab.open("/forest")
    box, caption = lab.page.get_by_role("spinbutton", name="Row"), lab.player(1).locator("p")
    before = box.input_value()
    lab.nudge("Noise", "End")
    expect(box).not_to_have_value(before)
    lab.settle()
    box.scroll_into_view_if_needed()
    expect(caption).to_contain_text(f"Row {box.input_value()} is")
    for typed in ("7", "7000"):
        box.fill(typed)
        box.press("Enter")
        lab.settle()
        expect(caption).to_contain_text("Row 7 is")
    expect(lab.page.get_by_text("Type a whole number from 1 to")).to_be_visible()


def test_any_number_in_range_can_be_typed(lab):
    lab.open("/threshold")
    box = lab.page.get_by_label("Type a value for: Cost of a miss")
    for typed, value in (("350", "350"), ("7,5", "7.5"), ("2,500", "2500")):
        box.fill(typed)
        box.press("Enter")
        lab.page.wait_for_url(f"**miss={value}&*")
    box.fill("0.2")
    box.press("Enter")
    expect(lab.page.get_by_text("Type a number from 1 to 10000.")).to_be_visible()
    assert "miss=2500&" in lab.page.url


def test_a_finger_moves_a_lessons_slider(browser, server):
    lab = Lab(browser, server.address)
    lab.open("/?lesson=rate")
    box, touch = (
        lab.slider("Learning rate").bounding_box(),
        lab.page.context.new_cdp_session(lab.page),
    )
    touch.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    with lab.new_scene():
        for kind, share in (("touchStart", 0.23), ("touchMove", 0.5), ("touchMove", 0.7)):
            point = {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    lab.close()


@pytest.mark.parametrize(
    ("lesson", "title", "name"),
    [
        ("threshold", "Cost", "threshold"),
        ("lasso", "L1", "lambda"),
        ("pruning", "Accuracy", "alpha"),
    ],
)
def test_dragging_the_line_on_a_chart_moves_the_playhead(lab, lesson, title, name):
    lab.open(f"/?lesson={lesson}")
    chart = lab.page.locator(".lab-panel", has_text=title).locator(".lab-scrubbable").first
    box, frames = chart.bounding_box(), []
    before = chart.locator(".lab-plot").evaluate(X_RANGE), lab.page.url
    lab.page.mouse.move(box["x"] + 0.4 * box["width"], box["y"] + box["height"] / 2)
    lab.page.mouse.down()
    for share in (0.45, 0.8):
        lab.page.mouse.move(
            box["x"] + share * box["width"], box["y"] + 0.3 * box["height"], steps=3
        )
        frames.append(lab.frame())
    lab.page.mouse.up()
    lab.settle()
    assert frames[0] < frames[1] and chart.locator(".lab-plot").evaluate(X_RANGE) == before[0]
    assert f"{name}=" in lab.page.url and lab.page.url != before[1]


def test_sliders_are_live_under_a_base_path(browser):
    with serve((*STREAMLIT, str(APP), "--server.baseUrlPath=course/lab")) as server:
        lab = Lab(browser, server.address)
        lab.open("/course/lab/tree")
        with lab.new_scene():
            grab(lab, "Maximum depth")(0.1)
        assert lab.faults() == []
        lab.close()


def test_a_threshold_can_be_typed_on_the_play_bar(lab):
    lab.open("/threshold")
    lab.player().locator(".lab-where").click()
    lab.page.keyboard.type("0,25")
    lab.page.keyboard.press("Enter")
    expect(lab.player().locator(".lab-where")).to_contain_text("0.25")
    expect(lab.page).to_have_url(re.compile(r"threshold=0\.25"))
