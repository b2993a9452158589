"""The Newton step under an L1 penalty, by an active set."""

import numpy as np

from ..arrays import Floats


def lasso_step(hessian: Floats, gradient: Floats, start: Floats, l1: Floats) -> Floats:
    """The w that minimises gᵀ(w − start) + ½(w − start)ᵀH(w − start) + Σ l1·|w|.

    With the signs of the non-zero weights fixed the penalty is linear, so one solve finds their
    best values. A weight that would cross zero stops there and leaves the active set. A zero
    weight joins it when its slope is steeper than its penalty.
    """
    w, signs, free = start.copy(), np.sign(start), l1 == 0
    slope = gradient
    for _ in range(20 * len(w) + 20):
        active = np.flatnonzero(free | (signs != 0))
        move = np.linalg.solve(hessian[active][:, active], -(slope + l1 * signs)[active])
        old = w[active]
        crossing = ((old + move) * signs[active] < 0) & ~free[active]
        if crossing.any():
            reach = -old[crossing] / move[crossing]
            w[active] = old + reach.min() * move
            leaving = active[crossing][reach == reach.min()]
            w[leaving] = signs[leaving] = 0
            slope = gradient + hessian @ (w - start)
            continue
        w[active] = old + move
        slope = gradient + hessian @ (w - start)
        excess = np.abs(slope) - l1 * (1 + 1e-9) - 1e-14
        excess[active] = 0
        joining = np.argsort(-excess)[: min(np.count_nonzero(excess > 0), 4 + len(active) // 2)]
        if not len(joining):
            break
        signs[joining] = -np.sign(slope[joining])
    return w
