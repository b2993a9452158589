"""Random forests: many CART trees, each on its own bootstrap sample, and their votes."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, isqrt
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints, Progress, stage
from ..parallel import Jobs
from .checks import TrainingSet, checked_training_set, whole_number
from .ensemble import Ensemble, importances_by_tree
from .grow import grow_nodes
from .levelwise.ranks import rank_columns
from .packing import PackedNodes, merge, pack
from .settings import TreeSettings
from .splitmix import Keys, bootstrap_counts, tree_keys

SIDE_BY_SIDE = 2**20  # rows of the trees that grow together, times the room that each takes


@dataclass(frozen=True, eq=False)
class Forest(Ensemble):
    """Every tree has one vote."""

    keys: Keys
    rows: int  # drawn for each tree

    @property
    def features(self) -> int:
        """The columns drawn at each split."""
        return self.settings.features or self.columns

    def first(self, trees: int) -> Self:
        """The forest as it stood when that many trees had joined."""
        return replace(super().first(trees), keys=self.keys[:trees])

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

    def predict_proba(self, X: ArrayLike, progress: Progress | None = None) -> Floats:
        """Each class's share of the votes, shaped (rows, classes)."""
        votes = self.votes(X, progress)
        return np.column_stack([(votes == label).mean(axis=0) for label in range(self.classes)])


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
        parts = [part for task in Jobs(work, tasks).results(executor, progress) for part in task]

    packed, shares = zip(*parts, strict=True)
    (nodes, roots), importances = merge(list(packed)), np.concatenate(shares)
    if progress:
        progress(1.0)
    about = data.is_category, data.classes, settings, count
    return Forest(nodes, roots, np.ones(trees, np.int32), importances, *about, keys, rows)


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
        parts.append(
            (pack(nodes), importances_by_tree(nodes, len(some), len(data.is_category), settings))
        )
    return parts
