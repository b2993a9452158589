"""Predictions, standard errors, loss surfaces, and the refusal of bad input."""

import dataclasses

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.datasets import make_blobs
from sklearn.metrics import log_loss

from engine import linear
from engine.linear import SOLVERS, LogisticModel, fit_logistic, loss_and_errors

KINDS = [(2, "softmax"), (3, "softmax"), (3, "ovr")]


def clouds(classes=2, rows=250):
    return make_blobs(rows, 3, centers=classes, center_box=(-1, 1), random_state=7)


@pytest.mark.parametrize(("classes", "multiclass"), KINDS)
def test_a_stack_is_scored_like_its_frames(classes, multiclass):
    X, y = clouds(classes, rows=3000)
    weights = np.linspace(1, 3, len(y))
    fit = fit_logistic(X, y, "batch", steps=30, start=0.5, multiclass=multiclass, frames=25)
    stack = fit.history.coefficients
    losses, errors = loss_and_errors(stack, X, y, multiclass, weights)
    probabilities = linear.probabilities(stack, X, multiclass)
    for frame in (1, 12, 24):
        p = fit.at(frame).predict_proba(X)
        np.testing.assert_allclose(probabilities[frame], p)
        np.testing.assert_allclose(
            linear.scores(stack, X)[frame], sm.add_constant(X) @ stack[frame].T, atol=1e-12
        )
        assert np.array_equal(fit.at(frame).predict(X), p.argmax(axis=1))
        assert losses[frame] == pytest.approx(log_loss(y, p, sample_weight=weights))
        assert errors[frame] == (p.argmax(axis=1) != y).sum()


@pytest.mark.parametrize(("classes", "multiclass"), KINDS)
def test_extreme_scores_do_not_overflow(classes, multiclass):
    model = LogisticModel(
        np.array([[0, 1e6], [0, 2e6], [0, 3e6]])[: 1 if classes == 2 else 3], multiclass
    )
    assert model.predict_proba([[-1], [1]]).sum(axis=1) == pytest.approx(1)
    assert loss_and_errors(model.coefficients, [[-1]], [1], multiclass)[0] == pytest.approx(1e6)


def test_one_half_counts_as_positive():
    assert LogisticModel(np.zeros((1, 2))).predict([[3.0]]).tolist() == [1]


@pytest.mark.parametrize("solver", SOLVERS)
def test_input_is_unchanged_and_the_result_is_frozen(solver):
    X, y = clouds()
    start = np.ones(4)
    X.flags.writeable = y.flags.writeable = start.flags.writeable = False
    fit = fit_logistic(X, y, solver, start=start, steps=5)
    assert (fit.weights.shape, type(fit.intercept)) == ((3,), float)
    with pytest.raises(dataclasses.FrozenInstanceError):
        fit.stop = "converged"
    with pytest.raises(ValueError, match="read-only"):
        fit.weights[0] = 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [1, 2, 3]}, "rows, features"),
        ({"X": [[1], [np.nan], [3]]}, "missing"),
        ({"X": np.empty((0, 1)), "y": []}, "no rows"),
        ({"y": [0, 1]}, "each of X's 3 rows"),
        ({"y": [0, 0.5, 1]}, "class codes"),
        ({"y": [-1, 1, 1]}, "class codes"),
        ({"y": ["a", "b", "a"]}, "class codes"),
        ({"y": [1, 1, 1]}, "one class"),
        ({"y": [0, 1, 10**12]}, "class codes"),
        ({"y": [0, 1, 2], "classes": 2}, "only 2 classes"),
        ({"sample_weight": [1, 0, 1]}, "one class"),
        ({"sample_weight": [1, -1, 1]}, "not negative"),
        ({"solver": "adam"}, "solver must be one of"),
        ({"schedule": "cosine"}, "schedule"),
        ({"multiclass": "ovo"}, "multiclass"),
        ({"l1": -1}, "l1"),
        ({"l2": np.nan}, "l2"),
        ({"rate": 0}, "rate"),
        ({"steps": 2.5}, "steps"),
        ({"epochs": -1}, "epochs"),
        ({"steps": 1, "epochs": 1}, "not both"),
        ({"start": [1, 2, 3]}, "start"),
        ({"start": np.inf}, "start"),
        ({"frames": 1}, "frames"),
    ],
)
def test_bad_input_names_its_cause(change, message):
    with pytest.raises(ValueError, match=message):
        fit_logistic(**{"X": [[1], [2], [3]], "y": [0, 1, 0], **change})


def test_standard_errors_match_statsmodels():
    X, y = clouds()
    X = X * [1e4, 1, 1e-3] + [0, 500, 1]
    counts = 1 + np.arange(len(y)) % 3
    found = linear.uncertainty(fit_logistic(X, y, sample_weight=counts), X, y, counts)
    peer = sm.GLM(y, sm.add_constant(X), sm.families.Binomial(), freq_weights=counts).fit(tol=1e-12)
    assert found.coefficients[0] == pytest.approx(peer.params, rel=1e-6)
    assert found.covariance[0] == pytest.approx(peer.cov_params(), rel=1e-5)
    assert found.standard_errors[0] == pytest.approx(peer.bse, rel=1e-6)


