"""The threshold page's models, against scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, precision_recall_curve, roc_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.datasets.problem import split
from boundarylab.errors import DataError
from boundarylab.figures.plane import Plane
from boundarylab.models import LEARNERS
from boundarylab.topics.threshold.evaluation import evaluate, one_against_rest
from boundarylab.topics.threshold.narration import share
from boundarylab.topics.threshold.remedies import all_remedies, rebalance
from boundarylab.topics.threshold.sweep import outcomes
from engine.prepare import oversample, undersample


def screening(seed=0):
    return split(GENERATED["screening"].dataset(2000, 0.3, seed, 0.05), 0.25, seed)


def table(X, y, **more):
    features = tuple(Feature(f"x{j}") for j in range(X.shape[1]))
    return Dataset(X, y, features, ("no", "yes"), "y", **more)


def fitted(problem):
    return evaluate(one_against_rest(problem, 1), LEARNERS["logistic"], (1, 1.0))


def try_remedies(result):
    return all_remedies(result, rebalance(result), result.cheapest(10, 1))


def reference(**options):
    return LogisticRegression(solver="newton-cholesky", tol=1e-12, **options)


def balanced_accuracy(remedy):
    return (remedy.counts.recall.value + remedy.counts.specificity.value) / 2


def test_recommended_thresholds_are_the_best_on_held_out_training_rows():
    problem = screening()
    model = fitted(problem)
    y, proba = [], []
    for fold in problem.folds():
        pipeline = make_pipeline(StandardScaler(), reference()).fit(fold.X_train, fold.y_train)
        y += fold.y_scored.tolist()
        proba += pipeline.predict_proba(fold.X_scored)[:, 1].tolist()
    assert model.held_out.proba == pytest.approx(proba, abs=1e-6)
    y, flagged = np.array(y), np.array(proba) >= model.thresholds[:, None]
    cost = 10 * (~flagged @ y) + flagged @ (1 - y)
    assert cost[model.cheapest(10, 1)] == cost.min()
    balanced = [balanced_accuracy_score(y, each) for each in flagged]
    lowered = try_remedies(model)[3].threshold
    assert balanced[model.thresholds.tolist().index(lowered)] == pytest.approx(max(balanced))


def test_test_rows_have_no_say_in_any_model_or_threshold():
    problem = screening()
    X, y = problem.dataset.X.copy(), problem.dataset.y.copy()
    X[problem.test], y[problem.test] = -3 * X[problem.test], 1 - y[problem.test]
    honest, spoilt = fitted(problem), fitted(replace(problem, dataset=table(X, y)))
    assert spoilt.cheapest(10, 1) == honest.cheapest(10, 1)
    for one, other in zip(try_remedies(honest), try_remedies(spoilt), strict=True):
        assert one.threshold == other.threshold
        assert not one.model or np.array_equal(one.model.coefficients, other.model.coefficients)


def test_remedies_equal_scikit_learn_on_rows_really_copied_dropped_or_weighted():
    problem = screening(seed=3)
    remedies = try_remedies(fitted(problem))
    X, y = problem.X_train, problem.y_train
    for remedy, rows, weights in (
        (remedies[1], slice(None), None),
        (remedies[4], oversample(y, 3), None),
        (remedies[5], undersample(y, 3), None),
        (remedies[6], slice(None), "balanced"),
    ):
        expected = make_pipeline(StandardScaler(), reference(class_weight=weights))
        proba = expected.fit(X[rows], y[rows]).predict_proba(problem.X_scored)[:, 1]
        assert remedy.proba == pytest.approx(proba, abs=1e-6)
    assert (remedies[0].counts.fn, remedies[0].counts.fp) == (25, 0)


def test_oversampled_pure_noise_scores_no_better_than_chance():
    ours, leaky = [], []
    for seed in range(8):
        X = np.random.default_rng(seed).standard_normal((400, 120))
        y = (np.arange(400) < 40).astype(np.intp)
        remedies = try_remedies(fitted(split(table(X, y), 0.25, seed)))
        ours.append([balanced_accuracy(remedy) for remedy in remedies])
        copied = oversample(y, seed)
        copied_first = fitted(split(table(X[copied], y[copied]), 0.25, seed))
        leaky.append(copied_first.counts.accuracy.value[copied_first.half])
    assert np.mean(ours, axis=0) == pytest.approx(0.5, abs=0.07)
    assert np.mean(leaky) > 0.85  # so this noise would expose a leak


def test_the_map_and_the_curves_agree_with_the_counts_in_every_frame():
    model = fitted(screening())
    counts, (ground, _, _, roc, precision) = (
        model.counts,
        outcomes(model, Plane(model.problem, (0, 1))).panels,
    )
    tint, dots, rings = ground.marks
    assert np.array_equal((rings.opacity > 0).sum(axis=1), counts.fn + counts.fp)
    left, right, bottom, top = tint.extent
    surface = RegularGridInterpolator(
        (np.linspace(bottom, top, 97), np.linspace(left, right, 97)), tint.layers[0]
    )
    beyond_boundary = surface((dots.y, dots.x)) >= tint.levels
    assert np.array_equal(beyond_boundary.sum(axis=1), counts.tp + counts.fp)

    y = model.problem.y_scored
    precisions, recalls, _ = precision_recall_curve(y, model.proba)
    for chart, curve in (
        (roc, roc_curve(y, model.proba, drop_intermediate=False)[:2]),
        (precision, (recalls, precisions)),
    ):
        dot = chart.marks[-1]
        visited = {each for each in zip(dot.x.flat, dot.y.flat, strict=True) if each[1] >= 0}
        assert len(visited) > 20
        assert visited <= set(zip(*curve, strict=True))


def test_copies_of_a_row_stay_on_one_side_of_every_fold():
    problem = screening()
    copied = replace(problem, train=problem.train[oversample(problem.y_train)])
    for fold in copied.folds():
        assert not set(fold.train) & set(fold.test)
        assert len(fold.train) + len(fold.test) == len(copied.train)


def test_a_lone_positive_gets_no_recommended_threshold():
    X = np.arange(30.0)[:, None]
    model = fitted(split(table(X, (X[:, 0] == 20).astype(np.intp)), 0.25, 0))
    assert model.cheapest(10, 1) is None
    assert len(try_remedies(model)) == 5


def test_a_class_found_only_in_the_test_file_is_refused_by_name():
    y = np.array([0, 0, 0, 1])
    with pytest.raises(DataError, match="must include “yes”"):
        one_against_rest(split(table(np.eye(4), y, is_test=y == 1), 0, 0), 1)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0.0%"),
        (0.05, "5.0%"),
        (0.9999, "99.99%"),
        (2e-5, "0.002%"),
        (1, "100.0%"),
        (np.nan, "–"),
    ],
)
def test_a_rare_share_is_not_rounded_away(value, text):
    assert share(value) == text
