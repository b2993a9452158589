"""A grown tree."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints
from .checks import CODE_LIMIT, checked_rows, whole_number
from .impurity import most_likely
from .segments import sum_by
from .settings import TreeSettings
from .splits import Splits, walk


@dataclass(frozen=True, eq=False)
class Tree(Splits):
    """Read-only parallel arrays, level by level from the root, which is node 0."""

    counts: Floats  # (node, class): training rows
    origin: Ints  # each node's number before any pruning
    is_category: Bools  # (column,)
    settings: TreeSettings

    @staticmethod
    def of(splits: Splits, counts: Floats, is_category: Bools, settings: TreeSettings) -> "Tree":
        about: dict[str, Any] = {"is_category": is_category, "settings": settings}
        return Tree(**vars(splits), counts=counts, origin=np.arange(len(counts)), **about)

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    @property
    def nodes(self) -> int:
        return len(self.feature)

    @property
    def classes(self) -> int:
        return self.counts.shape[1]

    @property
    def columns(self) -> int:
        return len(self.is_category)

    @property
    def is_leaf(self) -> Bools:
        return self.feature < 0

    @property
    def leaves(self) -> int:
        return int(self.is_leaf.sum())

    @cached_property
    def parent(self) -> Ints:
        """−1 for the root."""
        return np.concatenate([[-1], np.arange(self.nodes).repeat(self.branches)])

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes at depth 0, 1, 2, ..."""
        levels = [slice(0, 1)]
        while (start := levels[-1].stop) < self.nodes:
            levels.append(slice(start, int(self.first_child[start])))
        return levels

    @cached_property
    def depth(self) -> Ints:
        return np.arange(len(self.levels)).repeat([at.stop - at.start for at in self.levels])

    @cached_property
    def frequencies(self) -> Floats:
        return self.counts / self.size[:, None]

    @cached_property
    def label(self) -> Ints:
        """Each node's most frequent class."""
        return most_likely(self.frequencies)

    @cached_property
    def impurity(self) -> Floats:
        """Gini or entropy, whichever the tree grew by."""
        return self.settings.impurity(self.counts.T)

    @cached_property
    def decrease(self) -> Floats:
        """By how much each node's split lowers Σ rows × impurity; 0 at a leaf."""
        return impurity_decrease(self, self.size * self.impurity)

    @property
    def importances(self) -> Floats:
        """Each column's share of the fall in impurity; all 0 if there is none."""
        return shares_of(sum_by(self.feature + 1, self.decrease, self.columns + 1)[1:])

    def children(self, node: int) -> range:
        first = int(self.first_child[self.checked_node(node)])
        return range(first, first + int(self.branches[node]))

    def path_to(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        path = [self.checked_node(node)]
        while path[-1]:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def branch_categories(self, node: int) -> Ints:
        """The category codes that lead from its parent to `node`; none after a numeric split."""
        parent = self.parent[self.checked_node(node)]
        start, stop = self.category_key.searchsorted(np.array([parent, parent + 1]) * CODE_LIMIT)
        taken = self.category_branch[start:stop] == node - self.first_child[parent]
        return self.category_key[start:stop][taken] % CODE_LIMIT

    def checked_node(self, node: int) -> int:
        return whole_number("node", node, 0, self.nodes - 1)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Class frequencies, shaped (rows, classes)."""
        table = checked_rows(X, self.is_category)
        shares = np.zeros((len(table), self.classes))
        for ends in walk(self, table, np.arange(len(table)), np.zeros(len(table), np.intp)):
            first, last = ends.walker.min(), ends.walker.max()
            for label, frequency in enumerate(self.frequencies.T):
                share = ends.weight * frequency.take(ends.node)
                shares[first : last + 1, label] = sum_by(ends.walker - first, share)
        return shares_of(shares)

    def predict(self, X: ArrayLike) -> Ints:
        return most_likely(self.predict_proba(X))

    def keeping(self, split: Bools) -> "Tree":
        """The tree in which only the nodes marked `split`, and reachable through such, split."""
        split = split & ~self.is_leaf
        for level in self.levels[1:]:
            split[level] &= split[self.parent[level]]
        nodes = np.concatenate([[True], split[self.parent[1:]]]).nonzero()[0]
        splits = self.restricted(nodes, split[nodes])
        return replace(self, **vars(splits), counts=self.counts[nodes], origin=self.origin[nodes])


def impurity_decrease(splits: Splits, cost: Floats) -> Floats:
    """Each node's cost less its children's, for trees stored level by level."""
    parent = np.arange(len(cost)).repeat(splits.branches)
    fall = cost - sum_by(parent, cost[len(cost) - len(parent) :], len(cost))
    return np.where((splits.feature >= 0) & (fall > 1e-13 * splits.size), fall, 0.0)


def shares_of(amounts: Floats) -> Floats:
    """Scale the last axis to sum to 1, unless it is all zeros."""
    total = amounts.sum(axis=-1, keepdims=True)
    return amounts / np.where(total > 0, total, 1)
