"""The controls of the logistic regression page."""

import math
from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Any

from boundarylab.locale import N_, _
from boundarylab.views.blocks import Block, Control
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.model_settings import DEGREE, SCALING
from boundarylab.views.settings import (
    Choice,
    Number,
    Pick,
    Playhead,
    Setting,
    Slider,
    Switch,
    TypedRow,
    tabs_setting,
)
from engine.linear.objective import LARGEST_HESSIAN

from .training import TIGHT_TOLERANCE, Hyperparameters

REPEATS = 10
QUICK_UPDATES = 40_000  # stochastic updates that take about a second

NEITHER = -1  # in a choice among columns; 0 in links


class _Weights(TypedRow):
    @property
    def accepts(self) -> str:
        return _("weights' positions and values, the intercept first, as in 1:-2~3:0.5")


class _References(TypedRow):
    @property
    def accepts(self) -> str:
        return _("columns' positions, each with that of a category, as in 2:1~4:3")


CURVE = Pick(
    "curve",
    N_("Picture"),
    N_("The map of two features, or the model's probability along one. 0 in a link is the map."),
    NEITHER,
)
SCALE = Choice(
    "scale",
    N_("Scale"),
    N_("The odds are p / (1 − p). Their logarithm is the score, in which the model is linear."),
    "probability",
    {"probability": N_("Probability"), "odds": N_("Odds"), "logodds": N_("Log-odds")},
)
CURVE_BY = Pick(
    "curve_by",
    N_("One curve for each"),
    N_("A category column whose values each get an S-curve. 0 in a link draws one curve."),
    NEITHER,
)
REFERENCE = _References(
    "reference",
    N_("Reference categories"),
    N_("The category that a column's others are compared with. It starts as the commonest."),
    {},
)
WEIGHTS = _Weights(
    "weights",
    N_("Your own starting weights"),
    N_("In the data's own units. Those that are not given are 0."),
    {},
)
REVEAL = Switch(
    "reveal", N_("Show the optimiser's answer"), N_("Draws the best model over yours."), False
)
SOLVER = Choice(
    "solver",
    N_("Solver"),
    N_("How each update is found. A table starts with Newton's method, which is the quickest."),
    "batch",
    {
        "batch": N_("Batch descent"),
        "stochastic": N_("Stochastic descent"),
        "minibatch": N_("Mini-batch descent"),
        "newton": N_("Newton's method"),
    },
)
RATE = Slider(
    "rate",
    N_("Learning rate"),
    N_("Each update moves the weights by this much times the gradient."),
    0.5,
    (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 100.0, 1000.0),
)
STEPS = Slider(
    "steps",
    N_("Steps"),
    N_("The most updates to make."),
    1000,
    (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000),
)
EPOCHS = Slider(
    "epochs",
    N_("Epochs"),
    N_("The most passes over the training rows. On a large table the default is lower."),
    10,
    (1, 2, 3, 5, 10, 20, 50, 100, 150, 200, 500),
)
SCHEDULE = Choice(
    "schedule",
    N_("Schedule"),
    N_("How the rate falls. Harrington's, 4/(1 + epoch + position) + 0.01, ignores the rate."),
    "constant",
    {
        "constant": N_("Constant"),
        "decay": N_("Rate / √(1 + epoch)"),
        "harrington": N_("Harrington's"),
    },
)
BATCH_SIZE = Slider(
    "batch",
    N_("Rows per mini-batch"),
    N_("How many rows each update averages."),
    16,
    (2, 4, 8, 16, 32, 64, 256),
)
TOLERANCE = Slider(
    "tolerance",
    N_("Tolerance"),
    N_("The run has converged once the gradient is smaller than this."),
    TIGHT_TOLERANCE,
    (0.0, 1e-9, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2),
)
START = Choice(
    "start",
    N_("Starting weights"),
    N_("A poor guess sets the intercept and two weights to 1, −3 and 2, far from the optimum."),
    "askew",
    {
        "askew": N_("A poor guess"),
        "zeros": N_("All zeros"),
        "ones": N_("All ones"),
        "random": N_("Random"),
        "own": N_("Your own"),
    },
)
PENALTY = Choice(
    "penalty",
    N_("Penalty"),
    N_(
        "Adds λ·Σ|w| (L1) or λ/2·Σw² (L2) to the loss, which keeps the weights small. A model with "
        "thousands of weights starts with L2."
    ),
    "none",
    {"none": N_("None"), "l2": N_("L2"), "l1": N_("L1")},
)
STRENGTH = Slider(
    "strength",
    N_("Penalty strength λ"),
    N_("The larger it is, the smaller the weights."),
    0.01,
    (1e-5, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 10.0),
)
MULTICLASS = Choice(
    "multiclass",
    N_("Many classes"),
    N_("One model whose classes compete, or a separate yes-or-no model for each class."),
    "softmax",
    {"softmax": N_("Softmax"), "ovr": N_("One against the rest")},
)
RUN = Number("run", N_("Run"), N_("Each run visits the rows in other orders."), 1, 1, REPEATS, 1)
WEIGHTS_OF = Pick("class", N_("Weights of"), N_("The class whose weights are listed."), 1)
RACE_RATE = RATE.but(name="race_rate", label=N_("Rate for all three"), default=0.1)
RACE_EPOCHS = EPOCHS.but(name="race_epochs", label=N_("Length in epochs"))
RACE_BATCH = BATCH_SIZE.but(name="race_batch", label=N_("Mini-batch size"))
HEIGHT = Choice(
    "height",
    N_("Height"),
    N_("The third feature, made from the map's two. It starts as the one that fits better."),
    "bowl",
    {"bowl": N_("Bowl: u² + v²"), "saddle": N_("Saddle: u · v")},
)
STEP = Playhead("step", N_("Step"), N_("How many updates have been made."))
RACE_ROWS = Playhead("seen", N_("Rows seen"), N_("How far the race has run."))
LIFT = Playhead("lift", N_("Lift"), N_("How far the rows have risen, from 0 to 1."))
VIEW = tabs_setting(
    {
        "results": N_("Results"),
        "odds": N_("Odds ratios"),
        "worksheet": N_("Worksheet"),
        "beat": N_("Beat the optimiser"),
        "race": N_("Race the solvers"),
        "lift": N_("Lift into 3-D"),
        "derivation": N_("Derivation"),
        "takeaway": N_("Take away"),
    }
)
STOCHASTIC_RATE = RATE.but(default=0.1)
DESCENT_ONLY: tuple[Setting[Any], ...] = (RATE, SCHEDULE, EPOCHS, BATCH_SIZE)


