"""Survey exports, slips of the hand, and rows that only look like clutter."""

import numpy as np
import pandas as pd
import pytest

from boundarylab.choices import encode_rows
from boundarylab.tables import TableError
from tests.tables.test_cells import column
from tests.tables.test_formats import dataset
from tests.tables.test_reading import cells, read


def table_of(header, row, count=12):
    return "\n".join([*header, *map(row, range(count))])


def yes(n):
    return "yes" if n % 3 else "no"


@pytest.mark.parametrize(
    ("header", "row", "names"),
    [
        (
            ["Respondent ID,How do you travel?,,,Happy?", ",Bus,Bike,Other (say),Response"],
            lambda n: f"{900 - n},{'Bus' * (n % 2)},{'Bike' * (n % 3 > 0)},,{yes(n)}",
            [
                "Respondent ID",
                *(f"How do you travel?: {o}" for o in ("Bus", "Bike", "Other (say)")),
                "Happy?",
            ],
        ),
        (
            ["id,Rate,,Happy?", ",Food,Staff,Response"],
            lambda n: f"r{n},{n % 5},{n % 4},{yes(n)}",
            ["id", "Rate: Food", "Rate: Staff", "Happy?"],
        ),
        (
            ["Which?,,,Happy?", "Bus,Bike,Car,Response"],
            lambda n: f"{'Bus' * (n % 2)},{'Bike' * (n % 3 > 0)},{'Car' * (n < 5)},{yes(n)}",
            ["Which?: Bus", "Which?: Bike", "Which?: Car", "Happy?"],
        ),
        (
            [
                "StartDate,Q1,Q2",
                "Start Date,Your age,Happy?",
                ",".join(['"{""ImportId"":""Q""}"'] * 3),
            ],
            lambda n: f"2024-01-{n + 1:02} 10:00:00,{20 + n},{yes(n)}",
            ["StartDate", "Q1: Your age", "Q2: Happy?"],
        ),
        (
            ["town,ok", "Where you live,Were you well?", "(name),(yes or no)"],
            lambda n: f"{'AB'[n % 2]},{yes(n)}",
            ["town", "ok"],
        ),
        (
            [",Sales,,Costs,,", "shop,2023,2024,2023,2024,"],
            lambda n: f"s{n},{n}.5,{n},1{n},2{n},",
            ["shop", "Sales: 2023", "Sales: 2024", "Costs: 2023", "Costs: 2024"],
        ),
        (
            ["shop,Sales,,ok", ",2023,2024,"],
            lambda n: f"s{n},{n}.5,{n},{yes(n)}",
            ["shop", "Sales: 2023", "Sales: 2024", "ok"],
        ),
        (["name,ill", "Your name,Were you ill?"], lambda n: f"N{n},{yes(n)}", ["name", "ill"]),
        (["a,b,c,ok", "cm,-,-,"], lambda n: f"{n},{['1,', ',2'][n % 2]},{yes(n)}", [*"abc", "ok"]),
    ],
)
def test_further_header_rows(header, row, names):
    frame = read(table_of(header, row)).frame
    assert (list(frame), len(frame)) == (names, 12)


@pytest.mark.parametrize("tick", ["Bus", "1"])
def test_a_tick_box_has_two_categories(tick):
    found = dataset(table_of(["bus,ok"], lambda n: f"{tick * (n % 2)},{yes(n)}"))
    assert (found.features[0].categories, found.X[:2, 0].tolist()) == (("(blank)", tick), [0, 1])
    assert encode_rows(found, pd.DataFrame({"bus": [None, tick]})).tolist() == [[0], [1]]


