"""Gradient descent, w ← w − rate·gradient, on all rows or on a few at a time."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, Progress
from .history import History, Update, kept_steps
from .link import activate
from .objective import Objective

SCHEDULES = ("constant", "decay", "harrington")
TOLERANCE = 1e-6
RUNAWAY = 1e100  # a run ends before a coefficient passes this, so its history stays finite
RECENT = 12  # the last epochs, whose losses tell whether a run has settled


@dataclass(frozen=True)
class Plan:
    rate: float
    schedule: str
    steps: int
    batch_size: int
    tolerance: float
    frames: int

    def rates(self, first: int, count: int, per_epoch: int) -> Floats:
        """The rates of `count` updates, when `first` have been made already."""
        done = np.arange(first, first + count)
        if self.schedule == "harrington":
            epoch, position = np.divmod(done, per_epoch)
            return 4 / (1 + epoch + position) + 0.01
        if self.schedule == "decay":
            return self.rate / np.sqrt(1 + done / per_epoch)
        return np.full(count, float(self.rate))


def soft_threshold(values: Floats, amount: Floats) -> Floats:
    """Move each value towards zero by `amount`, and stop at zero."""
    return values - np.clip(values, -amount, amount)


@np.errstate(over="ignore", invalid="ignore")
def batch_descent(
    objective: Objective, start: Floats, plan: Plan, progress: Progress | None
) -> tuple[History, str]:
    kept, sparse = set(kept_steps(plan.steps, plan.frames)), objective.l1.any()
    last = Update.at_start(start)
    updates: list[Update] = []
    recent, stop = deque([start], RECENT), ""
    for step in range(plan.steps):
        old, rate = last.coefficients, float(plan.rates(step, 1, 1)[0])
        gradient = objective.gradient(old)
        if objective.violation(old, gradient).max() < plan.tolerance:
            stop = "converged"
            break
        new = old - rate * gradient
        if sparse:
            new = soft_threshold(new, rate * objective.l1)
        if not np.abs(new).max() < RUNAWAY:
            stop = "diverged"
            break
        if step in kept:
            updates.append(last)
        last = Update(step + 1, (step + 1) * objective.rows, new, old, gradient, gradient, rate)
        recent.append(new)
        if progress:
            progress((step + 1) / plan.steps)
    return History.of([*updates, last]), stop or _verdict(objective, start, recent, noisy=False)


@np.errstate(over="ignore", invalid="ignore")
def stochastic_descent(
    objective: Objective, start: Floats, plan: Plan, seed: int, progress: Progress | None
) -> tuple[History, str]:
    kept, sparse = set(kept_steps(plan.steps, plan.frames)), objective.l1.any()
    per_epoch = -(-objective.rows // plan.batch_size)
    generator, owed, paid = np.random.default_rng(seed), 0 * start, 0 * start
    table, weights = objective.design.T.copy(), objective.shares * objective.rows
    last = Update.at_start(start)
    updates: list[Update] = []
    recent, stop = deque([start], RECENT), ""
    for first in range(0, plan.steps, per_epoch):
        order: Ints = generator.permutation(objective.rows)
        rates = plan.rates(first, min(per_epoch, plan.steps - first), per_epoch)
        for i, rate in enumerate(rates.tolist()):
            rows, old = order[i * plan.batch_size : (i + 1) * plan.batch_size], last.coefficients
            errors = activate(old @ table[rows].T, objective.softmax) - objective.targets[:, rows]
            gradient = errors * weights[rows] @ table[rows] / len(rows) + objective.l2 * old
            new = moved = old - rate * gradient
            if sparse:
                owed += rate * objective.l1
                new = soft_threshold(moved, np.maximum(owed + np.sign(moved) * paid, 0))
                paid += new - moved
            if not np.abs(new).max() < RUNAWAY:
                return History.of([*updates, last]), "diverged"
            if last.step in kept:
                updates.append(last)
            seen = last.rows_seen + len(rows)
            last = Update(last.step + 1, seen, new, old, gradient, gradient, rate, rows.copy())
        recent.append(new)
        if progress:
            progress(last.step / plan.steps)
        if objective.violation(new, objective.gradient(new)).max() < plan.tolerance:
            stop = "converged"
            break
    return History.of([*updates, last]), stop or _verdict(objective, start, recent, noisy=True)


def _verdict(objective: Objective, start: Floats, recent: Sequence[Floats], noisy: bool) -> str:
    """Was a run that used up its steps on its way down?

    Log loss has a bounded gradient, so too large a rate makes it bounce rather than overflow.
    At a stable rate batch descent lowers it at every step. A stochastic run always jitters, so
    its rises count only where they end well above the loss of guessing.
    """
    losses = np.array([objective.value(point) for point in list(recent)[(len(recent) - 1) // 2 :]])
    rose = (np.diff(losses) > 1e-9 * losses[1:] + 1e-12).any()
    rose |= losses[-1] > objective.value(start) * (1 + 1e-9)
    if noisy:
        rose &= losses[-3:].mean() > 1.5 * objective.value(np.zeros_like(start))
    return "diverged" if rose else "budget"
