"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections import defaultdict
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pyarrow.compute as pc
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from boundarylab.limits import MAX_SPARSE_SHEET_CELLS
from boundarylab.locale import _
from boundarylab.locale.formats import listed, quoted

from ..grid import Grid, RawTable, check_size, check_unpacked, matches, packed
from ..layout import find_table
from ..table import ReadOptions, TableError
from .orange import read_orange

SIGNATURE = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")
ROWS_JUDGED = 100
FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]+)(\d+)["'][^>/]*>""")
SHARED_TEXT = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)""")
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
CELLS_PER_FILLED = 20

Merged = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column)


class Workbook:
    def __init__(self, data: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        self.ods_merges = None
        if self.archive:
            check_unpacked(sum(part.file_size for part in self.archive.infolist()))
            if "content.xml" in self.archive.namelist():
                self.ods_merges = _check_ods(self.archive)
        self.book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [each for each in self.book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        self.names = tuple(sheet.name for sheet in sheets)
        self.visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]

    def sheet(self, name: str) -> tuple[CalamineSheet, list[Merged]]:
        if self.ods_merges is not None:
            return self.book.get_sheet_by_name(name, load_merged_cells=False), self.ods_merges[name]
        if self.archive:
            _check_xlsx_sheet(self.archive, name)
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
    filled = (cells != "").sum(axis=1)
    for (top, left), (bottom, right) in merges:
        # A merged cell stands for all that it covers, unless it is alone in its row, as a title is.
        if top < len(cells) and left < cells.shape[1] and (filled[top] > 1 or right == left):
            cells[top : bottom + 1, left : right + 1] = cells[top, left]
    grid = Grid.of(packed(map(_as_text, row)) for row in cells if len(row))
    for j, column in enumerate(grid.columns):
        # A fourth decimal keeps a stored 1.234 from being taken for a thousand and more.
        stored = matches(column, r"\.\d{3}$") & [isinstance(cell, float) for cell in cells[:, j]]
        grid.columns[j] = pc.if_else(stored, pc.binary_join_element_wise(column, "0", ""), column)
    detected = ReadOptions(name, options.header_row)
    return replace(read_orange(grid, detected) or find_table(grid, detected), sheets=book.names)


def require_sheet(wanted: str, names: tuple[str, ...]) -> str:
    if wanted not in names:
        message = _("There is no sheet {name}. Choose from {names}.")
        raise TableError(message.format(name=quoted(wanted), names=listed(names)))
    return wanted


def _check_xlsx_sheet(archive: zipfile.ZipFile, name: str) -> None:
    """Loading a sheet lays out every cell up to the furthest, so it is measured first."""

    def part(ending: str) -> bytes:  # writers differ in their folders, slashes and letter case
        ending = "/" + ending.lower().lstrip("./")
        paths = (
            p for p in archive.namelist() if f"/{p}".replace("\\", "/").lower().endswith(ending)
        )
        return next(map(archive.read, paths), b"")

    sheets = ElementTree.fromstring(part("workbook.xml")).findall(".//{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = ElementTree.fromstring(part("workbook.xml.rels"))
    xml = part(next(each.attrib["Target"] for each in links if each.get("Id") == link))

    height, filled, columns = 0, 0, {b""}
    for cell in FILLED_CELL.finditer(xml):
        height, filled = max(height, int(cell[2])), filled + 1
        columns.add(cell[1].upper())
    width = max(sum((c - 64) * 26**k for k, c in enumerate(letters[::-1])) for letters in columns)
    _check_extent(name, height, width, filled)
    lengths = list(map(len, re.split(rb"<(?:\w+:)?si\b", part("sharedStrings.xml"))[1:]))
    check_unpacked(sum(lengths[int(cell[1])] for cell in SHARED_TEXT.finditer(xml)))


def _check_ods(archive: zipfile.ZipFile) -> dict[str, list[Merged]]:
    """Also gives each sheet's merged cells. One element may stand for many rows or columns."""
    merges: dict[str, list[Merged]] = defaultdict(list)
    name, row, height, width, filled, size = "", 0, 0, 0, 0, 0

    def count(element: ElementTree.Element, attribute: str) -> int:
        return abs(int(element.get(f"{ODS}number-{attribute}", 1)))

    for event, element in ElementTree.iterparse(archive.open("content.xml"), ("start", "end")):
        if event == "start" and element.tag == f"{ODS}table":
            name, row, height, width, filled = element.get(f"{ODS}name", ""), 0, 0, 0, 0
        elif event == "end" and element.tag == f"{ODS}table":
            _check_extent(name, height, width, filled)
            check_unpacked(size)
        elif event == "end" and element.tag == f"{ODS}table-row":
            rows, column = count(element, "rows-repeated"), 0
            for cell in element:
                columns = count(cell, "columns-repeated")
                if len(cell) or any("value" in key for key in cell.attrib):
                    height, width = row + rows, max(width, column + columns)
                    filled += rows * columns
                    size += rows * columns * (32 + sum(map(len, cell.itertext())))
                down, across = count(cell, "rows-spanned"), count(cell, "columns-spanned")
                if down * across > 1:
                    merges[name].append(((row, column), (row + down - 1, column + across - 1)))
                column += columns
            row += rows
            element.clear()
    return merges


def _check_extent(name: str, height: int, width: int, filled: int) -> None:
    if height * width > max(MAX_SPARSE_SHEET_CELLS, CELLS_PER_FILLED * filled):
        message = _(
            "The sheet {name} reaches row {row:,} and column {column:,} but is almost empty; the "
            "limit for such a sheet is {limit:,} cells. Delete the stray cells far from the table."
        )
        raise TableError(
            message.format(
                name=quoted(name), row=height, column=width, limit=MAX_SPARSE_SHEET_CELLS
            )
        )
    check_size(height, width, with_margins=True)


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).upper() if isinstance(value, bool) else str(value)