def test_multiclass_standard_errors_match_statsmodels():
    X, y = clouds(3)
    found = linear.uncertainty(fit_logistic(X, y), X, y, reference=2)
    peer = sm.MNLogit((y + 1) % 3, sm.add_constant(X)).fit(disp=0)
    assert found.coefficients[:2] == pytest.approx(peer.params.T)
    assert found.standard_errors[:2] == pytest.approx(peer.bse.T)
    assert not found.standard_errors[2].any()
    rest = linear.uncertainty(fit_logistic(X, y, multiclass="ovr"), X, y)
    assert rest.standard_errors[0] == pytest.approx(
        sm.Logit(y == 0, peer.model.exog).fit(disp=0).bse
    )


def test_collinear_columns_are_marked_and_the_rest_keep_their_errors():
    X, y = clouds()
    wider = np.column_stack([X, 2 * X[:, 0], np.full(len(y), 0.1)])
    found = linear.uncertainty(fit_logistic(wider, y), wider, y)
    plain = sm.Logit(y, sm.add_constant(X)).fit(disp=0).bse
    assert found.identified.tolist() == [True, False, True, True, False, False]
    assert found.standard_errors[0] == pytest.approx([plain[0], np.inf, *plain[2:], np.inf, np.inf])
    assert np.isfinite(found.covariance).all()


def test_condition_number_matches_statsmodels_and_ignores_idle_directions():
    X, y = clouds()
    X = X * [100, 1, 1]
    peer = sm.Logit(y, sm.add_constant(X)).fit(disp=0)
    expected = np.linalg.cond(peer.model.hessian(peer.params))
    for table in (X, np.column_stack([X, 0 * y])):
        assert linear.condition_number(fit_logistic(table, y), table, y) == pytest.approx(expected)
    X, y = clouds(3)
    for l2 in (0.0, 0.1):
        assert 1 < linear.condition_number(fit_logistic(X, y, l2=l2), X, y, l2) < 100


@pytest.mark.parametrize("classes", [2, 3])
def test_best_rate_is_as_good_as_any_in_a_fine_scan(classes):
    X, y = clouds(classes)
    settings = {"steps": 300, "tolerance": 1e-5}
    best = fit_logistic(X, y, "batch", rate=linear.best_rate(X, y, **settings), **settings)
    scan = [fit_logistic(X, y, "batch", rate=r, **settings) for r in np.geomspace(0.5, 20, 30)]
    assert best.stop == "converged"
    assert best.steps <= 1.3 * min(fit.steps for fit in scan if fit.stop == "converged")


@pytest.mark.parametrize("l2", [0.0, 5.0])
def test_best_rate_does_not_diverge_in_a_ravine(l2):
    X, y = clouds()
    X = X * [1000, 1, 1] + 50
    rate = linear.best_rate(X, y, l2=l2, steps=100)
    assert fit_logistic(X, y, "batch", l2=l2, rate=rate, steps=100).stop == "budget"


@pytest.mark.parametrize("classes", [2, 3])
def test_surface_heights_are_the_loss_and_the_penalty(classes):
    X, y = clouds(classes, rows=1500)
    fit = fit_logistic(X, y)
    plane = linear.coefficient_plane(fit.coefficients, 1, 3)
    assert plane.project(fit.coefficients) == pytest.approx(fit.coefficients[0, [1, 3]])
    surface = linear.loss_surface(plane, np.linspace(-1, 2, 30), [0.5, 3], X, y, l1=0.1, l2=0.4)
    corner = fit.coefficients.copy()
    corner[0, [1, 3]] = -1, 3
    loss, w = log_loss(y, LogisticModel(corner).predict_proba(X)), corner[:, 1:]
    assert surface.loss[1, 0] == pytest.approx(loss)
    assert surface.penalised[1, 0] == pytest.approx(loss + 0.1 * abs(w).sum() + 0.2 * (w**2).sum())


@pytest.mark.parametrize("steps", [0, 1, 100])
def test_a_paths_plane_holds_both_its_ends(steps):
    path = fit_logistic(*clouds(3), "batch", steps=steps, start=1, frames=50).history.coefficients
    plane = linear.path_plane(path)
    axes = plane.axes.reshape(2, -1)
    assert axes @ axes.T == pytest.approx(np.eye(2))
    assert plane.at(plane.project(path))[[0, -1]] == pytest.approx(path[[0, -1]])
    unseen = path - plane.at(plane.project(path))
    assert np.sum(unseen**2) <= 0.05 * np.sum((path - path[-1]) ** 2) + 1e-20
