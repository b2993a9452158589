"""Find every column's best split of every node in a batch.

A cell is one column in one node. `columns` is shaped (column, node), or (column, 1) if all nodes
look at the same ones, and the cells are numbered along (column, node).
"""

from collections.abc import Iterator

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..impurity import information_gain, split_information
from ..segments import runs_up_to, spans
from ..settings import TreeSettings
from .batch import Batch
from .categories import best_subsets, branch_each
from .many_classes import nearly_best
from .questions import NO_CATEGORIES, Questions
from .ranks import MISSING
from .sorting import FEW_CLASSES, SortedRows
from .thresholds import allowed_range, best_cuts, class_boundaries

BLOCK = 2**17  # entries sorted at once: enough to pay for the calls, but little memory
MANY_CLASSES = 12  # with more, a shortlist of the cuts saves more than it costs


class Scores:
    """Each column's best split of each node. The arrays are shaped (column, node)."""

    def __init__(self, batch: Batch, columns: Ints, settings: TreeSettings) -> None:
        self.columns, self.settings, self.size = columns, settings, batch.size
        shape = len(columns), len(self.size)
        self.gain = np.empty(shape)  # −inf where the column cannot split the node
        self.split_information = np.zeros(shape)  # only for the gain ratio
        self.cuts = np.zeros(shape, np.intp)  # only for C4.5: how many thresholds were allowed
        self._around = np.empty((2, self.gain.size), np.intp)
        self._categories: list[Ints] = []
        for part, cells in _blocks(batch, np.arange(self.gain.size).reshape(shape)):
            own = columns.take(cells) if columns.shape[1] > 1 else columns[cells[:, 0] // shape[1]]
            self._search(part, own, cells.ravel())

    def _search(self, batch: Batch, columns: Ints, cells: Ints) -> None:
        rows, settings, classes = SortedRows(batch, columns), self.settings, batch.table.classes
        is_category = batch.table.is_category.take(columns).repeat(cells.size // columns.size)
        has_categories = is_category.any()
        check_sizes = not rows.is_whole or settings.least_branch > 1

        tried = class_boundaries(rows)
        if check_sizes:  # the limits on size end a run of one class too
            first, last = allowed_range(rows, settings, classes)
            tried[first] = tried[last] = True
            if settings.algorithm == "c45":
                values = rows.is_new_value.cumsum()
                cuts = np.maximum(values.take(last) - values.take(first - 1), 0)
                self.cuts.put(cells, cuts * ~is_category)
        if rows.classes > MANY_CLASSES:
            tried[:-1] &= nearly_best(rows, settings, classes)
        if has_categories:
            tried[:-1] |= is_category.repeat(rows.lengths)
        tried[rows.bounds] = True
        place = (tried & rows.is_new_value).nonzero()[0]
        before, bounds = rows.counts_before(place), place.searchsorted(rows.bounds)

        best, sides = best_cuts(before, bounds, settings, classes, check_sizes)
        self._score(cells, sides, best > bounds[:-1])
        cut = place.take(best)
        self._around[0].put(cells, rows.rank.take(cut - 1))
        self._around[1].put(cells, rows.rank.take(cut))
        if has_categories:
            self._split_categories(
                cells, is_category, rows.rank.take(place[:-1]), before, bounds, classes
            )

    def _split_categories(
        self,
        cells: Ints,
        is_category: Bools,
        rank: Ints,
        before: Floats,
        bounds: Ints,
        classes: int,
    ) -> None:
        """Replace the cuts of categories by real splits. For CART, a cut between two is one."""
        start = bounds[:-1] + (rank.take(bounds[:-1]) == MISSING)
        lengths = bounds[1:] - start
        wanted = (is_category & (lengths > 1 + (self.settings.algorithm == "cart"))).nonzero()[0]
        if not len(wanted):
            return
        cells, lengths = cells.take(wanted), lengths.take(wanted)
        bins = spans(start.take(wanted), lengths)
        counts, rank = before.take(bins + 1, axis=1) - before.take(bins, axis=1), rank.take(bins)
        self._around[:, cells] = 0
        if self.settings.algorithm == "cart":
            sides, branch = best_subsets(counts, lengths, self.settings, classes)
            self._score(cells, sides, sides.any(axis=(0, 1)))
        else:
            branch = spans(0 * lengths, lengths)
            for some, tables in branch_each(counts, lengths, self.settings):
                self._score(cells.take(some), tables, tables.any(axis=(0, 1)))
        self._categories.append(np.array([cells.repeat(lengths), rank, branch]))

    def _score(self, cells: Ints, branches: Floats, can_split: Bools) -> None:
        rows = self.size.take(cells % len(self.size))
        gain = information_gain(branches, rows, self.settings.impurity)
        self.gain.put(cells, np.where(can_split, gain, -np.inf))
        if self.settings.uses_ratio:
            self.split_information.put(cells, split_information(branches, rows))

    def questions(self, winner: Ints) -> Questions:
        """Each node's question about `columns[winner]`. A winner of −1 makes it a leaf."""
        is_split, cell = winner >= 0, winner * len(winner) + np.arange(len(winner))
        feature = self.columns.take(cell if self.columns.shape[1] > 1 else winner)
        categories = NO_CATEGORIES
        if self._categories:
            is_chosen = np.zeros(self.gain.size, bool)
            is_chosen[cell] = is_split
            parts = [each.compress(is_chosen.take(each[0]), axis=1) for each in self._categories]
            categories = np.concatenate(parts, axis=1)
            categories[0] %= len(winner)
        around = self._around.take(cell, axis=1) * is_split
        return Questions(np.where(is_split, feature, -1), around, categories)


def _blocks(batch: Batch, cells: Ints) -> Iterator[tuple[Batch, Ints]]:
    """Some nodes at a time, with some of their cells."""
    groups = [(batch, cells)]
    if len(batch.counts) > FEW_CLASSES:
        # Most nodes hold few of the classes, so those with similar numbers of them go together.
        group = np.frexp(np.count_nonzero(batch.counts, axis=0) - 1)[1]
        alike = [np.flatnonzero(group == each) for each in np.unique(group)]
        groups = [(batch.take(nodes).without_absent_classes(), cells[:, nodes]) for nodes in alike]
    for batch, cells in groups:
        cuts = batch.lengths
        if len(batch.counts) > MANY_CLASSES:
            cuts = np.minimum(cuts, 2 + batch.table.most_categories)
        load = np.maximum(batch.lengths, cuts * len(batch.counts) // 2)
        for nodes in runs_up_to(load, max(1, BLOCK // len(cells))):
            part, pieces = batch.take(nodes), round(load[nodes].sum() * len(cells) / BLOCK)
            step = -(-len(cells) // max(pieces, 1))
            yield from ((part, cells[at : at + step, nodes]) for at in range(0, len(cells), step))
