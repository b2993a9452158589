"""One small table, saved in the ways that people save tables."""

import pandas as pd
import pytest

from boundarylab.tables import NO_HEADER, ReadOptions, TableError, read_table

HEADER = "height,weight,kind"
ROWS = ["1.5,60,cat", "1.75,72,dog", "1.6,55,cat", "1.8,90,dog", "1.7,68,dog"]
BODY = "\n".join(ROWS) + "\n"
CLEAN = f"{HEADER}\n{BODY}"
VALUES = [[1.5, 60, "cat"], [1.75, 72, "dog"], [1.6, 55, "cat"], [1.8, 90, "dog"], [1.7, 68, "dog"]]


def read(text, **options):
    data = text if isinstance(text, bytes) else text.encode()
    return read_table(data, "table.txt", ReadOptions(**options))


def cells(table):
    rows = table.frame.astype(object).to_numpy()
    return [[None if pd.isna(cell) else cell for cell in row] for row in rows]


def inside(line):
    return "\n".join([HEADER, *ROWS[:2], line, *ROWS[2:]])


def each_line(change):
    return "\n".join(change(line) for line in CLEAN.splitlines())


SAME_TABLE = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": CLEAN.replace(",", " ").replace(".", ","),
    "aligned": each_line(lambda line: "{:>8} {:>8}  {:<6}".format(*line.split(","))),
    "CR": CLEAN.replace("\n", "\r"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CRCRLF": CLEAN.replace("\n", "\r\r\n"),
    "DOS end mark": CLEAN + "\x1a",
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "quoted": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "quoted and spaced": each_line(lambda line: '"' + line.replace(",", '", "') + '"'),
    "single quotes": CLEAN.replace("cat", "'cat'").replace("dog", "'dog'"),
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "trailing comma in rows only": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "margin": each_line(lambda line: "," + line),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "spreadsheet's empty foot": CLEAN + ",,\n" * 1_100_000,
}
WITH_A_NOTE = {
    "title": ("Pets\n\n" + CLEAN, "row 1"),
    "padded title": ("Pets,,\n,,\n" + CLEAN, "row 1"),
    "title with a comma": ("Pets, by size\n" + CLEAN, "row 1"),
    "title with as many commas": ("Pets, big, and small\n\n" + CLEAN, "row 1"),
    "keys and values": ("Year,2024\nClinic,North\n" + CLEAN, "rows 1 and 2"),
    "title over spaces": ("Some pets of ours\n\n" + CLEAN.replace(",", " "), "row 1"),
    "group header": ("size,,\n" + CLEAN, "row 1"),
    "comments": ('# 5" pets, a, b, c\n% more\n# x, y, z\n' + CLEAN, "rows 1, 2 and 3"),
    "comment inside": (inside("# checked, twice, by us"), "row 4"),
    "units": (f"{HEADER}\nm,kg,\n{BODY}", "rows 1 and 2"),
    "units for all": (f"{HEADER}\n(m),(kg),(text)\n{BODY}", "rows 1 and 2"),
    "empty rows": (inside("\n,,"), "rows 4 and 5 as empty"),
    "repeated header": (inside(HEADER), "row 4"),
    "section title": (inside("Second visit,,"), "row 4"),
    "total": (CLEAN + "Total,345,\n", "row 7"),
    "footnotes": (CLEAN + "\nSource: our clinic, 2024\n* weighed wet\n", "rows 8 and 9"),
    "footnote with commas": (CLEAN + "\nWeighed wet, before lunch, by us, twice\n", "row 8"),
    "dashes for units": (f"{HEADER}\n-,-,\n{BODY}", "row 2"),
    "Markdown": (
        f"|{HEADER}|\n|---,---,:--|\n".replace(",", "|")
        + "".join(f"|{row.replace(',', '|')}|\n" for row in ROWS),
        "row 2",
    ),
    "second table": (CLEAN + "\nleast,most,of\n1,2,all\n", "rows 8 and 9"),
    "rows wrapped in quotes": (each_line(lambda line: f'"{line}"'), "wrapped"),
    "a cell too many": (inside("1,9,80,dog"), "too many cells in row 4"),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_the_way_of_saving_does_not_matter(name):
    table = read(SAME_TABLE[name])
    assert (list(table.frame), cells(table)) == (HEADER.split(","), VALUES)


@pytest.mark.parametrize("name", WITH_A_NOTE)
def test_what_is_not_data_is_skipped_and_named(name):
    text, mention = WITH_A_NOTE[name]
    table = read(text)
    assert (list(table.frame), cells(table)) == (HEADER.split(","), VALUES)
    assert any(mention in note for note in table.notes)


def test_a_clean_table_needs_no_notes_and_reports_its_settings():
    table = read(CLEAN)
    assert table.notes == ()
    assert table.detected == ReadOptions(None, 1, ",", ".", "utf-8")
    assert cells(read_table(CLEAN.encode(), "again.csv", table.detected)) == VALUES


@pytest.mark.parametrize("separator", [",", " ", "\t", "   "])
@pytest.mark.parametrize("above", ["", "Pets\n", "# pets\n"])
def test_without_a_header(separator, above):
    table = read(above + BODY.replace(",", separator))
    assert not table.has_header
    assert cells(table) == VALUES


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("# " + CLEAN, HEADER.split(","), 5),
        ("# " + CLEAN.replace(",", " "), HEADER.split(","), 5),
        ("#,name\n1,a\n2,b\n", ["#", "name"], 2),
        ("% fat,age\n1,2\n3,4\n", ["% fat", "age"], 2),
        ("colour,n\n#ff0000,1\n#00ff00,2\nred,3\n", ["colour", "n"], 3),
        ("land,2022,2023\nPeru,1.5,2\nChad,2.5,3\nFiji,1,1\n", ["land", "2022", "2023"], 3),
        ("0,1,2\n.5,.1,1\n.2,.7,0\n.3,.3,1\n", ["0", "1", "2"], 3),
        ("sky,play\nsun,no\nrain,yes\nsun,yes\n", ["sky", "play"], 3),
        ("sun,no\nrain,yes\nsun,yes\nrain,no\n", ["column 1", "column 2"], 4),
        ("age,smoker\n30,smoker\n40,never\n50,smoker\n", ["age", "smoker"], 3),
        ("a,a,,a (2)\n1,2,3,4\n", ["a", "a (3)", "column 3", "a (2)"], 1),
        (",x,y\n0,1.5,a\n1,2.5,b\n", ["row name", "x", "y"], 2),
        ('"x" "y"\n"1" 1.5 "a b"\n"2" 2.5 "c"\n', ["row name", "x", "y"], 2),
        ("sep=;\nx;y\na;b\nc;d\n", ["x", "y"], 2),
        ("x,empty\n1,\n2,\n", ["x", "empty"], 2),
        ("x,y\n1,a", ["x", "y"], 1),
        ("city\nNew York\nSan Juan\nLos Angeles\n", ["city"], 3),
        ("price\n1,5\n2,25\n3\n", ["price"], 3),
        ("1\n2\n3\n", ["column 1"], 3),
        ("kind,n\nTotal,1\nPartial,2\nTotal,3\n", ["kind", "n"], 3),
        ("kind,n\nGood,1\nPoor,2\nGood,4\nAverage,3\n", ["kind", "n"], 4),
        ("kind,n\nA,1\nB,2\nA,4\nTotal,7\nMean,2.33\n", ["kind", "n"], 3),
        ("kind,n\nA,1\nB,2\nA,4\nTotal,5\n", ["kind", "n"], 4),
        ("kind,n\nA,1\nB,2\nTotal,3\n", ["kind", "n"], 2),
        ("name,n,kind\nAl,1,x\nBo,,\nCy,2,y\nDi,3,y\n", ["name", "n", "kind"], 4),
        ("n,kind\noops,a\n1,b\n2,a\n3,a\n4,b\n", ["n", "kind"], 5),
        ("a,b,c,d\n1,,,\n2,3,4,x\n5,6,7,y\n8,,,\n", list("abcd"), 4),
    ],
)
def test_names_and_row_count(text, names, rows):
    frame = read(text).frame
    assert (list(frame), len(frame)) == (names, rows)


