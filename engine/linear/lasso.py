"""The lasso: what an L1 penalty does to a step of descent, and to Newton's step."""

import numpy as np

from ..arrays import Bools, Floats
from .objective import LARGEST_HESSIAN, Objective

FEW_COEFFICIENTS = 64  # with no more than these, a working set saves nothing
NEARLY_COLLINEAR = 1e-7  # a column this close to the span of others would spoil an updated inverse


def soft_threshold(w: Floats, amount: Floats) -> Floats:
    """What L1 does in one step: move each weight towards zero by `amount`, and stop at zero."""
    return w - np.maximum(np.minimum(w, amount), -amount)


def violation(w: Floats, gradient: Floats, l1: Floats) -> Floats:
    """How far each coefficient is from its optimality condition; 0 or less where it is met.

    A non-zero weight needs gradient = −l1·sign(w), and a zero one needs |gradient| ≤ l1.
    """
    pull = l1 * np.sign(w)
    return np.abs(gradient + pull) - (l1 - np.abs(pull))


class ActiveSet:
    """A quadratic model of the loss, whose minimum under an L1 penalty can be found exactly.

    With the signs of the non-zero weights fixed the penalty is linear, so one product with the
    inverse of their Hessian finds their best values. A weight that would cross zero stops there
    and leaves this active set. A zero weight joins when its slope is steeper than its penalty.
    """

    def __init__(self, objective: Objective, w: Floats, p: Floats, gradient: Floats) -> None:
        chosen = _working_set(objective, w.reshape(objective.shape), gradient.reshape(len(p), -1))
        self.chosen = slice(None) if chosen is None else np.flatnonzero(chosen)
        self.hessian, self.w = objective.invertible_hessian(p, chosen), w.ravel()
        penalised, self.has_l1 = np.tile(objective.l1 > 0, len(p)), objective.has_l1
        self.signs = (np.sign(self.w) * penalised)[self.chosen]
        self.active = ((self.w != 0) | ~penalised)[self.chosen]
        self._invert()

    def minimum(self, centre: Floats, gradient: Floats, l1: Floats) -> Floats:
        """The w that minimises gᵀ(w − c) + ½(w − c)ᵀH(w − c) + Σ l1·|w|. All are flat.

        The search starts from the last answer, since its active set is likely to be right again.
        """
        if not self.has_l1:
            return centre - self.inverse.dot(gradient)
        w, l1, signs = self.w[self.chosen], l1[self.chosen], self.signs
        slope = gradient[self.chosen] + self.hessian.dot(w - centre[self.chosen])
        for _ in range(10 * len(w) + 10):
            step = self.inverse.dot(slope + l1 * signs)
            target = w - step
            agreement = target * signs
            if agreement[agreement.argmin()] < 0:
                # Go only as far as the first weight that reaches zero.
                crossing = (agreement < 0).nonzero()[0]
                k = crossing[(w[crossing] / step[crossing]).argmin()]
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
        self.w = self.w.copy()
        self.w[self.chosen] = w
        return self.w

    def _invert(self) -> None:
        """The inverse of the active weights' Hessian, with zeros for the other weights."""
        cells = np.ix_(self.active, self.active)
        self.inverse = np.zeros(self.hessian.shape)
        self.inverse[cells] = np.linalg.inv(self.hessian[cells])

    def _join(self, k: np.intp) -> None:
        """Add a row and a column to the inverse, by a rank-one update."""
        self.active[k], row = True, self.hessian[k]
        v = self.inverse.dot(row)
        unexplained = row[k] - v.dot(row)
        if unexplained < NEARLY_COLLINEAR * row[k]:
            self._invert()
        else:
            v[k] = -1
            self.inverse += v[:, None].dot(v[None] / unexplained)

    def _leave(self, k: np.intp) -> None:
        """The reverse of `_join`."""
        self.active[k], v = False, self.inverse[k]
        if not 0 < v[k] * self.hessian[k, k] < 1 / NEARLY_COLLINEAR:
            self._invert()
        else:
            self.inverse -= v[:, None].dot(v[None] / v[k])
            self.inverse[k] = self.inverse[:, k] = 0


def _working_set(objective: Objective, w: Floats, gradient: Floats) -> Bools | None:
    """The coefficients worth modelling: the non-zero ones and those nearest to joining them."""
    if w.size <= FEW_COEFFICIENTS or not objective.has_l1:
        return None
    moving = (w != 0) | (objective.l1 == 0)
    count = np.count_nonzero(moving) * 5 // 4 + FEW_COEFFICIENTS // 2
    urgency = violation(w, gradient, objective.l1)
    # Where even the non-zero weights are too many, the least settled ones take their turn.
    first = moving if count <= LARGEST_HESSIAN else objective.l1 == 0
    order = np.argsort(-np.where(first, np.inf, urgency), axis=None)
    chosen = np.zeros(w.shape, dtype=bool)
    chosen.flat[order[: min(count, LARGEST_HESSIAN)]] = True
    return chosen
