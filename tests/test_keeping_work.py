"""Saved files, the tab's copy of the work, and links that know their file."""

import io
import json
import random
import tomllib
import zipfile
from pathlib import Path

import pytest
import tomli_w

from boundarylab import limits
from boundarylab.errors import DataError
from boundarylab.views import blocks as b
from boundarylab.views.memory import Runner
from boundarylab.visit.saved import open_saved, save
from boundarylab.visit.tab import file_id, resume, tab_state
from tests.driver import Visitor, address, headline, open_page, tables, words

VERSION_1 = Path(__file__).with_name("saved_version_1.zip")
HEADER = ["size", "kind", "leak", "grade", '体重 "kg"']
ROWS = [
    [f"{i * 7 % 11},5", "ab"[i % 3 == 0], i % 3 == 0, i % 4, i * i % 13 + 6 * (i % 3 == 0)]
    for i in range(80)
]


def as_csv(rows=ROWS, order=range(5)):
    lines = [["Herd book"], *([row[j] for j in order] for row in [HEADER, *rows])]
    return "\n".join(";".join(map(str, line)) for line in lines).encode()


def at_work():
    link = "data=upload&header=2&target=2&positive=1&features=1.4-5&categories=4&x=3&y=1&seed=5"
    app = open_page("tree", f"{link}&depth=2").upload(as_csv(), "../herd.csv")
    app.upload(as_csv(ROWS[:30]), "later.csv", "sidebar-test")
    return app.go_to("logistic").set("solver", "newton").go_to("tree")


def link_of(app):
    return f"{app.visit.path}?{app.screen.query}"


def shown(app):
    return [(link_of(app.go_to(page)), headline(app)) for page in ("logistic", "tree")]


def opened(data):
    app = open_page("forest", "data=iris&trees=3")
    open_saved(app.visit, data, Runner())
    return app.show()


def rewritten(data, change=dict, **members):
    zipped = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(zipped, "w", 8) as new:
        contents = change(tomllib.loads(old.read("work.toml").decode()))
        files = {name: old.read(name) for name in old.namelist()}
        for name, content in (files | {"work.toml": tomli_w.dumps(contents)} | members).items():
            new.writestr(name, content)
    return zipped.getvalue()


def draw(app, points):
    pad = app.all(b.DrawingPad)[0]
    app.visit.operate(pad, pad.state | {"drawing": pad.state["drawing"] | {"points": points}})
    return app.show()


def test_saved_work_opens_to_the_same_numbers_and_names_its_columns():
    app = at_work()
    data = save(app.visit, Runner())
    assert opened(data).visit.page.name == "tree"
    assert shown(opened(data)) == shown(app)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        assert archive.namelist() == ["work.toml", "table.csv", "test_table.csv"]
        assert tomllib.loads(archive.read("work.toml").decode())["columns"] == {
            "target": "kind",
            "positive": "a",
            "features": ["size", "grade", HEADER[4]],
            "categories": ["grade"],
            "x": HEADER[4],
            "y": "size",
        }
    moved = opened(rewritten(data, **{"table.csv": as_csv(order=[2, 0, 3, 4, 1])}))
    assert (address(moved)["target"], address(moved)["features"]) == ("5", "2-4")
    assert headline(moved) == headline(app)


def test_a_file_and_a_drawing_that_are_not_in_use_are_saved_too():
    app = at_work()
    expected = shown(app)
    draw(app.go_to("data").set("view", "draw"), [[0, 0, 0], [1, 1, 1], [2, 0.5, 1]])
    again = opened(save(app.visit, Runner()))
    assert link_of(again) == link_of(app) and "3 points" in words(again)
    assert shown(again.set("data", "upload")) == expected


def test_a_file_of_version_1_always_opens():
    app = opened(VERSION_1.read_bytes())
    wanted = {"target": "2", "features": "1.4-5", "depth": "2", "seed": "5", "test_file": "1"}
    assert wanted.items() <= address(app).items()
    assert app.visit.work.table.in_use.name == "../herd.csv"
    assert [text for _link, text in shown(app)] == [text for _link, text in shown(at_work())]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"version": 2}, "newer"),
        ({"version": "1"}, "damaged"),
        ({"page": "../app"}, "damaged"),
        ({"table": "/etc/hostname"}, "damaged"),
        ({"table": ["table.csv"]}, "damaged"),
        ({"settings": {"seed": [1]}}, "damaged"),
        ({"pages": 3}, "damaged"),
        ({"drawing": {"points": [[1, 2, 3]]}}, "damaged"),
        ({"columns": {"target": "absent"}}, "does not have “absent”"),
        ({"columns": {"colour": "size"}}, "no use for “colour”"),
        ({"padding": " " * limits.MAX_SETTINGS_BYTES}, "too large"),
    ],
)
def test_a_bad_saved_file_is_refused_and_changes_nothing(changes, reason):
    app = open_page("tree", "data=iris")
    before = tab_state(app.visit)
    with pytest.raises(DataError, match=reason):
        open_saved(app.visit, rewritten(VERSION_1.read_bytes(), lambda c: c | changes), Runner())
    assert tab_state(app.visit) == before


