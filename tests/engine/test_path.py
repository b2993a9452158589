"""Every point of a penalty path is optimal, by conditions worked out here from scratch."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, softmax
from sklearn.datasets import load_breast_cancer, load_wine, make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import PolynomialFeatures, scale

from engine.linear import cross_validate_path, fit_logistic, fit_path


def worst_violation(path, X, y):
    design = np.column_stack([np.ones(len(X)), X])
    z = design @ path.coefficients.mT
    targets = np.eye(path.classes)[y][:, -z.shape[2] :]
    p = softmax(z, axis=2) if path.classes > 2 and path.multiclass == "softmax" else expit(z)
    gradient = (p - targets).mT @ design / len(y)
    strength, w = path.strengths[:, None, None], path.coefficients[..., 1:]
    slope, l1 = gradient[..., 1:] + strength * (1 - path.l1_ratio) * w, strength * path.l1_ratio
    gaps = np.where(w == 0, np.abs(slope) - l1, np.abs(slope + l1 * np.sign(w)))
    return max(gaps.max(), np.abs(gradient[..., 0]).max())


def case(name):
    rng = np.random.default_rng(0)
    cancer, diagnosis = load_breast_cancer(return_X_y=True)
    wine, grower = load_wine(return_X_y=True)
    moons, moon = make_moons(200, noise=0.25, random_state=0)
    powers = PolynomialFeatures(6, include_bias=False).fit_transform(moons)
    return {
        "cancer": (scale(cancer), diagnosis),
        "raw cancer": (cancer, diagnosis),
        "wine": (scale(wine), grower),
        "raw wine": (wine, grower),
        "four classes": (rng.normal(size=(150, 8)), np.arange(150) % 4),
        "powers": (scale(powers), moon),
        "raw powers": (powers, moon),
        "wide": (rng.normal(size=(30, 200)), np.arange(30) % 2),
        "wide, three classes": (rng.normal(size=(30, 100)), np.arange(30) % 3),
        "twins": (np.column_stack([moons, moons, -moons, np.full(200, 0.1), 0 * moon]), moon),
        "separable": (np.arange(4.0)[:, None], np.array([0, 0, 1, 1])),
    }[name]


@pytest.mark.parametrize("l1_ratio", [1.0, 0.5, 0.0])
@pytest.mark.parametrize(
    "name",
    [
        "cancer",
        "raw cancer",
        "wine",
        "raw wine",
        "four classes",
        "powers",
        "raw powers",
        "wide",
        "wide, three classes",
        "twins",
        "separable",
    ],
)
def test_every_point_is_optimal(name, l1_ratio):
    X, y = case(name)
    path = fit_path(X, y, l1_ratio)
    assert len(path.strengths) == 100
    assert (np.diff(path.strengths) < 0).all()
    assert worst_violation(path, X, y) < 1e-4
    assert np.abs(path.weights[0]).max() <= (0 if l1_ratio else 1.01e-3)
    assert path.weights[1].any()


@given(
    st.integers(0, 10_000),
    st.integers(6, 60),
    st.integers(1, 40),
    st.integers(2, 4),
    st.sampled_from([1.0, 0.9, 0.0]),
    st.sampled_from(["softmax", "ovr"]),
    st.sampled_from([3, 40]),
)
def test_any_table_is_optimal(seed, rows, features, classes, l1_ratio, multiclass, count):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, features)).round(seed % 3)[:, rng.integers(features, size=features)]
    X = (X + rng.integers(0, 20, features) * (seed % 2)) * 10.0 ** rng.integers(-1, 2, features)
    y = rng.permutation(rows) % classes
    path = fit_path(X, y, l1_ratio, count=count, multiclass=multiclass)
    assert worst_violation(path, X, y) < 1e-4


def test_given_strengths_are_sorted_and_match_scikit_learn():
    X, y = case("cancer")
    path = fit_path(X, y, strengths=[0.01, 5.0, 0.05], tolerance=1e-9)
    assert path.strengths.tolist() == [5.0, 0.05, 0.01]
    peer = LogisticRegression(
        C=1 / 5.69, l1_ratio=1, solver="liblinear", intercept_scaling=1e4, tol=1e-9, max_iter=10_000
    ).fit(X, y)
    assert path.weights[2] == pytest.approx(peer.coef_[0], abs=1e-3)
    assert path.intercept[0] == pytest.approx(np.log(y.mean() / (1 - y.mean())))


def test_weighted_points_equal_single_fits():
    X, y = case("wine")
    weights = np.linspace(0, 2, len(y))
    path = fit_path(X, y, 0.5, sample_weight=weights, tolerance=1e-9)
    half = path.strengths[50] / 2
    fit = fit_logistic(X, y, l1=half, l2=half, sample_weight=weights)
    assert path.at(50).predict_proba(X) == pytest.approx(fit.predict_proba(X), abs=1e-6)


def test_an_absent_class_and_useless_columns():
    X, y = case("powers")
    assert worst_violation(fit_path(X, 2 * y, classes=4), X, 2 * y) < 1e-4
    assert not fit_path(np.full((200, 2), 0.1), y).weights.any()


@pytest.mark.parametrize(
    "change",
    [{"l1_ratio": 1.5}, {"strengths": []}, {"strengths": [1, 0]}, {"count": 0}],
)
def test_bad_settings_are_named(change):
    with pytest.raises(ValueError, match=next(iter(change))):
        fit_path(*case("separable"), **change)


def test_cross_validation_scores_the_held_out_rows():
    X, y = case("powers")
    path = fit_path(X, y, l1_ratio=0.0, count=20)
    held = [np.arange(200) % 4 == fold for fold in range(4)]
    result = cross_validate_path(path, [(X[~h], y[~h], X[h], y[h]) for h in held])
    peer = LogisticRegression(C=1 / (150 * path.strengths[12]), tol=1e-10)
    expected = [log_loss(y[h], peer.fit(X[~h], y[~h]).predict_proba(X[h])) for h in held]
    assert result.losses[:, 12] == pytest.approx(expected, abs=1e-3)


def test_a_class_that_a_fold_never_saw_does_not_swamp_its_loss():
    X, y = case("powers")
    y = np.r_[2, y[1:]]
    held = [np.arange(200) % 2 == fold for fold in range(2)]
    result = cross_validate_path(fit_path(X, y), [(X[~h], y[~h], X[h], y[h]) for h in held])
    assert result.losses[:, 0] == pytest.approx(np.log(2), abs=0.05)


def test_the_one_standard_error_rule_picks_a_stronger_penalty():
    X, y = case("powers")
    held = [np.arange(200) % 4 == fold for fold in range(4)]
    result = cross_validate_path(fit_path(X, y), [(X[~h], y[~h], X[h], y[h]) for h in held])
    mean, error = result.losses.mean(axis=0), result.losses.std(axis=0, ddof=1) / 2
    assert result.best == mean.argmin()
    assert result.one_standard_error == np.argmax(mean <= (mean + error)[result.best]) < result.best
