"""Newton's method: w ← w − H⁻¹·gradient, with the step halved until the loss falls."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .coordinates import standardised, whitened
from .curvature import LARGEST_HESSIAN, Curvature, hessian_cost, solvable_hessian
from .history import History, Update, kept_steps
from .lasso import Lasso
from .link import activate
from .objective import Objective
from .separation import is_separated
from .settings import NEWTON_STEPS, NEWTON_TOLERANCE, Settings

SAMPLE_STRIDE = 7  # a prime, so that the sample is unlikely to fall in step with the table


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
    """Steps until the decrement is within `tolerance`.

    Unless they are to be `exact`, a Hessian serves until the steps taken with it have cost as
    much as a new one.
    """
    z = objective.scores(theta)
    value, cost = objective.value(theta, z), hessian_cost(objective, objective.size)
    guessing = np.log(len(theta)) if objective.softmax else len(theta) * np.log(2)
    exact = (exact or cost < 3) and objective.size <= LARGEST_HESSIAN
    age, last, gain = 0, None, 0.0
    while True:
        p = activate(z, objective.softmax)
        gradient = objective.gradient(theta, p)
        if objective.sparse:
            l1, model = np.tile(objective.l1, len(theta)), Lasso(objective, theta, p, gradient)
            step = theta - model.minimum(theta.ravel(), gradient.ravel(), l1).reshape(theta.shape)
        elif exact:
            hessian = solvable_hessian(objective, p)
            step = np.linalg.solve(hessian, gradient.ravel()).reshape(theta.shape).astype(float)
        else:
            if curvature is None or (age >= cost and gain < 5):
                curvature, age = Curvature(objective, p, full=cost < max(age + 1, 12)), 0
            elif last:
                curvature.learn(last.new - last.old, gradient - last.gradient)
            step, age = curvature.step(gradient), age + 1
        promised = float(np.vdot(gradient, step))
        if objective.sparse:
            promised += (objective.l1 * (np.abs(theta) - np.abs(theta - step))).sum()
        decrement = float(np.sqrt(abs(promised)))

        if decrement <= tolerance and not (exact or objective.penalised or cost == np.inf):
            # Along a separating direction the curvature fades, which an old Hessian hides.
            exact = True
            continue
        rate, new = 1.0, theta - step
        while not (reached := objective.value(new, z := objective.scores(new))) <= (
            value + 1e-14 * (1 + value) - 1e-4 * rate * promised
        ):
            rate /= 2
            if rate < 0.01 and value > guessing * 1.001:
                # Saturated probabilities leave no curvature to steer by: start again from 0.
                rate, step, promised, curvature, decrement = 1.0, theta, 0.0, None, np.inf
            new = theta - rate * step
        gain = last.decrement / max(decrement, 1e-300) if last else 0.0
        if not objective.penalised and reached < 1e-6 * objective.shares.min():
            decrement = 0.0  # every row is right beyond doubt, and further steps only scale up
        elif reached >= value and decrement < 1e-6:
            decrement = 0.0  # rounding allows nothing better
        yield (last := Iterate(new, theta, gradient, rate, decrement))
        if decrement <= tolerance:
            return
        theta, value = new, reached


def _shortcut(objective: Objective, tolerance: float) -> Iterator[Iterate]:
    """On many rows, begin with the answer and the Hessian that a sample of them gives."""
    theta, curvature = np.zeros(objective.shape), None
    if objective.rows >= SAMPLE_STRIDE * max(400, 25 * len(objective.design)):
        sample = objective.on_rows(slice(None, None, SAMPLE_STRIDE))
        *_, rough = islice(_shortcut(sample, 0.05), 12)
        theta = rough.new
        if not objective.sparse:
            full = hessian_cost(sample, sample.size) < 12 * SAMPLE_STRIDE
            curvature = Curvature(sample, sample.predict(theta), full)
    return iterates(objective, theta, tolerance, curvature=curvature)
