"""What the threshold page prints, against scikit-learn."""

import json
import runpy

import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.problem import split
from boundarylab.models.script import ROWS_FILE, split_rows
from boundarylab.tables import write_csv
from boundarylab.topics.threshold.evaluation import one_against_rest
from tests.driver import address, at_rest, headline, numbers, open_page, scenes, script, words

VIEWS = ("scores", "calibration", "imbalance", "resampling")


def expected(X, y, problem):
    model = LogisticRegression(solver="newton-cholesky", tol=1e-12)
    pipeline = make_pipeline(StandardScaler(), model).fit(X[problem.train], y[problem.train])
    return y[problem.scored], pipeline.predict_proba(X[problem.scored])[:, 1]


def screening():
    dataset = GENERATED["screening"].dataset(2000, 0.3, 0, 0.05)
    return expected(dataset.X, dataset.y, split(dataset, 0.25, 0))


def bar_texts(panel):
    return [each.split(": ")[-1] for each in panel["alt"].split(". ", 1)[1].split(", ")]


def uploaded(lines, link=""):
    app = open_page("threshold", link)
    return app.upload("\n".join(lines))


def assert_every_frame_equals_scikit_learn(scene, y, proba, every):
    confusion = scene["panels"][2]["marks"][1]["text"]
    for frame in range(0, len(scene["labels"]), every):
        flagged = proba >= float(scene["labels"][frame].split()[1])
        tn, fp, fn, tp = metrics.confusion_matrix(y, flagged).ravel()
        assert confusion[frame] == [f"{each:,}" for each in (fn, tp, tn, fp)]
        rates = [
            metrics.recall_score(y, flagged),
            metrics.precision_score(y, flagged, zero_division=np.nan),
            metrics.recall_score(y, flagged, pos_label=0),
            metrics.f1_score(y, flagged),
            metrics.accuracy_score(y, flagged),
        ]
        shown = [score["value"][frame][0] for score in scene["scores"]]
        assert shown == [f"{rate:.1%}".replace("nan%", "–") for rate in rates]
    assert [panel["title"] for panel in scene["panels"][3:5]] == [
        f"ROC: area {metrics.roc_auc_score(y, proba):.3f}",
        f"Precision-recall: area {metrics.average_precision_score(y, proba):.3f}",
    ]


def test_scores_confusion_and_areas_equal_scikit_learn():
    app = open_page("threshold")
    scene = scenes(app)[0]
    assert scene["labels"][scene["frame"]] == "threshold 0.5"
    assert_every_frame_equals_scikit_learn(scene, *screening(), every=4)
    assert "44.0% recall 11 / (11 + 14)" in headline(app)
    assert "always “healthy”: 95.0%" in headline(app)
    assert "10 × 14 + 1 × 2 = 142" in words(app)


def test_tied_scores_equal_scikit_learn():
    x = np.repeat([0.0, 1.0, 2.0], 6)
    y = np.array([0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1, 1, 1, 1, 1])
    app = uploaded(["dose,ill", *(f"{a + 0.5},{b}" for a, b in zip(x, y, strict=True))])
    model = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10)).fit(x[:, None], y)
    proba = model.predict_proba(x[:, None])[:, 1]
    assert_every_frame_equals_scikit_learn(scenes(app)[0], y, proba, every=9)


def test_one_class_stands_against_the_rest():
    dataset = GENERATED["three"].dataset(200, 0.8, 0)
    app = open_page("threshold", "data=three&noise=0.8&class=3")
    y, proba = expected(dataset.X, (dataset.y == 2).astype(int), split(dataset, 0.25, 0))
    assert_every_frame_equals_scikit_learn(scenes(app)[0], y, proba, every=13)
    assert [(key["label"], key["color"]) for key in scenes(app)[0]["panels"][0]["legend"]][1] == (
        "C",
        2,
    )


def test_the_class_to_find_starts_as_the_rarest_that_can_be_learned():
    labels = ["common"] * 90 + ["rare"] * 40 + ["stray"] * 3
    table = "x,kind\n" + "".join(f"{i * 0.37 % 9:.2f},{label}\n" for i, label in enumerate(labels))
    setting = open_page("threshold", "data=upload").upload(table).control("class").setting
    assert setting.names[setting.default] == "rare"


def test_the_threshold_stays_when_the_model_changes_and_a_button_goes_to_the_best():
    app = open_page("threshold", "threshold=0.37")
    app = app.set("prevalence", 0.01)
    assert "At 0.37 " in headline(app)
    app = app.press("Go to the best threshold")
    best = address(app)["threshold"]
    assert f"At {best} " in headline(app)
    assert f"picks {best}," in headline(app)


