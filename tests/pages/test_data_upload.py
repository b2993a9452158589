"""Uploads through the sidebar: what is kept, what links hold, and what reaches the model."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from boundarylab.tables import upload as uploaded
from tests.driver import address, headline, open_page, words

PETS = b"mass;age;pet\n4,5;2;cat\n12;3;dog\n3,9;9;Cat\n20;5;dog\n7;4;dog\n8;1;cat\n"
GRADES = b"hours,grade\n" + b"".join(b"%d,%.2f\n" % (i % 9, 40.25 + i) for i in range(41))


def follow(link, page="logistic"):
    return open_page(page, "&".join(f"{name}={value}" for name, value in link.items()))


def workbook(**sheets):
    saved = io.BytesIO()
    with pd.ExcelWriter(saved) as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, index=False)
    return saved.getvalue()


def test_a_file_is_read_once_and_its_notes_are_pointed_out(monkeypatch):
    reads, read_table = [], uploaded.read_table
    monkeypatch.setattr(uploaded, "read_table", lambda *a: reads.append(a) or read_table(*a))
    app = open_page().upload(PETS)
    assert "2 notes on how your data was read" in words(app)
    app = app.set("seed", 3).set("data", "iris").set("data", "upload")
    assert "6 training rows, 0 test. 2 features" in words(app)
    assert len(reads) == 1


def test_a_failed_upload_changes_nothing_and_says_why():
    app = open_page().upload(PETS).set("positive", 0)
    before = address(app), headline(app)
    app = app.upload(b"%PDF-1.4", "pets.pdf")
    assert "not a text file or a known kind of table" in words(app)
    assert (address(app), headline(app)) == before


def test_a_refused_file_can_be_read_with_an_override():
    app = open_page("data").upload(PETS)
    stray = b"a,b\n" + b"1,x\n2,y,z\n3,y\n" * 4
    app = app.upload(stray)
    assert "was not read" in words(app) and "6 rows and 3 columns" in words(app)
    app = app.set("new_separator", "none")
    assert "was not read" not in words(app) and "12 rows and 1 column" in words(app)
    assert address(app)["separator"] == "none"


def test_a_bad_override_loses_no_setting():
    app = open_page("data", "view=table").upload(PETS).set("target", 1)
    app = app.set("header", "50")
    assert "Row 50 is empty" in words(app)
    app = app.set("header", "auto").set("separator", "none")
    assert "1 column" in words(app)
    assert address(app.set("separator", "auto"))["target"] == "2"


def test_a_file_gets_its_settings_back_after_other_data():
    app = open_page("data", "view=table").upload(PETS)
    app = app.set("spellings", True).set("target", 1)
    before = address(app)
    assert address(app.set("data", "iris").set("data", "upload")) == before
    assert "spellings" not in address(app.upload(PETS))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"x,y\n1,a\n2,a\n3,a\n4,a\n", "only one class"),
        (b"x,y\n1,a\n2,b\n3,c\n4,d\n", "a different value in every row"),
        (b"x,y\n1,a\n1,b\n1,a\n1,b\n", "no usable feature"),
        (b"x,y\n1,a\n2,b\n", "at least 3 rows"),
        (b"x,y\n1,\n2,\n3,\n", "has a value in 0 rows"),
    ],
)
@pytest.mark.parametrize("page", ["logistic", "data"])
def test_bad_choices_leave_the_controls(page, data, message):
    app = open_page(page, "data=upload&target=2&seed=4").upload(data)
    assert message in words(app)
    assert (app.control("target").value, app.control("seed").value) == (1, 4)
    if page == "data":
        assert app.options("role-0") == ["Number", "Category", "Ignored"]


def test_a_cut_starts_at_the_median_which_stays_out_of_the_link():
    app = open_page("data", "data=upload&target=2").upload(GRADES)
    assert app.control("cut_at").value == 60.25 and "cut_at" not in address(app)
    app = app.set("cut_at", 70.0)
    assert address(app)["cut_at"] == "70"
    assert "“≤ 70”, holds 73.2% of the rows" in headline(app)  # 30 of 41
    assert "Move the cut" in words(app.set("cut_at", 99.0))
    assert "different value in every row" in words(app.set("cut", False))


def test_a_link_asks_for_the_file_and_then_applies_its_settings():
    app = open_page("data", "view=table").upload(PETS, "secret.csv")
    app = app.set("spellings", True)
    link = address(app) | {"view": "columns"}
    app = follow(link, "data").upload(PETS)
    app = app.set("role-1", "category")
    link = address(app) | {"view": "results", "solver": "newton"}
    assert (link["spellings"], link["categories"]) == ("1", "2-3")
    assert not {"secret", "pet", "mass", "cat", "dog"} & set(link.values())

    waiting = follow(link)
    assert "needs your file" in words(waiting) and link.items() <= address(waiting).items()
    app = waiting.upload(PETS)
    assert link.items() <= address(app).items()
    assert " Cat " in words(app) and " cat " in words(app)


def test_a_bad_override_in_a_link_gets_a_notice():
    app = open_page(link="data=upload&header=top").upload(PETS)
    assert "header=top" in words(app) and "6 training rows" in words(app)


def test_sheets_are_chosen_by_position():
    first = pd.DataFrame({"x": range(6), "y": list("ababab")})
    data = workbook(Small=first, Large=pd.concat([first, first]).assign(z=range(0, 24, 2)))
    app = open_page("data", "view=table").upload(data, "book.xlsx")
    assert app.options("sheet") == ["Automatic", "Small", "Large"]
    app = app.set("sheet", 1)
    assert "12 rows and 3 columns" in words(app) and address(app)["sheet"] == "2"
    assert "12 training rows" in words(open_page(link="data=upload&sheet=2").upload(data))


def test_a_test_file_takes_the_place_of_the_split():
    rng = np.random.default_rng(1)
    X = rng.normal(size=(200, 3)).round(3)
    y = (X @ [1, -1, 0.5] + rng.logistic(size=200) > 0).astype(int)
    wrong = (LogisticRegression(C=np.inf, tol=1e-10).fit(X[:140], y[:140]).predict(X) != y)[140:]

    def saved(rows, label):
        lines = (
            f"{a}\t{b}\t{c}\t{label % k}" for (a, b, c), k in zip(X[rows], y[rows], strict=True)
        )
        return "\n".join(lines).encode()

    app = open_page(link="data=upload&solver=newton&test_file=1").upload(saved(slice(140), "%f"))
    assert "needs your test file" in words(app)
    app = app.upload(saved(slice(140, None), "%d"), place="sidebar-test")
    assert f"{wrong.sum()} wrong of 60 " in headline(app)
    assert "140 training rows, 60 from the test file" in words(app)
    app = app.upload(b"", place="sidebar-test")
    assert "holds no cells" in words(app) and f"{wrong.sum()} wrong of 60 " in headline(app)
    assert "6 training rows, 0 test" in words(app.upload(PETS))
