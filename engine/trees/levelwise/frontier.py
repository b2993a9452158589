"""How rows pass from nodes to their children, and which of those are still to be split."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..impurity import total
from ..segments import Numbers, bounds_of, runs_up_to, spans, sum_by
from .batch import Batch, rounded_up
from .questions import Questions
from .ranks import MISSING, RankedTable

MOST_ENTRIES = 2**19  # a larger level is done in parts, as missing values can multiply its rows


class MissingRows(NamedTuple):
    """Rows without the value asked for. Child i gets `share[i]` of `length[i]` from `start[i]`."""

    row: Ints
    weight: Numbers
    start: Ints
    length: Ints
    share: Floats


class Frontier(NamedTuple):
    """The roots, or the children of one batch, and their rows in any order."""

    table: RankedTable
    counts: Floats  # (class, node)
    lengths: Ints  # (node,): its number of entries
    row: Ints
    node: Ints  # (entry,): rows that are in none have the number after the last
    weight: Numbers
    missing: MissingRows | None = None

    def parts(self, nodes: Ints) -> list[Ints]:
        """These nodes, no more at once than fit in memory."""
        return [nodes[run] for run in runs_up_to(self.lengths.take(nodes), MOST_ENTRIES)]

    def batch(self, nodes: Ints) -> Batch:
        """Gather the rows of these nodes."""
        table, counts, lengths, row, node, weight, missing = self
        number = np.full(len(lengths) + 1, len(nodes), np.min_scalar_type(len(nodes)))
        number[nodes] = np.arange(len(nodes))  # the rows of other nodes sort to the end
        owner, lengths = number.take(node), lengths.take(nodes)
        if missing:
            length = missing.length.take(nodes)
            entry = spans(missing.start.take(nodes), length)
            part = missing.weight.take(entry) * missing.share.take(nodes).repeat(length)
            row = np.concatenate([row, missing.row.take(entry)])
            owner = np.concatenate([owner, number.take(nodes).repeat(length)])
            weight = np.concatenate([weight, rounded_up(part)])
        order = owner.argsort(kind="stable")[: lengths.sum()]
        row, counts = row.take(order), counts.take(nodes, axis=1)
        return Batch(table, row, table.y.take(row), weight.take(order), lengths, counts)


def roots(table: RankedTable, weights: Numbers) -> Frontier:
    """Root t holds `weights[t]` of each row."""
    entry, lengths = np.flatnonzero(weights > 0), np.count_nonzero(weights, axis=1)
    tree, weight = np.arange(len(weights)).repeat(lengths), weights.take(entry)
    row, is_whole = entry - tree * len(table.y), weight.dtype.kind != "f"
    weight = weight.astype(np.min_scalar_type(weight.max())) if is_whole else rounded_up(weight)
    counts = _class_counts(table, table.y.take(row), tree, weight, len(weights))
    return Frontier(table, counts, lengths, row, tree, weight)


def divide(batch: Batch, questions: Questions, parent: Ints) -> Frontier:
    """Hand the batch's rows down to its children, of which number i belongs to `parent[i]`."""
    table, row, label, weight = batch[:4]
    nodes, children = np.arange(len(batch.lengths)), len(parent)
    rank = batch.ranks_in(questions.feature[None])[0]
    child = batch.spread(np.where(questions.feature >= 0, parent.searchsorted(nodes), children))
    child += questions.branch_taken(batch, rank)
    absent = (rank == MISSING).nonzero()[0] if table.has_gaps else nodes[:0]
    absent = absent[child.take(absent) < children]
    child[absent] = children
    counts = _class_counts(table, label, child, weight, children)
    lengths = np.bincount(child, minlength=children)[:children]
    if not len(absent):
        return Frontier(table, counts, lengths, row, child, weight)

    # A row without the value goes down every branch, in proportion to the known rows.
    bounds, size = absent.searchsorted(bounds_of(batch.lengths)), total(counts)
    length, divided = bounds[1:] - bounds[:-1], weight.take(absent)
    unknown = _class_counts(table, label.take(absent), nodes.repeat(length), divided, len(nodes))
    counts = counts + size / sum_by(parent, size).take(parent) * unknown.take(parent, axis=1)
    # The same share again, as a finished tree works it out, so that both agree to the last bit.
    share = counts.sum(axis=0) / batch.size.take(parent)
    missing = MissingRows(row.take(absent), divided, bounds[parent], length[parent], share)
    return Frontier(table, counts, lengths + missing.length, row, child, weight, missing)


def _class_counts(
    table: RankedTable, label: Numbers, node: Ints, weight: Numbers, nodes: int
) -> Floats:
    cell = label * np.intp(nodes + 1)
    cell += node
    return sum_by(cell, weight, table.classes * (nodes + 1)).reshape(table.classes, -1)[:, :nodes]
