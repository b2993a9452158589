"""Rows that are written among the data but are not data. A row that could be data is kept."""

import re

import numpy as np
import pyarrow.compute as pc

from .grid import Grid, Mask, Positions, Row, mask, matches
from .header import COMMENT, Shape, filled, is_prose, is_word
from .numbers import parse_numbers
from .table import Notation

ROWS_EXAMINED = 30
TOTAL = "(?i)^(?:(?:grand |sub-?)?totals?|totale|totaal|sum|summe|gesamt|合计|总计|合計|итого)"
SUMMARY = f"(?:{TOTAL}|(?i)^(?:average|mean))(?: general| général| [(].*[)])? ?:?$"
FOOTNOTE = re.compile(r"(?i)(sources?|notes?|quelle|fuente)\s*:|[*†©]|\(?\d+ (rows|records)")
RULE = re.compile("[-=_:+–— ]+")


def repeated_headers(grid: Grid, keep: Mask, header: list[Row]) -> Positions:
    same = np.flatnonzero(keep) if any(map(is_word, header[0])) else np.zeros(0, np.intp)
    for column, name in zip(grid.columns, header[0], strict=True):
        cells = pc.utf8_ltrim(column.take(same), "\ufeff")  # from files joined end to end
        same = same[mask(pc.equal(pc.utf8_lower(cells), name.lower()))]
    under = (same[:, None] + np.arange(1, len(header))).ravel().clip(max=len(keep) - 1)
    return np.union1d(same, under[[row in header for row in grid.rows(under)]]).astype(np.intp)


def totals(grid: Grid, keep: Mask, shape: Shape) -> Positions:
    """Rows labelled as totals or means, where the rest of the row bears the label out."""
    first = shape.used[0]
    labels = grid.columns[first]
    rows = np.flatnonzero(keep & matches(labels, SUMMARY))
    if shape.typed[first] or not len(rows):
        return rows
    sample, data = grid.rows(rows[:ROWS_EXAMINED]), np.setdiff1d(np.flatnonzero(keep), rows)
    if not any(shape.typed) or any(sum(map(is_word, row)) > 1 for row in sample):
        return rows[:0]
    if sum(not shape.typed[j] for j in shape.used) > 1 and matches(labels.take(rows), TOTAL).all():
        return rows  # the other columns of words are left blank
    agree = []
    for j in (j for j in shape.used if shape.typed[j] and sample[0][j]):
        values = parse_numbers(grid.columns[j].take([*data, rows[0]]), Notation("number"))
        total, count = np.nansum(values[:-1]), max(np.isfinite(values[:-1]).sum(), 1)
        agree.append(np.isclose([total, total / count], values[-1], rtol=0.005).any())
    return rows if 2 * sum(agree) > len(agree) and rows[0] > data.max(initial=0) else rows[:0]


def remarks(grid: Grid, keep: Mask, shape: Shape) -> Positions:
    """Comments, lines of dashes, and titles of sections."""
    uneven, alone = grid.widths != np.bincount(grid.widths).argmax(), grid.filled == 1
    marked = matches(grid.columns[0], "^(?:[#%]|//)") & (uneven | alone)
    marked |= matches(grid.columns[0], COMMENT.pattern)
    is_empty = np.pad(grid.filled == 0, 1)
    apart = (is_empty[:-2] | is_empty[2:] | (grid.widths == 1)) & (shape.usual > 2)

    def is_remark(at: int, row: Row) -> bool:
        text, (words, values) = next(filter(None, row)), shape.count_typed(row)
        if RULE.fullmatch("".join(row)):
            return any(shape.typed) or "---" in text
        if shape.has_category(row) or values or not is_word(text):
            return False
        if marked[at]:
            return any(shape.typed) or any(shape.categories)
        return bool(alone[at] and shape.usual > 1 and (words or apart[at]))

    kept = np.flatnonzero(keep)
    titles = alone & matches(grid.columns[shape.used[0]], r"\pL") & (shape.usual > 1)
    rows = np.union1d(np.flatnonzero(keep & (marked | titles)), np.append(kept[:1], kept[-3:]))
    return rows[list(map(is_remark, rows, grid.rows(rows)))]


def footers(grid: Grid, keep: Mask, shape: Shape) -> Positions:
    """The rows at the foot, from the first that is plainly not data."""
    foot, start = np.flatnonzero(keep)[1:][-ROWS_EXAMINED:], len(keep)
    for at, row in zip(foot[::-1], grid.rows(foot)[::-1], strict=True):
        text, (words, values) = next(filter(None, row)), shape.count_typed(row)
        incomplete, after_gap = filled(row) < shape.usual, not grid.filled[at - 1]
        if shape.has_category(row) or values > 1 or not (incomplete or words or after_gap):
            break
        j = row.index(text)
        above = grid.columns[j].take(np.flatnonzero(keep[:at] & (grid.filled[:at] > 1))[-1000:])
        apart = after_gap or grid.widths[at] == 1 or (filled(row) == 1 and " " in text)
        is_new_label = incomplete and apart and (shape.categories[j] or grid.widths[at] == 1)
        is_note = FOOTNOTE.match(text) or is_prose(text, above.to_pylist())
        if (
            is_note
            or (is_new_label and is_word(text))
            or (words and incomplete + after_gap > values)
        ):
            start = at
    return foot[foot >= start]


def second_table(grid: Grid, keep: Mask, shape: Shape) -> Positions:
    """Everything from another header that stands below a gap."""
    rows = np.flatnonzero(keep)
    after_gaps = rows[1:][np.diff(rows) > 1][:ROWS_EXAMINED]
    for position, row in zip(after_gaps, grid.rows(after_gaps), strict=True):
        named = 0 < shape.count_typed(row)[0] == sum(shape.typed)
        if named and filled(row) >= shape.usual and not shape.has_category(row):
            return rows[rows >= position]
    return rows[:0]
