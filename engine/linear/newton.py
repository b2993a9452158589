"""Newton's method: w ← w − H⁻¹·gradient, with the step halved until the loss falls."""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .descent import descent_step
from .history import Update
from .lasso import lasso_direction
from .link import activate
from .objective import Objective

SMALLEST_RATE = 2.0**-70


class Point(NamedTuple):
    w: Floats  # (outputs, 1 + features)
    scores: Floats
    value: float  # of the objective


def evaluate(objective: Objective, w: Floats) -> Point:
    scores = objective.scores(w)
    return Point(w, scores, float(objective.value(w, scores)))


def newton(objective: Objective, start: Floats) -> Iterator[Update]:
    """Go to the minimum of the quadratic that has the loss's slope and curvature, and repeat."""
    point = evaluate(objective, start)
    while True:
        p = activate(point.scores, objective.softmax)
        gradient = objective.gradient(point.w, p)
        if objective.has_l1:
            direction = lasso_direction(objective, point.w, p, gradient)
        else:
            hessian = objective.invertible_hessian(p)
            direction = np.linalg.solve(hessian, gradient.ravel()).astype(float)
        update, point = line_search(objective, point, gradient, direction.reshape(start.shape))
        yield update
        if update.rate <= SMALLEST_RATE:
            return


def line_search(
    objective: Objective, old: Point, gradient: Floats, direction: Floats
) -> tuple[Update, Point]:
    """Halve the rate from 1 until the loss falls by a part of what its slope promises (Armijo).

    The update's residual is Newton's decrement √(gᵀH⁻¹g): a distance from the optimum that does
    not depend on the columns' units.
    """
    promised = float(np.vdot(gradient, direction))
    if objective.has_l1:
        promised += (objective.l1 * (np.abs(old.w) - np.abs(old.w - direction))).sum()
    rate, rounding = 1.0, 1e-14 * (1 + old.value)
    while rate > SMALLEST_RATE:
        new = evaluate(objective, descent_step(old.w, direction, rate))
        if new.value <= old.value - 1e-4 * rate * promised + rounding:
            break
        rate /= 2
    else:
        new = old

    decrement = sqrt(abs(promised))
    if rate < 0.01 and old.value > 1.001 * (zero := evaluate(objective, 0 * old.w)).value:
        # Probabilities of 0 and 1 leave no curvature to steer by, so start again from zero.
        new, direction, rate, decrement = zero, old.w, 1.0, np.inf
    elif new.value >= old.value and decrement < 1e-5:
        decrement = 0.0  # rounding allows nothing better
    elif not objective.penalised and new.value < 1e-6 * objective.smallest_share:
        decrement = 0.0  # every row is right beyond doubt, and more steps would only scale w up
    return Update(old.w, new.w, gradient, direction, rate, [decrement]), new
