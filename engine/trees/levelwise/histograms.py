"""For many nodes and columns at once, the class counts in order of the column's value.

Each cell, one column in one node, gets a histogram. They lie end to end: number h has the bins from
bounds[h] up to bounds[h + 1]. Place i is the gap before bin i.
"""

from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints
from ..segments import Numbers, bounds_of, sum_by
from .batch import Batch
from .ranks import MISSING


class Histograms:
    """One bin for each value that is present. Rows without a value are left out."""

    def __init__(self, bounds: Ints, rank: Numbers, counts: Floats, is_whole: bool) -> None:
        self.bounds, self.lengths, self.rank = bounds, bounds[1:] - bounds[:-1], rank
        self.counts, self.classes = counts, len(counts)  # (class, bin)
        self.is_whole = is_whole  # whether every bin is sure to hold a row or more
        self.step = 1.0  # the rows that one unit of the running counts stands for

    @cached_property
    def _running(self) -> Floats:
        running = np.zeros((self.classes, len(self.rank) + 1))
        np.add.accumulate(self.counts, axis=1, out=running[:, 1:])
        return running

    @property
    def rows_before(self) -> Floats:
        return self._running.sum(axis=0)

    def counts_before(self, places: Ints) -> Floats:
        """(class, place): the counts of all earlier bins, those of earlier histograms included."""
        return self._running.take(places, axis=1)


def count_values(batch: Batch, columns: Ints) -> Histograms:
    """Add each row to the bin of its value. This suits columns with few values."""
    table, nodes = batch.table, len(batch.size)
    widths = table.value_counts.take(columns) + 1
    first_bin = bounds_of(widths.repeat(nodes // columns.shape[1]))
    bins = first_bin[-1]
    place = batch.spread(first_bin[:-1].reshape(-1, nodes))
    place += batch.ranks_in(columns)
    place += batch.label * bins
    weight = None
    if not batch.is_whole or batch.weight.max() > 1:
        weight = batch.weight.astype(float)[None].repeat(len(columns), axis=0).ravel()
    counts = sum_by(place.ravel(), weight, table.classes * bins).reshape(-1, bins)
    is_filled = counts.sum(axis=0) > 0
    is_filled[first_bin[:-1] + MISSING] = False
    filled = is_filled.nonzero()[0]
    bounds = filled.searchsorted(first_bin)
    rank = filled - first_bin[:-1].repeat(bounds[1:] - bounds[:-1])
    return Histograms(bounds, rank, counts.take(filled, axis=1), batch.is_whole)
