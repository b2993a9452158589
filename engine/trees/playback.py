"""A tree as it grows: the order of its splits, and its accuracy after each."""

import heapq
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from .checks import checked_labels, checked_rows, whole_number
from .impurity import most_likely
from .segments import starts_of_runs, sum_by
from .splits import Visits, walk
from .tree import Tree


def split_order(tree: Tree) -> Ints:
    """The nodes that split, best first: always the leaf whose split removes most impurity."""
    priority = (-tree.decrease.round(9)).tolist()
    first, branches = tree.first_child.tolist(), tree.branches.tolist()
    order, waiting = [], [(priority[0], 0)] if branches[0] else []
    while waiting:
        _, node = heapq.heappop(waiting)
        order.append(node)
        for child in range(first[node], first[node] + branches[node]):
            if branches[child]:
                heapq.heappush(waiting, (priority[child], child))
    return np.array(order, np.intp)


def split_steps(tree: Tree) -> Ints:
    """For each node, after how many splits it has split itself; at a leaf, more than there are.

    A node appears at its parent's step.
    """
    order = split_order(tree)
    steps = np.full(tree.nodes, len(order) + 1)
    steps[order] = np.arange(1, len(order) + 1)
    return steps


def tree_after(tree: Tree, splits: int) -> Tree:
    """The tree after its first `splits` splits. Its `origin` gives the nodes' old numbers."""
    return tree.keeping(split_steps(tree) <= whole_number("splits", splits, 0))


def first_leaves(tree: Tree, leaves: int) -> Tree:
    """The tree grown best first for as long as it has at most that many leaves."""
    added = (tree.branches[split_order(tree)] - 1).cumsum()
    small = tree_after(tree, int((added < leaves).sum()))
    return replace(small, origin=np.arange(small.nodes))


def accuracy_by_step(tree: Tree, step_of: Ints, steps: int, X: ArrayLike, y: ArrayLike) -> Floats:
    """Accuracy at steps 0, 1, ... of a tree whose node i is split from `step_of[i]` on.

    Every row goes down the whole tree once. When a node splits, its rows trade its answer for a
    child's, so only those changes need adding up.
    """
    table = checked_rows(X, tree.is_category)
    labels = checked_labels(y, len(table))
    if not len(table):
        raise ValueError("accuracy needs at least one row")
    appears = np.concatenate([[0], step_of[tree.parent[1:]]])
    change = np.zeros(steps + 1)
    incomplete = np.isnan(table).any(axis=1)
    for rows, changes in ((~incomplete, _changes_on_one_route), (incomplete, _changes_when_shared)):
        chosen = np.flatnonzero(rows)
        for visits in walk(tree, table, chosen, np.zeros_like(chosen), passing=True):
            step, gained = changes(tree, visits, appears, labels[chosen])
            change += sum_by(np.minimum(step, steps), gained, steps + 1)
    return change[:-1].cumsum() / len(table)


def predictions_by_step(tree: Tree, step_of: Ints, steps: int, X: ArrayLike) -> Ints:
    """Each row's class at each step, shaped (steps, rows); see `accuracy_by_step`."""
    table = checked_rows(X, tree.is_category)
    appears = np.concatenate([[0], step_of[tree.parent[1:]]]).clip(max=steps)
    difference = tree.frequencies.copy()
    difference[1:] -= tree.frequencies[tree.parent[1:]]
    rows = np.arange(len(table))
    change = np.zeros((steps + 1, len(table), tree.classes))
    for row, node, weight in walk(tree, table, rows, np.zeros_like(rows), passing=True):
        np.add.at(change, (appears[node], row), weight[:, None] * difference[node])
    return most_likely(change[:-1].cumsum(axis=0))


def _changes_on_one_route(
    tree: Tree, visits: Visits, appears: Ints, labels: Ints
) -> tuple[Ints, Ints]:
    truth = labels.take(visits.walker)
    earlier = np.concatenate([[-1], tree.label[tree.parent[1:]]])
    right, was_right = (answer.take(visits.node) == truth for answer in (tree.label, earlier))
    return appears.take(visits.node), right.astype(np.intp) - was_right


def _changes_when_shared(
    tree: Tree, visits: Visits, appears: Ints, labels: Ints
) -> tuple[Ints, Ints]:
    """A row with missing values is in several leaves at once, so its probabilities are tracked."""
    moment = visits.walker * (appears.max() + 1) + appears.take(visits.node)
    order = moment.argsort(kind="stable")
    visits = visits.pick(order)
    last = np.roll(starts_of_runs(moment.take(order)), -1).nonzero()[0]
    walker = visits.walker.take(last)
    new_row = starts_of_runs(walker)
    row_start = starts_of_runs(visits.walker).nonzero()[0].take(new_row.cumsum() - 1)

    best, answer = np.full(len(last), -1.0), np.zeros(len(last), np.intp)
    for label, frequency in enumerate(tree.frequencies.T):
        shift = frequency - np.concatenate([[0], frequency[tree.parent[1:]]])
        total = np.concatenate([[0], (visits.weight * shift.take(visits.node)).cumsum()])
        share = total.take(last + 1) - total.take(row_start)
        answer[share > best + 1e-9] = label
        np.maximum(best, share, out=best)
    right = (answer == labels.take(walker)).astype(np.intp)
    return appears.take(visits.node.take(last)), right - np.roll(right, 1) * ~new_row
