"""Fit a logistic regression, and keep the story of how it got there."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .checks import require_choice, require_count
from .descent import batch_descent
from .history import History
from .model import LogisticModel
from .newton import newton
from .objective import Objective
from .settings import Settings
from .stochastic import stochastic_descent


@dataclass(frozen=True, eq=False, kw_only=True)
class LogisticFit(LogisticModel):
    stop: str  # "converged", "budget", "diverged" or "separated"
    history: History

    @property
    def steps(self) -> int:
        """The number of updates that were made."""
        return int(self.history.steps[-1])

    def at(self, frame: int) -> LogisticModel:
        """The model as it stood in one frame of the history."""
        return LogisticModel(self.history.coefficients[frame], self.multiclass)


def fit_logistic(
    X: ArrayLike,
    y: ArrayLike,
    solver: str = "newton",
    l1: float = 0.0,
    l2: float = 0.0,
    **settings: Any,
) -> LogisticFit:
    """Minimise mean log loss + l1·Σ|w| + l2/2·Σw². The intercept is not penalised.

    `solver` is "newton", "batch", "stochastic" or "minibatch". `Settings` explains the rest:
    rate, schedule, steps or epochs, batch_size, tolerance, start, multiclass, sample_weight,
    classes, seed, frames and progress.
    """
    return _fit(X, y, l1, l2, Settings(solver, **settings), repeats=1)[0]


def fit_repeats(
    X: ArrayLike,
    y: ArrayLike,
    solver: str = "stochastic",
    l1: float = 0.0,
    l2: float = 0.0,
    *,
    repeats: int = 10,
    **settings: Any,
) -> list[LogisticFit]:
    """What `fit_logistic` gives for the seeds seed, seed + 1 and so on, run side by side."""
    require_choice("solver", solver, ("stochastic", "minibatch"))
    require_count("repeats", repeats, 1)
    return _fit(X, y, l1, l2, Settings(solver, **settings), repeats)


def _fit(
    X: ArrayLike, y: ArrayLike, l1: float, l2: float, settings: Settings, repeats: int
) -> list[LogisticFit]:
    multiclass = settings.multiclass
    objective = Objective.of(X, y, l1, l2, multiclass, settings.sample_weight, settings.classes)
    start = settings.starting_point(objective.shape)
    if settings.solver == "newton":
        runs = [newton(objective, start, settings)]
    else:
        if settings.solver == "batch":
            runs = [batch_descent(objective, start, settings)]
        else:
            runs = stochastic_descent(objective, start, settings, repeats)
        if any(stop != "diverged" for _, stop in runs) and _has_no_minimum(objective, settings):
            runs = [
                (history, stop if stop == "diverged" else "separated") for history, stop in runs
            ]
    settings.report(1.0)
    return [
        LogisticFit(history.coefficients[-1], multiclass, stop=stop, history=history)
        for history, stop in runs
    ]


def _has_no_minimum(objective: Objective, settings: Settings) -> bool:
    """Descent is too slow to tell separation from a distant optimum, so Newton is asked."""
    if objective.penalised:
        return False
    check = Settings("newton", progress=lambda _: settings.report(1.0))
    return newton(objective, np.zeros(objective.shape), check)[1] == "separated"
