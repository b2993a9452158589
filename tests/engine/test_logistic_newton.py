"""Newton's method against scikit-learn, statsmodels, finite differences and linear programming."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, load_iris, make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from engine.linear import SOLVERS, fit_logistic, loss_and_errors
from engine.linear.lasso import violation
from engine.linear.objective import Objective


def table(classes=2, rows=300, features=5):
    return make_classification(
        rows,
        features,
        n_informative=4,
        n_redundant=0,
        n_classes=classes,
        flip_y=0.2,
        random_state=1,
    )


def worst_violation(fit, X, y, l1=0.0, l2=0.0):
    objective = Objective.of(X, y, l1, l2, fit.multiclass)
    return violation(fit.coefficients, objective.gradient(fit.coefficients), objective.l1).max()


@pytest.mark.parametrize(("classes", "multiclass"), [(2, "softmax"), (3, "softmax"), (3, "ovr")])
def test_derivatives_match_finite_differences(classes, multiclass):
    rng = np.random.default_rng(0)
    objective = Objective.of(*table(classes), 0.0, 0.3, multiclass, rng.random(300))
    point = rng.normal(size=objective.shape)
    nudges = 1e-6 * np.eye(point.size).reshape(-1, *point.shape)
    slopes = (objective.value(point + nudges) - objective.value(point - nudges)) / 2e-6
    bends = (objective.gradient(point + nudges) - objective.gradient(point - nudges)) / 2e-6
    hessian = objective.hessian(objective.predict(point))
    assert objective.gradient(point).ravel() == pytest.approx(slopes, abs=1e-7)
    assert hessian == pytest.approx(bends.reshape(point.size, -1), abs=1e-7)
    chosen = rng.random(point.shape) < 0.6
    part = objective.hessian(objective.predict(point), chosen)
    assert part == pytest.approx(hessian[chosen.ravel()][:, chosen.ravel()])


@pytest.mark.parametrize("frames", [2, 50])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(("rows", "features"), [(300, 5), (6000, 12), (80, 150)])
def test_l2_matches_scikit_learn(rows, features, classes, frames):
    X, y = table(classes, rows, features)
    fit = fit_logistic(X, y, l2=0.01, frames=frames)
    peer = LogisticRegression(C=100 / rows, tol=1e-12, solver="newton-cg").fit(X, y)
    assert fit.stop == "converged"
    assert fit.weights == pytest.approx(peer.coef_.squeeze(), abs=1e-5)
    assert fit.predict_proba(X) == pytest.approx(peer.predict_proba(X), abs=1e-5)


def test_one_vs_rest_matches_scikit_learn():
    X, y = table(3)
    peer = OneVsRestClassifier(LogisticRegression(C=1 / 3, tol=1e-10)).fit(X, y)
    fit = fit_logistic(X, y, l2=0.01, multiclass="ovr")
    assert fit.predict_proba(X) == pytest.approx(peer.predict_proba(X), abs=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("l1_ratio", [1.0, 0.5])
def test_l1_matches_scikit_learn_zeros_included(classes, l1_ratio):
    X, y = table(classes, features=12)
    peer = LogisticRegression(
        C=1 / 9, l1_ratio=l1_ratio, solver="saga", tol=1e-10, max_iter=10_000, random_state=0
    ).fit(X, y)
    fit = fit_logistic(X, y, l1=0.03 * l1_ratio, l2=0.03 * (1 - l1_ratio), start=1.0)
    assert fit.weights == pytest.approx(peer.coef_.squeeze(), abs=1e-6)
    assert np.array_equal(fit.weights == 0, peer.coef_.squeeze() == 0)
    assert (fit.weights == 0).any()


@pytest.mark.parametrize("penalty", [{"l2": 0.01}, {"l1": 0.01}])
def test_more_coefficients_than_a_hessian_can_hold(penalty):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(120, 300)), np.arange(120) % 10
    fit = fit_logistic(X, y, **penalty, frames=10)
    assert fit.stop == "converged"
    assert worst_violation(fit, X, y, **penalty) < 1e-6


def test_history_is_the_textbook_sequence():
    X, y = table()
    design, w = sm.add_constant(X), np.full(6, 0.05)
    history = fit_logistic(X, y, start=0.05, frames=50).history
    assert history.steps.tolist() == list(range(len(history)))
    for frame in range(1, len(history)):
        p = 1 / (1 + np.exp(-design @ w))
        gradient = design.T @ (p - y) / len(y)
        step = np.linalg.solve(design.T * (p * (1 - p)) @ design / len(y), gradient)
        w = w - step
        assert history.gradients[frame, 0] == pytest.approx(gradient, abs=1e-9)
        assert history.directions[frame, 0] == pytest.approx(step, abs=1e-9)
        assert history.coefficients[frame, 0] == pytest.approx(w, abs=1e-9)
    assert fit_logistic(X, y, steps=2).stop == "budget"


@given(
    st.lists(st.integers(-150, 150), min_size=5, max_size=5),
    st.sampled_from([0, 1e3, 1e7]),
    st.sampled_from([2, 3]),
    st.sampled_from([0.0, 1.0]),
)
def test_units_and_offsets_do_not_matter(powers, offset, classes, start):
    X, y = table(classes)
    start *= max(powers) < 50
    moved = (X + offset) * 10.0 ** np.array(powers)
    fit = fit_logistic(moved, y, start=start)
    assert fit.stop == "converged"
    assert fit.predict_proba(moved) == pytest.approx(fit_logistic(X, y).predict_proba(X), abs=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
def test_constant_and_collinear_columns_change_nothing(classes):
    X, y = table(classes)
    wider = np.column_stack([X, np.full(300, 0.1), X[:, 0], X[:, 1] - 3 * X[:, 2] + 1e6, 0 * y])
    fit = fit_logistic(wider, y)
    assert fit.stop == "converged"
    assert fit.predict_proba(wider) == pytest.approx(fit_logistic(X, y).predict_proba(X), abs=1e-7)


def test_ill_conditioned_powers_reach_the_optimum():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, 500)
    y = rng.random(500) < 0.5 + 0.4 * np.sin(4 * x)
    powers = (x[:, None] + 100) ** np.arange(1, 5)
    fit, peer = fit_logistic(powers, y), sm.Logit(y, x[:, None] ** np.arange(5)).fit(disp=0)
    assert fit.stop == "converged"
    assert fit.predict_proba(powers)[:, 1] == pytest.approx(peer.predict(), abs=1e-5)


@pytest.mark.parametrize("start", [1.0, -50.0])
@pytest.mark.parametrize("penalty", [{"l2": 0.01}, {"l1": 0.01}])
def test_a_saturated_start_recovers_without_a_rise(start, penalty):
    X, y = load_breast_cancer(return_X_y=True)
    fit = fit_logistic(X, y, start=start, frames=100, **penalty)
    assert fit.stop == "converged"
    assert worst_violation(fit, X, y, **penalty) < 1e-6
    assert np.diff(Objective.of(X, y, **penalty).value(fit.history.coefficients)).max() < 1e-12


@given(st.integers(0, 1000), st.sampled_from([{}, {"l2": 0.1}, {"l1": 0.02}]))
def test_weights_equal_repeated_rows_in_any_order(seed, penalty):
    rng = np.random.default_rng(seed)
    X, y = table(3)
    counts = rng.integers(0, 4, len(y))
    rows = rng.permutation(np.repeat(np.arange(len(y)), counts))
    weighted = fit_logistic(X, y, sample_weight=counts, **penalty)
    repeated = fit_logistic(X[rows], y[rows], **penalty)
    assert weighted.predict_proba(X) == pytest.approx(repeated.predict_proba(X), abs=1e-6)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("case", ["line", "tie", "flag", "iris", "iris ovr", "rare flag"])
def test_separation_is_reported_and_a_penalty_cures_it(case, solver):
    X, y = table(rows=8000 if case == "rare flag" else 300)
    iris, species = load_iris(return_X_y=True)
    X, y = {
        "line": ([[1], [2], [3], [4]], [0, 0, 1, 1]),
        "tie": ([[1], [2], [2], [3]], [0, 0, 1, 1]),
        "flag": (np.column_stack([X, y & (X[:, 0] > 1)]), y),
        "rare flag": (np.column_stack([X, np.arange(len(y)) == y.argmax()]), y),
    }.get(case, (iris - iris.mean(axis=0), species))
    settings = {"multiclass": "ovr" if case == "iris ovr" else "softmax", "rate": 0.05}
    settings |= {} if solver == "newton" else {"steps": 300}
    fit = fit_logistic(X, y, solver, **settings)
    assert fit.stop == "separated"
    assert np.isfinite(fit.coefficients).all()
    assert fit_logistic(X, y, solver, l2=0.1, **settings).stop in ("converged", "budget")


def test_steep_data_and_far_outliers_are_not_separated():
    x = np.linspace(-1, 1, 2000)
    y = (x > 0).astype(int)
    y[[999, 1000]] = 1, 0
    assert fit_logistic(x[:, None], y).stop == "converged"
    far = np.column_stack([x, np.abs(x) > 0.9])
    assert fit_logistic(far, y).stop == "converged"
    assert fit_logistic([[1], [2], [3], [4], [1e6]], [0, 1, 0, 1, 1]).stop == "converged"


def separated_by_linear_programming(X, y, classes):
    design, identity = sm.add_constant(X, has_constant="add"), np.eye(classes)
    margins = np.array(
        [
            np.kron(identity[own] - identity[rival], row)
            for row, own in zip(design, y, strict=True)
            for rival in range(classes)
            if rival != own
        ]
    )
    return -linprog(-margins.sum(axis=0), -margins, 0 * margins[:, 0], bounds=(-1, 1)).fun > 1e-6


@given(st.integers(0, 10_000), st.integers(2, 4), st.integers(1, 6), st.integers(8, 80))
def test_separation_agrees_with_linear_programming(seed, classes, features, rows):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, features)).round(seed % 3)
    X[:, : seed % 4] = X[:, : seed % 4] > 1
    y = (X @ rng.normal(size=(features, classes)) * 2 + rng.gumbel(size=(rows, classes))).argmax(1)
    y[:classes] = range(classes)
    expected = "separated" if separated_by_linear_programming(X, y, classes) else "converged"
    assert fit_logistic(X, y).stop == expected
    assert fit_logistic(X, y, start=rng.normal(size=features + 1), frames=20).stop == expected


def test_a_class_without_rows_gets_no_probability():
    X, y = table()
    fit = fit_logistic(X, y, l2=0.1, classes=3)
    assert fit.predict_proba(X)[:, 2].max() < 1e-8
    assert loss_and_errors(fit.coefficients, X[:1], [2])[0] < 100
