"""Excel workbooks: bytes to a grid of cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    SheetMetadata,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from boundarylab.limits import MAX_BYTES, MAX_MEGABYTES
from boundarylab.locale.formats import listed, quoted

from .grid import Grid, check_size
from .table import ReadOptions, TableError

ZIP_SIGNATURE = b"PK\x03\x04"
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]+)(\d+)["'][^>/]*>""")
SCAN_BYTES = 2**22
# The library lays out every cell up to the furthest one, so a large sheet must not be too empty.
SMALL_SHEET_CELLS = 2_000_000
CELLS_PER_FILLED = 20


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP_SIGNATURE, XLS_SIGNATURE))


def read_workbook(
    data: bytes, options: ReadOptions, notes: list[str]
) -> tuple[Grid, ReadOptions, tuple[str, ...]]:
    with _refusing_damage():
        sheet, names = _open_sheet(data, options.sheet)
        check_size(sheet.total_height, sheet.total_width, with_margins=True)
        rows = sheet.to_python(skip_empty_area=False)
    if len(names) > 1 and options.sheet is None:
        others = [name for name in names if name != sheet.name]
        notes.append(f"Read the sheet {quoted(sheet.name)}, and not {listed(others)}.")
    columns = [pa.array(map(_as_text, cells), pa.string()) for cells in zip(*rows, strict=True)]
    grid = Grid(columns, np.full(len(rows), len(columns)))
    return grid, replace(options, sheet=sheet.name, separator=None, encoding=None), names


def sheet_names(data: bytes) -> tuple[str, ...]:
    """The sheets to choose from, even if the usual one holds no table; none for other files."""
    if is_workbook(data):
        with suppress(TableError), _refusing_damage():
            return tuple(sheet.name for sheet in _open_book(data)[2])
    return ()


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except TableError:
        raise
    except BaseException as error:
        # Damaged archives fail in many ways, and a Rust panic is not an Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise TableError(
            "The file is damaged, locked with a password, or not an Excel workbook. "
            "Save the table as xlsx or CSV."
        ) from error


def _open_book(data: bytes) -> tuple[zipfile.ZipFile | None, CalamineWorkbook, list[SheetMetadata]]:
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(ZIP_SIGNATURE) else None
    if archive and sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
        raise TableError(
            f"Unpacked, the workbook is larger than the limit of {MAX_MEGABYTES} MB. "
            "Save the sheet as CSV, which is much smaller."
        )
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return archive, book, sheets


def _open_sheet(data: bytes, wanted: str | None) -> tuple[CalamineSheet, tuple[str, ...]]:
    """The sheet asked for, or else the first that is more than a cover page."""
    archive, book, sheets = _open_book(data)
    parts = _sheet_parts(archive) if archive else {}
    names = tuple(sheet.name for sheet in sheets)
    if wanted is not None and wanted not in names:
        raise TableError(f"There is no sheet {quoted(wanted)}. Choose from {listed(names)}.")
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    opened = []
    for name in visible if wanted is None else [wanted]:
        if archive:
            _check_extent(archive, parts[name], name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.width > 1 and sheet.height > 3:
            return sheet, names
        opened.append(sheet)
    return max(opened, key=lambda sheet: sheet.width * sheet.height), names


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    return {
        sheet.attrib["name"]: "xl/" + targets[link].removeprefix("/").removeprefix("xl/")
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")
        for key, link in sheet.attrib.items()
        if key.endswith("}id")
    }


def _check_extent(archive: zipfile.ZipFile, part: str, name: str) -> None:
    """Refuse a sheet from its cells' addresses, before any of them is loaded."""
    height = width = filled = 0
    last_column, rest = b"", b""
    with archive.open(part) as xml:
        while block := xml.read(SCAN_BYTES):
            block, _, rest = (rest + block).rpartition(b"<")
            if addresses := FILLED_CELL.findall(block):
                letters, numbers = zip(*addresses, strict=True)
                last_column = max({last_column, *letters}, key=_column_number)
                height, width = max(height, *map(int, set(numbers))), _column_number(last_column)
                filled += len(addresses)
    if height * width > max(SMALL_SHEET_CELLS, CELLS_PER_FILLED * filled):
        raise TableError(
            f"The sheet {quoted(name)} reaches row {height:,} and column {last_column.decode()} "
            f"but is almost empty; the limit for such a sheet is {SMALL_SHEET_CELLS:,} cells. "
            "Delete the stray cells far from the table."
        )
    check_size(height, width, with_margins=True)


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters.upper()[::-1]))


def _as_text(value: object) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A fourth decimal keeps a stored 1.234 from being taken for a thousand and more.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    return str(value).upper() if isinstance(value, bool) else str(value).strip()
