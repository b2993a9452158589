"""Find every column's best split of every node in a batch.

A cell is one column in one node. `columns` is shaped (column, node), or (column, 1) if all nodes
look at the same ones, and the cells are numbered along (column, node).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Ints
from ..segments import runs_up_to
from ..settings import TreeSettings
from .batch import Batch
from .categories import split_categories
from .histograms import count_values
from .questions import Candidates
from .sorting import SortedRows
from .thresholds import split_numbers

BLOCK = 2**18  # counts handled at once: enough to pay for the calls, but little memory
FEW_VALUES, MOST_VALUES = 12, 256  # between these, a column is counted if its nodes have more rows
FEW_ENTRIES = 2**15  # counting fewer numbers than this saves less than its calls cost

SORTED_NUMBERS, SORTED_CATEGORIES, COUNTED = range(3)


class Cells(NamedTuple):
    batch: Batch
    columns: Ints
    number: Ints  # (column, node): each cell's number in the whole search

    def only(self, wanted: Bools) -> "Cells":
        if np.count_nonzero(wanted) == wanted.size:
            return self
        if self.columns.shape[1] == 1:
            return Cells(self.batch, self.columns[wanted[:, 0]], self.number[wanted[:, 0]])
        # The nodes want different columns, so each cell becomes a node with one column.
        cell = wanted.ravel().nonzero()[0][None]
        batch = self.batch.take(cell[0] % wanted.shape[1])
        return Cells(batch, self.columns.take(cell), self.number.take(cell))

    def blocks(self, load: Ints) -> Iterator["Cells"]:
        """Parts that need about BLOCK counts each, if a cell of node i needs `load[i]`."""
        batch, columns, number = self
        if load.sum() * len(columns) <= BLOCK:
            yield self
            return
        for nodes in runs_up_to(load, max(1, BLOCK // len(columns))):
            part = batch.between(nodes)
            own = columns if columns.shape[1] == 1 else columns[:, nodes]
            pieces = max(1, round(load[nodes].sum() * len(columns) / BLOCK))
            step = -(-len(columns) // pieces)
            for start in range(0, len(columns), step):
                yield Cells(part, own[start : start + step], number[start : start + step, nodes])


def best_of_each_column(
    batch: Batch, columns: Ints, settings: TreeSettings
) -> Iterator[Candidates]:
    """The best split of each cell that has one, a block of cells at a time."""
    table, nodes = batch.table, len(batch.size)
    every = Cells(batch, columns, np.arange(len(columns) * nodes).reshape(-1, nodes))
    methods = _methods(batch, len(columns)).take(columns)
    for method in np.bincount(methods.ravel()).nonzero()[0].tolist():
        cells = every.only(methods == method)
        load = cells.batch.lengths * table.classes
        if method == COUNTED:
            bins = table.value_counts.take(cells.columns).max(axis=0)
            load = cells.batch.lengths + bins * table.classes
        for block in cells.blocks(load):
            for found in _search(block, method, settings):
                if found.categories.size:
                    found.categories[0] = block.number.take(found.categories[0])
                yield Candidates(block.number.take(found.cell), *found[1:])


def _methods(batch: Batch, drawn: int) -> Ints:
    """The quickest way to each column's histograms, if every node looks at `drawn` columns."""
    table, entries = batch.table, len(batch.row)
    counted = table.value_counts <= min(max(entries // len(batch.size), FEW_VALUES), MOST_VALUES)
    numbers = np.count_nonzero(counted & ~table.is_category)
    if entries * drawn * numbers / len(counted) < FEW_ENTRIES:
        counted &= table.is_category
    return np.where(counted, COUNTED, table.is_category * SORTED_CATEGORIES)


def _search(cells: Cells, method: int, settings: TreeSettings) -> Iterator[Candidates]:
    batch, columns, number = cells
    if method == SORTED_NUMBERS:
        yield split_numbers(SortedRows(batch, columns), None, settings)
        return
    histograms = (
        count_values(batch, columns) if method == COUNTED else SortedRows(batch, columns).merged()
    )
    varies = histograms.lengths > 1
    is_category = batch.table.is_category.take(columns).repeat(number.size // columns.size)
    if np.count_nonzero(numbers := varies & ~is_category):
        yield split_numbers(histograms, numbers, settings)
    if np.count_nonzero(categories := varies & is_category):
        yield from split_categories(histograms, categories, settings)
