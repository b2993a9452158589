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
        order = block.argsort(axis=1) + np.arange(0, block.size, rows)[:, None]
        ordered = block.take(order)
        is_new = ordered > -np.inf
        is_new[:, 1:] &= ordered[:, 1:] != ordered[:, :-1]
        ranks[some].ravel()[order] = is_new.cumsum(axis=1, dtype=ranks.dtype)
        distinct.append(ordered.compress(is_new.ravel()))
    return RankedTable(
        y.astype(np.min_scalar_type(classes)),
        is_category,
        classes,
        ranks,
        np.concatenate(distinct),
        ranks[:-1].max(axis=1).astype(np.intp),
        not ranks[:-1].all(),
    )
