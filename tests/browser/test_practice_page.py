"""An exercise is checked in the browser: in the app, and from a file with no server."""

import json

from playwright.sync_api import expect

from boundarylab.figures import offline
from boundarylab.publishing.exercises import published
from boundarylab.topics.practice.kinds import variant


def test_a_student_is_told_of_a_slip_and_keeps_their_work(lab):
    first = variant("entropy", 7)["steps"][0]
    lab.open("/practice?exercise=entropy&number=7")
    page, step = lab.page, lab.page.locator(".lab-exercise li").first
    box = page.get_by_role("textbox", name=first["label"])
    box.fill(str(first["slips"][0]["values"][0]))
    box.press("Enter")
    expect(step).to_contain_text("That uses ln")
    assert first["answer"] not in page.locator(".lab-exercise").text_content()
    box.fill(first["answer"].replace(".", ","))
    box.press("Enter")
    expect(page.locator(".lab-exercise input").nth(1)).to_be_focused()

    page.get_by_text("Projector").click()
    lab.settle()
    expect(step).to_have_attribute("data-state", "right")
    page.get_by_text("Show the solution").click()
    expect(page.locator(".lab-exercise details")).to_contain_text(first["answer"])
    page.get_by_role("button", name="Another one").click()
    page.wait_for_url("**number=8*")
    expect(page.get_by_role("heading", name="exercise 8")).to_be_visible()
    expect(box).to_be_empty()


def test_every_kind_can_be_finished_from_a_file(visitor, tmp_path):
    kinds, file = published(2), tmp_path / "practice.html"
    script = f"""<main></main><script type="module">
        import {{ mountPractice }} from "lab/exercise.js";
        mountPractice(document.querySelector("main"), {json.dumps(kinds)});
    </script>"""
    file.write_text(offline.page("Practice", [script]), encoding="utf-8")
    page = visitor(size=(390, 844)).page
    page.goto(file.as_uri())
    page.get_by_role("button", name="Another one").click()
    for kind in kinds:
        page.get_by_role("combobox", name="Exercise", exact=True).select_option(kind["title"])
        page.get_by_role("textbox").first.focus()
        for step in kind["variants"][1]["steps"]:
            if step["choices"]:
                page.get_by_role("radio", name=step["answer"]).check()
            else:
                page.keyboard.insert_text(step["answer"])
                page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_have_text("Every step is right.")
