def test_dragging_through_the_folds_changes_every_map(lab):
    def maps():
        canvases = lab.player().locator("canvas.lab-marks")
        return canvases.evaluate_all("all => all.slice(0, 4).map((each) => each.toDataURL())")

    lab.open("/compare")
    assert "within noise" in lab.player().inner_text()
    before = maps()
    lab.drag_axis(0.02)
    assert "Fold 1: each model is prepared, tuned and fitted on 120 rows" in lab.text()
    assert [old != new for old, new in zip(before, maps(), strict=True)] == [True] * 4
