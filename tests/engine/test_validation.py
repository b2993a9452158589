import numpy as np
import pytest
from scipy.stats import sem

from engine.validation import ValidationCurve, cross_validate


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
