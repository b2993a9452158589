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
BATCH_ROWS = 200


@dataclass(frozen=True)
class Grid:
    """Every cell of a text file or a sheet. Position i is row i + 1, and an empty cell is ""."""

    written: list[pa.StringArray]
    columns: list[pa.StringArray]  # the same, trimmed
    widths: Positions  # how many cells the file gave each row, empty ones included

    @staticmethod
    def of(rows: Iterable[Sequence[str]]) -> "Grid":
        rows, batches, height = iter(rows), [], 0
        while batch := list(islice(rows, BATCH_ROWS)):
            height += len(batch)
            check_size(height, max(map(len, batch)), with_margins=True)
            batches.append(pa.array(batch, pa.list_(pa.string())))
        lists = pa.chunked_array(batches, pa.list_(pa.string())).combine_chunks()
        batches.clear()
        starts = lists.offsets.to_numpy()
        widths = np.diff(starts).astype(np.intp)
        check_size(height, widths.max(initial=0), with_margins=True)
        written = [
            lists.values.take(pa.array(starts[:-1] + j, mask=widths <= j)).fill_null("")
            for j in range(widths.max(initial=0))
        ]
        return Grid(written, list(map(pc.utf8_trim_whitespace, written)), widths)

    def rows(self, positions: Positions) -> list[Row]:
        cells = (column.take(positions).to_pylist() for column in self.columns)
        return [list(row) for row in zip(*cells, strict=True)]

    def cut(self, names: Row, rows: Positions, detected: ReadOptions) -> "RawTable":
        def part(columns: list[pa.StringArray]) -> list[pa.StringArray]:
            together = len(rows) and rows[-1] - rows[0] + 1 == len(rows)  # then nothing is copied
            return [c[rows[0] : rows[-1] + 1] if together else c.take(rows) for c in columns]

        return RawTable(names, part(self.columns), detected, [], part(self.written), rows + 1)

    def count_filled(self) -> Positions:
        return reduce(np.add, map(is_filled, self.columns), np.zeros(len(self.widths), np.intp))


@dataclass
class RawTable:
    """Just the table. A column is text, unless the file declares numbers or categories."""

    names: list[str]
    columns: list[pa.Array]  # declared categories are dictionary arrays
    detected: ReadOptions
    notes: list[str] = field(default_factory=list)
    written: list[pa.Array] = field(
        default_factory=list
    )  # the cells as in the file, if `columns` are tidied
    row_numbers: Positions | None = None  # in the file, if not 1, 2, 3, ...
    sheets: tuple[str, ...] = ()
    target: int | None = None
    ignored: list[int] = field(default_factory=list)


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
