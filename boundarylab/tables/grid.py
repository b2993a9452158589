"""A file's cells before their meaning is known, and the limits on how many there may be."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from boundarylab.limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_MEGABYTES, MAX_ROWS
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import listed

from .table import ReadOptions, TableError

Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]
Row = list[str]

SPARE_ROWS, SPARE_COLUMNS = 1_000, 10  # for titles, footnotes and margins around the table
DECLARED = ReadOptions(decimal=".")  # as formats other than plain text have it


@dataclass
class RawTable:
    """Just the table. A column is text, unless the file declares numbers or categories."""

    names: Row
    columns: list[pa.Array]  # declared categories are dictionary arrays
    detected: ReadOptions = DECLARED
    written: Sequence[pa.Array] = ()  # as in the file, if that differs
    row_numbers: Positions | None = None  # in the file, if not 1, 2, 3, ...
    notes: list[str] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    roles: dict[int, str] = field(default_factory=dict)  # "target" or "ignored", where declared


class Grid:
    """Every cell of a text file or a sheet. Position i is row i + 1, and an empty cell is ""."""

    def __init__(self, written: list[pa.StringArray], widths: Positions) -> None:
        self.written, self.widths = written, widths  # a row's width counts its empty cells too
        trimmed = ((cells, pc.utf8_trim_whitespace(cells)) for cells in written)
        self.columns = [old if old.equals(new) else new for old, new in trimmed]  # seldom a copy
        self.filled = sum(map(is_filled, self.columns), np.zeros_like(widths))

    @staticmethod
    def of(rows: Iterable[Row]) -> "Grid":
        """No cell may hold NUL: rows wait as joined strings, in far less memory than as lists."""
        lines = pa.array(map("\0".join, islice(rows, MAX_ROWS + SPARE_ROWS + 1)), pa.string())
        widths = pc.count_substring(lines, "\0").to_numpy() + 1
        check_size(len(lines) - SPARE_ROWS, widths.max(initial=0) - SPARE_COLUMNS)
        cells = pc.split_pattern(lines, "\0")
        starts = cells.offsets.to_numpy()[:-1]
        places = (pa.array(starts + j, mask=widths <= j) for j in range(widths.max(initial=0)))
        return Grid([cells.values.take(each).fill_null("") for each in places], widths)

    def rows(self, positions: Positions) -> list[Row]:
        cells = (column.take(positions).to_pylist() for column in self.columns)
        return [list(row) for row in zip(*cells, strict=True)]

    def cut(self, names: Row, keep: Mask, detected: ReadOptions) -> RawTable:
        """These rows, of the columns that have a name or a cell."""
        used = [j for j, c in enumerate(self.columns) if names[j] or is_filled(c)[keep].any()]
        rows = np.flatnonzero(keep)
        together = len(rows) and rows[-1] - rows[0] + 1 == len(rows)  # then nothing is copied
        columns, written = (
            [part[j][rows[0] : rows[-1] + 1] if together else part[j].take(rows) for j in used]
            for part in (self.columns, self.written)
        )
        return RawTable([names[j] for j in used], columns, detected, written, rows + 1)


def mask(flags: pa.BooleanArray) -> Mask:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def matches(cells: pa.StringArray, pattern: str) -> Mask:
    return mask(pc.match_substring_regex(cells, pattern))


def is_filled(cells: pa.StringArray) -> Mask:
    return pc.binary_length(cells).to_numpy() > 0


def without(cells: pa.StringArray, where: Mask) -> pa.StringArray:
    return pc.if_else(where, None, cells) if where.any() else cells


def as_declared(cells: pa.StringArray, missing: Sequence[str] = ("", "?")) -> pa.DictionaryArray:
    """Categories that the file declares, which are taken exactly as they are written."""
    return without(cells, mask(pc.is_in(cells, pa.array(missing)))).dictionary_encode()


def row_list(numbers: Positions) -> str:
    return ngettext("row {list}", "rows {list}", len(numbers), list=listed(numbers, quote=False))


def check_size(rows: int = 0, columns: int = 0, unpacked: float = 0) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or max(rows, 0) * columns > MAX_CELLS:
        limits = {"rows": MAX_ROWS, "columns": MAX_COLUMNS, "cells": MAX_CELLS}
        raise TableError(
            _("The limit is {rows} rows, {columns} columns and {cells} cells.", **limits)
        )
    if unpacked > MAX_BYTES:
        raise TableError(_("The limit is {size} MB, also once unpacked.", size=MAX_MEGABYTES))
