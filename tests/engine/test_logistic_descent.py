"""Gradient descent against a textbook loop, and the truth of its history."""

import tracemalloc

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.datasets import make_blobs

from engine.linear import SCHEDULES, SOLVERS, fit_logistic, fit_repeats, loss_and_errors

DESCENTS = SOLVERS[1:]


def blobs(classes=2, rows=70):
    X, y = make_blobs(rows, 3, centers=classes, center_box=(-1, 1), random_state=3)
    return X, y


def textbook(X, y, size, schedule, l2, multiclass, weights, epochs, seed):
    """Every update as (coefficients, gradient, rate, rows), from all ones at rate 0.2."""
    design, targets = np.column_stack([np.ones(len(X)), X]), np.eye(y.max() + 1)[y]
    targets = targets[:, 1:] if y.max() == 1 else targets
    w, rng, updates = np.ones((targets.shape[1], design.shape[1])), np.random.default_rng(seed), []
    for epoch in range(epochs):
        order = rng.permutation(len(y))
        batches = [order[first : first + size] for first in range(0, len(y), size)]
        for i, rows in enumerate(batches):
            rate = {
                "constant": 0.2,
                "decay": 0.2 / np.sqrt(1 + epoch + i / len(batches)),
                "harrington": 4 / (1 + epoch + i) + 0.01,
            }[schedule]
            z = design[rows] @ w.T
            p = softmax(z, axis=1) if multiclass == "softmax" and len(w) > 1 else expit(z)
            gradient = (p - targets[rows]).T * weights[rows] @ design[rows] / len(rows)
            gradient[:, 1:] += l2 * w[:, 1:]
            w = w - rate * gradient
            updates.append((w, gradient, rate, rows))
    return updates


@pytest.mark.parametrize(("classes", "multiclass"), [(2, "softmax"), (3, "softmax"), (3, "ovr")])
@pytest.mark.parametrize("l2", [0.0, 0.05])
@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize(("solver", "size"), [("batch", 70), ("stochastic", 1), ("minibatch", 16)])
def test_every_frame_matches_the_textbook_loop(solver, size, schedule, l2, classes, multiclass):
    X, y = blobs(classes)
    weights = np.linspace(0.5, 1.5, len(y))
    expected = textbook(X, y, size, schedule, l2, multiclass, weights, epochs=4, seed=5)
    history = fit_logistic(
        X,
        y,
        solver,
        l2=l2,
        rate=0.2,
        schedule=schedule,
        epochs=4,
        batch_size=16,
        start=1.0,
        multiclass=multiclass,
        sample_weight=3 * weights,
        seed=5,
        frames=40,
    ).history
    assert history.steps[-1] == len(expected)
    assert np.abs(history.shrinkage).max() < 1e-10
    for frame, step in list(enumerate(history.steps))[1:]:
        w, gradient, rate, rows = expected[step - 1]
        np.testing.assert_allclose(history.coefficients[frame], w, atol=1e-9)
        np.testing.assert_allclose(history.gradients[frame], gradient, atol=1e-9)
        assert history.rates[frame] == pytest.approx(rate)
        assert history.rows[frame].tolist() == ([] if solver == "batch" else rows.tolist())
        assert history.rows_seen[frame] == sum(len(update[3]) for update in expected[:step])


def test_a_long_run_matches_the_textbook_loop_whatever_the_frames():
    X, y = blobs()
    X = np.hstack([X] * 20) / 10
    expected = textbook(X, y, 1, "decay", 0.01, "softmax", np.ones(70), epochs=100, seed=0)[-1][0]
    settings = {"l2": 0.01, "rate": 0.2, "schedule": "decay", "epochs": 100, "start": 1}
    few, many = (fit_logistic(X, y, "stochastic", frames=n, **settings) for n in (2, 100))
    assert few.coefficients == pytest.approx(expected, abs=1e-9)
    assert np.array_equal(few.coefficients, many.coefficients)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("solver", ["stochastic", "minibatch"])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"l1": 0.02},
        {"multiclass": "ovr", "l2": 0.1},
        {"tolerance": 0.04},
        {"l2": 1, "rate": 1e9},
    ],
)
def test_repeats_equal_single_runs(solver, classes, settings):
    X, y = blobs(classes)
    runs = fit_repeats(X, y, solver, repeats=3, seed=4, frames=20, **settings)
    for seed, run in enumerate(runs, 4):
        alone = fit_logistic(X, y, solver, seed=seed, frames=20, **settings)
        assert (run.stop, run.steps) == (alone.stop, alone.steps)
        np.testing.assert_allclose(run.history.coefficients, alone.history.coefficients, atol=1e-9)
    assert not np.array_equal(runs[0].weights, runs[1].weights)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("penalty", [{}, {"l2": 0.1}, {"l1": 0.03}])
