"""The controls of the threshold page."""

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.ui import layout
from boundarylab.ui.linear_settings import DEGREE
from boundarylab.ui.settings import Choice, Ladder, Pick, Playhead

RARE_SHARE = 0.015
COSTS = (1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0, 10_000.0)

MISS = Ladder(
    "miss", "Cost of a miss", "What you lose when a positive row is not flagged.", 10.0, COSTS
)
ALARM = Ladder(
    "alarm", "Cost of a false alarm", "What you lose when a negative row is flagged.", 1.0, COSTS
)
SOUGHT = Pick(
    "class", "Class to find", "It is set against all the others. It starts as the rarest.", 0
)
RIDGE = Ladder(
    "ridge",
    "L2 penalty × rows",
    "λ is this number divided by the rows trained on. It keeps the weights finite.",
    1.0,
    (0.0, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0),
)
BINS = Choice(
    "bins",
    "Group the rows by",
    "Groups of equal size suit a rare class, whose probabilities crowd near 0.",
    "width",
    {"width": "Tenths of probability", "rows": "Ten groups of equal size"},
)
THRESHOLD = Playhead(
    "threshold", "Threshold", "Rows with at least this probability are flagged.", sticky=True
)
VIEW = layout.view_setting(
    {
        "scores": "Scores and costs",
        "calibration": "Calibration",
        "imbalance": "Imbalance",
        "resampling": "What resampling does",
        "takeaway": "Take away",
    }
)


def choose_class(problem: Problem) -> int:
    """Show the controls, and give the code of the class that counts as positive."""
    if problem.classes == 2:
        layout.controls(MISS, ALARM, DEGREE, more=[RIDGE])
        return 1
    codes, counts = np.unique(problem.y_train, return_counts=True)
    names = dict(enumerate(problem.dataset.classes))
    sought = SOUGHT.but(names=names, default=int(codes[counts.argmin()]))
    layout.controls(sought, MISS, ALARM, DEGREE, more=[RIDGE])
    return sought.get()


def choose_bins(problem: Problem) -> str:
    rare = np.bincount(problem.y_train).min() < RARE_SHARE * len(problem.train)
    bins = BINS.but(default="rows") if rare else BINS
    layout.controls(bins, key="calibration")
    return bins.get()
