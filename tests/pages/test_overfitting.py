"""The Overfitting page's numbers against scikit-learn, and its sentences against its numbers."""

import random
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from benchmarks.uploads import messy_csv
from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.problem import split
from boundarylab.figures.plane import Plane
from boundarylab.models import LEARNERS
from boundarylab.topics.overfitting import results
from boundarylab.topics.overfitting.maps import LEVEL, MapGrid
from boundarylab.topics.overfitting.settings import AXES
from tests.driver import address, headline, numbers, open_page, scenes, staged_scenes, tables, words


def page(link=""):
    return open_page("overfitting", link)


def moons(rows=200, noise=0.6):
    return split(GENERATED["moons"].dataset(rows, noise, 0), 0.25, 0)


def study_of(code, problem):
    return results.make_study(AXES[code], Plane(problem, (0, 1)))


def polynomial(degree, strength, rows):
    fit = LogisticRegression(C=1 / strength / rows, solver="newton-cholesky", tol=1e-10)
    return make_pipeline(PolynomialFeatures(degree, include_bias=False), StandardScaler(), fit)


def column(app, name):
    return np.array(numbers(tables(app)[0][name]))


@pytest.mark.parametrize(
    ("code", "steps", "theirs"),
    [
        ("degree", 6, lambda degree, rows: polynomial(int(degree), 1e-7, rows)),
        ("penalty", 8, lambda strength, rows: polynomial(6, strength, rows)),
        # In deeper trees splits tie, and scikit-learn picks among them at random.
        ("depth", 2, lambda depth, rows: DecisionTreeClassifier(max_depth=int(depth))),
    ],
)
def test_errors_equal_scikit_learn(code, steps, theirs):
    app, problem = page(f"noise=0.6&model={code}"), moons()
    X, y, folds = problem.dataset.X, problem.dataset.y, problem.folds(5)
    for step, value in enumerate(scenes(app)[0]["values"][:steps]):
        held_out = cross_val_score(theirs(value, 120), X, y, cv=[(f.train, f.test) for f in folds])
        final = theirs(value, 150).fit(problem.X_train, problem.y_train)
        expected = {
            "training error": 1 - final.score(problem.X_train, problem.y_train),
            "validation error": 1 - held_out.mean(),
            "standard error": held_out.std(ddof=1) / 5**0.5,
        }
        for name, share in expected.items():
            assert column(app, name)[step] == pytest.approx(100 * share, abs=0.051)
        if step == scenes(app)[0]["frame"]:
            wrong = (final.predict(problem.X_scored) != problem.y_scored).sum()
            assert f"gets {wrong} wrong of the 50 test rows" in words(app)


def test_leaving_one_out_equals_scikit_learn():
    app, problem = page("noise=0.6&rows=50&folds=200"), moons(50)
    rows = len(problem.train)
    right = cross_val_score(
        polynomial(1, 1e-7, rows - 1), problem.X_train, problem.y_train, cv=LeaveOneOut()
    )
    assert f"mean of {rows} folds" in headline(app)
    assert column(app, "validation error")[0] == pytest.approx(100 - 100 * right.mean(), abs=0.051)


def test_a_right_model_has_no_bias_and_the_bayes_error_is_the_textbook_one():
    app = page("data=overlap&rows=2000")
    bias, variance, noise = (column(app, name) for name in ("bias²", "variance", "noise"))
    assert bias[0] < 0.0002
    assert (np.diff(variance) > 0).all()
    assert bias + variance + noise == pytest.approx(column(app, "squared error"), abs=2e-4)
    bayes = float(re.search(r"Bayes error, about ([\d.]+)%", words(app))[1])
    assert bayes == pytest.approx(100 * norm.cdf(-np.hypot(0.55, 0.4) / 0.58), abs=0.8)
    assert bayes <= column(app, "true error").min() < bayes + 0.3


def test_a_table_shows_the_variance_alone():
    app = page("data=penguins")
    assert address(app)["model"] == "depth"
    assert list(tables(app)[0])[-2:] == ["standard error", "variance"]
    assert "bootstrap sample" in scenes(app)[0]["panels"][1]["note"]


def test_test_rows_play_no_part_in_the_choice():
    problem = moons()
    y = problem.dataset.y.copy()
    y[problem.test] ^= 1
    flipped = replace(problem, dataset=replace(problem.dataset, y=y))
    ours, other = (results.validate(study_of("depth", each), 5) for each in (problem, flipped))
    assert (ours.fold_wrong == other.fold_wrong).all()
    assert results.count_test_mistakes(ours) + results.count_test_mistakes(other) == 50


@pytest.mark.parametrize("learner", LEARNERS.values(), ids=lambda each: each.code)
def test_every_learner_joins_with_its_own_axes(learner):
    assert learner.flexibility
    for axis in learner.flexibility:
        assert AXES[axis.code] is axis
        training = column(page(f"model={axis.code}&rows=50"), "training error")
        assert training[-1] < training[0]


