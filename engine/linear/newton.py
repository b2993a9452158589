"""Newton's method: w ← w − H⁻¹·gradient, with the step halved until the loss falls."""

from collections.abc import Iterator
from itertools import islice
from math import sqrt
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .coordinates import standardised, whitened
from .curvature import Curvature, hessian_cost, solvable_hessian
from .history import History, Update, kept_steps
from .lasso import Lasso
from .link import activate
from .objective import Objective
from .separation import is_separated
from .settings import NEWTON_STEPS, NEWTON_TOLERANCE, Settings
from .span import solve_in_span, suits_span

SAMPLE_STRIDE = 7  # a prime, so that the sample is unlikely to fall in step with the table
# A Hessian's cost in gradients: worth it at every step, at the first, and near the optimum.
CHEAP, MODEST, DEAR = 2, 5, 25
SHORTEST = 2.0**-70


class Iterate(NamedTuple):
    new: Floats
    old: Floats
    gradient: Floats
    rate: float
    decrement: float  # √(gᵀH⁻¹g), a distance from the optimum that has no units


def newton(objective: Objective, start: Floats, settings: Settings) -> tuple[History, str]:
    coordinates = standardised(objective)
    if not objective.penalised:
        coordinates = coordinates.then(whitened(coordinates))
    inner, theta = coordinates.objective, start @ coordinates.inward
    budget, tolerance = settings.budget(per_epoch=1), settings.stopping_tolerance
    watched = settings.frames > 2 or settings.has_budget or start.any()
    run = iterates(inner, theta, tolerance, exact=True) if watched else _shortcut(inner, tolerance)

    wanted = set(kept_steps(budget, max(settings.frames, 64))) if settings.frames > 2 else set()
    kept: dict[int, Iterate] = {}
    stop = "budget"
    for step, last in enumerate(islice(run, budget), 1):
        if step - 1 not in wanted:
            kept.pop(step - 1, None)
        kept[step], theta = last, last.new
        stop = "converged" if last.decrement <= tolerance else "budget"
        settings.report(1 - 0.8**step)
    if not objective.penalised:
        if stop == "budget" or tolerance > NEWTON_TOLERANCE:
            theta = minimise(inner, theta)
        stop = "separated" if is_separated(inner, theta) else stop

    updates = [Update.at_start(start)]
    recorded = list(kept.items())
    for position in kept_steps(len(recorded), settings.frames)[1:]:
        step, (new, old, gradient, rate, _) = recorded[position - 1]
        new, old = new @ coordinates.outward, old @ coordinates.outward
        old = start if watched and step == 1 else old
        gradient, direction = gradient @ coordinates.inward.T, (old - new) / rate
        updates.append(Update(step, step * objective.rows, new, old, gradient, direction, rate))
    return History.of(updates), stop


def minimise(objective: Objective, theta: Floats, tolerance: float = NEWTON_TOLERANCE) -> Floats:
    for iterate in islice(iterates(objective, theta, tolerance), NEWTON_STEPS):
        theta = iterate.new
    return theta


