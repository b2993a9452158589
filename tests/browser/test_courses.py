"""A lecturer makes a course in the browser, serves it and publishes it."""

import re
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from benchmarks.driving import APP, Lab, serve
from benchmarks.uploads import messy_csv

MARKUP = "<img src=x onerror=alert(1)> **$a$** [b](http://example.test)"


def press(lab, name):
    lab.page.get_by_role("button", name=name).last.click()
    lab.settle()


def write_lesson(lab, title, controls, panels=()):
    press(lab, "Save as a lesson")
    dialog = lab.page.get_by_role("dialog")
    dialog.get_by_label("Title").fill(title)
    for label in ("Question", "Thing to try", "Explanation"):
        dialog.get_by_label(label).fill(f"{label} {MARKUP}")
    for label, options in (("Controls that students get", controls), ("Panels", panels)):
        for option in options:
            dialog.get_by_role("combobox", name=label).click()
            lab.page.get_by_role("option", name=option).first.click()
            dialog.get_by_label("Title").click()
            lab.settle()


def downloaded(lab, label, path):
    with lab.page.expect_download() as download:
        lab.page.get_by_role("button", name=label).click()
    download.value.save_as(path)
    return path


@pytest.fixture(scope="module")
def made(browser, server, tmp_path_factory):
    """The folder with the course's zip and its published copy."""
    folder, lab = tmp_path_factory.mktemp("course"), Lab(browser, server.address)
    lab.open("/tree")
    lab.upload("Our table.csv", messy_csv(150))
    write_lesson(lab, MARKUP, ["Maximum depth"])
    press(lab, "Preview")
    expect(lab.page.locator(".st-key-lesson h1")).to_have_text(MARKUP)
    press(lab, "Add to my course")
    expect(lab.page).to_have_url(re.compile("data=upload"))
    lab.page.get_by_role("link", name="Threshold").click()
    lab.settle()
    write_lesson(lab, "Costs", ["Cost of a miss"], ["ROC"])
    press(lab, "Add to my course")

    lab.page.get_by_role("link", name="Lessons").click()
    lab.settle()
    lab.page.reload()  # the tab keeps the course
    expect(lab.page.get_by_role("link", name="2. Costs")).to_be_visible(timeout=60_000)
    lab.settle()
    downloaded(lab, "Download the course", folder / "course.zip")
    assert "can read them: “Our-table.csv”" in lab.text()
    press(lab, "Publish")
    with zipfile.ZipFile(downloaded(lab, "Download the published", folder / "out.zip")) as archive:
        archive.extractall(folder / "out")
    assert lab.faults() == []
    lab.close()
    return folder


def test_a_lecturers_lessons_are_their_own(made, lab):
    lab.open("/lessons")
    assert "Costs" not in lab.text()
    lab.open("/tree?data=our-table.csv")
    assert "The link says data=our-table.csv" in lab.text()


def test_a_served_course_needs_no_upload(made, browser):
    command = (sys.executable, "-m", "boundarylab", "--course", str(made / "course.zip"))
    with serve(command, cwd=APP.parent) as server:
        lab = Lab(browser, server.address)
        lab.open("/lessons")
        assert "learning rate" not in lab.text()
        lab.page.get_by_role("link", name=f"1. {MARKUP}", exact=True).click()
        expect(lab.page.get_by_text(f"Predict: Question {MARKUP}")).to_be_visible(timeout=60_000)
        lab.settle()
        with lab.new_scene():
            lab.nudge("Maximum depth", "Home")
        lab.open("/forest?data=our-table.csv&trees=10")
        assert "training rows" in lab.text() and "The link says" not in lab.text()
        assert lab.faults() == []
        lab.close()


def test_a_published_course_works_from_a_disk_on_a_phone(made, visitor):
    lab = visitor(size=(390, 844))
    lab.page.context.set_offline(True)
    lab.page.goto((made / "out" / "index.html").as_uri())
    lab.page.get_by_role("link", name=f"1. {MARKUP}", exact=True).click()
    lab.wait_for_new_scene(None)
    with lab.new_scene():
        lab.nudge("Maximum depth", "Home")
    lab.page.get_by_text("Explanation", exact=True).click()
    expect(lab.page.get_by_text(f"Explanation {MARKUP}")).to_be_visible()

    lab.page.get_by_role("link", name="Next").click()
    expect(lab.page.locator(".lab-panel")).to_have_count(1)
    lab.wait_for_new_scene(None)
    lab.player().locator("input[type=range]").fill("7")
    with lab.new_scene():
        lab.nudge("Cost of a miss")
    assert lab.frame() == 7  # a threshold stays put
    assert lab.page.evaluate("document.documentElement.scrollWidth") <= 390
    lab.page.get_by_role("link", name="All lessons").click()
    expect(lab.page.locator(".lab-done")).to_have_count(1)
