"""Find every column's best split of every node in a batch.

A cell is one column in one node. `columns` is shaped (column, node), or (column, 1) if all nodes
look at the same ones, and the cells are numbered along (column, node).
"""

from collections.abc import Iterator

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..impurity import TIE, information_gain, split_information, total
from ..segments import runs_up_to, spans
from ..settings import TreeSettings
from .batch import Batch
from .categories import MOST_FOR_EVERY_SUBSET, best_subsets, branch_each, most_gained
from .histograms import Histograms, count_values
from .many_classes import nearly_best
from .questions import NO_CATEGORIES, Questions
from .ranks import MISSING
from .sorting import FEW_CLASSES, SortedRows
from .thresholds import allowed_range, best_cuts, class_boundaries

BLOCK = 2**17  # entries sorted at once: enough to pay for the calls, but little memory
MOST_COUNTED = 32  # values in a column
FEW_ENTRIES = 2**14  # counting fewer than this saves less than its calls cost
FEW_CELLS = 100  # so few are searched for subsets as quickly as they are ruled out
MANY_CLASSES = 12  # with more, a shortlist of the cuts saves more than it costs


class Scores:
    """Each column's best split of each node. The arrays are shaped (column, node).

    With `only_best`, a column that cannot be its node's best may be given less than its gain.
    """

    def __init__(
        self, batch: Batch, columns: Ints, settings: TreeSettings, only_best: bool = False
    ) -> None:
        self.columns, self.settings, self.size = columns, settings, batch.size
        self.table, shape = batch.table, (len(columns), len(self.size))
        self.gain = np.full(shape, -np.inf)  # −inf where the column cannot split the node
        self.split_information = np.zeros(shape)  # only for the gain ratio
        self.cuts = np.zeros(shape, np.intp)  # only for C4.5: how many thresholds were allowed
        self._around = np.zeros((2, self.gain.size), np.intp)
        self._categories: list[Ints] = []
        self._check_sizes = not batch.is_whole or settings.least_branch > 1
        self._only_best, cells = only_best, np.arange(self.gain.size).reshape(shape)
        counted, width = cells[:0], 0
        if len(batch.row) * len(columns) > FEW_ENTRIES:
            is_counted = _suits_counting(batch, columns, settings)
            width = self.table.value_counts.take(columns[is_counted]).max(initial=0) + 1
            cells, counted = cells[~is_counted], cells[is_counted]
        for part, some in _blocks(batch, cells, None):  # first, to set the gain to be beaten
            self._split(some, self._sorted(part, some))
        for part, some in _blocks(batch, counted, width):
            self._split(some, count_values(part, self._columns_of(some)))

    def _columns_of(self, cells: Ints) -> Ints:
        is_shared = self.columns.shape[1] == 1
        return self.columns.take(cells[:, :1] // len(self.size) if is_shared else cells)

    def _is_category(self, cells: Ints) -> Bools:
        place = cells if self.columns.shape[1] > 1 else cells // len(self.size)
        return self.table.is_category.take(self.columns.take(place.ravel()))

    def _sorted(self, batch: Batch, cells: Ints) -> Histograms:
        """Sort the rows, and start a bin wherever a cut might be the best."""
        settings, classes = self.settings, self.table.classes
        rows = SortedRows(batch, self._columns_of(cells))
        tried = class_boundaries(rows)
        if self._check_sizes:
            first, last = allowed_range(rows, settings, classes)
            tried[first] = tried[last] = True  # the limits on size end a run of one class too
            if settings.algorithm == "c45":
                values = rows.is_new_value.cumsum()
                cuts = np.maximum(values.take(last) - values.take(first - 1), 0)
                self.cuts.put(cells, cuts * ~self._is_category(cells))
        if rows.classes > MANY_CLASSES:
            tried[:-1] &= nearly_best(rows, settings, classes)
            tried[rows.bounds] = True
        if self.table.most_categories:
            tried[:-1] |= self._is_category(cells).repeat(rows.lengths)
        place = (tried & rows.is_new_value).nonzero()[0]
        bounds = place.searchsorted(rows.bounds)
        return Histograms(bounds, rows.counts_before(place), rows.rank, place)

    def _split(self, cells: Ints, histograms: Histograms) -> None:
        """Cut every cell like a number, then search the categories. For CART, two need no more."""
        bounds, before, rank, place = histograms
        cells, settings, classes = cells.ravel(), self.settings, self.table.classes
        best, sides = best_cuts(before, bounds, settings, classes, self._check_sizes)
        cut, is_cart, multiway = place.take(best), settings.algorithm == "cart", []
        self._around[0][cells], self._around[1][cells] = rank.take(cut - 1), rank.take(cut)
        if self.table.most_categories and (is_category := self._is_category(cells)).any():
            start = bounds[:-1] + (rank.take(place.take(bounds[:-1])) == MISSING)
            lengths = bounds[1:] - start
            left = (is_category & (lengths > (2 if is_cart else 1))).nonzero()[0]
            own, start, lengths = cells.take(left), start.take(left), lengths.take(left)
            if is_cart and self._only_best and len(left) > FEW_CELLS:
                self._score(cells, sides)  # this is final for the cells that cannot win
                kept = self._might_win(own, histograms.counts(spans(start, lengths)), lengths)
                own, start, lengths = own[kept], start[kept], lengths[kept]
                cells, sides, left = own, sides[:, :, left[kept]], np.arange(len(own))
            if len(left):
                counts = histograms.counts(bins := spans(start, lengths))
                if is_cart:
                    sides[:, :, left], branch = best_subsets(counts, lengths, settings, classes)
                else:
                    branch = spans(0 * lengths, lengths)
                    multiway = [
                        (own[i], each) for i, each in branch_each(counts, lengths, settings)
                    ]
                self._categories.append(np.array([own.repeat(lengths), rank[place[bins]], branch]))
        for some, branches in [(cells, sides), *multiway]:
            self._score(some, branches)

    def _might_win(self, cells: Ints, counts: Floats, lengths: Ints) -> Bools:
        """Whether two subsets of a cell's categories could match its node's best gain so far."""
        # Where not every subset is tried, the search may end below the cut in order of code.
        self.gain.put(cells[lengths > MOST_FOR_EVERY_SUBSET], -np.inf)
        reached = (self.gain.max(axis=0) - 1000 * TIE) * self.size  # well clear of rounding
        most = most_gained(counts, lengths, self.settings.impurity)
        return most >= reached.take(cells % len(self.size))

    def _score(self, cells: Ints, branches: Floats) -> None:
        """`branches` is shaped (class, branch, cell). With no split, the first is empty."""
        rows = self.size.take(cells % len(self.size))
        gain = information_gain(branches, rows, self.settings.impurity)
        gain[total(branches[:, 0]) == 0] = -np.inf
        self.gain.put(cells, gain)
        if self.settings.uses_ratio:
            self.split_information.put(cells, split_information(branches, rows))

    def questions(self, winner: Ints) -> Questions:
        """Each node's question about `columns[winner]`. A winner of −1 makes it a leaf."""
        is_split, cell = winner >= 0, winner * len(winner) + np.arange(len(winner))
        feature = self.columns.take(cell if self.columns.shape[1] > 1 else winner)
        around, categories = self._around.take(cell, axis=1) * is_split, NO_CATEGORIES
        if self._categories:
            is_chosen = np.zeros(self.gain.size, bool)
            is_chosen[cell] = is_split
            parts = [each.compress(is_chosen.take(each[0]), axis=1) for each in self._categories]
            categories = np.concatenate(parts, axis=1)
            categories[0] %= len(winner)
            around[:, categories[0]] = 0
        return Questions(np.where(is_split, feature, -1), around, categories)


def _suits_counting(batch: Batch, columns: Ints, settings: TreeSettings) -> Bools:
    """The columns of few values, if they have enough entries to pay for a pass of their own."""
    table, entries = batch.table, len(batch.row)
    few = table.value_counts <= min(max(entries // len(batch.lengths), 10), MOST_COUNTED)
    if settings.algorithm == "c45":  # its thresholds are counted along the sorted rows
        few &= table.is_category
    suits = np.logical_and.reduce(few.take(columns), axis=1)
    return suits & (entries * np.count_nonzero(suits) > FEW_ENTRIES)


def _blocks(batch: Batch, cells: Ints, width: int | None) -> Iterator[tuple[Batch, Ints]]:
    """Some nodes at a time, with some of their cells, to count in `width` bins or else to sort."""
    groups = [(batch, cells)] if len(cells) else []
    if groups and len(batch.counts) > FEW_CLASSES:
        # Most nodes hold few of the classes, so those with similar numbers of them go together.
        group = np.searchsorted([FEW_CLASSES, MANY_CLASSES, 40], (batch.counts > 0).sum(axis=0))
        alike = [np.flatnonzero(group == each) for each in set(group.tolist())]
        groups = [(batch.take(nodes).without_absent_classes(), cells[:, nodes]) for nodes in alike]
    # Fractional weights take twice the memory. The allocator keeps only a few times the largest
    # array so far, so beside a small batch every full block would pay for fresh pages.
    most = BLOCK // 2 if batch.weight.dtype.kind == "f" and len(batch.row) < BLOCK // 4 else BLOCK
    for batch, cells in groups:
        classes, cuts = len(batch.counts), batch.lengths
        if not width and len(batch.row) * len(cells) * classes <= 2 * most:
            yield batch, cells
            continue
        if classes > MANY_CLASSES:
            cuts = np.minimum(cuts, 2 + batch.table.most_categories)
        load = np.maximum(batch.lengths, cuts * classes // 2)
        if width:
            load = batch.lengths // 16 + width * classes // 2 + 1
        for nodes in runs_up_to(load, max(1, most // len(cells))):
            part, pieces = batch.take(nodes), round(load[nodes].sum() * len(cells) / most)
            step = -(-len(cells) // max(pieces, 1))
            yield from ((part, cells[at : at + step, nodes]) for at in range(0, len(cells), step))
