"""The Hessian made ready for solving, and a cheaper stand-in for when it is dear."""

from collections import deque

import numpy as np

from ..arrays import Bools, Floats
from .objective import Objective

LARGEST_HESSIAN = 2500  # coefficients; the matrix then takes 50 MB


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
    """H⁻¹ as last measured, corrected by how the gradient has changed since (L-BFGS)."""

    def __init__(self, objective: Objective, p: Floats, full: bool) -> None:
        if full:
            self.inverse = np.linalg.inv(solvable_hessian(objective, p))
        else:
            row_weights = objective.shares * (p * (1 - p)).mean(axis=0)
            squares = np.einsum("jr,jr,r->j", objective.design, objective.design, row_weights)
            self.inverse = np.tile(1 / (squares + objective.l2 + 1e-12), len(p))
        self.memory: deque[tuple[Floats, Floats, float]] = deque(maxlen=8)

    def learn(self, move: Floats, gradient_change: Floats) -> None:
        move, change = move.ravel(), gradient_change.ravel()
        if (bend := float(move.dot(change))) > 1e-300:
            self.memory.append((move, change, bend))

    def step(self, gradient: Floats) -> Floats:
        """An estimate of H⁻¹·gradient, by Nocedal's two loops."""
        step, amounts = gradient.ravel(), []
        for move, change, bend in reversed(self.memory):
            amounts.append(move.dot(step) / bend)
            step = step - amounts[-1] * change
        if self.inverse.ndim == 2:
            step = self.inverse.dot(step)
        else:
            step = self.inverse * step
            if self.memory:
                _, change, bend = self.memory[-1]
                step *= bend / change.dot(self.inverse * change)
        for move, change, bend in self.memory:
            step += (amounts.pop() - change.dot(step) / bend) * move
        return step.reshape(gradient.shape)
