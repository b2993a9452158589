"""A file's cells as text, before anything is known about their meaning."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from boundarylab.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS

from .table import TableError

Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]

# Until the table is found, its limits leave room for titles, footnotes and margins.
SPARE_ROWS = 1_000
SPARE_COLUMNS = 10


@dataclass(frozen=True)
class Grid:
    """Position i is row i + 1 of the file. Cells are trimmed, and "" where empty."""

    columns: list[pa.StringArray]
    widths: Positions  # how many cells the file gave each row, empty ones included

    def rows(self, positions: Positions) -> list[list[str]]:
        cells = (column.take(positions).to_pylist() for column in self.columns)
        return [list(row) for row in zip(*cells, strict=True)]


def mask(flags: pa.BooleanArray) -> Mask:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def matches(cells: pa.StringArray, pattern: str) -> Mask:
    return mask(pc.match_substring_regex(cells, pattern))


def _offsets(cells: pa.StringArray) -> NDArray[np.int32]:
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)


def starts_with(cells: pa.StringArray, letters: bytes) -> Mask:
    """Whether each cell's first byte is one of `letters`: a quick sieve before a pattern."""
    wanted = np.zeros(256, bool)
    wanted[list(letters)] = True
    text = np.frombuffer(cells.buffers()[2] or b" ", np.uint8)
    return wanted.take(text.take(_offsets(cells)[:-1], mode="clip")) & is_filled(cells)


def trim(cells: pa.StringArray) -> pa.StringArray:
    """Without surrounding blanks. Most columns have none, and are not copied."""
    # As signed bytes, blanks and everything beyond ASCII are at most a space.
    text = np.frombuffer(cells.buffers()[2] or b"x", np.int8)
    if text.min() > ord(" "):
        return cells
    starts = _offsets(cells).astype(np.intp)
    if min(text.take(edge, mode="clip").min() for edge in (starts, starts - 1)) > ord(" "):
        return cells
    return pc.utf8_trim_whitespace(cells)


def is_filled(cells: pa.StringArray) -> Mask:
    offsets = _offsets(cells)
    return offsets[1:] > offsets[:-1]


def check_size(rows: int, columns: int, with_margins: bool = False) -> None:
    if with_margins:
        rows, columns = max(rows - SPARE_ROWS, 0), max(columns - SPARE_COLUMNS, 0)
    for count, limit, things in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise TableError(
                f"The table has more than {limit:,} {things}, which is the limit. "
                "Save a part of it and upload that."
            )
