from itertools import pairwise
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

# Sweeps a pointer over the diagram.
PICKABLE = """(root) => {
    const canvas = root.querySelector('[aria-label^="A decision tree"] canvas');
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const body = canvas.parentElement, hits = [];
    for (let y = top; y < top + height; y += 3) for (let x = left; x < left + width; x += 3) {
        body.onpointermove({ clientX: x, clientY: y });
        if (body.classList.contains('lab-pickable')) hits.push([x, y]);
    }
    return hits;
}"""


def in_link(lab, name):
    return parse_qs(urlsplit(lab.page.url).query).get(name, [""])[0]


def clickable(lab):
    """The points of the diagram that answer a click, from the top down."""
    return lab.player().evaluate(PICKABLE)


def test_a_click_opens_a_nodes_worksheet_and_a_handle_folds_it(lab):
    lab.open("/tree?data=weather&algorithm=id3&step=1")
    spots = clickable(lab)
    right, bottom = max(spots)[0], spots[-1][1]
    with lab.new_scene():
        lab.page.mouse.click(right - 30, bottom - 30)
    lab.settle()
    assert "Node 4, where outlook is sunny" in lab.text() and "0.571" in lab.text()
    assert (in_link(lab, "node"), lab.frame()) == ("4", 1)

    top = [x for x, y in spots if y == spots[0][1]]
    middle = min(top, key=lambda x: abs(x - sum(top) / len(top)))
    column = [y for x, y in spots if x == middle]
    handle = next(y for y, below in pairwise(column) if below - y > 4)
    with lab.new_scene():
        lab.page.mouse.click(middle, handle - 6)
    lab.settle()
    assert (in_link(lab, "fold"), in_link(lab, "node")) == ("1", "1")
    assert len(clickable(lab)) < len(spots) / 2


def test_the_diagram_zooms_with_ctrl_and_pans_without_picking(lab):
    lab.open("/tree?depth=2")
    before = clickable(lab)
    x, y = before[len(before) // 2]
    lab.page.mouse.move(x, y)
    lab.page.keyboard.down("Control")
    for _ in range(3):
        lab.page.mouse.wheel(0, 300)
    lab.page.keyboard.up("Control")
    lab.settle()
    zoomed = clickable(lab)
    assert len(zoomed) < 0.9 * len(before)
    x, y = zoomed[-1]
    lab.page.mouse.move(x - 5, y - 5)
    lab.page.mouse.down()
    lab.page.mouse.move(x - 5, y + 25, steps=5)
    lab.page.mouse.up()
    lab.settle()
    assert abs(clickable(lab)[0][1] - zoomed[0][1] - 30) <= 3 and in_link(lab, "node") == "1"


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
