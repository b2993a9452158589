from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from benchmarks.uploads import messy_csv
from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.datasets.problem import split
from boundarylab.errors import DataError
from boundarylab.topics.compare import entrants
from boundarylab.topics.compare.trials import (
    MEASURES,
    Trial,
    cross_validate,
    deal,
    fit_finally,
    joined,
)
from boundarylab.topics.compare.verdict import BASELINE, SHOWN_ORDER, Standings, verdict
from engine.prepare import stratified_folds
from tests.app_driver import address, control, headline, open_page, rerun, scenes, words

LEARNERS = {
    "plain": (entrants.logistic, (1,)),
    "lifted": (entrants.logistic, (2,)),
    "tree": (entrants.pruned_tree, (1,)),
    "forest": (entrants.forest, (10, 1)),
    BASELINE: (entrants.majority, ()),
}


def try_out(learn, size, rounds):
    return joined(cross_validate(learn, size, rounds), fit_finally(learn, size, rounds.final))


def generated(code, rows=200):
    return split(GENERATED[code].dataset(rows, 0.3, 0), 0.25, 0)


def tuned_by_scikit_learn(X, y, degree):
    def model(strength, rows):
        ridge = LogisticRegression(C=1 / (strength * rows), solver="newton-cholesky", tol=1e-9)
        return make_pipeline(
            PolynomialFeatures(degree, include_bias=False), StandardScaler(), ridge
        )

    def inner_loss(strength):
        return sum(
            metrics.log_loss(y[b], model(strength, len(a)).fit(X[a], y[a]).predict_proba(X[b]))
            for a, b in stratified_folds(y, 3, 0)[: 1 if len(y) > 1500 else 3]
        )

    rises = np.diff([*map(inner_loss, entrants.STRENGTHS), np.inf]) >= 0
    return model(entrants.STRENGTHS[rises.argmax()], len(y)).fit(X, y)


@pytest.mark.parametrize(
    ("code", "degree", "rows"), [("moons", 3, 200), ("three", 1, 200), ("moons", 2, 4000)]
)
def test_each_round_scores_what_a_nested_scikit_learn_pipeline_does(code, degree, rows):
    rounds = deal(generated(code, rows), 3)
    trial = try_out(entrants.logistic, (degree,), rounds)
    for index, problem in enumerate(rounds.problems):
        model = tuned_by_scikit_learn(problem.X_train, problem.y_train, degree)
        X, y = problem.X_judged, problem.y_judged
        proba = model.predict_proba(X)
        expected = [
            model.score(X, y),
            metrics.balanced_accuracy_score(y, model.predict(X)),
            metrics.roc_auc_score(y, proba if code == "three" else proba[:, 1], multi_class="ovr"),
            metrics.log_loss(y, proba),
        ]
        assert [trial.scores[m][index] for m in MEASURES] == pytest.approx(expected, abs=3e-3)


@pytest.mark.parametrize("rows", [200, 3000])
@pytest.mark.parametrize("name", LEARNERS)
def test_rows_outside_a_fold_cannot_change_its_model(name, rows):
    fold = deal(generated("moons", rows), 5).problems[0]
    X, y = fold.dataset.X.copy(), fold.dataset.y.copy()
    outside = np.setdiff1d(np.arange(len(y)), fold.train)
    X[outside], y[outside] = 1000 * X[outside] + 50, 1 - y[outside]
    spoilt = replace(fold, dataset=replace(fold.dataset, X=X, y=y))
    learn, size = LEARNERS[name]
    first, second = (learn(each, *size).predict_proba(fold.dataset.X) for each in (fold, spoilt))
    assert np.array_equal(first, second)


@pytest.mark.parametrize("seed", range(3))
def test_pure_noise_crowns_no_model(seed):
    rng = np.random.default_rng(seed)
    features = tuple(Feature(f"x{j}") for j in range(6))
    noise = Dataset(rng.standard_normal((160, 6)), np.arange(160) % 2, features, ("a", "b"), "y")
    rounds = deal(split(noise, 0, seed), 5)
    trials = {name: try_out(*how, rounds) for name, how in LEARNERS.items()}
    for measure in MEASURES:
        assert "no model is shown to beat" in verdict(Standings(rounds, trials, measure))


def judged(measure, **means):
    rng = np.random.default_rng(0)
    trials = {
        name: Trial((None,), {measure: means[name] + rng.normal(0, 0.01, 6)})
        for name in SHOWN_ORDER
    }
    return verdict(Standings(None, trials, measure))


def test_the_verdict_tells_a_win_from_a_tie_and_prefers_the_simpler_model():
    rest = {"lifted": 0.7, "tree": 0.7, "baseline": 0.5}
    assert "the forest wins" in judged("accuracy", plain=0.7, forest=0.9, **rest)
    tie = judged("accuracy", plain=0.893, forest=0.9, **rest)
    assert "the forest scores best" in tie
    assert "plain logistic regression is within noise" in tie
    assert "The pruned tree and lifted logistic regression are behind by more than noise" in tie
    assert tie.endswith("choice is plain logistic regression.")
    assert "plain logistic regression wins" in judged("loss", plain=0.2, forest=0.9, **rest)


