from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from boundarylab.choices.building import build_dataset, encode_rows
from boundarylab.choices.target import default_choices
from boundarylab.columns.by_class import distribution_by_class, find_giveaway
from boundarylab.columns.profile import guess_target, profile_columns
from boundarylab.errors import DataError
from boundarylab.tables import read_table

SKIES = ["sun", "sun", "cloud", "rain", "rain", "rain", "cloud"] * 2
HEATS = [85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 76, 73, 81, 71]
PLAYS = ["no", "no", "yes", "yes", "yes", "no", "yes"] * 2
PETS = "mass,coat,pet/1,Short,cat/2,long,dog/3,Short,cat/4,long,cat"


def read(text, like=None):
    return read_table(text.replace("/", "\n").encode(), "table.csv", like=like)


def chosen(text, target=None):
    table = read(text)
    return table, default_choices(table, profile_columns(table.frame), target)


def dataset(text, target=None, test=None):
    return build_dataset(*chosen(text, target), test and read(test))


def with_target(labels):
    return "/".join(["x,target", *(f"{n % 3},{label}" for n, label in enumerate(labels))])


@pytest.mark.parametrize(
    ("first", "reasons"),
    [
        ({}, []),
        ({"day": range(1, 15)}, ["row number"]),
        ({"day": [f"D{n}" for n in range(14)]}, ["ID"]),
    ],
)
def test_a_textbook_table(first, reasons):
    frame = pd.DataFrame({**first, "sky": SKIES, "heat": HEATS, "go": PLAYS})
    columns = profile_columns(frame)
    assert [column.reason for column in columns] == [*reasons, None, None, None]
    assert [column.role for column in columns[-3:]] == ["category", "number", "category"]
    assert guess_target(frame, columns) == "go"


def test_columns_that_start_as_ignored():
    n = np.arange(40)
    frame = pd.DataFrame(
        {
            "customerId": n * 37 % 101,
            "remark": [f"seen on visit {each}" for each in n],
            "dose": 0.1,
            "seen": [f"2024-01-{1 + each % 9:02}" for each in n],
            "paid": np.where(n < 10, np.nan, n * 37 % 101),
        }
    )
    columns = profile_columns(frame)
    assert [column.reason for column in columns] == ["ID", "free text", "constant", "date", None]
    assert (columns[-1].missing_share, columns[-1].distinct) == (0.25, 30)


@pytest.mark.parametrize(
    ("header", "target"), [("a,b,c", "c"), ("a,label,c", "label"), ("survived,b,c", "survived")]
)
def test_the_guessed_target(header, target):
    assert chosen(f"{header}/0,1,0/1,0,0/1,1,1/0,0,1")[1].target == target


def test_numbers_that_are_codes_start_as_categories():
    frame = pd.DataFrame({"zip_code": [90210, 10001, 60601] * 2, "phone calls": [3, 1, 7] * 2})
    assert [column.role for column in profile_columns(frame)] == ["category", "number"]


def test_one_feature_that_counts_up_is_still_a_feature():
    found = dataset("x,y/1,0/2,0/3,1/4,1")
    assert (found.X.tolist(), found.y.tolist()) == ([[1], [2], [3], [4]], [0, 0, 1, 1])


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["Yes", "Yes", "No"], ("No", "Yes")),
        (["1.0", "1", "-1"], ("-1", "1")),
        (["TRUE", "TRUE", "FALSE"], ("FALSE", "TRUE")),
        (["spam", "spam", "not spam"], ("not spam", "spam")),
        (["ill", "well", "well"], ("well", "ill")),
        (["g10", "g2", "g1", "g2"], ("g1", "g2", "g10")),
        (["10", "2", "-1", "2"], ("-1", "2", "10")),
    ],
)
def test_class_order(labels, classes):
    assert dataset(with_target(labels)).classes == classes


def test_choosing_the_positive_class():
    table, choices = chosen(PETS)
    assert choices.positive == "dog"
    assert hash(choices) == hash(chosen(PETS)[1])
    assert build_dataset(table, replace(choices, positive="cat")).y.tolist() == [1, 0, 1, 1]


def test_a_measured_target_is_cut_at_its_median():
    found = dataset(with_target(n + 0.5 for n in range(12)), "target")
    assert (found.classes, found.y.tolist()) == (("≤ 5.5", "> 5.5"), [0] * 6 + [1] * 6)


