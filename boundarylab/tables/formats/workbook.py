"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..grid import Grid, RawTable, check_size, check_unpacked, matches
from ..layout import find_table
from ..table import ReadOptions, TableError
from .archive import require_sheet
from .extent import Merged, check_ods, check_xlsx_sheet
from .orange import read_orange

SIGNATURE = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")
ROWS_JUDGED = 100


class Workbook:
    def __init__(self, data: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        self.ods_merges = None
        if self.archive:
            check_unpacked(sum(part.file_size for part in self.archive.infolist()))
            if "content.xml" in self.archive.namelist():
                self.ods_merges = check_ods(self.archive)
        self.book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [each for each in self.book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        self.names = tuple(sheet.name for sheet in sheets)
        self.visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]

    def sheet(self, name: str) -> tuple[CalamineSheet, list[Merged]]:
        if self.ods_merges is not None:
            return self.book.get_sheet_by_name(name, load_merged_cells=False), self.ods_merges[name]
        if self.archive:
            check_xlsx_sheet(self.archive, name)
        sheet = self.book.get_sheet_by_name(name, load_merged_cells=True)
        return sheet, sheet.merged_cell_ranges

    def likeliest_sheet(self) -> str:
        """The first with nearly as much data as any: numbers and repeated labels, not prose."""
        names = self.visible or self.names
        if len(names) == 1:
            return names[0]
        scores = list(map(self._count_data, names))
        return next(n for n, score in zip(names, scores, strict=True) if 2 * score >= max(scores))

    def _count_data(self, name: str) -> float:
        try:
            rows = self.sheet(name)[0].to_python(nrows=ROWS_JUDGED)
        except TableError:
            return ROWS_JUDGED  # it is refused only if no other sheet holds much more
        columns = [[cell for cell in cells if cell != ""] for cells in zip(*rows, strict=True)]
        words = sum(len({cell for cell in cells if isinstance(cell, str)}) for cells in columns)
        return sum(map(len, columns)) - 0.9 * words


def read_workbook(data: bytes, options: ReadOptions) -> RawTable:
    book = Workbook(data)
    name = book.likeliest_sheet() if options.sheet is None else options.sheet
    sheet, merges = book.sheet(require_sheet(name, book.names))
    check_size(sheet.total_height, sheet.total_width, with_margins=True)
    cells = np.array(sheet.to_python(skip_empty_area=False), object, ndmin=2)
    for (top, left), (bottom, right) in _among_other_cells(cells, merges):
        cells[top : bottom + 1, left : right + 1] = cells[top, left]
    grid = Grid.of(list(map(_as_text, row)) for row in cells)
    for j, column in enumerate(grid.columns):
        # A fourth decimal keeps a stored 1.234 from being taken for a thousand and more.
        stored = matches(column, r"\.\d{3}$") & [isinstance(cell, float) for cell in cells[:, j]]
        grid.columns[j] = pc.if_else(stored, pc.binary_join_element_wise(column, "0", ""), column)
    detected = ReadOptions(name, options.header_row)
    return replace(read_orange(grid, detected) or find_table(grid, detected), sheets=book.names)


def _among_other_cells(cells: np.ndarray, merges: list[Merged]) -> Iterator[Merged]:
    """A merged cell stands for all the cells it covers, unless it is alone, as a title is."""
    filled = (cells != "").sum(axis=1)
    for (top, left), end in merges:
        if top < len(cells) and left < cells.shape[1] and (filled[top] > 1 or end[1] == left):
            yield (top, left), end


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).upper() if isinstance(value, bool) else str(value)
