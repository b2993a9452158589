"""Which rows reach a node, where one row goes, and the conditions on the way."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from .checks import checked_rows
from .levelwise.batch import rounded_up
from .splits import walk
from .tree import Tree


class Condition(NamedTuple):
    """low < value ≤ high for a number, or one of `categories`."""

    feature: int
    low: float = -np.inf
    high: float = np.inf
    categories: tuple[int, ...] | None = None


class Route(NamedTuple):
    nodes: list[int]  # from the root; the last is no leaf if it never saw the row's category
    weight: float  # below 1 where a missing value divided the row
    proba: Floats  # weight × the last node's frequencies; the routes' add up to the prediction


def rows_at(
    tree: Tree, X: ArrayLike, node: int, weights: ArrayLike | None = None
) -> tuple[Ints, Floats]:
    """The rows that reach a node, and how much of each. `weights` are bootstrap counts."""
    table = checked_rows(X, tree.is_category)
    weight = np.ones(len(table)) if weights is None else np.asarray(weights, float)
    if weight.shape != (len(table),) or not (weight >= 0).all():
        raise ValueError("weights must hold one count, 0 or more, for each row")
    rows = weight.nonzero()[0]
    weight = weight[rows]
    for child in tree.path_to(node)[1:]:
        parent = tree.parent[child]
        values = table[rows, tree.feature[parent]]
        missing = np.isnan(values)
        taken = tree.branch_taken(np.full(len(rows), parent), values)
        weight[missing] = rounded_up(weight[missing] * (tree.size[child] / tree.size[parent]))
        arrives = missing | (tree.first_child[parent] + taken == child)
        rows, weight = rows[arrives], weight[arrives]
    return rows, weight


def row_routes(tree: Tree, row: ArrayLike) -> list[Route]:
    """Every way that one row takes from the root, the heaviest first."""
    table = checked_rows(np.reshape(row, (1, -1)), tree.is_category)
    (ends,) = walk(tree, table, np.zeros(1, np.intp), np.zeros(1, np.intp))
    order = np.lexsort((ends.node, -ends.weight))
    pairs = zip(ends.node[order].tolist(), ends.weight[order].tolist(), strict=True)
    return [Route(tree.path_to(end), part, part * tree.frequencies[end]) for end, part in pairs]


def branch_condition(tree: Tree, node: int) -> Condition:
    """The answer that leads from its parent to `node`."""
    parent = tree.parent[tree.checked_node(node)]
    if parent < 0:
        raise ValueError("no branch leads to the root")
    feature, threshold = int(tree.feature[parent]), float(tree.threshold[parent])
    if tree.is_category[feature]:
        return Condition(feature, categories=tuple(tree.branch_categories(node).tolist()))
    if node == tree.first_child[parent]:
        return Condition(feature, high=threshold)
    return Condition(feature, low=threshold)


def conditions(tree: Tree, node: int) -> list[Condition]:
    """All that holds at a node, one condition a column, in the order first asked."""
    merged: dict[int, Condition] = {}
    for step in tree.path_to(node)[1:]:
        new = branch_condition(tree, step)
        old = merged.get(new.feature, new)
        # A later subset of categories always lies within an earlier one.
        merged[new.feature] = new._replace(low=max(old.low, new.low), high=min(old.high, new.high))
    return list(merged.values())