def test_rows_without_a_target_are_counted():
    found = dataset(PETS + "/5,wiry,/6,long,?")
    assert found.notes == ("Set aside 2 rows without a target.",)
    assert (len(found.y), found.features[1].categories) == (4, ("long", "Short"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (with_target("aaaa"), "only one class"),
        (with_target("abcd"), "different value in every row"),
        (with_target(f"c{n % 101}" for n in range(303)), "limit is 100 classes"),
        (with_target("ab"), "2 rows"),
        ("x,target/1,a/1,b/1,a", "no usable feature"),
    ],
)
def test_bad_input_names_its_cause(text, cause):
    with pytest.raises(DataError, match=cause):
        dataset(text, "target")


@pytest.mark.parametrize("role", ["number", "category"])
def test_a_date_is_days_whatever_its_role(role):
    table, choices = chosen("seen,y/1970-01-02,a/3 Jan 1970,b/1970-02-01,a")
    found = build_dataset(table, replace(choices, roles=(*choices.roles, ("seen", role))))
    assert (found.X[:, 0].tolist(), found.categorical) == ([1, 2, 31], ())
    assert encode_rows(found, pd.DataFrame({"seen": ["5 Jan 1970"]})).tolist() == [[4]]


def test_a_headerless_test_table_matches_by_position_and_value():
    found = dataset("1.5 1.000000/2.5 0.000000/3.5 1.000000", test="4.5 1/5.5 0")
    assert found.y.tolist() == [1, 0, 1, 1, 0]
    assert found.is_test.tolist() == [False] * 3 + [True] * 2
    with pytest.raises(DataError, match="3 columns"):
        dataset(PETS.replace("coat,", "").replace("Short,", "").replace("long,", ""), test="1,2,3")


def test_a_test_table_matches_by_name_and_an_unseen_class_is_counted():
    found = dataset(PETS, test="Pet,coat,mass/DOG,short,7/cat.,wiry,8/fish,long,9")
    assert (found.X[4:].tolist(), found.y[4:].tolist()) == ([[7, 1], [8, 2]], [1, 0])
    assert found.features[1].categories == ("long", "Short", "wiry")
    assert "1 test row" in found.notes[0] and "“fish”" in found.notes[0]
    with pytest.raises(DataError, match="Spell the classes alike"):
        dataset(PETS, test="mass,coat,pet/1,long,0/2,long,1")


def test_new_rows():
    rows = pd.DataFrame(
        {"coat": [" SHORT", "wiry", "curly", None], "mass": ["$1,200.5", 2, "", "?"]}
    )
    expected = [[1200.5, 1], [2, 2], [np.nan, 2], [np.nan, np.nan]]
    np.testing.assert_array_equal(encode_rows(dataset(PETS), rows), expected)
    assert np.isnan(encode_rows(dataset(PETS), rows.assign(mass=np.inf))[:, 0]).all()
    with pytest.raises(DataError, match="“coat”"):
        encode_rows(dataset(PETS), rows[["mass"]])
    with pytest.raises(DataError, match="“heavy”"):
        encode_rows(dataset(PETS), rows.assign(mass="heavy"))


def test_new_rows_are_read_like_the_training_table():
    table, choices = chosen("fee;area;y/1,5;NA;a/2,5;EU;b/3,5;NA;a/4,5;EU;b")
    rows = read("fee;area/1.250;NA/2;north/3;south", like=table).frame
    assert encode_rows(build_dataset(table, choices), rows)[0].tolist() == [1250, 1]


def test_distribution_by_class():
    y = np.array([0, 0, 1, 1, 1, -1])
    numbers = distribution_by_class(pd.Series([0, 1, 3, 4, np.nan, 2]), y, bars=2)
    assert (numbers.labels, numbers.counts.tolist()) == (("0 to 2", "2 to 4"), [[2, 0], [0, 2]])
    words = distribution_by_class(pd.Series(list("aaabcd")), y, bars=2)
    assert (words.labels, words.counts.tolist()) == (("a", "3 others"), [[2, 1], [0, 2]])


def test_a_giveaway_is_found_but_not_in_ids_or_imbalance():
    rng = np.random.default_rng(0)
    y = (np.arange(2000) >= 1980).astype(int)
    frame = pd.DataFrame({"id": np.arange(2000), "noise": rng.normal(size=2000), "y": y})
    frame["group"] = [f"g{n}" for n in rng.integers(90, size=2000)]

    def giveaway(**more):
        wider = frame.assign(**more)
        found = find_giveaway(wider, profile_columns(wider), "y", y)
        return found and found.name

    assert giveaway() is None
    assert giveaway(refund=y + rng.random(2000)) == "refund"
    assert giveaway(closed=np.where(y, rng.random(2000), np.nan)) == "closed"
