"""Whatever the bytes, the outcome is a sound result or a message for the visitor."""

import contextlib
import csv
import io

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from boundarylab.choices.building import build_dataset, encode_rows
from boundarylab.choices.target import default_choices, target_codes
from boundarylab.columns.by_class import distribution_by_class, find_giveaway
from boundarylab.columns.profile import profile_columns
from boundarylab.errors import DataError
from boundarylab.tables import SEPARATORS, ReadOptions, TableError, read_table

WORDS = ["", "1", "0", "2.5", "1,234", "007", "-", "(3)", "$4", "5%", "1e999", "inf", "nan", "NA"]
WORDS += ["a", "A", "é", "Total", "# x", "#", "1/2/2024", "2024-02-30", "9999-01-01", "3 kg", "٣"]
MARKS = [*",;\t| \n\r\"'\0\ufeff\x1f\x85", "\n\n", "   ", "sep=", "@data", "@attribute "]

scraps = st.lists(st.sampled_from(WORDS + MARKS), max_size=40).map("".join)
grids = st.builds(
    lambda rows, mark: "\n".join(mark.join(row) for row in rows),
    st.integers(1, 4).flatmap(
        lambda width: st.lists(
            st.lists(st.sampled_from(WORDS), min_size=width, max_size=width + 1), max_size=25
        )
    ),
    st.sampled_from([",", ";", "\t", "  "]),
)
options = st.just(ReadOptions()) | st.builds(
    ReadOptions,
    header_row=st.none() | st.integers(0, 4),
    separator=st.sampled_from([None, *SEPARATORS]),
    decimal=st.sampled_from([None, ".", ","]),
)


@given(st.binary() | (scraps | grids | st.text()).map(str.encode), options)
def test_any_bytes_give_a_dataset_or_a_message(data, options):
    try:
        table = read_table(data, "any.csv", options)
    except TableError:
        return
    assert table.frame.size and table.frame.columns.is_unique
    columns = profile_columns(table.frame)
    choices = default_choices(table, columns)
    y, _ = target_codes(table, choices)
    find_giveaway(table.frame, columns, choices.target, y)
    for column in columns:
        assert distribution_by_class(table.frame[column.name], y).counts.sum() <= len(y)
    with contextlib.suppress(DataError):
        dataset = build_dataset(table, choices)
        assert not np.isinf(dataset.X).any()
        np.testing.assert_array_equal(encode_rows(dataset, table.frame)[y >= 0], dataset.X)


@given(
    st.lists(
        st.tuples(
            st.floats(allow_nan=False, allow_infinity=False),
            st.text('bcd,;"\n |', max_size=6).map(lambda text: f"x{text}x"),
            st.integers(-(10**9), 10**9),
        ),
        min_size=1,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read_back(rows, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("a", "b", "c"), *rows])
    table = read_table(text.getvalue().encode(), "any.csv", ReadOptions(keep_spellings=True))
    assert list(table.frame.itertuples(index=False, name=None)) == rows
