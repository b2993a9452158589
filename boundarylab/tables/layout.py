"""Where the table lies in a grid: its header and data, apart from what is written around them."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from boundarylab.locale.formats import counted, listed, quoted, rows_named

from . import clutter
from .grid import Grid, Mask, Positions, check_size, is_filled, matches
from .header import Shape, find_header
from .table import NO_HEADER, TableError

SAMPLE_ROWS = 60


@dataclass(frozen=True)
class Layout:
    header_row: int
    row_numbers: Positions
    columns: dict[str, pa.StringArray]


def find_layout(grid: Grid, header_row: int | None, notes: list[str]) -> Layout:
    filled = sum(map(is_filled, grid.columns), np.zeros(len(grid.widths), np.int16)).astype(np.intp)
    used = np.flatnonzero(filled)
    if not len(used):
        raise TableError("The file holds no cells. Choose one with a table in it.")
    if header_row and header_row - 1 not in used:
        raise TableError(
            f"Row {header_row:,} is empty, so it cannot be the header. Choose another."
        )

    top = used[used >= (header_row or 0)][:SAMPLE_ROWS]
    sample = grid.rows(top)
    shape = Shape.of(sample)
    header, start = find_header(sample, top, shape, header_row)
    confirmed = header_row is not None
    keep = filled > 0

    def skip(positions: Positions, what: str) -> None:
        positions = positions[keep[positions]]
        if len(positions):
            first = " ".join(grid.rows(positions[:1])[0])
            notes.append(f"Skipped {what} in {rows_named(positions + 1)}: {quoted(first)}.")
            keep[positions] = False

    names = [""] * len(grid.columns)
    if header is None:
        notes.append("The first row is read as data, not as a header, so the columns are numbered.")
    else:
        names = grid.rows(np.array([header]))[0]
        keep[header] = False
        skip(used[used < header], "text above the header")
        skip(clutter.repeated_headers(grid, names, keep), "a repeated header")
    skip(used[used < start], "text above the data")
    skip(clutter.comments(grid, filled, shape), "comments")
    skip(clutter.rules(grid, keep, shape), "dashes")
    skip(clutter.totals(grid, keep, shape), "totals")
    skip(clutter.footnotes(grid, keep, filled, shape), "text under the table")
    skip(clutter.section_titles(grid, keep, filled, shape), "text that stands alone")
    skip(clutter.second_table(grid, keep, shape), "a second table")
    if not keep.any():
        raise TableError("The file has no rows of data. Choose one with a table in it.")
    if empty := int((filled[np.argmax(keep) : used[-1]] == 0).sum()):
        notes.append(f"Skipped {counted(empty, 'empty row')}.")

    width = int(np.bincount(grid.widths[keep]).argmax())
    if header is not None:
        names, width = _align_names(grid, names, header, keep, width, confirmed, notes)
    skip(_overlong(grid, keep, width), "data with more cells than there are columns")
    named = max((position + 1 for position, name in enumerate(names) if name), default=width)
    if len(short := np.flatnonzero(keep & (grid.widths < min(named, width)))):
        notes.append(
            f"Too few cells in {rows_named(short + 1)}: the last columns are left missing."
        )

    rows = np.flatnonzero(keep)
    together = rows[-1] - rows[0] + 1 == len(rows)
    cells = [each[rows[0] : rows[-1] + 1] if together else each.take(rows) for each in grid.columns]
    kept = [j for j, name in enumerate(names) if name or is_filled(cells[j]).any()]
    check_size(len(rows), len(kept))
    usable = _usable_names([names[j] for j in kept], notes if header is not None else [])
    columns = {name: cells[j] for name, j in zip(usable, kept, strict=True)}
    return Layout(NO_HEADER if header is None else header + 1, rows + 1, columns)


def _align_names(
    grid: Grid,
    names: list[str],
    header: int,
    keep: Mask,
    width: int,
    confirmed: bool,
    notes: list[str],
) -> tuple[list[str], int]:
    """The names and the table's width, where the header is shorter than most rows."""
    given = int(grid.widths[header])
    last_used = [is_filled(column)[keep].mean() > 0.5 for column in grid.columns[given:width]]
    if not any(last_used):
        return names, max(given, width)
    first = grid.columns[0].filter(keep)
    unique = len(first.unique()) == len(first)
    if given == width - 1 and unique and not matches(first, "^-?[0-9]*[.,][0-9]+$").any():
        notes.append("The header is one name short, so the first column is read as row names.")
        return ["row name", *names[:-1]], width
    if not confirmed:
        raise TableError(
            f"The header in row {header + 1:,} has {counted(given, 'name')}, but most rows have "
            f"{width} cells. Name every column, and put quotes around cells that hold the "
            "separator; or set the header row to read the file as it is."
        )
    return names, width


def _overlong(grid: Grid, keep: Mask, width: int) -> Positions:
    """Rows with a cell too many. Any of their cells may be in the wrong column."""
    spills = np.zeros(len(keep), bool)
    for column in grid.columns[width:]:
        spills |= is_filled(column)
    rows = np.flatnonzero(spills & keep)
    if len(rows) > max(1, keep.sum() // 20) or len(rows) == keep.sum():
        raise TableError(
            f"The table has {counted(width, 'column')}, but there are more cells in "
            f"{rows_named(rows + 1)}. Put quotes around cells that hold the separator, "
            "or choose another separator."
        )
    return rows


def _usable_names(given: list[str], notes: list[str]) -> list[str]:
    given = [" ".join(name.split()) for name in given]
    given[0] = re.sub(r"^#+ ?(?!of )(?=\w)", "", given[0])
    names: list[str] = []
    taken, copies = set(given), Counter[str]()
    for position, original in enumerate(given, 1):
        name = stem = original or f"column {position}"
        copies[stem] += 1
        while name in taken and (name != original or name in names):
            copies[stem] = max(copies[stem], 2)
            name = f"{stem} ({copies[stem]})"
            copies[stem] += name in taken
        taken.add(name)
        names.append(name)
    if renamed := [name for name, original in zip(names, given, strict=True) if name != original]:
        notes.append(f"Columns with no name, or a repeated one, are called {listed(renamed)}.")
    return names
