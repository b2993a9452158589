"""Trees that vote: what a forest and boosted trees have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints, Progress
from .checks import checked_rows, whole_number
from .grow import Nodes
from .impurity import most_likely
from .levelwise.ranks import BLOCK
from .packing import PackedNodes
from .segments import Numbers, sum_by
from .settings import TreeSettings
from .splits import walk
from .tree import Tree, impurity_decrease, shares_of


@dataclass(frozen=True, eq=False)
class Ensemble(ABC):
    """All trees' nodes in one set of arrays; `tree(i)` gives one as a Tree."""

    nodes: PackedNodes
    roots: Ints
    vote_weights: Numbers  # (tree,): how much each one's vote counts
    tree_importances: Floats  # (tree, column): each column's share of the fall in impurity
    is_category: Bools
    classes: int
    settings: TreeSettings
    training_rows: int

    @property
    def trees(self) -> int:
        return len(self.roots)

    @property
    def columns(self) -> int:
        return len(self.is_category)

    @property
    def importances(self) -> Floats:
        """Each column's share of the fall in impurity, averaged over the trees by their votes."""
        return shares_of(self.vote_weights @ self.tree_importances)

    def first(self, trees: int) -> Self:
        """As it stood when that many trees had joined."""
        kept = slice(whole_number("trees", trees, 1, self.trees))
        return replace(
            self,
            roots=self.roots[kept],
            vote_weights=self.vote_weights[kept],
            tree_importances=self.tree_importances[kept],
        )

    def tree(self, index: int) -> Tree:
        nodes = (self.nodes.tree == self._checked(index)).nonzero()[0]
        place, label, rows = self.nodes.counts_of(nodes)
        counts = np.zeros((len(nodes), self.classes))
        counts[place, label] = rows
        splits = self.nodes.restricted(nodes, self.nodes.feature[nodes] >= 0)
        return Tree.of(splits, counts, self.is_category, self.settings)

    def votes(self, X: ArrayLike, progress: Progress | None = None) -> Numbers:
        """Each tree's class for each row, shaped (tree, row)."""
        table = checked_rows(X, self.is_category)
        votes = np.empty((self.trees, len(table)), np.min_scalar_type(-self.classes))
        for trees in self.tree_groups(len(table), progress):
            tree, row = trees.repeat(len(table)), np.tile(np.arange(len(table)), len(trees))
            votes[trees] = self.vote(table, row, tree).reshape(len(trees), len(table))
        return votes

    @abstractmethod
    def predict_proba(self, X: ArrayLike, progress: Progress | None = None) -> Floats:
        """Shaped (rows, classes)."""

    def predict(self, X: ArrayLike) -> Ints:
        """The class with the most votes; a tie goes to the lowest code."""
        return most_likely(self.predict_proba(X))

    def vote(self, X: Floats, row: Ints, tree: Ints) -> Ints:
        """The class that `tree[i]` gives `row[i]` of X."""
        return classify(self.nodes, X, row, self.roots.take(tree), self.classes)

    def tree_groups(self, rows: int, progress: Progress | None) -> Iterator[Ints]:
        """The trees, as many at a time as suits that many rows each."""
        step = max(1, BLOCK // max(rows, 1))
        for start in range(0, self.trees, step):
            stop = min(start + step, self.trees)
            yield np.arange(start, stop)
            if progress:
                progress(stop / self.trees)

    def _checked(self, index: int) -> int:
        return whole_number("the tree's number", index, 0, self.trees - 1)


def classify(nodes: PackedNodes, X: Floats, row: Ints, roots: Ints, classes: int) -> Ints:
    """The class that the tree at `roots[i]` gives `row[i]` of X."""
    answer = np.empty(len(row), np.intp)
    for ends in walk(nodes, X, row, roots):
        answer[ends.walker] = nodes.label.take(ends.node)
        # A row that missing values divided takes the weighted mean of its leaves' frequencies.
        shared = ends.pick((ends.weight < 1).nonzero()[0])
        if len(shared.node):
            end, label, rows = nodes.counts_of(shared.node)
            share = (shared.weight / nodes.size.take(shared.node)).take(end) * rows
            first = shared.walker.min()
            walker = (shared.walker - first).take(end)
            shares = sum_by(walker * classes + label, share, (walker.max() + 1) * classes)
            blended = most_likely(shares.reshape(-1, classes))
            answer[shared.walker] = blended.take(shared.walker - first)
    return answer


def importances_by_tree(nodes: Nodes, trees: int, columns: int, settings: TreeSettings) -> Floats:
    """Each column's share of each tree's fall in rows × impurity, shaped (tree, column)."""
    splits, counts, tree = nodes
    decrease = impurity_decrease(splits, splits.size * settings.impurity(counts.T))
    cell = tree * columns + np.maximum(splits.feature, 0)
    return shares_of(sum_by(cell, decrease, trees * columns).reshape(trees, columns))
