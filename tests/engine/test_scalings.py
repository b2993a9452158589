import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from engine import synthetic
from engine.linear import LogisticModel, best_rate, condition_number, fit_logistic, probabilities
from engine.linear.ravine import ravine, row_by_row
from engine.linear.scalings import ScaledLoss, best_rates, descend_scalings, descend_stably
from engine.prepare import SCALINGS, learn_design

STANDARD = SCALINGS.index("standard")


def loss_of(X, y):
    tables = [learn_design(X, scaling=scaling).transform(X) for scaling in SCALINGS]
    return ScaledLoss.of(tables[STANDARD], tables, y, y.max() + 1), tables


def lopsided(seed, classes):
    rng = np.random.default_rng(seed)
    y = np.arange(120) % classes
    return (rng.standard_normal((120, 3)) + y[:, None] / 2) * [1, 8, 0.3] + [3, -20, 1], y


@settings(max_examples=10, deadline=None)
@given(st.integers(0, 1000), st.integers(2, 4))
def test_each_descent_takes_the_steps_of_plain_descent_on_its_own_table(seed, classes):
    X, y = lopsided(seed, classes)
    scaled_loss, tables = loss_of(np.column_stack([X, np.full(len(y), 0.1)]), y)
    rates = np.array([0.001, 1, 0.05, 0.5, 0.7])
    result = descend_scalings(scaled_loss, rates, 25)
    for k, table in enumerate(tables):
        alone = fit_logistic(table, y, "batch", rate=rates[k], steps=25)
        assert result.weights[-1, k, :, 1:-1] == pytest.approx(alone.coefficients[:, 1:-1])
        assert probabilities(result.weights[-1, k], table) == pytest.approx(
            alone.predict_proba(table)
        )
        assert result.losses[-1, k] == pytest.approx(log_loss(y, alone.predict_proba(table)))


@pytest.mark.parametrize("classes", [2, 3])
def test_sums_over_parts_of_the_rows_are_those_over_the_whole_table(classes):
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((9001, 3)) + 2, rng.integers(classes, size=9001)
    scaled_loss, tables = loss_of(X, y)
    whole, w = scaled_loss.objective, rng.standard_normal((20, *scaled_loss.optimum.shape))
    assert whole.gradient(w) == pytest.approx(whole.gradient(w, whole.predict(w)), abs=1e-12)
    assert whole.value(w) == pytest.approx([whole.value(one) for one in w], abs=1e-12)
    model = LogisticModel(scaled_loss.scalings[0].own(scaled_loss.optimum))
    assert scaled_loss.curvatures[0].condition == pytest.approx(
        condition_number(model, tables[0], y)
    )


def test_steps_to_converge_are_exact_and_all_arrive_at_scikit_learns_model():
    X, y = synthetic.overlapping_blobs()
    scaled_loss, tables = loss_of(X * [1, 3] + 1, y)
    rates = best_rates(scaled_loss)
    result = descend_scalings(scaled_loss, rates, 5000, frames=20)
    alone = fit_logistic(tables[STANDARD], y, "batch", rate=rates[STANDARD], tolerance=1e-5)
    assert result.finished[STANDARD] == alone.steps
    assert set(result.finished) <= set(result.steps)
    expected = LogisticRegression(C=np.inf, tol=1e-10).fit(X, y).predict_proba(X)
    for weights, table in zip(result.weights[-1], tables, strict=True):
        assert probabilities(weights, table) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("classes", [2, 3])
def test_condition_numbers_are_those_of_each_tables_own_hessian(classes, monkeypatch):
    X, y = lopsided(0, classes)
    X = np.column_stack([X, 2 * X[:, 0]])
    scaled_loss, tables = loss_of(X, y)
    for k, table in enumerate(tables):
        model = LogisticModel(scaled_loss.scalings[k].own(scaled_loss.optimum))
        assert scaled_loss.curvatures[k].condition == pytest.approx(
            condition_number(model, table, y)
        )
    monkeypatch.setattr("engine.linear.scalings.MOST_FOR_EIGENVALUES", 0)
    for exact, rough in zip(scaled_loss.curvatures, loss_of(X, y)[0].curvatures, strict=True):
        assert rough.steepest == pytest.approx(exact.steepest, rel=0.05)
        assert np.isnan(rough.condition)


@pytest.mark.parametrize("seed", range(3))
def test_a_short_trial_finds_nearly_the_rate_that_a_full_search_does(seed):
    X, y = synthetic.habitat(seed=seed)
    scaled_loss, tables = loss_of(X, y)
    searched = [best_rate(table, y, steps=1000, tolerance=1e-5) for table in tables]
    ours, theirs = (
        descend_scalings(scaled_loss, np.array(r), 1000)
        for r in (best_rates(scaled_loss), searched)
    )
    arrived = np.isfinite(theirs.finished)
    assert arrived.sum() >= 3
    assert (ours.finished[arrived] <= 1.2 * theirs.finished[arrived] + 3).all()
    assert not any(ours.unstable)


def test_separable_classes_get_one_penalty_and_a_runaway_spoils_no_other_descent():
    X, y = synthetic.two_blobs(noise=0)
    scaled_loss, tables = loss_of(X * [1, 1e9], y)
    result = descend_scalings(scaled_loss, np.full(5, 3.0), 3000, frames=30)
    expected = LogisticRegression(C=1 / (0.01 * len(y)), tol=1e-10).fit(tables[STANDARD], y)
    assert result.thetas[-1, STANDARD, 0, 1:] == pytest.approx(expected.coef_[0], abs=2e-3)
    assert result.unstable[0] and not result.unstable[STANDARD]
    assert np.isfinite(result.weights).all() and np.isfinite(result.losses).all()


@pytest.mark.parametrize("k", range(5))
def test_contours_lie_at_their_heights_however_narrow_the_ravine(k):
    X, y = synthetic.habitat()
    scaled_loss, tables = loss_of(X, y)
    heights = np.array([0.1, 1.0])
    shape = ravine(scaled_loss, k, heights)
    start = shape.plane.at(shape.plane.project(np.zeros((1, 3))))
    assert probabilities(start, tables[k]) == pytest.approx(0.5)
    for height, ring in zip(heights, shape.rings, strict=True):
        losses = [log_loss(y, probabilities(w, tables[k])) for w in shape.plane.at(ring[::3])]
        rises = (np.array(losses) - scaled_loss.lowest) / (np.log(2) - scaled_loss.lowest)
        assert rises == pytest.approx(height, rel=0.1)


def test_positive_features_move_all_weights_the_same_way():
    X, y = np.array([[1.0, 2.0], [3.0, 0.5]]), np.array([1, 0])
    path = row_by_row(X, y, np.zeros(3), 0.1, np.array([0, 1] * 10))
    assert path[1] == pytest.approx([0.05, 0.1])
    assert (np.diff(path, axis=0).prod(axis=1) > 0).all()


def test_only_a_rate_that_turns_out_unstable_is_halved():
    scaled_loss = loss_of(*synthetic.habitat())[0]
    best = best_rates(scaled_loss)
    given = best * [8, 1, 1, 1, 1]
    assert descend_scalings(scaled_loss, given, 200).unstable.tolist() == [1, 0, 0, 0, 0]
    runs = descend_stably(scaled_loss, given, 200)
    assert not runs.unstable.any() and runs.losses[-1, 0] < runs.losses[0, 0]
    assert runs.rates[0] < given[0] and (runs.rates[1:] == best[1:]).all()
