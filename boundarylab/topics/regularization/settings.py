"""The controls of the regularization page."""

from typing import Any

from boundarylab.datasets.problem import Problem
from boundarylab.ui import layout, linear_settings
from boundarylab.ui.memory import remember
from boundarylab.ui.settings import Choice, Ladder, Number, Pick, Playhead, Setting
from boundarylab.ui.sidebar import current_table
from engine.prepare import design_width
from engine.prepare.lifting import monomial_count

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
MOST_ROWS_TO_START_LIFTED = 10_000


def choose_study(problem: Problem) -> tuple[tuple[float, ...], int, int]:
    """Each penalty's share of L1, the degree and the noise columns."""
    sizes = remember(_weights_by_degree, problem)
    # Without number features every degree gives the same model.
    highest = max(1, sum(size <= MOST_LIFTED_WEIGHTS for size in set(sizes)))
    lifts = current_table() is None and len(problem.train) <= MOST_ROWS_TO_START_LIFTED
    degree = DEGREE.but(high=highest, default=highest if lifts else 1)

    penalty = PENALTY.get()
    shown: list[Setting[Any]] = [PENALTY, *[MIX] * (penalty == "elastic")]
    layout.controls(*shown, *[degree] * (highest > 1), NOISE_COLUMNS)
    ratios = {"l1": (1.0,), "l2": (0.0,), "both": (1.0, 0.0)}.get(penalty) or (MIX.get(),)
    return ratios, degree.get(), NOISE_COLUMNS.get()


def _weights_by_degree(problem: Problem) -> list[int]:
    X, categorical = problem.X_train, problem.dataset.categorical
    numbers = X.shape[1] - len(categorical)
    indicators = design_width(X, categorical) - numbers
    return [
        outputs(problem) * (monomial_count(numbers, degree) + indicators)
        for degree in range(1, DEGREE.high + 1)
    ]
