"""Is one model really better than another, or did the folds happen to favour it?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats

SIGNIFICANCE = 0.05
ROUNDING = 1e-12


@dataclass(frozen=True)
class Comparison:
    difference: float  # the first model's mean score minus the second's
    standard_error: float | None  # None with a single fold
    p_value: float  # two-sided

    @property
    def within_noise(self) -> bool:
        return self.p_value >= SIGNIFICANCE


def compare_folds(
    first: Sequence[float | None] | Floats,
    second: Sequence[float | None] | Floats,
    folds: int | None = None,
) -> Comparison | None:
    """The corrected resampled t-test on two models' scores from the same folds.

    Folds share training rows, so the variance of the mean of n differences is not s²/n but about
    s²·(1/n + held-out rows / training rows). Give `folds` if the scores come from repeated
    cross-validation. Folds with an undefined score are left out; None if none remains.
    """
    differences = np.array(first, dtype=float) - np.array(second, dtype=float)
    folds = folds or len(differences)
    differences = differences[~np.isnan(differences)]
    count = len(differences)
    if count == 0:
        return None
    mean = float(differences.mean())
    if count == 1:
        return Comparison(mean, None, p_value=1.0)
    error = math.sqrt(differences.var(ddof=1) * (1 / count + 1 / (folds - 1)))
    if abs(mean) < ROUNDING:
        return Comparison(mean, error, p_value=1.0)
    t = abs(mean) / error if error else math.inf
    return Comparison(mean, error, _student_tails(t, count - 1))


def _student_tails(t: float, freedom: int) -> float:
    """P(|T| > t), by the finite series in cos θ that whole degrees of freedom allow."""
    angle = math.atan(t / math.sqrt(freedom))
    odd = freedom % 2
    term, series = math.cos(angle) ** odd, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    inside = math.sin(angle) * series
    return max(0.0, 1 - (2 / math.pi * (angle + inside) if odd else inside))
