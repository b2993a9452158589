"""The controls of the regularization page."""

from collections.abc import Generator
from typing import Any

from boundarylab.locale import N_
from boundarylab.views import data_settings, model_settings
from boundarylab.views.blocks import Block
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.settings import Choice, Number, Pick, Playhead, Setting, Slider, tabs_setting
from engine.linear.objective import LARGEST_HESSIAN

PENALTY = Choice(
    "penalty",
    N_("Penalty"),
    N_("What is added to the loss: λ·Σ|w| for L1, λ/2·Σw² for L2, or a mix of the two."),
    "l1",
    {
        "l1": N_("L1 (lasso)"),
        "l2": N_("L2 (ridge)"),
        "elastic": N_("Elastic net"),
        "both": N_("L1 and L2 side by side"),
    },
)
MIX = Number(
    "mix",
    N_("Share of L1"),
    N_("The rest of the elastic net's penalty is L2."),
    0.5,
    0.05,
    0.95,
    0.05,
)
DEGREE = model_settings.DEGREE
NOISE_COLUMNS = Slider(
    "junk",
    N_("Noise columns"),
    N_(
        "Adds columns of random numbers, which say nothing about the class. They get no polynomial "
        "features."
    ),
    0,
    (0, 1, 2, 5, 10, 20, 50, 100, 200),
)
FIRST = Pick("across", N_("Weight across"), N_("The term whose weight runs along the bottom."), 0)
SECOND = Pick("up", N_("Weight up"), N_("The term whose weight runs up the side."), 1)
TAKEN = Choice(
    "model",
    N_("Model"),
    N_("Which of the two side-by-side models the tabs are about."),
    "l1",
    {"l1": N_("L1"), "l2": N_("L2")},
)
STRENGTH = Playhead(
    "lambda", N_("Strength λ"), N_("The penalty's strength; by default the best one."), sticky=True
)
PAIR_STRENGTH = Playhead(
    "pair_lambda", N_("Two weights' λ"), N_("The strength for the two weights.")
)
FACTOR = Playhead("times", N_("Factor"), N_("What all the weights are multiplied by."))
VIEW = tabs_setting(
    {
        "results": N_("Results"),
        "geometry": N_("Diamond and circle"),
        "sharpen": N_("Weights × 10"),
        "takeaway": N_("Take away"),
    }
)
MOST_POLYNOMIAL_WEIGHTS = 500
MOST_ROWS_FOR_POLYNOMIALS = 10_000


def choose_penalty(
    data: Data, ctx: Context
) -> Generator[Block, None, tuple[tuple[float, ...], int, int]]:
    """Each penalty's share of L1, the degree and the noise columns."""
    problem = data.plane.problem
    sizes = [problem.outputs * problem.width(each) for each in range(1, DEGREE.high + 1)]
    # Without number features every degree gives the same model.
    highest = max(1, sum(size <= MOST_POLYNOMIAL_WEIGHTS for size in set(sizes)))
    lifts = data.table is None and len(problem.train) <= MOST_ROWS_FOR_POLYNOMIALS
    degree = DEGREE.but(high=highest, default=highest if lifts else 1)

    # An L1 path needs Hessians, and takes minutes where they are too large.
    choice = PENALTY.but(default="l2") if sizes[0] > LARGEST_HESSIAN else PENALTY
    penalty = ctx.get(choice)
    shown: list[Setting[Any]] = [choice, *[MIX] * (penalty == "elastic")]
    # With more features than two, the sidebar has the map's controls.
    hides_noise = ctx.get(NOISE_COLUMNS) > 0 and len(problem.dataset.features) <= 2
    more = [data_settings.MAP_STYLE] * hides_noise
    yield ctx.toolbar(*shown, *[degree] * (highest > 1), NOISE_COLUMNS, more=more)
    ratios = {"l1": (1.0,), "l2": (0.0,), "both": (1.0, 0.0)}.get(penalty) or (ctx.get(MIX),)
    return ratios, ctx.get(degree), ctx.get(NOISE_COLUMNS)
