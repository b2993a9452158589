"""Batch gradient descent, w ← w − rate·gradient, and the verdict on a run of any descent."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Floats
from .history import History, Update, kept_steps
from .objective import Objective
from .settings import RUNAWAY, Settings

RECENT = 12  # the last epochs, whose losses tell whether a run has settled


def soft_threshold(values: Floats, amount: Floats) -> Floats:
    """Move each value towards zero by `amount`, and stop at zero."""
    return values - np.maximum(np.minimum(values, amount), -amount)


def descend(objective: Objective, old: Floats, gradient: Floats, rate: float | Floats) -> Floats:
    new = old - rate * gradient
    return soft_threshold(new, rate * objective.l1) if objective.sparse else new


@np.errstate(over="ignore", invalid="ignore")
def batch_descent(objective: Objective, start: Floats, settings: Settings) -> tuple[History, str]:
    steps, tolerance = settings.budget(per_epoch=1), settings.stopping_tolerance
    kept, last = set(kept_steps(steps, settings.frames)), Update.at_start(start)
    updates: list[Update] = []
    recent, stop = deque([start], RECENT), ""
    stride, lurched = np.inf, False
    for step, rate in enumerate(_rates(settings, steps + 1)):
        old = last.coefficients
        gradient = objective.gradient(old)
        if objective.violation(old, gradient).max() < tolerance:
            stop = "converged"
        if stop or step == steps:
            break
        new = descend(objective, old, gradient, rate)
        if not np.vdot(new, new) < RUNAWAY**2:
            stop = "diverged"
            break
        if 3 * step >= 2 * steps:
            # At a stable rate no move is longer than the one before. Too large a rate can slide
            # for many steps between lurches, which the last few losses would not show.
            before, stride = stride, float(np.vdot(new - old, new - old))
            lurched |= bool(stride > 4 * before + 1e-20 * np.vdot(new, new))
        if step in kept:
            updates.append(last)
        last = Update(step + 1, (step + 1) * objective.rows, new, old, gradient, gradient, rate)
        recent.append(new)
        settings.report((step + 1) / steps)
    if not stop:
        stop = "diverged" if lurched else verdict(objective, start, recent, noisy=False)
    return History.of([*updates, last]), stop


def _rates(settings: Settings, count: int) -> Iterator[float]:
    for first in range(0, count, 1024):
        yield from settings.rates(np.arange(first, min(first + 1024, count)), 1).tolist()


def verdict(objective: Objective, start: Floats, recent: Sequence[Floats], noisy: bool) -> str:
    """Was a run that used up its steps on its way down ("budget"), or not ("diverged")?

    Log loss has a bounded gradient, so too large a rate makes it bounce rather than overflow.
    At a stable rate batch descent lowers it at every step. A stochastic run always jitters, so
    its rises count only where they end well above the loss of guessing.
    """
    latest = list(recent)[(len(recent) - 1) // 2 :]
    if noisy:
        ending = np.mean([objective.value(point) for point in latest[-3:]])
        if ending <= 1.5 * objective.value(np.zeros_like(start)):
            return "budget"
    losses = np.array([objective.value(point) for point in latest])
    rose = (np.diff(losses) > 1e-9 * losses[1:] + 1e-12).any()
    if not noisy and len(latest) > 2:
        # Symmetric data can make a run hop between two points of equal loss.
        hop, net = (np.abs(latest[-1] - earlier).max() for earlier in (latest[-2], latest[-3]))
        rose |= hop > 1e-6 * np.abs(latest[-1]).max() and net < 1e-6 * hop
    return "diverged" if rose or losses[-1] > objective.value(start) * (1 + 1e-9) else "budget"