def test_batch_descent_converges_to_newtons_answer(classes, penalty):
    X, y = blobs(classes)
    fit = fit_logistic(X, y, "batch", rate=1.0, steps=20_000, tolerance=1e-9, **penalty)
    best = fit_logistic(X, y, **penalty)
    assert fit.stop == "converged"
    assert fit.coefficients == pytest.approx(best.coefficients, abs=1e-6)
    assert np.array_equal(fit.weights == 0, best.weights == 0)


@pytest.mark.parametrize("solver", DESCENTS)
def test_l1_gives_exact_zeros(solver):
    X, y = blobs(rows=300)
    noisy = np.column_stack([X, np.random.default_rng(0).normal(size=(300, 10))])
    fit = fit_logistic(noisy, y, solver, l1=0.1, rate=0.2, schedule="decay", steps=6000)
    assert np.count_nonzero(fit.weights[3:]) <= 1
    assert fit.weights == pytest.approx(fit_logistic(noisy, y, l1=0.1).weights, abs=0.2)


@pytest.mark.parametrize("solver", DESCENTS)
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("l2", [0.0, 1.0])
@pytest.mark.parametrize("rate", [100.0, 1e6, 1e300])
def test_a_huge_rate_diverges_with_a_finite_history(solver, classes, l2, rate):
    X, y = blobs(classes)
    fit = fit_logistic(X, y, solver, l2=l2, rate=rate, steps=400, frames=50)
    history = fit.history
    assert fit.stop == "diverged"
    assert len(history) <= 50
    losses, _ = loss_and_errors(history.coefficients, X, y)
    for values in (history.coefficients, history.gradients, history.shrinkage, losses):
        assert np.isfinite(values).all()


@pytest.mark.parametrize("solver", DESCENTS)
def test_a_run_ends_at_its_first_leap_out_of_range_even_if_it_would_leap_back(solver):
    fit = fit_logistic([[1], [1]], [0, 1], solver, rate=1e200, start=-100, steps=40, frames=50)
    assert fit.stop == "diverged"
    assert np.abs(fit.history.coefficients).max() == 100


def test_hopping_between_two_equal_losses_is_divergence():
    X, y = [[-1], [-1], [1], [1]], [0, 1, 0, 1]
    assert fit_logistic(X, y, "batch", rate=12.0, start=[0, 9.0]).stop == "diverged"


@pytest.mark.parametrize("solver", DESCENTS)
@pytest.mark.parametrize("steps", [0, 1, 7, 200])
def test_a_modest_rate_is_never_called_divergent(solver, steps):
    fit = fit_logistic(*blobs(), solver, rate=0.05, steps=steps, start=2.0, frames=10)
    assert (fit.stop, fit.steps) == ("budget", steps)


def test_memory_does_not_grow_with_the_steps():
    X, y = blobs()
    peaks = []
    for epochs in (50, 500):
        tracemalloc.start()
        fit_logistic(np.tile(X, 100), y, "stochastic", l2=0.1, rate=1e-3, epochs=epochs, frames=50)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


@pytest.mark.parametrize("solver", SOLVERS)
def test_progress_rises_to_one_and_can_abandon_the_run(solver):
    seen = []
    fit_logistic(*blobs(), solver, progress=seen.append)
    assert seen == sorted(seen)
    assert 0 <= seen[0] <= seen[-1] == 1
    with pytest.raises(ZeroDivisionError):
        fit_logistic(*blobs(), solver, progress=lambda _: 1 / 0)
