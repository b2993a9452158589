"""Grow a tree: split each node on its best column, and do the same to its children.

The textbook recurses into one node at a time. Here all the nodes of a level are split together,
which gives the same tree; `levelwise` explains how.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Ints, Progress
from .checks import checked_training_set
from .levelwise import Batch, Frontier, Nodes, Questions, RankedTable, rank_columns
from .playback import first_leaves
from .segments import Numbers
from .selection import best_columns, rank_candidates, score_columns
from .settings import TreeSettings
from .splitmix import Keys, column_draws
from .tree import Tree


def grow_tree(
    X: ArrayLike,
    y: ArrayLike,
    algorithm: str = "cart",
    categorical: Iterable[int] = (),
    max_depth: int | None = None,
    *,
    criterion: str | None = None,
    max_leaves: int | None = None,
    min_leaf: int = 1,
    min_gain: float = 0.0,
    classes: int | None = None,
    progress: Progress | None = None,
) -> Tree:
    """Grow a decision tree. NaN in X is a missing value; `categorical` columns hold codes.

    algorithm: "id3", "c45", "cart", or "gain_ratio" for the ratio without C4.5's other rules.
    criterion: "gini" (the default) or "entropy" for CART; the others always use entropy.
    max_leaves: keep the splits of `split_order` for as long as the leaves fit.
    min_leaf: the rows that every branch must hold.
    min_gain: the least fall in impurity, within its node, that a split must bring.
    classes: how many there are, in case y lacks the last ones.
    """
    criterion = criterion or ("gini" if algorithm == "cart" else "entropy")
    settings = TreeSettings(algorithm, criterion, max_depth, max_leaves, min_leaf, min_gain)
    table = rank_columns(*checked_training_set(X, y, categorical, classes))
    return grow_weighted(table, np.ones(len(table.y), int), settings, progress)


def grow_weighted(
    table: RankedTable, weights: Numbers, settings: TreeSettings, progress: Progress | None = None
) -> Tree:
    """One tree, in which row i counts as `weights[i]` rows. The limits on size are in rows too."""
    leaves, growing = settings.max_leaves, settings
    if leaves and (settings.max_depth is None or settings.max_depth >= leaves):
        growing = replace(settings, max_depth=leaves - 1)  # no deeper node could be kept
    splits, counts, _ = grow_nodes(table, weights[None], np.zeros(1, np.uint64), growing, progress)
    tree = Tree.of(splits, counts, table.is_category, settings)
    return first_leaves(tree, leaves) if leaves else tree


def grow_nodes(
    table: RankedTable,
    weights: Numbers,
    keys: Keys,
    settings: TreeSettings,
    progress: Progress | None,
) -> Nodes:
    """Grow tree t on `weights[t]`, drawing its columns from `keys[t]`, for all t side by side."""
    frontier = Frontier(table, weights, keys, settings, progress)
    for task in frontier:
        draws = column_draws(task.keys, len(table.is_category), settings.features)
        frontier.divide(task, best_splits(task.batch, draws, settings))
    return frontier.nodes()


def best_splits(
    batch: Batch, draws: list[Ints], settings: TreeSettings, redrawn: bool = False
) -> Questions:
    """Each node's best split among the columns of its first draw. A lone tree draws them all.

    In a forest, a node that those cannot split takes the first later column that can.
    """
    columns, *later = draws
    scores = score_columns(batch, columns, settings)
    merit = rank_candidates(scores, batch, settings).merit
    best = merit > -np.inf if redrawn else best_columns(merit)
    winner = np.where(best.any(axis=0), best.argmax(axis=0), -1)
    splits = scores.questions.chosen(winner)
    if later and len(unsplit := np.flatnonzero(winner < 0)):
        again = best_splits(batch.take(unsplit), [d[:, unsplit] for d in later], settings, True)
        splits = splits.updated([(unsplit, again)])
    return splits
