"""For each cell, the class counts in order of value. A cell is one column in one node."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..impurity import total
from ..segments import Numbers
from .batch import WEIGHT_STEP, Batch
from .ranks import BLOCK, MISSING


class Histograms(NamedTuple):
    """Cell i has the bins from bounds[i] up to bounds[i + 1]. Cuts lie between bins.

    A bin holds one value, or several with no cut worth trying between them. Missing values count
    for nothing, but may have a first bin.
    """

    bounds: Ints
    before: Floats  # (class, bin + 1): the rows of all earlier bins, earlier cells' included
    rank: Numbers  # the ranks that the cells hold, in order
    place: Ints  # (bin + 1,): where each bin starts among those

    def counts(self, bins: Ints) -> Floats:
        """Shaped (class, bin)."""
        return self.before.take(bins + 1, axis=1) - self.before.take(bins, axis=1)


def count_values(batch: Batch, columns: Ints) -> Histograms:
    """Add each row to the bin of its value, which for few values is quicker than sorting."""
    width = int(batch.table.value_counts.take(columns).max()) + 1
    classes, nodes = batch.counts.shape
    bins, step = nodes * width, max(1, BLOCK // len(batch.row))
    first_bin = batch.spread(np.arange(0, bins, width)) + batch.label * np.intp(bins)
    unit = WEIGHT_STEP if batch.weight.dtype.kind == "f" else 1.0  # integers add up quickest
    weight = None if batch.is_whole and batch.weight.max() == 1 else batch.weight / unit
    counts = np.empty((classes, len(columns), bins), np.int64)
    for at in range(0, len(columns), step):
        place = batch.ranks_in(columns[at : at + step]) + first_bin
        place += np.arange(len(place))[:, None] * (classes * bins)
        weights = weight if weight is None else np.tile(weight, len(place))
        found = np.bincount(place.ravel(), weights, len(place) * classes * bins)
        counts[:, at : at + step] = found.reshape(-1, classes, bins).swapaxes(0, 1)
    counts.reshape(-1, width)[:, MISSING] = 0
    is_filled = total(counts).ravel() > 0
    is_filled[MISSING::width] = batch.table.has_gaps  # so that no cell is without a bin
    filled = is_filled.nonzero()[0]
    before = np.zeros((classes, len(filled) + 1))
    running = counts.reshape(classes, -1).take(filled, axis=1).cumsum(axis=1)
    np.multiply(running, unit, out=before[:, 1:])
    bounds = filled.searchsorted(np.arange(0, len(is_filled) + 1, width))
    return Histograms(bounds, before, filled % width, np.arange(len(filled) + 1))
