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
    frequencies = tree.frequencies[answering].swapaxes(0, 1).reshape(tree.nodes, -1)

    shares, rows = np.empty((len(table), frequencies.shape[1])), np.arange(len(table))
    for ends in walk(tree, table, rows, np.zeros_like(rows)):
        shares[ends.walker] = frequencies.take(ends.node, axis=0)
        # A row that missing values divided takes the weighted sum over its leaves.
        parts = ends.pick(np.flatnonzero(ends.weight < 1))
        if len(parts.node):
            divided, place = np.unique(parts.walker, return_inverse=True)
            sums = [np.bincount(place, parts.weight * f.take(parts.node)) for f in frequencies.T]
            shares[divided] = np.transpose(sums)
    return shares.reshape(len(table), len(depths), tree.classes).swapaxes(0, 1)


def votes_by_depth(forest: Forest, depths: Sequence[int], X: ArrayLike) -> Floats:
    """(depths, rows, classes): each class's share of the votes, with every tree cut so."""
    trees = map(forest.tree, range(forest.trees))
    votes = np.array([most_likely(probabilities_by_depth(tree, depths, X)) for tree in trees])
    return np.stack([(votes == label).mean(axis=0) for label in range(forest.classes)], axis=-1)
