def test_dragging_the_step_moves_the_race_and_the_outlier_squeezes_min_max(lab):
    lab.open("/normalization")
    picture = lab.player().locator("canvas.lab-marks").first
    assert "First to converge" in lab.player().inner_text()
    before = picture.evaluate("canvas => canvas.toDataURL()")

    lab.drag_axis(0.05, release=False)
    lab.page.wait_for_selector(".lab-caption:has-text('Lowest loss after')")
    assert picture.evaluate("canvas => canvas.toDataURL()") != before
    lab.page.mouse.up()
    lab.page.wait_for_selector("text=No scaling has converged yet")
    lab.page.wait_for_url(f"**step={lab.frame()}**")

    with lab.new_scene():
        lab.page.get_by_text("Add an outlier").click()
    lab.page.wait_for_selector(".lab-caption:has-text('span 0.048 under min-max')")
