"""A file's cells before their meaning is known, and the limits on how many there may be."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from boundarylab.limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_MEGABYTES, MAX_ROWS
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import listed
from engine.arrays import Bools, Ints

from .table import ReadOptions, TableError

Row = list[str]
trimmed = pc.utf8_trim_whitespace

SAMPLE_ROWS = 60  # from which a file's layout is judged
SPARE_ROWS, SPARE_COLUMNS = 1_000, 10  # for titles, footnotes and margins around the table
DECLARED = ReadOptions(decimal=".")  # as formats other than plain text have it


@dataclass
class RawTable:
    """Just the table. A column is text as written, unless the file declares its type."""

    names: Row
    columns: list[pa.Array]  # declared categories are dictionary arrays
    detected: ReadOptions = DECLARED
    row_numbers: Ints | None = None  # in the file, if not 1, 2, 3, ...
    notes: list[str] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    roles: dict[int, str] = field(default_factory=dict)  # "target" or "ignored", where declared


class Grid:
    """Every cell of a text file or a sheet. Position i is row i + 1, and an empty cell is ""."""

    def __init__(self, columns: list[pa.StringArray], widths: Ints) -> None:
        self.columns, self.widths = columns, widths  # a row's width counts its empty cells too
        self.is_filled = list(map(is_filled, columns))
        self.filled = sum(self.is_filled, np.zeros_like(widths))

    @staticmethod
    def of(rows: Iterable[Row]) -> "Grid":
        """No cell may hold NUL: rows wait as joined strings, in far less memory than as lists."""
        lines = pa.array(map("\0".join, islice(rows, MAX_ROWS + SPARE_ROWS + 1)), pa.string())
        widths = pc.count_substring(lines, "\0").to_numpy() + 1
        check_size(len(lines) - SPARE_ROWS, widths.max(initial=0) - SPARE_COLUMNS)
        cells, starts = pc.split_pattern(lines, "\0").values, np.cumsum(widths) - widths
        places = (pa.array(starts + j, mask=widths <= j) for j in range(widths.max(initial=0)))
        return Grid([cells.take(each).fill_null("") for each in places], widths)

    def rows(self, positions: Ints) -> list[Row]:
        cells = (trimmed(column.take(positions)).to_pylist() for column in self.columns)
        return [list(row) for row in zip(*cells, strict=True)]

    def cut(self, names: Row, keep: Bools, detected: ReadOptions) -> RawTable:
        """These rows, of the columns that have a name or a cell."""
        used = [j for j, name in enumerate(names) if name.strip() or self.is_filled[j][keep].any()]
        columns = [self.columns[j].filter(keep) for j in used]
        return RawTable([names[j] for j in used], columns, detected, np.flatnonzero(keep) + 1)


def matches(cells: pa.StringArray, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False))


def among(cells: pa.StringArray, words: Iterable[str]) -> Bools:
    return np.asarray(pc.is_in(cells, pa.array(words, pa.string())))


def is_filled(cells: pa.StringArray) -> Bools:
    return np.asarray(pc.binary_length(cells)).astype(bool) & ~np.asarray(pc.utf8_is_space(cells))


def without(cells: pa.StringArray, where: Bools) -> pa.StringArray:
    return pc.if_else(where, None, cells) if where.any() else cells


def as_declared(cells: pa.StringArray, *missing: str) -> pa.DictionaryArray:
    """Categories that the file declares, which are taken exactly as they are written."""
    return without(cells, among(cells, ["", *missing])).dictionary_encode()


def row_list(numbers: Ints) -> str:
    return ngettext("row {list}", "rows {list}", len(numbers), list=listed(numbers, quote=False))


def check_size(rows: int = 0, columns: int = 0, unpacked: float = 0) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or max(rows, 0) * columns > MAX_CELLS:
        most = {"rows": MAX_ROWS, "columns": MAX_COLUMNS, "cells": MAX_CELLS}
        raise TableError(_("The limit is {rows} rows, {columns} columns, {cells} cells.", **most))
    if unpacked > MAX_BYTES:
        raise TableError(_("The limit is {size} MB, also once unpacked.", size=MAX_MEGABYTES))
