"""Tables and pictures, as the browser saves them."""

import csv

from playwright.sync_api import expect


def save(lab, button, folder):
    with lab.page.expect_download() as started:
        button.click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def cells(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_tables_download_as_they_are_shown_and_say_when_they_are_a_part(lab, tmp_path):
    lab.open("/?data=colic&step=2")
    lab.page.keyboard.press("ArrowLeft")
    table = lab.page.locator(".lab-table", has_text="at step")
    expect(table).to_contain_text("at step 1")
    lab.settle()
    path = save(lab, table.get_by_role("button", name="CSV"), tmp_path)
    assert path.name.endswith("test-rows-at-step-1.csv")
    assert [cell for row in cells(path)[1:] for cell in row] == table.locator(
        "td"
    ).all_inner_texts()

    path = save(lab, lab.player().get_by_role("button", name="CSV (part)"), tmp_path)
    header, *rows, ending = cells(path)
    assert path.name.endswith("-part.csv")
    assert (header[0], "only the part" in ending[0]) == ("step 1", True)
    shown = lab.player().locator("td:last-child").all_inner_texts()
    assert [float(row[-1]) for row in rows] == [float(each.replace("−", "-")) for each in shown]


def test_a_saved_animation_names_its_data_and_keeps_its_first_frame_and_angle(visitor, tmp_path):
    lab = visitor()
    lab.open("/?data=circles&view=lift")
    player = lab.player(1)
    player.locator(".lab-space").focus()
    for key in ("ArrowRight", "ArrowRight", "ArrowDown", "Home"):
        lab.page.keyboard.press(key)
    lab.settle()
    for label in ("Picture (PNG)", "Animation (HTML)"):
        player.get_by_text("Save").click()
        path = save(lab, player.get_by_role("button", name=label), tmp_path)
        assert path.stem.startswith("boundary-lab-logistic-circles-")

    viewer = visitor(moving=True)
    viewer.page.goto(path.as_uri())
    expect(viewer.player()).to_have_attribute("data-scene", lab.scene(1), timeout=60_000)
    expect(viewer.page.locator("h1")).to_contain_text("· Target: ")
    assert viewer.frame() == 0
    # A second player, without the saved angle, looks the same only after the same turns.
    drawn = "document.querySelector('.lab-space canvas').toDataURL()"
    turned = viewer.page.evaluate(drawn)
    viewer.page.evaluate(
        """async () => {
            const { splitPacket } = await import("lab/packet.js");
            const bytes = atob(document.querySelector("[data-packet]").dataset.packet);
            const { head, body } = splitPacket(Uint8Array.from(bytes, (b) => b.charCodeAt(0)));
            const { Player } = await import("lab/player/player.js");
            new Player(document.body).show({ ...head, viewpoints: [] }, body);
        }"""
    )
    expect(viewer.player(1)).to_have_attribute("data-scene", lab.scene(1), timeout=60_000)
    unturned = viewer.player(1).locator(".lab-space")
    look = "(canvas) => canvas.toDataURL()"
    assert unturned.locator("canvas").evaluate(look) != turned
    unturned.focus()
    for key in ("ArrowRight", "ArrowRight", "ArrowDown"):
        viewer.page.keyboard.press(key)
    assert unturned.locator("canvas").evaluate(look) == turned
