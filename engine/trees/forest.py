"""Random forests: many CART trees, each on its own bootstrap sample, and their votes."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, isqrt

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints, Progress, stage
from ..parallel import run_on
from .checks import TrainingSet, checked_rows, checked_training_set, whole_number
from .grow import Nodes, grow_nodes
from .impurity import most_likely
from .levelwise.ranks import BLOCK, rank_columns
from .packing import PackedNodes, merge, pack
from .segments import Numbers, sum_by
from .settings import TreeSettings
from .splitmix import Keys, bootstrap_counts, tree_keys
from .splits import walk
from .tree import Tree, impurity_decrease, shares_of

SIDE_BY_SIDE = 2**20  # rows of the trees that grow together, times the room that each takes


@dataclass(frozen=True, eq=False)
class Forest:
    """All trees' nodes in one set of arrays; `tree(i)` gives one as a Tree."""

    nodes: PackedNodes
    roots: Ints
    keys: Keys
    tree_importances: Floats  # (tree, column): each column's share of the fall in impurity
    is_category: Bools
    classes: int
    settings: TreeSettings
    training_rows: int
    rows: int  # drawn for each tree

    @property
    def trees(self) -> int:
        return len(self.roots)

    @property
    def columns(self) -> int:
        return len(self.is_category)

    @property
    def features(self) -> int:
        """The columns drawn at each split."""
        return self.settings.features or self.columns

    @property
    def importances(self) -> Floats:
        """Each column's share of the fall in impurity, averaged over the trees."""
        return shares_of(self.tree_importances.sum(axis=0))

    def first(self, trees: int) -> "Forest":
        """The forest as it stood when that many trees had joined."""
        kept = slice(whole_number("trees", trees, 1, self.trees))
        return replace(
            self,
            roots=self.roots[kept],
            keys=self.keys[kept],
            tree_importances=self.tree_importances[kept],
        )

    def tree(self, index: int) -> Tree:
        nodes = (self.nodes.tree == self._checked(index)).nonzero()[0]
        place, label, rows = self.nodes.counts_of(nodes)
        counts = np.zeros((len(nodes), self.classes))
        counts[place, label] = rows
        splits = self.nodes.restricted(nodes, self.nodes.feature[nodes] >= 0)
        return Tree.of(splits, counts, self.is_category, self.settings)

    def bootstrap(self, index: int) -> Ints:
        """How many times each training row was drawn for a tree; 0 is out of bag."""
        keys = self.keys[[self._checked(index)]]
        return bootstrap_counts(keys, self.training_rows, self.rows)[0]

    def drew(self, row: int) -> Bools:
        """Whether each tree drew this training row."""
        drawn = [
            bootstrap_counts(self.keys[trees], self.training_rows, self.rows)[:, row] > 0
            for trees in self.tree_groups(self.training_rows, None)
        ]
        return np.concatenate(drawn)

    def votes(self, X: ArrayLike, progress: Progress | None = None) -> Numbers:
        """Each tree's class for each row, shaped (tree, row)."""
        table = checked_rows(X, self.is_category)
        votes = np.empty((self.trees, len(table)), np.min_scalar_type(-self.classes))
        for trees in self.tree_groups(len(table), progress):
            tree, row = trees.repeat(len(table)), np.tile(np.arange(len(table)), len(trees))
            votes[trees] = self.vote(table, row, tree).reshape(len(trees), len(table))
        return votes

    def predict_proba(self, X: ArrayLike, progress: Progress | None = None) -> Floats:
        """Each class's share of the votes, shaped (rows, classes)."""
        votes = self.votes(X, progress)
        return np.column_stack([(votes == label).mean(axis=0) for label in range(self.classes)])

    def predict(self, X: ArrayLike) -> Ints:
        """The majority vote; a tie goes to the lowest code."""
        return self.predict_proba(X).argmax(axis=1)

    def vote(self, X: Floats, row: Ints, tree: Ints) -> Ints:
        """The class that `tree[i]` gives `row[i]` of X."""
        answer = np.empty(len(row), np.intp)
        for ends in walk(self.nodes, X, row, self.roots.take(tree)):
            answer[ends.walker] = self.nodes.label.take(ends.node)
            # A row that missing values divided takes the weighted mean of its leaves' frequencies.
            shared = ends.pick((ends.weight < 1).nonzero()[0])
            if len(shared.node):
                end, label, rows = self.nodes.counts_of(shared.node)
                share = (shared.weight / self.nodes.size.take(shared.node)).take(end) * rows
                first = shared.walker.min()
                walker = (shared.walker - first).take(end)
                shares = sum_by(
                    walker * self.classes + label, share, (walker.max() + 1) * self.classes
                )
                blended = most_likely(shares.reshape(-1, self.classes))
                answer[shared.walker] = blended.take(shared.walker - first)
        return answer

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


