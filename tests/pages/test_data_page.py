import numpy as np
import pandas as pd
import pytest

from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.drawing import Drawing
from boundarylab.errors import DataError
from boundarylab.limits import MAX_DRAWN_POINTS
from boundarylab.topics.data.settings import VIEW
from boundarylab.views.blocks import PasteBox
from tests.driver import address, headline, open_page, scenes, words

TOWNS = ["north"] * 300 + ["south"] * 296 + ["isle", "cape", "cape", "bay"]
CLINIC = "id,town,dose,seen,billed,ill\n" + "".join(
    f"P{i},{town},{'' if i % 10 == 0 else i * 7 % 23},2024-01-{1 + i % 28:02},{i % 3 == 0:d},"
    f"{'no' if i % 3 else 'yes'}\n"
    for i, town in enumerate(TOWNS)
)


@pytest.fixture
def clinic():
    return open_page("data", "data=upload&test=0").upload(CLINIC.encode())


def test_roles_come_with_reasons_and_missing_shares(clinic):
    assert [clinic.control(f"role-{j}").value for j in range(5)] == [
        *("ignored", "category", "number", "ignored", "number")
    ]
    assert "id looks like an ID" in words(clinic)
    assert "dose 23 values · 10.0% missing" in words(clinic)
    assert clinic.options("role-3") == ["Number", "Ignored"]
    app = clinic.set("role-3", "number")
    assert "days since 1970" in words(app) and "4 features in use" in words(app)


def test_a_role_that_does_not_fit_can_be_taken_back(clinic):
    app = clinic.set("role-1", "number")
    assert "“town” is used as a number, but holds" in words(app)
    assert "600 training rows" in words(app.set("role-1", "category"))


def test_a_giveaway_is_pointed_out_and_can_be_ignored(clinic):
    assert "“billed” alone predicts the target, with a balanced accuracy of 100.0%" in words(clinic)
    app = clinic.press("Ignore it")
    assert "alone predicts" not in words(app) and address(app)["features"] == "2-3.6"
    assert "“billed” alone" in words(open_page().upload(CLINIC.encode()))


def test_pooled_categories_are_named(clinic):
    expected = "pools 3 categories that have under 5 training rows each: “bay”, “cape” and “isle”"
    assert expected in words(clinic)


def test_distributions_count_each_class(clinic):
    panels = {panel["title"]: panel for panel in scenes(clinic)[0]["panels"]}
    assert "north: 300 rows<br>no: 200<br>yes: 100" in panels["town"]["hover"][0]["hovertext"]
    assert "“no”, holds 66.7% of the rows" in headline(clinic)


def test_wide_tables_come_a_dozen_columns_at_a_time():
    app = open_page("data", "data=cancer&columns=3")
    assert len(scenes(app)[0]["panels"]) == 1 + 6


def test_pasted_cells_become_the_data():
    app = open_page("data", "view=paste")
    app.all(PasteBox)[0].on_submit("x\tkind\n1,5\ta\n2,5\tb\n3\ta\n4\tb\n")(app.visit.work)
    app = app.show()
    assert "x kind 1.5 a 2.5 b 3 a 4 b" in words(app)
    app = app.press("Remove this file")
    assert address(app)["data"] == "penguins" and "Your file" in app.options("data")


@pytest.mark.parametrize("data", ["moons", "weather", "upload", "drawn"])
@pytest.mark.parametrize("view", VIEW.options)
def test_every_tab_opens_on_every_kind_of_source(data, view):
    assert address(open_page("data", f"data={data}&view={view}"))["view"] == view


def test_a_drawing_starts_from_the_generated_set_on_show():
    app = open_page("data", "data=habitat&rows=50&view=draw")
    app = app.press("Load onto the sheet")
    assert "50 points of “poor” and “healthy”" in words(app)
    assert (address(app)["data"], address(app)["test"]) == ("drawn", "0")


def test_a_link_to_a_drawing_says_how_to_bring_it():
    app = open_page("logistic", "data=drawn&solver=newton&test=10&positive=1")
    assert "download it there as CSV" in words(app)
    app = app.upload(b"x1,x2,class\n0,0,A\n1,1,B\n0,1,B\n1,0,A\n")
    assert {"data": "upload", "test": "10", "positive": "1"}.items() <= address(app).items()


def drawn(points):
    return Drawing.from_plain(Drawing().plain | {"points": points})


def test_a_drawing_takes_only_usable_points_and_keeps_the_classes_in_use():
    for point in ([2, np.nan, 1], [2, 2, 7], [1e300, 0, 0], ["x", 0, 0], [1, 1]):
        with pytest.raises(ValueError):
            drawn([point])
    drawing = drawn([[0, 1, 3], [1, 1, 0], [3, 0, 3]])
    dataset = drawing.dataset()
    assert (dataset.classes, dataset.y.tolist()) == (("A", "D"), [1, 0, 1])
    assert len(Drawing.of(GENERATED["xor"].dataset(20_000, 0.3, 0)).y) < MAX_DRAWN_POINTS
    for points in ([], [[0, 0, 0], [1, 1, 0], [2, 0, 0]], [[1, 1, 0], [1, 1, 1], [1, 1, 1]]):
        with pytest.raises(DataError, match="at least 3 points"):
            drawn(points).dataset()


ODD_COLUMNS = {
    "vast": [(-1) ** i * 4e306 * (i + 1) for i in range(40)],
    "tiny": [5e-324 * i for i in range(40)],
    "narrow": [1e15 + i / 8 for i in range(40)],
    "constant": [0.1] * 40,
    "empty": [""] * 40,
    "few dates": [f"2024-01-0{1 + i % 3}" for i in range(40)],
    "times": [f"2024-01-01 10:{i:02}:00" for i in range(40)],
    "once": ["x"] + [""] * 39,
    "words": [f"word {i}" for i in range(40)],
    "kind": ["a", "b"] * 20,
}


@pytest.mark.parametrize("target", range(len(ODD_COLUMNS)), ids=list(ODD_COLUMNS))
def test_odd_columns_are_pictured_whichever_is_the_target(target):
    data = pd.DataFrame(ODD_COLUMNS).to_csv(index=False).encode()
    app = open_page("data", f"data=upload&target={target + 1}&features=1-10").upload(data)
    assert len(scenes(app)[0]["panels"]) == len(ODD_COLUMNS)
