"""Nodes that are searched together, and the rows in them."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..segments import Numbers, bounds_of, spans
from .ranks import RankedTable

# Fractional weights are whole multiples of this, so that sums of them are exact in any order. Two
# columns that divide the rows alike then get exactly the same score.
WEIGHT_STEP = 2.0**-32


def rounded_up(weight: Floats) -> Floats:
    return np.ceil(weight / WEIGHT_STEP) * WEIGHT_STEP


class Batch(NamedTuple):
    """An entry is a row in a node. Node i has the entries from bounds[i] up to bounds[i + 1]."""

    table: RankedTable
    row: Ints  # (entry,)
    label: Numbers  # (entry,): its class
    weight: Numbers  # (entry,): the times it was drawn, or floats once a missing value divides rows
    bounds: Ints
    lengths: Ints  # (node,): its number of entries
    size: Floats  # (node,): the sum of their weights

    @classmethod
    def of(
        cls, table: RankedTable, row: Ints, weight: Numbers, lengths: Ints, size: Floats
    ) -> "Batch":
        return cls(table, row, table.y.take(row), weight, bounds_of(lengths), lengths, size)

    @property
    def is_whole(self) -> bool:
        return self.weight.dtype.kind != "f"

    def spread(self, values: Numbers) -> Numbers:
        """Repeat each node's value, along the last axis, for each of its entries."""
        return values.repeat(self.lengths, axis=-1)

    def ranks_in(self, columns: Ints) -> Numbers:
        """Each entry's rank in its node's columns, shaped (column, entry)."""
        ranks = self.table.ranks
        if columns.shape[1] > 1:
            return ranks.take(self.spread(columns * ranks.shape[1]) + self.row)
        # All nodes want the same columns. Copy those first, or the rows first if they are few.
        if 8 * len(self.row) > ranks.shape[1]:
            return ranks.take(columns[:, 0], axis=0).take(self.row, axis=1)
        return self.table.ranks_by_row.take(self.row, axis=0).T[columns[:, 0]]

    def take(self, nodes: Ints) -> "Batch":
        """These nodes, numbered afresh. One may be taken several times."""
        lengths = self.lengths.take(nodes)
        entry = spans(self.bounds.take(nodes), lengths)
        entries = self.row.take(entry), self.label.take(entry), self.weight.take(entry)
        return Batch(self.table, *entries, bounds_of(lengths), lengths, self.size.take(nodes))

    def between(self, nodes: slice) -> "Batch":
        bounds = self.bounds[nodes.start : nodes.stop + 1]
        entry = slice(bounds[0], bounds[-1])
        entries = self.row[entry], self.label[entry], self.weight[entry]
        return Batch(
            self.table, *entries, bounds - bounds[0], self.lengths[nodes], self.size[nodes]
        )
