"""One loss, as several scalings of the features see it.

Every scaling of a column is stretch·z + shift, where z is the standardised column. So the weights
w of any scaling give the same scores as the standardised weights

    θⱼ = wⱼ·stretchⱼ,    θ₀ = w₀ + Σ wⱼ·shiftⱼ

and one product with z serves all runners. Each still takes its own steps, w ← w − rate·gradient.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Floats, Ints, Progress, stage
from .fit import fit_logistic
from .link import activate, row_losses
from .model import BLOCK_CELLS
from .objective import Objective

RESCUING_PENALTY = 0.01
LARGEST_HESSIAN = 400
POWER_STEPS = 30


@dataclass(frozen=True, eq=False)
class Lanes:
    """Scalings, each shaped (..., 1, 1 + features). The intercept has stretch 0 and shift 1."""

    stretch: Floats
    shift: Floats

    def __getitem__(self, index: int | Ints) -> "Lanes":
        return Lanes(self.stretch[index], self.shift[index])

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


@dataclass(frozen=True, eq=False)
class Bend:
    """The Hessian's largest and smallest eigenvalue; the smallest is unknown for a huge model."""

    steepest: float
    flattest: float | None
    direction: Floats  # the steepest one, of length 1

    @property
    def condition(self) -> float:
        if self.flattest is None:
            return np.nan
        return self.steepest / self.flattest if self.flattest > 1e-28 * self.steepest else np.inf

    @property
    def textbook_rate(self) -> float:
        """The best rate if the loss were quadratic."""
        return 2 / (self.steepest + (self.flattest or 0))


