"""Grow single trees."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints, Progress, stage
from .checks import checked_training_set
from .grower import grow_grove
from .playback import split_order, tree_after
from .ranks import BLOCK, rank_columns
from .rules import Rules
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
    rules = Rules(algorithm, criterion, max_depth, max_leaves, min_leaf, min_gain)
    table, labels, is_category, classes = checked_training_set(X, y, categorical, classes)
    every_row = [np.arange(len(table))]
    (tree,) = grow_on_samples(table, labels, is_category, classes, every_row, rules, progress)
    return tree


def grow_on_samples(
    X: Floats,
    y: Ints,
    is_category: Bools,
    classes: int,
    samples: Sequence[Ints],
    rules: Rules,
    progress: Progress | None,
) -> Iterator[Tree]:
    """One tree for each list of rows. Small trees grow side by side."""
    report = progress or (lambda share: None)
    data = rank_columns(
        X, y, is_category, classes, lambda: report(0.0), keep_order=len(samples) == 1
    )
    growing = rules
    if rules.max_leaves is not None:
        deepest = len(X) if rules.max_depth is None else rules.max_depth
        growing = replace(rules, max_depth=min(deepest, rules.max_leaves - 1))
    step = max(1, BLOCK // len(X))
    for start in range(0, len(samples), step):
        weights = np.array(
            [np.bincount(s, minlength=len(X)) for s in samples[start : start + step]]
        )
        part = stage(progress, start // step, ceil(len(samples) / step))
        grove = grow_grove(data, weights, np.zeros(len(weights), np.uint64), growing, part)
        for index in range(len(weights)):
            splits, counts = grove.splits, grove.counts
            if len(weights) > 1:
                nodes = (grove.tree == index).nonzero()[0]
                splits, counts = splits.restricted(nodes, splits.feature[nodes] >= 0), counts[nodes]
            origin = np.arange(len(counts))
            tree = Tree.of(
                splits, counts=counts, origin=origin, is_category=is_category, rules=rules
            )
            yield tree if rules.max_leaves is None else _with_at_most(tree, rules.max_leaves)
    report(1.0)


def _with_at_most(tree: Tree, leaves: int) -> Tree:
    added = (tree.branches[split_order(tree)] - 1).cumsum()
    small = tree_after(tree, int((added < leaves).sum()))
    return replace(small, origin=np.arange(small.nodes))
