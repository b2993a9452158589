"""The controls of the logistic regression page."""

from typing import Any

from boundarylab.datasets.problem import Problem
from boundarylab.ui import layout
from boundarylab.ui.linear_settings import DEGREE, SCALING
from boundarylab.ui.settings import Choice, Ladder, Pick, Playhead, Setting

from .training import Plan

SOLVER = Choice(
    "solver",
    "Solver",
    "How many rows each update looks at. Newton's method also uses the loss's curvature.",
    "batch",
    {
        "batch": "Batch descent",
        "stochastic": "Stochastic descent",
        "minibatch": "Mini-batch descent",
        "newton": "Newton's method",
    },
)
RATE = Ladder(
    "rate",
    "Learning rate",
    "Each update moves the weights by this much times the gradient.",
    0.5,
    (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 100.0, 1000.0),
)
STEPS = Ladder(
    "steps",
    "Steps",
    "The most updates to make.",
    1000,
    (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000),
)
EPOCHS = Ladder(
    "epochs",
    "Epochs",
    "The most passes over the training rows.",
    10,
    (1, 2, 3, 5, 10, 20, 50, 100, 150, 200, 500),
)
SCHEDULE = Choice(
    "schedule",
    "Schedule",
    "How the rate falls. Harrington's, 4/(1 + epoch + position) + 0.01, ignores the rate.",
    "constant",
    {"constant": "Constant", "decay": "Rate / √(1 + epoch)", "harrington": "Harrington's"},
)
BATCH_SIZE = Ladder(
    "batch",
    "Rows a mini-batch",
    "How many rows each update averages.",
    16,
    (2, 4, 8, 16, 32, 64, 256),
)
TOLERANCE = Ladder(
    "tolerance",
    "Tolerance",
    "The run has converged once the gradient is smaller than this.",
    1e-6,
    (0.0, 1e-9, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2),
)
START = Choice(
    "start",
    "Starting weights",
    "Askew starts the intercept and two weights at 1, −3 and 2, so there is a way to go.",
    "askew",
    {"askew": "Askew", "zeros": "All zeros", "ones": "All ones", "random": "Random"},
)
PENALTY = Choice(
    "penalty",
    "Penalty",
    "Adds λ·Σ|w| (L1) or λ/2·Σw² (L2) to the loss, which keeps the weights small.",
    "none",
    {"none": "None", "l2": "L2", "l1": "L1"},
)
STRENGTH = Ladder(
    "strength",
    "Penalty strength λ",
    "The larger it is, the smaller the weights.",
    0.01,
    (1e-5, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 10.0),
)
MULTICLASS = Choice(
    "multiclass",
    "Many classes",
    "One model whose classes compete, or a separate yes-or-no model for each class.",
    "softmax",
    {"softmax": "Softmax", "ovr": "One against the rest"},
)
WEIGHTS_OF = Pick("class", "Weights of", "The class whose weights are listed.", 1)
RACE_RATE = RATE.but(name="race_rate", label="Rate for all three", default=0.1)
RACE_EPOCHS = EPOCHS.but(name="race_epochs", label="Length in epochs")
RACE_BATCH = BATCH_SIZE.but(name="race_batch", label="Mini-batch size")
HEIGHT = Choice(
    "height",
    "Height",
    "The third feature, made from the map's two. It starts as the one that fits better.",
    "bowl",
    {"bowl": "Bowl: u² + v²", "saddle": "Saddle: u · v"},
)
STEP = Playhead("step", "Step", "How many updates have been made.")
RACE_ROWS = Playhead("seen", "Rows seen", "How far the race has run.")
LIFT = Playhead("lift", "Lift", "How far the rows have risen, from 0 to 1.")
VIEW = layout.view_setting(
    {
        "results": "Results",
        "race": "Race the solvers",
        "lift": "Lift into 3-D",
        "derivation": "Derivation",
        "takeaway": "Take away",
    }
)


def choose_plan(problem: Problem) -> Plan:
    """Show the controls that the chosen solver has a use for."""
    solver, penalty = SOLVER.get(), PENALTY.get()
    newton, few_rows = solver == "newton", solver in ("stochastic", "minibatch")
    rate = RATE.but(default=0.1) if solver == "stochastic" else RATE
    budget = EPOCHS if few_rows else STEPS
    tolerance = TOLERANCE.but(default=1e-7) if newton else TOLERANCE
    start = START.but(default="zeros") if newton else START

    shown: list[Setting[Any]] = [SOLVER, PENALTY] if newton else [SOLVER, rate, budget]
    more: list[Setting[Any]] = [SCALING, budget] if newton else [SCALING, SCHEDULE, PENALTY]
    if penalty != "none":
        (shown if newton else more).append(STRENGTH)
    more += [start, tolerance]
    if solver == "minibatch":
        more.append(BATCH_SIZE)
    if problem.classes > 2:
        more.insert(0, MULTICLASS)
    layout.controls(*shown, DEGREE, more=more)
    return Plan(
        solver,
        rate.get(),
        SCHEDULE.get(),
        budget.get(),
        BATCH_SIZE.get(),
        tolerance.get(),
        start.get(),
        l1=STRENGTH.get() if penalty == "l1" else 0.0,
        l2=STRENGTH.get() if penalty == "l2" else 0.0,
        multiclass=MULTICLASS.get() if problem.classes > 2 else "softmax",
    )
