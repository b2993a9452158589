"""What the curvature of the loss says about a fit: its uncertainty, and how hard it is to reach."""

from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats
from .coordinates import EPSILON, standardised, whitened
from .curvature import LARGEST_HESSIAN
from .descent import RECENT, descend, verdict
from .model import LogisticModel
from .objective import Objective, gram, model_objective
from .settings import Settings


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """For softmax, everything is relative to the reference class, whose own row is all zeros."""

    coefficients: Floats  # (outputs, 1 + features)
    covariance: Floats  # (outputs, 1 + features, 1 + features), always finite
    identified: Bools  # (1 + features,): False for a constant column or a mix of other columns

    @property
    def standard_errors(self) -> Floats:
        """Shaped like the coefficients; infinite where they are not identified."""
        variances = np.maximum(self.covariance.diagonal(axis1=1, axis2=2), 0)
        return np.where(self.identified, np.sqrt(variances), np.inf)


def uncertainty(
    model: LogisticModel,
    X: ArrayLike,
    y: ArrayLike,
    sample_weight: ArrayLike | None = None,
    reference: int = 0,
) -> Uncertainty:
    """The inverse of the summed Hessian, for an unpenalised fit that has converged.

    A row of weight 2 counts as two rows.
    """
    objective = _objective_of(model, X, y, 0.0, sample_weight)
    if reference not in range(model.classes):
        raise ValueError(f"reference must be a class from 0 to {model.classes - 1}.")
    standard = standardised(objective)
    white = whitened(standard)
    both = standard.then(white)
    outputs, rank = white.objective.shape
    hessian = white.objective.hessian(white.objective.predict(model.coefficients @ both.inward))
    estimated = np.repeat((np.arange(outputs) != reference) | (not objective.softmax), rank)
    values, vectors = np.linalg.eigh(hessian[estimated][:, estimated])
    root = np.zeros((outputs * rank, len(values)))
    root[estimated] = vectors / np.sqrt(np.maximum(values, EPSILON**2))
    root = both.outward.T @ root.reshape(outputs, rank, -1)
    total = objective.rows if sample_weight is None else np.sum(np.asarray(sample_weight, float))

    # A coefficient is identified if no change that leaves the scores alone can move it.
    varies = np.asarray(standard.objective.design.any(axis=1))
    idle = (np.eye(len(varies)) - white.inward @ white.outward)[varies]
    leak = np.abs(idle @ standard.outward).max(axis=0)
    identified = varies & (leak < 1e-6 * np.abs(standard.outward).max(axis=0))
    baseline = model.coefficients[reference] if objective.softmax else 0
    return Uncertainty(model.coefficients - baseline, root @ root.mT / total, identified)


def condition_number(
    model: LogisticModel,
    X: ArrayLike,
    y: ArrayLike,
    l2: float = 0.0,
    sample_weight: ArrayLike | None = None,
) -> float:
    """The Hessian's largest eigenvalue over its smallest, at the model; at most 4.5e15.

    Directions that change no probability are left out, since descent never moves along them.
    """
    objective = _objective_of(model, X, y, l2, sample_weight)
    outputs = len(objective.targets)
    values = np.linalg.eigvalsh(objective.hessian(objective.predict(model.coefficients)))
    if l2:
        curved = objective.size - objective.softmax
    else:
        curved = (outputs - objective.softmax) * len(whitened(standardised(objective)).outward)
    return float(1 / max(values[-curved] / values[-1] if values[-1] > 0 else 0, EPSILON))


def _objective_of(
    model: LogisticModel, X: ArrayLike, y: ArrayLike, l2: float, sample_weight: ArrayLike | None
) -> Objective:
    objective = model_objective(model.coefficients, X, y, 0.0, l2, model.multiclass, sample_weight)
    if objective.size > LARGEST_HESSIAN:
        raise ValueError(
            f"The model has {objective.size:,} coefficients, and the limit for working out their "
            f"curvature is {LARGEST_HESSIAN:,}."
        )
    return objective


@np.errstate(over="ignore", invalid="ignore")
def best_rate(
    X: ArrayLike, y: ArrayLike, l1: float = 0.0, l2: float = 0.0, **settings: Any
) -> float:
    """The constant rate at which batch descent converges soonest, or else gets lowest.

    `settings` are those of `fit_logistic`. With L the most curvature that the loss can have, 1/L
    is always safe, but the loss is flatter near its minimum. So rates from 1/L upward race side
    by side, coarsely and then finely around the winner.
    """
    plan = Settings("batch", **settings)
    objective = Objective.of(X, y, l1, l2, plan.multiclass, plan.sample_weight, plan.classes)
    start = plan.starting_point(objective.shape)
    spread = np.linalg.eigvalsh(gram(objective.design, objective.shares))[-1]
    safe = 1 / (spread / (2 if objective.softmax else 4) + l2)
    coarse = _race(objective, start, safe * 3.0 ** np.arange(8), plan, 0.0)
    return _race(objective, start, coarse * 3.0 ** (np.arange(-3, 5) / 5), plan, 0.5)


def _race(objective: Objective, start: Floats, rates: Floats, plan: Settings, done: float) -> float:
    steps, points = plan.budget(per_epoch=1), np.stack([start] * len(rates))
    recent, column = deque([points], RECENT), rates[:, None, None]
    for step in range(steps):
        gradients = objective.gradient(points)
        worst = objective.violation(points, gradients).max(axis=(1, 2))
        if np.fmin.reduce(worst) < plan.stopping_tolerance:
            return float(rates[np.nanargmin(worst)])
        points = descend(objective, points, gradients, column)
        recent.append(points)
        plan.report(done + (step + 1) / steps / 2)
    for runner in np.argsort(objective.value(points)):
        if verdict(objective, start, [own[runner] for own in recent], noisy=False) == "budget":
            return float(rates[runner])
    return float(rates[0])
