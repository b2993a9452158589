from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest
from scipy.stats import sem
from sklearn.metrics import brier_score_loss

from engine.parallel import Jobs
from engine.validation import Spread, ValidationCurve, cross_validate, expected_error


def test_progress_runs_once_through_all_the_folds():
    seen = []

    def double(fold, progress):
        progress(1.0)
        return 2 * fold

    assert cross_validate(double, [1, 2, 3, 4], seen.append) == [2, 4, 6, 8]
    assert seen == [0.25, 0.5, 0.75, 1.0]


def test_the_curve_prefers_the_simplest_of_equals_and_within_one_standard_error():
    losses = np.array([[0.1, 0.1, 0.25, 0.6], [0.3, 0.3, 0.25, 0.6]])
    curve = ValidationCurve(losses, complexity=np.array([9, 5, 3, 1]))
    assert curve.standard_error == pytest.approx(sem(losses))
    assert (curve.best, curve.one_standard_error) == (1, 2)


@pytest.mark.parametrize("classes", [2, 3])
def test_bias_variance_and_noise_add_up_to_the_simulated_squared_error(classes):
    rng = np.random.default_rng(0)
    truth = rng.dirichlet(np.ones(classes), 50)
    refits, spread = rng.dirichlet(np.ones(classes), (20, 2, 50)), Spread()
    later = Spread()
    for k, proba in enumerate(refits):
        (spread if k < 7 else later).add(proba)
    spread.merge(later)
    parts = spread.against(truth)
    assert spread.mean == pytest.approx(refits.mean(axis=0))
    assert parts.variance == pytest.approx(refits.var(axis=0).sum(axis=2).mean(axis=1) / 2)
    y = rng.multinomial(1, truth, (400, 50)).argmax(axis=-1).ravel()
    for model in range(2):
        repeated = np.tile(refits[:, model], (1, 400, 1))
        simulated = np.mean([brier_score_loss(y, p, scale_by_half=True) for p in repeated])
        assert parts.total[model] == pytest.approx(simulated, rel=0.01)
        predicted = repeated[0].argmax(axis=1)
        wrong = np.mean(predicted != y)
        assert expected_error(predicted[:50], truth) == pytest.approx(wrong, abs=0.01)


def test_jobs_started_early_are_sent_once_and_cancelled_when_nobody_can_ask_for_them():
    gate, done = Event(), []

    def work(job, progress):
        gate.wait(10)
        done.append(job)
        return 2 * job

    with ThreadPoolExecutor(1) as pool:
        wanted, dropped = Jobs(work, [1, 2]), Jobs(work, [3, 4])
        wanted.start(pool)
        dropped.start(pool)
        del dropped
        gate.set()
        assert wanted.results(pool) == [2, 4]
    assert done == [1, 2]
