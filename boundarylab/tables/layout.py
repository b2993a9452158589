"""Where the table lies in a grid: its header and data, apart from what is written around them."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import quoted, sentences

from . import clutter
from .grid import Grid, Mask, Positions, RawTable, Row, is_filled, matches, row_list
from .header import Shape, find_header, is_word, read_header
from .orange import read_orange
from .table import NO_HEADER, ReadOptions, TableError

SAMPLE_ROWS = 60
FEW_LABELS = 30


def find_table(grid: Grid, options: ReadOptions) -> RawTable:
    keep, given = grid.filled > 0, options.header_row
    used, notes = np.flatnonzero(keep), []
    if not len(used):
        raise TableError(_("The file holds no cells. Choose one with a table in it."))
    if given and given - 1 not in used:
        raise TableError(_("Row {row} is empty, so it cannot be the header.", row=given))
    if declared := read_orange(grid, options):
        return declared

    def skip(rows: Positions) -> None:
        if len(rows):
            text = quoted(" ".join(grid.rows(rows[:1])[0]))
            notes.append(
                _("Skipped {rows} as not data: {text}.", rows=row_list(rows + 1), text=text)
            )
            keep[rows] = False

    top = used[used >= (given or 1) - 1][:SAMPLE_ROWS]
    sample = grid.rows(top)
    shape = Shape(sample)
    first = find_header(sample, top, shape) if given is None else 0 if given else None
    if first is None:
        names, header = [""] * len(grid.columns), top[:0]
        notes.append(_("The first row is read as data, so the columns are numbered."))
        is_title = [not shape.is_wide(row) and is_word(next(filter(None, row))) for row in sample]
        skip(top[: np.argmin(is_title) if given is None else 0])
    else:
        names, count = read_header(sample[first:], shape)
        header = top[first : first + count]
        keep[header] = False
        skip(used[used < header[0]])
        skip(clutter.repeated_headers(grid, keep, sample[first : first + count]))
        if count > 1:
            notes.append(_("Read {rows} as the header.", rows=row_list(header + 1)))
        else:
            names = [
                name and cells[header[0]].as_py()
                for name, cells in zip(names, grid.written, strict=True)
            ]
    for find in (clutter.totals, clutter.footers, clutter.remarks, clutter.second_table):
        skip(find(grid, keep, shape))
    if keep.any():
        if empty := int((grid.filled[np.argmax(keep) : used[-1]] == 0).sum()):
            notes.append(
                ngettext("Skipped {count} empty row.", "Skipped {count} empty rows.", empty)
            )
        width = int(np.bincount(grid.widths[keep]).argmax())
        named = int(grid.widths[header].max()) if len(header) else width
        if any(is_filled(cells)[keep].mean() > 0.5 for cells in grid.columns[named:width]):
            names = _place_names(grid, keep, names, named, width, options)
        notes += _check_widths(grid, keep, names, max(named, width))

    detected = replace(options, header_row=int(header[0]) + 1 if len(header) else NO_HEADER)
    return replace(grid.cut(names, keep, detected), notes=notes)


def holds_row_names(cells: pa.StringArray) -> bool:
    """Whether a first column without a name is one that R or pandas put there."""
    distinct = cells.unique()
    counts = matches(distinct, r"^\d+$").all() and len(distinct) > min(FEW_LABELS, len(cells) / 3)
    varied = bool(counts) or len(distinct) == len(cells)  # tables joined by pandas repeat theirs
    return varied and 2 * matches(distinct, "^-?[0-9]*[.,]0*[1-9][0-9]*$").sum() < len(distinct)


def _place_names(
    grid: Grid, keep: Mask, names: Row, named: int, width: int, options: ReadOptions
) -> Row:
    """Where the header is shorter than the rows, it may lack the row names' or the class's name."""
    columns = [cells.filter(keep) for cells in grid.columns[:width]]
    first, last = _likeness_to_classes(columns[0]), _likeness_to_classes(columns[-1])
    has_row_names = len(columns[0].unique()) == len(columns[0]) and holds_row_names(columns[0])
    # Decimal commas would also make more cells, and then none would have a decimal point.
    whole = options.separator != "," or any(matches(c, r"^-?\d*\.\d").any() for c in columns)
    lacks_one = named == width - 1
    if lacks_one and (has_row_names or (first > last and (whole or options.header_row))):
        return ["", *names[:-1]]
    if options.header_row or (lacks_one and last > first and whole):
        return names
    cause = ngettext(
        "The header has {count} name, but most rows have {width} cells.",
        "The header has {count} names, but most rows have {width} cells.",
        named,
        width=width,
    )
    fix = _("Quote cells that hold the separator, or set the header row to read it as it is.")
    raise TableError(sentences(cause, fix))


def _likeness_to_classes(cells: pa.StringArray) -> int:
    """2 for a few words, 1 for a few whole numbers, and otherwise 0."""
    labels = cells.unique()
    few = len(labels) <= min(FEW_LABELS, len(cells) / 2)
    return few * (2 if matches(labels, r"^\pL").all() else int(not matches(labels, r"\.").any()))


def _check_widths(grid: Grid, keep: Mask, names: Row, width: int) -> list[str]:
    """Drop the rows with a cell too many, since any of their cells may be in the wrong column."""
    notes, spills = [], [is_filled(cells) for cells in grid.columns[width:]]
    if len(long := np.flatnonzero(keep & np.any(spills, axis=0))):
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
