from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import pytest

# Keeps the texts of the diagram's latest painting, with their sizes and places on the page.
WATCH_TEXT = """
const { fillText, clearRect } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.clearRect = function (...box) {
    this.canvas.texts = [];
    clearRect.apply(this, box);
};
CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    this.canvas.texts?.push([text, x, y, parseFloat(this.font.match(/[\\d.]+px/))]);
    fillText.call(this, text, x, y);
};"""
IS_LIT = """(canvas) =>
    canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"""


def in_link(lab, name):
    return parse_qs(urlsplit(lab.page.url).query).get(name, [""])[0]


def open_tree(lab, link):
    lab.page.add_init_script(WATCH_TEXT)
    lab.page.emulate_media(reduced_motion="reduce")
    lab.open(link)


def painted(lab):
    """Each text on the diagram: (text, x, y, size)."""
    canvas = lab.page.locator(".lab-tree canvas").first
    box, texts = canvas.bounding_box(), canvas.evaluate("(canvas) => canvas.texts")
    return [(text, box["x"] + x, box["y"] + y, size) for text, x, y, size in texts]


def place_of(lab, wanted):
    return next((x, y) for text, x, y, _size in painted(lab) if text == wanted)


def test_a_click_opens_a_nodes_worksheet_and_a_handle_folds_it(lab):
    open_tree(lab, "/tree?data=weather&algorithm=id3&step=1")
    with lab.new_scene():
        lab.page.mouse.click(*place_of(lab, "sunny"))
    lab.settle()
    assert "Node 4, where outlook is sunny" in lab.text() and "0.571" in lab.text()
    assert (in_link(lab, "node"), lab.frame()) == ("4", 1)

    for text in "outlook?", "−":
        with lab.new_scene():
            lab.page.mouse.click(*place_of(lab, text))
        lab.settle()
    assert (in_link(lab, "toggle"), in_link(lab, "node")) == ("1", "1")
    assert [each[0] for each in painted(lab)] == ["outlook?", "14 rows", "entropy 0.940", "+"]


@pytest.mark.parametrize(("link", "smallest"), [("", 12), ("&present=1", 16)])
def test_the_newest_split_is_labelled_legibly_at_every_step(lab, link, smallest):
    open_tree(lab, f"/tree?data=colic&step=0{link}")
    scrubber = lab.player().locator("input[type=range]")
    for frame in range(1, int(scrubber.get_attribute("max")) + 1, 4):
        scrubber.fill(str(frame))
        asked = lab.player().locator(".lab-caption").inner_text().split("“")[1].split("”")[0]
        texts = painted(lab)
        assert any(each[0].endswith("≤" + asked.split("≤")[1]) for each in texts), asked
        assert min(each[3] for each in texts) >= smallest


def test_a_node_lights_the_map_and_the_map_reads_a_node(lab):
    open_tree(lab, "/tree?depth=1")
    lit, reading = lab.page.locator(".lab-lit").first, lab.page.locator(".lab-reading").first
    assert not lit.evaluate(IS_LIT)
    lab.page.mouse.move(*place_of(lab, "86 rows"))
    assert lit.evaluate(IS_LIT) and "A: 68, B: 18" in reading.inner_text()
    box = lit.bounding_box()
    lab.page.mouse.move(box["x"] + 0.9 * box["width"], box["y"] + 0.7 * box["height"])
    assert "Node 3" in reading.inner_text() and "64 rows" in reading.inner_text()
    lab.page.mouse.move(0, 0)
    assert not lit.evaluate(IS_LIT) and not reading.is_visible()


def test_buttons_wheel_and_pinch_reveal_labels_and_a_drag_pans_without_picking(lab):
    open_tree(lab, "/tree?data=colic")
    before, (x, y) = painted(lab), place_of(lab, "224 rows")
    lab.page.get_by_role("button", name="Zoom in").click()
    assert len(painted(lab)) > len(before)
    lab.page.get_by_role("button", name="Zoom out").click()
    assert painted(lab) == before

    touch = lab.page.context.new_cdp_session(lab.page)
    for kind, apart in ("touchStart", 20), ("touchMove", 40), ("touchMove", 80), ("touchEnd", 0):
        points = [{"x": x + side * apart, "y": y + 150} for side in (-1, 1) if apart]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    lab.settle()
    pinched = painted(lab)
    assert len(pinched) > len(before)

    lab.page.mouse.move(x, y + 100)
    lab.page.keyboard.down("Control")
    lab.page.mouse.wheel(0, -100)
    lab.page.keyboard.up("Control")
    lab.settle()
    zoomed = painted(lab)
    assert len(zoomed) > len(pinched)
    lab.page.mouse.down()
    lab.page.mouse.move(x + 30, y + 100, steps=5)
    lab.page.mouse.up()
    lab.settle()
    assert painted(lab)[0][1] - zoomed[0][1] == pytest.approx(30, abs=1)
    assert in_link(lab, "node") == "1"


def test_dragging_alpha_prunes_and_the_link_keeps_the_tree(lab):
    lab.open("/tree?prune=alpha&view=rules")
    assert "α = 1, with 10 leaves" in lab.text()
    lab.drag_axis(1.0)
    assert "with 1 leaf" in lab.text() and "nothing more to cut" in lab.text()
    lab.drag_axis(0.8)
    frame, label = lab.frame(), lab.player().locator(".lab-where").inner_text()
    lab.open(lab.page.url)
    assert lab.frame() == frame and label.replace(", ", ", with ") in lab.text()


def test_the_svg_download_is_the_tree_as_shown(lab):
    lab.open("/tree?data=weather&algorithm=id3&step=1&view=takeaway")
    with lab.page.expect_download() as download:
        lab.page.get_by_role("button", name="The tree (SVG)").click()
    texts = [each.text for each in ElementTree.parse(download.value.path()).findall("{*}text")]
    assert [text for text in texts if text.endswith("?")] == ["outlook?"]
    assert {"sunny", "rain", "overcast", "entropy 0.940"} <= set(texts)


def test_a_tap_reads_a_node_and_the_reading_outlasts_its_selection(lab):
    open_tree(lab, "/tree?depth=1")
    x, y = place_of(lab, "64 rows")
    touch = lab.page.context.new_cdp_session(lab.page)
    with lab.new_scene():
        for kind, points in ("touchStart", [{"x": x, "y": y}]), ("touchEnd", []):
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    lab.settle()
    assert "Node 3" in lab.page.locator(".lab-reading").first.inner_text()
    assert in_link(lab, "node") == "3"
