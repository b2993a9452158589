"""Sort the rows of many nodes by many columns at once.

A row's node, rank, class and weight fit into one integer, and one sort of those integers lines up
every node's rows by value.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .groups import Numbers, running_total
from .ranks import Ranked, flat_places, sort_rows

GRID = 2.0**-32  # fractional weights are multiples of this, so their sums are exact in any order


class Batch(NamedTuple):
    """Nodes that are searched together, and the rows in them, in any order."""

    row: Ints
    node: Ints
    weight: Numbers  # integers until a missing value divides a row
    size: Floats  # (node,)

    def only(self, nodes: Ints) -> "Batch":
        """Keep these nodes, numbered afresh."""
        number = np.empty(len(self.size), np.intp)
        number.fill(-1)
        number[nodes] = np.arange(len(nodes))
        node = number.take(self.node)
        inside = (node >= 0).nonzero()[0]
        row, weight = self.row.take(inside), self.weight.take(inside)
        return Batch(row, node.take(inside), weight, self.size.take(nodes))


def fraction_of(weight: Numbers, share: Floats) -> Floats:
    return np.ceil(weight * share / GRID) * GRID


def in_grid_steps(weight: Floats) -> Ints:
    return (weight / GRID).astype(np.intp)


class Lineup:
    """Segments laid end to end. Each holds one node's rows, in the order of one column.

    Segment s is entries bounds[s] up to bounds[s + 1], and place i is the gap before entry i. An
    entry counts for weight × unit rows: 0 for a missing value, and 1 if there are no weights.
    """

    def __init__(
        self,
        bounds: Ints,
        rank: Numbers,
        label: Numbers,
        classes: int,
        weight: Numbers | None,
        unit: float,
        whole: bool,
    ) -> None:
        self.bounds, self.rank, self.label, self.classes = bounds, rank, label, classes
        self.weight, self.unit = weight, unit
        self.whole = whole  # whether every entry is at least one row
        self.lengths = bounds[1:] - bounds[:-1]
        self.running = None if weight is None else running_total(weight)
        self.edges = self.weight_before(bounds)
        self.known = (self.edges[1:] - self.edges[:-1]) * unit  # each segment's rows

    def weight_before(self, places: Ints) -> Numbers:
        return places if self.running is None else self.running.take(places)

    def class_before(self, label: int) -> Numbers:
        """The weight of one class before every place."""
        inside = self.label if self.classes == 2 else self.label == label
        return running_total(inside if self.weight is None else self.weight * inside)

    def changes(self, values: Numbers, at_bounds: bool) -> Bools:
        """For every place, whether the entries on either side of it differ."""
        differ = np.empty(len(values) + 1, bool)
        np.not_equal(values[1:], values[:-1], out=differ[1:-1])
        differ[self.bounds] = at_bounds
        return differ


class Sorter:
    """Packs a batch's rows into integers: node, then rank, then class, then weight."""

    def __init__(self, data: Ranked, batch: Batch, rank_bits: int, by_class: bool) -> None:
        """Ranks must fit `rank_bits` with one to spare. `by_class` orders equal values by class."""
        self.data, self.batch, self.rank_bits = data, batch, rank_bits
        self.steps = in_grid_steps(batch.weight) if batch.weight.dtype.kind == "f" else None
        # A fractional weight does not fit, so its place in the batch stands in for it.
        tail = batch.weight if self.steps is None else np.arange(len(batch.row))
        largest = int(tail.max())
        self.weight_bits = 0 if self.steps is None and largest == 1 else largest.bit_length()
        self.rank_shift = self.weight_bits + (data.classes - 1).bit_length()
        self.unsorted_bits = self.weight_bits if by_class else self.rank_shift
        self.node_shift = self.rank_shift + rank_bits
        self.bits = self.node_shift + len(batch.size).bit_length()
        kind: type[np.integer] = np.uint32 if self.bits <= 32 else np.int64
        self.packed: Numbers = data.y.take(batch.row).astype(kind)
        if self.weight_bits:
            self.packed <<= self.weight_bits
            self.packed |= tail.astype(kind)
        self.packed |= batch.node.astype(kind) << self.node_shift
        self.lengths = np.bincount(batch.node, minlength=len(batch.size))

        # While a lone tree still holds most rows, it is quicker to start from all of them in their
        # known order and sort by node alone. Absent rows wait in a spare node at the end.
        self.order = None
        if self.steps is None and not by_class and len(batch.row) > max(len(data.y) // 2, 512):
            self.order = data.order
        if self.order is not None:
            by_row = np.full(len(data.y), len(batch.size) << self.node_shift, kind)
            by_row[batch.row] = self.packed
            self.packed = by_row

    def _sorted_keys(self, columns: Ints) -> Numbers:
        data, batch = self.data, self.batch
        if columns.shape[1] > 1:
            places = (columns * len(data.y)).take(batch.node, axis=1)
            places += batch.row
            ranks = data.ranks.take(places)
        elif self.order is None:
            ranks = data.ranks.take(columns * len(data.y) + batch.row)
        else:
            ranks = data.ranks[columns[:, 0]]
        if data.has_gaps:
            ranks &= 2**self.rank_bits - 1
        keys = ranks.astype(self.packed.dtype, copy=False)
        keys <<= self.rank_shift
        keys |= self.packed
        if self.order is None:
            return sort_rows(keys, self.unsorted_bits, self.bits)
        keys = keys.take(flat_places(self.order[columns[:, 0]].astype(np.intp)))
        if len(batch.size) > 1 or len(batch.row) < len(data.y):
            keys = sort_rows(keys, self.node_shift, self.bits)
        return keys[:, : len(batch.row)]

    def line_up(self, columns: Ints) -> Lineup:
        """One segment for each of `columns`, shaped (slot, node), or (slot, 1) if nodes agree."""
        data, top_rank = self.data, 2**self.rank_bits - 1
        keys = self._sorted_keys(columns).ravel()
        rank = (keys >> self.rank_shift).astype(np.uint32, copy=False)
        rank &= top_rank
        low = (keys & (2**self.rank_shift - 1)).astype(np.uint32, copy=False)
        label, weight = low, None
        if self.weight_bits:
            label, weight = low >> self.weight_bits, low & (2**self.weight_bits - 1)
        if self.steps is not None:
            weight = self.steps.take(0 * low if weight is None else weight)
        if data.has_gaps:
            weight = rank != top_rank if weight is None else weight * (rank != top_rank)
        bounds = np.zeros(len(columns) * len(self.lengths) + 1, np.intp)
        bounds[1:].reshape(len(columns), -1)[:] = self.lengths
        unit = 1.0 if self.steps is None else GRID
        whole = self.steps is None and not data.has_gaps
        return Lineup(bounds.cumsum(), rank, label, data.classes, weight, unit, whole)
