"""Replace each value by its rank in its column, so that the search handles small integers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..segments import Numbers

MISSING = 0  # the rank of a missing value; a column's lowest value has rank 1
BLOCK = 2**16  # cells handled together, so that their arrays stay in the processor's cache


@dataclass(frozen=True, eq=False)
class RankedTable:
    """A training set, with each value's rank among its column's distinct values."""

    y: Numbers
    is_category: Bools
    classes: int
    ranks: Numbers  # (column + 1, row); the spare column, −1, is all missing
    distinct: Floats  # every column's sorted distinct values, end to end
    value_counts: Ints  # (column,): how many of them it has
    has_gaps: bool

    @cached_property
    def most_ranks(self) -> int:
        return int(self.value_counts.max()) + 1

    @cached_property
    def most_categories(self) -> int:
        return int(self.value_counts.max(initial=0, where=self.is_category))

    @cached_property
    def ranks_by_row(self) -> Numbers:
        return self.ranks.T.copy()

    @cached_property
    def sorted_columns(self) -> tuple[Numbers, Numbers]:
        """Each column's ranks in order, and their rows. Boosting starts every round from these."""
        rows = np.empty_like(self.ranks)
        for column, ranks in enumerate(self.ranks):
            rows[column] = ranks.argsort(kind="stable")
        return np.sort(self.ranks, axis=1), rows

    def value(self, column: Ints, rank: Numbers) -> Floats:
        before = self.value_counts.cumsum() - self.value_counts - 1
        return self.distinct.take(before.take(column) + rank)

    def midway(self, column: Ints, ranks: Numbers) -> Floats:
        """A threshold with low ≤ threshold < high, even between neighbouring floats."""
        low, high = self.value(column, ranks)
        middle = low / 2 + high / 2
        return np.where((low <= middle) & (middle < high), middle, low)


def rank_columns(X: Floats, y: Ints, is_category: Bools, classes: int) -> RankedTable:
    rows, columns = X.shape
    ranks = np.zeros((columns + 1, rows), np.min_scalar_type(rows))
    distinct, step = [], max(1, BLOCK // rows)
    for start in range(0, columns, step):
        some = slice(start, min(start + step, columns))
        block = np.fmax(X.T[some], -np.inf, order="C")  # a missing value sorts first
        order, ordered = _in_order(block)
        is_new = ordered > -np.inf
        is_new[:, 1:] &= ordered[:, 1:] != ordered[:, :-1]
        ranks[some].ravel()[order] = is_new.cumsum(axis=1)
        distinct.append(ordered.compress(is_new.ravel()))
    labels, values = y.astype(np.min_scalar_type(classes)), np.concatenate(distinct)
    value_counts, has_gaps = ranks[:-1].max(axis=1).astype(np.intp), not ranks[:-1].all()
    return RankedTable(labels, is_category, classes, ranks, values, value_counts, has_gaps)


def _in_order(block: Floats) -> tuple[Ints, Floats]:
    """Each row's values in order, and their places in the flattened block.

    Sorting integers is twice as quick as `argsort`, so a value's last bits give way to its place.
    """
    bits, last_bits = block.view(np.int64), 2 ** block.size.bit_length() - 1
    rising = bits ^ ((bits >> 63) & (2**63 - 1))  # a negative number's bits would fall as it rises
    order = (rising & ~last_bits) | np.arange(block.size).reshape(block.shape)
    order.sort(axis=1)
    order &= last_bits
    ordered = block.take(order)
    if (ordered[:, 1:] < ordered[:, :-1]).any():  # some values differ only in those bits
        order = np.take_along_axis(order, ordered.argsort(axis=1, kind="stable"), axis=1)
        ordered = block.take(order)
    return order, ordered
