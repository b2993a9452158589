"""Where the table lies in a grid, apart from what is written around and among its rows.

A row that could be data is kept.
"""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import quoted, sentences
from engine.arrays import Bools, Ints

from .grid import SAMPLE_ROWS, Grid, RawTable, Row, among, matches, row_list, trimmed
from .header import Line, Shape, find_header, is_word, read_header
from .numbers import parse_numbers
from .table import NO_HEADER, ReadOptions, TableError

FEW_LABELS = ROWS_EXAMINED = 30
TOTAL = "(?i)^ *(?:(?:grand |sub-?)?totals?|totale|totaal|sum|summe|gesamt|合计|总计|合計|итого)"
SUMMARY = f"(?:{TOTAL}|(?i)^ *(?:average|mean))(?: general| général| [(].*[)])? ?:? *$"
FOOTNOTE = re.compile(r"(?i)(sources?|notes?|quelle|fuente)\s*:|[*†©]|\(?\d+ (rows|records)")


def find_table(grid: Grid, options: ReadOptions) -> RawTable:
    keep, given, notes = grid.filled > 0, options.header_row, []
    if not len(used := np.flatnonzero(keep)):
        raise TableError(_("The file holds no cells. Choose one with a table in it."))
    if given and given - 1 not in used:
        raise TableError(_("Row {row} is empty, so it cannot be the header.", row=given))

    def skip(rows: Ints) -> None:
        if len(rows):
            places = {"rows": row_list(rows + 1), "text": quoted(" ".join(grid.rows(rows[:1])[0]))}
            notes.append(_("Skipped {rows} as not data: {text}.", **places))
            keep[rows] = False

    top = used[used >= (given or 1) - 1][:SAMPLE_ROWS]
    shape = Shape(grid, sample := grid.rows(top))
    lines, names, header = shape.lines(top), [""] * len(grid.columns), top[:0]
    if (first := find_header(lines, shape) if given is None else 0 if given else None) is None:
        notes.append(_("The first row is read as data, so the columns are numbered."))
        is_title = [given is None and not line.is_wide and is_word(line.text) for line in lines]
        skip(top[: np.argmin(is_title)])
    else:
        names, count = read_header(sample[first:], shape)
        header = top[first : first + count]
        keep[header] = False
        skip(used[used < header[0]])
        skip(_repeated_headers(grid, keep, grid.rows(header)))
        if count > 1:
            notes.append(_("Read {rows} as the header.", rows=row_list(header + 1)))
        else:
            names = [cells[header[0]].as_py() for cells in grid.columns]  # just as it is written
    for find in (_totals, _footers, _remarks, _second_table):
        skip(find(grid, np.flatnonzero(keep), shape))
    if keep.any():
        if n := int((grid.filled[np.argmax(keep) : used[-1]] == 0).sum()):
            notes.append(ngettext("Skipped {count} empty row.", "Skipped {count} empty rows.", n))
        width = int(np.bincount(grid.widths[keep]).argmax())
        named = int(grid.widths[header].max()) if len(header) else width
        if any(each[keep].mean() > 0.5 for each in grid.is_filled[named:width]):
            columns = [trimmed(cells.filter(keep)) for cells in grid.columns[:width]]
            names = _place_names(columns, names, named, options)
        notes += _check_widths(grid, keep, names, max(named, width))
    detected = replace(options, header_row=int(header[0]) + 1 if len(header) else NO_HEADER)
    return replace(grid.cut(names, keep, detected), notes=notes)


def _repeated_headers(grid: Grid, keep: Bools, header: list[Row]) -> Ints:
    same = np.flatnonzero(keep & any(map(is_word, header[0])))
    for column, name in zip(grid.columns, header[0], strict=True):
        cells = pc.utf8_trim(column.take(same), "\ufeff \t")  # from files joined end to end
        same = same[among(pc.utf8_lower(cells), [name.lower()])]
    under = (same[:, None] + np.arange(1, len(header))).ravel().clip(max=len(keep) - 1)
    return np.union1d(same, under[[row in header for row in grid.rows(under)]])


def _totals(grid: Grid, kept: Ints, shape: Shape) -> Ints:
    """Rows labelled as totals or means, where the rest of the row bears the label out."""
    is_labelled = matches(grid.columns[shape.used[0]], SUMMARY)[kept]
    rows, data = kept[is_labelled], kept[~is_labelled]
    if shape.typed[shape.used[0]] or not len(rows):
        return rows
    lines, agree = shape.lines(rows[:ROWS_EXAMINED]), []
    if not any(shape.typed) or any(sum(map(is_word, line.cells)) > 1 for line in lines):
        return rows[:0]
    if len(shape.used) - sum(shape.typed) > 1 and all(re.match(TOTAL, each.text) for each in lines):
        return rows  # the other columns of words are left blank
    for j in (j for j in shape.used if shape.typed[j] and lines[0].cells[j]):
        values = parse_numbers(grid.columns[j].take([*data, rows[0]]))
        total, count = np.nansum(values[:-1]), max(np.isfinite(values[:-1]).sum(), 1)
        agree.append(np.isclose([total, total / count], values[-1], rtol=0.005).any())
    return rows if 2 * sum(agree) > len(agree) and rows[0] > data.max(initial=0) else rows[:0]


