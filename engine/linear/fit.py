"""Fit a logistic regression, and keep the story of how it got there."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Progress
from . import descent, newton
from .checks import require_amount, require_choice, require_count
from .history import History
from .model import LogisticModel
from .objective import Objective

SOLVERS = ("newton", "batch", "stochastic", "minibatch")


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
    *,
    rate: float = 0.1,
    schedule: str = "constant",
    steps: int | None = None,
    epochs: int | None = None,
    batch_size: int = 32,
    tolerance: float | None = None,
    start: ArrayLike = 0.0,
    multiclass: str = "softmax",
    sample_weight: ArrayLike | None = None,
    classes: int | None = None,
    seed: int = 0,
    frames: int = 2,
    progress: Progress | None = None,
) -> LogisticFit:
    """Minimise mean log loss + l1·Σ|w| + l2/2·Σw². The intercept is not penalised.

    steps, epochs: the budget; give one of them. A step is one update and an epoch is one pass
        over the rows: `rows` stochastic steps, ⌈rows / batch_size⌉ mini-batch steps, or one batch
        or Newton step. The default is 200 Newton steps, 500 batch steps, or else 20 epochs.
    schedule: "constant"; "decay", rate / √(1 + epochs done); or "harrington",
        4 / (1 + epoch + position in the epoch) + 0.01, which ignores `rate`.
    tolerance: descent stops when no entry of the gradient over all rows reaches it (default
        1e-6), and Newton when √(gᵀH⁻¹g) does not (default 1e-7).
    start: a number for every coefficient, or an array that broadcasts to (outputs, 1 + features).
    classes: how many there are, in case the last ones are absent from `y`.
    frames: the most states to keep in `.history`. Ask for more to watch the run: the default
        keeps the first and the last, and lets Newton take shortcuts between them.
    """
    require_choice("solver", solver, SOLVERS)
    require_choice("schedule", schedule, descent.SCHEDULES)
    require_amount("rate", rate, positive=True)
    require_count("batch_size", batch_size, 1)
    require_count("frames", frames, 2)
    if tolerance is None:
        tolerance = newton.TOLERANCE if solver == "newton" else descent.TOLERANCE
    require_amount("tolerance", tolerance)
    objective = Objective.of(X, y, l1, l2, multiclass, sample_weight, classes)
    first = _starting_point(start, objective.shape)
    size = {"stochastic": 1, "minibatch": batch_size}.get(solver, objective.rows)
    budget = _budget(solver, steps, epochs, per_epoch=-(-objective.rows // size))

    if solver == "newton":
        history, stop = newton.newton(objective, first, budget, tolerance, frames, progress)
    else:
        plan = descent.Plan(rate, schedule, budget, size, tolerance, frames)
        if solver == "batch":
            history, stop = descent.batch_descent(objective, first, plan, progress)
        else:
            history, stop = descent.stochastic_descent(objective, first, plan, seed, progress)
        unbounded = stop != "diverged" and not objective.penalised
        if unbounded and newton.newton(objective, 0 * first)[1] == "separated":
            stop = "separated"
    if progress:
        progress(1.0)
    return LogisticFit(history.coefficients[-1], multiclass, stop=stop, history=history)


def _starting_point(start: ArrayLike, shape: tuple[int, int]) -> Floats:
    given = np.asarray(start, dtype=float)
    if given.shape not in ((), shape[1:], (1, shape[1]), shape):
        raise ValueError(f"start must be a number or be shaped {shape}, not {given.shape}.")
    if not np.abs(given).max() < descent.RUNAWAY:
        raise ValueError(f"start must be finite and smaller than {descent.RUNAWAY:g}.")
    return np.full(shape, given)


def _budget(solver: str, steps: int | None, epochs: int | None, per_epoch: int) -> int:
    if steps is not None and epochs is not None:
        raise ValueError("Give steps or epochs, not both.")
    if steps is not None:
        require_count("steps", steps, 0)
        return steps
    if epochs is None:
        epochs = {"newton": newton.STEPS, "batch": 500}.get(solver, 20)
    require_count("epochs", epochs, 0)
    return epochs * per_epoch
