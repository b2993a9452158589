"""One loss as several scalings of the features see it, and batch descent under each.

Every scaling of a column is stretch·z + shift, where z is the standardised column. So the weights
w of any scaling give the same scores as the standardised weights

    θⱼ = wⱼ·stretchⱼ,    θ₀ = w₀ + Σ wⱼ·shiftⱼ

and a descent step on w is a step on θ in a skewed direction. One table then serves all scalings,
with one loss and one test of convergence.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Bools, Floats, Ints, Progress, stage
from .descent import batch_descent
from .driver import Runs, drive
from .fit import fit_logistic
from .objective import LARGEST_HESSIAN, Objective
from .settings import SolverSettings

TOLERANCE = 1e-5  # for the gradient with respect to θ
PENALTY_IF_SEPARATED = 0.01
MOST_FOR_EIGENVALUES = 400  # coefficients; beyond them only the largest eigenvalue is found
POWER_STEPS, POWER_TOLERANCE = 30, 1e-4
TRIAL_STEPS = 80
TRIAL_RATES = np.array([0.05, 0.2, 0.45, 0.65, 0.78, 0.85, 0.92, 0.97])  # of the quadratic's best
FEW_TRIAL_RATES = np.array([0.2, 0.65, 0.92])
MOST_FOR_ALL_TRIALS = 10_000  # rows times outputs
MOST_FOR_TRIALS = 200_000  # with more, a trial would take longer than the run
UNTRIED_RATE = 0.65


@dataclass(frozen=True, eq=False)
class Scalings:
    """Each is shaped (..., 1, 1 + features). The intercept has stretch 0 and shift 1."""

    stretch: Floats
    shift: Floats

    def __getitem__(self, index: int | Ints) -> "Scalings":
        return Scalings(self.stretch[index], self.shift[index])

    def standardised(self, w: Floats) -> Floats:
        theta = w * self.stretch
        theta[..., 0] = np.vecdot(w, self.shift)
        return theta

    def own(self, theta: Floats) -> Floats:
        """The inverse of `standardised`, with the weight 0 for a constant column."""
        w = np.divide(theta, self.stretch, out=np.zeros_like(theta), where=self.stretch > 1e-150)
        w[..., 0] = theta[..., 0] - np.vecdot(w, self.shift)
        return w

    def own_gradient(self, gradient: Floats) -> Floats:
        """The chain rule, from the gradient for θ to that for w."""
        return gradient * self.stretch + gradient[..., :1] * self.shift

    def direction(self, gradient: Floats) -> Floats:
        """How θ changes when w moves along its own gradient."""
        return self.standardised(self.own_gradient(gradient))


class Curvature(NamedTuple):
    steepest: float  # the Hessian's largest eigenvalue
    direction: Floats  # its eigenvector, of length 1
    condition: float = np.nan  # the largest over the smallest; unknown for a huge model


@dataclass(frozen=True, eq=False)
class ScaledLoss:
    objective: Objective  # of the standardised columns
    scalings: Scalings
    optimum: Floats  # standardised
    l2: float
    curvatures: Sequence[Curvature] = ()  # at the optimum, under each scaling

    @classmethod
    def of(
        cls,
        Z: Floats,
        scaled: Iterable[Floats],
        y: Ints,
        classes: int,
        progress: Progress | None = None,
    ) -> Self:
        """`Z` is the standardised table, and `scaled` gives the same table under each scaling.

        Separated classes have no minimum to descend to. They get an L2 penalty on the standardised
        weights, which leaves all scalings with one and the same loss. So does a huge model, whose
        minimum would otherwise take too long to find.
        """
        stretch, shift = [], []
        for X in scaled:
            stretch.append([[0, *(np.vecdot(X.T, Z.T) / len(Z))]])
            shift.append([[1, *X.mean(axis=0)]])
            del X  # before the next one is made
        is_huge = (classes if classes > 2 else 1) * (1 + Z.shape[1]) > LARGEST_HESSIAN
        penalties = [PENALTY_IF_SEPARATED] if is_huge else [0.0, PENALTY_IF_SEPARATED]
        for attempt, l2 in enumerate(penalties):
            fit = fit_logistic(Z, y, l2=l2, classes=classes, progress=stage(progress, attempt, 3))
            if fit.stop == "converged":
                break
        objective = Objective.of(Z, y, l2=l2, classes=classes)
        optimum = fit.coefficients - objective.softmax * fit.coefficients.mean(axis=0)
        loss = cls(objective, Scalings(np.array(stretch), np.array(shift)), optimum, l2)
        return replace(loss, curvatures=loss._curvatures(stage(progress, 2, 3)))

    def sample(self, rows: Ints, weights: Floats) -> Objective:
        """For drawing only: the loss as estimated from some rows, each standing for several."""
        design, targets = self.objective.design[:, rows], self.objective.targets[:, rows]
        shares = weights / weights.sum()
        return replace(self.objective, design=design, targets=targets, shares=shares)

    @cached_property
    def lowest(self) -> float:
        return float(self.objective.value(self.optimum))

    def hessian_times(self, scaling: Scalings, direction: Floats) -> Floats:
        """H·direction at the optimum, in one scaling's own weights, without building H."""
        objective, p = self.objective, self._probabilities
        theta = scaling.standardised(direction)
        change = objective.scores(theta)
        change -= np.einsum("kr,kr->r", p, change) if objective.softmax else p * change
        change *= p
        product = change @ (objective.design * objective.shares).T + objective.l2 * theta
        return scaling.own_gradient(product)

    @cached_property
    def _probabilities(self) -> Floats:
        return self.objective.predict(self.optimum)

    def _curvatures(self, progress: Progress | None) -> list[Curvature]:
        scalings = list(map(Scalings, self.scalings.stretch, self.scalings.shift))
        if self.objective.size > MOST_FOR_EIGENVALUES:
            stages = (stage(progress, k, len(scalings)) for k in range(len(scalings)))
            return list(map(self._power_iteration, scalings, stages))
        values, vectors = np.linalg.eigh(self.objective.hessian(self._probabilities))
        # Descent never moves in a direction that changes no probability.
        curved = values > 1e-11 * values[-1]
        root = (vectors[:, curved] * np.sqrt(values[curved])).T.reshape(-1, *self.optimum.shape)
        return [_curvature(scaling.own_gradient(root)) for scaling in scalings]

    def _power_iteration(self, scaling: Scalings, progress: Progress | None) -> Curvature:
        direction, length = np.random.default_rng(0).standard_normal(self.optimum.shape), 0.0
        for step in range(POWER_STEPS):
            if progress:
                progress(step / POWER_STEPS)
            direction = self.hessian_times(scaling, direction)
            peak = np.abs(direction).max()
            last, length = length, float(np.linalg.norm(direction / peak) * peak)
            direction /= length
            if step > 1 and length < last * (1 + POWER_TOLERANCE):  # from then on it only rises
                break
        return Curvature(length, direction)


