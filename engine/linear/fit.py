"""Fit a logistic regression, and keep the history of how it got there."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .checks import require_choice, require_count
from .coordinates import standardised, whitened
from .descent import batch_descent, stochastic_descent
from .driver import Runs, drive
from .history import History
from .lbfgs import quickest_solver, warm_started
from .model import LogisticModel
from .newton import newton
from .objective import LARGEST_HESSIAN, Objective
from .separation import Separation, find_separation
from .settings import NEWTON_TOLERANCE, SolverSettings


@dataclass(frozen=True, eq=False, kw_only=True)
class LogisticFit(LogisticModel):
    """`separation` is a fact about the data. The other fields are about this run."""

    stop: str  # "converged", "budget", "diverged" or "separated"
    history: History
    converged: bool  # the tolerance was met; under separation, by the weights that are finite
    separation: Separation | None  # None if the optimum is finite, as it is with any penalty
    has_separated: bool  # these coefficients put every row of `separation` on its right side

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
    plan = SolverSettings(solver, **settings)
    return _fit(plan.objective(X, y, l1, l2), plan, repeats=1)[0]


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
    require_count(1, repeats=repeats)
    plan = SolverSettings(solver, **settings)
    return _fit(plan.objective(X, y, l1, l2), plan, repeats)


def _fit(objective: Objective, plan: SolverSettings, repeats: int) -> list[LogisticFit]:
    if plan.solver == "newton":
        history, stop, separation = _newton(objective, plan)
        results = [(history, stop)]
    else:
        runs = _descend(objective, plan, repeats)
        results = [(runs.history(run), stop) for run, stop in enumerate(runs.stops)]
        # Descent is too slow to tell separation from a distant optimum, so Newton is asked.
        separation = None if objective.penalised else _newton(objective, _check_after(plan))[2]
    plan.report(1.0)
    return [
        LogisticFit(
            w := history.coefficients[-1],
            plan.multiclass,
            stop="separated" if separation and stop != "diverged" else stop,
            history=history,
            converged=stop == "converged",
            separation=separation,
            has_separated=separation is not None and separation.is_achieved(objective, w),
        )
        for history, stop in results
    ]


def _descend(objective: Objective, plan: SolverSettings, repeats: int) -> Runs:
    start, rates = plan.starting_point(objective.shape), plan.rates(objective.rows)
    if plan.solver == "batch":
        return drive(batch_descent(objective, start, rates), objective, start, plan)
    start = np.stack([start] * repeats)
    size, seeds = plan.rows_per_step(objective.rows), range(plan.seed, plan.seed + repeats)
    return drive(stochastic_descent(objective, start, rates, size, seeds), objective, start, plan)


def _newton(objective: Objective, plan: SolverSettings) -> tuple[History, str, Separation | None]:
    # Whitening would mix up the weights that a penalty is on.
    standard, given_start = standardised(objective), plan.starting_point(objective.shape)
    coordinates = standard if objective.penalised else whitened(standard)
    inner, start = coordinates.objective, given_start @ coordinates.inward
    if plan.frames == 2 and plan.steps is None and plan.epochs is None and not given_start.any():
        solver = warm_started(inner, plan.stopping_tolerance)  # only the answer is wanted
    elif inner.size > LARGEST_HESSIAN:
        solver = quickest_solver(inner, start, plan.stopping_tolerance)
    else:
        solver = newton(inner, start)
    runs = drive(solver, inner, start, plan)
    history, stop, separation = runs.history(0), runs.stops[0], None
    if not objective.penalised:
        end = history.coefficients[-1]
        if stop != "converged" or plan.stopping_tolerance > NEWTON_TOLERANCE:
            solver = quickest_solver(inner, end, NEWTON_TOLERANCE)
            end = drive(solver, inner, end, _check_after(plan)).history(0).coefficients[-1]
        separation = find_separation(coordinates, end)
    return coordinates.restore(history, given_start), stop, separation


def _check_after(plan: SolverSettings) -> SolverSettings:
    """For looking for separation once a run is over. Its progress can still abandon the job."""
    return SolverSettings("newton", progress=lambda _: plan.report(1.0))
