import pytest
from hypothesis import given
from hypothesis import strategies as st

from boundarylab.views.settings import Number, Picks, Playhead, Slider
from tests.driver import address, headline, open_page, scenes, words

COLUMNS = Picks("features", "", "", [], dict.fromkeys(range(40), ""))


@given(st.sets(st.integers(0, 39)))
def test_any_choice_of_columns_survives_a_link(columns):
    assert COLUMNS.parse(COLUMNS.spell(sorted(columns))) == sorted(columns)


def test_runs_of_columns_are_spelt_short():
    assert COLUMNS.spell([0, 1, 2, 3, 6]) == "1-4.7"


@given(st.floats(0, 1e300))
def test_a_playhead_survives_a_link_exactly(value):
    playhead = Playhead("at", "", "")
    assert playhead.parse(playhead.spell(value)) == value


@given(st.text(max_size=12) | st.sampled_from(["nan", "inf", "1e999", "1-99999999999", "2.5"]))
def test_any_text_gives_a_value_in_range_or_is_refused(text):
    for setting, is_valid in (
        (Number("n", "", "", 1, 1, 6, 1), lambda value: value in range(1, 7)),
        (Slider("r", "", "", 0.1, (0.1, 1.0)), lambda value: 0.1 <= value <= 1),
        (COLUMNS, lambda value: set(value) <= set(range(40))),
    ):
        try:
            value = setting.parse(text)
        except ValueError:
            continue
        assert is_valid(value)


@pytest.mark.parametrize("bad", ["rate=-1", "degree=2.5", "solver=magic", "data=no", "step=nan"])
def test_a_bad_value_falls_back_to_its_default_with_a_notice(bad):
    app = open_page("logistic", f"{bad}&seed=7")
    assert f"The link says {bad}" in words(app)
    assert scenes(app) == scenes(open_page("logistic", "seed=7"))


def test_a_link_may_give_a_value_between_a_sliders_rungs():
    app = open_page("logistic", "rate=0.25&step=1")
    assert app.control("rate").value == 0.25
    assert "0.25 × gradient" in scenes(app)[0]["panels"][-1]["title"][1][0]


def test_the_data_survives_a_page_switch_and_each_page_keeps_its_own_model():
    app = open_page("logistic", "data=moons&noise=0.1&degree=3")
    shown = address(app.go_to("regularization"))
    assert (shown["data"], shown["noise"]) == ("moons", "0.1")
    assert shown["degree"] != "3"
    assert address(app.go_to("logistic"))["degree"] == "3"


def test_an_unknown_lesson_is_named_and_the_page_still_opens():
    app = open_page("logistic", "lesson=nothing")
    assert "no lesson called “nothing”" in words(app)
    assert "test accuracy" in headline(app)
