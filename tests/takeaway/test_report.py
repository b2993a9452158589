"""The report and the scored table, against the page and against independent answers."""

import html
import io
import re

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.datasets.drawing import Drawing
from boundarylab.datasets.problem import split
from boundarylab.models import LEARNERS
from boundarylab.models.drivers import Drivers
from tests.driver import Visitor, headline

VERDICT = "Compared with other models"


def markup(app):
    return app.download("Report (HTML)").partition("</style>\n<div")[2]


def report(app):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup(app))).split())


def scored(app, label="Scored table (CSV)", **options):
    return pd.read_csv(io.BytesIO(app.download(label)), **options)


def customers(rows=120):
    random = np.random.default_rng(0)
    spend = random.normal(50, 10, rows).round(1)
    left = np.where(spend + random.normal(0, 8, rows) > 55, "yes", "no")
    left[:3] = ""
    plans = random.choice(["<i>basic</i>", "=1+1"], rows)
    ids = [f"{k:05}-X" for k in range(rows)]
    cells = {"id": ids, "<b>spend": [f"{x:.2f}" for x in spend], "plan": plans, "left": left}
    return pd.DataFrame(cells)


def with_customers(page):
    app = Visitor(f"/{page}&data=upload&target=4&view=takeaway")
    return app.upload(customers().to_csv(index=False), "<u>mine.csv")


@pytest.mark.parametrize(
    "link",
    [
        "logistic?step=1",
        "normalization?outlier=1",
        "regularization?data=iris",
        "tree?data=colic&id=1",
        "forest?data=iris&trees=10",
    ],
)
def test_the_report_and_the_scored_table_have_the_pages_accuracy(link):
    app = Visitor(f"/{link}&view=takeaway")
    table = scored(app, dtype=str)
    predicted = next(name for name in table if name.startswith("predicted "))
    tested = table[table["used for"] == "test"]
    accuracy = np.mean(tested[predicted] == tested[predicted.removeprefix("predicted ")])
    assert f"right on {accuracy:.1%} of {len(tested)} test rows" in report(app)
    assert f"{accuracy:.1%}" in headline(app) or link.startswith("normalization")
    assert ("The page added" in report(app)) == bool(re.search("outlier|&id", link))
    assert "not a converged optimum" in report(app) or "step=1" not in link


def test_the_report_scores_as_scikit_learn_does_and_keeps_users_text_as_text():
    app = with_customers("threshold?threshold=0.3")
    table, said = scored(app).query("`used for` == 'test'"), report(app)
    y, predicted = table["left"] == "yes", table["probability of yes"] >= 0.3
    assert f"AUC {metrics.roc_auc_score(y, table['probability of yes']):.3f} 0.500" in said
    assert f"balanced accuracy {metrics.balanced_accuracy_score(y, predicted):.1%} 50.0%" in said
    assert f"recall {metrics.recall_score(y, predicted):.1%}" in said
    assert f"precision {metrics.precision_score(y, predicted):.1%}" in said
    assert "“<u>mine.csv” has 120 rows and 4 columns" in said
    assert "Set aside 3 rows without a target" in said
    assert "Left out (looks like an ID): “id”" in said
    assert "relies most on “<b>spend”" in said
    assert not re.search("<[biu]>", markup(app))


def test_the_scored_table_keeps_every_cell_and_puts_the_likeliest_first():
    table = scored(with_customers("logistic?"), dtype=str, keep_default_na=False)
    assert table["probability of yes"].astype(float).is_monotonic_decreasing
    given = customers().replace("=1+1", "'=1+1").iloc[table["place in the table"].astype(int) - 1]
    assert table.iloc[:, :4].to_numpy().tolist() == given.to_numpy().tolist()
    assert ((table["used for"] == "nothing (no target)") == (table["left"] == "")).all()


def test_a_test_file_is_scored_too():
    app = with_customers("logistic?")
    app.upload(customers(40).to_csv(index=False), "later.csv", "sidebar-test")
    assert len(scored(app, "Scored test file (CSV)")) == 40
    assert "test" not in set(scored(app)["used for"])
    assert "“later.csv” has 40 rows" in report(app)


@pytest.mark.parametrize(("name", "other"), [("seed", 1), ("test", 40), ("features", [0, 1])])
def test_the_verdict_is_given_only_for_the_rows_that_it_is_about(name, other):
    app = Visitor("/tree?data=iris&view=takeaway")
    assert VERDICT not in report(app)
    app.go_to("compare").set("trees", 10).set("view", "takeaway")
    verdict = re.search(f"{VERDICT}.*The data", report(app))[0]
    assert verdict in report(app.go_to("tree"))
    usual = app.control(name).value
    assert VERDICT not in report(app.set(name, other))
    assert verdict in report(app.set(name, usual))


@pytest.mark.parametrize("learner", LEARNERS.values(), ids=LEARNERS)
def test_every_model_is_driven_by_the_feature_that_decides_the_class(learner):
    X = np.random.default_rng(1).normal(size=(200, 3))
    features = tuple(map(Feature, "abc"))
    problem = split(Dataset(X, (X[:, 1] > 0).astype(int), features, ("n", "y"), "t"), 0.25, 0)
    drivers = Drivers.of(learner.fit(problem, *(s.default for s in learner.settings(problem))))
    # Half of the rows get a value from the other side.
    reach = np.ptp(drivers.model.predict_proba(X)[:, 1])
    assert drivers.importances() == pytest.approx([0, reach / 2, 0], abs=0.1) and reach > 0.75
    values, proba = drivers.partial_dependence(1)
    assert proba[[0, -1], 1] == pytest.approx([0, 1], abs=0.15)
    assert [drivers.classes_near(1, values, k).mean() for k in (0, 4)] == [0, 1]


def test_a_drawing_is_reported_on_and_scored():
    app = Visitor("/tree?data=drawn&view=takeaway")
    points = np.random.default_rng(0).random((20, 2))
    app.visit.work.drawing = Drawing(points, np.arange(20) % 2)
    assert "No rows were held out" in report(app.show())
    assert scored(app)["used for"].tolist() == ["training"] * 20


@pytest.mark.parametrize("link", ["degree=3&lambda=0", "data=penguins&penalty=l2&lambda=0.3"])
def test_a_model_with_noise_columns_has_a_report_with_the_pages_accuracy(link):
    app = Visitor(f"/regularization?junk=50&view=takeaway&{link}")
    said = report(app)
    assert f"The model is right on {headline(app).split()[0]} of" in said
    assert "The page added “noise 1”" in said
