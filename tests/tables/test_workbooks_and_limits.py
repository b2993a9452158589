import datetime
import io
import zipfile

import openpyxl
import pytest

from boundarylab.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from boundarylab.tables import ReadOptions, TableError, read_table

PETS = [["mass", "kind"], [1.234, "cat"], [5.678, "dog"], [2.345, "cat"]]


def workbook(sheets, stray=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if stray:
        sheet[stray] = "x"
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def test_a_cover_sheet_is_passed_over_and_any_sheet_can_be_chosen():
    data = workbook({"About": [["Our pets"]], "Pets": PETS, "Old": PETS[:3]})
    table = read_table(data, "pets.xlsx")
    assert (table.sheets, table.detected.sheet) == (("About", "Pets", "Old"), "Pets")
    assert len(read_table(data, "pets.xlsx", ReadOptions(sheet="Old")).frame) == 2
    with pytest.raises(TableError, match="no sheet “New”"):
        read_table(data, "pets.xlsx", ReadOptions(sheet="New"))


def test_stored_values_keep_their_meaning_beside_typed_ones():
    day = datetime.date(2024, 2, 1)
    rows = [["Pets"], [], [None, "mass", "fee", "tame", "seen"]]
    rows += [[None, 1.234, "2,5", True, day], [None, 5.678, "3,5", False, day]]
    table = read_table(workbook({"Pets": rows}), "pets.xlsx")
    assert table.detected.header_row == 3
    assert table.frame.iloc[0].tolist() == [1.234, 2.5, "TRUE", "2024-02-01"]


@pytest.mark.parametrize("stray", ["XFD1048576", "ZZ900000"])
def test_one_far_off_cell_is_refused_by_its_address(stray):
    with pytest.raises(TableError, match=r"reaches row .* almost empty"):
        read_table(workbook({"Pets": PETS}, stray), "pets.xlsx")


def test_a_workbook_is_measured_unpacked():
    data = io.BytesIO(workbook({"Pets": PETS}))
    with (
        zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet2.xml", "w") as part,
    ):
        for _ in range(MAX_BYTES // 2**20):
            part.write(bytes(2**20))
    with pytest.raises(TableError, match=r"Unpacked.*200 MB"):
        read_table(data.getvalue(), "pets.xlsx")


@pytest.mark.parametrize(
    ("row", "cells", "rows", "limit"),
    [
        (b"1", 2, MAX_ROWS + 1, "1,000,000 rows"),
        (b'"1"', 1, 3 * MAX_ROWS, "1,000,000 rows"),
        (b"1", MAX_COLUMNS + 1, 3, "1,000 columns"),
        (b"1", 200_000, 3, "1,000 columns"),
    ],
)
def test_past_a_limit(row, cells, rows, limit):
    with pytest.raises(TableError, match=limit):
        read_table((b",".join([row] * cells) + b"\n") * rows, "large.csv")


def test_past_the_size_limit():
    with pytest.raises(TableError, match="200 MB"):
        read_table(bytes(MAX_BYTES + 1), "large.csv")


def test_at_the_limits():
    assert len(read_table(b"Title\na,b\n" + b"1,2\n" * MAX_ROWS, "long.csv").frame) == MAX_ROWS
    wide = (b"1," * MAX_COLUMNS + b"\n") * 3
    assert read_table(wide, "wide.csv").frame.shape == (3, MAX_COLUMNS)
    assert len(read_table(b"a,b\n" + b'1,"x\ny\nz"\n' * 400_000, "notes.csv").frame) == 400_000
