"""Changes of coordinates that leave the model as it is and keep the arithmetic accurate.

Newton's steps do not depend on the columns' units, but their rounding errors do.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from .objective import Objective, gram, row_blocks

EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True, eq=False)
class Coordinates:
    """The same objective over new coefficients θ, where coefficients = θ @ outward."""

    objective: Objective
    outward: Floats
    inward: Floats  # θ = coefficients @ inward


def standardised(objective: Objective) -> Coordinates:
    """Centre each column and bring it to unit size; a constant column becomes zeros."""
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


def whitened(objective: Objective) -> Coordinates:
    """Uncorrelated columns of unit size, with repeated information left out. No penalty."""
    standard = standardised(objective)
    design, shares = standard.objective.design, objective.shares
    variances, axes = np.linalg.eigh(gram(design, shares))
    if variances[0] > 1e-9 * variances[-1]:
        sizes = np.sqrt(variances)
    else:
        # Squaring has lost the small directions; a QR factorisation keeps them.
        triangle = np.empty((0, len(design)))
        for block in row_blocks(design[:4]):
            rows = (design[:, block] * np.sqrt(shares[block])).T
            triangle = np.asarray(np.linalg.qr(np.vstack([triangle, rows]), mode="r"))
        axes, sizes, _ = np.linalg.svd(triangle.T, full_matrices=False)
        # A column far from 0 was rounded at its full size, before it was centred.
        rounding = 8 * EPSILON * np.abs(standard.outward[:, 0] * design.any(axis=1))
        real = sizes > 1e-12 * sizes[0] + rounding @ np.abs(axes)
        axes, sizes = axes[:, real], sizes[real]
    basis, no_penalty = (axes / sizes).T, np.zeros(len(sizes))
    white = replace(objective, design=basis @ design, l1=no_penalty, l2=no_penalty)
    return Coordinates(white, basis @ standard.outward, standard.inward @ (axes * sizes))
