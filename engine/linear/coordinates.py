"""Changes of coordinates that leave the model as it is and keep the arithmetic accurate.

Newton's steps do not depend on the columns' units, but their rounding errors do.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats
from .history import History, read_only
from .model import row_blocks
from .objective import Objective, gram

EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True, eq=False)
class Coordinates:
    """The same objective over new coefficients θ."""

    objective: Objective
    outward: Floats  # coefficients = θ @ outward
    inward: Floats  # θ = coefficients @ inward
    standard: "Coordinates | None" = None  # the standardising that came before whitening

    def restore(self, history: History, start: Floats) -> History:
        """A run over θ in the given units, with its start exactly as it was given."""
        new, old = history.coefficients @ self.outward, history.previous @ self.outward
        new[0] = start
        old[(history.previous == history.previous[0]).all(axis=(1, 2))] = start
        rates = np.where(history.steps, history.rates, 1)[:, None, None]
        return replace(
            history,
            coefficients=read_only(new),
            previous=read_only(old),
            gradients=read_only(history.gradients @ self.inward.T),
            directions=read_only((old - new) / rates),
        )

    def moved_by(self, directions: Floats) -> Bools:
        """Which given coefficients any of the `directions` of θ changes by more than rounding."""
        standard = self.standard or self
        changes = np.abs(directions @ self.outward) / np.abs(standard.outward).max(axis=0)
        largest = changes.max(axis=tuple(range(1, changes.ndim)), keepdims=True)
        return np.asarray((changes > 1e-6 * largest).any(axis=0))


def standardised(objective: Objective) -> Coordinates:
    """Columns near 0 and of moderate size; a constant column becomes zeros."""
    if _is_standard(objective.design[1:]):
        identity = np.eye(len(objective.design))
        return Coordinates(objective, identity, identity)
    centre = objective.design @ objective.shares
    centre[0] = 0
    design = objective.design - centre[:, None]
    high, low = design.max(axis=1), design.min(axis=1)
    constant = high - low <= 4 * EPSILON * np.abs(centre)
    constant[0] = False
    design[constant] = 0
    # The penalty is part of the curvature, and in a tiny column it is nearly all of it.
    scale = np.hypot(np.where(constant, 1.0, np.maximum(high, -low)), np.sqrt(objective.l2))
    design /= scale[:, None]
    outward, inward = np.diag(1 / scale), np.diag(scale)
    outward[1:, 0], inward[1:, 0] = -(centre / scale)[1:], centre[1:]
    l1, l2 = objective.l1 / scale, objective.l2 / scale / scale
    return Coordinates(replace(objective, design=design, l1=l1, l2=l2), outward, inward)


@np.errstate(over="ignore", invalid="ignore")
def _is_standard(columns: Floats) -> bool:
    rows = columns.shape[1]
    mean, square = columns @ np.full(rows, 1 / rows), np.vecdot(columns, columns) / rows
    return bool(((square > 1e-4) & (square < 1e2) & (mean**2 < 0.9 * square)).all())


def whitened(standard: Coordinates) -> Coordinates:
    """From standard columns to uncorrelated ones, leaving out what repeats. Drops the penalty."""
    design, shares = standard.objective.design, standard.objective.shares
    # With more columns than rows some must repeat, and the columns' own products would be huge.
    tall = len(design) <= len(shares)
    if tall:
        variances, axes = np.linalg.eigh(gram(design, shares))
    if tall and variances[0] > 1e-9 * variances[-1]:
        sizes = np.sqrt(variances)
    else:
        # Squaring has lost the small directions; a QR factorisation keeps them.
        triangle = np.empty((0, len(design)))
        for block in row_blocks(len(shares), 8):
            rows = (design[:, block] * np.sqrt(shares[block])).T
            triangle = np.asarray(np.linalg.qr(np.vstack([triangle, rows]), mode="r"))
        axes, sizes, _ = np.linalg.svd(triangle.T, full_matrices=False)
        # A column far from 0 was rounded at its full size, before it was centred.
        rounding = 2 * EPSILON * np.abs(standard.outward[:, 0] * design.any(axis=1))
        real = sizes > 1e-13 * sizes[0] + rounding @ np.abs(axes)
        axes, sizes = axes[:, real], sizes[real]
    basis, no_penalty = (axes / sizes).T, np.zeros(len(sizes))
    white = replace(standard.objective, design=basis @ design, l1=no_penalty, l2=no_penalty)
    return Coordinates(white, basis @ standard.outward, standard.inward @ (axes * sizes), standard)
