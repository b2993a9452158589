"""The controls of the comparison page."""

from dataclasses import dataclass

import numpy as np

from ...pipeline import Problem
from ...ui import layout, linear_settings
from ...ui.settings import Choice, Ladder, Playhead
from .trials import MEASURES

MEASURE = Choice(
    "by",
    "Judge by",
    "The score behind the verdict. Where one class is over 80% of the rows, AUC is the default.",
    "accuracy",
    {code: measure.title for code, measure in MEASURES.items()},
)
DEGREE = linear_settings.DEGREE.but(label="Degree of the lift", default=3, low=2)
TREES = Ladder("trees", "Trees in the forest", "How many trees vote.", 50, (10, 25, 50, 100, 200))
FOLDS = Ladder(
    "folds",
    "Folds",
    "The training rows are dealt into this many parts, and each is held out once.",
    5,
    (3, 4, 5, 10),
)
MOST_ROWS = Ladder(
    "most",
    "Most rows",
    "Of a larger table, about this many training rows are used; by default more for a rare class.",
    1000,
    (200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000),
)
ROUND = Playhead("fold", "Fold", "The fold on show. One past the last is the final fit.")
VIEW = layout.view_setting(
    {"scores": "Scores", "noise": "Real or noise?", "folds": "Inside the folds"}
)
LOPSIDED = 0.8
MINORITY_ROWS = 50
FEW_NUMBERS = 4  # with more number features than this, the lift is of degree 2 by default


@dataclass(frozen=True)
class Choices:
    measure: str
    degree: int
    trees: int
    folds: int
    most_rows: int


def choose(problem: Problem) -> Choices:
    dataset = problem.dataset
    majority_share = float(np.mean(problem.y_train == problem.majority))
    numbers = len(dataset.features) - len(dataset.categorical)
    measure = MEASURE.but(default="auc") if majority_share > LOPSIDED else MEASURE
    degree = DEGREE.but(default=2) if numbers > FEW_NUMBERS else DEGREE
    rows = MOST_ROWS.but(default=_enough_rows(1 - majority_share))
    many_rows = len(problem.train) > min(MOST_ROWS.rungs)
    layout.controls(measure, degree, TREES, FOLDS, more=[rows] * many_rows)
    return Choices(measure.get(), degree.get(), TREES.get(), FOLDS.get(), rows.get())


def _enough_rows(minority_share: float) -> int:
    """A sample must hold enough rows outside the commonest class to learn from and to score."""
    usual = [rung for rung in MOST_ROWS.rungs if rung >= MOST_ROWS.default]
    return next((rung for rung in usual if rung * minority_share >= MINORITY_ROWS), usual[-1])
