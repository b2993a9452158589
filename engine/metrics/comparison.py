"""Is one model really better than another, or did these rows happen to favour it?

Both predict the same held-out rows, so they are compared row by row. If neither is better, each
row's difference d is as likely to be −d, and Σd / √Σd² is about standard normal. For accuracy
this is McNemar's test; for AUC the rows' terms are DeLong's.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .scores import EPSILON

ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class RowScores:
    """A score, and each row's part in it."""

    value: float
    terms: Floats


@dataclass(frozen=True)
class Comparison:
    difference: float  # the first model's score minus the second's
    standard_error: float  # of that difference, if neither is better

    @property
    def z(self) -> float:
        return self.difference / self.standard_error if abs(self.difference) > ROUNDING else 0.0

    @property
    def p_value(self) -> float:
        """Two-sided."""
        return math.erfc(abs(self.z) / math.sqrt(2))


def compare_rows(first: RowScores, second: RowScores) -> Comparison:
    return Comparison(first.value - second.value, float(np.linalg.norm(first.terms - second.terms)))


def accuracy_by_row(y: Ints, predicted: Ints) -> RowScores:
    return _summed((y == predicted) / len(y))


def balanced_accuracy_by_row(y: Ints, predicted: Ints) -> RowScores:
    counts = np.bincount(y)
    return _summed((y == predicted) / (counts[y] * np.count_nonzero(counts)))


def log_loss_by_row(y: Ints, proba: Floats) -> RowScores:
    return _summed(-np.log(proba[np.arange(len(y)), y].clip(EPSILON)) / len(y))


def auc_by_row(y: Ints, proba: Floats) -> RowScores:
    """A row's term is the share of all positive-negative pairs that it is in and that are ranked
    rightly. With more classes, the mean of each against the rest. `y` must hold two classes."""
    classes = [1] if proba.shape[1] == 2 else np.unique(y).tolist()
    terms = np.zeros(len(y))
    for code in classes:
        positive = y == code
        yes, no = proba[positive, code], proba[~positive, code]
        pairs = len(yes) * len(no) * len(classes)
        terms[positive] += _count_below(yes, no) / pairs
        terms[~positive] += _count_below(-no, -yes) / pairs
    return RowScores(float(terms.sum()) / 2, terms)  # each pair is in two rows' terms


def _count_below(values: Floats, others: Floats) -> Floats:
    """For each value, how many of the others are lower. A tie counts half."""
    ordered = np.sort(others)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2


def _summed(terms: Floats) -> RowScores:
    return RowScores(float(terms.sum()), terms)
