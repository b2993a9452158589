"""Rows that are written among the data but are not data. Each finder returns their positions."""

import re

import numpy as np
import pyarrow.compute as pc

from .grid import Grid, Mask, Positions, is_filled, mask, matches, starts_with
from .header import COMMENT, Shape, is_word

ROWS_EXAMINED = 30
TOTAL = (
    "(?i)^(?:(?:grand |sub-?)?totals?|totale|totaal|sum|summe|gesamt|average|mean"
    "|合计|总计|合計|итого)(?: general| général| [(].*[)])? ?:?$"
)
TOTAL_INITIALS = "agmstAGMST合总иИ".encode()
FOOTNOTE = re.compile(r"(?i)(sources?|notes?|quelle|fuente)\s*:|[*†©]|\(?\d+ rows")
RULE = re.compile("[-=_:+–— ]+")


def repeated_headers(grid: Grid, names: list[str], keep: Mask) -> Positions:
    last = max(position for position, name in enumerate(names) if name)
    initials = (names[last][0].lower() + names[last][0].upper()).encode()
    same = np.flatnonzero(keep & starts_with(grid.columns[last], initials))
    for column, name in zip(grid.columns, names, strict=True):
        if len(same) and name:
            cells = pc.utf8_ltrim(column.take(same), "\ufeff")  # from files joined end to end
            same = same[mask(pc.equal(pc.utf8_lower(cells), name.lower()))]
    return same if any(map(is_word, names)) else same[:0]


def rules(grid: Grid, keep: Mask, shape: Shape) -> Positions:
    """Lines of dashes just inside the table's top and foot."""
    rows = np.flatnonzero(keep)
    ends = np.union1d(rows[:1], rows[-3:])
    lines = ["".join(row) for row in grid.rows(ends)]
    ruled = [RULE.fullmatch(line) and (any(shape.typed) or "---" in line) for line in lines]
    return ends[np.array(ruled, bool)]


def comments(grid: Grid, filled: Positions, shape: Shape) -> Positions:
    marked = starts_with(grid.columns[0], b"#%/")
    marked[marked] = matches(grid.columns[0].filter(marked), "^(?:[#%]|//)")
    if not marked.any() or (2 * marked.sum() > np.count_nonzero(filled) and not shape.typed[0]):
        return np.flatnonzero(marked & (filled == 1) & (shape.usual > 1))
    uneven = grid.widths != np.bincount(grid.widths).argmax()
    return np.flatnonzero(matches(grid.columns[0], COMMENT.pattern) | (marked & uneven))


def totals(grid: Grid, keep: Mask, shape: Shape) -> Positions:
    """Rows labelled as totals, unless the label is just one of its column's categories."""
    labels = grid.columns[shape.first_column]
    labelled = np.flatnonzero(keep & starts_with(labels, TOTAL_INITIALS))
    labelled = labelled[matches(labels.take(labelled), TOTAL)]
    if not len(labelled) or not any(shape.typed) or shape.typed[shape.first_column]:
        return labelled if any(shape.typed) else labelled[:0]
    if all(sum(map(bool, row)) < shape.usual for row in grid.rows(labelled[:ROWS_EXAMINED])):
        return labelled
    others = keep & is_filled(grid.columns[shape.typed.index(True)])
    others[labelled] = False
    # "Average" may be a rating, where a column's labels repeat.
    rating = len(labels.filter(others).unique()) < others.sum()
    summed = not rating or "average" not in labels[labelled[0]].as_py().lower()
    return labelled if summed and not others[labelled[0] :].any() else labelled[:0]


def footnotes(grid: Grid, keep: Mask, filled: Positions, shape: Shape) -> Positions:
    """The incomplete rows at the foot, from the first that is plainly not data."""
    foot = np.flatnonzero(keep)[1:][-ROWS_EXAMINED:]
    start = len(keep)
    for position, row in zip(foot[::-1], grid.rows(foot)[::-1], strict=True):
        label = next(filter(None, row))
        if shape.has_known_category(row):
            break
        incomplete = filled[position] < shape.usual
        words, values = shape.count_typed(row)
        if (words and not values and (incomplete or not keep[position - 1])) or (
            (incomplete or words or len(label) > 20) and FOOTNOTE.match(label) and values < 2
        ):
            start = position
        elif not incomplete or values > 1:
            break
        elif not keep[position - 1] and is_word(label) and not values:
            start = position
    return foot[foot >= start]


def section_titles(grid: Grid, keep: Mask, filled: Positions, shape: Shape) -> Positions:
    first = shape.first_column
    alone = np.flatnonzero(keep & (filled == 1) & (shape.usual > 1))
    if not shape.typed[first]:
        # A name with nothing beside it is data, unless it is set apart from the other rows.
        around = np.pad(keep, 1, constant_values=True)
        apart = ~around[alone] | ~around[alone + 2] | (grid.widths[alone] == 1)
        alone = alone[apart & (shape.usual > 2)]
    cells = grid.columns[first].take(alone).to_pylist()
    return alone[np.array([is_word(cell) for cell in cells], bool)]


def second_table(grid: Grid, keep: Mask, shape: Shape) -> Positions:
    """Everything from another header that stands below a gap."""
    rows = np.flatnonzero(keep)
    after_gaps = rows[1:][np.diff(rows) > 1][:ROWS_EXAMINED]
    for position, row in zip(after_gaps, grid.rows(after_gaps), strict=True):
        words, _ = shape.count_typed(row)
        named = 0 < words == sum(shape.typed) and sum(map(bool, row)) >= shape.usual
        if named and not shape.has_known_category(row):
            return rows[rows >= position]
    return rows[:0]
