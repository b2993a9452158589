"""Nodes that are searched together, and the rows in them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints
from ..segments import Numbers, bounds_of, spans
from ..splitmix import Keys
from .ranks import RankedTable

# Weights are whole multiples of this, so that sums of them are exact, whatever their order. Two
# columns that divide the rows alike then get exactly the same score.
WEIGHT_STEP = 2.0**-32


def rounded_up(weight: Floats) -> Floats:
    return np.ceil(weight / WEIGHT_STEP) * WEIGHT_STEP


@dataclass(frozen=True, eq=False)
class Batch:
    """An entry is a row in a node. The entries of node 0 come first, then those of node 1, ..."""

    table: RankedTable
    row: Ints  # (entry,)
    weight: Floats  # (entry,): times drawn, or the fraction left of a row with missing values
    lengths: Ints  # (node,): its number of entries
    size: Floats  # (node,): the sum of their weights
    key: Keys  # (node,): where its random draws come from
    is_whole: bool  # whether all weights are whole numbers

    @cached_property
    def bounds(self) -> Ints:
        return bounds_of(self.lengths)

    @cached_property
    def label(self) -> Numbers:
        return self.table.y.take(self.row)

    def spread(self, values: Numbers) -> Numbers:
        """Repeat each node's value, along the last axis, for each of its entries."""
        return values.repeat(self.lengths, axis=-1)

    @cached_property
    def heaviest(self) -> int:
        """The largest weight, if they are whole."""
        return int(self.weight.max()) if self.is_whole else 0

    def ranks_in(self, columns: Ints) -> Numbers:
        """Each entry's rank in its node's columns, shaped (column, entry)."""
        ranks = self.table.ranks
        if (
            columns.shape[1] == 1 and 8 * len(self.row) > ranks.shape[1]
        ):  # worth copying the columns
            return ranks[columns[:, 0]].take(self.row, axis=1)
        place = (
            self.spread(columns * ranks.shape[1])
            if columns.shape[1] > 1
            else columns * ranks.shape[1]
        )
        return ranks.take(place + self.row)

    def take(self, nodes: Ints) -> "Batch":
        """These nodes, numbered afresh. One may be taken several times."""
        return self._part(nodes, spans(self.bounds.take(nodes), self.lengths.take(nodes)))

    def between(self, nodes: slice) -> "Batch":
        return self._part(nodes, slice(self.bounds[nodes.start], self.bounds[nodes.stop]))

    def _part(self, nodes: Ints | slice, entries: Ints | slice) -> "Batch":
        per_node = self.lengths[nodes], self.size[nodes], self.key[nodes]
        return Batch(self.table, self.row[entries], self.weight[entries], *per_node, self.is_whole)
