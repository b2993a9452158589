"""The controls of the normalization page."""

from typing import Any

from boundarylab.datasets.problem import Problem
from boundarylab.figures.plane import Plane
from boundarylab.ui import layout
from boundarylab.ui.linear_settings import SCALING
from boundarylab.ui.settings import Choice, Ladder, Playhead, Setting, Switch
from engine.prepare.encoding import MAX_LEVELS

from .contest import OUTLIER_RANGES, number_columns

RATES = Choice(
    "rates",
    "Learning rates",
    "A scaling's best rate is the winner of a short heat between several rates.",
    "best",
    {"best": "Each at its own best", "shared": "One rate for all"},
)
RATE = Ladder(
    "rate",
    "Shared rate",
    "Each update moves the weights by this much times the gradient.",
    0.3,
    (1e-10, 1e-9, 1e-8, 1e-6, 0.0001, 0.001, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0),
)
STEPS = Ladder(
    "steps",
    "Steps",
    "The most updates that batch descent may make. On a large table the default is lower.",
    1000,
    (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000),
)
OUTLIER = Switch(
    "outlier",
    "Add an outlier",
    f"Adds a copy of the training row that is highest on the map, {OUTLIER_RANGES} ranges higher.",
    False,
)
ZIGZAG_RATE = Ladder(
    "stride",
    "Learning rate of both",
    "Each update moves the weights by this much times the error times the row.",
    0.3,
    (0.03, 0.1, 0.2, 0.3, 0.5, 1.0),
)
TAKEN = SCALING.but(help="Which of the five models to take away, as it stands at this step.")
STEP = Playhead("step", "Step", "How many updates have been made.")
UPDATE = Playhead("update", "Update", "How many rows the zigzag has used.")
VIEW = layout.view_setting(
    {
        "results": "Results",
        "formulas": "The five formulas",
        "zigzag": "The zigzag",
        "takeaway": "Take away",
    }
)
QUICK_PRODUCTS = 200_000_000  # steps × rows × weights that five runners get through in a moment
SIGMOID_PRODUCTS = 10  # what a row's probability costs, in the same unit
FEWEST_USUAL_STEPS = 100


def choose_race(plane: Plane) -> tuple[bool, float | None, int]:
    """Whether to add an outlier, the shared rate if any, and the steps."""
    steps = STEPS.but(default=_usual_steps(plane.problem))
    shared, has_numbers = RATES.get() == "shared", bool(number_columns(plane))
    shown: list[Setting[Any]] = [RATES, *[RATE] * shared, steps, *[OUTLIER] * has_numbers]
    layout.controls(*shown)
    return has_numbers and OUTLIER.get(), RATE.get() if shared else None, steps.get()


def _usual_steps(problem: Problem) -> int:
    width = sum(min(len(each.categories or "x"), MAX_LEVELS) for each in problem.dataset.features)
    outputs = problem.classes if problem.classes > 2 else 1
    most = QUICK_PRODUCTS // (len(problem.train) * outputs * (width + SIGMOID_PRODUCTS))
    most = min(max(most, FEWEST_USUAL_STEPS), STEPS.default)
    return max(rung for rung in STEPS.rungs if rung <= most)
