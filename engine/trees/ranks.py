"""Replace each value by its place in its column, once, so that the grower sorts small integers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from .groups import Numbers

BLOCK = 2**16  # cells handled together: their arrays stay in the processor's cache
FEW_VALUES = 32  # a column with no more than this is worth counting apart from the others
SHORT_ROW = 2048  # bytes; numpy sorts this much in its vector registers
KEYS_A_CALL = 3000  # tiles sort about this many keys in the time that one more call takes


@dataclass(frozen=True, eq=False)
class Ranked:
    """A training set, with each value's place among its column's distinct values."""

    X: Floats
    y: Numbers
    is_category: Bools
    classes: int
    ranks: Numbers  # (column, row); every bit is set for a missing value
    distinct: Floats  # every column's sorted distinct values, end to end
    distinct_counts: Ints
    has_gaps: bool
    order: Numbers | None  # (column, place): the rows by value; kept for a lone tree

    @cached_property
    def kinds(self) -> Numbers | None:
        """Equal for columns that are searched in the same way; None if all are."""
        kinds = 2 * (self.distinct_counts <= FEW_VALUES) + self.is_category
        return None if (kinds == kinds[0]).all() else kinds.astype(np.uint8)

    def is_missing(self, ranks: Numbers) -> Bools:
        return ranks == np.iinfo(ranks.dtype).max

    def value(self, column: Ints, rank: Numbers) -> Floats:
        first = self.distinct_counts.cumsum() - self.distinct_counts
        return self.distinct.take(first.take(column) + rank.astype(np.intp))

    def midway(self, column: Ints, low_rank: Numbers, high_rank: Numbers) -> Floats:
        """A threshold with low ≤ threshold < high, even between neighbouring floats."""
        low, high = self.value(column, low_rank), self.value(column, high_rank)
        middle = low / 2 + high / 2
        return np.where((low <= middle) & (middle < high), middle, low)


def rank_columns(
    X: Floats,
    y: Ints,
    is_category: Bools,
    classes: int,
    tick: Callable[[], None] = lambda: None,
    keep_order: bool = False,
) -> Ranked:
    rows, columns = X.shape
    ranks = np.empty((columns, rows), np.uint16 if rows < 2**16 else np.uint32)
    orders = np.empty_like(ranks) if keep_order else None
    has_gaps, distinct, counts = False, [], []
    step = max(1, BLOCK // rows)
    for start in range(0, columns, step):
        values, block = X.T[start : start + step].copy(), ranks[start : start + step]
        missing = np.isnan(values)
        values[missing] = np.inf
        order = _order_of(values)
        values = values.take(order)
        new = np.ones(values.shape, bool)
        np.not_equal(values[:, 1:], values[:, :-1], out=new[:, 1:])
        place = new.cumsum(axis=1, dtype=ranks.dtype)
        block.ravel()[order] = place - 1
        block[missing] = np.iinfo(ranks.dtype).max
        if orders is not None:
            orders[start : start + step] = order - np.arange(0, order.size, rows)[:, None]
        has_gaps |= bool(missing.any())
        distinct.append(values[new])
        counts.append(place[:, -1].astype(np.intp))
        tick()
    y = y.astype(np.min_scalar_type(classes))
    return Ranked(
        X,
        y,
        is_category,
        classes,
        ranks,
        np.concatenate(distinct),
        np.concatenate(counts),
        has_gaps,
        orders,
    )


def _order_of(values: Floats) -> Ints:
    """The flat places that put each row in order."""
    if values[0].nbytes <= SHORT_ROW:
        return flat_places(values.argsort(axis=1))
    # A float's bits rise with its size. The leading 32 leave a merge sort next to nothing to do.
    bits = (values.view(np.int64) >> 32).astype(np.int32)
    bits ^= (bits >> 31) | np.int32(-(2**31))
    order = _by_digit(bits, 0, 16)
    order = order.take(_by_digit(bits.take(order), 16, 32))
    return order.take(flat_places(values.take(order).argsort(axis=1, kind="stable")))


def sort_rows(keys: Numbers, low: int, high: int) -> Numbers:
    """Sort each row by bits `low` up to `high`, above which all agree. May overwrite `keys`.

    A radix sort takes the same short time everywhere. numpy's default sort of long rows is quicker
    on some processors, but three to five times slower on others.
    """
    if keys[0].nbytes <= SHORT_ROW:
        keys.sort(axis=1)
        return keys
    for shift in range(low, high, 16):
        keys = keys.take(_by_digit(keys, shift, high))
    return keys


def sort_runs(keys: Numbers, lengths: Ints, low: int, high: int) -> Numbers:
    """Sort each row in place. Its runs, of these `lengths`, are in order by the bits above `high`.

    Short runs are sorted all at once, in tiles. A run of up to half a tile lies inside a tile
    either when they start at 0 or when they start half a tile along.
    """
    tile = SHORT_ROW // keys.itemsize
    if keys.shape[1] <= tile:
        return sort_rows(keys, low, high)
    alone = lengths > tile // 2
    if np.count_nonzero(~alone) * KEYS_A_CALL < keys.size:
        alone[:] = True
    else:
        for rest in keys, keys[:, tile // 2 :]:
            end = rest.shape[1] // tile * tile
            rest[:, :end].reshape(len(keys), -1, tile).sort()
            rest[:, end:].sort()
    ends = lengths.cumsum()[alone]
    for start, end in zip((ends - lengths[alone]).tolist(), ends.tolist(), strict=True):
        keys[:, start:end] = sort_rows(keys[:, start:end], low, high)
    return keys


def _by_digit(keys: Numbers, shift: int, high: int) -> Ints:
    digit = (keys >> shift).astype(np.uint8 if high - shift <= 8 else np.uint16)
    return flat_places(digit.argsort(axis=1, kind="stable"))


def flat_places(order: Ints) -> Ints:
    """Turn places within rows into places in the flattened array, in place."""
    if len(order) > 1:
        order[1:] += np.arange(order.shape[1], order.size, order.shape[1])[:, None]
    return order
