"""From probabilities to decisions: which thresholds to offer, and how far to trust a rate."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Floats, Ints
from .metrics import best_threshold

DECADE = (1, 1.5, 2, 3, 4, 5, 7)


def round_thresholds(share: float) -> Floats:
    """Every hundredth from 0 to 1, and finer steps towards each end.

    Probabilities gather around the positives' `share` of the rows, so the steps reach ten times
    closer to each end than that, and to 0.001 at least.
    """

    def tail(rarity: float) -> list[float]:
        first = min(-3, math.floor(math.log10(rarity)) - 1)
        return [step * 10.0**power for power in range(first, -2) for step in DECADE]

    near_zero = [*tail(share), 0.015, 0.025, 0.035, 0.045]
    near_one = [1 - step for step in tail(1 - share)]
    return np.unique(np.round([*near_zero, *np.arange(101) / 100, *near_one], 12))


def cheapest_among(
    thresholds: Floats, positive: Bools | Ints, proba: Floats, miss: float, false_alarm: float
) -> int:
    """The index of the threshold of least cost. `thresholds` rise from 0 to 1."""
    # Rounding each probability down to a threshold changes no decision at any of them.
    rounded = thresholds[np.searchsorted(thresholds, proba, side="right") - 1]
    undecided = rounded < 1  # every threshold flags the others
    best = best_threshold(positive[undecided], rounded[undecided], miss, false_alarm)
    return int(np.searchsorted(thresholds, best))


def wilson_interval(hits: ArrayLike, rows: ArrayLike) -> tuple[Floats, Floats]:
    """The true rates that `hits` out of `rows` leaves plausible, at 95% confidence."""
    k, n, z = np.asarray(hits), np.asarray(rows), NormalDist().inv_cdf(0.975)
    centre = (k + z**2 / 2) / (n + z**2)
    reach = z * np.sqrt(k * (n - k) / n + z**2 / 4) / (n + z**2)
    return (centre - reach).clip(0, 1), (centre + reach).clip(0, 1)