@pytest.mark.parametrize("corner", ['"",', ",", "", "Unnamed: 0,", "rownames,"])
def test_shuffled_row_names_are_not_a_feature(corner):
    order = np.random.default_rng(0).permutation(500)
    text = table_of([f"{corner}x,ok"], lambda n: f"{order[n]},{n % 7},{yes(n)}", 40)
    assert dataset(text).names == ("x",)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["7.5", "8.25", "9,125"], [7.5, 8.25, 9.125]),
        (["7,5", "8,25", "9.125"], [7.5, 8.25, 9.125]),
        (["1.234", "2.345", "3.456", "1,5"], [1.234, 2.345, 3.456, 1.5]),
        (["1,234", "2,345", "3,456", "1.5"], [1.234, 2.345, 3.456, 1.5]),
        (["1.234", "2.345", "3,456"], [1.234, 2.345, 3.456]),
        (["1,234", "2,345", "3.456"], [1.234, 2.345, 3.456]),
        (["12.5", "950.25", "1,200"], [12.5, 950.25, 1200]),
        (["135", "747", "-88", "1.787", "4.789"], [135, 747, -88, 1787, 4789]),
        (["1", "2", "4", "1.787", "4.789"], [1, 2, 4, 1.787, 4.789]),
        (["4,5", "12", "3,9", "20", "7"], [4.5, 12, 3.9, 20, 7]),
        (["5", "40", "1,200"], [5, 40, 1200]),
        (["1", "1,2", "2,3", "3"], ["1", "1,2", "2,3", "3"]),
        (["4,1", "2, 3, 1", "2"], ["4,1", "2, 3, 1", "2"]),
        (["1,5", "2,5", "3", "4,5"], [1.5, 2.5, 3, 4.5]),
        (["1,3", "1,7", "2", "2,3"], [1.3, 1.7, 2, 2.3]),
        (["<0.5", "0.7", "1.2", "> 200", "≤0.1"], [0.5, 0.7, 1.2, 200, 0.1]),
        (["<5", "7", "<5", "12", "<5", "30", "<5"], [5, 7, 5, 12, 5, 30, 5]),
        (["0", "1", "2", ">2"] * 3, ["0", "1", "2", ">2"] * 3),
        (["<=50K", ">50K", "<=50K"], ["<=50K", ">50K", "<=50K"]),
        (["<5", ">5", "<5", ">5"], ["<5", ">5", "<5", ">5"]),
        (["1", "#NULL!", "#DIV/0!", "0"], [1, None, None, 0]),
        (["a", "#NULL!", "b"], ["a", None, "b"]),
    ],
)
def test_slips_and_lookalikes(written, meant):
    assert column(written)[0] == meant


def test_a_point_after_a_years_thousands():
    table = read("year,model,x\n1.970,1.970,0.5\n,1.982,1.25\n2.004,2.004,3.5\n")
    assert cells(table) == [[1970, 1.97, 0.5], [None, 1.982, 1.25], [2004, 2.004, 3.5]]
    assert "“1.970” is read as 1970" in table.notes[0]
    assert "“1.970” is read as 1.97. If not so, set the decimal mark" in table.notes[1]
    assert cells(read("model,x\n1.970,0.5\n1.982,1.25\n", decimal=","))[0] == [1970, 0.5]


def test_thousands_points_among_whole_numbers_beside_a_column_of_decimals():
    table = read("spent;x\n189;0.5\n464;1.5\n1.285;2.5\n134;3.5\n")
    assert table.frame["spent"].tolist() == [189, 464, 1285, 134]
    assert "“1.285” is read as 1285" in table.notes[0]
    assert cells(read('[{"year": 1.970}, {"year": 1.982}]')) == [[1.97], [1.982]]


def test_one_stray_comma_does_not_speak_for_other_columns():
    table = read("a\tb\n1\t1.234\n2,5\t2.345\n3\t3.456\n4\t4.567\n")
    assert cells(table)[1] == [2.5, 2.345]


BODY = "kind,x,ok\nplain,3,no\nlot,1,yes\nplain,2,yes\nlot,6,no\n"


@pytest.mark.parametrize(
    "row",
    [
        "# 1 seed,0,yes",
        "#2,0,",
        "mean,3,no",
        "mean,9,",
        "Total,12,yes",
        "all,12,",
        "Bo,,",
        ",,maybe",
    ],
)
def test_a_row_that_could_be_data_is_kept(row):
    for text in (BODY + row, BODY.replace("\n", f"\n{row}\n", 1)):
        assert len(read(text).frame) == 5


