"""Gradient descent: on all rows at once (batch), or on a few at a time (stochastic).

A solver yields one update after another, without end; `driver.drive` decides when to stop.
The coefficients w may be a stack (runs, outputs, 1 + features) of runs that advance together.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from ..arrays import Floats, Ints
from .history import Update
from .lasso import soft_threshold, violation
from .link import activate
from .objective import Objective


def descent_step(w: Floats, gradient: Floats, rate: float | Floats) -> Floats:
    return w - rate * gradient


def batch_descent(
    objective: Objective,
    w: Floats,
    rates: Iterable[float | Floats],
    precondition: Callable[[Floats], Floats] | None = None,
) -> Iterator[Update]:
    """Step against the gradient over all rows. L1 then shrinks each weight by rate·l1.

    `precondition` turns a gradient into the direction to use instead, as rescaling features does.
    """
    gradient = objective.gradient(w)
    for rate in rates:
        direction = precondition(gradient) if precondition else gradient
        new = descent_step(w, direction, rate)
        if objective.has_l1:
            new = soft_threshold(new, rate * objective.l1)
        new_gradient = objective.gradient(new)
        yield Update(w, new, gradient, direction, rate, _steepest(objective, new, new_gradient))
        w, gradient = new, new_gradient


def stochastic_descent(
    objective: Objective, w: Floats, rates: Iterator[float], batch_size: int, seeds: Iterable[int]
) -> Iterator[Update]:
    """Step against the gradient over `batch_size` rows, in a fresh order each epoch.

    Noisy gradients would knock weights off zero at every step. So L1 keeps count of the shrinkage
    that each weight has been due and has had, and applies the difference (the cumulative penalty
    of Tsuruoka, Tsujii and Ananiadou, 2009).
    """
    # Each row's features, targets and weight (1 on average), next to each other in memory.
    table = np.vstack([objective.design, objective.targets, objective.shares * objective.rows]).T
    table, width = np.ascontiguousarray(table), len(objective.design)
    due, had = np.zeros_like(w), np.zeros_like(w)
    for rows, ends_epoch in _batches(objective.rows, batch_size, seeds):
        rate, batch = next(rates), table.take(rows, axis=0).mT
        x, y, weights = batch[:, :width], batch[:, width:-1], batch[:, -1:]
        gradient = ((activate(w @ x, objective.softmax) - y) * weights) @ x.mT / rows.shape[1]
        if objective.has_l2:
            gradient += objective.l2 * w
        new = descent_step(w, gradient, rate)
        if objective.has_l1:
            due += rate * objective.l1
            shrunk = soft_threshold(new, np.maximum(due + np.sign(new) * had, 0))
            had += shrunk - new
            new = shrunk
        residuals = _steepest(objective, new, objective.gradient(new)) if ends_epoch else []
        yield Update(w, new, gradient, gradient, rate, residuals, rows)
        w = new


def _batches(rows: int, size: int, seeds: Iterable[int]) -> Iterator[tuple[Ints, bool]]:
    """Each run's next rows, shaped (runs, size), and whether they are the last of an epoch."""
    generators = [np.random.default_rng(seed) for seed in seeds]
    while True:
        orders = np.array([generator.permutation(rows) for generator in generators])
        for first in range(0, rows, size):
            yield orders[:, first : first + size], first + size >= rows


def _steepest(objective: Objective, w: Floats, gradient: Floats) -> list[float]:
    """Each run's steepest remaining slope, which is 0 at the optimum."""
    slopes = violation(w, gradient, objective.l1) if objective.has_l1 else np.abs(gradient)
    if w.ndim == 2:
        return [slopes.item(slopes.argmax())]  # quicker than `max` on so few numbers
    return slopes.max(axis=(1, 2)).tolist()
