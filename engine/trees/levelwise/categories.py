"""Split on categories: a branch each for ID3 and C4.5, the best two subsets for CART.

`counts` is shaped (class, bin), with a bin for every category present in a cell, and `lengths` has
each cell's number of bins. A split is given by each cell's counts, shaped (class, branch, cell) and
with an empty first branch if it cannot be split, and by each bin's branch.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..impurity import TIE, Impurity, impurity_after, total
from ..segments import bounds_of, spans
from ..settings import TreeSettings
from .ranks import BLOCK
from .thresholds import best_cuts

MOST_FOR_EVERY_SUBSET = 10  # categories
LENGTHS = np.array([5, 8, MOST_FOR_EVERY_SUBSET, *4 ** np.arange(3, 17)])
LEADING_CLASSES = 3  # with more categories, they are ordered by the share of each of these


def most_gained(counts: Floats, lengths: Ints, impurity: Impurity) -> Floats:
    """Each cell's rows × gain with a branch for every category. No two subsets gain more."""
    first = bounds_of(lengths)[:-1]
    known = np.add.reduceat(counts, first, axis=1)
    after = np.add.reduceat(total(counts) * impurity(counts), first)
    return total(known) * impurity(known) - after


def best_subsets(
    counts: Floats, lengths: Ints, settings: TreeSettings, classes: int
) -> tuple[Floats, Ints]:
    sides, branch = np.zeros((len(counts), 2, len(lengths))), np.zeros(counts.shape[1], np.intp)
    unsolved = np.ones(len(lengths), bool)
    if classes <= 2:
        # Ordering finds the best subset, unless that leaves too few rows on one side.
        sides, branch = _cut_in_order(counts, lengths, settings, classes, check_sizes=False)
        unsolved = ~settings.allows_cut(total(sides), classes)
    for cells, bins in _similar_lengths(lengths, unsolved, len(counts)):
        own = lengths.take(cells)
        way = _try_every_subset if own[0] <= MOST_FOR_EVERY_SUBSET else _cut_in_order
        sides[:, :, cells], branch[bins] = way(counts.take(bins, axis=1), own, settings, classes)
    return sides, branch


def _similar_lengths(lengths: Ints, wanted: Bools, classes: int) -> Iterator[tuple[Ints, Ints]]:
    """The wanted cells and their bins, in groups that cost little to pad to one length."""
    if not wanted.any():
        return
    group, first = LENGTHS.searchsorted(lengths), bounds_of(lengths)
    for each in set(group[wanted].tolist()):
        cells = np.flatnonzero(wanted & (group == each))
        step = max(1, BLOCK // (classes << min(LENGTHS[each], MOST_FOR_EVERY_SUBSET)))
        for some in (cells[at : at + step] for at in range(0, len(cells), step)):
            yield some, spans(first.take(some), lengths.take(some))


def _contingency_tables(counts: Floats, lengths: Ints) -> tuple[Floats, Bools]:
    """Shaped (class, category, cell) and padded with zeros, and where they are not padding."""
    category = np.arange(lengths.max())[:, None]
    is_present = category < lengths
    return counts.take(bounds_of(lengths)[:-1] + category, 1, mode="clip") * is_present, is_present


def branch_each(
    counts: Floats, lengths: Ints, settings: TreeSettings
) -> Iterator[tuple[Ints, Floats]]:
    """Some cells at a time, and their counts."""
    for cells, bins in _similar_lengths(lengths, lengths > 1, 1):
        tables, _ = _contingency_tables(counts.take(bins, axis=1), lengths.take(cells))
        yield cells, tables * settings.allows_branches(total(tables))


@cache
def _subsets(categories: int) -> Floats:
    """(side, subset, category): 1 where it is on that side. The first is always on the left."""
    right = (np.arange(2, 2**categories, 2)[:, None] >> np.arange(categories)) & 1
    return np.array([1 - right, right], float)


def _try_every_subset(
    counts: Floats, lengths: Ints, settings: TreeSettings, classes: int
) -> tuple[Floats, Ints]:
    tables, is_present = _contingency_tables(counts, lengths)
    subsets, cell = _subsets(len(is_present)), np.arange(len(lengths))
    sides = subsets @ tables[:, None]  # (class, side, subset, cell)
    allowed = settings.allows_cut(total(sides), classes)
    best = _first_best(sides, allowed, settings)
    branch = subsets[1, best][is_present.T].astype(np.intp)
    return sides[:, :, best, cell] * allowed[best, cell], branch


def _cut_in_order(
    counts: Floats, lengths: Ints, settings: TreeSettings, classes: int, check_sizes: bool = True
) -> tuple[Floats, Ints]:
    """Order the categories by their share of one class, and cut that order like a number.

    With two classes the best subset is among these cuts (Breiman). With more, each of the largest
    classes is tried.
    """
    bounds, cell, bins = bounds_of(lengths), np.arange(len(lengths)), np.arange(counts.shape[1])
    owner, of_class, tried = cell.repeat(lengths), counts[:1], []
    if classes > 2:
        largest = (-np.add.reduceat(counts, bounds[:-1], axis=1)).argsort(axis=0, kind="stable")
        of_class = counts[largest[:LEADING_CLASSES, owner], bins]
    for share in of_class / total(counts):
        # One sort of integers orders every cell: by its number, then by the share.
        order = ((owner << 41) + (share * 2**40).astype(np.intp)).argsort(kind="stable")
        before = np.zeros((len(counts), len(bins) + 1))
        counts.take(order, axis=1).cumsum(axis=1, out=before[:, 1:])
        cut, sides = best_cuts(before, bounds, settings, classes, check_sizes)
        is_right = np.empty(len(bins), bool)
        is_right[order] = bins >= cut.take(owner)
        branch = is_right ^ is_right.take(bounds.take(owner))  # the lowest code goes left
        tried.append((sides, branch.astype(np.intp)))
    if len(tried) == 1:
        return tried[0]
    all_sides, branches = zip(*tried, strict=True)
    sides = np.stack(all_sides, axis=2)  # (class, side, order, cell)
    best = _first_best(sides, total(sides[:, 0]) > 0, settings)
    return sides[:, :, best, cell], np.choose(best.take(owner), branches)


def _first_best(sides: Floats, allowed: Bools, settings: TreeSettings) -> Ints:
    after = np.where(allowed, impurity_after(sides, settings.impurity), np.inf)
    return (after <= after.min(axis=0) + TIE).argmax(axis=0)