def test_aligned_cells_may_be_empty_or_hold_spaces():
    lines = ["city        rain  wet", "New York    12.5  yes", "Lima              no"]
    text = "\n".join([*lines, "Oslo         7.0  yes"])
    assert cells(read(text)) == [
        ["New York", 12.5, "yes"],
        ["Lima", None, "no"],
        ["Oslo", 7, "yes"],
    ]


def test_a_short_row_keeps_its_place_and_is_named():
    table = read(inside("1.9,80"))
    assert cells(table) == [*VALUES[:2], [1.9, 80, None], *VALUES[2:]]
    assert "row 4" in table.notes[0]


def test_quoted_cells_hold_anything():
    table = read('n,say\n1,"a,\n\n""b"""\n2,5" nail\n3,\n')
    assert cells(table) == [[1, 'a,\n\n"b"'], [2, '5" nail'], [3, None]]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('"\tlate, again"', "late, again"),
        ('"C:\\"', "C:\\"),
        ('"say \\"hi\\", twice"', 'say "hi", twice'),
        ('"a \\""b"', 'a \\"b'),
    ],
)
@pytest.mark.parametrize("foot", ["", "\nSource: us"])
def test_quoted_cells_are_read_alike_with_or_without_a_footnote(written, meant, foot):
    assert cells(read(f"n,say\n1,{written}\n2,b\n3,b{foot}")) == [[1, meant], [2, "b"], [3, "b"]]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id,name,price (£)\n" + "1,Ann,£5.50\n" * 50, "cp1252"),
        ("Größe,süß\n1,ja\n", "cp1252"),
        ("体重,类别\n1,是\n", "gbk"),
        ("рост,класс\n1,да\n", "cp1251"),
    ],
)
def test_encodings(text, encoding):
    assert ",".join(read(text.encode(encoding)).frame) == text.split("\n")[0]


def test_overrides():
    assert len(read(CLEAN, header_row=NO_HEADER).frame) == 6
    assert list(read(CLEAN, header_row=2).frame) == ROWS[0].split(",")
    assert list(read("a;b,c\n1;2,3\n", separator=",").frame) == ["a;b", "c"]
    assert list(read("é,b\n1,2\n".encode("mac_roman"), encoding="mac_roman").frame) == ["é", "b"]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "no cells"),
        (HEADER, {}, "no rows"),
        (HEADER, {"header_row": 1}, "no rows"),
        (CLEAN, {"header_row": 40}, "Row 40"),
        ("é".encode("cp1252"), {"encoding": "utf-8"}, "not utf-8"),
        (CLEAN, {"encoding": "no such"}, "encoding"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), {}, "not a text file"),
        ('[{"a": 1},\n{"a"', {}, "JSON is broken near"),
        ("<html><table>", {}, "a document"),
        (b"PK\x03\x04 and no more", {}, "damaged"),
        (CLEAN.replace(".", ","), {}, "4 cells, but the header has 3"),
    ],
)
def test_refusals_name_the_cause(text, options, cause):
    with pytest.raises(TableError, match=cause):
        read(text, **options)
