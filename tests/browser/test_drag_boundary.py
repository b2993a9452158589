def test_dragging_a_handle_sets_the_starting_weights(lab):
    lab.open("/?view=beat")
    knob, before = lab.page.locator(".lab-handle").first, lab.player(1).inner_text()
    knob.hover()
    box = knob.bounding_box()
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] - 200, box["y"] + 40, steps=3)
    with lab.new_scene():
        lab.page.mouse.up()
    lab.settle()
    assert "weights=" in lab.page.url
    assert lab.player(1).inner_text() != before
