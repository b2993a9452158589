"""The controls of the comparison page."""

from dataclasses import dataclass
from math import isqrt

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.ui import layout, linear_settings
from boundarylab.ui.settings import Choice, Ladder, Playhead

from .trials import MEASURES

MEASURE = Choice(
    "by",
    "Judge by",
    "The score behind the verdict. Where one class is over 80% of the rows, AUC is the default.",
    "accuracy",
    {code: measure.title for code, measure in MEASURES.items()},
)
DEGREE = linear_settings.DEGREE.but(label="Degree of the lift", default=3, low=2)
TREES = Ladder(
    "trees",
    "Trees in the forest",
    "How many trees vote. On a large table the default is lower.",
    50,
    (10, 25, 50, 100, 200),
)
FOLDS = Ladder(
    "folds",
    "Folds",
    "The training rows are dealt into this many parts, and each is held out once. On a "
    "large table the default is lower.",
    5,
    (3, 4, 5, 10),
)
MIN_LEAF = Ladder(
    "min_leaf",
    "Fewest rows a leaf",
    "For the tree and the forest. On a large table with no rare class the default is higher.",
    1,
    (1, 2, 5, 10, 20, 50),
)
ROUND = Playhead("fold", "Fold", "The fold on show. One past the last is the final fit.")
VIEW = layout.view_setting(
    {"scores": "Scores", "noise": "Real or noise?", "folds": "Inside the folds"}
)
LOPSIDED = 0.8
MANY_CELLS = 60_000  # of training rows; with more, the default is the fewest folds
QUICK_DRAWS = 600_000  # trees × rows in all rounds × features a split, for the default forest
LEAVES_A_CLASS = 150  # by default, the rarest class has rows enough to fill this many leaves
FEW_NUMBERS = 4  # with more number features than this, the lift is of degree 2 by default


@dataclass(frozen=True)
class Choices:
    measure: str
    degree: int
    trees: int
    folds: int
    min_leaf: int


def choose(problem: Problem) -> Choices:
    dataset = problem.dataset
    majority_share = float(np.mean(problem.y_train == problem.majority))
    numbers = len(dataset.features) - len(dataset.categorical)
    measure = MEASURE.but(default="auc") if majority_share > LOPSIDED else MEASURE
    degree = DEGREE.but(default=2) if numbers > FEW_NUMBERS else DEGREE
    rows, features = len(problem.train), len(dataset.features)
    large = rows * features > MANY_CELLS
    folds = _at_most(FOLDS, 0) if large else FOLDS
    # This follows the default folds, so that moving one control never moves another.
    affordable = QUICK_DRAWS // (rows * folds.default * isqrt(features))
    trees = _at_most(TREES, min(affordable, TREES.default))
    counts = np.bincount(problem.y_train)
    leaf = _at_most(MIN_LEAF, large * int(counts[counts > 0].min()) // LEAVES_A_CLASS)
    layout.controls(measure, degree, trees, folds, more=[leaf])
    return Choices(measure.get(), degree.get(), trees.get(), folds.get(), leaf.get())


def _at_most(ladder: Ladder[int], most: int) -> Ladder[int]:
    """With the highest such rung as its default, or failing that the lowest."""
    return ladder.but(
        default=max(rung for rung in ladder.rungs if rung <= max(most, ladder.rungs[0]))
    )
