"""Put each node's rows in order of each column's value, and count the classes along them.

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
from ..segments import Numbers, bounds_of, runs_up_to
from .batch import WEIGHT_STEP, Batch
from .ranks import MISSING

SHORT_SORT = 2**12  # keys in one call: several short sorts are quicker than one long one
FEW_CLASSES = 4  # up to here, a pass over the rows for each class is the quickest way to count


class SortedRows:
    """The cells lie end to end, cell i from bounds[i]. Place p is the gap before entry p.

    Weights are whole numbers of `step` rows, as integers add up quickest. A row without a value
    comes first in its cell, and weighs nothing.
    """

    def __init__(self, batch: Batch, columns: Ints) -> None:
        self.lengths = batch.lengths[None].repeat(len(columns), axis=0).ravel()
        self.bounds, self.classes = bounds_of(self.lengths), len(batch.counts)
        ends, weight = self.bounds[: len(batch.lengths) + 1], batch.weight
        if weight.dtype.kind == "f":
            self.step, start, heaviest = WEIGHT_STEP, batch.spread(ends[:-1]), 0
            number, bits = np.arange(len(start)) - start, np.frexp(batch.lengths - 1)[1]
            if len(batch.lengths) == 1 and np.array_equal(batch.row, np.arange(len(batch.table.y))):
                self.rank, number = (each[columns].ravel() for each in batch.table.sorted_columns)
                self.label = batch.label.take(number)
            else:
                self.rank, self.label, number = _sort(batch, ends, columns, number, bits)
            self.weight: Numbers = number.astype(np.int64)
            self.weight.reshape(len(columns), -1)[:] += start
            (weight / self.step).astype(np.int64).take(self.weight, out=self.weight, mode="wrap")
        else:
            self.step, heaviest = 1.0, int(weight.max())
            width = heaviest.bit_length()
            self.rank, self.label, self.weight = _sort(batch, ends, columns, weight, width)
            if heaviest * len(self.rank) >= 2**32:  # their running total would overflow
                self.weight = self.weight.astype(np.int64)
        if batch.table.has_gaps:
            self.weight[(self.rank == MISSING).nonzero()[0]] = 0
        self.is_unit = batch.is_whole and heaviest == 1
        self.is_new_value = np.empty(len(self.rank) + 1, bool)  # (place,)
        np.not_equal(self.rank[1:], self.rank[:-1], out=self.is_new_value[1:-1])
        self.is_new_value[self.bounds] = True

    @cached_property
    def weight_before(self) -> Numbers:
        return bounds_of(self.weight, self.weight.dtype)

    def counts_before(self, places: Ints) -> Floats:
        """(class, place): the rows before each place, earlier cells included. They rise from 0."""
        if self.classes > FEW_CLASSES:
            between = np.arange(1, len(places)).repeat(places[1:] - places[:-1])
            between += self.label * np.intp(len(places))
            steps = np.zeros((self.classes, len(places)), self.weight.dtype)
            np.add.at(steps.ravel(), between, self.weight)
            return steps.cumsum(axis=1, dtype=steps.dtype, out=steps) * self.step
        counts = np.empty((self.classes, len(places)))
        counts[0] = places if self.is_unit else self.weight_before.take(places)
        for label in range(1, self.classes):
            is_of_class = self.label if self.classes == 2 else self.label == label
            weight = is_of_class if self.is_unit else is_of_class * self.weight
            counts[label] = bounds_of(weight, self.weight.dtype).take(places)
            counts[0] -= counts[label]  # class 0 is what remains
        return counts if self.step == 1 else np.multiply(counts, self.step, out=counts)


def _sort(batch: Batch, ends: Ints, columns: Ints, tag: Numbers, bits: Any) -> tuple[Numbers, ...]:
    """Ranks, classes and tags, in order of rank within each node. A tag's `bits` may go by node."""
    label_bits = (len(batch.counts) - 1).bit_length()
    shift = bits + label_bits
    first_key = bounds_of(np.full(len(batch.lengths), batch.table.most_ranks) << shift)
    kind: type[np.integer] = np.uint32 if first_key[-1] < 2**32 else np.int64
    if isinstance(shift, np.ndarray):
        shift = batch.spread(shift.astype(kind))
    node = batch.spread(first_key[:-1].astype(kind))

    keys: Numbers = batch.ranks_in(columns).astype(kind, copy=False)
    keys <<= shift
    keys += node + (tag.astype(kind) << label_bits) + batch.label
    for nodes in runs_up_to(batch.lengths, SHORT_SORT // len(columns) + 1):
        keys[:, ends[nodes.start] : ends[nodes.stop]].sort(axis=1)
    keys -= node
    rank = keys >> shift
    label = keys.astype(batch.label.dtype) & (2**label_bits - 1)
    keys &= (1 << shift) - 1
    keys >>= label_bits
    return rank.ravel(), label.ravel(), keys.ravel()
