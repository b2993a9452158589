"""Excel and OpenDocument workbooks. Loading lays out every cell, so sheets are measured first."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from xml.etree import ElementTree

import numpy as np
import xlrd
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from boundarylab.limits import MAX_SPARSE_SHEET_CELLS
from boundarylab.locale import _
from boundarylab.locale.formats import quoted, sentences

from ..grid import SPARE_COLUMNS, SPARE_ROWS, Grid, RawTable, check_size
from ..layout import Layout
from ..table import ReadOptions, TableError
from .declared import read_orange

SIGNATURE = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")
ROWS_JUDGED, CELLS_PER_FILLED = 100, 20
FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]+)(\d+)["'][^>/]*>""")
SHARED_TEXT = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)""")
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class Extent:
    rows: int = 0  # up to the furthest filled cell
    columns: int = 0
    filled: int = 0
    size: int = 0  # bytes, with repeated text spelt out
    merges: Any = None  # a list for an ods sheet, as calamine does not give those

    @property
    def loadable(self) -> int:
        most = max(MAX_SPARSE_SHEET_CELLS, CELLS_PER_FILLED * self.filled)
        return min(self.rows * self.columns, most)

    def check(self, name: str) -> None:
        if self.rows * self.columns > self.loadable:
            at = {"name": quoted(name), "row": self.rows, "column": self.columns}
            cause = _("{name} reaches row {row} and column {column} but is almost empty.", **at)
            raise TableError(sentences(cause, _("Delete the stray cells far from the table.")))
        check_size(self.rows - SPARE_ROWS, self.columns - SPARE_COLUMNS, self.size)


def read_workbook(data: bytes, options: ReadOptions) -> RawTable:
    extents, book = measure(data), CalamineWorkbook.from_filelike(io.BytesIO(data))
    if (name := options.sheet or _likeliest_sheet(book, extents)) not in extents:
        raise TableError(_("There is no sheet {name}. Choose another.", name=quoted(name)))
    extents[name].check(name)
    merges = extents[name].merges
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges is None)
    cells = np.array(sheet.to_python(skip_empty_area=False), object, ndmin=2)
    filled = (cells != "").sum(axis=1)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if merges is None else merges:
        # A merged cell stands for all that it covers, unless it is alone in its row, as a title is.
        if top < len(cells) and left < cells.shape[1] and (filled[top] > 1 or right == left):
            cells[top : bottom + 1, left : right + 1] = cells[top, left]
    grid = Grid.of([_as_text(cell, options.decimal) for cell in row] for row in cells if len(row))
    found = ReadOptions(name, options.header_row)
    raw = read_orange(grid, found) or Layout(grid, found).table()
    names = [re.sub(r"^(-?\d+\.\d{3})0$", r"\1", name) for name in raw.names]  # see `_as_text`
    return replace(raw, names=names, sheets=tuple(extents))


def _likeliest_sheet(book: CalamineWorkbook, extents: dict[str, Extent]) -> str:
    """The first with nearly as much data as any: numbers and repeated labels, not prose."""
    shown = {each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible}
    scores = dict.fromkeys([name for name in extents if name in shown] or extents, 100.0)
    for name in scores if len(scores) > 1 else ():
        with suppress(TableError):  # such a sheet is refused only if no other holds much more
            extents[name].check(name)
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(nrows=ROWS_JUDGED)
            cells = [(j, cell) for row in rows for j, cell in enumerate(row) if cell != ""]
            scores[name] = len(cells) - 0.9 * sum(isinstance(cell, str) for _j, cell in set(cells))
    return next(name for name, score in scores.items() if 2 * score >= max(scores.values()))


def _as_text(value: object, decimal: str | None) -> str:
    if isinstance(value, float):  # A fourth decimal keeps a stored 1.234 from being taken for 1234.
        is_ambiguous = decimal != "." and 1 < abs(value) < 1000 and repr(value)[-4:-3] == "."
        return repr(value).removesuffix(".0") + "0" * is_ambiguous
    return str(value).upper() if isinstance(value, bool) else str(value).replace("\0", "")


def measure(data: bytes) -> dict[str, Extent]:
    sheets = _measure_xls(data)
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_size(unpacked=sum(part.file_size for part in archive.infolist()))
        if "content.xml" not in archive.namelist():
            return dict(_measure_xlsx(archive))
        sheets = _measure_ods(archive)
    for name, each in (extents := dict(sheets)).items():  # these formats load all sheets at once
        each.check(name)
    check_size(unpacked=sum(each.size for each in extents.values()))
    return extents


def _measure_xlsx(archive: zipfile.ZipFile) -> Iterator[tuple[str, Extent]]:
    paths = {f"/{path}".replace("\\", "/").lower(): path for path in archive.namelist()}

    def part(ending: str) -> bytes:  # writers differ in their folders, slashes and letter case
        ending = "/" + ending.lower().lstrip("./")
        return next((archive.read(paths[path]) for path in paths if path.endswith(ending)), b"")

    links = {e.get("Id"): e.attrib["Target"] for e in ElementTree.XML(part("workbook.xml.rels"))}
    lengths = list(map(len, re.split(rb"<(?:\w+:)?si\b", part("sharedStrings.xml"))[1:]))
    for sheet in ElementTree.XML(part("workbook.xml")).iterfind(".//{*}sheet"):
        path = next(links[value] for key, value in sheet.items() if key.endswith("}id"))
        xml, rows, filled, columns = part(path), 0, 0, {b""}
        for cell in FILLED_CELL.finditer(xml):
            rows, filled = max(rows, int(cell[2])), filled + 1
            columns.add(cell[1].upper())
        width = max(sum((c - 64) * 26**k for k, c in enumerate(each[::-1])) for each in columns)
        size = max(len(xml), sum(lengths[int(cell[1])] for cell in SHARED_TEXT.finditer(xml)))
        if b"sheetData" in xml:  # not a chart
            yield sheet.attrib["name"], Extent(rows, width, filled, size)


def _measure_xls(data: bytes) -> Iterator[tuple[str, Extent]]:
    """Unlike calamine, xlrd can load one sheet at a time, with no padding and no copies of text."""
    lean = {"on_demand": True, "ragged_rows": True, "ignore_workbook_corruption": True}
    book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), **lean)
    for sheet in book:
        sizes = [len(str(c.value)) for row in sheet.get_rows() for c in row if c.value != ""]
        yield sheet.name, Extent(sheet.nrows, sheet.ncols, len(sizes), sum(sizes))
        book.unload_sheet(sheet.name)


def _measure_ods(archive: zipfile.ZipFile) -> Iterator[tuple[str, Extent]]:
    def count(element: ElementTree.Element, attribute: str) -> int:
        return abs(int(element.get(f"{ODS}number-{attribute}", 1)))

    sheet, row = Extent(merges=[]), 0
    for _event, element in ElementTree.iterparse(archive.open("content.xml")):
        if element.tag == f"{ODS}table":
            yield element.get(f"{ODS}name", ""), sheet
            sheet, row = Extent(merges=[]), 0
        elif element.tag == f"{ODS}table-row":
            rows, column = count(element, "rows-repeated"), 0
            for cell in element:
                columns = count(cell, "columns-repeated")
                if len(cell) or any("value" in key for key in cell.attrib):
                    sheet.rows, sheet.columns = row + rows, max(sheet.columns, column + columns)
                    sheet.filled += rows * columns
                    sheet.size += rows * columns * (32 + sum(map(len, cell.itertext())))
                down, across = count(cell, "rows-spanned"), count(cell, "columns-spanned")
                if down * across > 1:
                    sheet.merges.append(((row, column), (row + down - 1, column + across - 1)))
                column += columns
            row += rows
            element.clear()
