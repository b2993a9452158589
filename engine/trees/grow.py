"""Grow a tree: split each node on its best column, and do the same to its children.

The textbook recurses into one node at a time. Here all the nodes of a level are split together,
which gives the same tree; `levelwise` explains how.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Progress
from .checks import checked_training_set
from .levelwise.batch import Batch
from .levelwise.frontier import Frontier, divide, roots
from .levelwise.questions import Questions
from .levelwise.ranks import RankedTable, rank_columns
from .levelwise.search import Scores
from .playback import first_leaves
from .segments import Numbers, bounds_of
from .selection import best_columns, rank_candidates
from .settings import TreeSettings
from .splitmix import Keys, column_draws, derive
from .splits import Splits
from .tree import Tree


class Nodes(NamedTuple):
    """Trees that grew side by side, level by level. Node t is the root of tree t."""

    splits: Splits
    counts: Floats  # (node, class)
    tree: Ints  # the tree that each node belongs to


class Level(NamedTuple):
    """The roots, or the children of one batch, with the questions found for them so far."""

    depth: int
    counts: Floats  # (class, node)
    tree: Ints
    key: Keys  # where each node's random draws come from
    found: list[tuple[Ints, Questions]]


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
    levels: list[Level] = []
    waiting: list[tuple[Level, Frontier, Ints]] = []

    def add(frontier: Frontier, depth: int, tree: Ints, key: Keys) -> None:
        levels.append(Level(depth, frontier.counts, tree, key, []))
        stops = reduce(or_, settings.stops(frontier.counts, depth).values())
        if len(nodes := np.logical_not(stops).nonzero()[0]):
            # The leftmost part is taken first, which keeps the nodes of every depth in order.
            waiting.extend((levels[-1], frontier, part) for part in frontier.parts(nodes)[::-1])

    def work_left() -> float:
        """A node of n rows takes about n·log n to finish."""
        sizes = (level.counts.sum(axis=0).take(nodes) for level, _, nodes in waiting)
        return sum(float(size @ np.log2(size)) for size in sizes)

    add(roots(table, weights), 0, np.arange(len(keys)), keys)
    work = work_left()
    while waiting:
        if progress:
            progress(max(1 - work_left() / work, 0.0))
        level, frontier, nodes = waiting.pop()
        batch, key = frontier.batch(nodes), level.key.take(nodes)
        draws = column_draws(key, len(table.is_category), settings.features)
        questions = best_splits(batch, draws, settings)
        level.found.append((nodes, questions))
        if len(parent := np.arange(len(nodes)).repeat(questions.branches())):
            key = key.take(parent)
            if settings.features:
                key = derive(key, np.arange(len(parent)) - parent.searchsorted(parent))
            add(divide(batch, questions, parent), level.depth + 1, level.tree[nodes[parent]], key)
    if progress:
        progress(1.0)
    return _joined(sorted(levels, key=lambda level: level.depth), table)


def _joined(levels: list[Level], table: RankedTable) -> Nodes:
    counts = np.concatenate([level.counts for level in levels], axis=1)
    first = bounds_of(np.array([len(level.tree) for level in levels]))
    found = [(first[i] + nodes, q) for i, level in enumerate(levels) for nodes, q in level.found]
    splits = Questions.joined(first[-1], found).in_values(table, counts.sum(axis=0), first[1])
    return Nodes(splits, counts.T, np.concatenate([level.tree for level in levels]))


def best_splits(
    batch: Batch, draws: list[Ints], settings: TreeSettings, redrawn: bool = False
) -> Questions:
    """Each node's best split among the columns of its first draw. A lone tree draws them all.

    In a forest, a node that those cannot split takes the first later column that can.
    """
    columns, *later = draws
    scores = Scores(batch, columns, settings, only_best=not redrawn)
    merit = rank_candidates(scores, batch, settings).merit
    best = merit > -np.inf if redrawn else best_columns(merit)
    winner = np.where(best.any(axis=0), best.argmax(axis=0), -1)
    splits = scores.questions(winner)
    if later and len(unsplit := np.flatnonzero(winner < 0)):
        again = best_splits(batch.take(unsplit), [d[:, unsplit] for d in later], settings, True)
        splits = Questions.joined(len(winner), [(np.arange(len(winner)), splits), (unsplit, again)])
    return splits
