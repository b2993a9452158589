"""L2 fits with more columns than rows, solved with one unknown a row.

At the optimum l2·w = Xᵀa, where a = (y − p)/m. So the scores are K·a + intercept, with the rows'
dot products K = X·Xᵀ/l2, and Newton's method can find `a` without touching the columns again.
"""

import numpy as np

from ..arrays import Floats
from .link import activate
from .objective import Objective

MOST_ROWS = 1000  # beyond this, K costs more than it saves
STEPS, INNER_STEPS = 20, 30
FORCING = 0.1  # the share of its residual at which an inner solve may stop


def suits_span(objective: Objective) -> bool:
    wide = objective.rows < min(len(objective.design), MOST_ROWS)
    return wide and not objective.sparse and bool(objective.l2[1:].all())


@np.errstate(all="ignore")
def solve_in_span(objective: Objective, tolerance: float) -> Floats:
    """Coefficients that are usually optimal. No step is damped, so they need checking."""
    root = np.sqrt(objective.l2[1:])
    columns = objective.design[1:] / root[:, None]
    kernel = columns.T @ columns
    # The free intercept acts as a column with a slight penalty on each of its moves.
    freedom = kernel.diagonal().mean()
    kernel += freedom
    a, intercepts = np.zeros(objective.targets.shape), np.zeros((len(objective.targets), 1))
    moved = intercepts.copy()
    for _ in range(STEPS):
        p = activate(a.dot(kernel) + (intercepts - moved), objective.softmax)
        residual = objective.shares * (objective.targets - p) - a
        bend = objective.shares * (p if objective.softmax else p * (1 - p)) + 1e-14
        left = residual / bend - moved
        a += _solve(kernel, bend, left, objective.softmax)
        moved = freedom * a.sum(axis=1, keepdims=True)
        intercepts += moved
        # A step gains about a digit, so this one has reached the tolerance.
        if not np.vdot(left * bend, left) > (10 * tolerance) ** 2:
            break
    theta = np.hstack([intercepts, a.dot(columns.T) / root])
    zero = np.zeros_like(theta)
    return theta if objective.value(theta) < objective.value(zero) else zero


def _solve(kernel: Floats, bend: Floats, left: Floats, softmax: bool) -> Floats:
    """Roughly the d with d·K + d/bend = left, by conjugate gradients.

    For softmax each row's d sums to zero over the classes, as its y − p does.
    """
    scale = bend / (1 + bend * kernel.diagonal() / 2)
    step, direction = np.zeros((2, *bend.shape))
    size, enough = 1.0, 0.0
    for _ in range(INNER_STEPS):
        if softmax:
            left = left - (scale * left).sum(axis=0) / scale.sum(axis=0)
        guess = scale * left
        before, size = size, float(np.vdot(guess, left))
        if size <= enough:
            break
        enough = enough or FORCING**2 * size
        direction = guess + size / before * direction
        effect = direction.dot(kernel) + direction / bend
        length = size / np.vdot(direction, effect)
        step += length * direction
        left = left - length * effect
    return step
