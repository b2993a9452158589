import io

import pandas as pd
import pytest

from boundarylab.tables import ReadOptions, read_table, write_csv


def column(written, name="value", separator="\t", **options):
    """The values and notes of a column that stands beside a plain one."""
    lines = [f"n{separator}{name}", *(f"{n}{separator}{cell}" for n, cell in enumerate(written))]
    table = read_table("\n".join(lines).encode(), "pasted.txt", ReadOptions(**options))
    return [None if pd.isna(cell) else cell for cell in table.frame[name]], " ".join(table.notes)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["1,234.56", "1,000", "2"], [1234.56, 1000, 2]),
        (["1.234,56", "1.000", "2"], [1234.56, 1000, 2]),
        (["1 234,56", "1\u202f000", "1\xa0000,5"], [1234.56, 1000, 1000.5]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["1.5", "2,5", "3.5"], [1.5, 2.5, 3.5]),
        (["(12)", "−3.5", "+4", "–1", "1e−2", "12-"], [-12, -3.5, 4, -1, 0.01, -12]),
        (["$1,200.00 ", "-$5", "$-5", "($7.50)", "$ -"], [1200, -5, -5, -7.5, None]),
        (["12,5 €", "3 EUR"], [12.5, 3]),
        (["１２．５", "3"], [12.5, 3]),
        (["low", "low.", "ｌｏｗ", "high"], ["low", "low", "low", "high"]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["12 kg", "7.5kg", "3 kg"], [12, 7.5, 3]),
        (["1", "?", "NA", "", "n/a", "-", "2"], [1, None, None, None, None, None, 2]),
        (["1", "inf", "-Infinity", "1e999", "2"], [1, None, None, None, 2]),
        (["00202", "00000", "00043"], [202, 0, 43]),
        (["02134", "90210", "10001"], ["02134", "90210", "10001"]),
        (["12345678901234567", "12345678901234568"], ["12345678901234567", "12345678901234568"]),
        (["0", "1", "2", "3+"] * 3, ["0", "1", "2", "3+"] * 3),
        (["None", "Mild", " Mild ", "?"], ["None", "Mild", "Mild", None]),
        (["NA", "EU", "APAC"], ["NA", "EU", "APAC"]),
        (["yes", "no", "NA"], ["yes", "no", None]),
        (["+", "-", "-"], ["+", "-", "-"]),
        (["True", "TRUE", "True", "False"], ["True", "True", "True", "False"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["caf\u00e9", "cafe\u0301", "tea"], ["café", "café", "tea"]),
        (["120/80", "130/85"], ["120/80", "130/85"]),
        (["10-20", "20-30"], ["10-20", "20-30"]),
        (["25/12/2024", "1/2/2024"], ["2024-12-25", "2024-02-01"]),
        (["12/25/24", "1/2/24", ""], ["2024-12-25", "2024-01-02", None]),
        (
            ["2024-03-05", "5 March 2024", "Mar 5th, 2024", "05-Mar-24", "2024年3月5日"],
            ["2024-03-05"] * 5,
        ),
        (
            ["2024-03-05T14:30:00Z", "3/25/2024 2:30 PM"],
            ["2024-03-05 14:30:00", "2024-03-25 14:30:00"],
        ),
    ],
)
def test_cells_mean_what_their_writer_meant(written, meant):
    assert column(written)[0] == meant


def test_a_damaged_cell_is_missing_and_reported_with_its_row():
    values, notes = column(["1.5", "2.5", "3.O", "4.5", "5.5"])
    assert values == [1.5, 2.5, None, 4.5, 5.5]
    assert "“3.O” in row 4" in notes


def test_an_ambiguous_comma_is_reported_and_can_be_settled():
    values, notes = column(["1,234", "5,678"])
    assert values == [1234, 5678]
    assert "“1,234” is read as 1234" in notes
    assert column(["1,234", "5,678"], decimal=",") == ([1.234, 5.678], "")
    assert column(["1,234", "5,678"], separator=";")[0] == [1.234, 5.678]


def test_other_columns_settle_an_ambiguous_mark():
    table = read_table(b"a\tb\n1.234\t0,5\n5.678\t1,25\n", "pasted.txt")
    assert table.frame["a"].tolist() == [1234, 5678]


def test_ambiguous_dates_are_reported_and_can_be_settled():
    values, notes = column(["01/02/2024", "03/04/2024"])
    assert values[0] == "2024-01-02"
    assert "either way" in notes
    assert column(["01/02/2024", "03/04/2024"], day_first=True)[0][0] == "2024-02-01"


def test_stray_case_is_joined_unless_kept_apart():
    written = ["Yes", "yes", "Yes", "YES", "No"]
    values, notes = column(written)
    assert values == ["Yes"] * 4 + ["No"]
    assert "“yes” and “YES” counted as “Yes”" in notes
    assert column(written, keep_spellings=True) == (written, "")


def test_the_frame_is_compact():
    data = b"n,kind\n" + b"1,a rather long label\n2,another long label\n" * 5000
    assert read_table(data, "long.csv").frame.memory_usage(deep=True).sum() < 2.1 * 10_000


def test_written_formulas_stay_text_and_numbers_stay_numbers():
    texts = ["=1+1", "-2+3", "@A1", " =1", "-5", "+", "体重", None]
    data = write_csv(pd.DataFrame({"=sum": pd.Categorical(texts), "x": -1.5}))
    assert data.startswith(b"\xef\xbb\xbf")
    back = pd.read_csv(io.BytesIO(data), keep_default_na=False)
    assert back["'=sum"].tolist() == ["'=1+1", "'-2+3", "'@A1", "' =1", "-5", "+", "体重", ""]
    assert back["x"].tolist() == [-1.5] * 8