@dataclass(frozen=True, eq=False)
class Course:
    objective: Objective  # of the standardised columns
    lanes: Lanes
    optimum: Floats  # standardised
    l2: float
    bends: tuple[Bend, ...] = ()  # how the loss curves at its minimum, in each lane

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

        Separable classes have no minimum to race to. They get an L2 penalty on the standardised
        weights, which leaves all scalings with one and the same loss.
        """
        stretch, shift = [], []
        for X in scaled:
            stretch.append([[0, *(np.vecdot(X.T, Z.T) / len(Z))]])
            shift.append([[1, *X.mean(axis=0)]])
            del X  # before the next one is made
        for attempt, l2 in enumerate((0.0, RESCUING_PENALTY)):
            fit = fit_logistic(Z, y, l2=l2, classes=classes, progress=stage(progress, attempt, 3))
            if fit.stop == "converged":
                break
        objective = Objective.of(Z, y, l2=l2, classes=classes)
        optimum = fit.coefficients - objective.softmax * fit.coefficients.mean(axis=0)
        course = cls(objective, Lanes(np.array(stretch), np.array(shift)), optimum, l2)
        return replace(course, bends=tuple(course._bends(stage(progress, 2, 3))))

    def sketch(self, rows: Ints, weights: Floats) -> Self:
        """For drawing only: the loss as estimated from some rows, each standing for several."""
        design, targets = self.objective.design[:, rows], self.objective.targets[:, rows]
        rough = replace(
            self.objective, design=design, targets=targets, shares=weights / weights.sum()
        )
        return replace(self, objective=rough)

    @cached_property
    def lowest(self) -> float:
        return float(self.objective.value(self.optimum))

    def losses(self, thetas: Floats, progress: Progress | None = None) -> Floats:
        """For a stack of standardised coefficients, a few rows at a time to bound the memory."""
        objective, flat = self.objective, thetas.reshape(-1, thetas.shape[-1])
        total = objective.penalty(thetas)
        for rows in self._blocks(BLOCK_CELLS // len(flat), progress):
            z = (flat @ objective.design[:, rows]).reshape(*thetas.shape[:-1], -1)
            losses = row_losses(z, objective.targets[:, rows], objective.softmax)
            total = total + losses @ objective.shares[rows]
        return total

    def gradient(self, thetas: Floats) -> Floats:
        """`Objective.gradient` for a stack, arranged for a race's thousands of calls.

        Xᵀ(p − y)/m is its value at 0, where p is even, plus Xᵀ(p − even)/m. For two classes,
        p − ½ is ½·tanh(z/2), which is one pass over the scores.
        """
        softmax, flat = self.objective.softmax, thetas.reshape(-1, thetas.shape[-1])
        if softmax:
            total, outputs = 0 * flat, thetas.shape[-2]
            for block in self._cached_blocks:
                p = activate((flat @ block).reshape(-1, outputs, block.shape[1]), softmax)
                total += (p - 1 / outputs).reshape(len(flat), -1) @ block.T
        else:
            halves, (first, *others) = flat / 2, self._cached_blocks
            total = np.tanh(halves @ first) @ first.T
            for block in others:
                total += np.tanh(halves @ block) @ block.T
        total *= (1 if softmax else 0.5) / self.objective.rows
        gradient = total.reshape(thetas.shape) + self._first_gradient
        return gradient + self.objective.l2 * thetas if self.l2 else gradient

    @cached_property
    def _first_gradient(self) -> Floats:
        return self.objective.gradient(np.zeros_like(self.optimum))

    @cached_property
    def _cached_blocks(self) -> list[Floats]:
        """Parts of the design that stay in the processor's cache between their two products."""
        outputs, width = self.objective.shape
        size = BLOCK_CELLS // max(width, 20 * outputs)
        return [self.objective.design[:, rows] for rows in self._blocks(size)]

    def _blocks(self, size: int, progress: Progress | None = None) -> Iterator[slice]:
        size = max(size, 64)
        for first in range(0, self.objective.rows, size):
            if progress:
                progress(first / self.objective.rows)
            yield slice(first, first + size)

    def _bends(self, progress: Progress | None) -> Iterator[Bend]:
        lanes = [self.lanes[index] for index in range(len(self.lanes.shift))]
        if self.objective.size > LARGEST_HESSIAN:
            for index, lane in enumerate(lanes):
                yield self._steepest_bend(lane, stage(progress, index, len(lanes)))
            return
        values, vectors = np.linalg.eigh(self._hessian(progress))
        # Descent never moves in a direction that changes no probability.
        curved = values > 1e-11 * values[-1]
        root = (vectors[:, curved] * np.sqrt(values[curved])).T.reshape(-1, *self.optimum.shape)
        for lane in lanes:
            # Singular values of the Hessian's root keep twice the digits of its eigenvalues.
            own_root = lane.own_gradient(root).reshape(len(root), -1)
            _, sizes, directions = np.linalg.svd(own_root, full_matrices=False)
            steepest = directions[0].reshape(self.optimum.shape)
            yield Bend(float(sizes[0] ** 2), float(sizes[-1] ** 2), steepest)

    def _hessian(self, progress: Progress | None) -> Floats:
        """At the minimum, summed in parts so that there is progress to report."""
        total = np.zeros((self.objective.size,) * 2)
        for rows in self._blocks(BLOCK_CELLS // 4, progress):
            part = self.objective.on_rows(rows)
            total += part.hessian(self._probabilities[:, rows]) * part.rows / self.objective.rows
        return total

    @cached_property
    def _probabilities(self) -> Floats:
        return self.objective.predict(self.optimum)

    def curvature_times(self, lane: Lanes, direction: Floats) -> Floats:
        """H·direction at the minimum, in a lane's own weights, without building H."""
        objective, p = self.objective, self._probabilities
        theta = lane.standardised(direction)
        change = p * objective.scores(theta)
        change -= p * (change.sum(axis=0) if objective.softmax else change)
        product = (change * objective.shares) @ objective.design.T + objective.l2 * theta
        return lane.own_gradient(product)

    def _steepest_bend(self, lane: Lanes, progress: Progress | None) -> Bend:
        """By power iteration."""
        direction = np.random.default_rng(0).standard_normal(self.optimum.shape)
        for step in range(POWER_STEPS):
            if progress:
                progress(step / POWER_STEPS)
            direction = self.curvature_times(lane, direction)
            peak = np.abs(direction).max()
            length = np.linalg.norm(direction / peak) * peak
            direction /= length
        return Bend(float(length), None, direction)
