"""Follow the optimum as the penalty weakens, at about one pass over the rows a strength."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ..arrays import Floats
from .curvature import hessian_cost
from .lasso import Lasso
from .newton import DEAR, iterates
from .objective import Objective, violation
from .settings import NEWTON_STEPS

ATTEMPTS = 10
# The next step of a smooth path, from its last three points: that of the parabola through them.
NEXT_STEP = np.array([1.0, -3.0, 2.0])


def follow(unit: Objective, start: Floats, strengths: Floats, limits: Floats) -> Iterator[Floats]:
    """The flat coefficients at each strength. `unit` has the penalties of strength 1.

    A quadratic model proposes each point, and one pass over the rows checks it against `limits`
    (strengths, width). The model is renewed once its misses have cost as much as a new one.
    """

    def at(strength: float) -> Objective:
        return replace(unit, l1=strength * unit.l1, l2=strength * unit.l2)

    def measure(theta: Floats) -> tuple[Floats, Floats]:
        p = unit.predict(theta.reshape(start.shape))
        return p, unit.loss_gradient(p).ravel()

    def judge(theta: Floats, gradient: Floats, l1: Floats, limit: Floats) -> float:
        ratios = violation(theta, gradient, l1) / limit
        return ratios[ratios.argmax()]

    all_l1, all_l2 = (np.outer(strengths, np.tile(own, len(start))) for own in (unit.l1, unit.l2))
    attempts = ATTEMPTS if unit.sparse or hessian_cost(unit, unit.size) < 2 * DEAR else 0
    theta = start.ravel()
    p, slope = measure(theta)
    model, misses, cost = None, 0.0, 0.0
    # The coefficients, then the loss's gradient, at each point. The start fills the first places.
    size, known = len(theta), len(NEXT_STEP)
    trail = np.tile(np.append(theta, slope), (known + len(strengths), 1))
    points = zip(strengths.tolist(), all_l1, all_l2, np.tile(limits, len(start)), strict=True)
    for index, (strength, l1, l2, limit) in enumerate(points):
        settled, expected = theta, NEXT_STEP.dot(trail[index : index + known])
        move, change = expected[:size], expected[size:]
        gradient = slope + l2 * theta if unit.ridged else slope
        worst = np.inf if model else judge(theta, gradient, l1, limit)
        for attempt in range(attempts):
            if worst <= 1:
                break
            if model is None or misses >= cost:
                shaped, slopes = theta.reshape(start.shape), gradient.reshape(start.shape)
                model = Lasso(at(strength), shaped, p, slopes)
                misses, cost = 0, 2 * hessian_cost(unit, len(model.hessian))
            if not attempt:
                # Allow for the error that the model would make over the expected move.
                gradient = gradient + change + l2 * move if unit.ridged else gradient + change
                gradient[model.chosen] -= model.hessian.dot(move[model.chosen])
            theta = model.minimum(theta, gradient, l1)
            p, slope = measure(theta)
            gradient = slope + l2 * theta if unit.ridged else slope
            before, worst = worst, judge(theta, gradient, l1, limit)
            if not misses and not worst < 4 * before:
                break
            misses += 0 if worst <= 1 else 1 if worst < before / 2 else cost
        if not worst <= 1:
            # No quadratic model reaches this far, so Newton's method takes over.
            guess = (settled if attempts else settled + move).reshape(start.shape)
            for iterate in islice(iterates(at(strength), guess, 0.0), NEWTON_STEPS):
                if judge(theta := iterate.old.ravel(), iterate.gradient.ravel(), l1, limit) <= 1:
                    break
                theta = iterate.new.ravel()
            model, (p, slope) = None, measure(theta)
        trail[index + known, :size], trail[index + known, size:] = theta, slope
        yield theta
