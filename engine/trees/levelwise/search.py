"""Find every column's best split of every node in a batch.

A cell is one column in one node. Cells are numbered along `columns`, shaped (column, node).
"""

from collections.abc import Iterator

import numpy as np

from ...arrays import Bools, Ints
from ..segments import runs_up_to
from ..settings import TreeSettings
from .batch import Batch
from .candidates import Candidates, Found
from .categories import split_categories
from .histograms import count_values
from .sorting import SortedRows
from .thresholds import split_numbers

# Counting beats sorting for a column with very few values, or with few beside a node's rows.
FEW_VALUES, MOST_VALUES = 12, 256
COUNT_BLOCK, SORT_BLOCK, SMALL = 2**17, 2**16, 2**13

Block = tuple[Batch, Ints, Ints]  # nodes, the columns to search in each, and their cells


def best_of_each_column(batch: Batch, columns: Ints, settings: TreeSettings) -> Iterator[Found]:
    """The best split of each cell that has one, some cells at a time."""
    table, nodes = batch.table, len(batch.size)
    cells = np.arange(len(columns) * nodes).reshape(-1, nodes)
    is_category = table.is_category.take(columns)
    few = min(max(len(batch.row) // nodes, FEW_VALUES), MOST_VALUES)
    counted = (table.value_counts <= few).take(columns)
    if np.count_nonzero(counted & ~is_category) * len(batch.row) < SMALL * columns.shape[1]:
        counted &= is_category  # too few numbers to be worth a search of their own

    for part, some, own in _blocks((batch, columns, cells), ~counted & ~is_category, SORT_BLOCK):
        yield _numbered(split_numbers(SortedRows(part, some), None, settings), own)
    for part, some, own in _blocks((batch, columns, cells), ~counted & is_category, SORT_BLOCK):
        histograms = SortedRows(part, some).merged()
        for found in split_categories(histograms, histograms.lengths > 1, settings):
            yield _numbered(found, own)
    if columns.shape[1] > 1 and 2 * np.count_nonzero(counted) > counted.size:
        # Empty histograms for the other cells cost less than picking these out.
        columns, counted = np.where(counted, columns, -1), np.ones_like(counted)
    for part, some, own in _blocks((batch, columns, cells), counted, COUNT_BLOCK):
        histograms = count_values(part, some)
        varies = histograms.lengths > 1
        categories = table.is_category.take(some).repeat(own.size // some.size) & varies
        if (numbers := varies & ~categories).any():
            yield _numbered(split_numbers(histograms, numbers, settings), own)
        for found in split_categories(histograms, categories, settings):
            yield _numbered(found, own)


def _numbered(found: Found, cells: Ints) -> Found:
    """Turn a block's own numbers for its cells into those of the whole batch."""
    branches, (cell, ranks, cuts, categories) = found
    if categories is not None:
        categories[0] = cells.take(categories[0])
    return branches, Candidates(cells.take(cell), ranks, cuts, categories)


def _blocks(whole: Block, wanted: Bools, most: int) -> Iterator[Block]:
    """The `wanted` cells, in blocks of about `most` entries."""
    batch, columns, cells = whole
    if not (count := np.count_nonzero(wanted)):
        return
    if columns.shape[1] == 1:
        columns, cells = columns[wanted[:, 0]], cells[wanted[:, 0]]
    elif count < wanted.size:  # the nodes differ, so each cell becomes a node with one column
        batch = batch.take(wanted.nonzero()[1])
        columns, cells = columns[wanted][None], cells[wanted][None]
    if len(batch.row) * len(columns) <= most:
        yield batch, columns, cells
        return
    for nodes in runs_up_to(batch.lengths, max(1, most // len(columns))):
        part, own = batch.between(nodes), columns if columns.shape[1] == 1 else columns[:, nodes]
        pieces = max(1, round(len(part.row) * len(columns) / most))
        step = -(-len(columns) // pieces)
        for start in range(0, len(columns), step):
            yield part, own[start : start + step], cells[start : start + step, nodes]
