from collections import Counter
from concurrent.futures import Executor, Future
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from benchmarks.uploads import messy_csv
from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.datasets.problem import split
from boundarylab.errors import DataError
from boundarylab.models import LEARNERS, forest, logistic, tree
from boundarylab.models.model import Learner, Model
from boundarylab.topics.compare.measures import MEASURES
from boundarylab.topics.compare.results import (
    baseline,
    evaluate,
    fits_of,
    make_rounds,
    quick_rounds,
)
from boundarylab.topics.compare.verdict import Standings, verdict
from boundarylab.views.blocks import Download
from boundarylab.views.memory import Runner
from engine.prepare import stratified_folds
from tests.driver import (
    address,
    at_rest,
    headline,
    numbers,
    open_page,
    scenes,
    staged_scenes,
    tables,
    words,
)

PLAIN, POLYNOMIAL = logistic.LEARNER.variants
QUICK = {PLAIN: (), POLYNOMIAL: (2,), tree.LEARNER: (1,), forest.LEARNER: (10, 1)}


def generated(code, rows=200):
    return split(GENERATED[code].dataset(rows, 0.3, 0), 0.25, 0)


def problem_of(X, y, seed=0):
    features = tuple(Feature(f"x{j}") for j in range(X.shape[1]))
    return split(Dataset(X, y.astype(np.intp), features, ("a", "b"), "y"), 0, seed)


def evaluated(learner, values, rounds):
    return evaluate(learner, fits_of(learner, values, rounds), rounds)


def standings_by_measure(problem):
    rounds = make_rounds(problem, 5)
    results = tuple(evaluated(learner, values, rounds) for learner, values in QUICK.items())
    return {code: Standings(results, baseline(rounds), code) for code in MEASURES}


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

    rises = np.diff([*map(inner_loss, logistic.STRENGTHS), np.inf]) >= 0
    return model(logistic.STRENGTHS[rises.argmax()], len(y)).fit(X, y)


def scikit_scores(y, proba):
    return [
        metrics.accuracy_score(y, proba.argmax(axis=1)),
        metrics.balanced_accuracy_score(y, proba.argmax(axis=1)),
        metrics.roc_auc_score(y, proba if proba.shape[1] > 2 else proba[:, 1], multi_class="ovr"),
        metrics.log_loss(y, proba),
    ]


@pytest.mark.parametrize(
    ("code", "degree", "rows"), [("moons", 3, 200), ("three", 1, 200), ("moons", 2, 4000)]
)
def test_each_round_scores_what_a_nested_scikit_learn_pipeline_does(code, degree, rows):
    rounds = make_rounds(generated(code, rows), 3)
    result, held_out = evaluated(POLYNOMIAL, (degree,), rounds), []
    for index, problem in enumerate(rounds.problems):
        model = tuned_by_scikit_learn(problem.X_train, problem.y_train, degree)
        held_out.append((problem.y_scored, model.predict_proba(problem.X_scored)))
        ours = [result.by_round[measure][index] for measure in MEASURES]
        assert ours == pytest.approx(scikit_scores(*held_out[-1]), abs=3e-3)
    pooled = scikit_scores(*map(np.concatenate, zip(*held_out[:-1], strict=True)))
    assert [result.score(measure) for measure in MEASURES] == pytest.approx(pooled, abs=3e-3)


@pytest.mark.parametrize("rows", [200, 3000])
@pytest.mark.parametrize("learner", QUICK, ids=lambda learner: learner.code)
def test_rows_outside_a_fold_cannot_change_its_model(learner, rows):
    fold = generated("moons", rows).folds()[0]
    X, y = fold.dataset.X.copy(), fold.dataset.y.copy()
    outside = np.setdiff1d(np.arange(len(y)), fold.train)
    X[outside], y[outside] = 1000 * X[outside] + 50, 1 - y[outside]
    spoilt = replace(fold, dataset=replace(fold.dataset, X=X, y=y))
    first, second = (learner.fit(each, *QUICK[learner]) for each in (fold, spoilt))
    assert np.array_equal(first.predict_proba(fold.dataset.X), second.predict_proba(fold.dataset.X))


def test_pure_noise_seldom_gets_a_winner():
    winners = Counter()
    for seed in range(20):
        rng = np.random.default_rng(seed)
        problem = problem_of(rng.standard_normal((100, 4)), rng.random(100) < 0.4, seed)
        for code, standings in standings_by_measure(problem).items():
            winners[code] += "is real" in verdict(standings)
    assert max(winners.values()) <= 1