def test_an_outline_lies_where_the_prediction_changes():
    problem = split(GENERATED["three"].dataset(200, 0.5, 0), 0.25, 0)
    grid = MapGrid(study := study_of("degree", problem))
    proba = results.validate(study, 2).fitted(grid.X)
    inside = grid.outline(proba).reshape(study.steps, 2, -1) > LEVEL
    assert (inside == (proba.argmax(axis=2)[:, None] == grid.outlined[:, None])).all()


@pytest.mark.parametrize("seed", range(8))
def test_captions_agree_with_the_table(seed):
    chance = random.Random(seed)
    data, model = chance.choice(list(GENERATED)), chance.choice(["degree", "penalty", "depth"])
    app = page(f"data={data}&model={model}&noise={chance.choice([0.3, 1])}&rows=200&seed={seed}")
    scene, best = scenes(app)[0], scenes(app)[0]["frame"]
    training, error = column(app, "training error"), column(app, "validation error")
    margin = column(app, "standard error")[best]
    bias, variance = column(app, "bias²"), column(app, "variance")
    assert best == error.argmin()
    for step, (caption,) in enumerate(scene["caption"]):
        assert scene["labels"][best] in caption
        assert ("picks" in caption or "does not beat" in caption) == (step == best)
        if "within one standard error" in caption:
            assert error[step] <= error[best] + margin + 0.11
        elif step != best:
            assert error[step] >= error[best] + margin - 0.11
        if "Underfitting" in caption:
            assert step < best and training[step] > training[best]
        if "Overfitting" in caption:
            assert step > best and training[step] <= training[best]
            assert f"{error[best]}% to {error[step]}%" in caption
        larger, smaller = (bias, variance) if "Bias²" in caption else (variance, bias)
        assert larger[step] >= smaller[step]


def test_folds_hold_out_each_row_once_and_average_to_the_headline():
    app = page("noise=0.6&view=folds&flexibility=5")
    captions = " ".join(caption for (caption,) in scenes(app)[1]["caption"])
    counts = re.findall(r"fitted to (\d+) rows, and gets (\d+) wrong of the (\d+)", captions)
    fitted, wrong, held_out = np.array(counts, int).T
    assert (held_out.sum(), set(fitted + held_out)) == (150, {150})
    mean = f"{np.mean(wrong / held_out):.1%}"
    assert f"is the validation error, {mean}" in captions
    assert headline(app).startswith(f"{mean} validation error")


def test_the_learning_curve_ends_at_the_validation_error():
    study = study_of("degree", moons())
    curve = results.learning_curve(study, 5)
    assert curve.rows[-1] == 120 and (np.diff(curve.rows) > 0).all()
    assert curve.validation[-1] == pytest.approx(results.validate(study, 5).curve.mean)
    assert curve.mistakes.mean(axis=2) == pytest.approx(curve.validation)


def test_the_answer_on_more_rows_comes_true():
    """It is checked against the true error that four times the rows bring."""
    gains = {"Hardly": [], "Probably": [], "Perhaps": []}
    for seed in range(3):
        app = page(f"data=circles&noise=0.6&seed={seed}&rows=2000")
        later, now = column(app, "true error"), column(app.set("rows", 500), "true error")
        app.set("view", "rows")
        for step in range(1, 6):
            gains[re.search("|".join(gains), words(app.rest(step)))[0]].append((now - later)[step])
    assert max(gains["Hardly"]) < 1
    assert min(gains["Probably"]) > 0
    assert np.mean(gains["Probably"]) > 2 * np.mean(gains["Hardly"])


def test_a_large_table_is_studied_through_a_stated_sample(monkeypatch):
    monkeypatch.setattr(results, "MOST_ROWS", 1000)
    app = page("data=upload&model=penalty").upload(messy_csv(2000))
    assert "a random 1,000 of the 1,500 training rows" in words(app)
    assert "wrong of 1,000" in headline(app)


def test_a_large_model_gets_only_strong_penalties_and_a_huge_one_is_refused():
    app = page("data=upload&model=penalty&folds=2").upload(messy_csv(300, classes=25))
    assert scenes(app)[0]["values"] == [1, 0.1, 0.01, 0.001]
    app = page("data=upload&model=penalty").upload(messy_csv(3000, classes=100))
    assert "are refitted to these rows" in words(app)


def test_a_degree_needs_numbers():
    assert "The degree cannot be raised here" in words(page("data=weather&model=degree"))


def test_the_errors_show_before_the_refits_when_the_visitor_has_waited():
    stages = staged_scenes("/overfitting", 2)
    seen = [[type(panel).__name__ for panel in scene.panels] for scene in stages]
    assert seen == [["Chart", "TablePanel"] * 2, ["Chart"] * 4]


def test_the_page_opens_on_data_that_clearly_underfits_and_overfits():
    errors = numbers(tables(open_page("overfitting"))[0]["validation error"])
    assert min(errors[0], errors[-1]) > min(errors) + 3