def test_damage_anywhere_is_refused_or_harmless():
    data, chance, refused = VERSION_1.read_bytes(), random.Random(0), 0
    app = opened(data)
    expected = app.visit.work.store.copy().texts, [each.data for each in app.visit.work.uploads]
    for _trial in range(150):
        damaged = bytearray(data)
        damaged[chance.randrange(len(data))] ^= chance.randrange(1, 256)
        try:
            open_saved(app.visit, bytes(damaged), Runner())
        except DataError:
            refused += 1
        work = app.visit.work
        assert (work.store.texts, [each.data for each in work.uploads]) == expected
    assert refused > 100


def resumed(app, link, is_link, **changes):
    work, new = app.visit.work, Visitor(link)
    state = json.loads(json.dumps(tab_state(app.visit))) | changes
    resume(new.visit, state, {file_id(each, work): each.data for each in work.uploads}, is_link)
    return new.show()


def test_an_old_address_changes_only_the_page_but_a_link_changes_the_settings():
    app, old = at_work(), "/tree?data=upload&header=2&target=4&features=1-3"
    assert shown(resumed(app, old, is_link=False)) == shown(app)
    assert address(resumed(app, old, is_link=True))["target"] == "4"
    app.visit.move_to("logistic", {"data": "blobs", "target": "4"})
    assert (address(app.show())["data"], address(app)["target"]) == ("upload", "2")


@pytest.mark.parametrize(
    "changes",
    [{"key": "short"}, {"page": "x"}, {"settings": {"texts": {"*": {"seed": 1}}}}, {"files": [1]}],
)
def test_a_tabs_state_is_checked(changes):
    with pytest.raises((ValueError, TypeError, KeyError)):
        resumed(open_page("tree"), "/tree", False, **changes)


def test_a_link_waits_for_its_files():
    sender = at_work()
    app = Visitor(link_of(sender)).upload(as_csv(ROWS[1:]), "wrong.csv")
    assert "“wrong.csv” is not the file that this link was made with" in words(app)
    assert address(app) == address(sender)
    app.upload(as_csv()).upload(as_csv(), "wrong test.csv", "sidebar-test")
    assert "“wrong test.csv” is not the file" in words(app)
    app.upload(as_csv(ROWS[:30]), "test.csv", "sidebar-test")
    assert (address(app), headline(app)) == (address(sender), headline(sender))


def test_a_link_is_not_applied_to_another_file_in_the_tab_unless_asked():
    link = link_of(at_work())
    app = open_page("tree").upload(as_csv(ROWS[1:]), "newer.csv").set("target", 3)
    for asked in (False, True):
        app.visit.open(link)
        assert "This link was not made with “newer.csv”" in words(app.show())
        if asked:
            app.press("Apply the link to this file anyway")
        else:
            app.set("data", "iris").set("data", "upload")
        assert address(app)["target"] == ("2" if asked else "4")


@pytest.mark.parametrize("start", ["blank", "habitat", "screening"])
@pytest.mark.parametrize("codes", [(0, 1), (1, 2), (0, 1, 2), (0, 1, 2, 3)])
def test_a_drawings_link_and_csv_agree(start, codes):
    app = open_page("data", "view=draw").set("start_from", start).press("Load onto the sheet")
    chance = random.Random(1)
    classes = [*codes, codes[0]] * 8
    draw(app, [[chance.gauss(code, 1), chance.randrange(2), code] for code in classes])
    csv = app.download("Download as CSV")
    app.go_to("threshold")
    other = Visitor(link_of(app)).upload(csv)
    assert (headline(other), tables(other)) == (headline(app), tables(app))


@pytest.mark.parametrize(
    ("page", "link"), [("logistic", "view=takeaway"), ("tree", "view=row&typed=1")]
)
def test_a_link_to_a_typed_row_shows_that_row(page, link):
    app = open_page(page, f"data=penguins&{link}")
    before = [each.digest for each in app.all(b.Picture)], words(app)
    fields = [each for each in app.all(b.Control) if each.title]
    app.type("island", "Dream").type(next(f.title for f in fields if "bill" in f.title), "59.5")
    other = Visitor(link_of(app))
    after = [([each.digest for each in one.all(b.Picture)], words(one)) for one in (app, other)]
    assert after[0] == after[1] != before
    assert [f.value for f in other.all(b.Control)] == [f.value for f in app.all(b.Control)]
