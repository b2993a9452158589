"""Newton's shortcuts give what the long way round gives."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from engine.linear import fit_logistic
from engine.linear.lbfgs import MEMORY, InverseHessian
from engine.linear.objective import Objective


@pytest.mark.parametrize("classes", [2, 3])
def test_a_wide_weighted_table_gives_scikit_learns_answer(classes):
    rng = np.random.default_rng(0)
    X, y, weights = rng.normal(size=(40, 150)), rng.integers(classes, size=40), np.arange(40.0)
    peer = LogisticRegression(C=100 / weights.sum(), solver="newton-cg", tol=1e-12)
    peer.fit(X, y, weights)
    found = fit_logistic(X, y, l2=0.01, sample_weight=weights).coefficients
    assert found == pytest.approx(np.column_stack([peer.intercept_, peer.coef_]), abs=1e-5)


@given(
    st.integers(0, 10_000),
    st.integers(2, 4),
    st.sampled_from([1e-8, 1e-3, 10.0]),
    st.sampled_from(["softmax", "ovr"]),
)
def test_any_wide_table_reaches_the_textbook_optimum(seed, classes, l2, multiclass):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(12, 110))[rng.integers(12, size=20)]  # twins, in different classes too
    X = (X + 20 * (seed % 2)) * 10.0 ** rng.uniform(-(seed % 3), seed % 3, 110)
    X[:, 0], y = 1, np.arange(20) % classes
    quick, textbook = (
        fit_logistic(X, y, l2=l2, multiclass=multiclass, frames=frames) for frames in (2, 50)
    )
    value = Objective.of(X, y, l2=l2, multiclass=multiclass).value
    assert quick.stop == "converged"
    assert value(quick.coefficients) == pytest.approx(value(textbook.coefficients), abs=1e-8)


def test_the_corrected_curvature_is_bfgs_on_the_latest_moves():
    rng = np.random.default_rng(0)
    objective = Objective.of(rng.normal(size=(60, 30)), np.arange(60) % 2, l2=0.1)
    estimate = InverseHessian(objective, np.full((1, 60), 0.5), full=True)
    inverse, moves = estimate.measured(np.eye(31)), rng.normal(size=(MEMORY + 5, 31))
    changes = moves * rng.uniform(0.5, 2, moves.shape)
    for move, change in zip(moves, changes, strict=True):
        estimate.correct(move, change)
    for move, change in zip(moves[5:], changes[5:], strict=True):
        keep = np.eye(31) - np.outer(move, change) / (move @ change)
        inverse = keep @ inverse @ keep.T + np.outer(move, move) / (move @ change)
    gradient = rng.normal(size=31)
    assert estimate.times(gradient) == pytest.approx(inverse @ gradient)