def usual_epochs(updates_per_epoch: float) -> Slider[int]:
    return EPOCHS.at_most(min(EPOCHS.default, QUICK_UPDATES / updates_per_epoch))


def read_weight(text: str) -> float | None:
    try:
        weight = float(text.replace("−", "-"))
    except ValueError:
        return None
    return weight if math.isfinite(weight) else None


def choose_solver(
    data: Data, ctx: Context, picture: Sequence[Control], folded: Sequence[Control]
) -> Generator[Block, None, Hyperparameters]:
    """Show the controls that the chosen solver has a use for, then those of the picture."""
    problem, chooser = data.plane.problem, SOLVER
    # People copy a table's weights, and descent seldom reaches their optimum.
    if data.table and not any(map(ctx.is_set, DESCENT_ONLY)):
        chooser = SOLVER.but(default="newton")
    # Among thousands of weights some are not pinned down, and the search for them takes minutes.
    width = problem.width()
    is_huge = problem.outputs * (1 + width) > LARGEST_HESSIAN
    penalties = PENALTY.but(default="l2") if is_huge else PENALTY
    solver, penalty = ctx.get(chooser), ctx.get(penalties)
    newton, stochastic = solver == "newton", solver in ("stochastic", "minibatch")
    rate = STOCHASTIC_RATE if solver == "stochastic" else RATE
    rows_per_update = ctx.get(BATCH_SIZE) if solver == "minibatch" else 1
    budget = usual_epochs(len(problem.train) / rows_per_update) if stochastic else STEPS
    tolerance = TOLERANCE.but(default=1e-7) if newton else TOLERANCE
    # Whoever asks for Newton's method gets the textbook's start.
    start = START.but(default="zeros") if newton and ctx.is_set(SOLVER) else START
    if ctx.is_set(WEIGHTS):
        start = START.but(default="own")
    typed = ctx.get(WEIGHTS) if ctx.get(start) == "own" else {}

    shown: list[Setting[Any]] = [chooser, penalties] if newton else [chooser, rate, budget]
    more: list[Setting[Any]] = [SCALING, budget] if newton else [SCALING, SCHEDULE, penalties]
    if not newton and ctx.get(SCHEDULE) == "harrington":
        shown.remove(rate)
    if penalty != "none":
        (shown if newton else more).append(STRENGTH)
    more += [start, tolerance, *[BATCH_SIZE] * (solver == "minibatch"), *[RUN] * stochastic]
    if problem.classes > 2:
        more.insert(0, MULTICLASS)
    toolbar = ctx.toolbar(*shown, DEGREE, *picture, more=more)
    yield replace(toolbar, more=[*folded, *toolbar.more])
    return Hyperparameters(
        solver,
        ctx.get(rate),
        ctx.get(SCHEDULE),
        ctx.get(budget),
        ctx.get(BATCH_SIZE),
        ctx.get(tolerance),
        ctx.get(start),
        l1=ctx.get(STRENGTH) if penalty == "l1" else 0.0,
        l2=ctx.get(STRENGTH) if penalty == "l2" else 0.0,
        multiclass=ctx.get(MULTICLASS) if problem.classes > 2 else "softmax",
        seed=ctx.get(RUN) - 1 if stochastic else 0,
        own=tuple((j, read_weight(text) or 0.0) for j, text in typed.items()),
    )
