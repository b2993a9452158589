"""Typed values and second files follow the training table, and cells come back as given."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boundarylab.choices import build_dataset, default_choices, encode_rows
from boundarylab.columns import profile_columns
from boundarylab.tables import (
    Table,
    TableError,
    original_cells,
    read_table,
    read_typed,
    spell_value,
    write_beside,
)

LINES = [
    "Day; Fee ;rate;mass;age;Paid",
    "29/01/2024;2.339,09;0.25;12,5 kg;26;Yes",
    "01/02/2024;-12,50;1.5;7 kg;unknown;no",
    "03/02/2024;900,00;0.75;3,25 kg;-5;yes",
    "04/02/2024;15,00;2.125;9 kg;41;Yes",
    "05/02/2024;16,00;2.5;8 kg;40;no",
]
TABLE = read_table("\n".join(["Fees", *LINES, "", "Source: us"]).encode(), "fees.csv")


@pytest.mark.parametrize(
    ("column", "text", "value", "understood"),
    [
        ("Day", "01/12/2024", "2024-12-01", "2024-12-01"),
        ("Day", "5 March 2024", "2024-03-05", "2024-03-05"),
        ("Fee", "8.500", 8500, "8500"),
        ("Fee", "8,5", 8.5, "8.5"),
        ("Fee", "8.5", 8.5, "8.5"),
        ("rate", "8.500", 8.5, "8.5"),
        ("mass", "1.200 kg", 1200, "1200"),
        ("age", "unknown", None, ""),
        ("age", "(blank)", None, ""),
        ("Paid", " YES", "Yes", "Yes"),
        ("Paid", "soon", "soon", "soon"),
        ("Paid", "", None, ""),
    ],
)
def test_typed_text_is_read_as_its_column_was(column, text, value, understood):
    assert read_typed(TABLE, column, text) == (value, understood)


@pytest.mark.parametrize(
    ("column", "text", "example"),
    [("Fee", "much", "2,5"), ("mass", "3 lb", "2,5 kg"), ("Day", "31/02/2024", "25/12/2024")],
)
def test_what_cannot_be_read_is_refused_with_an_example(column, text, example):
    with pytest.raises(TableError, match=example):
        read_typed(TABLE, column, text)


def test_a_date_is_not_guessed_where_the_table_shows_no_order():
    table = Table(pd.DataFrame({"day": ["2024-01-29"]}))
    assert read_typed(table, "day", "25/12/2024").value == "2024-12-25"
    with pytest.raises(TableError, match="2024-12-25"):
        read_typed(table, "day", "01/12/2024")


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["Fee", "rate", "mass"]))
def test_a_spelt_number_is_read_back(value, column):
    assert read_typed(TABLE, column, spell_value(TABLE, column, value)).value == value


def test_days_are_spelt_in_the_columns_order():
    assert spell_value(TABLE, "Day", 31.0) == "01/02/1970"
    assert spell_value(TABLE, "Day", 31.5) == "01/02/1970 12:00:00"


def test_typed_values_reach_the_model():
    dataset = build_dataset(TABLE, default_choices(TABLE, profile_columns(TABLE.frame), "Paid"))
    row = {name: [read_typed(TABLE, name, "8.500").value] for name in dataset.names}
    assert encode_rows(dataset, pd.DataFrame(row)).tolist() == [[8500, 8.5, 8500, 8500]]


def test_a_second_file_is_read_column_by_column_like_the_first():
    text = b"day;fee;rate;mass\n01/12/2024;8.500;8.500;2 kg\n02/12/2024;12,5;1.250;n/a\n"
    frame = read_table(text, "new.csv", like=TABLE).frame
    assert frame.iloc[0].tolist() == ["2024-12-01", 8500, 8.5, 2]


def test_a_second_file_that_shows_another_notation_keeps_its_own():
    text = b"Fee,rate\n8.500,0.5\n1.250,0.25\n"
    assert read_table(text, "new.csv", like=TABLE).frame["Fee"].tolist() == [8.5, 1.25]


def test_the_cells_come_back_unchanged():
    cells = original_cells(TABLE)
    assert [";".join(row) for row in [cells.columns, *cells.to_numpy()]] == LINES


def test_added_columns_follow_the_files_separator_and_decimal_mark():
    saved = write_beside(TABLE, pd.DataFrame({"guess": "=a", "p": [0.25] * 5}))
    expected = [f"{LINES[0]};guess;p", *(f"{line};'=a;0,25" for line in LINES[1:])]
    assert saved.decode("utf-8-sig").splitlines() == expected
