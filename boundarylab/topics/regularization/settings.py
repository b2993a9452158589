"""The controls of the regularization page."""

from typing import Any

import numpy as np

from engine.prepare import design_width

from ...pipeline import Problem
from ...ui import layout, linear_settings
from ...ui.memory import remember
from ...ui.settings import Choice, Ladder, Number, Pick, Playhead, Setting
from ...ui.sidebar import current_table
from .study import outputs

PENALTY = Choice(
    "penalty",
    "Penalty",
    "What is added to the loss: λ·Σ|w| for L1, λ/2·Σw² for L2, or a mix of the two.",
    "l1",
    {
        "l1": "L1 (lasso)",
        "l2": "L2 (ridge)",
        "elastic": "Elastic net",
        "both": "L1 and L2 side by side",
    },
)
MIX = Number(
    "mix", "Share of L1", "The rest of the elastic net's penalty is L2.", 0.5, 0.05, 0.95, 0.05
)
DEGREE = linear_settings.DEGREE
NOISE_COLUMNS = Ladder(
    "junk",
    "Noise columns",
    "Adds columns of random numbers, which say nothing about the class. They are not lifted.",
    0,
    (0, 1, 2, 5, 10, 20, 50, 100, 200),
)
MOST_ROWS = Ladder(
    "sample",
    "Most rows",
    "Of a larger table, about this many training rows are learnt from. More take longer.",
    10_000,
    (500, 1000, 2000, 5000, 10_000, 50_000, 200_000, 1_000_000),
    data_bound=True,
)
FIRST = Pick("across", "Weight across", "The term whose weight runs along the bottom.", 0)
SECOND = Pick("up", "Weight up", "The term whose weight runs up the side.", 1)
TAKEN = Choice(
    "model",
    "Model",
    "Which of the two side-by-side models the tabs are about.",
    "l1",
    {"l1": "L1", "l2": "L2"},
)
STRENGTH = Playhead(
    "lambda", "Strength λ", "The penalty's strength; by default the best one.", sticky=True
)
PAIR_STRENGTH = Playhead("pair_lambda", "Two weights' λ", "The strength for the two weights.")
FACTOR = Playhead("times", "Factor", "What all the weights are multiplied by.")
VIEW = layout.view_setting(
    {
        "results": "Results",
        "geometry": "Diamond and circle",
        "sharpen": "Weights × 10",
        "takeaway": "Take away",
    }
)
MOST_LIFTED_WEIGHTS = 500
USUAL_CELLS = 500_000  # rows times weights, which sets the default number of rows
FEWEST_ROWS = 2000
FEWEST_OUTSIDE_MAJORITY = 200


def choose_study(problem: Problem) -> tuple[tuple[float, ...], int, int, int]:
    """Each penalty's share of L1, the degree, the noise columns and the most rows."""
    sizes = remember(_weights_by_degree, problem)
    # Without number features every degree gives the same model.
    highest = max(1, sum(size <= MOST_LIFTED_WEIGHTS for size in set(sizes)))
    needed = _rows_needed(problem)
    lifts = current_table() is None and needed <= MOST_ROWS.default
    degree = DEGREE.but(high=highest, default=highest if lifts else 1)
    weights = sizes[degree.get() - 1] + NOISE_COLUMNS.get() * outputs(problem)
    affordable = min(MOST_ROWS.default, USUAL_CELLS // max(weights, 1))
    usual = max(rung for rung in MOST_ROWS.rungs if rung <= max(affordable, FEWEST_ROWS))
    enough = min(rung for rung in MOST_ROWS.rungs if rung >= needed)
    most_rows = MOST_ROWS.but(default=max(usual, enough))

    penalty = PENALTY.get()
    shown: list[Setting[Any]] = [PENALTY, *[MIX] * (penalty == "elastic")]
    shown += [*[degree] * (highest > 1), NOISE_COLUMNS]
    large = len(problem.train) > min(MOST_ROWS.rungs)
    layout.controls(*shown, more=[most_rows] * large)
    ratios = {"l1": (1.0,), "l2": (0.0,), "both": (1.0, 0.0)}.get(penalty) or (MIX.get(),)
    return (
        ratios,
        degree.get(),
        NOISE_COLUMNS.get(),
        most_rows.get() if large else len(problem.train),
    )


def _rows_needed(problem: Problem) -> int:
    """A sample of the training rows must not lose a rare class."""
    others = int(np.sum(problem.y_train != problem.majority))
    share = min(1.0, FEWEST_OUTSIDE_MAJORITY / max(others, 1))
    return min(int(share * len(problem.train)), max(MOST_ROWS.rungs))


def _weights_by_degree(problem: Problem) -> list[int]:
    return [
        outputs(problem) * design_width(problem.X_train, problem.dataset.categorical, degree)
        for degree in range(1, DEGREE.high + 1)
    ]
