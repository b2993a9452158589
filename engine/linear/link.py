"""From scores to probabilities and log loss, without overflow.

Scores are shaped (..., outputs, rows). With `softmax` the outputs compete for one unit of
probability. Without it each output is its own two-class model, with a sigmoid.
"""

import numpy as np

from ..arrays import Floats


def sigmoid(z: Floats) -> Floats:
    """1 / (1 + e⁻ᶻ), to full relative precision in both tails."""
    return 1 / (1 + np.exp(np.minimum(-z, 700.0)))


def softplus(z: Floats) -> Floats:
    """log(1 + eᶻ), which is −log sigmoid(−z)."""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


def log_softmax(z: Floats) -> Floats:
    shifted = z - z.max(axis=-2, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-2, keepdims=True))


def activate(z: Floats, softmax: bool) -> Floats:
    """Each output's probability."""
    if not softmax:
        return sigmoid(z)
    odds = np.exp(z - z.max(axis=-2, keepdims=True))
    odds /= odds.sum(axis=-2, keepdims=True)
    return odds


def row_losses(z: Floats, targets: Floats, softmax: bool) -> Floats:
    """−log p(the truth), shaped (..., rows), for 0/1 targets shaped (outputs, rows)."""
    if softmax:
        return -(targets * log_softmax(z)).sum(axis=-2)
    return softplus(z * (1 - 2 * targets)).sum(axis=-2)
