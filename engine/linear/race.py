"""Batch descent on one loss, side by side under several scalings of the features."""

from collections import deque
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints, Progress
from .course import Course, Lanes
from .history import kept_steps

TOLERANCE = 1e-5  # for the gradient in standardised units, so all have one finishing line
RUNAWAY = 1e30
RECENT = 6  # the last steps, whose losses tell whether a runner has settled
LONGEST_LAP, LAP_PRODUCTS = 50, 2**23  # runners are checked, and progress is told, after each lap
HEAT_STEPS = 80
HEAT_RATES = np.array([0.05, 0.2, 0.45, 0.65, 0.78, 0.85, 0.92, 0.97])  # of the textbook rate
FEW_HEAT_RATES = np.array([0.2, 0.65, 0.92])
LARGE_HEAT = 10_000  # rows times outputs, above which only the few rates are tried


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
    w = np.zeros((len(rates), *objective.shape))
    finished, running = np.full(len(rates), np.inf), np.arange(len(rates))
    wanted, kept = set(kept_steps(steps, frames)), {}
    recent: deque[Floats] = deque(maxlen=RECENT)
    lap = int(np.clip(LAP_PRODUCTS // (w.size * objective.rows), 1, LONGEST_LAP))
    for first in range(0, steps + 1, lap):
        if progress:
            progress(0.8 * first / (steps + 1))
        trail = np.repeat(w[None], 1 + min(lap, steps + 1 - first), axis=0)
        if len(running):
            trail[:, running], arrivals, lost = _lap(
                course, lanes[running], rates[running], trail[:, running]
            )
            finished[running] = first + arrivals
            running = running[np.isinf(arrivals) & ~lost]
        last = int(min(first + len(trail) - 2, finished.max()))
        wanted.update(finished[np.isfinite(finished)].astype(int).tolist())
        for step in sorted(wanted.intersection(range(first, last + 1))):
            kept[step] = trail[step - first].copy()
        recent.extend(trail[: last + 1 - first][-RECENT:])
        if np.isfinite(finished).all():
            break
        w = trail[-1]

    weights = np.array([*kept.values(), *recent])
    thetas = lanes.standardised(weights)
    losses = _losses(course, thetas, progress and (lambda share: progress(0.8 + 0.2 * share)))
    count = len(kept)
    losses, latest = losses[:count], losses[count:]
    rose = (np.diff(latest, axis=0) > 1e-9).any(axis=0) | (losses[-1] > losses[0] + 1e-9)
    unstable = rose & np.isinf(finished)
    return Race(
        np.array(list(kept)), weights[:count], thetas[:count], losses, rates, finished, unstable
    )


def _lap(
    course: Course, lanes: Lanes, rates: Floats, trail: Floats
) -> tuple[Floats, Floats, Bools]:
    """Fill `trail` (1 + steps, runners, ...) with the weights that follow its first.

    Also gives the step at which each runner converged, or ∞, and whether it ran away.
    """
    gradients, w = np.empty_like(trail[1:]), trail[0]
    paced = Lanes(lanes.stretch * rates[:, None, None], lanes.shift * rates[:, None, None])
    for step in range(len(gradients)):
        gradients[step] = gradient = course.gradient(lanes.standardised(w))
        trail[step + 1] = w = w - paced.own_gradient(gradient)

    thetas = lanes.standardised(trail[1:])
    arrived = np.abs(gradients).max(axis=(2, 3)) < TOLERANCE
    stopped = arrived | ~(np.abs(thetas).max(axis=(2, 3)) < RUNAWAY)
    arrivals, lost = np.full(len(rates), np.inf), np.zeros(len(rates), bool)
    for runner in np.flatnonzero(stopped.any(axis=0)).tolist():
        step = stopped[:, runner].argmax()
        if arrived[step, runner]:
            arrivals[runner], trail[step + 1 :, runner] = step, trail[step, runner]
        else:
            # It stays on the edge of the numbers' range, in the direction that it was thrown.
            thrown = np.nan_to_num(thetas[step, runner]).clip(-(RUNAWAY**0.5), RUNAWAY**0.5)
            lost[runner], trail[step + 1 :, runner] = True, lanes[runner].own(thrown)
    return trail, arrivals, lost


def _losses(course: Course, thetas: Floats, progress: Progress | None) -> Floats:
    """(frames, runners). A runner that stands still is not scored again."""
    moved = np.ones(thetas.shape[:2], bool)
    moved[1:] = (thetas[1:] != thetas[:-1]).any(axis=(2, 3))
    losses = np.zeros(moved.shape)
    losses[moved] = course.losses(thetas[moved], progress)
    last_move = np.maximum.accumulate(moved * np.arange(len(moved))[:, None])
    return np.take_along_axis(losses, last_move, axis=0)


def best_rates(course: Course, progress: Progress | None = None) -> Floats:
    """Each lane's winner of a short heat between several rates."""
    shares = FEW_HEAT_RATES if course.objective.targets.size > LARGE_HEAT else HEAT_RATES
    rates = np.outer([bend.textbook_rate for bend in course.bends], shares)
    lane_of = np.repeat(np.arange(len(rates)), len(shares))
    heat = race(course, rates.ravel(), HEAT_STEPS, lanes=course.lanes[lane_of], progress=progress)
    places = np.argsort(heat.order).reshape(rates.shape)
    return np.asarray(rates[np.arange(len(rates)), places.argmin(axis=1)])
