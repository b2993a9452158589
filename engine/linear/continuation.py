"""Continuation: follow the optimum as the penalty weakens, at about one pass over the rows a point.

The last few optima predict the next. Neighbouring optima have nearly the same Hessian, so Newton's
step with an old one corrects that guess (the chord method), and a pass over the rows checks the
result. Coefficients are flat here.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ..arrays import Floats
from .lasso import ActiveSet, violation
from .lbfgs import COST_NEAR_OPTIMUM, hessian_cost, lbfgs
from .newton import newton
from .objective import Objective
from .settings import NEWTON_STEPS

CHORD_STEPS = 10
EXTRAPOLATION = np.array([1.0, -3.0, 3.0])  # the next point of the parabola through three


def follow(unit: Objective, start: Floats, strengths: Floats, allowed: Floats) -> Iterator[Floats]:
    """The optimum at each strength, to within `allowed`, shaped (strengths, 1 + features).

    `unit` has the penalties of strength 1.
    """
    l1s, l2s = (np.outer(strengths, np.tile(own, len(start))) for own in (unit.l1, unit.l2))
    # Without L1, a model with many coefficients is better served by L-BFGS than by any Hessian.
    use_chord = unit.has_l1 or hessian_cost(unit, unit.size) < 2 * COST_NEAR_OPTIMUM
    w, p, slope = _measure(unit, start)
    # w and the loss's slope at each point so far. The start stands in for those before it.
    past, size = np.tile(np.append(w, slope), (3 + len(strengths), 1)), len(w)
    misses_left = 0.0  # the Hessian is renewed once its misses have cost as much as a new one
    for k, (l1, l2, limit) in enumerate(zip(l1s, l2s, np.tile(allowed, len(start)), strict=True)):
        trend = EXTRAPOLATION.dot(past[k : k + 3])
        guess, gradient, error = trend[:size], trend[size:], np.inf
        gradient = gradient + l2 * guess if unit.has_l2 else gradient
        for _ in range(CHORD_STEPS if use_chord else 0):
            if misses_left <= 0:
                model = ActiveSet(at_strength(unit, strengths[k]), w, p, slope + l2 * w)
                misses_left = 4 * hessian_cost(unit, len(model.hessian))
            w, p, slope = _measure(unit, model.minimum(guess, gradient, l1))
            guess, gradient = w, slope + l2 * w if unit.has_l2 else slope
            before, error = error, _error(w, gradient, l1, limit)
            if not 1 < error < 4 * before:
                break
            misses_left -= 1 if error < before / 2 else np.inf
        if not use_chord:
            w = _solve(at_strength(unit, strengths[k]), guess, l1, limit)
        elif not error <= 1:
            last = past[k + 2, :size]
            w, p, slope = _measure(unit, _solve(at_strength(unit, strengths[k]), last, l1, limit))
            misses_left = 0
        past[k + 3, :size], past[k + 3, size:] = w, slope
        yield w


def at_strength(unit: Objective, strength: float) -> Objective:
    return replace(unit, l1=strength * unit.l1, l2=strength * unit.l2)


def _solve(objective: Objective, w: Floats, l1: Floats, allowed: Floats) -> Floats:
    """The slower way, with a line search, which gets there from anywhere."""

    def is_done(w: Floats, gradient: Floats) -> bool:
        return _error(w.ravel(), gradient.ravel(), l1, allowed) <= 1

    w = w.reshape(objective.shape)
    solver = newton(objective, w) if objective.has_l1 else lbfgs(objective, w, 0, is_done=is_done)
    for update in islice(solver, NEWTON_STEPS):
        if is_done(update.old, update.gradient):
            break
        w = update.new
        if update.residuals[0] == 0:
            break
    return w.ravel()


def _measure(unit: Objective, w: Floats) -> tuple[Floats, Floats, Floats]:
    """One pass over the rows: w, the probabilities and the loss's slope."""
    p = unit.predict(w.reshape(unit.shape))
    return w.ravel(), p, unit.loss_gradient(p).ravel()


def _error(w: Floats, gradient: Floats, l1: Floats, allowed: Floats) -> float:
    """The worst violation of the optimality conditions; at most 1 where all are allowed."""
    ratios = violation(w, gradient, l1) / allowed
    return float(ratios[ratios.argmax()])
