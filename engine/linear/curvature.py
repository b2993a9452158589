"""The Hessian made ready for solving, and a cheaper stand-in for when it is dear."""

import numpy as np

from ..arrays import Bools, Floats
from .objective import Objective

LARGEST_HESSIAN = 2500  # coefficients; the matrix then takes 50 MB
MEMORY = 16  # the moves that correct an old Hessian


def solvable_hessian(objective: Objective, p: Floats, chosen: Bools | None = None) -> Floats:
    """The Hessian, raised in the directions where it is flat so that it has an inverse."""
    hessian = objective.hessian(p, chosen)
    diagonal = hessian.reshape(-1)[:: len(hessian) + 1]
    if objective.softmax:
        # Adding one amount to every class changes nothing. The gradient has no part in that
        # direction, so curvature put there leaves the step as it was.
        columns = np.nonzero(np.ones(objective.shape) if chosen is None else chosen)[1]
        free = ((objective.l1 == 0) & (objective.l2 == 0))[columns]
        typical = np.bincount(columns, diagonal)[columns] * free / len(p) ** 2
        hessian += (columns == columns[:, None]) * typical
    diagonal *= 1 + (1e-12 if objective.sparse else 1e-14)
    diagonal += 1e-18
    return hessian


def hessian_cost(objective: Objective, size: int) -> float:
    """Roughly how many gradients take as long as one Hessian of this size and its inverse."""
    if size > LARGEST_HESSIAN:
        return np.inf
    gradient = objective.rows * (objective.size + 12 * len(objective.targets)) + 130_000
    return (objective.rows * size * (size + 20) / 5 + size**3 / 2 + 130_000) / gradient


class Curvature:
    """H⁻¹ as last measured, corrected by how the gradient has changed since (L-BFGS).

    Nocedal's two loops over the remembered moves are triangular solves, so they are done here as
    products with that triangle's inverse (Byrd, Nocedal and Schnabel, 1994).
    """

    def __init__(self, objective: Objective, p: Floats, full: bool) -> None:
        if full:
            self.inverse = np.linalg.inv(solvable_hessian(objective, p))
        else:
            self.inverse = np.tile(1 / _diagonal(objective, p), len(p))
        self.moves, self.changes = np.zeros((2, MEMORY, objective.size))
        self.bends, self.triangle = np.zeros(MEMORY), np.zeros((MEMORY, MEMORY))
        self.learnt, self.scale = 0, 1.0

    def learn(self, move: Floats, gradient_change: Floats) -> None:
        move, change = move.ravel(), gradient_change.ravel()
        if not (bend := float(move.dot(change))) > 1e-150:
            return
        oldest = self.learnt % MEMORY
        self.learnt += 1
        self.moves[oldest], self.changes[oldest], self.bends[oldest] = move, change, bend
        self.triangle[oldest] = 0
        self.triangle[:, oldest] = self.triangle.dot(self.moves.dot(change)) / -bend
        self.triangle[oldest, oldest] = 1 / bend
        if self.inverse.ndim == 1:
            self.scale = bend / change.dot(self.inverse * change)

    def step(self, gradient: Floats) -> Floats:
        """An estimate of H⁻¹·gradient."""
        amounts = self.triangle.dot(self.moves.dot(gradient.ravel()))
        rest = gradient.ravel() - amounts.dot(self.changes)
        step = (
            self.inverse.dot(rest) if self.inverse.ndim == 2 else self.scale * self.inverse * rest
        )
        step += (self.bends * amounts - self.changes.dot(step)).dot(self.triangle).dot(self.moves)
        return step.reshape(gradient.shape)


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
