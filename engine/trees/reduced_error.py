"""Pruning against validation rows: before each split is made, or after the tree has grown.

A tree's accuracy is all that counts. A row with a gap is in several nodes at once, and is right
if the answer that they give together is.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints
from .checks import checked_labels, checked_rows
from .impurity import most_likely
from .splits import walk
from .tree import Tree


class Decision(NamedTuple):
    """Whether a node splits, judged with the rest of the tree as it stands at that moment."""

    node: int
    rows: Ints  # the validation rows that reach it, in whole or in part
    as_leaf: Bools  # which of those the tree gets right if the node is a leaf
    as_split: Bools
    splits: bool
    elsewhere: int  # how many of the other validation rows the tree gets right

    @property
    def right_as_leaf(self) -> int:
        """Of all the validation rows."""
        return self.elsewhere + int(self.as_leaf.sum())

    @property
    def right_as_split(self) -> int:
        return self.elsewhere + int(self.as_split.sum())


@dataclass(frozen=True, eq=False)
class ValidationReview:
    grown: Tree
    decisions: list[Decision]  # in the order in which they are made
    right: Ints  # validation rows, at the start and after each decision

    @property
    def nodes(self) -> Ints:
        return np.array([each.node for each in self.decisions], np.intp)

    @property
    def splits(self) -> Bools:
        return np.array([each.splits for each in self.decisions], bool)

    @cached_property
    def tree(self) -> Tree:
        """Pruned. Its `origin` gives the nodes' old numbers."""
        return self.grown.keeping(np.isin(np.arange(self.grown.nodes), self.nodes[self.splits]))


def pre_prune(tree: Tree, X: ArrayLike, y: ArrayLike) -> ValidationReview:
    """From the root down, make a split only if that gets more of the validation rows right.

    A node's best split does not depend on the others, so the grown tree supplies it.
    """
    rows = _ValidationRows(tree, X, y, grown=False)
    waiting = [0]
    for node in waiting:
        if tree.branches[node]:
            as_leaf = rows.proba[rows.at(node)]
            if rows.decide(node, as_leaf, as_leaf + rows.change(node, {}), splits_if_even=False):
                waiting += tree.children(node)
    return ValidationReview(tree, rows.decisions, np.array(rows.right))


def post_prune(tree: Tree, X: ArrayLike, y: ArrayLike) -> ValidationReview:
    """Reduced-error pruning: from the deepest level up, make a node a leaf only if that gets more
    of the validation rows right."""
    rows = _ValidationRows(tree, X, y, grown=True)
    kept: dict[int, Floats] = {}
    for level in reversed(tree.levels):
        below, kept = kept, {}
        for node in (level.start + tree.branches[level].nonzero()[0]).tolist():
            as_split, change = rows.proba[rows.at(node)], rows.change(node, below)
            if rows.decide(node, as_split - change, as_split, splits_if_even=True):
                kept[node] = change
    return ValidationReview(tree, rows.decisions, np.array(rows.right))


class _ValidationRows:
    """The rows in each node, and their class probabilities as the decisions are made."""

    def __init__(self, tree: Tree, X: ArrayLike, y: ArrayLike, grown: bool) -> None:
        table = checked_rows(X, tree.is_category)
        if not len(table):
            raise ValueError("pruning needs at least one validation row")
        self.tree, self.y, every = tree, checked_labels(y, len(table)), np.arange(len(table))
        visits = walk(tree, table, every, np.zeros_like(every), passing=True)
        row, node, weight = map(np.concatenate, zip(*visits, strict=True))
        order = np.lexsort((row, node))
        self._row, self._weight = row[order], weight[order]
        self._bounds = node[order].searchsorted(np.arange(tree.nodes + 1))
        self.proba = tree.predict_proba(table) if grown else tree.frequencies[np.zeros_like(every)]
        self.right = [int((most_likely(self.proba) == self.y).sum())]
        self.decisions: list[Decision] = []

    def at(self, node: int) -> Ints:
        return self._row[self._bounds[node] : self._bounds[node + 1]]

    def change(self, node: int, below: dict[int, Floats]) -> Floats:
        """What splitting a node adds to its rows' probabilities. `below` has the same for each
        child that splits too."""
        rows, frequencies = self.at(node), self.tree.frequencies
        change = np.zeros((len(rows), self.tree.classes))
        for child in self.tree.children(node):
            weight = self._weight[self._bounds[child] : self._bounds[child + 1], None]
            own = weight * (frequencies[child] - frequencies[node])
            change[rows.searchsorted(self.at(child))] += own + below.get(child, 0)
        return change

    def decide(self, node: int, as_leaf: Floats, as_split: Floats, splits_if_even: bool) -> bool:
        """Keep whichever probabilities get more of the node's rows right."""
        rows = self.at(node)
        leaf, split = (most_likely(each) == self.y[rows] for each in (as_leaf, as_split))
        elsewhere = self.right[-1] - int((most_likely(self.proba[rows]) == self.y[rows]).sum())
        splits = splits_if_even if split.sum() == leaf.sum() else bool(split.sum() > leaf.sum())
        self.proba[rows] = as_split if splits else as_leaf
        self.decisions.append(Decision(node, rows, leaf, split, splits, elsewhere))
        self.right.append(elsewhere + int(max(leaf.sum(), split.sum())))
        return splits