def iterates(
    objective: Objective,
    theta: Floats,
    tolerance: float,
    exact: bool = False,
    curvature: Curvature | None = None,
) -> Iterator[Iterate]:
    """Steps until the decrement is within `tolerance`, or none can lower the loss.

    Unless they are to be `exact`, a Hessian serves until the steps taken with it have cost as
    much as a new one, and a step that does better than it promised is lengthened.
    """
    z = objective.scores(theta)
    value, cost = float(objective.value(theta, z)), hessian_cost(objective, objective.size)
    fresh = (exact or (cost < CHEAP and not curvature)) and cost < np.inf
    age, last, gain = 0, None, 1.0
    while True:
        p = activate(z, objective.softmax)
        gradient = objective.gradient(theta, p)
        if fresh or objective.sparse:
            step = _newton_step(objective, theta, p, gradient)
        else:
            # At the present pace, would the end still be far off after a Hessian's worth of steps?
            slow = last and age >= cost and last.decrement * gain ** (-cost / 2 - 1) > tolerance
            if curvature is None or slow:
                curvature, age = Curvature(objective, p, full=cost < max(age + 1, MODEST)), 0
            elif last:
                curvature.learn(last.new - last.old, gradient - last.gradient)
            step, age = curvature.step(gradient), age + 1
        promised = float(np.vdot(gradient, step))
        if objective.sparse:
            promised += (objective.l1 * (np.abs(theta) - np.abs(theta - step))).sum()
        decrement = sqrt(abs(promised))
        doubtful = not fresh and cost < np.inf and _may_hide_more(objective, gradient, decrement)
        if doubtful and decrement <= tolerance:
            fresh = True
            continue

        rate, new, z, reached = _line_search(objective, theta, value, step, promised, not exact)
        if rate < 0.01 and value > 1.001 * objective.value(zero := np.zeros_like(theta)):
            # Saturated probabilities leave no curvature to steer by: start again from 0.
            rate, new, z, reached = 1.0, zero, 0 * z, float(objective.value(zero))
            curvature, decrement = None, np.inf
        gain = last.decrement / decrement if last and 0 < decrement < last.decrement < np.inf else 1
        if reached >= value and decrement < 1e-5:
            decrement = 0.0  # rounding allows nothing better
        elif not objective.penalised and reached < 1e-6 * objective.shares.min():
            decrement = 0.0  # every row is right beyond doubt, and further steps only scale up
        elif (
            objective.penalised
            and not (exact or doubtful)
            and rate == 1
            and decrement / gain <= tolerance
        ):
            decrement /= gain  # one more pass would only confirm it
        yield (last := Iterate(new, theta, gradient, rate, decrement))
        if decrement <= tolerance or rate <= SHORTEST:
            return
        theta, value = new, reached


def _may_hide_more(objective: Objective, gradient: Floats, decrement: float) -> bool:
    """Could the true Hessian put the optimum much further off than an old one does?

    Along a separating direction the curvature fades, to nothing or to that of the L2 penalty.
    With more columns than rows such directions are the rule.
    """
    if objective.sparse or (objective.ridged and objective.rows >= len(objective.design)):
        return False
    if not objective.l2[1:].all() or not objective.ridged:
        return True
    return bool((gradient[:, 1:] ** 2 / objective.l2[1:]).sum() > (100 * decrement) ** 2)


def _newton_step(objective: Objective, theta: Floats, p: Floats, gradient: Floats) -> Floats:
    if objective.sparse:
        l1, model = np.tile(objective.l1, len(theta)), Lasso(objective, theta, p, gradient)
        return theta - model.minimum(theta.ravel(), gradient.ravel(), l1).reshape(theta.shape)
    step = np.linalg.solve(solvable_hessian(objective, p), gradient.ravel())
    return np.asarray(step, dtype=float).reshape(theta.shape)


def _line_search(
    objective: Objective, theta: Floats, value: float, step: Floats, promised: float, bold: bool
) -> tuple[float, Floats, Floats, float]:
    """The share of the step to take, with the point, its scores and its loss (Armijo's rule)."""

    def trial(rate: float) -> tuple[float, Floats, Floats, float]:
        new = theta - rate * step
        z = objective.scores(new)
        return rate, new, z, float(objective.value(new, z))

    found = rate, _, _, reached = trial(1.0)
    # A quadratic would fall by half of what the slope promises.
    if bold and not objective.sparse and value - reached > 0.6 * promised > 1e-4:
        return min(found, trial(2.0), key=lambda tried: tried[-1])
    while not reached <= value + 1e-14 * (1 + value) - 1e-4 * rate * promised:
        if rate <= SHORTEST:
            return rate, theta, objective.scores(theta), value
        found = rate, _, _, reached = trial(rate / 2)
    return found


def _shortcut(objective: Objective, tolerance: float) -> Iterator[Iterate]:
    """On many rows, begin with the answer and the Hessian that a sample of them gives.

    On many columns, begin with the answer found in the rows' span.
    """
    theta, curvature = np.zeros(objective.shape), None
    if suits_span(objective) and hessian_cost(objective, objective.size) > MODEST:
        theta = solve_in_span(objective, tolerance)
    elif objective.rows >= SAMPLE_STRIDE * max(400, 25 * len(objective.design)):
        sample = objective.on_rows(slice(None, None, SAMPLE_STRIDE))
        *_, rough = islice(_shortcut(sample, 0.05), 12)
        theta = rough.new
        if not objective.sparse:
            full = hessian_cost(sample, sample.size) < DEAR * SAMPLE_STRIDE
            curvature = Curvature(sample, sample.predict(theta), full)
    return iterates(objective, theta, tolerance, curvature=curvature)
