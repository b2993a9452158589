"""Predictions from one set of coefficients, or from a whole stack of them.

Coefficients are shaped (..., outputs, 1 + features), intercept first. Two classes need one
output, the score of class 1. More classes have one output each.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints, Progress
from .checks import as_codes, as_shares, as_table, require_choice
from .link import activate, competing, log_losses, logit, sigmoid, targets_of

MULTICLASS = ("softmax", "ovr")
BLOCK_CELLS = 1 << 15  # temporaries of this size stay in the processor's cache
FEWEST_BLOCK_ROWS = 256


@dataclass(frozen=True, eq=False)
class LogisticModel:
    coefficients: Floats  # (outputs, 1 + features)
    multiclass: str = "softmax"

    @property
    def classes(self) -> int:
        return max(2, self.coefficients.shape[-2])

    @property
    def weights(self) -> Floats:
        """(features,) for two classes, else (classes, features)."""
        return self.coefficients[..., 0, 1:] if self.classes == 2 else self.coefficients[..., 1:]

    @property
    def intercept(self) -> float | Floats:
        """A float for two classes, else (classes,)."""
        own = self.coefficients[..., 0, 0] if self.classes == 2 else self.coefficients[..., 0]
        return own if own.ndim else float(own)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """(rows, classes)."""
        return probabilities(self.coefficients, X, self.multiclass)

    def predict(self, X: ArrayLike) -> Ints:
        """The likeliest class of each row."""
        return predictions(self.coefficients, X)


def scores(coefficients: Floats, X: ArrayLike) -> Floats:
    """intercept + weights · x, shaped (..., rows, outputs)."""
    return _scores(coefficients, as_table(X, coefficients.shape[-1] - 1)).mT


def probabilities(coefficients: Floats, X: ArrayLike, multiclass: str = "softmax") -> Floats:
    """(..., rows, classes). One-vs-rest sigmoids are divided by their sum."""
    require_choice("multiclass", multiclass, MULTICLASS)
    z = scores(coefficients, X).mT
    if z.shape[-2] == 1:
        return sigmoid(np.concatenate([-z, z], axis=-2)).mT
    return activate(competing(z, multiclass == "softmax"), softmax=True).mT


def predictions(coefficients: Floats, X: ArrayLike) -> Ints:
    """(..., rows) class codes. With two classes a probability of exactly ½ counts as positive."""
    blocks = score_blocks(coefficients, as_table(X, coefficients.shape[-1] - 1))
    return np.concatenate([_likeliest(z) for _, z in blocks], axis=-1, dtype=np.intp)


def row_errors(
    coefficients: Floats, X: ArrayLike, y: Ints, multiclass: str = "softmax"
) -> tuple[Floats, Floats, Floats]:
    """Each row's z, p and p − y, shaped (outputs, rows). The gradient is the mean of (p − y)·x."""
    z = scores(coefficients, X).T
    p = activate(z, softmax=len(z) > 1 and multiclass == "softmax")
    return z, p, p - targets_of(y, len(z))


def true_class_log_odds(
    coefficients: Floats, X: ArrayLike, y: Ints, multiclass: str = "softmax"
) -> Floats:
    """(..., rows): log(p / (1 − p)), where p is the probability given to the row's own class."""
    return logit(probabilities(coefficients, X, multiclass)[..., np.arange(len(y)), y])


def loss_and_errors(
    coefficients: Floats,
    X: ArrayLike,
    y: ArrayLike,
    multiclass: str = "softmax",
    sample_weight: ArrayLike | None = None,
    progress: Progress | None = None,
) -> tuple[Floats, Ints]:
    """Mean log loss (no penalty) and the number of rows predicted wrongly, each shaped (...).

    The loss is that of `probabilities`. `sample_weight` weighs the loss, not the count.
    """
    require_choice("multiclass", multiclass, MULTICLASS)
    table = as_table(X, coefficients.shape[-1] - 1)
    *stack, outputs, _ = coefficients.shape
    codes, shares = as_codes(y, len(table), max(2, outputs)), as_shares(sample_weight, len(table))
    loss, errors = np.zeros(stack), np.zeros(stack, dtype=np.intp)
    for rows, z in score_blocks(coefficients, table):
        truth = codes[rows]
        errors += (_likeliest(z) != truth).sum(axis=-1)
        loss += log_losses(z, targets_of(truth, outputs), multiclass == "softmax") @ shares[rows]
        if progress:
            progress(rows.start / len(table))
    return loss, errors


def _scores(coefficients: Floats, table: Floats) -> Floats:
    flat = coefficients.reshape(-1, coefficients.shape[-1])
    z = flat[:, 1:] @ table.T
    z += flat[:, :1]
    return z.reshape(*coefficients.shape[:-1], len(table))


def row_blocks(rows: int, cells_a_row: int) -> list[slice]:
    """A few rows at a time, which bounds the memory and is quicker."""
    size = max(FEWEST_BLOCK_ROWS, BLOCK_CELLS // max(cells_a_row, 1))
    return [slice(first, first + size) for first in range(0, max(rows, 1), size)]


def score_blocks(coefficients: Floats, table: Floats) -> Iterator[tuple[slice, Floats]]:
    """Each block of rows, and its scores (..., outputs, rows)."""
    blocks = row_blocks(len(table), coefficients[..., 0].size)
    return ((rows, _scores(coefficients, table[rows])) for rows in blocks)


def _likeliest(z: Floats) -> Bools | Ints:
    if z.shape[-2] == 1:
        return z[..., 0, :] >= 0
    # The first of the highest, as argmax gives, which is slow along a short inner axis.
    countdown = np.arange(z.shape[-2], 0, -1, dtype=np.int32)[:, None]
    return len(countdown) - ((z == z.max(axis=-2, keepdims=True)) * countdown).max(axis=-2)
