"""The settings that all pages share. Most say which data they work on."""

import re

from boundarylab.datasets.builtin import GENERATED, SAMPLES
from boundarylab.locale import N_, _

from .settings import Choice, Number, Pick, Picks, Setting, Slider, Switch

UPLOAD, DRAWN = "upload", "drawn"


class _CourseTable(Choice):
    @property
    def accepts(self) -> str:
        return _("the file name of one of the course's tables")


class _PanelPlace(Setting[str]):
    @property
    def accepts(self) -> str:
        return _("a picture's name and a panel's number, as in step.2")

    def parse(self, text: str) -> str:
        if not re.fullmatch(r"[\w-]{1,40}\.\d{1,3}", text):
            raise ValueError(text)
        return text


DATA = Choice(
    "data",
    N_("Dataset"),
    N_(
        "Generated points, a real sample, your own file or your drawing. It stays as you change "
        "page."
    ),
    "overlap",
    {code: each.label for code, each in (GENERATED | SAMPLES).items()}
    | {UPLOAD: N_("Your file"), DRAWN: N_("Your drawing")},
    shared=True,
)
ROWS = Slider(
    "rows",
    N_("Rows"),
    N_("How many points to generate."),
    200,
    (20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000, 500_000),
    shared=True,
    data_bound=True,
)
NOISE = Number(
    "noise",
    N_("Noise"),
    N_("How far points stray from their shape."),
    0.3,
    0.0,
    1.0,
    0.05,
    shared=True,
)
PREVALENCE = Slider(
    "prevalence",
    N_("Share who are ill"),
    N_("How rare the positive class is. There are never fewer than two ill people."),
    0.05,
    (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5),
    wording=lambda share: _("1 in {people}", people=f"{1 / share:,.0f}"),
    shared=True,
)
SEED = Number(
    "seed",
    N_("Seed"),
    N_("Fixes all randomness: the generated points, the split and the training."),
    0,
    0,
    999_999,
    1,
    typed=True,
    shared=True,
)
TEST_SHARE = Number(
    "test",
    N_("Test rows"),
    N_("The share of each class that is kept out of training, to judge the model."),
    25,
    0,
    50,
    5,
    format="%d%%",
    shared=True,
    data_bound=True,
)
POSITIVE = Pick(
    "positive", N_("Positive class"), N_("The class whose probability is modelled."), 1, shared=True
)
CATEGORIES = Picks(
    "categories",
    N_("Categories"),
    N_("The columns whose values are names rather than amounts."),
    [],
    shared=True,
    in_links="once set",
)
CUT = Switch(
    "cut",
    N_("Cut into two classes"),
    N_("Predict whether the number is above a cut, instead of taking each value as a class."),
    False,
    shared=True,
    data_bound=True,
    resets=(POSITIVE,),
)
CUT_AT = Number(
    "cut_at",
    N_("Cut at"),
    N_("Values above this are one class, and the rest are the other. It starts at the median."),
    0.0,
    -1e308,
    1e308,
    1.0,
    typed=True,
    format="%.12g",
    in_links="once set",  # the default is one of the table's cells
    shared=True,
    data_bound=True,
)
TEST_FILE = Switch(
    "test_file",
    N_("Test on a separate file"),
    N_("Train on every row of your file, and judge the model on the rows of a second one."),
    False,
    in_links="once set",
    shared=True,
    data_bound=True,
)
TEST_TABLE = _CourseTable(
    "test_table",
    N_("Test table"),
    N_("Another of the course's tables, on whose rows the model is judged."),
    "",
    {"": N_("None")},
    in_links="once set",
    shared=True,
    data_bound=True,
)
MAP_X = Pick("x", N_("Map: across"), N_("The feature along the bottom of the map."), 0, shared=True)
MAP_Y = Pick("y", N_("Map: up"), N_("The feature up the side of the map."), 1, shared=True)
TARGET = Pick(
    "target",
    N_("Column to predict"),
    N_("Its values are the classes."),
    0,
    shared=True,
    resets=(POSITIVE, CUT, CUT_AT, MAP_X, MAP_Y),
)
FEATURES = Picks(
    "features",
    N_("Features"),
    N_("The columns that the model learns from. The column to predict is never one of them."),
    [],
    shared=True,
    resets=(MAP_X, MAP_Y),
)
MAP_STYLE = Choice(
    "map",
    N_("Colour the map by"),
    N_(
        "A map has room for two features. Nearby rows shows what the model predicts for the real "
        "rows "
        "around each place. A slice holds the other features at typical values, which few rows may "
        "have."
    ),
    "nearby",
    {"nearby": N_("Nearby rows"), "slice": N_("A slice")},
    shared=True,
    in_links="once set",
)
PAIR_ONLY = Switch(
    "pair",
    N_("Train on just these two"),
    N_("Then the map shows the whole model exactly."),
    False,
    shared=True,
    data_bound=True,
)

BY_COLUMN = (TARGET, POSITIVE, CUT, CUT_AT, FEATURES, CATEGORIES, MAP_X, MAP_Y, PAIR_ONLY)

PANEL = _PanelPlace(
    "panel", N_("Enlarged panel"), N_("The panel that fills its picture."), "", in_links="once set"
)
PRESENT = Switch(
    "present", N_("Projector"), N_("Large type, thick marks and no sidebar."), False, shared=True
)
