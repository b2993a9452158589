"""Sort the rows of many nodes by many columns at once.

Each column is ranked once. After that a row's node, rank, class and weight fit into one integer,
and one sort of those integers lines up every node's rows by value.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from .groups import Numbers, running_total

BLOCK = 2**16  # cells handled together: their arrays stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Ranked:
    """A training set with each value replaced by its place among its column's distinct values."""

    X: Floats
    y: Ints
    is_category: Bools
    classes: int
    ranks: NDArray[np.uint32]  # (column, row); all `rank_bits` are set for a missing value
    rank_bits: int
    distinct: Floats  # every column's sorted distinct values, end to end
    first_distinct: Ints
    has_gaps: bool

    def value(self, column: Ints, rank: Numbers) -> Floats:
        place = (rank & (2**self.rank_bits - 1)).astype(np.intp)
        return self.distinct.take(self.first_distinct.take(column) + place, mode="clip")


def rank_columns(
    X: Floats, y: Ints, is_category: Bools, classes: int, tick: Callable[[], None] = lambda: None
) -> Ranked:
    rows, columns = X.shape
    ranks = np.empty((columns, rows), np.uint32)
    missing = np.isnan(X).T
    has_gaps = bool(missing.any())
    distinct, lengths = [], []
    step = max(1, BLOCK // rows)
    for start in range(0, columns, step):
        values = X.T[start : start + step].copy()
        if has_gaps:
            values[missing[start : start + step]] = np.inf  # sorts last, and faster than NaN
        order = values.argsort(axis=1)
        order += rows * np.arange(len(values))[:, None]
        values = values.take(order)
        new = np.ones(values.shape, bool)
        np.not_equal(values[:, 1:], values[:, :-1], out=new[:, 1:])
        place = new.cumsum(axis=1, dtype=np.uint32)
        ranks[start : start + step].ravel()[order] = place - 1
        distinct.append(values[new])
        lengths.append(place[:, -1].astype(np.intp))
        tick()
    length = np.concatenate(lengths)
    bits = int(length.max()).bit_length()
    if has_gaps:
        ranks[missing] = 2**bits - 1
    first = length.cumsum() - length
    return Ranked(
        X, y, is_category, classes, ranks, bits, np.concatenate(distinct), first, has_gaps
    )


class Batch(NamedTuple):
    """Nodes that are searched together, and the rows in them, in any order."""

    row: Ints
    node: Ints
    weight: Numbers
    size: Floats  # (node,)

    def only(self, nodes: Bools) -> "Batch":
        """Keep the marked nodes, numbered afresh."""
        inside = nodes.take(self.node).nonzero()[0]
        node = (nodes.cumsum() - 1).take(self.node.take(inside))
        return Batch(self.row.take(inside), node, self.weight.take(inside), self.size[nodes])


def fraction_of(weight: Numbers, share: Floats) -> Floats:
    """weight × share on a grid of 2⁻³², where sums are exact and so the same in any order."""
    return np.ceil(weight * share * 2.0**32) / 2.0**32


@dataclass(eq=False)
class Lineup:
    """Segments laid end to end. Each holds one node's rows, in the order of one column."""

    bounds: Ints  # segment s is bounds[s]:bounds[s + 1]
    rank: Numbers  # equal for equal values in a segment
    label: Numbers
    weight: Numbers | None  # 0 for a missing value; None if all are 1
    classes: int
    whole: bool  # whether every entry weighs 1 or more

    @cached_property
    def lengths(self) -> Ints:
        return self.bounds[1:] - self.bounds[:-1]

    @cached_property
    def _rows_before(self) -> Numbers | None:
        return None if self.weight is None else running_total(self.weight)

    def rows_before(self, places: Ints) -> Floats:
        """The weight of all entries before each place."""
        before = self._rows_before
        return (places if before is None else before.take(places)).astype(float, copy=False)

    @cached_property
    def known(self) -> Floats:
        """Each segment's weight."""
        before = self.rows_before(self.bounds)
        return before[1:] - before[:-1]

    def class_before(self, label: int) -> Numbers:
        """The weight of one class before every place."""
        inside = self.label == label
        return running_total(inside if self.weight is None else self.weight * inside)

    def changes(self, values: Numbers, at_bounds: bool) -> Bools:
        """For every place, whether the entries on either side of it differ."""
        differ = np.empty(len(values) + 1, bool)
        np.not_equal(values[1:], values[:-1], out=differ[1:-1])
        differ[self.bounds] = at_bounds
        return differ


class Sorter:
    """Packs a batch's rows into integers: node, then rank, then class, then weight."""

    def __init__(self, data: Ranked, batch: Batch) -> None:
        self.data, self.batch = data, batch
        self.fractional = batch.weight.dtype.kind == "f"
        # A fractional weight does not fit, so its place in the batch stands in for it.
        tail = np.arange(len(batch.row)) if self.fractional else batch.weight
        largest = int(tail.max())
        self.weight_bits = largest.bit_length() if self.fractional or largest > 1 else 0
        self.class_bits = (data.classes - 1).bit_length()
        self.low_bits = self.class_bits + self.weight_bits
        node_shift = data.rank_bits + self.low_bits
        packed = (batch.node << node_shift) | (data.y.take(batch.row) << self.weight_bits)
        if self.weight_bits:
            packed |= tail
        self.packed = packed.astype(
            np.uint32 if len(batch.size) << node_shift <= 2**32 else np.intp
        )
        self.ends = np.bincount(batch.node, minlength=len(batch.size)).cumsum()

    def line_up(self, columns: Ints) -> Lineup:
        """One segment for each of `columns`, shaped (slot, node), or (slot, 1) if nodes agree."""
        data, batch = self.data, self.batch
        if columns.shape[1] == 1:
            places = columns * len(data.y) + batch.row
        else:
            places = (columns * len(data.y)).take(batch.node, axis=1)
            places += batch.row
        keys = data.ranks.take(places).astype(self.packed.dtype, copy=False)
        keys <<= self.low_bits
        keys |= self.packed
        keys.sort(axis=1)
        keys = keys.ravel()

        rank = keys >> self.low_bits
        label = (keys >> self.weight_bits) & (2**self.class_bits - 1)
        weight = keys & (2**self.weight_bits - 1) if self.weight_bits else None
        if self.fractional and weight is not None:
            weight = batch.weight.take(weight)
        if data.has_gaps:
            missing = 2**data.rank_bits - 1
            known = (rank & missing) != missing
            weight = known if weight is None else weight * known
        bounds = np.zeros(len(columns) * len(self.ends) + 1, np.intp)
        bounds[1:] = (self.ends + len(batch.row) * np.arange(len(columns))[:, None]).ravel()
        whole = not (self.fractional or data.has_gaps)
        return Lineup(bounds, rank, label, weight, data.classes, whole)
