import datetime
import io
import zipfile

import openpyxl
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P

from boundarylab.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from boundarylab.tables import ReadOptions, TableError, read_table
from boundarylab.tables.upload import Upload

PETS = [["mass", "kind"], [1.234, "cat"], [5.678, "dog"], [2.345, "cat"]]


def workbook(sheets, stray=None, merged=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for top, left, bottom, right in merged:
        sheet.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    if stray:
        sheet[stray] = "x"
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def old_workbook(sheets, merged=()):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                sheet.write(i, j, cell)
    for top, left, bottom, right in merged:
        sheet.merge(top, bottom, left, right)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def open_workbook(sheets, merged=(), repeats=1):
    book, ends = OpenDocumentSpreadsheet(), {span[:2]: span[2:] for span in merged}
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := Table(name=name))
        for i, row in enumerate(rows):
            sheet.addElement(line := TableRow(numberrowsrepeated=repeats))
            for j, value in enumerate(row):
                if value is None:
                    line.addElement(CoveredTableCell())
                    continue
                bottom, right = ends.get((i, j), (i, j))
                kind = {"valuetype": "float", "value": value}
                cell = TableCell(
                    numberrowsspanned=bottom - i + 1,
                    numbercolumnsspanned=right - j + 1,
                    **({"valuetype": "string"} if isinstance(value, str) else kind),
                )
                cell.addElement(P(text=str(value)))
                line.addElement(cell)
    data = io.BytesIO()
    book.write(data)
    return data.getvalue()


every_kind = pytest.mark.parametrize("save", [workbook, old_workbook, open_workbook])


@every_kind
def test_merged_titles_headers_and_groups(save):
    rows = [["Our trial"], ["group", "Before", None, "After", None, "ok"]]
    rows += [[None, "mass", "pulse", "mass", "pulse", None]]
    rows += [[{0: "diet", 3: "none"}.get(n), n + 0.125, 60, n, 70, "ny"[n % 2]] for n in range(6)]
    merged = [(0, 0, 0, 5), (1, 0, 2, 0), (1, 1, 1, 2), (1, 3, 1, 4), (1, 5, 2, 5)]
    frame = read_table(save({"S": rows}, merged=[*merged, (3, 0, 5, 0), (6, 0, 8, 0)]), "a").frame
    pairs = ["Before: mass", "Before: pulse", "After: mass", "After: pulse"]
    assert list(frame) == ["group", *pairs, "ok"]
    assert frame["group"].tolist() == ["diet"] * 3 + ["none"] * 3
    assert frame["Before: mass"].tolist() == [n + 0.125 for n in range(6)]


@every_kind
def test_a_codebook_is_passed_over_though_it_is_larger(save):
    codebook = [[f"v{n}", f"What v{n} means", f"Asked in week {n}"] for n in range(12)]
    data = [["x", "kind"], *([n, "ab"[n % 2]] for n in range(10))]
    table = read_table(save({"Codes": codebook, "Data": data}), "a")
    assert (table.detected.sheet, table.frame.shape) == ("Data", (10, 2))


def test_a_workbook_may_keep_its_parts_anywhere():
    moved = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook({"Pets": PETS}))) as old,
        zipfile.ZipFile(moved, "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name.removeprefix("xl/"), old.read(name).replace(b"xl/", b""))
    assert read_table(moved.getvalue(), "a").frame["mass"].tolist() == [1.234, 5.678, 2.345]


def test_repeats_are_counted_before_a_sheet_is_loaded():
    with pytest.raises(TableError, match="1,000,000 rows"):
        read_table(open_workbook({"Pets": PETS}, repeats=10**6), "a")
    with pytest.raises(TableError, match="unpacked"):
        read_table(open_workbook({"Long": [["x" * 30_000]]}, repeats=10_000), "a")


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


def test_an_xls_file_is_measured_before_it_is_loaded(monkeypatch):
    monkeypatch.delattr("boundarylab.tables.formats.workbook.CalamineWorkbook")
    with pytest.raises(TableError, match="row 60,001 and column 200 but is almost empty"):
        read_table(old_workbook({"Far": [*[[]] * 60_000, [*[""] * 199, "x"]]}), "a")
    with pytest.raises(TableError, match="unpacked"):
        read_table(old_workbook({"Long": [["x" * 30_000]] * 8_000}), "a")


def test_a_workbook_is_measured_unpacked():
    data = io.BytesIO(workbook({"Pets": PETS}))
    with (
        zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet2.xml", "w") as part,
    ):
        for _ in range(MAX_BYTES // 2**20):
            part.write(bytes(2**20))
    with pytest.raises(TableError, match=r"200 MB.*unpacked"):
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


def test_a_stray_cell_on_another_sheet_and_numbers_as_names_change_nothing():
    book = openpyxl.Workbook()
    book.active.append(["sample", 400.125, 400.375, "kind", "label"])
    for i in range(150):
        book.active.append([f"s{i}", i + 0.234, -2.5 * i, [0.125, "high"][i % 2], "ab"[i % 2]])
    book.create_sheet("scratch")["ZZ90000"] = "x"
    book.save(saved := io.BytesIO())
    frame = read_table(saved.getvalue(), "a.xlsx").frame
    assert Upload("a.xlsx", saved.getvalue()).reading_bytes < 2**29
    assert [*frame] == ["sample", "400.125", "400.375", "kind", "label"]
    assert (frame["400.125"][1], frame["kind"][0]) == (1.234, "0.125")