def test_the_page_shows_the_folds_mean_and_spread_beside_the_baseline():
    app = open_page("compare", "data=screening&rows=500")
    problem = split(GENERATED["screening"].dataset(500, 0.3, 0, 0.05), 0.25, 0)
    X, y = problem.X_train, problem.y_train
    scores = cross_val_score(DummyClassifier(), X, y, cv=stratified_folds(y, 5, 0))
    assert f"Baseline {scores.mean():.1%} ± {scores.std(ddof=1):.1%} 50.0% ± 0.0%" in words(app)
    assert "By AUC" in headline(app) and "0.500 always guessing “healthy”" in headline(app)


def test_every_model_learns_from_every_training_row():
    app = open_page("compare", "data=moons&rows=10000&trees=10&folds=3&view=folds")
    assert "Fold 1 5,000 2,500" in words(app) and "Final fit 7,500 2,500" in words(app)
    problem = generated("moons", 10_000)
    assert entrants.pruned_tree(problem, 1).model.size[0] == 7500
    forest = entrants.forest(problem, 10, 1).model
    assert forest.training_rows == forest.rows == 7500
    # Only a fit to all the rows has the errors that sum to 0 over them all.
    proba = entrants.logistic(problem, 2).predict_proba(problem.X_train)
    assert proba[:, 1].mean() == pytest.approx(problem.y_train.mean(), abs=1e-5)


@pytest.mark.parametrize("code", ["moons", "circles"])
def test_a_tree_tuned_on_one_split_is_as_good_as_one_tuned_on_three(code, monkeypatch):
    problem = generated(code, 8000)
    quick = fit_finally(entrants.pruned_tree, (1,), problem)
    monkeypatch.setattr(entrants, "MANY_ROWS", np.inf)
    thorough = fit_finally(entrants.pruned_tree, (1,), problem)
    assert quick.scores["accuracy"] == pytest.approx(thorough.scores["accuracy"], abs=0.015)


def test_a_control_refits_only_what_it_affects(monkeypatch):
    fitted = []

    def noting(work):
        return lambda *given, **named: fitted.append(work.__name__) or work(*given, **named)

    for name in ("fit_logistic", "grow_tree", "grow_forest"):
        monkeypatch.setattr(entrants, name, noting(getattr(entrants, name)))
    app = open_page("compare")
    for name, value, expected in [
        ("by", "auc", {}),
        ("trees", 10, {"grow_forest": 6}),
        ("degree", 2, {"fit_logistic": 6}),
        ("folds", 3, {"fit_logistic": 6, "grow_tree": 3, "grow_forest": 3}),
    ]:
        fitted.clear()
        app = rerun(control(app, name).set_value(value))
        assert Counter(fitted) == expected


def test_defaults_fall_with_the_size_of_the_table_and_the_page_says_so():
    def defaults(app):
        return [address(app)[name] for name in ("trees", "folds", "min_leaf")]

    assert defaults(open_page("compare")) == ["50", "5", "1"]
    app = rerun(open_page("compare").sidebar.file_uploader[0].upload("a.csv", messy_csv(10_000)))
    assert defaults(app) == ["10", "3", "20"]
    assert "only 10 trees" in headline(app) and "at least 20 rows" in headline(app)
    rare = open_page("compare", "data=screening&rows=50000&prevalence=0.001")
    assert defaults(rare) == ["10", "3", "1"]


@pytest.mark.parametrize(("data", "level"), [("moons", "4 = 0.0125"), ("weather", "3 = 0.0167")])
def test_the_level_against_the_baseline_is_shared_among_the_models_entered(data, level):
    assert f"below 0.05 / {level}" in words(open_page("compare", f"data={data}&view=noise"))


def test_a_straight_line_is_clearly_behind_on_circles():
    app = open_page("compare", "data=circles&view=noise")
    assert "Plain logistic regression is behind by more than noise" in headline(app)
    assert "5 – 0 – 0" in words(app)


def test_a_tiny_table_of_categories_leaves_out_the_lift_and_says_why():
    app = open_page("compare", "data=accidents&view=folds")
    assert scenes(app)[0]["panels"][1]["rows"] == [
        ["Left out. There are no number features to lift."]
    ]
    assert "no model is shown to beat" in headline(app) and "Final fit 9 0" in words(app)


def test_one_row_a_class_cannot_be_cross_validated():
    dataset = Dataset(np.eye(2), np.arange(2), (Feature("a"), Feature("b")), ("a", "b"), "y")
    with pytest.raises(DataError, match="at least two training rows"):
        deal(split(dataset, 0, 0), 5)


def test_models_too_large_for_memory_are_left_out_at_once():
    rounds = deal(split(GENERATED["moons"].dataset(50_000, 0.3, 0), 0, 0), 5)
    assert "at most 160 trees" in cross_validate(entrants.forest, (200, 1), rounds).excuse
    features = tuple(Feature(f"x{j}") for j in range(30))
    wide = Dataset(np.eye(30), np.arange(30) % 2, features, ("a", "b"), "y")
    trial = try_out(entrants.logistic, (3,), deal(split(wide, 0, 0), 5))
    assert "Degree 3 would need 5,455 weights" in trial.excuse and not trial.fits
