"""Nodes that are searched together, and the rows in them."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..impurity import total
from ..segments import Numbers, bounds_of, spans
from .ranks import RankedTable

# Fractional weights are whole multiples of this, so that sums of them are exact in any order. Two
# columns that divide the rows alike then get exactly the same score.
WEIGHT_STEP = 2.0**-32


def rounded_up(weight: Floats) -> Floats:
    return np.ceil(weight / WEIGHT_STEP) * WEIGHT_STEP


class Batch(NamedTuple):
    """An entry is a row in a node. The entries of each node follow those of the one before."""

    table: RankedTable
    row: Ints  # (entry,)
    label: Numbers  # (entry,): its class
    weight: Numbers  # (entry,): the times it was drawn, or floats once a missing value divides rows
    lengths: Ints  # (node,): its number of entries
    counts: Floats  # (class, node): the sum of their weights

    @property
    def size(self) -> Floats:
        return total(self.counts)

    @property
    def is_whole(self) -> bool:
        """Whether every entry counts for a row or more, in every column."""
        return self.weight.dtype.kind != "f" and not self.table.has_gaps

    def spread(self, values: Numbers) -> Numbers:
        """Repeat each node's value, along the last axis, for each of its entries."""
        return values.repeat(self.lengths, axis=-1)

    def ranks_in(self, columns: Ints) -> Numbers:
        """Each entry's rank in its node's columns, shaped (column, entry)."""
        ranks = self.table.ranks
        if columns.shape[1] == 1:  # all want the same ones: copy those first, or the rows if few
            if 8 * len(self.row) < ranks.shape[1]:
                return self.table.ranks_by_row.take(self.row, axis=0).T[columns[:, 0]]
            return ranks.take(columns[:, 0], axis=0).take(self.row, axis=1)
        place = self.spread(columns * ranks.shape[1])
        place += self.row
        return ranks.take(place)

    def take(self, nodes: Ints | slice) -> "Batch":
        """These nodes, numbered afresh."""
        lengths, starts = self.lengths[nodes], bounds_of(self.lengths)[:-1][nodes]
        end = starts[-1] + lengths[-1]
        entry = slice(starts[0], end) if isinstance(nodes, slice) else spans(starts, lengths)
        entries = self.row[entry], self.label[entry], self.weight[entry]
        return Batch(self.table, *entries, lengths, self.counts[:, nodes])

    def without_absent_classes(self) -> "Batch":
        """Each node numbers its own classes from 0, which changes no impurity."""
        node, label = np.divmod(np.flatnonzero(self.counts.T > 0), len(self.counts))
        own = np.arange(len(node)) - node.searchsorted(node)
        counts = np.zeros((max(own.max() + 1, 2), len(self.lengths)))
        renamed = np.zeros(self.counts.shape, self.label.dtype)
        counts[own, node], renamed[label, node] = self.counts[label, node], own
        labels = renamed[self.label, self.spread(np.arange(len(self.lengths)))]
        return self._replace(label=labels, counts=counts)