def grow_forest(
    X: ArrayLike,
    y: ArrayLike,
    trees: int = 100,
    seed: int = 0,
    executor: Executor | None = None,
    *,
    categorical: Iterable[int] = (),
    rows: int | None = None,
    features: int | None = None,
    max_depth: int | None = None,
    min_leaf: int = 1,
    criterion: str = "gini",
    classes: int | None = None,
    progress: Progress | None = None,
) -> Forest:
    """Grow a random forest. Tree i depends only on the data, the settings, `seed` and i.

    rows: how many to draw, with replacement, for each tree; by default as many as X has.
    features: how many columns to draw at each split; by default ⌊√columns⌋.
    executor: grows the trees in about √trees tasks, each of which is sent the data once.
    """
    data = checked_training_set(X, y, categorical, classes)
    count, columns = data.X.shape
    keys = tree_keys(whole_number("seed", seed, 0), whole_number("trees", trees, 1))
    rows = count if rows is None else whole_number("rows", rows, 1, 100 * count)
    drawn = isqrt(columns) if features is None else whole_number("features", features, 1, columns)
    settings = TreeSettings(
        "cart", criterion, max_depth, min_leaf=min_leaf, features=drawn if drawn < columns else None
    )
    if executor is None:
        parts = _grow_trees(data, keys, rows, settings, progress)
    else:
        tasks = np.array_split(keys, isqrt(trees))
        work = partial(_grow_trees, data, rows=rows, settings=settings)
        parts = [part for task in run_on(executor, work, tasks, progress) for part in task]

    packed, shares = zip(*parts, strict=True)
    (nodes, roots), importances = merge(list(packed)), np.concatenate(shares)
    if progress:
        progress(1.0)
    return Forest(
        nodes, roots, keys, importances, data.is_category, data.classes, settings, count, rows
    )


def _grow_trees(
    training_set: TrainingSet,
    keys: Keys,
    rows: int,
    settings: TreeSettings,
    progress: Progress | None,
) -> list[tuple[PackedNodes, Floats]]:
    """Some trees' nodes and importances, in parts."""
    data = rank_columns(*training_set)
    # Trees grow side by side, which spreads the cost of each numpy call over more rows.
    per_row = max(data.classes // 3, len(data.is_category) // 16, 2)  # a node shuffles all columns
    step = max(1, SIDE_BY_SIDE // (max(rows, len(data.y) // 8) * per_row))
    parts = []
    for start in range(0, len(keys), step):
        some = keys[start : start + step]
        weights = bootstrap_counts(some, len(data.y), rows)
        nodes = grow_nodes(
            data, weights, some, settings, stage(progress, start // step, ceil(len(keys) / step))
        )
        parts.append((pack(nodes), _importances(nodes, len(some), len(data.is_category), settings)))
    return parts


def _importances(nodes: Nodes, trees: int, columns: int, settings: TreeSettings) -> Floats:
    """Each column's share of each tree's fall in rows × impurity, shaped (tree, column)."""
    splits, counts, tree = nodes
    decrease = impurity_decrease(splits, splits.size * settings.impurity(counts.T))
    cell = tree * columns + np.maximum(splits.feature, 0)
    return shares_of(sum_by(cell, decrease, trees * columns).reshape(trees, columns))
