import csv
import io

import pandas as pd
from playwright.sync_api import expect


def press(lab, name):
    lab.page.get_by_role("button", name=name, exact=True).click()


def go_to(lab, page):
    lab.page.get_by_role("link", name=page, exact=True).click()
    lab.settle()


def drawn_rows(lab):
    lab.settle()
    with lab.page.expect_download() as download:
        lab.page.get_by_role("button", name="Download as CSV").click()
    return pd.read_csv(download.value.path())


def test_drawing_by_pointer_reaches_the_models_and_the_download(lab):
    lab.open("/data?view=draw")
    sheet, mouse = lab.page.locator(".lab-draw-sheet"), lab.page.mouse
    for code, x, y in (("A", 100, 300), ("A", 140, 330), ("B", 500, 60), ("D", 560, 330)):
        press(lab, code)
        sheet.click(position={"x": x, "y": y})
    rows = drawn_rows(lab)
    assert rows["class"].tolist() == ["A", "A", "B", "D"]
    assert (rows.iloc[:, :2] > 0).to_numpy().tolist() == [[0, 0], [0, 0], [1, 1], [1, 0]]

    press(lab, "Erase")
    sheet.click(position={"x": 560, "y": 330})
    press(lab, "B")
    press(lab, "Brush")
    box = sheet.bounding_box()
    mouse.move(box["x"] + 400, box["y"] + 100)
    mouse.down()
    mouse.move(box["x"] + 542, box["y"] + 100, steps=3)
    mouse.up()
    assert drawn_rows(lab)["class"].value_counts().to_dict() == {"B": 26, "A": 2}
    press(lab, "Undo")
    assert drawn_rows(lab).equals(rows[:3])

    lab.choose("Start from", "Tigers and sparrows")
    press(lab, "Load onto the sheet")
    assert drawn_rows(lab).columns.tolist() == ["tigers", "sparrows", "habitat"]
    press(lab, "Undo")
    assert drawn_rows(lab).equals(rows[:3])

    go_to(lab, "Logistic")
    expect(lab.player()).to_contain_text("0 wrong of 3")
    go_to(lab, "Data")
    expect(lab.page.locator(".lab-draw")).to_have_attribute("data-points", "3")


def test_drawing_by_keyboard(lab):
    lab.open("/data?view=draw")
    lab.page.locator(".lab-draw-sheet").focus()
    keys = "Space Shift+ArrowUp 2 Enter Shift+ArrowRight 3 Space e Space Control+z"
    for key in keys.split():
        lab.page.keyboard.press(key)
    rows = drawn_rows(lab)
    assert rows["class"].tolist() == ["A", "B", "C"]
    assert (rows.iloc[:, :2] > 0).to_numpy().tolist() == [[0, 0], [0, 1], [1, 1]]


def test_names_appear_as_typed_and_fetch_nothing(lab):
    image = f"![i]({lab.address}/fetched.png)"
    names = ["<b>体重</b>", "a$b$", image, f"<img src={lab.address}/fetched.png>"]
    saved = io.StringIO()
    rows = [[i % 7, i * i % 11, f":red[{i % 3}]", "R&D <5" if i % 2 else image] for i in range(30)]
    csv.writer(saved).writerows([names, *rows])
    file = "![f](fetched.png) <i>$x$.csv"
    lab.open("/data")
    lab.upload("first.csv", b"x,y\n1,a\n2,b\n3,a\n")
    lab.upload(file, saved.getvalue().encode())
    assert all(name in lab.text() for name in [*names[:3], "R&D <5", ":red[1]"])
    expect(lab.page.get_by_role("combobox", name="Dataset")).to_have_value(f"Yours: {file}")
    lab.tab("Preview")
    assert all(name in lab.text() for name in [*names, "R&D <5", file])
    go_to(lab, "Logistic")
    lab.page.get_by_text("Features", exact=True).click()
    for name in names[:3]:
        expect(lab.page.get_by_test_id("stSidebar")).to_contain_text(name)
    lab.upload(file, b"")
    assert f"“{file}” was not read" in lab.text() and "R&D <5" in lab.player().inner_text()
    assert not [url for url in lab.requests if "fetched" in url]
