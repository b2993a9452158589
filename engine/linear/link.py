"""From scores to probabilities and log loss, without overflow.

Scores are shaped (..., outputs, rows). With `softmax` the outputs compete for one unit of
probability. Without it each output is its own two-class model, with a sigmoid.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints

ONE = np.array(1.0)  # numpy would otherwise convert a Python number at every step of a descent


@np.errstate(over="ignore")
def sigmoid(z: Floats) -> Floats:
    """1 / (1 + e⁻ᶻ). Where e⁻ᶻ is too large for a float, this is rightly 0."""
    return ONE / (ONE + np.exp(-z))


@np.errstate(divide="ignore")
def logit(p: ArrayLike) -> Floats:
    """log(p / (1 − p)), the score whose sigmoid is p; infinite at 0 and 1."""
    return np.asarray(np.log(p) - np.log1p(np.negative(p)))


def softplus(z: Floats) -> Floats:
    """log(1 + eᶻ), which is −log sigmoid(−z)."""
    return np.maximum(np.log(1.0 + np.exp(np.minimum(z, 40.0))), z)


def activate(z: Floats, softmax: bool) -> Floats:
    """Each output's probability."""
    if not softmax:
        return sigmoid(z)
    odds = z - z.max(axis=-2, keepdims=True)
    np.exp(odds, out=odds)
    odds /= odds.sum(axis=-2, keepdims=True)
    return odds


def row_losses(z: Floats, targets: Floats, softmax: bool) -> Floats:
    """−log p(the truth), shaped (..., rows), for 0/1 targets shaped (outputs, rows)."""
    if not softmax:
        return softplus(z * (1 - 2 * targets)).sum(axis=-2)
    shifted = z - z.max(axis=-2, keepdims=True)
    of_truth = np.einsum("...kr,kr->...r", shifted, targets)
    return np.log(np.exp(shifted, out=shifted).sum(axis=-2)) - of_truth


def competing(z: Floats, softmax: bool) -> Floats:
    """Scores whose softmax is the class probabilities: for one-vs-rest, log sigmoid(z)."""
    return z if softmax else -softplus(-z)


def log_losses(z: Floats, targets: Floats, softmax: bool) -> Floats:
    """`row_losses`, with one-vs-rest's sigmoids first divided by their sum, as for predicting."""
    if len(targets) == 1:
        return row_losses(z, targets, softmax=False)
    return row_losses(competing(z, softmax), targets, softmax=True)


def targets_of(codes: Ints, classes: int) -> Floats:
    """0/1 targets shaped (outputs, rows). Two classes need one output, that of class 1."""
    outputs = np.arange(classes) if classes > 2 else np.array([1])
    return (codes == outputs[:, None]).astype(float)
