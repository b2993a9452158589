"""Formats other than delimited text and workbooks."""

import gzip
import io
import json
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from pyarrow import parquet
from sklearn.datasets import dump_svmlight_file

from boundarylab.choices import build_dataset, default_choices
from boundarylab.columns import profile_columns
from boundarylab.limits import MAX_MEGABYTES, MAX_ROWS
from boundarylab.tables import ReadOptions, TableError, original_cells, read_table
from boundarylab.tables.upload import Upload
from tests.tables.test_reading import cells, read

PETS = pd.DataFrame(
    {"mass": [1.234, None, 2.345, 3.456], "legs": [4, 2, 4, 4], "kind": ["cat", "hen"] * 2}
)
VALUES = [[1.234, 4, "cat"], [None, 2, "hen"], [2.345, 4, "cat"], [3.456, 4, "hen"]]
CSV = PETS.to_csv(index=False).encode()


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def saved(write, **options):
    write(data := io.BytesIO(), **options)
    return data.getvalue()


def dataset(data):
    table = read(data)
    return build_dataset(table, default_choices(table, profile_columns(table.frame)))


SAME_TABLE = {
    "gzip": gzip.compress(CSV),
    "zip from a Mac": zipped({"d/": "", "d/a.csv": CSV, "__MACOSX/d/._a.csv": bytes(999)}),
    "zip with a readme": zipped({"README.txt": "Read me. " * 99, "pets.data": CSV}),
    "zipped workbook": zipped({"pets.xlsx": saved(PETS.to_excel, index=False)}),
    "Parquet": PETS.to_parquet(),
    "Parquet of float32": PETS.astype({"mass": "float32", "kind": "category"}).to_parquet(),
    "Parquet of differences": PETS.to_parquet(
        use_dictionary=False, column_encoding={"kind": "DELTA_BYTE_ARRAY"}
    ),
    "JSON in a code fence": f"Here:\n```json\n{PETS.to_json(orient='records')}\n```\nMore?",
    "old Stata": saved(PETS.astype({"mass": "float32"}).to_stata, write_index=False),
    "Stata with long text": saved(
        PETS.to_stata, write_index=False, version=118, convert_strl=["kind"]
    ),
    "JSON lines": PETS.to_json(orient="records", lines=True),
    "JSON in an envelope": f'{{"count": 4, "results": {PETS.to_json(orient="records")}}}',
    "JSON of lists": json.dumps(PETS.to_dict("list"), indent=2),
    **{f"JSON {way}": PETS.to_json(orient=way) for way in ("records", "columns", "index", "split")},
    "ARFF": "% pets\n@RELATION pets\n@attribute mass real\n@attribute 'legs' integer\n"
    "@ATTRIBUTE kind {cat,hen}\n@data\n%\n1.234,4,cat\n?, 2, 'hen'\n2.345 4 cat\n3.456,4,hen,{2}\n",
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_the_format_does_not_matter(name):
    table = read(SAME_TABLE[name])
    assert (list(table.frame), cells(table)) == (list(PETS), VALUES)
    assert original_cells(table).iloc[0].tolist() == ["1.234", "4", "cat"]


@pytest.mark.parametrize("name", ["gzip", "zipped workbook", "Parquet", "old Stata"])
def test_half_a_file_is_called_damaged(name):
    with pytest.raises(TableError, match="damaged"):
        read(SAME_TABLE[name][: len(SAME_TABLE[name]) // 2])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["Parquet", "old Stata", "Stata with long text"])
def test_damaged_bytes_give_a_table_or_a_message(name):
    rng, refused = np.random.default_rng(0), 0
    for _ in range(40):
        data = np.frombuffer(SAME_TABLE[name], np.uint8).copy()
        data[rng.integers(len(data), size=3)] = rng.integers(256, size=3)
        try:
            assert read(data.tobytes()).frame.size
        except TableError:
            refused += 1
    assert 0 < refused < 40


def test_any_file_in_a_zip_can_be_chosen():
    data = zipped({"test.csv": "a,b\n1,2\n", "train.csv": CSV})
    assert read(data).detected.sheet == "train.csv"
    assert Upload("both.zip", data).sheets == ("test.csv", "train.csv")
    assert cells(read(data, sheet="test.csv")) == [[1, 2]]


@pytest.mark.parametrize(
    ("name", "applies", "useless"),
    [
        ("gzip", {"separator", "encoding"}, {"sheet"}),
        ("zip with a readme", {"separator"}, {"sheet"}),
        ("zipped workbook", {"sheet", "header_row"}, {"separator", "encoding"}),
        ("ARFF", {"encoding"}, {"separator", "header_row"}),
        ("Parquet", set(), set(vars(ReadOptions()))),
    ],
)
def test_which_overrides_apply(name, applies, useless):
    data = SAME_TABLE[name]
    overrides = Upload(name, data if isinstance(data, bytes) else data.encode()).overrides
    assert applies <= overrides and not useless & overrides


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_value_labels(write, tmp_path):
    frame = pd.DataFrame({"age": [30, 99, 41, 52], "sex": [1, 2, None, 1]})
    labels = {"age": {99: "refused"}, "sex": {1: "male", 2: "female"}}
    write(frame, tmp_path / "a", variable_value_labels=labels)
    table = read((tmp_path / "a").read_bytes())
    assert cells(table) == [[30, "male"], [99, "female"], [41, None], [52, "male"]]
    assert "refused" in table.notes[0]


def test_values_that_spss_declares_missing(tmp_path):
    frame = pd.DataFrame({"age": [30, 99, 41]})
    pyreadstat.write_sav(frame, tmp_path / "a", missing_ranges={"age": [99]}, compress=True)
    assert cells(read((tmp_path / "a").read_bytes())) == [[30], [None], [41]]


def test_parquet_types():
    frame = pd.DataFrame(
        {
            "job": pd.Categorical([1, 2, 1]),
            "seen": pd.date_range("2024-01-01", periods=3, tz="Europe/Paris"),
            "tags": [[1], [], [2]],
            "ok": [True, False, True],
        },
        index=[7, 3, 9],
    )
    table = read(frame.to_parquet())
    assert cells(table)[0] == ["1", "2024-01-01", "true", 7]
    assert profile_columns(table.frame)[-1].role == "ignored"
    assert "“tags”" in table.notes[0]


def test_json_records_may_nest_and_differ():
    table = read('[{"a": 1, "b": {"c": true}}, {"a": 2.50, "d": ["x", "y"]}]')
    assert list(table.frame) == ["a", "b.c", "d"]
    assert cells(table) == [[1, "true", None], [2.5, None, "x; y"]]


def test_arff_categories_are_taken_as_declared():
    head = "@relation r\n@attribute job {1,2}\n@attribute gene {Ab,ab,NA}\n@attribute say string\n"
    table = read(head + "@data\n1,Ab,'it\\'s, so'\n2,ab,\"a b\"\n?,NA,c\n")
    assert cells(table) == [["1", "Ab", "it's, so"], ["2", "ab", "a b"], [None, "NA", "c"]]
    with pytest.raises(TableError, match="Line 6"):
        read(head + "@data\n1,Ab\n")


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_is_refused_by_name(zero_based):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30, 5)).round(3) * (rng.random((30, 5)) < 0.5)
    y = rng.integers(3, size=30)
    dump_svmlight_file(X, y, data := io.BytesIO(), zero_based=zero_based, comment="pets")
    with pytest.raises(TableError, match="libsvm"):
        read(data.getvalue())


def test_sparse_arff_is_refused_by_name():
    with pytest.raises(TableError, match="Sparse ARFF"):
        read("@relation p\n@attribute a real\n@attribute b real\n@data\n{0 1.5, 1 4}\n")


def test_times_of_day_are_not_libsvm():
    assert cells(read("1 10:30 11:45\n2 09:15 12:00\n"))[0] == [1, "10:30", "11:45"]


@pytest.mark.parametrize(
    "header",
    [
        "ripe\tsize\tplot\tmass\nno yes\tdiscrete\tc\tcontinuous\nclass\t\tmeta\t",
        "Our fruit\n\nripe\tsize\tplot\tmass\t\n\nd\td\tc\tc\t\nc\t\ti\t\t",
        "cD#ripe\tD#size\tmC#plot\tC#mass",
    ],
)
def test_orange_declares_types_and_roles(header):
    rows = [f"{['no', 'yes'][n % 2]}\t{n % 3}\t{n % 4}\t{n % 5 // 3}" for n in range(12)]
    found = dataset("\n".join([header, *rows]))
    assert (found.target, len(found.y), found.names) == ("ripe", 12, ("size", "mass"))
    assert found.categorical == (0,)


def as_parquet(cells, **options):
    return saved(lambda data: parquet.write_table(pa.table({"a": cells}), data, **options))


def repeated_text(rows):
    return pa.DictionaryArray.from_arrays(np.zeros(rows, np.int8), ["x" * 2**16])


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: gzip.compress(bytes(2**20)) * (MAX_MEGABYTES + 1), "200 MB"),
        (lambda: zipped({"a.csv": bytes((MAX_MEGABYTES + 1) * 2**20)}), "200 MB"),
        (lambda: as_parquet(np.zeros(MAX_ROWS + 1, np.int8)), "1,000,000 rows"),
        (lambda: as_parquet(repeated_text(100_000), store_schema=False), "200 MB"),
        (
            lambda: saved(
                pd.DataFrame({"a": ["x" * 2**17] * 2000}, dtype=object).to_stata, version=118
            ),
            "200 MB",
        ),
        (lambda: json.dumps([{f"k{n}": 1} for n in range(5000)]).encode(), "1,000 columns"),
    ],
)
def test_a_small_file_that_unpacks_past_a_limit_is_refused_in_little_memory(make, limit):
    data = make()
    tracemalloc.start()
    try:
        with pytest.raises(TableError, match=limit):
            read_table(data, "small")
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20
    finally:
        tracemalloc.stop()
