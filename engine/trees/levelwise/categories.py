"""Split on categories: a branch each for ID3 and C4.5, the best two subsets for CART."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..impurity import SLACK, TIE, impurity_after
from ..segments import spans
from ..settings import TreeSettings
from .histograms import Histograms
from .questions import Candidates
from .ranks import BLOCK
from .thresholds import allowed_cuts, best_cuts

MOST_FOR_EVERY_SUBSET = 10  # categories
LEADING_CLASSES = 3  # with more categories, they are ordered by the share of each of these


def split_categories(
    histograms: Histograms, wanted: Bools, settings: TreeSettings
) -> Iterator[Candidates]:
    """The best split of each `wanted` histogram. Every category present has one bin."""
    lengths, classes = histograms.lengths, histograms.classes
    if settings.algorithm != "cart":
        for cell in _similar_lengths(lengths, wanted, 4 ** np.arange(1, 16)):
            yield _branch_each(histograms, cell, settings)
        return
    few = wanted & (lengths <= MOST_FOR_EVERY_SUBSET)
    if classes <= 2 and settings.min_leaf == 1:
        # Ordering finds the best subset, unless a category of less than a row bars that cut.
        tiny = (histograms.counts.sum(axis=0) < 1 - SLACK).nonzero()[0]
        tiny_before = tiny.searchsorted(histograms.bounds)
        few &= (tiny_before[1:] > tiny_before[:-1]) & (lengths > 2)
    if few.any():
        for cell in _similar_lengths(lengths, few, np.array([4, 7])):
            step = max(1, 2 * BLOCK // (classes << lengths.take(cell).max()))
            for start in range(0, len(cell), step):
                yield _try_every_subset(histograms, cell[start : start + step], settings)
        wanted = wanted & ~few
    if wanted.any():
        label = _ordering_class(histograms, wanted, settings)
        yield _cut_in_order(histograms, wanted, label, settings)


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


def _branch_each(histograms: Histograms, cell: Ints, settings: TreeSettings) -> Candidates:
    branches = _contingency_tables(histograms, cell)
    allowed = settings.allows_branches(branches.sum(axis=0))
    cell = cell[allowed]
    lengths = histograms.lengths.take(cell)
    branch = spans(np.zeros_like(cell), lengths)
    return _candidates(histograms, cell, branches[:, :, allowed], branch)


@cache
def _subsets(categories: int) -> Floats:
    """(side, subset, category): 1 where it is on that side. The first is always on the left."""
    right = (np.arange(2, 2**categories, 2)[:, None] >> np.arange(categories)) & 1
    return np.array([1 - right, right], float)


def _try_every_subset(histograms: Histograms, cell: Ints, settings: TreeSettings) -> Candidates:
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
    return _candidates(histograms, cell, sides[:, :, best, cut], branch)


def _cut_in_order(
    histograms: Histograms, wanted: Bools, label: Ints | int, settings: TreeSettings
) -> Candidates:
    """Order the categories by their share of one class, and cut that order like a number.

    With two classes the best subset is among these cuts (Breiman).
    """
    bounds, lengths, counts = histograms.bounds, histograms.lengths, histograms.counts
    owner, bins = np.arange(len(lengths)).repeat(lengths), np.arange(counts.shape[1])
    of_class = counts[label] if isinstance(label, int) else counts[label.take(owner), bins]
    share = (of_class / counts.sum(axis=0) * 2**40).astype(np.intp)
    # One sort of integers orders every histogram: by its number, then by the share.
    order = ((owner << 41) + share).argsort(kind="stable")
    ordered = Histograms(bounds, bins, counts.take(order, axis=1), histograms.is_whole)
    allowed = allowed_cuts(ordered, settings)
    allowed[:-1] &= wanted.take(owner)
    cell, place, sides = best_cuts(ordered, allowed, settings.impurity)

    first_right = np.zeros(len(lengths), np.intp)
    first_right[cell] = place
    first_right = first_right.take(owner)
    is_right = np.empty(len(bins), bool)
    is_right[order] = bins >= first_right
    branch = is_right ^ is_right.take(bounds.take(owner))  # the lowest code goes left
    categories = np.array([owner, histograms.rank, branch]).compress(first_right, axis=1)
    return Candidates(cell, sides, categories=categories)


def _ordering_class(histograms: Histograms, wanted: Bools, settings: TreeSettings) -> Ints | int:
    """Of each histogram's largest classes, the one whose order has the best cut."""
    if histograms.classes <= 2:
        return 0
    totals = np.diff(histograms.counts_before(histograms.bounds))
    leading = np.argsort(-totals, axis=0, kind="stable")[:LEADING_CLASSES]
    after = np.full(leading.shape, np.inf)
    for label, row in zip(leading, after, strict=True):
        found = _cut_in_order(histograms, wanted, label, settings)
        row[found.cell] = impurity_after(found.branches, settings.impurity)
    return leading[(after <= after.min(axis=0) + TIE).argmax(axis=0), np.arange(len(wanted))]


def _candidates(histograms: Histograms, cell: Ints, branches: Floats, branch: Ints) -> Candidates:
    """`branch` has an entry for each bin of these histograms."""
    lengths = histograms.lengths.take(cell)
    rank = histograms.rank.take(spans(histograms.bounds.take(cell), lengths))
    return Candidates(cell, branches, categories=np.array([cell.repeat(lengths), rank, branch]))
