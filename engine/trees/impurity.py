"""How mixed a set of rows is. Class counts are shaped (..., class) and may be fractional."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints

TINY = 1e-300  # stands in for 0 under a logarithm or a division
TIE = 1e-12  # gains this close are equal but for rounding
SLACK = 1e-6  # the same for row counts, which missing values make fractional


class Criterion(NamedTuple):
    """rows × impurity as `cost(rows, Σ term(class count))`, so classes can be added one by one."""

    term: Callable[[Floats], Floats]
    cost: Callable[[Floats, Floats], Floats]

    def total(self, counts: Floats) -> Floats:
        """rows × impurity."""
        return self.cost(counts.sum(axis=-1), self.term(counts).sum(axis=-1))

    def impurity(self, counts: Floats) -> Floats:
        return np.maximum(self.total(counts), 0.0) / np.maximum(counts.sum(axis=-1), TINY)


def x_log_x(x: Floats) -> Floats:
    return x * np.log2(np.maximum(x, TINY))


# n·(1 − Σ p²) = n − Σ c²/n, and n·(−Σ p·log p) = n·log n − Σ c·log c.
GINI = Criterion(np.square, lambda rows, terms: rows - terms / (rows + TINY))
ENTROPY = Criterion(x_log_x, lambda rows, terms: x_log_x(rows) - terms)
CRITERIA = {"gini": GINI, "entropy": ENTROPY}


def entropy(counts: Floats) -> Floats:
    """−Σ p·log₂ p, in bits."""
    return ENTROPY.impurity(np.asarray(counts, float))


def gini(counts: Floats) -> Floats:
    """1 − Σ p²."""
    return GINI.impurity(np.asarray(counts, float))


def most_likely(shares: Floats) -> Ints:
    """The class with the largest share; a tie goes to the lowest code."""
    return (shares >= shares.max(axis=-1, keepdims=True) - 1e-9).argmax(axis=-1)
