"""How good a forest is as its trees join, and which columns it relies on."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Progress, stage
from .checks import checked_labels, checked_rows, whole_number
from .ensemble import Ensemble
from .forest import Forest
from .impurity import most_likely
from .segments import sum_by
from .splitmix import bootstrap_counts
from .splits import walk


class ErrorCurve(NamedTuple):
    """Entry i is about trees 0 to i. An error is NaN where there is no row to score."""

    forest: Floats  # the error of their majority vote
    single: Floats  # the error of tree i alone
    scored: Ints  # the rows behind `forest`


def held_out_errors(
    forest: Forest, X: ArrayLike, y: ArrayLike, progress: Progress | None = None
) -> ErrorCurve:
    """Errors on rows that every tree votes on."""
    votes = forest.votes(X, progress)
    return _error_curve(votes, checked_labels(y, votes.shape[1]), forest.classes)


def out_of_bag_errors(
    forest: Forest, X: ArrayLike, y: ArrayLike, progress: Progress | None = None
) -> ErrorCurve:
    """Errors on the training rows, each voted on only by the trees that did not draw it.

    Rows that have not yet been out of bag are left out.
    """
    table = checked_rows(X, forest.is_category)
    if len(table) != forest.training_rows:
        raise ValueError(f"the forest grew on {forest.training_rows} rows, not {len(table)}")
    labels = checked_labels(y, len(table), forest.classes)
    votes = np.full((forest.trees, len(table)), -1, np.min_scalar_type(-forest.classes))
    for trees in forest.tree_groups(max(len(table), forest.rows), progress):
        tree, row = (bootstrap_counts(forest.keys[trees], len(table), forest.rows) == 0).nonzero()
        votes[trees[tree], row] = forest.vote(table, row, trees[tree])
    return _error_curve(votes, labels, forest.classes)


def tally_votes(votes: np.ndarray, classes: int, after: Sequence[int]) -> Ints:
    """Votes shaped (tree, row), counted after each rising number of trees: (after, row, class)."""
    rows = votes.shape[1]
    counted = votes[: after[-1]]
    first_counted = np.searchsorted(after, np.arange(len(counted)), side="right")
    cells = (first_counted[:, None] * rows + np.arange(rows)) * classes + counted
    added = np.bincount(cells.ravel(), minlength=len(after) * rows * classes)
    return added.reshape(len(after), rows, classes).cumsum(axis=0)


def _error_curve(votes: np.ndarray, labels: Ints, classes: int) -> ErrorCurve:
    """From votes shaped (tree, row), with −1 for none."""
    trees, rows = votes.shape
    wrong, scored = np.zeros(trees, np.intp), np.zeros(trees, np.intp)
    step = max(1, 2**18 // trees)
    for start in range(0, rows, step):
        some = votes[:, start : start + step]
        most, leader = np.zeros(some.shape, np.int32), np.full(some.shape, -1, votes.dtype)
        for label in range(classes):
            tally = (some == label).cumsum(axis=0, dtype=np.int32)
            np.putmask(leader, tally > most, label)
            np.maximum(most, tally, out=most)
        wrong += np.count_nonzero((leader != labels[start : start + step]) & (most > 0), axis=1)
        scored += np.count_nonzero(most, axis=1)
    cast = votes >= 0
    alone = _rate(np.count_nonzero(cast & (votes != labels), axis=1), cast.sum(axis=1))
    return ErrorCurve(_rate(wrong, scored), alone, scored)


def _rate(wrong: Ints, scored: Ints) -> Floats:
    return np.divide(wrong, scored, out=np.full(len(wrong), np.nan), where=scored > 0)


def permutation_importances(
    forest: Ensemble,
    X: ArrayLike,
    y: ArrayLike,
    repeats: int = 1,
    seed: int = 0,
    progress: Progress | None = None,
) -> Floats:
    """The accuracy lost when one column is shuffled among these rows, shaped (repeat, column).

    Give held-out rows.
    """
    table = checked_rows(X, forest.is_category)
    labels = checked_labels(y, len(table))
    if not len(table):
        raise ValueError("importances need at least one row")
    random = np.random.default_rng(whole_number("seed", seed, 0))
    shuffles = [random.permutation(len(table)) for _ in range(whole_number("repeats", repeats, 1))]
    lost = np.zeros((repeats, forest.columns))
    step = max(1, min(2**18, 2**24 // forest.columns) // forest.trees)
    for start in range(0, len(table), step):
        some = slice(start, start + step)
        report = stage(progress, start // step, ceil(len(table) / step))
        others = [table[shuffle[some]] for shuffle in shuffles]
        lost += _right_answers_lost(forest, table[some].copy(), labels[some], others, report)
    return lost / len(table)


def _right_answers_lost(
    forest: Ensemble, X: Floats, labels: Ints, others: list[Floats], progress: Progress | None
) -> Ints:
    """For each table in `others` and each column: give X that table's column, and vote again.

    A tree's vote on a row can change only if the row's route asks about the column.
    """
    tree, row = np.divmod(np.arange(forest.trees * len(X)), len(X))
    asks = np.zeros((forest.columns + 1, len(row)), bool)  # the last row takes the leaves' −1
    for visits in walk(forest.nodes, X, row, forest.roots[tree], passing=True):
        asks[forest.nodes.feature.take(visits.node), visits.walker] = True

    def tally(walkers: Ints | slice, votes: Ints) -> Floats:
        weights = forest.vote_weights.take(tree[walkers])
        cells = sum_by(row[walkers] * forest.classes + votes, weights, len(X) * forest.classes)
        return cells.reshape(len(X), forest.classes)

    votes = forest.vote(X, row, tree)
    intact = tally(slice(None), votes)
    lost = np.full((len(others), forest.columns), (most_likely(intact) == labels).sum())
    for column in range(forest.columns):
        asked, own = asks[column].nonzero()[0], X[:, column].copy()
        unaffected = intact - tally(asked, votes[asked])
        for repeat, other in enumerate(others):
            X[:, column] = other[:, column]
            shuffled = unaffected + tally(asked, forest.vote(X, row[asked], tree[asked]))
            lost[repeat, column] -= (most_likely(shuffled) == labels).sum()
            if progress:
                progress((column + (repeat + 1) / len(others)) / forest.columns)
        X[:, column] = own
    return lost
