"""Where the table lies in a grid: its header and data, apart from what is written around them."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import listed, quoted, sentences

from .clutter import Clutter
from .grid import Grid, Mask, Positions, RawTable, Row, is_filled, matches
from .header import find_header, read_header
from .shape import Shape
from .table import NO_HEADER, ReadOptions, TableError

SAMPLE_ROWS = 60
FEW_LABELS = 30


def find_table(grid: Grid, options: ReadOptions) -> RawTable:
    filled, given = grid.count_filled(), options.header_row
    keep, notes = filled > 0, []
    if not keep.any():
        raise TableError(_("The file holds no cells. Choose one with a table in it."))
    if given and not keep[given - 1 : given].any():
        raise TableError(_("Row {row} is empty, so it cannot be the header.", row=given))

    def skip(rows: Positions) -> None:
        if len(rows):
            notes.append(
                ngettext(
                    "Skipped row {rows}, which is not data: {text}.",
                    "Skipped rows {rows}, which are not data. The first is {text}.",
                    len(rows),
                    rows=listed(rows + 1, quote=False),
                    text=quoted(" ".join(grid.rows(rows[:1])[0])),
                )
            )
            keep[rows] = False

    used = np.flatnonzero(keep)
    top = used[used >= (given or 1) - 1][:SAMPLE_ROWS]
    sample = grid.rows(top)
    shape = Shape.of(sample)
    first, has_header = find_header(sample, top, shape) if given is None else (0, given > 0)
    names, count = read_header(sample[first:], shape) if has_header else ([""] * len(sample[0]), 0)
    header = top[first : first + count]
    skip(used[used < top[first]])
    keep[header] = False
    if not has_header:
        notes.append(_("The first row is read as data, so the columns are numbered."))
    elif count > 1:
        notes.append(_("Read rows {rows} as the header.", rows=listed(header + 1, quote=False)))

    clutter = Clutter(grid, shape, keep, filled)
    skip(clutter.repeated_headers(sample[first : first + count]))
    for find in (clutter.comments, clutter.rules, clutter.totals, clutter.footers):
        skip(find())
    skip(clutter.section_titles())
    skip(clutter.second_table())
    if not keep.any():
        raise TableError(_("The file has no rows of data. Choose one with a table in it."))
    if empty := int((filled[np.argmax(keep) : used[-1]] == 0).sum()):
        notes.append(ngettext("Skipped {count} empty row.", "Skipped {count} empty rows.", empty))

    if count == 1:
        names = [cells[header[0]].as_py() for cells in grid.written]
    width = int(np.bincount(grid.widths[keep]).argmax())
    named = int(grid.widths[header].max(initial=0))
    if has_header and any(
        is_filled(cells)[keep].mean() > 0.5 for cells in grid.columns[named:width]
    ):
        names = _place_names(grid, keep, names, named, width, options)
    _check_widths(grid, keep, names, width, max(named, width), notes)

    detected = replace(options, header_row=int(header[0]) + 1 if has_header else NO_HEADER)
    raw = grid.cut(names, np.flatnonzero(keep), detected)
    kept = [j for j, name in enumerate(names) if name.strip() or is_filled(raw.columns[j]).any()]
    names, columns, written = (
        [part[j] for j in kept] for part in (names, raw.columns, raw.written)
    )
    return replace(raw, names=names, columns=columns, written=written, notes=notes)


def holds_row_names(cells: pa.StringArray) -> bool:
    """Whether a first column without a name is one that R or pandas put there."""
    distinct = cells.unique()
    varied = len(distinct) == len(cells) or len(distinct) > max(FEW_LABELS, len(cells) / 20)
    return varied and matches(distinct, r"^-?[0-9]*[.,][0-9]+$").mean() < 0.5


def _place_names(
    grid: Grid, keep: Mask, names: Row, named: int, width: int, options: ReadOptions
) -> Row:
    """Where the header is shorter than the rows, it may lack the row names' or the class's name."""
    columns = [cells.filter(keep) for cells in grid.columns[:width]]
    if named == width - 1:
        if len(columns[0].unique()) == len(columns[0]) and holds_row_names(columns[0]):
            return ["", *names[:-1]]
        first, last = _likeness_to_classes(columns[0]), _likeness_to_classes(columns[-1])
        # Decimal commas would also make more cells, all of them whole numbers.
        points = any(matches(cells, r"^-?[0-9]*\.[0-9]").any() for cells in columns)
        if options.header_row or (first != last and (points or options.separator != ",")):
            return ["", *names[:-1]] if first > last else names
    if options.header_row:
        return names
    raise TableError(
        ngettext(
            "The header has {count} name, but most rows have {width} cells. Name every column and "
            "quote cells that hold the separator, or set the header row to read the file as it is.",
            "The header has {count} names, but most rows have {width} cells. Name every column and "
            "quote cells that hold the separator, or set the header row to read the file as it is.",
            named,
            width=width,
        )
    )


def _likeness_to_classes(cells: pa.StringArray) -> int:
    """2 for a few words, 1 for a few numbers, and otherwise 0."""
    labels = cells.unique()
    few = len(labels) <= min(FEW_LABELS, len(cells) / 2)
    return few * (2 if matches(labels, r"^\pL").all() else int(not matches(labels, r"\.").any()))


def _check_widths(
    grid: Grid, keep: Mask, names: Row, usual: int, width: int, notes: list[str]
) -> None:
    """Drop the rows with a cell too many, since any of their cells may be in the wrong column."""
    spills = sum(map(is_filled, grid.columns[width:]), np.zeros(len(keep), bool))
    long = np.flatnonzero(keep & spills)
    if len(long):
        rows = listed(long + 1, quote=False)
        cause = ngettext(
            "Row {rows} has more cells than the table has columns.",
            "Rows {rows} have more cells than the table has columns.",
            len(long),
            rows=rows,
        )
        if len(long) > max(1, keep.sum() // 20) or len(long) == keep.sum():
            fix = _("Put quotes around cells that hold the separator, or choose another separator.")
            raise TableError(sentences(cause, fix))
        notes.append(sentences(cause, ngettext("It is skipped.", "They are skipped.", len(long))))
        keep[long] = False
    named = max((j + 1 for j, name in enumerate(names) if name.strip()), default=usual)
    if len(short := np.flatnonzero(keep & (grid.widths < named))):
        notes.append(
            ngettext(
                "Too few cells in row {rows}: the last columns are left missing.",
                "Too few cells in rows {rows}: the last columns are left missing.",
                len(short),
                rows=listed(short + 1, quote=False),
            )
        )
