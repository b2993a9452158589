"""Histograms of columns with many values: sort each node's rows, and give every row a bin."""

import numpy as np

from ...arrays import Floats, Ints
from ..segments import Numbers, bounds_of, starts_of_runs, sum_by
from .batch import WEIGHT_STEP, Batch
from .histograms import Histograms
from .ranks import MISSING


class SortedRows:
    """Laid out as `Histograms` are. A row without a value has a bin too, but weighs nothing."""

    def __init__(self, batch: Batch, columns: Ints) -> None:
        table = batch.table
        self.lengths = batch.lengths[None].repeat(len(columns), axis=0).ravel()
        self.bounds, self.classes = bounds_of(self.lengths), table.classes
        self.is_whole = batch.is_whole and not table.has_gaps
        self.step = 1.0 if batch.is_whole else WEIGHT_STEP  # integers add up quickest
        self.rank, self.label, self.weight = _sort(batch, columns)
        self.rows_before = _running_total(self.weight)

    def counts_before(self, places: Ints) -> Floats:
        counts = np.empty((self.classes, len(places)))
        counts[0] = self.rows_before.take(places)
        for label in range(1, self.classes):
            counts[label] = _running_total(self.weight * (self.label == label)).take(places)
            counts[0] -= counts[label]
        counts *= self.step
        return counts

    def merged(self) -> Histograms:
        """With one bin for each known value."""
        is_first = starts_of_runs(self.rank)
        is_first[self.bounds[:-1]] = True
        is_first &= self.rank != MISSING
        first = is_first.nonzero()[0]
        bins = len(first) + 1  # one more, for missing values that come before all the rest
        place = self.label * np.intp(bins) + is_first.cumsum()
        counts = sum_by(place, self.weight * self.step, self.classes * bins).reshape(-1, bins)
        bounds = first.searchsorted(self.bounds)
        return Histograms(bounds, self.rank.take(first), counts[:, 1:], self.step == 1)


def _sort(batch: Batch, columns: Ints) -> tuple[Numbers, Numbers, Numbers]:
    """The entries' ranks, classes and weights, in order of rank within each node.

    numpy sorts integers several times faster than it finds their order, and those of 32 bits twice
    as fast again. So all four are packed into one key: node, rank, weight, class. A fractional
    weight is too long, and the entry's number within its node stands in for it.
    """
    table, label_bits = batch.table, (batch.table.classes - 1).bit_length()
    largest = np.full(len(batch.size), batch.heaviest) if batch.is_whole else batch.lengths - 1
    bits = np.frexp(largest)[1] + label_bits  # in each node, the bits below the rank
    first_key = bounds_of(table.most_ranks << bits.astype(np.intp))
    fits = max(first_key[-1], len(columns) * batch.size.sum()) < 2**32
    kind: type[np.integer] = np.uint32 if fits else np.int64
    shift, base, start = batch.spread(np.array([bits, first_key[:-1], batch.bounds[:-1]], kind))
    tail = batch.weight.astype(kind) if batch.is_whole else np.arange(len(base), dtype=kind) - start

    keys: Numbers = np.left_shift(batch.ranks_in(columns), shift)
    keys += base + (tail << label_bits) + batch.label
    keys.sort(axis=1)
    keys -= base
    rank, label = keys >> shift, keys & (2**label_bits - 1)
    keys &= (1 << shift) - 1
    keys >>= label_bits

    if not batch.is_whole:
        keys += start + 1
    if table.has_gaps:
        keys *= rank != MISSING
    if not batch.is_whole:
        keys = np.concatenate([[0], batch.weight / WEIGHT_STEP]).astype(np.int64).take(keys)
    return rank.ravel(), label.ravel(), keys.ravel()


def _running_total(values: Numbers) -> Numbers:
    totals = np.empty(len(values) + 1, values.dtype)
    totals[0] = 0
    np.add.accumulate(values, out=totals[1:])
    return totals
