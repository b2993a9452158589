"""Single-number scores for any number of classes. Each is None when there are no rows."""

import numpy as np

from ..arrays import Floats, Ints
from .thresholds import roc_curve

EPSILON = np.finfo(float).eps


def confusion_matrix(y: Ints, predicted: Ints, classes: int) -> Ints:
    """Row counts shaped (true class, predicted class)."""
    return np.bincount(y * classes + predicted, minlength=classes**2).reshape(classes, classes)


def accuracy(y: Ints, predicted: Ints) -> float | None:
    return float(np.mean(y == predicted)) if len(y) else None


def balanced_accuracy(y: Ints, predicted: Ints) -> float | None:
    """The mean recall of the classes that occur in `y`."""
    if len(y) == 0:
        return None
    counts = np.bincount(y)
    hits = np.bincount(y[y == predicted], minlength=len(counts))
    return float(np.mean(hits[counts > 0] / counts[counts > 0]))


def log_loss(y: Ints, proba: Floats) -> float | None:
    """The mean of −ln p(true class), for `proba` (rows, classes). A sure mistake costs about 36."""
    if len(y) == 0:
        return None
    return float(-np.log(proba[np.arange(len(y)), y].clip(EPSILON, 1 - EPSILON)).mean())


def auc(y: Ints, proba: Floats) -> float | None:
    """The area under the ROC curve; for more classes, the mean of each against the rest.

    Classes absent from `y` are left out, and with fewer than two the area is undefined.
    """
    positives = [1] if proba.shape[1] == 2 else np.unique(y)
    curves = [roc_curve(y == code, proba[:, code]) for code in positives]
    areas = [curve.area for curve in curves if curve is not None]
    return float(np.mean(areas)) if areas else None


def baseline_proba(y_train: Ints, rows: int, classes: int) -> Floats:
    """The training rows' class shares, as the prediction for each of `rows` rows."""
    return np.tile(np.bincount(y_train, minlength=classes) / len(y_train), (rows, 1))


def baseline_accuracy(y_train: Ints, y: Ints) -> float | None:
    """The accuracy on `y` of always guessing the training rows' commonest class."""
    return accuracy(y, np.full(len(y), np.bincount(y_train).argmax()))
