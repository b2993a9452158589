"""Newton's method: w ← w − H⁻¹·gradient, with the step halved until the loss falls."""

from collections.abc import Iterator
from math import sqrt

import numpy as np

from ..arrays import Floats
from .descent import descent_step
from .history import Update
from .lasso import ActiveSet
from .objective import Objective

SMALLEST_RATE = 2.0**-70


def newton(objective: Objective, w: Floats) -> Iterator[Update]:
    """Go to the minimum of the quadratic that has the loss's slope and curvature, and repeat."""
    value, rate = objective.value(w), 1.0
    while rate > SMALLEST_RATE:
        p = objective.predict(w)
        gradient = objective.gradient(w, p)
        if objective.has_l1:
            model, l1 = ActiveSet(objective, w, p, gradient), np.tile(objective.l1, len(w))
            direction = w.ravel() - model.minimum(w.ravel(), gradient.ravel(), l1)
        else:
            hessian = objective.invertible_hessian(p)
            direction = np.linalg.solve(hessian, gradient.ravel()).astype(float)
        update, value = line_search(objective, w, value, gradient, direction.reshape(w.shape))
        yield update
        w, rate = update.new, float(update.rate)


def line_search(
    objective: Objective, w: Floats, value: Floats, gradient: Floats, direction: Floats
) -> tuple[Update, Floats]:
    """Halve the rate from 1 until the `value` falls by a part of what its slope promises (Armijo).

    Gives the update and the new value. The update's residual is Newton's decrement √(gᵀH⁻¹g): a
    distance from the optimum that does not depend on the columns' units.
    """
    promised = float(np.vdot(gradient, direction))
    if objective.has_l1:
        promised += (objective.l1 * (np.abs(w) - np.abs(w - direction))).sum()
    rate, rounding, decrement = 1.0, 1e-14 * (1 + value), sqrt(abs(promised))
    while rate > SMALLEST_RATE:
        new = descent_step(w, direction, rate)
        if (new_value := objective.value(new)) <= value - 1e-4 * rate * promised + rounding:
            break
        rate /= 2
    else:
        new, new_value = w, value

    if rate < 0.01 and value > 1.001 * (at_zero := objective.value(0 * w)):
        # Probabilities of 0 and 1 leave no curvature to steer by, so start again from zero.
        return Update(w, 0 * w, gradient, w, 1.0, [np.inf]), at_zero
    if new_value >= value and decrement < 1e-5:
        decrement = 0.0  # rounding allows nothing better
    if not objective.penalised and new_value < 1e-6 * objective.shares[objective.shares > 0].min():
        decrement = 0.0  # every row is right beyond doubt, and more steps would only scale w up
    return Update(w, new, gradient, direction, rate, [decrement]), new_value
