from playwright.sync_api import expect


def pictures(lab):
    canvases = lab.player().locator("canvas.lab-marks")
    return canvases.evaluate_all("(all) => all.map((each) => each.toDataURL())")


def test_dragging_lambda_moves_every_panel_and_the_choice_sticks(lab):
    lab.open("/regularization")
    expect(lab.player()).to_contain_text("The best λ")
    best, before = lab.frame(), pictures(lab)

    lab.drag_axis(0.99, release=False)
    expect(lab.player()).to_contain_text("overfits")
    assert [a != b for a, b in zip(before, pictures(lab), strict=True)] == [True] * 4
    lab.page.mouse.up()
    lab.page.wait_for_url("**lambda=*")
    lab.settle()
    shown = lab.player().locator(".lab-where").inner_text().removeprefix("λ = ")
    expect(lab.page.locator("tr.lab-strong")).to_contain_text(shown)

    with lab.new_scene():
        lab.nudge("Noise columns")
    assert lab.frame() > 90
    with lab.new_scene():
        lab.nudge("Noise columns", "ArrowLeft")
    lab.page.get_by_role("button", name="Go to the best λ").click()
    expect(lab.player()).to_have_attribute("data-frame", str(best))


def test_dragging_the_diamond_off_its_corner(lab):
    lab.open("/regularization?view=geometry")
    expect(lab.player(1)).to_contain_text("a corner of the diamond")
    lab.drag_axis(0.9, index=1)
    expect(lab.player(1)).to_contain_text("a side of the diamond")