def test_calibration_equals_scikit_learn():
    for bins, strategy in (("width", "uniform"), ("rows", "quantile")):
        scene = scenes(open_page("threshold", f"view=calibration&bins={bins}"))[1]
        observed, promised = calibration_curve(*screening(), n_bins=10, strategy=strategy)
        rows = scene["panels"][1]["rows"][1:]
        assert [float(row[0].replace("−", "-")) for row in rows] == pytest.approx(
            promised, rel=6e-3
        )
        assert [row[-1] for row in rows] == [f"{share:.1%}" for share in observed]


def test_resampling_counts_the_rows_and_shows_the_inflated_probabilities():
    scene = scenes(open_page("threshold", "view=resampling"))[1]
    titles = [panel["title"] for panel in scene["panels"]]
    assert titles[:2] == ["Oversampling adds 1,350 copies", "Undersampling drops 1,350 rows"]
    assert "1,425 / 75 = 19 times" in scene["caption"]
    true, plain, *remedied = (float(text[:-1]) for text in bar_texts(scene["panels"][3]))
    assert (true, plain) == (5.0, round(100 * screening()[1].mean(), 1))
    assert min(remedied) > 4 * true


def test_the_script_taken_away_makes_the_mistakes_shown(tmp_path, monkeypatch):
    app = open_page("threshold", "data=three&noise=1&class=1&degree=2&threshold=0.07&view=takeaway")
    problem = one_against_rest(split(GENERATED["three"].dataset(200, 1.0, 0), 0.25, 0), 0).problem
    monkeypatch.chdir(tmp_path)
    (tmp_path / ROWS_FILE).write_bytes(write_csv(split_rows(problem)))
    (tmp_path / "script.py").write_text(script(app), encoding="utf-8")
    predicted = runpy.run_path("script.py")["predicted"]
    tn, fp, fn, tp = metrics.confusion_matrix(problem.y_scored, predicted).ravel()
    assert f"recall {tp} / ({tp} + {fn})" in headline(app)
    assert f"specificity {tn} / ({tn} + {fp})" in headline(app)


@pytest.mark.parametrize("view", VIEWS[:3])
def test_too_few_positives_are_owned_up_to(view):
    app = open_page("threshold", f"prevalence=0.0001&rows=50000&view={view}")
    scene = scenes(app)[-1]
    assert "Too few to judge: with only 1 “ill” among" in at_rest(scene, scene["caption"])


def test_the_true_share_is_stated_when_the_rows_cannot_hold_the_one_asked_for():
    app = open_page("threshold", "prevalence=0.0001&rows=2000")
    assert "2 of 2,000 rows are “ill”: 1 in 1,000." in words(app)


@pytest.mark.parametrize(
    "link",
    [
        "data=accidents",
        "data=weather&features=1",
        "data=colic&degree=2",
        "data=penguins&test=0",
        "data=blobs&noise=0&ridge=0&threshold=1",
        "rows=20&prevalence=0.0001&test=5",
        "rows=20&prevalence=0.0001&test=50",
        "prevalence=0.5&threshold=0",
        "model=tree&data=weather",
        "model=forest&trees=10&rows=200",
    ],
)
def test_every_view_draws_awkward_data(link):
    for view in VIEWS:
        app = open_page("threshold", f"{link}&view={view}")
        assert len(scenes(app)) == 1 + (view != "scores")
        assert not any(word in json.dumps(scenes(app)) + words(app) for word in ("nan", "inf%"))


@pytest.mark.parametrize("seed", range(6))
def test_the_remedy_called_cheapest_is_the_cheapest_by_the_costs_set(seed):
    miss, alarm = np.random.default_rng(seed).choice([1, 5, 50], 2)
    model = ("logistic", "tree", "forest")[seed % 3]
    link = f"view=imbalance&rows=400&trees=10&seed={seed}&model={model}&miss={miss}&alarm={alarm}"
    scene = scenes(open_page("threshold", link))[1]
    missed, alarms, cost = (np.array(numbers(bar_texts(each))) for each in scene["panels"][1:4])
    assert np.array_equal(cost, miss * missed + alarm * alarms)
    names = [row[0] for row in scene["panels"][4]["rows"][1:]]
    assert [f"“{name}”" in scene["caption"] for name in names] == list(cost == cost.min())
    assert ("Class weights" in names) == (model == "logistic")
