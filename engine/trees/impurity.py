"""How mixed a set of rows is. Class counts are shaped (..., class) and may be fractional."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints

TINY = 1e-300  # stands in for 0 under a logarithm or a division
TIE = 1e-12  # gains this close are equal but for rounding
SLACK = 1e-6  # the same for row counts, which missing values make fractional


# Two-way splits are scored from the rows on the left of each split and in each node, and from the
# same pair for one class at a time, so that many classes take no more memory than two. Class 0 is
# left out, being what remains. `spread` repeats a node's value for each of its splits.
Classes = Iterable[tuple[Floats, Floats]]
Spread = Callable[[Floats], Floats]


class Criterion(NamedTuple):
    """rows × impurity is `cost(rows, Σ term(class count))`; `gain` scores two-way splits."""

    term: Callable[[Floats], Floats]
    cost: Callable[[Floats, Floats], Floats]
    gain: Callable[[Floats, Floats, Classes, Spread], Floats]

    def total(self, counts: Floats) -> Floats:
        """rows × impurity."""
        return self.cost(counts.sum(axis=-1), self.term(counts).sum(axis=-1))

    def impurity(self, counts: Floats) -> Floats:
        return np.maximum(self.total(counts), 0.0) / np.maximum(counts.sum(axis=-1), TINY)


def x_log_x(x: Floats) -> Floats:
    return x * np.log2(np.maximum(x, TINY))


def gini_gain(left: Floats, rows: Floats, classes: Classes, spread: Spread) -> Floats:
    """Σ (class on the left − its fair share of the left)² / (left · right)."""
    surpluses = (count - left * spread(total / (rows + TINY)) for count, total in classes)
    shortfall = next(surpluses, np.float64(0))  # of class 0: the others' surpluses together
    squares = shortfall * shortfall
    for surplus in surpluses:
        squares += surplus * surplus
        shortfall += surplus
    squares += shortfall * shortfall
    return squares / (left * (spread(rows) - left))


def information_gain(left: Floats, rows: Floats, classes: Classes, spread: Spread) -> Floats:
    """H(node) − Σ p(side)·H(side), in bits."""
    rest = (rows, left, spread(rows) - left)  # in the node, on the left and on the right
    costs = [x_log_x(part) for part in rest]
    for count, total in classes:
        parts = (total, count, spread(total) - count)
        rest = (rest[0] - parts[0], rest[1] - parts[1], rest[2] - parts[2])
        costs = [cost - x_log_x(part) for cost, part in zip(costs, parts, strict=True)]
    node, on_left, on_right = (cost - x_log_x(part) for cost, part in zip(costs, rest, strict=True))
    return (spread(node) - on_left - on_right) / spread(rows)


# n·(1 − Σ p²) = n − Σ c²/n, and n·(−Σ p·log p) = n·log n − Σ c·log c.
GINI = Criterion(np.square, lambda rows, terms: rows - terms / (rows + TINY), gini_gain)
ENTROPY = Criterion(x_log_x, lambda rows, terms: x_log_x(rows) - terms, information_gain)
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
