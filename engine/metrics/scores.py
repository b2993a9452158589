"""Scores for any number of classes, with each row's part in them for comparing two models."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints

EPSILON = np.finfo(float).eps


@dataclass(frozen=True, eq=False)
class RowScores:
    """A score, and each row's part in it."""

    value: float
    terms: Floats


def confusion_matrix(y: Ints, predicted: Ints, classes: int) -> Ints:
    """Row counts shaped (true class, predicted class)."""
    return np.bincount(y * classes + predicted, minlength=classes**2).reshape(classes, classes)


def accuracy(y: Ints, predicted: Ints) -> float | None:
    return accuracy_by_row(y, predicted).value if len(y) else None


def balanced_accuracy(y: Ints, predicted: Ints) -> float | None:
    return balanced_accuracy_by_row(y, predicted).value if len(y) else None


def log_loss(y: Ints, proba: Floats) -> float | None:
    return log_loss_by_row(y, proba).value if len(y) else None


def auc(y: Ints, proba: Floats) -> float | None:
    return auc_by_row(y, proba).value if len(np.unique(y)) > 1 else None


def accuracy_by_row(y: Ints, predicted: Ints) -> RowScores:
    return RowScores(float(np.mean(y == predicted)), (y == predicted) / len(y))


def balanced_accuracy_by_row(y: Ints, predicted: Ints) -> RowScores:
    """The mean recall of the classes that occur in `y`."""
    counts = np.bincount(y)
    return _summed((y == predicted) / (counts[y] * np.count_nonzero(counts)))


def log_loss_by_row(y: Ints, proba: Floats) -> RowScores:
    """The mean of −ln p(true class), for `proba` (rows, classes). A sure mistake costs about 36."""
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


def baseline_proba(y_train: Ints, rows: int, classes: int) -> Floats:
    """The training rows' class shares, as the prediction for each of `rows` rows."""
    return np.tile(np.bincount(y_train, minlength=classes) / len(y_train), (rows, 1))


def baseline_accuracy(y_train: Ints, y: Ints) -> float | None:
    """The accuracy on `y` of always guessing the training rows' commonest class."""
    return accuracy(y, np.full(len(y), np.bincount(y_train).argmax()))


def _count_below(values: Floats, others: Floats) -> Floats:
    """For each value, how many of the others are lower. A tie counts half."""
    ordered = np.sort(others)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2


def _summed(terms: Floats) -> RowScores:
    return RowScores(float(terms.sum()), terms)
