"""The lasso: Newton's step under an L1 penalty, found exactly by an active set."""

import numpy as np

from ..arrays import Bools, Floats
from .objective import LARGEST_HESSIAN, Objective

FEW_COEFFICIENTS = 64  # with no more than these, a working set saves nothing
NEARLY_COLLINEAR = 1e-7  # a column this close to the span of others would spoil an updated inverse


def lasso_direction(objective: Objective, w: Floats, p: Floats, gradient: Floats) -> Floats:
    """What takes the place of H⁻¹·gradient: w less the minimum of the penalised quadratic."""
    model, l1 = ActiveSet(objective, w, p, gradient), np.tile(objective.l1, len(w))
    return w - model.minimum(w.ravel(), gradient.ravel(), l1).reshape(w.shape)


class ActiveSet:
    """A quadratic model of the loss, whose minimum under an L1 penalty can be found exactly.

    With the signs of the non-zero weights fixed the penalty is linear, so one product with the
    inverse of their Hessian finds their best values. A weight that would cross zero stops there
    and leaves this active set. A zero weight joins when its slope is steeper than its penalty.
    """

    def __init__(self, objective: Objective, theta: Floats, p: Floats, gradient: Floats) -> None:
        chosen = _working_set(objective, theta, gradient)
        self.chosen = slice(None) if chosen is None else np.flatnonzero(chosen)
        self.hessian = objective.invertible_hessian(p, chosen)
        self.signs = (np.sign(theta) * (objective.l1 > 0)).ravel()[self.chosen]
        self.active = ((theta != 0) | (objective.l1 == 0)).ravel()[self.chosen]
        self.has_l1 = objective.has_l1
        self._invert()

    def minimum(self, theta: Floats, gradient: Floats, l1: Floats) -> Floats:
        """The w that minimises gᵀ(w − θ) + ½(w − θ)ᵀH(w − θ) + Σ l1·|w|. All are flat.

        θ is the point that the model was made at, or its last answer.
        """
        if not self.has_l1:
            return theta - self.inverse.dot(gradient)
        w, slope, l1 = theta[self.chosen], gradient[self.chosen], l1[self.chosen]
        signs = self.signs
        for _ in range(10 * len(w) + 10):
            step = self.inverse.dot(slope + l1 * signs)
            target = w - step
            agreement = target * signs
            if agreement[agreement.argmin()] < 0:
                # Go only as far as the first weight that reaches zero.
                crossing = (agreement < 0).nonzero()[0]
                reach = w[crossing] / step[crossing]
                k = crossing[reach.argmin()]
                step *= w[k] / step[k]
                w, slope = w - step, slope - self.hessian.dot(step)
                w[k] = signs[k] = 0
                self._leave(k)
                continue
            w, slope = target, slope - self.hessian.dot(step)
            # The zero weight whose slope most exceeds its penalty joins, if there is one.
            excess = np.abs(slope) - l1
            k = excess.argmax()
            if self.active[k] or excess[k] <= 1e-8 * l1[k] + 1e-14:
                break
            signs[k] = -np.sign(slope[k])
            self._join(k)
        result = theta.copy()
        result[self.chosen] = w
        return result

    def _invert(self) -> None:
        """The inverse of the active weights' Hessian, with zeros for the other weights."""
        active = self.active.nonzero()[0]
        cells = active[:, None] * len(self.active) + active
        self.inverse = np.zeros(self.hessian.shape)
        self.inverse.reshape(-1)[cells] = np.linalg.inv(self.hessian.take(cells))

    def _join(self, k: np.intp) -> None:
        """Add a row and a column to the inverse, by a rank-one update."""
        self.active[k] = True
        row = self.hessian[k]
        v = self.inverse.dot(row)
        unexplained = row[k] - v.dot(row)
        if unexplained < NEARLY_COLLINEAR * row[k]:
            self._invert()
        else:
            v[k] = -1
            self.inverse += v[:, None].dot(v[None] / unexplained)

    def _leave(self, k: np.intp) -> None:
        """The reverse of `_join`."""
        self.active[k] = False
        v = self.inverse[k]
        if not 0 < v[k] * self.hessian[k, k] < 1 / NEARLY_COLLINEAR:
            self._invert()
        else:
            self.inverse -= v[:, None].dot(v[None] / v[k])
            self.inverse[k] = self.inverse[:, k] = 0


def _working_set(objective: Objective, theta: Floats, gradient: Floats) -> Bools | None:
    """The coefficients worth modelling: the non-zero ones and those nearest to joining them."""
    if theta.size <= FEW_COEFFICIENTS or not objective.has_l1:
        return None
    moving = (theta != 0) | (objective.l1 == 0)
    count = np.count_nonzero(moving) * 5 // 4 + FEW_COEFFICIENTS // 2
    urgency = objective.violation(theta, gradient)
    # Where even the non-zero weights are too many, the least settled ones take their turn.
    first = moving if count <= LARGEST_HESSIAN else objective.l1 == 0
    order = np.argsort(-np.where(first, np.inf, urgency), axis=None)
    chosen = np.zeros(theta.shape, dtype=bool)
    chosen.flat[order[: min(count, LARGEST_HESSIAN)]] = True
    return chosen
