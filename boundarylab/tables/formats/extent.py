"""Measures a workbook's sheets from their XML, since loading one lays out every cell."""

import re
from collections import defaultdict
from xml.etree import ElementTree
from zipfile import ZipFile

from boundarylab.limits import MAX_SPARSE_SHEET_CELLS
from boundarylab.locale import _
from boundarylab.locale.formats import quoted

from ..grid import check_size, check_unpacked
from ..table import TableError

Merged = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column)

FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]+)(\d+)["'][^>/]*>""")
SHARED_TEXT = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)""")
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
CELLS_PER_FILLED = 20


def check_xlsx_sheet(archive: ZipFile, name: str) -> None:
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


def check_ods(archive: ZipFile) -> dict[str, list[Merged]]:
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
