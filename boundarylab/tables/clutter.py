"""Rows that are written among the data but are not data. A row that could be data is kept."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .grid import Grid, Mask, Positions, Row, mask, matches
from .numbers import parse_numbers
from .shape import COMMENT, Shape, filled, is_word
from .table import Notation

ROWS_EXAMINED = 30
TOTAL = "(?:grand |sub-?)?totals?|totale|totaal|sum|summe|gesamt|合计|总计|合計|итого"
SUMMARY = f"(?i)^(?:{TOTAL}|average|mean)(?: general| général| [(].*[)])? ?:?$"
FOOTNOTE = re.compile(r"(?i)(sources?|notes?|quelle|fuente)\s*:|[*†©]|```|\(?\d+ (rows|records)")
RULE = re.compile("[-=_:+–— ]+")
PROSE_WORDS = 4


@dataclass
class Clutter:
    """Each method gives the positions of one kind of row, among those still kept."""

    grid: Grid
    shape: Shape
    keep: Mask
    filled: Positions

    def repeated_headers(self, header: list[Row]) -> Positions:
        found: list[Positions] = []
        for row in (row for row in header if any(map(is_word, row))):
            same = np.flatnonzero(self.keep)
            for column, name in zip(self.grid.columns, row, strict=True):
                cells = pc.utf8_ltrim(column.take(same), "\ufeff")  # from files joined end to end
                same = same[mask(pc.equal(pc.utf8_lower(cells), name.lower()))]
            # A second header row may equal a row of ticks, so it counts only under the first.
            found.append(np.intersect1d(same, found[-1] + 1) if found else same)
        return np.concatenate([np.zeros(0, np.intp), *found])

    def comments(self) -> Positions:
        first, widths = self.grid.columns[0], self.grid.widths
        marked = self.keep & matches(first, "^(?:[#%]|//)") & ~matches(first, "^#[A-Z/0]+[!?A]$")
        odd = (widths != np.bincount(widths).argmax()) | (self.filled == 1)
        rows = np.flatnonzero(marked & (odd | matches(first, COMMENT.pattern)))
        if self.shape.typed[0] or self.shape.usual == 1:
            return rows if self.shape.typed[0] else rows[:0]
        judged = any(self.shape.typed) or any(self.shape.categories)
        return rows[~self._resemble_data(rows) & (odd[rows] | judged)]

    def rules(self) -> Positions:
        """Lines of dashes just inside the table's top and foot."""
        rows = np.flatnonzero(self.keep)
        ends = np.union1d(rows[:1], rows[-3:])
        lines = ["".join(row) for row in self.grid.rows(ends)]
        ruled = [
            RULE.fullmatch(text) and (any(self.shape.typed) or "---" in text) for text in lines
        ]
        return ends[np.array(ruled, bool)]

    def totals(self) -> Positions:
        """Rows labelled as totals or means, where the rest of the row bears that out."""
        first, typed = self.shape.used[0], self.shape.typed
        labels = self.grid.columns[first]
        rows = np.flatnonzero(self.keep & matches(labels, SUMMARY))
        if typed[first] or not len(rows) or not any(typed):
            return rows if typed[first] else rows[:0]
        sample = self.grid.rows(rows[:ROWS_EXAMINED])
        only_figures = all(sum(map(is_word, row)) == 1 for row in sample)
        lacks_words = only_figures and sum(not typed[j] for j in self.shape.used) > 1
        if lacks_words and matches(labels.take(rows), f"(?i)^(?:{TOTAL})").all():
            return rows
        data = np.setdiff1d(np.flatnonzero(self.keep), rows)
        at_foot = len(data) > 1 and data[-1] < rows[0] and len(rows) <= ROWS_EXAMINED
        return rows[[self._sums_up(row, data) for row in sample]] if at_foot else rows[:0]

    def footers(self) -> Positions:
        """The rows at the foot, from the first that is plainly not data."""
        foot = np.flatnonzero(self.keep)[1:][-ROWS_EXAMINED:]
        start = len(self.keep)
        for position, row in zip(foot[::-1], self.grid.rows(foot)[::-1], strict=True):
            words, values = self.shape.count_typed(row)
            incomplete, after_gap = filled(row) < self.shape.usual, not self.keep[position - 1]
            if self.shape.has_category(row) or values > 1:
                break
            odd = words and (incomplete or after_gap) and (not values or incomplete == after_gap)
            if odd or (self._is_remark(position, row) and (incomplete or words or after_gap)):
                start = position
            elif not incomplete and not words:
                break
        return foot[foot >= start]

    def section_titles(self) -> Positions:
        """Text alone in its row. A name with nothing beside it is data, unless it is set apart."""
        first = self.shape.used[0]
        rows = np.flatnonzero(self.keep & (self.filled == 1) & (self.shape.usual > 1))
        if not self.shape.typed[first]:
            around = np.pad(self.filled > 0, 1, constant_values=True)
            apart = ~around[rows] | ~around[rows + 2] | (self.grid.widths[rows] == 1)
            rows = rows[apart & (self.shape.usual > 2)]
        cells = self.grid.columns[first].take(rows).to_pylist()
        known = self.shape.categories[first]
        return rows[np.array([is_word(cell) and cell not in known for cell in cells], bool)]

    def second_table(self) -> Positions:
        """Everything from another header that stands below a gap."""
        rows = np.flatnonzero(self.keep)
        after_gaps = rows[1:][np.diff(rows) > 1][:ROWS_EXAMINED]
        for position, row in zip(after_gaps, self.grid.rows(after_gaps), strict=True):
            named = 0 < self.shape.count_typed(row)[0] == sum(self.shape.typed)
            if named and filled(row) >= self.shape.usual and not self.shape.has_category(row):
                return rows[rows >= position]
        return rows[:0]

    def _resemble_data(self, positions: Positions) -> Mask:
        shape, rows = self.shape, self.grid.rows(positions)
        return np.array([shape.has_category(r) or shape.count_typed(r)[1] for r in rows], bool)

    def _is_remark(self, position: int, row: Row) -> bool:
        """Whether a row opens like a footnote, or with text unlike any above it in its column."""
        j, text = next((j, cell) for j, cell in enumerate(row) if cell)
        above = np.flatnonzero(self.keep[:position] & (self.filled[:position] >= self.shape.usual))
        longest = pc.max(pc.utf8_length(self.grid.columns[j].take(above))).as_py() or 0
        prose = len(text.split()) >= PROSE_WORDS and len(text) > 1.5 * longest
        apart = not self.keep[position - 1] or self.grid.widths[position] == 1
        alone = filled(row) == 1 < self.shape.usual and apart and is_word(text)
        return bool(FOOTNOTE.match(text) or prose or alone)

    def _sums_up(self, row: Row, data: Positions) -> bool:
        """Whether most of a row's figures are the sums, or the means, of the data above."""
        agree = []
        for column, cell, typed in zip(self.grid.columns, row, self.shape.typed, strict=True):
            if typed and cell:
                cells = pa.concat_arrays([column.take(data), pa.array([cell])])
                *values, figure = parse_numbers(cells, Notation("number"))
                total, count = np.nansum(values), max(np.isfinite(values).sum(), 1)
                agree.append(np.isclose([total, total / count], figure, rtol=0.005).any())
        return bool(2 * sum(agree) > len(agree)) and not self.shape.has_category(row)
