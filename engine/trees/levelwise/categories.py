"""Split on categories: a branch each for ID3 and C4.5, the best two subsets for CART."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..impurity import SLACK, TIE, impurity_after
from ..segments import spans
from ..settings import TreeSettings
from .candidates import Candidates, Found
from .histograms import Histograms
from .ranks import BLOCK
from .thresholds import allowed_cuts, best_cuts

MOST_FOR_EVERY_SUBSET = 10  # categories
LEADING_CLASSES = 3  # with more categories, they are ordered by the share of each of these


def split_categories(
    histograms: Histograms, wanted: Bools, settings: TreeSettings
) -> Iterator[Found]:
    """The best split of each `wanted` histogram. Every category present has one bin."""
    lengths, classes = histograms.lengths, histograms.classes
    if settings.algorithm != "cart":
        for cell in _similar_lengths(lengths, wanted, 4 ** np.arange(1, 16)):
            yield _branch_each(histograms, cell, settings)
        return
    few = wanted & (lengths > 2) & (lengths <= MOST_FOR_EVERY_SUBSET)
    if classes <= 2 and settings.min_leaf == 1:
        # Ordering finds the best subset, unless a category of less than a row bars that cut.
        small = histograms.counts.sum(axis=0) < 1 - SLACK
        few &= np.diff(small.nonzero()[0].searchsorted(histograms.bounds)) > 0
    if few.any():
        for cell in _similar_lengths(lengths, few, np.array([4, 7])):
            step = max(1, 2 * BLOCK // (classes << lengths.take(cell).max()))
            for start in range(0, len(cell), step):
                yield _try_every_subset(histograms, cell[start : start + step], settings)
        wanted = wanted & ~few
    if wanted.any():
        yield _cut_in_order(histograms, wanted, settings)


def _similar_lengths(lengths: Ints, wanted: Bools, limits: Ints) -> list[Ints]:
    """The wanted histograms in groups, so that padding each to its group's longest costs little."""
    group = limits.searchsorted(lengths)
    return [np.flatnonzero(wanted & (group == each)) for each in np.unique(group[wanted])]


def _contingency_tables(histograms: Histograms, cell: Ints) -> Floats:
    """These histograms in rows, shaped (class, category, histogram) and padded with zeros."""
    lengths = histograms.lengths.take(cell)
    category = np.arange(lengths.max())[:, None]
    counts = histograms.counts.take(histograms.bounds.take(cell) + category, axis=1, mode="clip")
    return np.where(category < lengths, counts, 0.0)


def _branch_each(histograms: Histograms, cell: Ints, settings: TreeSettings) -> Found:
    branches = _contingency_tables(histograms, cell)
    allowed = settings.allows_branches(branches.sum(axis=0))
    cell = cell[allowed]
    lengths = histograms.lengths.take(cell)
    branch = spans(np.zeros_like(cell), lengths)
    return branches[:, :, allowed], _candidates(histograms, cell, branch)


@cache
def _subsets(categories: int) -> Floats:
    """(side, subset, category): 1 where it is on that side. The first is always on the left."""
    right = (np.arange(2, 2**categories, 2)[:, None] >> np.arange(categories)) & 1
    return np.array([1 - right, right], float)


def _try_every_subset(histograms: Histograms, cell: Ints, settings: TreeSettings) -> Found:
    tables = _contingency_tables(histograms, cell)
    subsets = _subsets(tables.shape[1])
    sides = subsets @ tables[:, None]  # (class, side, subset, histogram)
    allowed = sides.sum(axis=0).min(axis=0) >= settings.min_leaf - SLACK
    after = np.where(allowed, impurity_after(sides, settings.impurity), np.inf)
    cut = allowed.any(axis=0).nonzero()[0]
    best = (after <= after.min(axis=0) + TIE).argmax(axis=0).take(cut)
    cell = cell.take(cut)
    is_present = np.arange(tables.shape[1]) < histograms.lengths[cell, None]
    branch = subsets[1, best][is_present].astype(np.intp)
    return sides[:, :, best, cut], _candidates(histograms, cell, branch)


def _cut_in_order(histograms: Histograms, wanted: Bools, settings: TreeSettings) -> Found:
    """Order the categories by their share of one class, and cut that order like a number.

    With two classes the best subset is among these cuts (Breiman).
    """
    bounds, lengths, counts = histograms.bounds, histograms.lengths, histograms.counts
    owner, bins = np.arange(len(lengths)).repeat(lengths), np.arange(counts.shape[1])
    leading = counts[:1]
    if len(counts) > 2:
        totals = np.diff(histograms.counts_before(bounds))
        largest = np.argsort(-totals, axis=0, kind="stable")[:LEADING_CLASSES]
        leading = counts[largest.take(owner, axis=1), bins]

    lowest, branch = np.full(len(lengths), np.inf), np.zeros_like(bins)
    best_sides = np.empty((len(counts), 2, len(lengths)))
    for share in leading / counts.sum(axis=0):
        order = ((owner << 41) + (share * 2**40).astype(np.intp)).argsort(kind="stable")
        ordered = Histograms(bounds, bins, counts.take(order, axis=1), histograms.is_whole)
        allowed = allowed_cuts(ordered, settings)
        allowed[:-1] &= wanted.take(owner)
        cell, place, sides = best_cuts(ordered, allowed, settings.impurity)
        after = impurity_after(sides, settings.impurity)
        better = after < lowest.take(cell) - TIE
        cell, first_right = cell[better], np.zeros_like(lengths)
        lowest[cell], best_sides[:, :, cell] = after[better], sides[:, :, better]
        first_right[cell] = place[better]
        moved = first_right.take(owner).nonzero()[0]
        branch[order.take(moved)] = moved >= first_right.take(owner.take(moved))
    is_cut = lowest < np.inf
    branch ^= branch.take(bounds.take(owner))  # the lowest code goes left
    found = _candidates(histograms, is_cut.nonzero()[0], branch[is_cut.take(owner)])
    return best_sides[:, :, is_cut], found


def _candidates(histograms: Histograms, cell: Ints, branch: Ints) -> Candidates:
    """`branch` has an entry for each bin of these histograms."""
    lengths = histograms.lengths.take(cell)
    rank = histograms.rank.take(spans(histograms.bounds.take(cell), lengths))
    categories = np.array([cell.repeat(lengths), rank, branch])
    return Candidates(cell, np.zeros((2, len(cell)), np.intp), np.zeros_like(cell), categories)
