"""Continuation: follow the optimum as the penalty weakens, at about one pass over the rows a point.

Neighbouring optima have nearly the same Hessian. So one quadratic model proposes point after point
(the chord method), and a pass over the rows checks each. Coefficients are flat here.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .lasso import ActiveSet
from .lbfgs import COST_NEAR_OPTIMUM, hessian_cost, quickest_solver
from .objective import Objective, violation
from .settings import NEWTON_STEPS

ATTEMPTS = 10
# The next step of a smooth path, from its last three points: that of the parabola through them.
EXTRAPOLATION = np.array([1.0, -3.0, 2.0])


class PathPoint(NamedTuple):
    w: Floats
    p: Floats
    loss_gradient: Floats


class Penalty(NamedTuple):
    """One strength: each coefficient's l1 and l2, and the violation that it is allowed."""

    strength: float
    l1: Floats
    l2: Floats | None
    allowed: Floats

    def gradient(self, w: Floats, loss_gradient: Floats) -> Floats:
        return loss_gradient if self.l2 is None else loss_gradient + self.l2 * w

    def error(self, w: Floats, gradient: Floats) -> float:
        """The worst violation of the optimality conditions; at most 1 where all are allowed."""
        ratios = violation(w, gradient, self.l1) / self.allowed
        return float(ratios[ratios.argmax()])


def follow(unit: Objective, start: Floats, strengths: Floats, allowed: Floats) -> Iterator[Floats]:
    """The optimum at each strength, to within `allowed`, shaped (strengths, 1 + features).

    `unit` has the penalties of strength 1.
    """
    l1, l2 = (np.outer(strengths, np.tile(own, len(start))) for own in (unit.l1, unit.l2))
    allowed = np.tile(allowed, len(start))
    chord, point = ChordMethod(unit), _measure(unit, start.ravel())
    # w and the loss's gradient at each point so far. The start stands in for those before it.
    known, size = len(EXTRAPOLATION), start.size
    past = np.tile(np.append(point.w, point.loss_gradient), (known + len(strengths), 1))
    ridges = l2 if unit.has_l2 else [None] * len(strengths)
    for k, penalty in enumerate(map(Penalty, strengths.tolist(), l1, ridges, allowed)):
        trend = EXTRAPOLATION.dot(past[k : k + known])
        move, change = trend[:size], trend[size:]
        if unit.has_l1 or hessian_cost(unit, size) < 2 * COST_NEAR_OPTIMUM:
            point = chord.solve(penalty, point, move, change) or _solve(unit, penalty, point.w)
        else:
            point = _solve(unit, penalty, point.w + move)
        past[k + known, :size], past[k + known, size:] = point.w, point.loss_gradient
        yield point.w


class ChordMethod:
    """Newton's steps with an old Hessian, renewed once its misses cost as much as a new one."""

    def __init__(self, unit: Objective) -> None:
        self.unit = unit
        self.model: ActiveSet | None = None
        self.misses = self.cost = 0.0

    def solve(
        self, penalty: Penalty, point: PathPoint, move: Floats, change: Floats
    ) -> PathPoint | None:
        """The optimum near `point`, or None if no quadratic model reaches that far.

        `move` and `change` are what the path's trend expects of w and of the loss's gradient.
        """
        gradient = penalty.gradient(point.w, point.loss_gradient)
        error = np.inf if self.model else penalty.error(point.w, gradient)
        for attempt in range(ATTEMPTS):
            if error <= 1:
                return point
            model = self._model(penalty, point, gradient)
            if attempt == 0:
                # Allow for the error that the model would make over the expected move.
                gradient = gradient + penalty.gradient(move, change)
                gradient[model.chosen] -= model.hessian.dot(move[model.chosen])
            point = _measure(self.unit, model.minimum(point.w, gradient, penalty.l1))
            gradient = penalty.gradient(point.w, point.loss_gradient)
            before, error = error, penalty.error(point.w, gradient)
            if not self.misses and not error < 4 * before:
                break
            if not error <= 1:
                self.misses += 1 if error < before / 2 else self.cost
        self.model = None
        return None

    def _model(self, penalty: Penalty, point: PathPoint, gradient: Floats) -> ActiveSet:
        if self.model is None or self.misses >= self.cost:
            objective, shape = at_strength(self.unit, penalty.strength), self.unit.shape
            w = point.w.reshape(shape)
            self.model = ActiveSet(objective, w, point.p, gradient.reshape(shape))
            self.misses, self.cost = 0, 4 * hessian_cost(objective, len(self.model.hessian))
        return self.model


def at_strength(unit: Objective, strength: float) -> Objective:
    return replace(unit, l1=strength * unit.l1, l2=strength * unit.l2)


def _solve(unit: Objective, penalty: Penalty, w: Floats) -> PathPoint:
    """The slower way, with a line search, which gets there from anywhere."""
    solver = quickest_solver(at_strength(unit, penalty.strength), w.reshape(unit.shape), 0.0)
    for update in islice(solver, NEWTON_STEPS):
        if penalty.error(w, update.gradient.ravel()) <= 1:
            break
        w = update.new.ravel()
        if update.residuals[0] == 0:
            break
    return _measure(unit, w)


def _measure(unit: Objective, w: Floats) -> PathPoint:
    p = unit.predict(w.reshape(len(unit.targets), -1))
    return PathPoint(w, p, unit.loss_gradient(p).ravel())
