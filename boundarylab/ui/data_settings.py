"""The settings that say which data every page works on."""

from ..sources import GENERATED, SAMPLES
from .memory import forget_results
from .settings import Choice, Ladder, Number, Pick, Picks, Switch, forget_data_bound

UPLOAD = "upload"


def _start_afresh() -> None:
    forget_data_bound()
    forget_results()


def _forget_map() -> None:
    for setting in (MAP_X, MAP_Y):
        setting.clear()


def _forget_classes() -> None:
    for setting in (POSITIVE, FEATURES):
        setting.clear()
    _forget_map()


DATA = Choice(
    "data",
    "Dataset",
    "Generated points, a real sample, or your own file. It stays as you change page.",
    "overlap",
    {code: each.label for code, each in (GENERATED | SAMPLES).items()} | {UPLOAD: "Your file"},
    shared=True,
    after_change=_start_afresh,
)
ROWS = Ladder(
    "rows",
    "Rows",
    "How many points to generate.",
    200,
    (20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000, 500_000),
    shared=True,
    data_bound=True,
)
NOISE = Number(
    "noise", "Noise", "How far points stray from their shape.", 0.3, 0.0, 1.0, 0.05, shared=True
)
PREVALENCE = Ladder(
    "prevalence",
    "Share who are ill",
    "How rare the positive class is. Until you set the rows, they grow to hold 50 ill people.",
    0.05,
    (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5),
    wording=lambda share: f"1 in {1 / share:,.0f}",
    shared=True,
)
SEED = Number(
    "seed",
    "Seed",
    "Fixes all randomness: the generated points, the split and the training.",
    0,
    0,
    999_999,
    1,
    typed=True,
    shared=True,
)
TEST_SHARE = Number(
    "test",
    "Test rows",
    "The share of each class that is kept out of training, to judge the model.",
    25,
    0,
    50,
    5,
    format="%d%%",
    shared=True,
    data_bound=True,
)
TARGET = Pick(
    "target",
    "Column to predict",
    "Its values are the classes.",
    0,
    shared=True,
    after_change=_forget_classes,
)
POSITIVE = Pick(
    "positive", "Positive class", "The class whose probability is modelled.", 1, shared=True
)
FEATURES = Picks(
    "features",
    "Features",
    "The columns that the model learns from.",
    [],
    shared=True,
    after_change=_forget_map,
)
MAP_X = Pick("x", "Map: across", "The feature along the bottom of the map.", 0, shared=True)
MAP_Y = Pick("y", "Map: up", "The feature up the side of the map.", 1, shared=True)
PAIR_ONLY = Switch(
    "pair",
    "Train on just these two",
    "Then the map shows the whole model instead of a slice of it.",
    False,
    shared=True,
    data_bound=True,
)
