"""Predictions for typed and uploaded rows, through the pages."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from boundarylab.choices.building import build_dataset
from boundarylab.choices.target import default_choices
from boundarylab.columns.profile import profile_columns
from boundarylab.datasets.problem import prepare, split
from boundarylab.errors import DataError
from boundarylab.models import model as models
from boundarylab.models.logistic import Logistic
from boundarylab.models.tree import DecisionTree
from boundarylab.tables import ReadOptions, read_table, write_beside
from boundarylab.topics.takeaway.predictions import answers, new_rows
from boundarylab.views.blocks import Control
from boundarylab.views.reading_settings import SEPARATOR
from engine import fit_logistic, grow_tree
from tests.driver import open_page, words

# Every row over 15 is big, and of the others only the blue ones.
SHAPES = "size,colour,kind\n" + "".join(
    f"{size},{colour},{'big' if size > 15 or colour == 'blue' else 'small'}\n"
    for size in range(1, 31)
    for colour in ("red", "blue", "=1+1")
)


def trained(text):
    table = read_table(text.encode(), "train.csv", ReadOptions(header_row=int("kind" in text)))
    target = "kind" if table.has_header else table.frame.columns[0]
    dataset = build_dataset(table, default_choices(table, profile_columns(table.frame), target))
    problem = split(dataset, 0, 0)
    tree = grow_tree(problem.X_train, problem.y_train, categorical=dataset.categorical)
    return table, DecisionTree(problem, tree)


def predicted(text, training=SHAPES, added=()):
    table, model = trained(training)
    given = read_table(text.encode(), "new.csv", like=table)
    rows = new_rows(model.problem.dataset, given, table, added)
    saved = write_beside(rows.table, answers(model, rows.X))
    return pd.read_csv(
        io.BytesIO(saved), sep=given.detected.separator, decimal=given.detected.decimal or "."
    ), " ".join(rows.notes)


def test_columns_match_by_name_and_the_files_own_cells_stay_text():
    found, _ = predicted("note;COLOUR;Size\n=1+1;Red;2,5\nb;blue;3\nc;=1+1;20\n")
    assert found["predicted kind"].tolist() == ["small", "big", "big"]
    assert found["probability of big"].tolist() == [0, 1, 1]
    assert (found["note"][0], found["COLOUR"][2]) == ("'=1+1", "'=1+1")


def test_new_categories_and_gaps_are_answered_and_mentioned():
    found, notes = predicted("size,colour\n2,green\n,red\n3,red\n")
    assert found["probability of big"].tolist() == pytest.approx([1 / 3, 1 / 2, 0])
    assert "taken as missing: 1 in “size”" in notes
    assert "training table lacks: 1 in “colour”" in notes


def test_a_missing_column_is_named_unless_the_page_made_it_up():
    with pytest.raises(DataError, match="lack 1 column: “colour”"):
        predicted("size,other\n2,a\n3,b\n")
    found, _ = predicted("size,other\n2,a\n30,b\n", added=["colour"])
    assert found["probability of big"].tolist() == pytest.approx([1 / 3, 1])


def test_rows_without_a_header_match_by_position_around_the_target():
    training = "".join(f"{'yes' if x > 5 else 'no'},{x}.5,{x % 3}.5\n" for x in range(12))
    found, notes = predicted("1.5,9.5\n9.5,1.5\n", training)
    assert found.iloc[:, 2].tolist() == ["no", "yes"]
    assert "matched by position" in notes
    with pytest.raises(DataError, match="4 columns and the training table 3"):
        predicted("1,2,3,4\n5,6,7,8\n", training)


def test_many_classes_in_blocks_agree_with_scikit_learn(monkeypatch):
    monkeypatch.setattr(models, "BLOCK_ROWS", 50)
    rng = np.random.default_rng(0)
    text = "x,kind\n" + "".join(f"{i % 12 + rng.normal()},k{i % 12}\n" for i in range(240))
    problem = trained(text)[1].problem
    prepared = prepare(problem)
    fit = fit_logistic(prepared.X_train, problem.y_train, l2=1 / 240)
    found = answers(Logistic(problem, prepared.design, fit.coefficients), problem.X_train)
    theirs = LogisticRegression(tol=1e-10, max_iter=1000).fit(prepared.X_train, problem.y_train)
    proba = theirs.predict_proba(prepared.X_train)
    assert list(found) == ["predicted kind", "probability of the prediction"]
    assert found.iloc[:, 1].to_numpy() == pytest.approx(proba.max(axis=1), abs=1e-5)
    assert found.iloc[:, 0].tolist() == [f"k{code}" for code in proba.argmax(axis=1)]


def tab(text):
    return open_page("forest", "data=upload&view=takeaway&per_split=2").upload(text.encode())


def test_a_typed_row_is_answered_and_a_bad_number_is_named():
    app = tab(SHAPES).type("size", "3")
    assert "“small”, with 100 of 100" in words(app.type("colour", "red"))
    assert "“big”, with 100 of 100" in words(app.type("size", "28"))
    assert "“lots” is not a number" in words(app.type("size", "lots"))


def test_dates_are_typed_as_dates():
    days = pd.date_range("2024-01-01", periods=61)
    text = "day,x,kind\n" + "".join(
        f"{day:%Y-%m-%d},{i % 2},{'late' if i > 30 else 'early'}\n" for i, day in enumerate(days)
    )
    link = "data=upload&view=takeaway&features=1-2&per_split=2&test=0"
    app = open_page("forest", link).upload(text.encode())
    assert app.field("day").value == "2024-01-31"
    assert "Predicted: “late”" in words(app.type("day", "2024-02-25"))


def test_of_many_features_a_few_are_typed_and_names_stay_literal():
    X = np.random.default_rng(0).normal(size=(30, 999)).round(3)
    frame = pd.DataFrame(X).add_prefix("![x](y) $").assign(kind=["a", "b"] * 15)
    app = tab(frame.to_csv(index=False))
    assert [each.title for each in app.all(Control) if each.title] == [
        f"![x](y) ${j}" for j in range(3)
    ]
    assert "996 more features" in words(app)
    app = app.set("typing", [998])
    assert app.field("![x](y) $998").value


def test_an_uploaded_table_is_answered_until_it_is_removed():
    app = tab(SHAPES).upload(b"colour,size\nred,2\nblue,2\nred,29\n", place="predict")
    assert "Predicted for 3 rows: 2 “big” and 1 “small”." in words(app)
    app = app.upload(b"colour,weight\nred,2\nblue,3\n", place="predict")
    assert "lack 1 column: “size”" in words(app)
    assert "lack 1 column" not in words(app.press("Remove these rows"))


def test_a_typed_comma_means_what_it_does_in_the_training_table():
    text = "dose;kind\n" + "".join(f"{x},5;{'low' if x < 15 else 'high'}\n" for x in range(30))
    app = open_page("forest", "data=upload&view=takeaway").upload(text.encode())
    assert "Predicted: “low”" in words(app.type("dose", "1,234"))


def test_names_that_look_like_data_still_match_by_name():
    training = "2020,7,kind\n" + "".join(f"{x}.5,{x % 3}.5,{'ab'[x > 5]}\n" for x in range(12))
    found, _ = predicted("7,2020\n9,1\n1,9\n", training)
    assert found["predicted kind"].tolist() == ["a", "b"]


def test_typed_values_are_read_and_spelt_as_the_file_writes_them():
    days = pd.date_range("2024-01-29", periods=61, freq="6D")
    text = "day;amount;kind\n" + "".join(
        f"{day:%d/%m/%Y};{2 + i // 8}.{339 + i},09;{'late' if i > 30 else 'early'}\n"
        for i, day in enumerate(days)
    )
    app = open_page("forest", "data=upload&view=takeaway&features=1-2&test=0").upload(text)
    assert (app.field("day").value, app.field("amount").value) == ("27/07/2024", "5369,09")
    said = words(app.type("day", "01/12/2024").type("amount", "8.500"))
    assert "“day” is read as 2024-12-01. “amount” is read as 8500." in said
    assert "Predicted: “late”" in said


def test_the_predictions_file_returns_the_cells_unchanged():
    app = tab(SHAPES).upload("size,colour\n26,red\nunknown,blue\n2.50,red\n", place="predict")
    lines = app.download("Predictions (CSV)").decode("utf-8-sig").splitlines()
    assert [line.split(",")[0] for line in lines] == ["size", "26", "unknown", "2.50"]


def test_a_file_to_predict_has_the_reading_overrides_whether_refused_or_read():
    app = tab(SHAPES).upload("size,colour\n26,red\n2,red\n", place="predict")
    name = app.visit.work.new_rows.waiting_overrides.prefix + SEPARATOR.name
    assert "Predicted for" not in words(app.set(name, "semicolon"))
    assert "Predicted for 2 rows" in words(app.set(name, "comma"))
