"""C4.5's pruning: judge each node by a pessimistic estimate of its errors."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from .tree import Tree

MARGIN = 0.1  # a leaf may be estimated this much worse than its subtree and still replace it


class PessimisticReview(NamedTuple):
    """The comparison at each node of the unpruned tree."""

    errors: Floats  # training errors as a leaf
    as_leaf: Floats  # estimated errors as a leaf
    as_subtree: Floats  # the sum of its leaves' estimates, after the pruning below it
    collapsed: Bools  # its subtree does not lower the training errors
    cut: Bools  # it becomes a leaf: collapsed, or as_leaf ≤ as_subtree + 0.1


def estimated_errors(rows: Floats, errors: Floats, confidence: float = 0.25) -> Floats:
    """rows × the upper confidence limit of the error rate."""
    if not 0 < confidence <= 0.5:
        raise ValueError(f"confidence must be above 0 and at most 0.5, not {confidence!r}")
    z = NormalDist().inv_cdf(1 - confidence)

    def wilson(wrong: Floats) -> Floats:
        rate = np.minimum((wrong + 0.5) / rows, 1)
        spread = z * np.sqrt(rate * (1 - rate) / rows + z**2 / (4 * rows**2))
        return rows * (rate + z**2 / (2 * rows) + spread) / (1 + z**2 / rows)

    flawless = rows * (1 - confidence ** (1 / rows))
    below_one = flawless + errors * (np.maximum(wilson(np.ones_like(rows)), 1) - flawless)
    return np.where(errors < 1, below_one, wilson(errors))


def pessimistic_review(tree: Tree, confidence: float = 0.25) -> PessimisticReview:
    errors = np.maximum(tree.size - tree.counts.max(axis=1), 0)
    as_leaf = estimated_errors(tree.size, errors, confidence)
    leaf = tree.is_leaf
    leaf_errors, as_subtree = np.where(leaf, errors, 0), np.where(leaf, as_leaf, 0)
    collapsed, cut = np.zeros(tree.nodes, bool), np.zeros(tree.nodes, bool)
    for level in reversed(tree.levels):
        collapsed[level] = ~leaf[level] & (leaf_errors[level] >= errors[level] - 0.001)
        no_worse = as_leaf[level] <= as_subtree[level] + MARGIN + 1e-9
        cut[level] = collapsed[level] | (~leaf[level] & no_worse)
        if level.start:
            parent = tree.parent[level]
            np.add.at(leaf_errors, parent, leaf_errors[level].copy())
            np.add.at(as_subtree, parent, np.where(cut[level], as_leaf[level], as_subtree[level]))
    return PessimisticReview(errors, as_leaf, as_subtree, collapsed, cut)


def prune_pessimistic(tree: Tree, confidence: float = 0.25) -> Tree:
    """A new tree, pruned as C4.5 does. A lower `confidence` prunes more."""
    return tree.keeping(~pessimistic_review(tree, confidence).cut)