@pytest.mark.parametrize("body", [BODY, "road,ok\nicy,yes\ndry,no\nicy,no\nwet,yes\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Here it is:\n```csv\n", "```\nAnything else?"),
        ("```csv,\n", "```,"),
        ("", "```"),
        ("", "End of report"),
        ("", "\nN = 4,"),
        ("", "Thank you,"),
        ("", "Collected by the class in spring,"),
        ("", "(4 rows affected)"),
    ],
)
def test_footers_are_not_data(body, before, after):
    assert cells(read(before + body + after)) == cells(read(body))


@pytest.mark.parametrize("separator", ",\t;")
@pytest.mark.parametrize(
    "names",
    [["a", '"', '"', "b"], ['"a', "b", "c", "d"], ['"a', "b", '5"', "d"], ['"Big" Jim', *"bcd"]],
)
def test_lone_quotation_marks_swallow_no_rows(names, separator):
    text = table_of(["name,x"], lambda n: f"{names[n]},{n}", 4).replace(",", separator)
    assert cells(read(text)) == [[name, n] for n, name in enumerate(names)]


@pytest.mark.parametrize("separator", ",\t")
def test_ditto_marks_side_by_side(separator):
    text = table_of(["a,b,x"], lambda n: f'",",{n}' if n % 4 == 3 else f"p,q,{n}")
    assert cells(read(text.replace(",", separator)))[3] == ['"', '"', 3]


@pytest.mark.parametrize("picks", [["1", "2", "1,2"], ["1,4", "2,5", "3"]])
def test_beside_decimal_points_commas_separate_options(picks):
    text = table_of(["picks,x"], lambda n: f'"{picks[n % 3]}",{n}.5')
    assert read(text).frame["picks"].tolist() == picks * 4


def test_two_exports_joined_end_to_end():
    text = table_of(
        ["id,Pets?,,ok", ",Cat,Dog,Response"], lambda n: f"{n},{'Cat' * (n % 2)},,{yes(n)}"
    )
    assert cells(read(f"{text}\n{text}")) == cells(read(text)) * 2


def test_letters_that_orange_uses_may_be_data():
    assert len(read(table_of(["a,b,c", "c,d,s", "c,,i"], lambda n: "c,d,s")).frame) == 14


def test_a_quoted_cell_may_have_as_many_commas_as_a_row():
    text = 'n,home,x\n1,"High St, Flat 2\nLeeds, UK",3\n2,York,4\n'
    assert cells(read(text))[0] == [1, "High St, Flat 2\nLeeds, UK", 3]


def test_doubled_tabs_are_one_but_an_empty_cell_stays():
    text = "1.5\t2\t3\n2.5\t\t4\t5\n3.5\t\t6\n4.5\t7\t8\n5.5\t9\t1\n"
    assert cells(read(text))[1:3] == [[2.5, 4, 5], [3.5, None, 6]]


@pytest.mark.parametrize(
    ("row", "names"),
    [("{kind},{n}.5,7", ["column 1", "a", "b"]), ("{n}.5,7,{kind}", ["a", "b", "column 3"])],
)
def test_a_header_without_the_class_column(row, names):
    text = table_of(["a,b"], lambda n: row.format(n=n, kind=yes(n)))
    assert list(read(text).frame) == names
    with pytest.raises(TableError, match="set the header row"):
        read(text.replace(".5,7", ",5,7").replace("a,b", "a,b,c").replace("\n1", "\n2"))


@pytest.mark.parametrize(
    ("word", "other"),
    [
        ("да", "нет"),
        ("tak", "nie"),
        ("Evet", "Hayır"),
        ("はい", "いいえ"),
        ("예", "아니오"),
        ("ναι", "όχι"),
    ],
)
def test_yes_is_positive_though_it_is_commoner(word, other):
    text = table_of(["x,ill"], lambda n: f"{n % 5},{word if n % 3 else other}")
    assert dataset(text).classes == (other, word)


def test_a_two_class_first_column_beats_a_many_class_last_one():
    text = table_of(["a,b,c"], lambda n: f"{n % 2},{'pqr'[n % 3]},{'uvwxy'[n % 5]}", 20)
    assert dataset(text).target == "a"
