"""For each cell, the class counts in order of value. A cell is one column in one node."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..impurity import total
from ..segments import Numbers
from .batch import Batch
from .ranks import MISSING


class Histograms(NamedTuple):
    """Cell i has the bins from bounds[i] up to bounds[i + 1]. Cuts lie between bins.

    A bin holds one value, or several with no cut worth trying between them. Missing values count
    for nothing, but may have a first bin.
    """

    bounds: Ints
    before: Floats  # (class, bin + 1): the rows of all earlier bins, earlier cells' included
    rank: Numbers  # the ranks that the cells hold, in order
    place: Ints  # (bin + 1,): where each bin starts among those
    is_whole: bool  # whether every bin is sure to hold a row or more


def count_values(batch: Batch, columns: Ints) -> Histograms:
    """Add each row to the bin of its value, which for few values is quicker than sorting."""
    width = int(batch.table.value_counts.take(columns).max()) + 1
    classes, nodes = batch.counts.shape
    first_bin = batch.spread(np.arange(nodes) * width) + batch.label * np.intp(nodes * width)
    counts, weight = np.empty((classes, len(columns), nodes * width)), batch.weight.astype(float)
    for index, rank in enumerate(batch.ranks_in(columns)):
        bins = first_bin + rank
        counts[:, index] = np.bincount(bins, weight, classes * nodes * width).reshape(classes, -1)
    counts.reshape(-1, width)[:, MISSING] = 0
    is_filled = total(counts).ravel() > 0
    is_filled[MISSING::width] = True
    filled = is_filled.nonzero()[0]
    before = np.zeros((classes, len(filled) + 1))
    counts.reshape(classes, -1).take(filled, axis=1).cumsum(axis=1, out=before[:, 1:])
    bounds = filled.searchsorted(np.arange(0, len(is_filled) + 1, width))
    return Histograms(bounds, before, filled % width, np.arange(len(filled) + 1), False)
