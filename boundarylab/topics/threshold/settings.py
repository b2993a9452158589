"""The controls of the threshold page."""

from collections.abc import Generator
from typing import Any

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.locale import N_
from boundarylab.models import LEARNERS, boosting, forest, logistic
from boundarylab.models.model import Learner
from boundarylab.views import model_settings
from boundarylab.views.blocks import Block
from boundarylab.views.context import Context
from boundarylab.views.settings import Choice, Pick, Playhead, Setting, Slider, tabs_setting

MOST_CONTROLS = 4  # in one row, before their labels wrap
FEWEST_ROWS = 20  # a rarer class leaves too few test rows to draw a curve through
COSTS = (1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0, 10_000.0)

MODEL = Choice(
    "model",
    N_("Model"),
    N_("What gives the probabilities."),
    "logistic",
    {code: learner.name for code, learner in LEARNERS.items()},
)
OF_THE_MODELS = (
    model_settings.DEGREE,
    logistic.RIDGE,
    forest.TREES,
    model_settings.MIN_LEAF,
    boosting.ROUNDS,
    boosting.DEPTH,
)
MISS = Slider(
    "miss",
    N_("Cost of a miss"),
    N_("What you lose when a positive row is not flagged."),
    10.0,
    COSTS,
)
ALARM = Slider(
    "alarm",
    N_("Cost of a false alarm"),
    N_("What you lose when a negative row is flagged."),
    1.0,
    COSTS,
)
SOUGHT = Pick(
    "class",
    N_("Class to find"),
    N_(
        "It is set against all the others. It starts as the rarest that has rows enough to learn "
        "from."
    ),
    0,
)
BINS = Choice(
    "bins",
    N_("Group the rows by"),
    N_("Groups of equal size suit a rare class, whose probabilities crowd near 0."),
    "width",
    {"width": N_("Tenths of probability"), "rows": N_("Ten groups of equal size")},
)
THRESHOLD = Playhead(
    "threshold",
    N_("Threshold"),
    N_("Rows with at least this probability are flagged."),
    sticky=True,
)
VIEW = tabs_setting(
    {
        "scores": N_("Scores and costs"),
        "calibration": N_("Calibration"),
        "imbalance": N_("Imbalance"),
        "resampling": N_("What resampling does"),
        "takeaway": N_("Take away"),
    }
)


def choose_model(
    problem: Problem, ctx: Context
) -> Generator[Block, None, tuple[int, Learner, tuple[Any, ...]]]:
    """Show the controls. Gives the positive class, the learner and its settings' values."""
    codes, counts = np.unique(problem.y_train, return_counts=True)
    names, has_many = dict(enumerate(problem.dataset.classes)), problem.classes > 2
    learnable = counts >= min(FEWEST_ROWS, counts.max())
    sought = SOUGHT.but(names=names, default=int(codes[learnable][counts[learnable].argmin()]))
    learner = LEARNERS[ctx.get(MODEL)]
    own = learner.settings(problem)
    shown: list[Setting[Any]] = [MODEL, *[sought] * has_many, MISS, ALARM, *own]
    yield ctx.toolbar(*shown[:MOST_CONTROLS], more=shown[MOST_CONTROLS:])
    return ctx.get(sought) if has_many else 1, learner, tuple(map(ctx.get, own))