def _curvature(root: Floats) -> Curvature:
    """From the Hessian's root, whose singular values keep twice the digits of its eigenvalues."""
    _, sizes, directions = np.linalg.svd(root.reshape(len(root), -1), full_matrices=False)
    condition = (sizes[0] / sizes[-1]) ** 2 if sizes[-1] > 1e-14 * sizes[0] else np.inf
    return Curvature(float(sizes[0] ** 2), directions[0].reshape(root.shape[1:]), float(condition))


@dataclass(frozen=True, eq=False)
class ScaledRuns:
    """One run a scaling, on shared frames. A run that has stopped keeps its last weights."""

    steps: Ints  # (frames,)
    weights: Floats  # (frames, scalings, outputs, 1 + features), each scaling's own
    thetas: Floats  # the same, standardised
    losses: Floats  # (frames, scalings), with any penalty
    rates: Floats  # (scalings,), as are the next two
    finished: Floats  # the step at which each converged, or ∞
    unstable: Bools  # the run diverged
    order: list[int]  # the scalings, best first


def descend_scalings(
    loss: ScaledLoss, rates: Floats, steps: int, frames: int = 2, progress: Progress | None = None
) -> ScaledRuns:
    """Batch descent from all zeros, which is the same model under every scaling."""
    runs = _descend(loss.objective, loss.scalings, rates, steps, frames, progress)
    shown, stops = np.union1d(runs.frames, runs.last_steps), np.array(runs.stops)
    thetas = np.array([runs.coefficients_at(step) for step in shown.tolist()])
    return ScaledRuns(
        shown,
        loss.scalings.own(thetas),
        thetas,
        loss.objective.value(thetas),
        rates,
        finished=np.where(stops == "converged", runs.last_steps, np.inf),
        unstable=stops == "diverged",
        order=runs.ranking().tolist(),
    )


def descend_stably(
    loss: ScaledLoss, rates: Floats, steps: int, frames: int = 2, progress: Progress | None = None
) -> ScaledRuns:
    """The same, with each rate halved until its run is stable, which a short trial cannot foresee.

    The loss's curvature is bounded, so a small enough rate always is.
    """
    while (runs := descend_scalings(loss, rates, steps, frames, progress)).unstable.any():
        rates = np.where(runs.unstable, rates / 2, rates)
    return runs


def best_rates(loss: ScaledLoss, progress: Progress | None = None) -> Floats:
    """For each scaling, the rate that does best in a short trial of several."""
    shares = FEW_TRIAL_RATES if loss.objective.targets.size > MOST_FOR_ALL_TRIALS else TRIAL_RATES
    # For a quadratic loss the best rate is 2 / (largest + smallest eigenvalue).
    sums = [each.steepest * (1 + np.nan_to_num(1 / each.condition)) for each in loss.curvatures]
    if loss.objective.targets.size > MOST_FOR_TRIALS:
        return UNTRIED_RATE * np.divide(2, sums)
    rates = np.outer(np.divide(2, sums), shares)
    scalings = loss.scalings[np.repeat(np.arange(len(rates)), len(shares))]
    trials = _descend(loss.objective, scalings, rates.ravel(), TRIAL_STEPS, 2, progress)
    places = np.argsort(trials.ranking()).reshape(rates.shape)
    return np.asarray(rates[np.arange(len(rates)), places.argmin(axis=1)])


def _descend(
    objective: Objective,
    scalings: Scalings,
    rates: Floats,
    steps: int,
    frames: int,
    progress: Progress | None,
) -> Runs:
    start = np.zeros((len(rates), *objective.shape))
    solver = batch_descent(objective, start, repeat(rates[:, None, None]), scalings.direction)
    plan = SolverSettings(
        "batch", steps=steps, tolerance=TOLERANCE, frames=frames, progress=progress
    )
    return drive(solver, objective, start, plan)
