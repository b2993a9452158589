from urllib.parse import parse_qs, urlparse

from playwright.sync_api import expect

PICTURES = "(canvases) => canvases.map((canvas) => canvas.toDataURL())"


def pictures(lab):
    return lab.player().locator("canvas.lab-marks").evaluate_all(PICTURES)


def test_every_panel_follows_the_drag_and_the_threshold_then_stays(lab):
    lab.open("/threshold")
    before, scene = pictures(lab), lab.scene()
    assert "At 0.5 the model misses 14 of 25" in lab.text()

    lab.drag_axis(0.2, release=False)
    during = pictures(lab)
    assert len(during) == 6
    assert all(old != new for old, new in zip(before, during, strict=True))
    assert "at threshold 0.5" in lab.text()  # the server has heard nothing yet

    lab.page.mouse.up()
    threshold = lab.player().locator(".lab-where").inner_text().split()[1]
    lab.page.get_by_text(f"500 test rows, at threshold {threshold}").wait_for()
    lab.settle()
    assert 0 < float(threshold) < 0.2
    assert parse_qs(urlparse(lab.page.url).query)["threshold"] == [threshold]
    assert lab.scene() == scene

    with lab.new_scene():
        lab.nudge("Cost of a miss")
    assert f"At {threshold} the model" in lab.text()
    lab.open(lab.page.url)
    assert f"At {threshold} the model" in lab.text()


def test_the_button_goes_to_the_best_during_play(lab):
    for link, label in (("/threshold", "threshold"), ("/regularization", "λ")):
        lab.open(link)
        button = lab.page.get_by_role("button", name=f"Go to the best {label}")
        button.click()
        lab.settle()
        best = lab.frame()
        lab.player().get_by_role("button", name="Play", exact=True).click()
        expect(lab.player()).to_have_attribute("data-playing", "true")
        expect(lab.player()).not_to_have_attribute("data-frame", str(best))
        button.click()
        expect(lab.player()).to_have_attribute("data-playing", "false")
        expect(lab.player()).to_have_attribute("data-frame", str(best))
