"""Each kept frame describes one update truthfully."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from engine.linear import SOLVERS, fit_logistic, probabilities


def blobs(classes=2, seed=3):
    return make_blobs(70, 3, centers=classes, center_box=(-1, 1), random_state=seed)


@pytest.mark.parametrize(("classes", "multiclass"), [(2, "softmax"), (3, "softmax"), (3, "ovr")])
@pytest.mark.parametrize("solver", SOLVERS)
def test_a_frame_has_the_losses_just_before_and_after_its_own_update(solver, classes, multiclass):
    X, y = blobs(classes)
    settings = {"l1": 0.01, "l2": 0.02, "steps": 90, "start": 1.0, "multiclass": multiclass}
    few, every = (fit_logistic(X, y, solver, frames=n, **settings).history for n in (6, 100))
    assert few.skipped.sum() == few.steps[-1] + 1 - len(few) > 0
    assert not every.skipped.any()
    for frame, step in enumerate(few.steps):
        before, after = every.coefficients[max(step - 1, 0)], every.coefficients[step]
        assert few.previous[frame] == pytest.approx(before)
        for w, loss, penalty in (
            (before, few.previous_losses, few.previous_penalties),
            (after, few.losses, few.penalties),
        ):
            assert loss[frame] == pytest.approx(log_loss(y, probabilities(w, X, multiclass)))
            assert penalty[frame] == pytest.approx(0.01 * (abs(w) + w**2)[:, 1:].sum())


def test_an_update_can_raise_the_loss_although_it_is_lower_than_in_the_frame_before():
    history = fit_logistic(*blobs(), "batch", rate=30, steps=1000, start=1.0, frames=72).history
    rose = history.losses > history.previous_losses
    assert (rose[1:] & (np.diff(history.losses) < 0)).any()


@given(st.integers(0, 1000), st.integers(2, 3), st.sampled_from([0.1, 1, 3, 30, 1000]))
def test_newton_descends_from_any_start_and_rests_on_the_optimum(seed, classes, spread):
    X, y = blobs(classes)
    start = spread * np.random.default_rng(seed).normal(size=(3 if classes > 2 else 1, 4))
    fit = fit_logistic(X, y, start=start, frames=72)
    history = fit.history
    assert (fit.stop, history.skipped.any()) == ("converged", False)
    assert np.array_equal(history.coefficients[0], start)
    assert (history.losses <= history.previous_losses + 1e-12).all()
    assert np.abs(history.shrinkage).max() < 1e-9 * (1 + spread)
    peer = LogisticRegression(C=np.inf, solver="newton-cg", tol=1e-12).fit(X, y)
    assert fit.predict_proba(X) == pytest.approx(peer.predict_proba(X), abs=1e-6)


def test_giving_up_a_hopeless_start_is_marked():
    hopeless, usual = (fit_logistic(*blobs(), start=w, frames=72).history for w in (1e4, 0.1))
    assert np.flatnonzero(hopeless.restarts).tolist() == [1]
    assert not usual.restarts.any()
