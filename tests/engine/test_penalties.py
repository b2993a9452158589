import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar

from engine import synthetic
from engine.linear import fit_path, loss_and_errors, zeroing_strength
from engine.linear.penalties import level_set, loss_pulls, merged_neighbours, penalty, profile_loss


def test_penalties_leave_the_intercept_out():
    coefficients = np.array([[9.0, 3.0, -4.0]])
    assert [penalty(coefficients, 2.0, ratio) for ratio in (1, 0, 0.5)] == [14, 25, 19.5]


def test_pulls_are_minus_the_slopes_of_the_loss():
    X, y = synthetic.moons()
    at, nudges = np.array([[0.3, -1.0, 2.0]]), 1e-6 * np.eye(3)[1:, None]
    down, up = (loss_and_errors(at + sign * nudges, X, y)[0] for sign in (-1, 1))
    assert loss_pulls(at, X, y) == pytest.approx((down - up) / 2e-6, abs=1e-7)


def test_the_zeroing_strength_is_the_weakest_that_zeroes():
    X, y = synthetic.three_classes()
    strength = zeroing_strength(X, y)
    at, below = fit_path(X, y, strengths=[strength, 0.98 * strength]).weights
    assert not at.any() and below.any()


@pytest.mark.parametrize(("power", "size"), [(1, 7), (2, 25)])
def test_a_level_set_is_closed_and_level(power, size):
    outline = level_set(np.array([3.0, -4.0]), power)
    assert (np.abs(outline) ** power).sum(axis=1) == pytest.approx(size)
    assert outline[0] == pytest.approx(outline[-1])


@given(st.integers(0, 99), st.sampled_from([0.01, 0.5]), st.sampled_from([0.0, 1.0, 40.0]))
def test_the_profile_is_the_loss_at_the_best_intercept(seed, prevalence, size):
    X, y = synthetic.screening(200, seed=seed, prevalence=prevalence)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    weights = size * np.random.default_rng(seed).standard_normal((3, 2))
    for w, found in zip(weights, profile_loss(weights, X, y), strict=True):
        best = minimize_scalar(
            lambda b, w=w: np.logaddexp(0, (X @ w + b) * (1 - 2 * y)).mean(),
            bounds=(-500, 500),
            method="bounded",
        )
        assert found == pytest.approx(best.fun, abs=1e-4)


@pytest.mark.parametrize("prevalence", [0.001, 0.5])
def test_merged_neighbours_keep_the_loss(prevalence):
    X, y = synthetic.screening(20_000, seed=0, prevalence=prevalence)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    merged = means, classes, counts = merged_neighbours(X, y)
    assert len(means) < 1000
    assert (counts.sum(), counts @ classes) == (len(y), y.sum())
    weights = np.random.default_rng(0).uniform(-3, 3, (9, 2))
    assert profile_loss(weights, *merged) == pytest.approx(profile_loss(weights, X, y), rel=0.02)
