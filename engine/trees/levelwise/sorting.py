"""Histograms of columns with many values: sort each node's rows, and give every row a bin.

numpy sorts integers several times faster than it finds their order, and those of 32 bits twice as
fast again. So all that is needed of an entry is packed into one short key, which is then sorted:

    node | rank | tag | class

The tag is the entry's weight. A fractional weight would not fit, so there the tag is the entry's
number within its node, by which the weight is looked up afterwards.
"""

from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ..segments import Numbers, bounds_of, starts_of_runs, sum_by
from .batch import WEIGHT_STEP, Batch
from .histograms import Histograms
from .ranks import MISSING


class SortedRows:
    """Laid out as `Histograms` are. A row without a value has a bin too, but weighs nothing."""

    def __init__(self, batch: Batch, columns: Ints) -> None:
        self.lengths = batch.lengths[None].repeat(len(columns), axis=0).ravel()
        self.bounds, self.classes = bounds_of(self.lengths), batch.table.classes
        self.is_whole = batch.is_whole and not batch.table.has_gaps
        self.step = 1.0 if batch.is_whole else WEIGHT_STEP  # integers add up quickest
        sort = _sort_whole if batch.is_whole else _sort_fractional
        self.rank, self.label, self.weight = sort(batch, columns)  # no weights if all are 1

    @cached_property
    def rows_before(self) -> Numbers:
        return np.arange(len(self.rank) + 1) if self.weight is None else _running_total(self.weight)

    def counts_before(self, places: Ints) -> Floats:
        counts = np.empty((self.classes, len(places)))
        counts[0] = places if self.weight is None else self.rows_before.take(places)
        for label in range(1, self.classes):
            weight = self.label if self.classes == 2 else self.label == label
            weight = weight if self.weight is None else weight * self.weight
            counts[label] = _running_total(weight).take(places)
            counts[0] -= counts[label]  # class 0 is what remains
        return counts

    def merged(self) -> Histograms:
        """With one bin for each known value."""
        is_first = starts_of_runs(self.rank)
        is_first[self.bounds[:-1]] = True
        is_first &= self.rank != MISSING
        first = is_first.nonzero()[0]
        bins = len(first) + 1  # one more, for missing values that come before all the rest
        place = self.label * np.intp(bins) + is_first.cumsum()
        counts = sum_by(place, self.weight, self.classes * bins).reshape(-1, bins) * self.step
        bounds = first.searchsorted(self.bounds)
        return Histograms(bounds, self.rank.take(first), counts[:, 1:], self.step == 1)


def _sort_whole(batch: Batch, columns: Ints) -> tuple[Numbers, Numbers, Numbers | None]:
    heaviest, has_gaps = int(batch.weight.max()), batch.table.has_gaps
    if heaviest == 1 and not has_gaps:
        return _sort(batch, columns, None, 0)
    rank, label, weight = _sort(batch, columns, batch.weight, heaviest.bit_length())
    if heaviest * weight.size >= 2**32:  # their running total would overflow
        weight = weight.astype(np.int64)
    if has_gaps:
        weight *= rank != MISSING
    return rank, label, weight


def _sort_fractional(batch: Batch, columns: Ints) -> tuple[Numbers, Numbers, Numbers]:
    start = batch.spread(batch.bounds[:-1].astype(np.uint32))
    number = np.arange(len(start), dtype=np.uint32) - start
    rank, label, entry = _sort(batch, columns, number, np.frexp(batch.lengths - 1)[1])
    entry.reshape(len(columns), -1)[:] += start + 1
    entry *= rank != MISSING  # entry 0 is a spare one that weighs nothing
    weights = np.zeros(len(start) + 1, np.int64)
    weights[1:] = batch.weight / WEIGHT_STEP
    return rank, label, weights.take(entry)


def _sort(
    batch: Batch, columns: Ints, tag: Numbers | None, tag_bits: Numbers | int
) -> tuple[Numbers, Numbers, Any]:
    """Ranks, classes and tags, in order of rank within each node. `tag_bits` may differ by node."""
    label_bits = (batch.table.classes - 1).bit_length()
    shift = tag_bits + label_bits
    first_key = bounds_of(np.full(len(batch.size), batch.table.most_ranks) << shift)
    kind: type[np.integer] = np.uint32 if first_key[-1] < 2**32 else np.int64
    if isinstance(shift, np.ndarray):
        shift = batch.spread(shift.astype(kind))
    node = batch.spread(first_key[:-1].astype(kind))
    rest = node + batch.label
    if tag is not None:
        rest += tag.astype(kind) << label_bits

    keys: Numbers = batch.ranks_in(columns).astype(kind, copy=False)
    keys <<= shift
    keys += rest
    keys.sort(axis=1)
    keys -= node
    label = keys.ravel() & (2**label_bits - 1)
    if tag is not None:
        tag = (keys & ((1 << shift) - 1)).ravel()
        tag >>= label_bits
    keys >>= shift
    return keys.ravel(), label, tag


def _running_total(values: Numbers) -> Numbers:
    totals = np.empty(len(values) + 1, np.promote_types(values.dtype, np.uint32))
    totals[0] = 0
    np.add.accumulate(values, out=totals[1:], dtype=totals.dtype)
    return totals
