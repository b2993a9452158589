"""Two-class results at every threshold. A score equal to the threshold counts as positive.

Throughout, `positive` says which rows truly are (True or 1), and `scores` ranks them.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Rate:
    """A fraction at each threshold, kept in two parts so that its arithmetic can be shown."""

    numerator: Ints
    denominator: Ints

    @property
    def defined(self) -> Bools:
        return self.denominator > 0

    @property
    def value(self) -> Floats:
        """NaN where the fraction is 0/0."""
        return np.where(self.defined, self.numerator / np.maximum(self.denominator, 1), np.nan)


@dataclass(frozen=True, eq=False)
class Counts:
    """The confusion matrix at each threshold. Every field has the thresholds' shape."""

    thresholds: Floats
    tp: Ints  # positives found
    fp: Ints  # false alarms
    fn: Ints  # misses
    tn: Ints  # negatives cleared

    @property
    def precision(self) -> Rate:
        return Rate(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> Rate:
        return Rate(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> Rate:
        return Rate(self.tn, self.tn + self.fp)

    @property
    def false_positive_rate(self) -> Rate:
        return Rate(self.fp, self.tn + self.fp)

    @property
    def f1(self) -> Rate:
        return Rate(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def accuracy(self) -> Rate:
        return Rate(self.tp + self.tn, self.tp + self.fp + self.fn + self.tn)

    def cost(self, miss: float, false_alarm: float) -> Floats:
        """The total cost of the mistakes at each threshold."""
        return np.asarray(miss * self.fn + false_alarm * self.fp, dtype=float)


@dataclass(frozen=True, eq=False)
class Curve:
    """One point for each distinct score, after a first at an infinite threshold."""

    x: Floats
    y: Floats
    thresholds: Floats  # falling
    area: float


def counts_at(positive: Bools | Ints, scores: Floats, thresholds: Floats | float) -> Counts:
    """Count the four outcomes at one threshold or at many, in any order."""
    cuts = np.asarray(thresholds, dtype=float)
    positives, negatives = np.sort(scores[positive == 1]), np.sort(scores[positive == 0])
    fn, tn = np.searchsorted(positives, cuts), np.searchsorted(negatives, cuts)
    return Counts(cuts, tp=len(positives) - fn, fp=len(negatives) - tn, fn=fn, tn=tn)


def roc_curve(positive: Bools | Ints, scores: Floats) -> Curve | None:
    """Recall (y) against the false positive rate (x). None unless both classes occur."""
    if positive.all() or not positive.any():
        return None
    counts = _counts_at_every_score(positive, scores)
    x, y = counts.false_positive_rate.value, counts.recall.value
    return Curve(x, y, counts.thresholds, area=float(np.diff(x) @ (y[1:] + y[:-1]) / 2))


def precision_recall_curve(positive: Bools | Ints, scores: Floats) -> Curve | None:
    """Precision (y) against recall (x), from (0, 1) by convention. None without positives.

    The area is the average precision, a sum of steps: straight lines would flatter the model.
    """
    if not positive.any():
        return None
    counts = _counts_at_every_score(positive, scores)
    x, y = counts.recall.value, np.nan_to_num(counts.precision.value, nan=1.0)
    return Curve(x, y, counts.thresholds, area=float(np.diff(x) @ y[1:]))


def best_threshold(positive: Bools | Ints, proba: Floats, miss: float, false_alarm: float) -> float:
    """The threshold of least cost, midway between the two probabilities that it separates.

    Among equal costs the one nearest false_alarm / (false_alarm + miss) wins, which is the best
    threshold for calibrated probabilities. It exceeds 1 only if rows at 1 are best left negative.
    """
    edges = np.unique(np.concatenate([[0.0, 1.0], proba]))
    midway = np.maximum((edges[:-1] + edges[1:]) / 2, np.nextafter(edges[:-1], np.inf))
    ends = np.array([0.0, np.nextafter(1.0, np.inf)])
    candidates = np.concatenate([midway, ends[np.isin([0.0, 1.0], proba)]])
    cost = counts_at(positive, proba, candidates).cost(miss, false_alarm)
    cheapest = candidates[np.isclose(cost, cost.min(), rtol=1e-12, atol=0)]
    ideal = false_alarm / (false_alarm + miss) if false_alarm + miss else 0.5
    return float(cheapest[abs(cheapest - ideal).argmin()])


def _counts_at_every_score(positive: Bools | Ints, scores: Floats) -> Counts:
    return counts_at(positive, scores, np.append(np.inf, np.unique(scores)[::-1]))
