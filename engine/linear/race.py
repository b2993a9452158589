"""Batch descent on one loss, side by side under several scalings of the features.

Every scaling of a column is stretch·z + shift, where z is the standardised column. So the weights
w of any scaling give the same scores as the standardised weights

    θⱼ = wⱼ·stretchⱼ,    θ₀ = w₀ + Σ wⱼ·shiftⱼ

and one product with z serves all runners. Each still takes its own steps, w ← w − rate·gradient.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Bools, Floats, Ints, Progress
from .fit import fit_logistic
from .history import kept_steps
from .objective import Objective

TOLERANCE = 1e-5  # for the gradient in standardised units, so all have one finishing line
RUNAWAY = 1e30
RESCUING_PENALTY = 0.01
LARGEST_HESSIAN = 400
RECENT = 6  # the last steps, whose losses tell whether a runner has settled
HEAT_STEPS = 80
HEAT_RATES = np.array(
    [0.05, 0.2, 0.45, 0.65, 0.78, 0.85, 0.92, 0.97]
)  # shares of the textbook rate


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
class Course:
    objective: Objective  # of the standardised columns
    lanes: Lanes
    optimum: Floats  # standardised
    l2: float

    @classmethod
    def of(cls, Z: Floats, scaled: Sequence[Floats], y: Ints, classes: int) -> Self:
        """`Z` is the standardised table, and `scaled` holds the same table under each scaling.

        Separable classes have no minimum to race to. They get an L2 penalty on the standardised
        weights, which leaves all scalings with one and the same loss.
        """
        stretch = [[[0, *(np.vecdot(X.T, Z.T) / len(Z))]] for X in scaled]
        shift = [[[1, *X.mean(axis=0)]] for X in scaled]
        l2, fit = 0.0, fit_logistic(Z, y, classes=classes)
        if fit.stop != "converged":
            l2, fit = RESCUING_PENALTY, fit_logistic(Z, y, l2=RESCUING_PENALTY, classes=classes)
        objective = Objective.of(Z, y, l2=l2, classes=classes)
        optimum = fit.coefficients - objective.softmax * fit.coefficients.mean(axis=0)
        return cls(objective, Lanes(np.array(stretch), np.array(shift)), optimum, l2)

    @cached_property
    def lowest(self) -> float:
        return float(self.objective.value(self.optimum))

    def losses(self, thetas: Floats) -> Floats:
        """For a stack of standardised coefficients, a few at a time to bound the memory."""
        flat = thetas.reshape(-1, *self.optimum.shape)
        blocks = min(len(flat), 1 + len(flat) * self.objective.targets.size // 2**15)
        values = [self.objective.value(block) for block in np.array_split(flat, blocks)]
        return np.concatenate(values).reshape(thetas.shape[:-2])

    @cached_property
    def bends(self) -> list["Bend"]:
        """How the loss curves at its minimum, in each lane."""
        lanes = [self.lanes[index] for index in range(len(self.lanes.shift))]
        if self.objective.size > LARGEST_HESSIAN:
            return [self._steepest_bend(lane) for lane in lanes]
        values, vectors = np.linalg.eigh(self.objective.hessian(self._probabilities))
        # Descent never moves in a direction that changes no probability.
        curved = values > 1e-11 * values[-1]
        root = (vectors[:, curved] * np.sqrt(values[curved])).T.reshape(-1, *self.optimum.shape)
        bends = []
        for lane in lanes:
            # Singular values of the Hessian's root keep twice the digits of its eigenvalues.
            own_root = lane.own_gradient(root).reshape(len(root), -1)
            _, sizes, directions = np.linalg.svd(own_root, full_matrices=False)
            steepest = directions[0].reshape(self.optimum.shape)
            bends.append(Bend(float(sizes[0] ** 2), float(sizes[-1] ** 2), steepest))
        return bends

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

    def _steepest_bend(self, lane: Lanes) -> "Bend":
        """By power iteration."""
        direction = np.random.default_rng(0).standard_normal(self.optimum.shape)
        for _ in range(30):
            direction = self.curvature_times(lane, direction)
            peak = np.abs(direction).max()
            length = np.linalg.norm(direction / peak) * peak
            direction /= length
        return Bend(float(length), None, direction)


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
class Race:
    """A runner that has stopped keeps its last weights in the later frames."""

    steps: Ints  # (frames,)
    weights: Floats  # (frames, runners, outputs, 1 + features), each runner's own
    thetas: Floats  # the same, standardised
    losses: Floats  # (frames, runners)
    rates: Floats  # (runners,)
    finished: Floats  # (runners,): the step at which each converged, or ∞
    unstable: Bools  # (runners,): the loss still rose in the last steps, or ended above the start

    @cached_property
    def order(self) -> list[int]:
        """The runners by the steps they needed and then by their last loss, best first."""
        return list(np.lexsort((self.losses[-1], self.unstable, self.finished)).tolist())


@np.errstate(over="ignore", invalid="ignore")
def race(
    course: Course,
    rates: Floats,
    steps: int,
    frames: int = 2,
    lanes: Lanes | None = None,
    progress: Progress | None = None,
) -> Race:
    """One runner a lane, from all zeros, which is the same model under every scaling."""
    lanes, objective = lanes or course.lanes, course.objective
    w = theta = np.zeros((len(rates), *objective.shape))
    pace, finished = rates[:, None, None].copy(), np.full(len(rates), np.inf)
    limit = np.full(len(rates), TOLERANCE)
    wanted, kept = set(kept_steps(steps, frames)), {}
    recent: deque[Floats] = deque(maxlen=RECENT)
    for step in range(steps + 1):
        recent.append(theta)
        gradient = objective.gradient(theta)
        arrived = np.abs(gradient).max(axis=(1, 2)) < limit
        if np.count_nonzero(arrived):
            finished[arrived], pace[arrived], limit[arrived] = step, 0, 0
            wanted.add(step)
        if step in wanted:
            kept[step] = w
            if not limit.any():
                break
        if progress:
            progress(step / (steps + 1))
        w = w - pace * lanes.own_gradient(gradient)
        theta = lanes.standardised(w)
        if not np.vdot(theta, theta) < RUNAWAY**2:
            lost = ~(np.square(theta).sum(axis=(1, 2)) < RUNAWAY**2 / len(rates))
            # It stays on the edge of the numbers' range, in the direction that it was thrown.
            thrown = np.nan_to_num(theta[lost]).clip(-(RUNAWAY**0.5), RUNAWAY**0.5)
            w[lost], pace[lost] = lanes[np.flatnonzero(lost)].own(thrown), 0
            theta = lanes.standardised(w)
    weights = np.array(list(kept.values()))
    thetas = lanes.standardised(weights)
    losses, latest = course.losses(thetas), course.losses(np.array(recent))
    rose = (np.diff(latest, axis=0) > 1e-9).any(axis=0) | (losses[-1] > losses[0] + 1e-9)
    unstable = rose & np.isinf(finished)
    return Race(np.array(list(kept)), weights, thetas, losses, rates, finished, unstable)


def best_rates(course: Course, progress: Progress | None = None) -> Floats:
    """Each lane's winner of a short heat between several rates."""
    rates = np.outer([bend.textbook_rate for bend in course.bends], HEAT_RATES)
    lane_of = np.repeat(np.arange(len(rates)), len(HEAT_RATES))
    heat = race(course, rates.ravel(), HEAT_STEPS, lanes=course.lanes[lane_of], progress=progress)
    places = np.argsort(heat.order).reshape(rates.shape)
    return np.asarray(rates[np.arange(len(rates)), places.argmin(axis=1)])
