"""Quicker ways to Newton's answer, for tables on which a Hessian at every step costs too much.

L-BFGS steers by an old Hessian, or only its diagonal or its block for each class, and corrects it
by how the gradient has changed over the last few moves. On many rows, the fit to a sample gives
the start and the Hessian.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from math import sqrt

import numpy as np

from ..arrays import Floats
from .descent import descent_step
from .history import Update
from .model import row_blocks
from .newton import SMALLEST_RATE, line_search, newton
from .objective import LARGEST_HESSIAN, Objective
from .settings import NEWTON_STEPS

MEMORY = 16  # the moves that correct an old Hessian
SAMPLE_STRIDE = 7  # a prime, so that the sample is unlikely to fall in step with the table
HESSIAN_ROWS = 100
SAMPLE_TOLERANCE, SAMPLE_STEPS = 0.05, 12
# The most gradients that a Hessian may cost to be worth computing...
COST_FOR_FIRST_STEP = 6
COST_NEAR_OPTIMUM = 25
# A block for each class pays with this many classes, and no more columns than this.
MANY_CLASSES, WIDEST_BLOCK = 8, 100
BLOCK_STEPS = 5  # before the blocks are measured again


def hessian_cost(objective: Objective, size: int) -> float:
    """Roughly how many gradients take as long as one Hessian of this size and its inverse."""
    if size > LARGEST_HESSIAN:
        return np.inf
    calls = 130_000  # numpy's own overhead, counted in multiplications
    gradient = objective.rows * (objective.size + 12 * len(objective.targets)) + calls
    return (objective.rows * size * (size + 20) / 5 + size**3 / 2 + calls) / gradient


class InverseHessian:
    """H⁻¹ as last measured, with the BFGS corrections for the last `MEMORY` moves.

    Nocedal's two loops over the remembered moves are triangular solves, so they are done here as
    products with that triangle's inverse (Byrd, Nocedal and Schnabel, 1994).
    """

    def __init__(self, objective: Objective, p: Floats, full: bool) -> None:
        self.lifetime, self.is_full = hessian_cost(objective, objective.size), full
        self.measured: Callable[[Floats], Floats]
        if full:
            self.measured = np.linalg.inv(objective.invertible_hessian(p)).dot
        elif len(p) >= MANY_CLASSES and len(objective.design) <= min(WIDEST_BLOCK, objective.rows):
            self.measured, self.lifetime = _block_inverse(objective, p), BLOCK_STEPS
        else:
            self.measured = partial(np.multiply, np.tile(1 / _diagonal(objective, p), len(p)))
        self.moves, self.changes = np.zeros((2, MEMORY, objective.size))
        self.curvatures, self.triangle = np.zeros(MEMORY), np.zeros((MEMORY, MEMORY))
        self.corrections, self.scale = 0, 1.0

    def correct(self, move: Floats, gradient_change: Floats) -> None:
        move, change = move.ravel(), gradient_change.ravel()
        if not (curvature := float(move.dot(change))) > 1e-150:
            return
        oldest = self.corrections % MEMORY
        self.corrections += 1
        self.moves[oldest], self.changes[oldest], self.curvatures[oldest] = move, change, curvature
        self.triangle[oldest] = 0
        self.triangle[:, oldest] = self.triangle.dot(self.moves.dot(change)) / -curvature
        self.triangle[oldest, oldest] = 1 / curvature
        if not self.is_full:
            self.scale = curvature / change.dot(self.measured(change))

    def times(self, gradient: Floats) -> Floats:
        amounts = self.triangle.dot(self.moves.dot(gradient.ravel()))
        rest = gradient.ravel() - amounts.dot(self.changes)
        step = self.scale * self.measured(rest)
        shortfall = self.curvatures * amounts - self.changes.dot(step)
        step += shortfall.dot(self.triangle).dot(self.moves)
        return step.reshape(gradient.shape)


def lbfgs(
    objective: Objective,
    w: Floats,
    tolerance: float,
    inverse: InverseHessian | None = None,
    is_done: Callable[[Floats, Floats], bool] = lambda w, gradient: False,
) -> Iterator[Update]:
    """Newton's step with an estimate of H⁻¹, which is measured afresh when progress is slow.

    Once `is_done` accepts a point and its gradient, there are no more steps.
    """
    cost, p = hessian_cost(objective, objective.size), objective.predict(w)
    gradient, age, last_decrement = objective.gradient(w, p), 0, 0.0
    while not is_done(w, gradient):
        if inverse is None:
            inverse, age = InverseHessian(objective, p, cost < max(age + 1, COST_FOR_FIRST_STEP)), 0
        direction, age = inverse.times(gradient), age + 1
        promised = float(np.vdot(gradient, direction))
        decrement = sqrt(abs(promised))
        pace = decrement / last_decrement if decrement < last_decrement else 1.0
        update = Update(w, descent_step(w, direction, 1.0), gradient, direction, 1.0, [decrement])
        if not _may_be_far(objective, gradient, decrement):
            if decrement * pace <= tolerance:  # another pass over the rows would only confirm it
                yield update._replace(residuals=[decrement * pace])
                return
        elif decrement <= tolerance and cost < np.inf:
            yield from newton(objective, w)
            return

        p = objective.predict(update.new)
        new_gradient = objective.gradient(update.new, p)
        # A convex loss that is still going down has fallen all the way. Over a short step it is
        # nearly a parabola, so it has also fallen if it now rises much less steeply.
        if not np.vdot(new_gradient, direction) >= (-promised / 2 if promised < 0.1 else 0):
            update, _ = line_search(objective, w, objective.value(w), gradient, direction)
            p = objective.predict(update.new)
            new_gradient = objective.gradient(update.new, p)
        yield update
        if update.rate <= SMALLEST_RATE:
            return
        inverse.correct(update.new - w, new_gradient - gradient)
        w, gradient, last_decrement = update.new, new_gradient, decrement
        # At this pace, would the end still be far off after a Hessian's worth of steps?
        lifetime = inverse.lifetime
        if (age >= lifetime and decrement * pace ** (lifetime / 2 + 1) > tolerance) or not w.any():
            inverse = None


def quickest_solver(objective: Objective, start: Floats, tolerance: float) -> Iterator[Update]:
    return newton(objective, start) if objective.has_l1 else lbfgs(objective, start, tolerance)


def warm_started(objective: Objective, tolerance: float) -> Iterator[Update]:
    """From the rough fit to a sample of the rows if there are many, and otherwise from zero."""
    if objective.rows < SAMPLE_STRIDE * max(400, 25 * len(objective.design)):
        return quickest_solver(objective, np.zeros(objective.shape), tolerance)
    sample = _sample(objective, SAMPLE_STRIDE)
    start = minimum(warm_started(sample, SAMPLE_TOLERANCE), SAMPLE_TOLERANCE, SAMPLE_STEPS)
    if objective.has_l1:
        return newton(objective, start)
    # A hundred rows a column give nearly the Hessian of them all.
    stride = objective.rows // (HESSIAN_ROWS * len(objective.design))
    sample = _sample(objective, min(max(stride, 1), SAMPLE_STRIDE))
    full = (
        hessian_cost(objective, objective.size) * sample.rows < COST_NEAR_OPTIMUM * objective.rows
    )
    return lbfgs(objective, start, tolerance, InverseHessian(sample, sample.predict(start), full))


def minimum(solver: Iterator[Update], tolerance: float, steps: int = NEWTON_STEPS) -> Floats:
    """Where a Newton-like solver comes to rest, for callers that want no history."""
    for update in islice(solver, steps):
        if update.residuals[0] <= tolerance:
            break
    return update.new


def _sample(objective: Objective, stride: int) -> Objective:
    """The estimate of the objective that every `stride`-th row gives."""
    x, y = (
        np.ascontiguousarray(each[:, ::stride]) for each in (objective.design, objective.targets)
    )
    return replace(objective, design=x, targets=y, shares=objective.shares[::stride] * stride)


def _may_be_far(objective: Objective, gradient: Floats, decrement: float) -> bool:
    """Could the true Hessian put the optimum much further off than an old one does?

    Along a separating direction the curvature fades, to nothing or to that of the L2 penalty.
    With more columns than rows such directions are the rule.
    """
    if not objective.has_l2:
        return True
    if objective.rows >= len(objective.design):
        return False
    l2 = objective.l2[1:]
    return not l2.all() or bool((gradient[:, 1:] ** 2 / l2).sum() > (100 * decrement) ** 2)


def _diagonal(objective: Objective, p: Floats) -> Floats:
    """The curvature along each column."""
    design, l2 = objective.design, objective.l2
    row_weights = objective.shares * (p * (1 - p)).mean(axis=0)
    diagonal = np.einsum("jr,jr,r->j", design, design, row_weights) + l2 + 1e-12
    if objective.rows < len(design) and l2[1:].all():
        # The optimum lies in the rows' span, and outside it only the penalty pulls back. Steps
        # stay inside if the diagonal is a multiple of the penalty. Only huge columns differ.
        typical = np.sort(diagonal[1:] / l2[1:])[len(design) // 2 - 1]
        diagonal[1:] = np.maximum(typical * l2[1:], diagonal[1:] / 4)
    return diagonal


def _block_inverse(objective: Objective, p: Floats) -> Callable[[Floats], Floats]:
    """Multiplies by the inverse of a Hessian in which the classes do not interact."""
    l2, width = objective.l2, len(objective.design)
    i, j = np.triu_indices(width)
    sums, blocks = np.zeros((len(p), len(i))), np.empty((len(p), width, width))
    for rows in row_blocks(objective.rows, len(i)):
        # The blocks only steer, so single precision will do. Weights too tiny for it are slow.
        x, q = objective.design[:, rows].astype(np.float32), p[:, rows]
        weights = (objective.shares[rows] * q * (1 - q) + 1e-20).astype(np.float32)
        sums += weights @ (x[i] * x[j]).T
    sums[:, i == j] *= 1 + 1e-4  # more than rounding can take from collinear columns
    blocks[:, i, j] = blocks[:, j, i] = sums
    inverses = np.linalg.inv(blocks + np.diag(l2 + 1e-12))
    # Moving all of softmax's classes together changes only the penalty, which no block knows.
    together = np.divide(1, l2, out=np.zeros(width), where=l2 > 0)

    def times(flat: Floats) -> Floats:
        gradient = flat.reshape(objective.shape)
        common = objective.softmax * gradient.mean(axis=0)
        step = np.matvec(inverses, gradient - common)
        step += common * together - objective.softmax * step.mean(axis=0)
        return step.ravel()

    return times
