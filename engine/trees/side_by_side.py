"""The trees of several small samples, such as folds, grow side by side as a forest's do.

A small tree spends its time on numpy's overhead, which they then share. Each is the tree that its
sample would give alone.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Progress
from .checks import TrainingSet
from .grow import grow_nodes
from .levelwise.ranks import rank_columns
from .settings import TreeSettings
from .tree import Tree


def stacked(samples: Sequence[TrainingSet]) -> tuple[TrainingSet, Bools]:
    """The samples end to end, and which rows are each one's: (sample, row)."""
    if len(samples) == 1:
        return samples[0], np.ones((1, len(samples[0].y)), bool)
    X, y = np.concatenate([s.X for s in samples]), np.concatenate([s.y for s in samples])
    numbers = np.arange(len(samples))
    is_own = numbers[:, None] == numbers.repeat([len(each.y) for each in samples])
    return samples[0]._replace(X=X, y=y), is_own


def grow_each(
    samples: Sequence[TrainingSet], settings: TreeSettings, progress: Progress | None = None
) -> list[Tree]:
    data, is_own = stacked(samples)
    keys = np.zeros(len(samples), np.uint64)
    splits, counts, tree = grow_nodes(rank_columns(*data), 1 * is_own, keys, settings, progress)
    owned = (np.flatnonzero(tree == each) for each in range(len(samples)))
    return [
        Tree.of(splits.restricted(n, splits.feature[n] >= 0), counts[n], data.is_category, settings)
        for n in owned
    ]
