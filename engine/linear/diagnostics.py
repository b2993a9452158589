"""What the curvature of the loss says about a fit: its uncertainty, and how hard it is to reach."""

from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, stage
from .coordinates import EPSILON, standardised, whitened
from .descent import batch_descent
from .driver import drive
from .fit import LogisticFit
from .inference import glm_probabilities
from .model import LogisticModel
from .objective import LARGEST_HESSIAN, Objective, gram
from .settings import SolverSettings


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """For softmax, everything is relative to the reference class, whose own row is all zeros."""

    coefficients: Floats  # (outputs, 1 + features)
    covariance: Floats  # (outputs, 1 + features, 1 + features), always finite
    identified: Bools  # (1 + features,): False for a constant column or a mix of other columns
    infinite: Bools  # shaped like the coefficients: True where separation leaves no finite optimum
    rank: int  # how many of an output's coefficients are free: repeated columns count once

    @property
    def standard_errors(self) -> Floats:
        """Shaped like the coefficients; infinite where they are, or are not identified."""
        variances = np.maximum(self.covariance.diagonal(axis1=1, axis2=2), 0)
        return np.where(self.identified & ~self.infinite, np.sqrt(variances), np.inf)


def uncertainty(
    model: LogisticModel,
    X: ArrayLike,
    y: ArrayLike,
    sample_weight: ArrayLike | None = None,
    reference: int = 0,
    as_glm: bool = False,
) -> Uncertainty:
    """The inverse of the summed Hessian, for an unpenalised fit that has converged.

    A row of weight 2 counts as two rows. Rows that a fit has found to be separated say nothing
    about the finite weights, whose errors are therefore those of the other rows alone.
    `as_glm` gives a two-class model the errors of R's `glm`, which stops a little short.
    """
    objective = _objective_of(model, X, y, 0.0, sample_weight)
    if reference not in range(model.classes):
        raise ValueError(f"reference must be a class from 0 to {model.classes - 1}.")
    standard = standardised(objective)
    white = whitened(standard)
    outputs, rank = white.objective.shape
    p = white.objective.predict(model.coefficients @ white.inward)
    infinite = np.zeros(objective.shape, dtype=bool)
    if separation := model.separation if isinstance(model, LogisticFit) else None:
        p, infinite = np.where(separation.saturated, objective.targets, p), separation.infinite
        if objective.softmax and not separation.complete:
            relative = separation.directions - separation.directions[:, [reference]]
            infinite = white.moved_by(relative @ white.inward)
    elif as_glm and outputs == 1:
        p = glm_probabilities(white.objective, p)

    estimated = np.repeat((np.arange(outputs) != reference) | (not objective.softmax), rank)
    values, vectors = np.linalg.eigh(white.objective.hessian(p)[estimated][:, estimated])
    if separation:
        values[values <= 1e-13 * values[-1]] = np.inf  # leaves out the separating directions
    root = np.zeros((outputs * rank, len(values)))
    root[estimated] = vectors / np.sqrt(np.maximum(values, EPSILON**2))
    root = white.outward.T @ root.reshape(outputs, rank, -1)
    total = objective.rows if sample_weight is None else np.sum(np.asarray(sample_weight, float))

    # A coefficient is identified if no change that leaves the scores alone can move it.
    varies = np.asarray(standard.objective.design.any(axis=1))
    idle = (standard.outward - standard.outward @ white.inward @ white.outward)[varies]
    identified = varies & (np.abs(idle).max(axis=0) < 1e-6 * np.abs(standard.outward).max(axis=0))
    baseline = model.coefficients[reference] if objective.softmax else 0
    covariance = root @ root.mT / total
    return Uncertainty(model.coefficients - baseline, covariance, identified, infinite, rank)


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
    objective = Objective.of(X, y, 0.0, l2, model.multiclass, sample_weight, model.classes)
    if objective.size > LARGEST_HESSIAN:
        raise ValueError(f"The limit is {LARGEST_HESSIAN:,} coefficients, not {objective.size:,}.")
    return objective


def best_rate(
    X: ArrayLike, y: ArrayLike, l1: float = 0.0, l2: float = 0.0, **settings: Any
) -> float:
    """The constant rate at which batch descent converges soonest, or else gets lowest.

    `settings` are those of `fit_logistic`. With L the most curvature that the loss can have, 1/L
    is always safe, but the loss is flatter near its minimum. So rates from 1/L upward run side
    by side, coarsely and then finely around the winner.
    """
    plan = SolverSettings("batch", **settings)
    objective = plan.objective(X, y, l1, l2)

    def best_of(rates: Floats, index: int) -> float:
        start = np.stack([plan.starting_point(objective.shape)] * len(rates))
        solver = batch_descent(objective, start, repeat(rates[:, None, None]))
        staged = replace(plan, progress=stage(plan.progress, index, 2))
        return float(rates[drive(solver, objective, start, staged).ranking()[0]])

    spread = np.linalg.eigvalsh(gram(objective.design, objective.shares))[-1]
    safe = 1 / (spread / (2 if objective.softmax else 4) + l2)
    coarse = best_of(safe * 3.0 ** np.arange(8), 0)
    return best_of(coarse * 3.0 ** (np.arange(-3, 5) / 5), 1)
