import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect


def pixels(lab):
    return lab.player().locator("canvas.lab-marks").first.evaluate("(c) => c.toDataURL()")


def test_upload_move_a_slider_and_watch_again(visitor):
    lab = visitor(moving=True)
    lab.open()
    expect(lab.player()).to_have_attribute("data-playing", "true")
    rng = np.random.default_rng(0)
    rows = [
        f"{a:.2f},{b:.2f},{'pass' if a + b + c > 0 else 'fail'}"
        for a, b, c in rng.normal(size=(90, 3))
    ]
    with lab.new_scene():
        lab.upload("exam.csv", "\n".join(["study,sleep,result", *rows]).encode())
    expect(lab.player()).to_contain_text("study")
    lab.choose("Solver", "Batch descent")
    with lab.new_scene():
        lab.nudge("Learning rate")
    lab.settle()
    lab.player().get_by_label("Restart").click()
    first, picture = lab.frame(), pixels(lab)
    lab.page.wait_for_function(
        "(first) => +document.querySelector('.lab-player').dataset.frame > first + 3", arg=first
    )
    assert pixels(lab) != picture


def test_keys_step_play_and_pause_and_the_tables_follow(lab):
    lab.open("/?step=4")
    assert lab.frame() == 4
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        lab.page.keyboard.press(key)
    assert lab.frame() == 6
    expect(lab.page.locator("caption", has_text="at step")).to_contain_text("at step 6")
    lab.settle()
    assert "step=6" in lab.page.url
    lab.page.keyboard.press("Space")
    expect(lab.player()).to_have_attribute("data-playing", "true")
    lab.page.keyboard.press("Space")
    expect(lab.player()).to_have_attribute("data-playing", "false")


def test_dragging_moves_the_picture_with_no_traffic_until_release(lab):
    sent = []
    lab.page.on("websocket", lambda socket: socket.on("framesent", lambda data: sent.append(data)))
    lab.open()
    last, picture = lab.frame(), pixels(lab)
    sent.clear()
    lab.drag_axis(0.1, release=False)
    lab.page.wait_for_timeout(400)
    assert 0 < lab.frame() < last / 4
    assert pixels(lab) != picture
    assert sent == []
    lab.page.mouse.up()
    lab.page.wait_for_url("**step=*")


def test_the_place_is_kept_until_the_scene_changes(lab):
    lab.open("/?step=9")
    lab.tab("Derivation")
    assert lab.frame() == 9
    with lab.new_scene():
        lab.nudge("Learning rate")
    lab.settle()
    assert lab.frame() > 9
    assert "step=" not in lab.page.url


def test_a_link_and_a_reload_give_the_same_picture(lab, visitor):
    lab.open()
    lab.choose("Dataset", "Moons")
    for label in ("Polynomial degree", "Noise"):
        with lab.new_scene():
            lab.nudge(label)
    lab.drag_axis(0.5)
    other = visitor(moving=True)
    other.open(lab.page.url)
    expected = lab.scene(), lab.frame(), pixels(lab)
    assert (other.scene(), other.frame(), pixels(other)) == expected
    lab.open(lab.page.url)
    assert (lab.scene(), lab.frame(), pixels(lab)) == expected


def test_the_picture_download_has_the_moving_layer(lab):
    lab.open()
    lab.player().get_by_text("Save").click()
    with lab.page.expect_download() as download:
        lab.page.get_by_role("button", name="Picture (PNG)").click()
    image = np.asarray(Image.open(io.BytesIO(download.value.path().read_bytes())).convert("RGB"))
    assert image.shape[1] > 1800
    for class_colour in ((0x00, 0x72, 0xB2), (0xE0, 0x7B, 0x00)):
        assert (image == class_colour).all(axis=-1).sum() > 2000


def test_a_saved_animation_opens_as_it_was_shown_and_plays_offline(visitor, tmp_path):
    lab = visitor(dark=True)
    lab.open("/?step=3")
    lab.page.keyboard.press("ArrowLeft")
    lab.player().get_by_text("Save").click()
    expect(lab.player()).to_contain_text("It contains the plotted rows")
    with lab.page.expect_download() as download:
        lab.page.get_by_role("button", name="Animation (HTML)").click()
    download.value.save_as(tmp_path / "slide.html")
    viewer = visitor(moving=True)
    viewer.page.context.set_offline(True)
    viewer.page.goto((tmp_path / "slide.html").as_uri())
    expect(viewer.player()).to_have_attribute("data-scene", lab.scene(), timeout=30_000)
    expect(viewer.player()).to_have_attribute("data-playing", "false")
    expect(viewer.player()).to_have_css("color", "rgb(232, 234, 240)")
    assert viewer.frame() == 2
    viewer.player().get_by_role("button", name="Play").click()
    viewer.page.wait_for_function("+document.querySelector('.lab-player')?.dataset.frame > 5")
    assert not any(url.startswith("http") for url in viewer.requests)


@pytest.mark.parametrize("dark", [False, True])
def test_the_first_screen_holds_the_picture_its_bar_and_its_sentence(visitor, dark):
    lab = visitor(dark=dark)
    lab.open()
    box = lab.player().bounding_box()
    assert box["y"] + box["height"] <= 768
    ink = lab.player().locator(".xtick text").first.evaluate("(tick) => tick.style.fill")
    assert ink == ("rgb(152, 161, 179)" if dark else "rgb(107, 115, 133)")


def test_long_work_shows_progress_and_a_moved_control_interrupts_it(lab):
    lab.open("/?rows=500000&steps=2&tolerance=0&rate=0.001")
    old = lab.scene()
    lab.nudge("Steps", "End")
    expect(lab.page.locator(".lab-status")).to_be_visible(timeout=30_000)
    lab.nudge("Steps", "Home")
    lab.wait_for_new_scene(old)
    expect(lab.player().locator(".lab-where")).to_have_text("step 1 of 1")
    expect(lab.page.locator(".lab-status")).to_be_hidden()


def test_folded_controls_stay_open_while_they_are_used(lab):
    lab.open()
    lab.page.get_by_role("button", name="More").click()
    with lab.new_scene():
        lab.choose("Penalty", "L1")
    with lab.new_scene():
        lab.nudge("Penalty strength λ")
    expect(lab.player().locator("th", has_text="L1")).to_be_visible()


@pytest.mark.parametrize("moved", [False, True])
def test_zooming_the_axes_moves_the_marks_with_them(lab, moved):
    lab.open()
    if moved:  # the reset must then go to the new ranges
        with lab.new_scene():
            lab.nudge("Noise", "End")
        lab.settle()
    before, box = pixels(lab), lab.player().locator(".nsewdrag").first.bounding_box()
    lab.page.mouse.move(box["x"] + 60, box["y"] + 60)
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] + 220, box["y"] + 240, steps=5)
    lab.page.mouse.up()
    lab.page.wait_for_timeout(600)
    assert pixels(lab) != before
    lab.page.mouse.dblclick(box["x"] + 100, box["y"] + 100, delay=40)
    lab.page.wait_for_timeout(800)
    assert pixels(lab) == before