@pytest.mark.parametrize("seed", range(3))
def test_a_few_points_on_thousands_of_rows_are_real_at_any_seed(seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((3000, 2))
    problem = problem_of(X, 1.5 * X[:, 0] - 1.4 + rng.logistic(size=3000) > 0, seed)
    standings = standings_by_measure(problem)["accuracy"]
    assert standings.lead(standings.leader, standings.baseline).difference < 0.08
    assert "its lead over guessing" in verdict(standings) and "is real" in verdict(standings)


def test_four_positive_rows_leave_guessing_at_a_half_and_no_fold_without_them_is_scored():
    X = np.random.default_rng(0).normal(size=(600, 2)).round(3)
    text = "a,b,y\n" + "".join(f"{a},{b},{int(i < 4)}\n" for i, (a, b) in enumerate(X))
    app = open_page("compare", "data=upload&by=balanced&trees=10").upload(text)
    pooled = tables(app)[0]
    assert (pooled["balanced accuracy"][-1], pooled["AUC"][-1]) == ("50.0%", "0.500")
    assert "50.0% always guessing “0” balanced accuracy on 450 held-out rows" in headline(app)
    captions = [text for (text,) in scenes(app)[0]["caption"]]
    assert sum("lacks a class" in each for each in captions) == 2


@settings(max_examples=12)
@given(
    st.sampled_from(["moons", "overlap", "three", "screening", "xor", "weather", "penguins"]),
    st.sampled_from(list(MEASURES)),
    st.sampled_from([20, 50, 200]),
    st.integers(0, 99),
)
def test_the_verdict_agrees_with_the_tables(data, by, rows, seed):
    link = f"data={data}&by={by}&rows={rows}&seed={seed}&noise=0.7&trees=10&folds=3"
    app = open_page("compare", link)
    scene, table = scenes(app)[0], tables(app)[0]
    said, measure = at_rest(scene, scene["caption"]), MEASURES[by]
    if said.startswith("No verdict"):
        assert set(table[measure.name]) == {"–"}
        return
    printed = dict(zip(table["model"], table[measure.name], strict=True))
    guess = printed.pop("Baseline")
    leader = said.split("“")[1].split("”")[0]
    assert printed[leader] in said and guess in said
    best, *others = (measure.sign * n for n in numbers([printed[leader], *printed.values(), guess]))
    assert best == max(others[:-1])
    assert best <= others[-1] if "no model beats" in said else best >= others[-1]

    leads = tables(app.set("view", "noise"))[0]
    level = float(words(app).split(", because each")[0].split()[-1])
    found = dict(zip(leads["against"], leads["verdict"], strict=True))
    for p, finding in zip(leads["p"], leads["verdict"], strict=True):
        assert (float(p.lstrip("< ")) >= level) == (finding == "within noise")
    assert ("is real" in said) == (found.pop("Baseline") == "more than noise")
    for sentence in said.split(". ")[1:] if "is real" in said else ():
        for name in (name for name in found if f"“{name}”" in sentence):
            assert (found[name] == "more than noise") == ("behind" in sentence)


def test_a_rare_class_is_judged_by_auc():
    app = open_page("compare", "data=screening&rows=500")
    assert "By AUC" in headline(app) and "0.500 always guessing “healthy”" in headline(app)


def test_every_model_learns_from_every_training_row():
    app = open_page("compare", "data=moons&rows=10000&trees=10&folds=3&view=folds")
    assert "Fold 1 5,000 2,500" in words(app) and "Final fit 7,500 2,500" in words(app)
    problem = generated("moons", 10_000)
    assert tree.pruned(problem, 1).tree.size[0] == 7500
    assert forest.grow(problem, 10, 1).forest.training_rows == 7500
    # Only a fit to all the rows has the errors that sum to 0 over them all.
    proba = logistic.tuned(problem, 2).predict_proba(problem.X_train)
    assert proba[:, 1].mean() == pytest.approx(problem.y_train.mean(), abs=1e-5)


def test_a_control_refits_only_what_it_affects(monkeypatch):
    fitted = []

    def noting(work):
        return lambda *given, **named: fitted.append(work.__name__) or work(*given, **named)

    for module, name in ((logistic, "fit_logistic"), (tree, "grow_each"), (forest, "grow_forest")):
        monkeypatch.setattr(module, name, noting(getattr(module, name)))
    app = open_page("compare")
    for name, value, expected in [
        ("by", "auc", {}),
        ("trees", 10, {"grow_forest": 6}),
        ("degree", 2, {"fit_logistic": 6}),
    ]:
        fitted.clear()
        app.set(name, value)
        assert Counter(fitted) == expected


def test_a_large_table_keeps_five_folds_and_a_forest_whose_log_loss_beats_guessing():
    app = open_page("compare").upload(messy_csv(5000))
    assert (address(app)["trees"], address(app)["folds"]) == ("50", "5")
    *_, by_forest, by_guessing = numbers(tables(app)[0]["log loss"])
    assert by_forest < by_guessing


def test_a_quick_comparison_uses_a_stated_sample_and_reports_on_a_fit_to_all_rows():
    link = "data=moons&rows=24000&trees=10&rounds=2&min_leaf=50&degree=2&view=folds"
    app = open_page("compare", link)
    assert "Fold 3 10,000 5,000" in words(app) and "Final fit 15,000 6,000" in words(app)
    assert "final fits use a random 15,000 of the 18,000 training rows" in headline(app)
    assert address(app)["quick"] == "1" and "folds" not in address(app)
    assert "sample of 15,000 of the 18,000" in words(app.set("view", "scores"))
    report = app.set("view", "takeaway").all(Download)[-1].build.__self__
    assert len(report.model.problem.train) == 18_000 and "sample of 15,000" in report.html()

    app = open_page("compare", f"{link}&folds=3")
    assert "Fold 3 12,000 6,000" in words(app) and "sample" not in headline(app)


@pytest.mark.parametrize(("rare", "sampled"), [(10_000, 15_000), (800, 25_000), (40, 40_000)])
def test_the_sample_keeps_the_proportions_and_enough_of_the_rarest_class(rare, sampled):
    y = (np.arange(50_000) < rare * 5 // 4).astype(int)
    problem = split(Dataset(np.zeros((len(y), 1)), y, (Feature("x"),), ("a", "b"), "y"), 0.2, 0)
    rounds = quick_rounds(problem)
    held_out = np.concatenate([fold.test for fold in rounds.folds])
    assert len(set(held_out)) == sampled and set(held_out) <= set(problem.train)
    assert y[held_out].mean() == pytest.approx(rare / 40_000)
    assert all(sorted([*fold.train, *fold.test]) == sorted(held_out) for fold in rounds.folds)
    assert sorted(held_out) == list(rounds.final.train)
    assert rounds.whole is problem and rounds.is_sample == (sampled < 40_000)


def test_a_fold_sent_without_the_unused_rows_gives_the_same_model():
    rounds = quick_rounds(generated("moons", 40_000))
    result, fold = evaluated(tree.LEARNER, (50,), rounds), rounds.folds[1]
    expected = tree.pruned(fold, 50).predict_proba(fold.X_scored)
    np.testing.assert_array_equal(result.predictions[1].proba, expected)
    np.testing.assert_array_equal(result.predictions[1].y, fold.y_scored)
    assert result.models[1].problem is fold


def test_later_models_are_queued_before_the_first_shows_and_dropped_when_stale():
    futures = []

    class Idle(Executor):
        def submit(self, *job, **named):
            futures.append(Future())
            return futures[-1]

    class Hurried(Runner):
        executor, is_overdue = Idle(), True

    app = open_page("compare", "trees=10&rounds=2").upload(messy_csv(200))
    app.visit.operate(app.control("seed"), 1)
    assert app.visit.show(Hurried()).finish().unfinished
    first = futures.copy()
    assert len(first) >= 4 and not any(each.cancelled() for each in first)
    app.visit.operate(app.control("seed"), 2)
    app.visit.show(Hurried()).finish()
    assert [each.cancelled() for each in futures] == [True] * len(first) + [False] * len(first)


def test_no_model_is_called_best_overall_until_all_are_fitted():
    stages = staged_scenes("/compare?trees=10&rounds=2", 5)
    labels = [scene.scores[0].label.split(":")[0] for scene in stages]
    assert labels == ["best so far"] * 4 + ["best overall"]


def test_a_straight_line_is_clearly_behind_on_circles():
    said = headline(open_page("compare", "data=circles"))
    assert "“Logistic” is behind by more than noise" in said


def test_a_tiny_table_of_categories_leaves_out_the_polynomial_and_says_why():
    app = open_page("compare", "data=accidents&view=folds")
    assert "Left out. Polynomial features need number" in scenes(app)[0]["panels"][1]["rows"][0][0]
    assert "is real" not in headline(app) and "Final fit 9 0" in words(app)


def test_one_row_a_class_cannot_be_cross_validated():
    with pytest.raises(DataError, match="at least two training rows"):
        make_rounds(problem_of(np.eye(2), np.arange(2)), 5)


def test_a_model_too_large_for_memory_is_left_out_at_once():
    result = evaluated(POLYNOMIAL, (3,), make_rounds(problem_of(np.eye(30), np.arange(30) % 2), 5))
    assert "Degree 3 would need 5,455 weights" in result.refusal and not result.models


class NearestMean(Model):
    description = "the nearest class mean"

    def probabilities(self, X):
        means = [self.problem.X_train[self.problem.y_train == k].mean(axis=0) for k in (0, 1)]
        closeness = np.exp(-((X[:, None] - means) ** 2).sum(axis=-1))
        return closeness / closeness.sum(axis=1, keepdims=True)

    def recipe(self):
        return logistic.with_ridge(self.problem, 1, 1.0).recipe()


def test_a_new_model_needs_only_its_class_and_a_line_in_the_list(monkeypatch):
    learner = Learner("mean", "Means", 0, lambda _: [], lambda each, progress: NearestMean(each))
    monkeypatch.setitem(LEARNERS, "mean", learner)
    app = open_page("compare", "data=blobs&trees=10")
    assert tables(app)[0]["model"][-2] == "Means"
    assert numbers(tables(app)[0]["accuracy"])[-2] > 95
    assert scenes(app)[0]["panels"][4]["marks"][0]["kind"] == "regions"
