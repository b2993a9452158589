"""Line up the rows of many nodes by many columns at once, by sorting or by counting.

`line_up(columns)` gives one segment for each of `columns`, shaped (slot, node), or (slot, 1) if all
nodes look at the same ones.
"""

import math
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from .groups import Numbers, sum_by
from .lineup import GRID, MOST_ENTRIES, Batch, Lineup, in_grid_steps
from .ranks import Ranked, flat_places, sort_rows, sort_runs

CELLS_A_ROW = 1  # counting beats sorting while its table has no more cells than this for each row
SPARSE = 5  # ranks are sparse if at most one in this many is above 0


def arranger(data: Ranked, batch: Batch, values: int, by_class: bool) -> "Sorter | Counter":
    """For columns of at most `values` distinct values. `by_class` orders equal values by class."""
    if len(batch.size) * (values + 1) * data.classes <= CELLS_A_ROW * len(batch.row):
        return Counter(data, batch, values)
    return Sorter(data, batch, values, by_class)


def _ranks(data: Ranked, batch: Batch, columns: Ints) -> Numbers:
    """Each row's rank in its node's columns, shaped (slot, row)."""
    places = columns * len(data.y)
    if columns.shape[1] == 1:
        if 8 * len(batch.row) > len(data.y):  # enough rows to be worth copying whole columns
            return data.ranks[columns[:, 0]].take(batch.row, axis=1)
        return data.ranks.take(places + batch.row)
    places = batch.spread(places)
    places += batch.row
    return data.ranks.take(places)


class Counter:
    """Counts the rows of each node, rank and class. Each count becomes one heavy entry."""

    def __init__(self, data: Ranked, batch: Batch, values: int) -> None:
        self.data, self.batch, self.values = data, batch, values
        self.shape = (len(batch.size), data.classes, values + 1)  # the last rank is "missing"
        self.entries = math.prod(self.shape)  # the most that a slot adds to a lineup
        first = batch.spread(np.arange(len(batch.size)) * data.classes)
        self.cell = (first + data.y.take(batch.row)) * (values + 1)  # of each row, at rank 0
        self.weight = None if (batch.weight == 1).all() else batch.weight.astype(float)

    @cached_property
    def _all_at_rank_0(self) -> Floats:
        return sum_by(self.cell, self.weight, self.entries)

    def _count(self, columns: Ints) -> Floats:
        """The rows in each cell, shaped (slot, cell)."""
        slots, size = len(columns), self.entries
        ranks = _ranks(self.data, self.batch, columns)
        if self.data.has_gaps:
            ranks = np.minimum(ranks, self.values)
        if SPARSE * np.count_nonzero(ranks) > ranks.size:
            cell = ranks.astype(np.intp)
            cell += self.cell
            cell += np.arange(0, slots * size, size)[:, None]
            weight = None if self.weight is None else np.tile(self.weight, slots)
            return sum_by(cell.ravel(), weight, slots * size).reshape(slots, size)
        # Start with every row at rank 0, and move the few that are not.
        moving = (ranks.ravel() > 0).nonzero()[0]
        slot = moving // len(self.cell)
        row = moving - slot * len(self.cell)
        cell = slot * size + self.cell.take(row)
        weight = None if self.weight is None else self.weight.take(row)
        moved = sum_by(cell + ranks.take(moving), weight, slots * size)
        moved -= sum_by(cell, weight, slots * size)
        return self._all_at_rank_0 + moved.reshape(slots, size)

    def line_up(self, columns: Ints) -> Lineup:
        data, step = self.data, max(1, MOST_ENTRIES // len(self.cell))
        parts = [self._count(columns[at : at + step]) for at in range(0, len(columns), step)]
        counts = np.concatenate(parts).reshape(-1, *self.shape[1:])

        table = counts.transpose(0, 2, 1).ravel()  # (segment, rank, class)
        filled = (table > 0).nonzero()[0]
        per_segment = data.classes * (self.values + 1)
        bounds = filled.searchsorted(np.arange(0, len(table) + 1, per_segment))
        within = filled - (filled // per_segment) * per_segment
        rank = within // data.classes
        label = within - rank * data.classes
        unit = GRID if self.batch.weight.dtype.kind == "f" else 1.0
        weight = (table.take(filled) / unit).astype(np.intp)
        if data.has_gaps:
            weight *= rank < self.values
        whole = unit == 1 and not data.has_gaps
        return Lineup(bounds, rank, label, data.classes, weight, unit, whole)


class Sorter:
    """Packs each row's node, rank, class and weight into one integer, and sorts those."""

    def __init__(self, data: Ranked, batch: Batch, values: int, by_class: bool) -> None:
        rank_bits = values.bit_length()  # leaves the top rank for a missing value
        self.data, self.batch, self.rank_bits = data, batch, rank_bits
        self.entries = len(batch.row)  # that a slot adds to a lineup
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
        self.packed |= batch.spread(np.arange(len(batch.size), dtype=kind) << self.node_shift)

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
        ranks = _ranks(data, batch, columns) if self.order is None else data.ranks[columns[:, 0]]
        if data.has_gaps:
            ranks &= 2**self.rank_bits - 1
        keys = ranks.astype(self.packed.dtype, copy=False)
        keys <<= self.rank_shift
        keys |= self.packed
        if self.order is None:
            return sort_runs(keys, batch.lengths, self.unsorted_bits, self.node_shift)
        keys = keys.take(flat_places(self.order[columns[:, 0]].astype(np.intp)))
        if len(batch.size) > 1 or len(batch.row) < len(data.y):
            keys = sort_rows(keys, self.node_shift, self.bits)
        return keys[:, : len(batch.row)]

    def line_up(self, columns: Ints) -> Lineup:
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
        bounds = np.zeros(len(columns) * len(self.batch.lengths) + 1, np.intp)
        bounds[1:].reshape(len(columns), -1)[:] = self.batch.lengths
        unit = 1.0 if self.steps is None else GRID
        whole = self.steps is None and not data.has_gaps
        return Lineup(bounds.cumsum(), rank, label, data.classes, weight, unit, whole)