def _footers(grid: Grid, kept: Ints, shape: Shape) -> Ints:
    """The rows at the foot, from the first that is plainly not data."""
    start = len(grid.filled)
    for line in shape.lines(kept[1:][-ROWS_EXAMINED:])[::-1]:
        oddities, is_bare = (not line.is_full) + line.after_gap, grid.widths[line.at] == 1
        if line.has_category or line.values > 1 or not (oddities or line.words):
            break
        apart = line.after_gap or (line.filled == 1 and " " in line.text)
        is_new_label = is_bare or (apart and shape.categories[line.cells.index(line.text)])
        is_note = is_new_label and not line.is_full and is_word(line.text)
        if FOOTNOTE.match(line.text) or is_note or (line.words and oddities > line.values):
            start = line.at
    return kept[kept >= start]


def _remarks(grid: Grid, kept: Ints, shape: Shape) -> Ints:
    """Comments, lines of dashes, and titles of sections."""
    uneven = grid.widths != np.bincount(grid.widths).argmax()
    alone = (grid.filled == 1) & (shape.usual > 1)
    marked = matches(grid.columns[0], "^ *(?:[#%]|//)")
    titles = alone & matches(grid.columns[shape.used[0]], r"\pL")

    def is_remark(line: Line) -> bool:
        if re.fullmatch("[-=_:+–— ]+", "".join(line.cells)):
            return any(shape.typed) or "---" in line.text
        if line.has_category or line.values or not is_word(line.text):
            return False
        if line.is_comment or (marked[line.at] and (uneven[line.at] or alone[line.at])):
            return any(shape.typed) or any(shape.categories)
        apart = line.after_gap or 0 in grid.filled[line.at :][:2] or grid.widths[line.at] == 1
        return alone[line.at] and (line.words > 0 or (apart and shape.usual > 2))

    rows = np.unique([*kept[(marked | titles)[kept]], *kept[:1], *kept[-3:]]).astype(np.intp)
    return rows[list(map(is_remark, shape.lines(rows)))]


def _second_table(grid: Grid, kept: Ints, shape: Shape) -> Ints:
    """Everything from another header that stands below a gap."""
    for line in shape.lines(kept[1:][np.diff(kept) > 1][:ROWS_EXAMINED]):
        if 0 < line.words == sum(shape.typed) and line.is_full and not line.has_category:
            return kept[kept >= line.at]
    return kept[:0]


def holds_row_names(cells: pa.StringArray) -> bool:
    """Whether a first column without a name is one that R or pandas put there."""
    distinct = trimmed(cells).unique()
    counts = matches(distinct, r"^\d+$").all() and len(distinct) > min(FEW_LABELS, len(cells) / 3)
    varied = bool(counts) or len(distinct) == len(cells)  # tables joined by pandas repeat theirs
    return varied and 2 * matches(distinct, "^-?[0-9]*[.,]0*[1-9][0-9]*$").sum() < len(distinct)


def _place_names(columns: list[pa.Array], names: Row, named: int, options: ReadOptions) -> Row:
    """Where the header is shorter than the rows, it may lack the row names' or the class's name."""
    first, last = _likeness_to_classes(columns[0]), _likeness_to_classes(columns[-1])
    has_row_names = len(columns[0].unique()) == len(columns[0]) and holds_row_names(columns[0])
    # Decimal commas would also make more cells, and then none would have a decimal point.
    whole = options.separator != "," or any(matches(c, r"^-?\d*\.\d").any() for c in columns)
    lacks_one = named == len(columns) - 1
    if lacks_one and (has_row_names or (first > last and (whole or options.header_row))):
        return ["", *names[:-1]]
    if options.header_row or (lacks_one and last > first and whole):
        return names
    cause = ngettext(
        "The header has {count} name, but most rows have {width} cells.",
        "The header has {count} names, but most rows have {width} cells.",
        named,
        width=len(columns),
    )
    fix = _("Quote cells that hold the separator, or set the header row to read it as it is.")
    raise TableError(sentences(cause, fix))


def _likeness_to_classes(cells: pa.StringArray) -> int:
    """2 for a few words, 1 for a few whole numbers, and otherwise 0."""
    labels = cells.unique()
    few = len(labels) <= min(FEW_LABELS, len(cells) / 2)
    return few * (2 if matches(labels, r"^\pL").all() else int(not matches(labels, r"\.").any()))


def _check_widths(grid: Grid, keep: Bools, names: Row, width: int) -> list[str]:
    """Drop the rows with a cell too many, since any of their cells may be in the wrong column."""
    notes = []
    if len(long := np.flatnonzero(keep & np.any(grid.is_filled[width:], axis=0))):
        cause = _("There are too many cells in {rows}.", rows=row_list(long + 1))
        if len(long) > max(1, keep.sum() // 20) or len(long) == keep.sum():
            raise TableError(sentences(cause, _("Quote cells that hold the separator.")))
        notes.append(sentences(cause, _("Such rows are skipped.")))
        keep[long] = False
    named = max((j + 1 for j, name in enumerate(names) if name.strip()), default=width)
    if len(short := np.flatnonzero(keep & (grid.widths < named))):
        rows = row_list(short + 1)
        notes.append(_("Too few cells in {rows}: the last columns are left missing.", rows=rows))
    return notes
