"""Two pictures of why scaling matters: the loss's shape, and the zigzag of positive features."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .descent import descent_step
from .landscape import CoefficientPlane
from .link import sigmoid
from .objective import Objective
from .scalings import ScaledLoss

RAYS = 24
REACHES = np.geomspace(0.1, 40, 7)


@dataclass(frozen=True, eq=False)
class Ravine:
    plane: CoefficientPlane  # in one scaling's own weights, with the minimum at (0, 0)
    rings: Floats  # (heights, rays, 2): closed contours in that plane


def ravine(
    loss: ScaledLoss, index: int, heights: Floats, sample: Objective | None = None
) -> Ravine:
    """Contours at `heights` times the start's height above the minimum, under one scaling.

    The plane holds the start, the minimum and the steepest direction, which points up. A grid
    would miss a narrow ravine. But the loss is convex, so each ray from the minimum crosses each
    contour once, and rays can be packed closely along the ravine's floor.

    Heights are read from `sample`, if given, tilted so that its minimum is the true one.
    """
    scaling, up = loss.scalings[index], loss.curvatures[index].direction
    optimum = scaling.own(loss.optimum)
    up = up * (1 if np.vdot(up, optimum) >= 0 else -1)
    along = optimum - np.vdot(optimum, up) * up
    if not np.abs(along).max() > 1e-9 * np.abs(optimum).max():
        along = np.eye(1, up.size, int(np.abs(up).argmin())).reshape(up.shape)
        along = along - np.vdot(along, up) * up
    along = along / np.abs(along).max()
    axes = np.stack([along / np.linalg.norm(along), up])

    drawn = sample or loss.objective
    tilt = drawn.gradient(loss.optimum)
    lowest = drawn.value(loss.optimum)

    def rise(moves: Floats) -> Floats:
        return drawn.value(loss.optimum + moves) - lowest - (moves * tilt).sum((-2, -1))

    climb = max(float(rise(-loss.optimum)), 1e-9)
    curvatures = np.array([np.vdot(axis, loss.hessian_times(scaling, axis)) for axis in axes])
    angles = np.linspace(0, 2 * np.pi, RAYS, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    rays = circle * np.sqrt(2 * climb / np.maximum(curvatures, 1e-200))
    moves = np.einsum("ra,akj->rkj", rays, scaling.standardised(axes))
    rises = rise(REACHES[:, None, None, None] * moves)
    log_rises = np.log(np.maximum(rises / climb, 1e-12))
    radii = np.exp([np.interp(np.log(heights), ray, np.log(REACHES)) for ray in log_rises.T])
    return Ravine(CoefficientPlane(optimum, axes), radii.T[..., None] * rays)


def row_by_row(X: Floats, y: Ints, start: Floats, rate: float, rows: Ints) -> Floats:
    """Stochastic descent of the weights alone, (1 + rows, features); `start` has the intercept.

    Each gradient is (p − y)·x: one number times the row. So the signs of x decide whether the
    weights move together or apart.
    """
    intercept, path = start[0], [start[1:]]
    for row in rows:
        error = sigmoid(intercept + X[row] @ path[-1]) - y[row]
        path.append(descent_step(path[-1], error * X[row], rate))
    return np.array(path)
