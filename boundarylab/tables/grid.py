"""A file's cells before their meaning is known, and the limits on how many there may be."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from boundarylab.limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_MEGABYTES, MAX_ROWS
from boundarylab.locale import _

from .table import ReadOptions, TableError

Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]
Row = list[str]

# Until the table is found, its limits leave room for titles, footnotes and margins.
SPARE_ROWS = 1_000
SPARE_COLUMNS = 10
CELL_END = "\0"
DECLARED = ReadOptions(decimal=".")  # as formats other than plain text have it


@dataclass
class RawTable:
    """Just the table. A column is text, unless the file declares numbers or categories."""

    names: Row
    columns: list[pa.Array]  # declared categories are dictionary arrays
    detected: ReadOptions = DECLARED
    written: list[pa.Array] = field(default_factory=list)  # as in the file, if that differs
    row_numbers: Positions | None = None  # in the file, if not 1, 2, 3, ...
    notes: list[str] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    roles: dict[int, str] = field(default_factory=dict)  # "target" or "ignored", where declared


class Grid:
    """Every cell of a text file or a sheet. Position i is row i + 1, and an empty cell is ""."""

    def __init__(self, written: list[pa.StringArray], widths: Positions) -> None:
        check_size(len(widths), len(written), with_margins=True)
        self.written, self.widths = written, widths  # a row's width counts its empty cells too
        trimmed = ((cells, pc.utf8_trim_whitespace(cells)) for cells in written)
        self.columns = [old if old.equals(new) else new for old, new in trimmed]  # seldom a copy
        self.filled = reduce(np.add, map(is_filled, self.columns), np.zeros_like(widths))

    @staticmethod
    def of(rows: Iterable[str]) -> "Grid":
        """Each row is one string, with CELL_END between its cells."""
        lines = pa.array(list(islice(rows, MAX_ROWS + SPARE_ROWS + 1)), pa.string())
        widths = pc.count_substring(lines, CELL_END).to_numpy() + 1
        check_size(len(lines), width := widths.max(initial=0), with_margins=True)
        cells = pc.split_pattern(lines, CELL_END)
        starts = cells.offsets.to_numpy()[:-1]
        places = (pa.array(starts + j, mask=widths <= j) for j in range(width))
        return Grid([cells.values.take(each).fill_null("") for each in places], widths)

    def rows(self, positions: Positions) -> list[Row]:
        cells = (column.take(positions).to_pylist() for column in self.columns)
        return [list(row) for row in zip(*cells, strict=True)]

    def cut(self, names: Row, rows: Positions, detected: ReadOptions) -> RawTable:
        """These rows, of the columns that have a name or a cell."""
        kept = [
            j for j, c in enumerate(self.columns) if names[j].strip() or is_filled(c)[rows].any()
        ]
        together = len(rows) and rows[-1] - rows[0] + 1 == len(rows)  # then nothing is copied
        columns, written = (
            [part[j][rows[0] : rows[-1] + 1] if together else part[j].take(rows) for j in kept]
            for part in (self.columns, self.written)
        )
        return RawTable([names[j] for j in kept], columns, detected, written, rows + 1)


def packed(row: Iterable[str]) -> str:
    return CELL_END.join(cell.replace(CELL_END, "") for cell in row)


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


def check_size(rows: int, columns: int, with_margins: bool = False) -> None:
    if with_margins:
        rows, columns = max(rows - SPARE_ROWS, 0), max(columns - SPARE_COLUMNS, 0)
    for count, limit, message in (
        (rows, MAX_ROWS, _("The limit is {limit} rows. Upload a part of the table.")),
        (columns, MAX_COLUMNS, _("The limit is {limit} columns. Upload a part of the table.")),
        (rows * columns, MAX_CELLS, _("The limit is {limit} cells. Upload a part of the table.")),
    ):
        if count > limit:
            raise TableError(message.format(limit=f"{limit:,}"))


def check_unpacked(size: float) -> None:
    if size > MAX_BYTES:
        message = _("Unpacked, the file is over the limit of {limit} MB. Upload a part of it.")
        raise TableError(message.format(limit=MAX_MEGABYTES))
