"""The splits that the search finds, and how the chosen ones become a tree's questions."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..checks import CODE_LIMIT
from ..segments import Numbers
from ..splits import Splits
from .batch import Batch


class Candidates(NamedTuple):
    """The best splits of some cells, one entry each."""

    cell: Ints
    ranks: Numbers  # (2, candidate): the ranks on either side of a number's cut
    cuts: Ints  # only for C4.5: how many thresholds were allowed; 0 for categories
    # (3, category): for each category present, its cell, its rank and the branch that it takes.
    categories: Ints | None = None


# Candidates, after their class counts shaped (class, branch, candidate).
Found = tuple[Floats, Candidates]


def chosen_splits(batch: Batch, columns: Ints, found: list[Candidates], winner: Ints) -> Splits:
    """Each node's split on `columns[winner]`, in the table's own values. −1 leaves it a leaf."""
    table, nodes = batch.table, len(winner)
    split = (winner >= 0).nonzero()[0]
    cell = winner.take(split) * nodes + split
    is_chosen = np.zeros(len(columns) * nodes, bool)
    is_chosen[cell] = True
    feature, branches = np.full(nodes, -1), 2 * (winner >= 0)
    feature[split] = columns.take(cell if columns.shape[1] > 1 else winner.take(split))

    ranks, categories = np.zeros((2, nodes), np.intp), []
    for lot in found:
        if lot.categories is None:
            chosen = is_chosen.take(lot.cell).nonzero()[0]
            ranks[:, lot.cell.take(chosen) % nodes] = lot.ranks.take(chosen, axis=1)
        else:
            categories.append(lot.categories.compress(is_chosen.take(lot.categories[0]), axis=1))
    threshold, cut = np.full(nodes, np.nan), ranks[0].nonzero()[0]
    threshold[cut] = table.midway(feature.take(cut), ranks.take(cut, axis=1))

    key = branch = split[:0]
    if categories:
        cell, rank, branch = np.concatenate(categories, axis=1)
        node = cell % nodes
        np.maximum.at(branches, node, branch + 1)
        key = node * CODE_LIMIT + table.value(feature.take(node), rank).astype(np.intp)
        order = key.argsort(kind="stable")
        key, branch = key.take(order), branch.take(order)
    first_child = branches.cumsum() - branches
    return Splits(feature, threshold, first_child, branches, batch.size, key, branch)
