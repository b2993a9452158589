"""The controls of the normalization page."""

from typing import Any

from ...figures.plane import Plane
from ...ui import layout
from ...ui.linear_settings import SCALING
from ...ui.settings import Choice, Ladder, Playhead, Setting, Switch
from .contest import OUTLIER_RANGES, number_columns

RATES = Choice(
    "rates",
    "Learning rates",
    "A scaling's best rate is the winner of a short heat between eight rates.",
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
    "The most updates that batch descent may make.",
    1000,
    (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000),
)
OUTLIER = Switch(
    "outlier",
    "Add an outlier",
    f"Adds a copy of the training row that is highest on the map, {OUTLIER_RANGES} ranges higher.",
    False,
)
MOST_ROWS = Ladder(
    "most",
    "Most rows",
    "Of a larger table, about this many training rows race. More take longer.",
    1000,
    (200, 500, 1000, 2000, 5000, 10_000, 50_000, 200_000),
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
LARGE_MODEL = 300  # features times classes; the race is shorter by default


def choose_race(plane: Plane) -> tuple[int, bool, float | None, int]:
    """The most rows, whether to add an outlier, the shared rate if any, and the steps."""
    problem = plane.problem
    large = len(problem.dataset.features) * problem.classes > LARGE_MODEL
    steps = STEPS.but(default=200) if large else STEPS
    shared, has_numbers = RATES.get() == "shared", bool(number_columns(plane))
    shown: list[Setting[Any]] = [RATES, *[RATE] * shared, steps, *[OUTLIER] * has_numbers]
    layout.controls(*shown, more=[MOST_ROWS] * (len(problem.train) > min(MOST_ROWS.rungs)))
    rate = RATE.get() if shared else None
    return MOST_ROWS.get(), has_numbers and OUTLIER.get(), rate, steps.get()
