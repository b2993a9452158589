"""One deep tree stands for all shallower ones: growth is greedy, so they are its top levels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from .checks import checked_rows
from .forest import Forest
from .impurity import most_likely
from .splits import walk
from .tree import Tree


def probabilities_by_depth(tree: Tree, depths: Sequence[int], X: ArrayLike) -> Floats:
    """(depths, rows, classes): what the tree would say had it stopped at each of these depths."""
    table = checked_rows(X, tree.is_category)
    # For each depth, the node that answers in a node's place: itself, or its ancestor there.
    answering = np.tile(np.arange(tree.nodes), (len(depths), 1))
    for depth, level in enumerate(tree.levels):
        is_cut = np.less(depths, depth)
        answering[is_cut, level] = answering[is_cut][:, tree.parent[level]]
    frequencies = tree.frequencies[answering].mT.reshape(-1, tree.nodes)

    # Rows run along the last axis, where numpy is fastest.
    shares, rows = np.empty((len(frequencies), len(table))), np.arange(len(table))
    for ends in walk(tree, table, rows, np.zeros_like(rows)):
        first, last = ends.walker.min(), ends.walker.max()
        walker = ends.walker - first
        for share, frequency in zip(shares, frequencies, strict=True):
            # A row that missing values divided takes the weighted sum over its leaves.
            share[first : last + 1] = np.bincount(walker, ends.weight * frequency.take(ends.node))
    return shares.reshape(len(depths), tree.classes, len(table)).mT


def votes_by_depth(forest: Forest, depths: Sequence[int], X: ArrayLike) -> Floats:
    """(depths, rows, classes): each class's share of the votes, with every tree cut so."""
    trees = map(forest.tree, range(forest.trees))
    votes = np.array([most_likely(probabilities_by_depth(tree, depths, X)) for tree in trees])
    return np.stack([(votes == label).mean(axis=0) for label in range(forest.classes)], axis=1).mT
